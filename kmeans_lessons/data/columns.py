"""Which columns are worth clustering on, and why the others are not."""

import re
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
import pandas as pd

from .cells import is_number

ID_ENDINGS = {"id", "key", "code", "no", "nr", "zip", "postcode", "phone", "sku", "uwi", "index"}
ID_NAMES = {"customer", "user", "account", "invoice", "order", "row", "number"}
PLACE_WORDS = {"loc", "easting", "northing"}
LABEL_WORDS = {"label", "class", "cluster", "target", "category", "lithology", "facies"}


@dataclass(frozen=True)
class Advice:
    """What to do with a column. The learner may overrule it, if the column is `usable`."""

    name: str
    usable: bool
    use: bool
    remark: str
    gaps: int


def review(table: pd.DataFrame) -> list[Advice]:
    """Advice on every column."""
    return [advise(name, table[name]) for name in table]


def advise(name: str, column: pd.Series) -> Advice:
    """Use a column of numbers unless there is a reason not to."""
    known = column.replace([np.inf, -np.inf], np.nan).dropna()
    gaps = len(column) - len(known)
    if reason := _why_unusable(known):
        return Advice(name, False, False, reason, gaps)
    reason = _why_unwise(name, known, gaps)
    return Advice(name, True, not reason, reason or _describe(known), gaps)


def rounded(value: float) -> str:
    """A number to about four figures, without an exponent unless it is extreme."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def _why_unusable(known: pd.Series) -> str:
    if known.empty:
        return "empty"
    if known.dtype.kind == "M":
        return "dates: turn them into a number, such as days since"
    if known.dtype.kind not in "biuf":
        example = next(filterfalse(is_number, known), known.iloc[0])
        return f"text, such as {example[:30]!r}"
    return "constant: it cannot tell rows apart" if known.nunique() == 1 else ""


def _why_unwise(name: str, known: pd.Series, gaps: int) -> str:
    if known.dtype.kind == "b" or (known.nunique() == 2 and len(known) >= 20):
        return "two values: a category, which would split the rows by itself"
    values = known.to_numpy(float)
    words = re.findall(r"[a-z]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower()) or [""]
    whole = (values == values.round()).all()
    if whole and (words[-1] in ID_ENDINGS or words[0] == "id" or " ".join(words) in ID_NAMES):
        return "an identifier, going by its name"
    if whole and words[-1] in LABEL_WORDS:
        return "codes for categories, going by its name"
    if words[-1] in PLACE_WORDS:
        return "a position, going by its name"
    if _counts_rows(values):
        return "moves in even steps, like a row number, a depth or a clock"
    if whole and len(values) >= 20 and known.is_unique and np.ptp(values) < 1.5 * len(values):
        return "an identifier: every row has its own whole number"
    return "mostly gaps" if gaps > 2 * len(values) else ""


def _counts_rows(values: np.ndarray) -> bool:
    """Whether nine steps in ten are the same. The tenth may be a gap, or the next well."""
    steps = np.diff(values)
    usual = np.median(steps)
    if len(steps) < 10:  # a few rows step evenly by chance
        return len(steps) > 1 and values[0] in (0, 1) and bool((steps == 1).all())
    return bool(usual and np.isclose(steps, usual, rtol=0.05, atol=0).mean() >= 0.9)


def _describe(known: pd.Series) -> str:
    low, middle, high = (rounded(value) for value in known.quantile([0, 0.5, 1]))
    if known.nunique() <= min(5, len(known) / 10):
        return f"only {known.nunique()} different values, {low} to {high}: are they codes?"
    long_tail = 0 <= 10 * known.median() < known.max() and known.kurt() > 5
    return f"{low} to {high}, median {middle}" + "; a long tail, so try log" * bool(long_tail)
