"""Run an answer on some inputs and report what happened. Nothing here knows a right answer,
so a grader can do it in the student's sandbox and judge the report outside."""

import json
import linecache
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from inspect import getsource
from io import StringIO
from traceback import format_exception_only, walk_tb
from typing import Any, NamedTuple
from zlib import crc32

from .plain import plain, show
from .watch import Stopped, Watch

LONGEST_REPORT = 4_000_000  # characters
LONGEST_DETAIL = 600
PROBLEMS = {
    "blank": "It still reaches `raise NotImplementedError`.",
    "unfinished helper": "It calls a function that you have not written yet. Finish that one, "
    "or use the package's version of it.",
    "error": "Your code raised an error.",
    "endless loop": "Your function did not finish. What should end its loop, and can that happen?",
    "borrowed answer": "This hands the work to a ready-made version. Write the steps yourself.",
    "changed input": "Your function changed its input, which its caller may still need. "
    "`a[i] = ...`, `a *= ...` and `a.sort()` all change `a`, and `b = a` is the same array. "
    "Work on `a.copy()`.",
    "nothing returned": "Your function gave back None. Every way through it must end in `return`; "
    "printing a result does not return it.",
    "not a function": "Give `check` the function itself, with no brackets after its name.",
    "wrong type": "An answer is made of numbers, text, lists or arrays.",
    "too large": "Your answer is far larger than the question needs.",
}


@dataclass(frozen=True)
class Trial:
    """The arguments of each call to make, or None where the answer is a value."""

    calls: list[tuple] | None = None
    forbidden: tuple[str, ...] = ()
    seconds: float = 2  # of CPU time, for each call
    has_starter: bool = False


class Outcome(NamedTuple):
    """One call's plain value, or else the name of its problem; with notes for debugging."""

    value: Any = None
    problem: str = ""
    detail: str = ""
    notes: str = ""
    fingerprint: str = ""  # of the answer's code, on the first call, if there was a starter


def run(answer: Any, trial: Trial) -> str:
    """Try the answer, and report the outcomes as JSON."""
    found = outcomes(answer, trial)
    if trial.has_starter:
        found[0] = found[0]._replace(fingerprint=fingerprint(answer))
    report = json.dumps(found)
    return report if len(report) <= LONGEST_REPORT else json.dumps([Outcome(problem="too large")])


def body_of(function: Callable) -> str:
    """A function's source, below its `def`."""
    return getsource(function).partition(":\n")[2].rstrip()


def fingerprint(function: Callable) -> str:
    """Tells an edited function from its original. Empty if its source cannot be found."""
    try:
        body = "".join(body_of(function).split())
    except Exception:  # `getsource` fails in many ways, and none should cost a mark
        return ""
    return body and str(crc32(body.encode()))


def read_report(report: str, trial: Trial) -> list[Outcome]:
    """The outcomes in a report, or a ValueError if `run` could not have written it."""
    try:
        found = [Outcome(*row) for row in json.loads(report)]
    except (TypeError, RecursionError) as error:
        raise ValueError("This is not a list of outcomes.") from error
    if not all(isinstance(text, str) for outcome in found for text in outcome[1:]):
        raise ValueError("An outcome's notes must be text.")
    if not {outcome.problem for outcome in found} <= {"", *PROBLEMS}:
        raise ValueError("An outcome has an unknown problem.")
    expected = 1 if trial.calls is None else len(trial.calls)
    if not (len(found) == expected or (0 < len(found) < expected and found[-1].problem)):
        raise ValueError(f"There are {len(found)} outcomes for {expected} calls.")
    return [Outcome(value, *(text[:LONGEST_DETAIL] for text in texts)) for value, *texts in found]


def outcomes(answer: Any, trial: Trial) -> list[Outcome]:
    """An outcome for each call, stopping at a problem that would only repeat itself."""
    if answer is ... or answer is None:
        return [Outcome(problem="blank" if answer is ... else "nothing returned")]
    if trial.calls is None:
        return [_call(Watch(lambda: answer, (), trial.seconds), ())]
    if not callable(answer):
        return [Outcome(problem="not a function")]
    watch, found = Watch(answer, trial.forbidden, trial.seconds), []
    for arguments in trial.calls:
        found.append(_call(watch, arguments))
        if found[-1].problem not in ("", "error"):
            break
    return found


def _call(watch: Watch, arguments: tuple) -> Outcome:
    """Call on copies, and keep prints and warnings to show beside a failure."""
    copies = deepcopy(arguments)
    with redirect_stdout(StringIO()) as printed, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            outcome = _finished(watch.call(copies, then=plain), arguments, copies)
        except (Exception, SystemExit, Stopped) as error:
            outcome = _failed(error, watch.is_learners)
    lines = printed.getvalue()[: LONGEST_DETAIL // 2].splitlines()[:8]
    notes = ["It printed:", *lines] if lines else []
    notes += [f"Warning: {warning.message}" for warning in caught[:1]]
    notes += [f"Note: it uses {name}, which is not one of its arguments." for name in watch.strays]
    return outcome._replace(notes="\n".join(notes)[:LONGEST_DETAIL])


def _finished(value: Any, arguments: tuple, copies: tuple) -> Outcome:
    for number, (before, after) in enumerate(zip(arguments, copies, strict=True), start=1):
        if after is not before and repr(plain(after)) != repr(plain(before)):
            detail = f"After the call, argument {number} is {show(plain(after), longest=200)}"
            return Outcome(None, "changed input", detail)
    return Outcome(problem="nothing returned") if value is None else Outcome(value)


def _failed(error: BaseException, is_learners: Callable) -> Outcome:
    """Name the problem, and point at the last line of the learner's own that it went through."""
    own = [(f.f_code, line) for f, line in walk_tb(error.__traceback__) if is_learners(f)]
    own = [(code, line) for code, line in own if code.co_filename != __file__]
    if isinstance(error, Stopped):
        problem, detail = error.args
    elif isinstance(error, NotImplementedError):
        problem, detail = "unfinished helper" if len(own) > 1 else "blank", ""
    else:
        problem, detail = "error", format_exception_only(error)[-1].strip()[:300]
    for code, line in own[-1:]:
        text = linecache.getline(code.co_filename, line or 0).strip()
        names = [name for name in code.co_qualname.split(".") if name.isidentifier()] or ["lambda"]
        detail = f"In {names[-1]}, line {line}:  {text}\n{detail}".strip()
    return Outcome(None, problem, detail)
