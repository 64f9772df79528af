"""Slips that can happen in any exercise, recognised without being listed in its definition."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .verdict import Mistake

# Each answer says whether one result is to the right one as this slip would make it.
SLIPS = [
    Mistake(
        "transposed",
        "The numbers are right, but your rows should be columns.",
        lambda got, want: _equal(got.T, want),
    ),
    Mistake(
        "wrong shape",
        "The numbers are right, but not their shape. Compare the brackets.",
        lambda got, want: _equal(got.ravel(), want.ravel()),
    ),
    Mistake(
        "returns too soon",
        "You return only the first result. Is `return` indented inside the loop?",
        lambda got, want: _equal(got, want[:1]),
    ),
    Mistake(
        "off by one",
        "Every result is 1 too high. Python counts from 0.",
        lambda got, want: _equal(got, want + 1),
    ),
    Mistake(
        "off by one",
        "Every result is 1 too low. Check where your count starts and ends.",
        lambda got, want: _equal(got, want - 1),
    ),
    Mistake(
        "wrong sign",
        "Only the sign is wrong. Is a subtraction the wrong way round?",
        lambda got, want: _equal(got, -want),
    ),
    Mistake(
        "squared",
        "Your result is the square of the right one.",
        lambda got, want: _equal(got, want**2),
    ),
    Mistake(
        "extra root",
        "Your result is the square root of the right one.",
        lambda got, want: _equal(got**2, want),
    ),
    Mistake(
        "rounded",
        "You round the result. Return every digit, and round only when you print.",
        lambda got, want: any(_equal(got, want.round(places)) for places in range(6)),
    ),
    Mistake(
        "wrong order",
        "The values are right, but in a different order.",
        lambda got, want: want.ndim > 0 and _equal(np.sort(got, 0), np.sort(want, 0)),
    ),
]

TIPS = {
    "bitwise_xor": "In Python a power is written `**`, not `^`.",
    "for ^": "In Python a power is written `**`, not `^`.",
    "broadcast": "Two arrays have shapes that do not fit: print the `.shape` of each.",
    "NameError": "A function knows its arguments, what it has set, and what cells have defined. "
    "Is that name misspelt, or still to be worked out?",
    "IndexError": "Check what that index counts (rows, columns or clusters), and that it is whole.",
    "truth value of an array": "Comparing arrays gives many answers: say `.all()` or `.any()`.",
    "positional argument": "Check the arguments: keep those that the exercise gave the function.",
    "AxisError": "That array has fewer dimensions than you expect: print its `.shape`.",
    "'list' and": "Arithmetic needs arrays: wrap the list in `np.array`.",
    "'list' object has no attribute": "That is a list, not an array: wrap it in `np.array`.",
    "'generator' object is not subscriptable": "A generator gives its items one at a time. "
    "To pick one out, wrap it in `list(...)` first.",
    "ZeroDivisionError": "Is a count zero here, as for a cluster with no points?",
    "do not sum to 1": "Chances must add up to 1: divide them by their total.",
}


def tip(error: str) -> str:
    """What an error that beginners often meet usually means."""
    return next((advice for words, advice in TIPS.items() if words in error), "")


def slip(results: list[Any], right: list[Any]) -> Mistake | None:
    """The slip that explains every one of these results."""
    pairs = list(zip(results, right, strict=False))
    if known := next((slip for slip in SLIPS if _holds(slip.answer, pairs)), None):
        return known
    if len(results) > 3 and len({repr(result) for result in results}) == 1:
        advice = "Every input gave the same result. Does it depend on the arguments?"
        return Mistake("always the same", advice)
    return None


def not_a_number(got: Any, want: Any) -> Mistake | None:
    """The mistake, if a result holds nan and should not."""
    if _holds(lambda got, want: np.isnan(got).any() > np.isnan(want).any(), [(got, want)]):
        advice = "Your result holds nan, which comes from 0 / 0 or from the mean of no values."
        return Mistake("not a number", advice)
    return None


def _holds(relation: Callable, pairs: list[tuple[Any, Any]]) -> bool:
    try:
        return all(relation(np.array(got, float), np.array(want, float)) for got, want in pairs)
    except (IndexError, OverflowError, TypeError, ValueError):  # not tables of numbers
        return False


def _equal(got: np.ndarray, want: np.ndarray) -> bool:
    return got.shape == want.shape and np.allclose(got, want, rtol=1e-7, equal_nan=True)
