"""An exercise whose answer is a function."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from inspect import signature
from typing import Any
from zlib import crc32

import numpy as np

from .exercise import Checked, wrong_form
from .plain import form, plain, show
from .running import PROBLEMS, Outcome, Trial, fingerprint, outcomes
from .slips import not_a_number, slip, tip
from .verdict import Mistake, Verdict

# For `forbid=`: everything that runs a whole k-means.
ANY_KMEANS = (
    "kmeans_lessons.accelerated",
    "kmeans_lessons.estimators",
    "kmeans_lessons.fit",
    "kmeans_lessons.lloyd.lloyd_steps",
    "scipy.cluster",
    "sklearn.cluster",
)
LONGEST_ARGUMENT = 300  # characters; of a longer one, an example shows only the first rows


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

    def _results(self, function: Callable, seed: int) -> list[Outcome]:
        """What one of the definition's own functions does."""
        return _outcomes(self, function, seed)

    def _judge(self, seed: int, found: list[Outcome]) -> Verdict:
        calls, right = self.trial(seed).calls or [], self._results(self.solution, seed)
        if broken := next((outcome for outcome in right if outcome.problem), None):
            raise RuntimeError(f"The solution of {self.id} failed: {broken}")
        cases = enumerate(zip(found, right, calls, strict=False))
        faults = {i: fault for i, case in cases if (fault := self._fault(*case))}
        if not faults:
            return self._judge_together(seed, found)
        known = self._recognise(seed, found, list(faults))
        # Of mistakes that are not known, an error says the most, because it has a line.
        i = min(faults, key=lambda i: not (known or found[i].problem))
        fault = known or faults[i]
        evidence = self._evidence(found[i], right[i], calls[i], len(faults), len(found))
        verdict = Verdict(False, fault.advice, fault.name, evidence)
        if self.draw and form(found[i].value) == form(right[i].value):
            panels = {"Yours": found[i].value, "A right answer": right[i].value}
            verdict = replace(verdict, picture=partial(self._picture, panels, calls[i]))
        if self.starter and all(self._alike(seed, found, self.starter)):
            if found[0].fingerprint in ("", fingerprint(self.starter)):
                advice = "The bug is still there. Here is a clue."
                return replace(verdict, advice=advice, mistake="", attempted=False)
            advice = f"Your version gives the same results as the one with the bug. {fault.advice}"
            return replace(verdict, advice=advice, mistake=fault.name or "same bug")
        return verdict

    def _judge_together(self, seed: int, found: list[Outcome]) -> Verdict:
        return Verdict(True, f"`{self.id}` was right on every test input.")

    def _fault(self, got: Outcome, want: Outcome, arguments: tuple) -> Mistake | None:
        """What is wrong with one call, if anything."""
        if got.problem:
            return Mistake(got.problem, f"{PROBLEMS[got.problem]} {tip(got.detail)}".strip())
        if self.rule:
            return self._broken_rule(got.value, want.value, arguments)
        if self._agree(got.value, want.value):
            return None
        example = "a tiny example of your own" if any(map(_is_long, arguments)) else "this example"
        unknown = Mistake("", f"Work {example} by hand, and `print` each of your steps beside it.")
        return wrong_form(got.value, want.value) or not_a_number(got.value, want.value) or unknown

    def _recognise(self, seed: int, found: list[Outcome], wrong: list[int]) -> Mistake | None:
        """The known mistake that fails as the answer first does, and nearly always does as it."""
        returned = [not outcome.problem for outcome in found]
        likeness = {}
        for mistake in self.mistakes:
            alike = self._alike(seed, found, mistake.answer)
            often = min(alike.mean(), alike[wrong].mean()) >= 0.8
            if often and alike[wrong[0]] and alike[returned].any():  # crashing alike is not enough
                likeness[mistake] = alike.mean()
        if likeness or self.rule or not all(returned):
            return max(likeness, key=lambda mistake: likeness[mistake], default=None)
        right = self._results(self.solution, seed)
        return slip([outcome.value for outcome in found], [outcome.value for outcome in right])

    def _alike(self, seed: int, found: list[Outcome], other: Callable) -> np.ndarray:
        """For each call, whether another function did what the learner's did."""
        alike = np.zeros(len(found), dtype=bool)
        for i, (a, b) in enumerate(zip(found, self._results(other, seed), strict=False)):
            alike[i] = _symptom(a) == _symptom(b) if a.problem else self._agree(a.value, b.value)
        return alike

    def _evidence(self, got: Outcome, want: Outcome, call: tuple, wrong: int, tried: int) -> str:
        if got.problem in ("borrowed answer", "not a function", "unfinished helper"):
            return got.detail
        count = f"{wrong} of the {tried} test inputs fail. " if wrong > 1 else ""
        title = "An example, cut short:" if any(map(_is_long, call)) else "A small example:"
        lines = [count + title, self._as_code(call)]
        if not got.problem:
            lines += [f"returned  {show(got.value)}"]
            lines += [] if self.rule else [f"expected  {show(want.value)}"]
        return "\n\n".join(filter(None, [got.detail, "\n".join(lines), got.notes]))

    def _as_code(self, call: tuple) -> str:
        """The call, ready to paste into a cell unless it had to be cut short."""
        lines = [f"{self.id}("]
        for name, part in zip(signature(self.solution).parameters, call, strict=False):
            if _is_long(part):
                lines += [f"    {name}={_literal(part[:3])},  # the first 3 of {len(part):,}"]
            else:
                lines += [f"    {name}={_literal(part)},"]
        return "\n".join([*lines, ")"])


def _is_long(part: Any) -> bool:
    has_rows = isinstance(part, list) or getattr(part, "ndim", 0) > 0
    return has_rows and len(part) > 3 and len(_literal(part)) > LONGEST_ARGUMENT


def _literal(part: Any) -> str:
    if hasattr(part, "columns"):
        return f"pd.DataFrame({show(plain(dict(part.items())), longest=1500)})"
    if isinstance(part, list):
        return f"[{', '.join(map(_literal, part))}]"
    text = show(plain(part), longest=1500)
    text = text if isinstance(part, str) else re.sub(r"(?<![\w'])(nan|inf)\b", r"np.\1", text)
    return f"np.array({text})" if isinstance(part, np.ndarray) else text


@lru_cache(maxsize=64)
def _trial(exercise: Function, seed: int) -> Trial:
    rng = np.random.default_rng([seed, crc32(exercise.id.encode())])
    names = (f if isinstance(f, str) else f"{f.__module__}.{f.__name__}" for f in exercise.forbid)
    return Trial(exercise._calls(rng), tuple(names), exercise.seconds, bool(exercise.starter))


@lru_cache(maxsize=256)
def _outcomes(exercise: Function, function: Callable, seed: int) -> list[Outcome]:
    return outcomes(function, replace(exercise.trial(seed), forbidden=()))


def _symptom(outcome: Outcome) -> tuple[str, str]:
    """A problem, and the type of its error, wherever it happened."""
    return outcome.problem, outcome.detail.rpartition("\n")[2].partition(":")[0]
