"""An exercise whose answer is a random function, judged by how often each result comes up."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from .exercise import MALFORMED, wrong_form
from .functions import Function
from .running import Outcome
from .verdict import Mistake, Verdict

SURE = 5.5  # standard errors: two equal chances look this unequal once in 25 million tries
REPEATS = 20  # the last calls are made twice, to see that the seed decides the result
Tally = Counter[str]


@dataclass(eq=False, kw_only=True)
class RandomFunction(Function):
    """A function whose last argument is a seed. It is called `draws` times on each input, and
    `event(result, *arguments)`, a few words about a result, must be as common as it should be."""

    event: Callable[..., Hashable]
    draws: int = 600

    def _calls(self, rng: np.random.Generator) -> list[tuple]:
        seeds = rng.choice(1_000_000, self.draws, replace=False).tolist()
        calls = [(*call, seed) for call in super()._calls(rng) for seed in seeds]
        return calls + calls[-REPEATS:]

    def _fault(self, got: Outcome, want: Outcome, arguments: tuple) -> Mistake | None:
        if got.problem:
            return super()._fault(got, want, arguments)
        misshapen = wrong_form(got.value, want.value)
        return misshapen or self._broken_rule(got.value, want.value, arguments[:-1])

    def _recognise(self, seed: int, found: list[Outcome], wrong: list[int]) -> None:
        """One draw is too little to go on."""

    def _judge_together(self, seed: int, found: list[Outcome]) -> Verdict:
        values = [repr(outcome.value) for outcome in found]
        if values[-REPEATS:] != values[-2 * REPEATS : -REPEATS]:
            advice = "The same seed gave two different results. Make one generator from the seed, "
            return Verdict(False, advice + "and take every random number from it.", "seed ignored")
        got = self._tallies(seed, found)
        want = self._tallies(seed, self._results(self.solution, seed))
        gaps = self._gaps(got, want)
        if max(gaps) <= SURE:
            return Verdict(True, f"Over {self.draws:,} seeds, `{self.id}` had the right odds.")
        i = next(i for i, gap in enumerate(gaps) if gap > SURE)
        call = (self.trial(seed).calls or [])[i * self.draws]
        evidence = [f"With {self.draws:,} different seeds:", self._as_code(call[:-1])]
        fault = self._recognise_odds(seed, got)
        return Verdict(
            False, fault.advice, fault.name, "\n".join(evidence + _table(got[i], want[i]))
        )

    def _recognise_odds(self, seed: int, got: list[Tally]) -> Mistake:
        """The known mistake with the nearest odds, if chance could explain the difference."""
        suspects = {Mistake("", "Some results come up too often, and others too seldom."): SURE - 1}
        if all(len(tally) == 1 for tally in got):
            suspects = {Mistake("not random", "Every seed gave the same result."): SURE - 1}
        for mistake in self.mistakes:
            theirs = self._tallies(seed, self._results(mistake.answer, seed))
            suspects[mistake] = max(self._gaps(got, theirs))
        return min(suspects, key=lambda mistake: suspects[mistake])

    def _tallies(self, seed: int, found: list[Outcome]) -> list[Tally]:
        """For each input, how often each event came up."""
        calls = (self.trial(seed).calls or [])[:-REPEATS]
        events = [self._event(o.value, call) for o, call in zip(found, calls, strict=False)]
        return [Counter(events[i : i + self.draws]) for i in range(0, len(calls), self.draws)]

    def _event(self, value: Any, call: tuple) -> str:
        try:
            return str(self.event(value, *call[:-1]))[:100]
        except MALFORMED:
            return "something unexpected"

    def _gaps(self, these: list[Tally], those: list[Tally]) -> list[float]:
        """For each input, the widest gap between two tallies, in standard errors."""
        return [
            max(_standard_errors(a[event], b[event], self.draws) for event in a | b)
            for a, b in zip(these, those, strict=True)
        ]


def _standard_errors(a: int, b: int, draws: int) -> float:
    return 0 if a == b else abs(a - b) / sqrt((a + b) * (1 - (a + b) / (2 * draws)))


def _table(got: Tally, want: Tally) -> list[str]:
    """The few events on which two tallies differ most."""
    events = sorted(got | want, key=lambda event: (-abs(got[event] - want[event]), event))[:6]
    shares = [(got[event] / got.total(), want[event] / want.total(), event) for event in events]
    return ["yours  should be about", *(f"{a:5.0%}  {b:15.0%}   {event}" for a, b, event in shares)]
