"""Outliers: put a fence on each side of a column, then count or clip the values beyond it."""

import warnings
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .inputs import Floats, as_points


def iqr_fences(column: Floats, limit: float = 1.5) -> tuple[float, float]:
    """`limit` interquartile ranges below the first quartile and above the third."""
    q1, q3 = np.percentile(column, [25, 75])
    return q1 - limit * (q3 - q1), q3 + limit * (q3 - q1)


def zscore_fences(column: Floats, limit: float = 3) -> tuple[float, float]:
    """`limit` standard deviations either side of the mean."""
    return column.mean() - limit * column.std(), column.mean() + limit * column.std()


def percentile_fences(column: Floats, limit: float = 5) -> tuple[float, float]:
    """The values that cut off `limit` per cent at each end."""
    lower, upper = np.percentile(column, [limit, 100 - limit])
    return lower, upper


RULES = {"iqr": iqr_fences, "zscore": zscore_fences, "percentile": percentile_fences}


@dataclass(frozen=True, eq=False)
class Fences:
    """A lower and an upper fence for each column. A column left alone has them at infinity."""

    lower: Floats
    upper: Floats

    @property
    def left_alone(self) -> NDArray[np.bool_]:
        """For each column, whether it had no spread to measure outliers against."""
        return np.isinf(self.upper)


def fences(X: ArrayLike, method: str = "iqr", limit: float | None = None) -> Fences:
    """Each column's fences, ignoring NaN. Fences that would meet are lifted, with a warning."""
    settings, table = _settings(method, limit), _as_table(X)
    known = [column[~np.isnan(column)] for column in as_points(table, allow_nan=True).T]
    lower, upper = np.transpose([RULES[method](c, *settings) if len(c) else (0, 0) for c in known])
    flat = lower == upper  # clipping would turn a rare 1 among 0s into another 0
    if flat.any():
        names = np.asarray(getattr(table, "columns", range(len(flat))))[flat].tolist()
        message = f"Column(s) {names} left alone: the {method} rule finds zero spread there."
        warnings.warn(message, stacklevel=2)
    return Fences(np.where(flat, -np.inf, lower), np.where(flat, np.inf, upper))


def winsorize(X: ArrayLike, method: str = "iqr", limit: float | None = None) -> Any:
    """Move each value beyond a fence onto the fence. NaN stays; a DataFrame stays a DataFrame."""
    fence = fences(X, method, limit)
    return _like(X, _values(X).clip(fence.lower, fence.upper))


def is_outlier(X: ArrayLike, method: str = "iqr", limit: float | None = None) -> Any:
    """True for each value beyond its column's fences, in a table shaped like X."""
    fence, values = fences(X, method, limit), _values(X)
    return _like(X, (values < fence.lower) | (values > fence.upper))


def count_outliers(X: ArrayLike, method: str = "iqr", limit: float | None = None) -> Any:
    """How many values of each column lie beyond its fences."""
    return is_outlier(X, method, limit).sum(axis=0)


def _settings(method: str, limit: Any) -> list[float]:
    """What to pass to the rule: nothing, if it is to use its usual limit."""
    if method not in list(RULES):
        raise ValueError(f"method must be 'iqr', 'zscore' or 'percentile', not {method!r}.")
    if limit is None:
        return []
    most = 50 if method == "percentile" else np.inf
    if not (isinstance(limit, Real) and 0 <= float(limit) < most):
        raise ValueError(f"The {method} limit must be 0 or more and below {most}, not {limit!r}.")
    return [float(limit)]


def _as_table(X: Any) -> Any:
    """A flat list or a Series is one column."""
    if hasattr(X, "to_frame"):
        return X.to_frame()
    if isinstance(X, list | tuple | range) and all(np.ndim(value) == 0 for value in X):
        X = np.array(X)
    return X[:, None] if getattr(X, "ndim", 2) == 1 else X


def _values(X: ArrayLike) -> Floats:
    return as_points(_as_table(X), allow_nan=True)


def _like(X: Any, values: NDArray) -> Any:
    """The values in X's shape, with its row and column names if it has any."""
    if hasattr(X, "to_frame"):
        return type(X)(values[:, 0], index=X.index, name=X.name)
    if hasattr(X, "iloc"):
        return type(X)(values, index=X.index, columns=X.columns)
    return values.reshape(np.shape(X))
