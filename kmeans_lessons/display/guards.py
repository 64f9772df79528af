"""Run a learner's `assign`, `update` or cost, and put what goes wrong into words."""

import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from ..inputs import Floats, Labels, as_labels, as_points


class Mistake(Exception):
    """Why a run cannot go on, written for the learner."""


def name_of(function: Callable[..., Any]) -> str:
    """What to call a function in a sentence."""
    return f"{getattr(function, '__name__', 'your function')}()"


def guarded(
    function: Callable[..., Any], check: Callable[..., Any], notes: list[str]
) -> Callable[..., Any]:
    """`function`, given copies to work on. Its answer must pass `check(answer, *arguments)`."""
    name = name_of(function)

    def call(*arguments: Any) -> Any:
        copies = [a.copy() if isinstance(a, np.ndarray) else a for a in arguments]
        try:
            answer = function(*copies)
        except NotImplementedError:
            raise Mistake(f"{name} is not written yet.") from None
        except Exception as error:
            raise Mistake(f"{name} raised {_describe(error)}") from None
        if not all(map(np.array_equal, arguments, copies)):
            notes.append(
                f"{name} changes an array that it is given, which would spoil a real run. "
                "Look for an operator such as -=, or an assignment into the array."
            )
        if answer is None:
            raise Mistake(f"{name} returned None. Is its return statement missing?")
        try:
            return check(answer, *arguments)
        except (TypeError, ValueError) as error:
            raise Mistake(f"{name} returned something that cannot be used: {error}") from None

    return call


def check_labels(answer: Any, X: Floats, centers: Floats) -> Labels:
    """What `assign` must return."""
    return as_labels(answer, X, len(centers))


def check_centers(answer: Any, X: Floats, _labels: Labels, k: int) -> Floats:
    """What `update` must return."""
    if (shape := np.asarray(answer, dtype=object).shape) != (k, X.shape[1]):
        raise ValueError(
            f"the centres must have shape {(k, X.shape[1])}, a row for each cluster, not {shape}."
        )
    centers = as_points(answer, "the table of centres", allow_nan=True).copy()
    if np.isnan(centers).any():
        raise ValueError(
            f"centre {np.isnan(centers).any(axis=1).argmax()} is NaN. "
            "That comes of taking the mean of no points, or of dividing 0 by 0."
        )
    return centers


def check_cost(answer: Any, *_: Any) -> float:
    """What a cost function must return."""
    if np.ndim(answer) or not np.isfinite(float(answer)):
        raise ValueError("a cost must be one finite number.")
    return float(answer)


def _describe(error: Exception) -> str:
    """The error, with the last line of the learner's own file that it passed through."""
    calls = traceback.extract_tb(error.__traceback__)[1:]
    lines = [call.line for call in calls if call.filename == calls[0].filename and call.line]
    place = f"\nIt happened at: {lines[-1]}" if lines else ""
    return f"{type(error).__name__}: {str(error)[:200]}{place}"
