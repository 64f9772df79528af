"""What every exercise has, and the kinds whose answer is a value or a piece of writing."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from threading import RLock
from typing import Any

import numpy as np

from .plain import close, form, plain, show
from .running import PROBLEMS, Outcome, Trial, read_report
from .verdict import Mistake, Verdict

UNANSWERED = "*Double-click here and write your answer.*"
LARGEST_EXAMPLE = 20_000  # characters
ONE_AT_A_TIME = RLock()  # judging borrows sys.stdout and the warning filters, which threads share
# What an answer of the wrong form raises in code that was written for the right one.
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(eq=False)
class Exercise:
    """`id` is also the name of the learner's variable or function."""

    id: str
    points: int = field(kw_only=True)
    minutes: int = field(kw_only=True)
    hints: Sequence[str] = field(kw_only=True)

    def trial(self, seed: int) -> Trial:
        """What to try an answer on. It holds no secrets."""
        return Trial()

    def judge(self, seed: int, report: str) -> Verdict:
        """The verdict on a report from `run(answer, self.trial(seed))`, which may be forged."""
        raise NotImplementedError


@dataclass(eq=False, kw_only=True)
class Written(Exercise):
    """An answer in words, which a person marks against a rubric of (points, what earns them)."""

    rubric: Sequence[tuple[int, str]]
    points: int = field(init=False)

    def __post_init__(self) -> None:
        self.points = sum(points for points, _ in self.rubric)

    def judge(self, seed: int, report: str) -> Verdict:
        """Only a reader can say."""
        return Verdict(False, "A person marks this one. Its rubric is in the worked solution.")


class Project(Written):
    """Open work, whose rubric the learner sees from the start."""


@dataclass(eq=False, kw_only=True)
class Checked(Exercise):
    """An exercise that is marked automatically, all or nothing."""

    mistakes: Sequence[Mistake] = ()
    same: Callable[[Any, Any], bool] = close
    rule: Callable[..., Mistake | None] | None = None
    draw: Callable[..., None] | None = None
    also_right: Sequence[Any] = ()  # for the tests: other answers that must pass
    caught: Mapping[str, Any] = field(default_factory=dict)  # and those that `rule` must name

    def judge(self, seed: int, report: str) -> Verdict:
        """The verdict on a report from `run(answer, self.trial(seed))`, which may be forged."""
        trial = self.trial(seed)
        try:
            found = read_report(report, trial)
        except ValueError as error:
            return Verdict(False, "The answer's results could not be read.", "", str(error))
        if found[0].problem == "blank":
            gap = "`...`" if trial.calls is None else "`raise NotImplementedError`"
            advice = f"Put your answer in place of {gap}, run that cell, and check again."
            return Verdict(False, f'{advice} Stuck? Run `hint("{self.id}")`.', attempted=False)
        with ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):  # wrong answers may warn
            return self._judge(seed, found)

    def _judge(self, seed: int, found: list[Outcome]) -> Verdict:
        raise NotImplementedError

    def _agree(self, got: Any, want: Any) -> bool:
        try:
            return bool(self.same(got, want))
        except MALFORMED:
            return False

    def _broken_rule(self, got: Any, want: Any, arguments: tuple = ()) -> Mistake | None:
        try:
            return self.rule(got, *arguments) if self.rule else None
        except MALFORMED as error:
            advice = f"Your answer is {form(got)}; one right answer is {form(want)}."
            return Mistake("wrong form", advice if form(got) != form(want) else str(error)[:300])

    def _picture(self, panels: dict[str, Any], arguments: tuple = ()) -> str:
        from .drawing import side_by_side  # matplotlib is slow to load, and seldom needed

        try:
            return side_by_side(self.draw, panels, arguments).html if self.draw else ""
        except MALFORMED:
            return ""


@dataclass(eq=False, kw_only=True)
class Value(Checked):
    """A value worked out by hand or from data. With a `rule`, any value that keeps it is right.
    An answer that takes time to work out, right or wrong, can be a function of no arguments."""

    answer: Any

    @cached_property
    def right(self) -> Any:
        """One right answer."""
        return worked_out(self.answer)

    @cached_property
    def _known(self) -> list[tuple[Mistake, Any]]:
        return [(mistake, worked_out(mistake.answer)) for mistake in self.mistakes]

    def _judge(self, seed: int, found: list[Outcome]) -> Verdict:
        got, problem, detail = found[0][:3]
        if problem == "nothing returned":
            advice = f"`{self.id}` is None. Did it come from `print`, or a missing `return`?"
            return Verdict(False, advice, "no value")
        if problem:
            return Verdict(False, PROBLEMS[problem], problem, detail)
        if self.rule and len(str(got)) > LARGEST_EXAMPLE:
            return Verdict(False, PROBLEMS["too large"], "too large")
        fault = self._broken_rule(got, self.right) if self.rule else self._difference(got)
        verdict = Verdict(True, "")
        if fault:
            fault = next((known for known, wrong in self._known if self._agree(got, wrong)), fault)
            verdict = Verdict(False, fault.advice, fault.name, f"Your answer: {show(got)}")
        picture = partial(self._picture, {"Your answer": got}) if self.draw else None
        return replace(verdict, picture=picture)

    def _difference(self, got: Any) -> Mistake | None:
        """Say where to look, and never what is there."""
        want = self.right
        if self._agree(got, want):
            return None
        if misshapen := wrong_form(got, want):
            return misshapen
        advice = "That is not the value."
        if isinstance(want, list | dict):
            advice = "The form is right, but not every value is."
        if isinstance(want, list | dict) and getattr(self.same, "func", self.same) is close:
            keys = list(want) if isinstance(want, dict) else range(len(want))
            wrong = [key for key in keys if not self._agree(got[key], want[key])]
            advice = f"Entries right so far: {len(keys) - len(wrong)} of {len(keys)}."
            if not isinstance(want[wrong[0]], bool | str):  # to place these is to give them away
                advice += f" Look again at `{self.id}[{wrong[0]!r}]`."
        return Mistake("", f'{advice} Stuck? Run `hint("{self.id}")`.')


def worked_out(answer: Any) -> Any:
    """A value from a definition, made plain."""
    return plain(answer() if callable(answer) else answer)


def wrong_form(got: Any, want: Any) -> Mistake | None:
    """The mistake, if an answer is not even the right sort of thing."""
    if form(got) != form(want):
        return Mistake("wrong shape", f"Your answer is {form(got)}, but should be {form(want)}.")
    if isinstance(want, list) and _holds_text(got) and not _holds_text(want):
        return Mistake("wrong type", "Your answer holds text. Write its values without quotes.")
    return None


def _holds_text(value: list) -> bool:
    return any(isinstance(item, str) for item in np.array(value, dtype=object).ravel())


def within(tolerance: float) -> Callable[[Any, Any], bool]:
    """For `same=`: numbers may be out by this much."""
    return partial(close, within=tolerance)
