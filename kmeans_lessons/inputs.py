"""Turn what a learner passes into clean arrays, or say what is wrong with it."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.intp]
Seed = int | np.random.Generator | np.random.RandomState | None

LARGEST = 1e150  # beyond this, a squared distance overflows


def as_points(X: ArrayLike, name: str = "X", allow_nan: bool = False) -> Floats:
    """X as a float64 table with one row for each point."""
    if isinstance(X, np.ma.MaskedArray):  # or the values under its mask would be used
        X = np.ma.filled(X.astype(np.float64), np.nan)
    try:
        table = np.asarray(X)
    except ValueError:
        raise ValueError(f"The rows of {name} are not all the same length.") from None
    check_table_shape(table, X, name)
    if table.dtype.kind not in "biuf":
        table = np.column_stack([_numbers(X, table, j, name) for j in range(table.shape[1])])
    points = _plain(table)
    if not np.einsum("if,if->", points, points) < LARGEST**2:  # one quick pass; NaN fails too
        _refuse_gaps(X, points, name, allow_nan)
    return points


def check_table_shape(table: NDArray, X: ArrayLike, name: str) -> None:
    """Refuse anything but rows and columns. `table` is the array that X became."""
    if table.ndim == 0 and hasattr(X, "toarray"):
        raise ValueError(f"{name} is a sparse matrix. Pass {name}.toarray(), if it fits in memory.")
    if table.ndim == 1 and table.size:
        raise ValueError(
            f"{name} is one flat list of {table.size} values, but must be a table with a row for "
            f"each point. If each value is a point, pass np.reshape({name}, (-1, 1)); if together "
            f"they are one point, pass [{name}]."
        )
    if table.ndim != 2 or table.size == 0:
        raise ValueError(
            f"{name} must be a table with a row for each point and a column for each feature, "
            f"but it is a {type(X).__name__} of shape {table.shape}."
        )


def as_centers(centers: ArrayLike, X: Floats) -> Floats:
    """The centres as a float64 table with the same columns as X."""
    centers = as_points(centers, "centers")
    if centers.shape[1] != X.shape[1]:
        raise ValueError(
            f"X has {X.shape[1]} columns but centers has {centers.shape[1]}. "
            "Each centre is a row, with one value for each column of X."
        )
    if np.abs(centers).max() < 1 / LARGEST and 0 < np.abs(X).max() < 1 / LARGEST:
        raise ValueError("The values in X are too small to square. Use smaller units.")
    return centers


def one_label_each(labels: ArrayLike, n: int) -> NDArray:
    """The labels, of any kind, as one for each of n rows."""
    labels = np.asarray(labels)
    if labels.shape != (n,):
        raise ValueError(
            f"labels must be a flat list with one label for each of the {n} rows of X, "
            f"but its shape is {labels.shape}."
        )
    return labels


def as_labels(labels: ArrayLike, X: Floats, k: int) -> Labels:
    """The labels as one whole number from 0 to k - 1 for each row of X."""
    labels = one_label_each(labels, len(X))
    wrong = labels[~np.isin(labels, np.arange(as_count(k, "k")))]
    if len(wrong):
        raise ValueError(
            f"With {k} clusters a label is a whole number from 0 to {k - 1}, "
            f"but labels holds {wrong.tolist()[0]!r}."
        )
    return labels.astype(np.intp)


def as_weights(weights: ArrayLike, X: NDArray) -> Floats:
    """One weight for each row of X: how many times that row counts."""
    weights = np.asarray(weights, dtype=np.float64)
    if weights.shape != (len(X),):
        raise ValueError(
            f"Give one weight for each of the {len(X)} rows of X, not shape {weights.shape}."
        )
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError("The weights must be finite, not negative, and not all zero.")
    return _plain(weights)


def as_count(value: Any, name: str, least: int = 1) -> int:
    """A setting that counts something, such as k."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def as_k(k: Any, X: NDArray) -> int:
    """A number of clusters that X has enough different rows to fill."""
    k = as_count(k, "k, the number of clusters,")
    if (distinct := count_distinct(X, k)) < k:
        raise ValueError(
            f"Cannot make {k} clusters: X has only {distinct} distinct "
            f"row{'s' * (distinct != 1)} (n_samples={len(X)}). Choose a smaller k."
        )
    return k


def count_distinct(X: NDArray, enough: int) -> int:
    """The number of different rows in X, counting no further than `enough`."""
    head = enough  # the first few rows nearly always settle it
    while True:
        rows = np.ascontiguousarray(X[:head] + 0)  # + 0 turns -0.0 into 0.0
        distinct = len(set(rows.view(f"V{rows[:1].nbytes}").ravel().tolist()))
        if distinct >= enough or head >= len(X):
            return min(distinct, enough)
        head *= 4


def _plain(array: NDArray) -> Floats:
    """Stored row by row and writeable, since Numba would compile afresh for any other kind."""
    return np.require(array, np.float64, ["C", "W"])


def _column(X: Any, j: int) -> str:
    return f"column {X.columns[j]!r}" if hasattr(X, "columns") else f"column {j}"


def _numbers(X: Any, table: NDArray, j: int, name: str) -> Floats:
    """Column j of a mixed table as numbers; pandas knows best what is missing in its own."""
    column = table[:, j]
    if hasattr(X, "iloc"):
        column = X.iloc[:, j].astype(object).to_numpy(na_value=np.nan)
    try:
        if column.dtype.kind in "cmM":
            raise TypeError(f"its type is {column.dtype}")
        return column.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"In {name}, {_column(X, j)} holds text or other values that are not real numbers "
            f"({error}). Leave that column out, or turn it into numbers first."
        ) from None


def _refuse_gaps(X: Any, points: Floats, name: str, allow_nan: bool) -> None:
    bad = np.abs(points) > LARGEST if allow_nan else ~(np.abs(points) <= LARGEST)
    if bad.any():
        i, j = np.argwhere(bad)[0]
        value = points[i, j]
        what = "a missing value (NaN)" if np.isnan(value) else f"{value}, too large to square,"
        raise ValueError(
            f"{name} has {what} at row {i}, {_column(X, j)} (counting from 0); "
            f"rows affected: {bad.any(axis=1).sum()}. Drop those rows or replace the values first."
        )
