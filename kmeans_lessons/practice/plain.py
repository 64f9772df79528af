"""Answers as plain values (numbers, text, lists and dicts): making, comparing and showing them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from itertools import islice
from typing import Any

import numpy as np

from .watch import Stopped

MOST_VALUES = 100_000  # in one array or list


def plain(value: Any) -> Any:
    """The value as JSON can hold it, so that a list, an array and a DataFrame are all alike."""
    if value is ...:
        raise NotImplementedError
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        if not any(map(callable, parts.values())):  # a Step holds a function, so is not plain
            return plain(parts)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        _limit(array.size)
        return array.tolist() if array.dtype.char in "?bBhHiIlLqQefdU" else plain(array.tolist())
    if isinstance(value, Iterable):
        items = [plain(item) for item in islice(value, MOST_VALUES + 1)]
        _limit(len(items))
        return sorted(items) if isinstance(value, set | frozenset) else items
    if hasattr(value, "__float__"):
        return float(value)
    raise Stopped("wrong type", f"A {type(value).__name__} is none of those.")


def _limit(size: int) -> None:
    if size > MOST_VALUES:
        raise Stopped("too large", f"It holds more than {MOST_VALUES:,} values.")


def close(got: Any, want: Any, within: float = 1e-9) -> bool:
    """Equal but for rounding, and for the case of text."""
    if isinstance(got, dict) and isinstance(want, dict):
        return got.keys() == want.keys() and all(close(got[k], want[k], within) for k in want)
    if isinstance(got, list) and isinstance(want, list):
        pairs = zip(got, want, strict=True)
        return len(got) == len(want) and all(close(a, b, within) for a, b in pairs)
    if isinstance(got, str) and isinstance(want, str):
        return got.strip().casefold() == want.strip().casefold()
    if isinstance(got, int | float) and isinstance(want, int | float):
        both_missing = math.isnan(got) and math.isnan(want)
        return both_missing or math.isclose(got, want, rel_tol=1e-6, abs_tol=within)
    return got is None and want is None


def same_clusters(got: Any, want: Any) -> bool:
    """Labels that group the points alike, however the groups are numbered."""
    if not isinstance(got, list) or len(got) != len(want):
        return False
    return len(set(got)) == len(set(want)) == len(set(zip(got, want, strict=True)))


def same_rows(got: Any, want: Any, within: float = 1e-9) -> bool:
    """The same rows (or values) in any order."""
    if not isinstance(got, list) or len(got) != len(want):
        return False
    left = list(got)
    for row in want:
        twins = [i for i, other in enumerate(left) if close(other, row, within)]
        if not twins:
            return False
        del left[twins[0]]
    return True


def form(value: Any) -> str:
    """What sort of thing a plain value is, in words."""
    if isinstance(value, dict):
        return f"a dict with the keys {show(sorted(value))}"
    if not isinstance(value, list):
        return "None" if value is None else "text" if isinstance(value, str) else "one number"
    try:
        shape = np.shape(value)
    except ValueError:
        return f"{len(value)} parts ({', '.join(form(part) for part in value[:4])})"
    if len(shape) == 1:
        return f"a flat list of {len(value)} value{'s' * (len(value) != 1)}"
    return f"a table of shape {shape}"


def show(value: Any, longest: int = 400) -> str:
    """A plain value as short text."""
    text = repr(_rounded(value))
    return text if len(text) <= longest else text[:longest] + " …"


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return float(f"{value:.7g}") if isinstance(value, float) else value
