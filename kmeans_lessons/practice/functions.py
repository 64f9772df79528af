"""The exercises whose answer is a function."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from inspect import signature
from math import sqrt
from typing import Any
from zlib import crc32

import numpy as np

from .exercise import MALFORMED, Checked, wrong_form
from .plain import form, plain, show
from .running import PROBLEMS, Outcome, Trial, outcomes
from .verdict import Mistake, Verdict

# For `forbid=`: everything that runs a whole k-means.
ANY_KMEANS = (
    "kmeans_lessons.estimators",
    "kmeans_lessons.fit",
    "kmeans_lessons.lloyd.lloyd_steps",
    "scipy.cluster",
    "sklearn.cluster",
)
SURE = 5.5  # standard errors: two equal chances look this unequal once in 25 million tries


@dataclass(eq=False, kw_only=True)
class Function(Checked):
    """A function to write, or to mend if there is a `starter` with a bug in it.
    `inputs(rng)` yields the arguments of each call."""

    solution: Callable
    inputs: Callable[[np.random.Generator], Iterable[tuple]]
    forbid: Sequence[str | Callable] = ()
    starter: Callable | None = None
    seconds: float = 2

    def trial(self, seed: int) -> Trial:
        """The calls, smallest first, so that the first to fail is the easiest to follow."""
        return _trial(self, seed)

    def _calls(self, rng: np.random.Generator) -> list[tuple]:
        return sorted(self.inputs(rng), key=lambda call: sum(np.size(part) for part in call))

    def _judge(self, seed: int, found: list[Outcome]) -> Verdict:
        calls, right = self.trial(seed).calls or [], _outcomes(self, self.solution, seed)
        if broken := next((outcome for outcome in right if outcome.problem), None):
            raise RuntimeError(f"The solution of {self.id} failed: {broken}")
        faults = [self._fault(*case) for case in zip(found, right, calls, strict=False)]
        wrong = [i for i, fault in enumerate(faults) if fault]
        if not wrong:
            return self._judge_together(seed, found)
        i = wrong[0]
        fault = self._recognise(seed, found, wrong) or faults[i]
        assert fault
        evidence = self._evidence(found[i], right[i], calls[i], len(wrong), len(found))
        verdict = Verdict(False, fault.advice, fault.name, evidence)
        if self.draw and form(found[i].value) == form(right[i].value):
            panels = {"Yours": found[i].value, "A right answer": right[i].value}
            verdict = replace(verdict, picture=partial(self._picture, panels, calls[i]))
        if self.starter and self._likeness(seed, found, self.starter, range(len(found))) == 1:
            advice = "It still does just what the version with the bug does. Here is a clue."
            return replace(verdict, advice=advice, mistake="", attempted=False)
        return verdict

    def _judge_together(self, seed: int, found: list[Outcome]) -> Verdict:
        return Verdict(True, f"`{self.id}` was right on all {len(found)} test inputs.")

    def _fault(self, got: Outcome, want: Outcome, arguments: tuple) -> Mistake | None:
        """What is wrong with one call, if anything."""
        if got.problem == "blank":
            return Mistake("unfinished", "It still reaches `raise NotImplementedError`.")
        if got.problem:
            return Mistake(got.problem, PROBLEMS[got.problem] + _tip(got.detail))
        if self.rule:
            return self._broken_rule(got.value, want.value, arguments)
        if self._agree(got.value, want.value):
            return None
        advice = (
            "Work this example by hand, then `print` each step of yours to see where they part."
        )
        return wrong_form(got.value, want.value) or Mistake("", advice)

    def _recognise(self, seed: int, found: list[Outcome], wrong: list[int]) -> Mistake | None:
        """The known mistake that goes wrong in the same way, from the first failure on."""
        alike = partial(self._likeness, seed, found)
        suspects = [m for m in self.mistakes if alike(m.answer, wrong[:1]) == 1]
        suspects = [m for m in suspects if alike(m.answer, wrong) >= 0.8]
        suspects = [m for m in suspects if alike(m.answer, range(len(found))) >= 0.8]
        return max(suspects, key=lambda m: alike(m.answer, range(len(found))), default=None)

    def _likeness(self, seed: int, found: list[Outcome], other: Any, calls: Sequence[int]) -> float:
        """The share of these calls on which another function does what the learner's did."""
        theirs = _outcomes(self, other, seed)
        pairs = [(found[i], theirs[i]) for i in calls if i < len(theirs)]
        values = sum(not a.problem and self._agree(a.value, b.value) for a, b in pairs)
        problems = sum(bool(a.problem) and _symptom(a) == _symptom(b) for a, b in pairs)
        if not values and other is not self.starter:  # to crash alike is not to think alike
            return 0 if len(calls) == len(found) else problems / len(calls)
        return (values + problems) / len(calls)

    def _evidence(self, got: Outcome, want: Outcome, call: tuple, wrong: int, tried: int) -> str:
        if got.problem in ("borrowed answer", "not a function", "unfinished helper"):
            return got.detail
        lines = [got.detail, ""] if got.detail else []
        count = f"{wrong} of {tried} test inputs failed. " if wrong > 1 else ""
        lines += [f"{count}The smallest that fails:", self._as_code(call)]
        if not got.problem:
            lines += [f"returned  {show(got.value)}"]
            lines += [] if self.rule else [f"expected  {show(want.value)}"]
        if got.printed:
            lines += ["", "It printed:", *got.printed.splitlines()[:12]]
        return "\n".join(lines)

    def _as_code(self, call: tuple) -> str:
        """The call, ready to paste into a cell."""
        lines = [f"{self.id}("]
        for name, part in zip(signature(self.solution).parameters, call, strict=False):
            text = show(plain(part), longest=1500)
            lines += [f"    {name}={f'np.array({text})' if hasattr(part, 'T') else text},"]
        return "\n".join([*lines, ")"])


@dataclass(eq=False, kw_only=True)
class RandomFunction(Function):
    """A function whose last argument is a seed. It is called `draws` times on each input, and
    `event(result, *arguments)`, a few words about a result, must be as common as it should be."""

    event: Callable[..., Hashable]
    draws: int = 600

    def _calls(self, rng: np.random.Generator) -> list[tuple]:
        seeds = rng.choice(1_000_000, self.draws, replace=False).tolist()
        calls = [(*call, seed) for call in super()._calls(rng) for seed in seeds]
        return calls + calls[-20:]  # again, to see that the seed decides the result

    def _fault(self, got: Outcome, want: Outcome, arguments: tuple) -> Mistake | None:
        if got.problem:
            return super()._fault(got, want, arguments)
        return wrong_form(got.value, want.value) or self._broken_rule(
            got.value, want.value, arguments[:-1]
        )

    def _recognise(self, seed: int, found: list[Outcome], wrong: list[int]) -> Mistake | None:
        return None  # one draw is too little to go on

    def _judge_together(self, seed: int, found: list[Outcome]) -> Verdict:
        calls = self.trial(seed).calls or []
        if repr([o.value for o in found[-20:]]) != repr([o.value for o in found[-40:-20]]):
            advice = "The same seed gave two different results. Make one generator from the seed, "
            return Verdict(False, advice + "and take every random number from it.", "seed ignored")
        tallies = self._tallies(seed, found)
        gaps = partial(self._gaps, seed, tallies)
        failures = [gap for gap in gaps(self.solution) if gap[0] > SURE]
        if not failures:
            return Verdict(True, f"Over {len(found) - 20:,} seeds, `{self.id}` had the right odds.")
        nearest = min(self.mistakes, key=lambda m: max(gaps(m.answer)), default=None)
        if not nearest or max(gaps(nearest.answer))[0] > SURE - 1:
            nearest = Mistake("", "Each result is possible, but the odds are not right.")
        if all(len(tally) == 1 for tally in tallies) and not nearest.name:
            nearest = Mistake("not random", "Every seed gave the same result.")
        start = failures[0][1]
        got, want = tallies[start], self._tallies(seed, _outcomes(self, self.solution, seed))[start]
        events = sorted({*got, *want}, key=lambda event: -abs(got[event] - want[event]))[:6]
        lines = [f"Over {self.draws} seeds:", self._as_code(calls[start * self.draws])]
        lines += ["yours  should be about"]
        lines += [
            f"{got[event] / self.draws:5.0%}  {want[event] / self.draws:15.0%}   {event}"
            for event in sorted(events)
        ]
        return Verdict(False, nearest.advice, nearest.name, "\n".join(lines))

    def _tallies(self, seed: int, found: list[Outcome]) -> list[Counter[str]]:
        """For each input, how often each event came up."""
        calls = (self.trial(seed).calls or [])[:-20]
        events = [self._event(o.value, call) for o, call in zip(found, calls, strict=False)]
        return [Counter(events[i : i + self.draws]) for i in range(0, len(calls), self.draws)]

    def _event(self, value: Any, call: tuple) -> str:
        try:
            return str(self.event(value, *call[:-1]))[:100]
        except MALFORMED:
            return "something unexpected"

    def _gaps(self, seed: int, tallies: list[Counter[str]], other: Any) -> list[tuple[float, int]]:
        """For each input, the widest gap from another function's tally, in standard errors."""
        theirs = self._tallies(seed, _outcomes(self, other, seed))
        return [
            (max(_standard_errors(a[event], b[event], self.draws) for event in {*a, *b}), number)
            for number, (a, b) in enumerate(zip(tallies, theirs, strict=True))
        ]


def _standard_errors(a: int, b: int, draws: int) -> float:
    return 0 if a == b else abs(a - b) / sqrt((a + b) * (1 - (a + b) / (2 * draws)))


@lru_cache(maxsize=64)
def _trial(exercise: Function, seed: int) -> Trial:
    rng = np.random.default_rng([seed, crc32(exercise.id.encode())])
    names = (f if isinstance(f, str) else f"{f.__module__}.{f.__name__}" for f in exercise.forbid)
    return Trial(exercise._calls(rng), tuple(names), exercise.seconds)


@lru_cache(maxsize=256)
def _outcomes(exercise: Function, function: Callable, seed: int) -> list[Outcome]:
    """What one of the definition's own functions does."""
    return outcomes(function, replace(exercise.trial(seed), forbidden=()))


def _symptom(outcome: Outcome) -> tuple[str, str]:
    """A problem, and the type of its error, wherever it happened."""
    return outcome.problem, outcome.detail.rpartition("\n")[2].partition(":")[0]


def _tip(detail: str) -> str:
    """What an error that beginners often meet usually means."""
    return next((f" {tip}" for words, tip in TIPS.items() if words in detail), "")


TIPS = {
    "broadcast": "Two arrays have shapes that do not fit: print the `.shape` of each.",
    "NameError": "Check the spelling, and that the cell which defines that name has been run.",
    "IndexError": "Check what that index counts (rows, columns or clusters) and that it is whole.",
    "truth value of an array": "Comparing arrays gives many answers: say `.all()` or `.any()`.",
    "positional argument": "Keep the arguments that the exercise gave the function.",
    "AxisError": "That array has fewer dimensions than you expect: print its `.shape`.",
    "'list' and": "Arithmetic needs arrays: wrap the list in `np.array`.",
}
