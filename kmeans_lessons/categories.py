"""Turn a table of categories into numbers that stand for them, and back again."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .inputs import Floats, check_table_shape

UNSEEN = -1  # the code of a value that is not among the categories; it matches no centre


def as_table(X: ArrayLike, name: str = "X") -> NDArray:
    """X as a table whose cells keep their own types, so that NaN never becomes "nan"."""
    table = np.asarray(X, dtype=object)
    if table.ndim == 1 and any(isinstance(row, list | tuple | np.ndarray) for row in table):
        raise ValueError(f"The rows of {name} are not all the same length.")
    check_table_shape(table, X, name)
    return table


def category(value: Any) -> Any:
    """The value itself, or None for any way of writing "missing"."""
    try:
        return None if value != value else value  # NaN and NaT differ from themselves
    except TypeError:  # and pandas' NA will not say
        return None


def categories_of(table: NDArray) -> list[list]:
    """Each column's different values, in alphabetical order with None last."""
    try:
        found = [{category(value) for value in set(column)} for column in table.T]
    except TypeError as error:
        message = f"Each category in the argument must be a string or a number ({error})."
        raise TypeError(message) from None
    return [sorted(values, key=lambda v: (v is None, str(v), repr(v))) for values in found]


def encode(table: NDArray, categories: list[list]) -> Floats:
    """Replace each value by its position among its column's categories."""
    if table.shape[1] != len(categories):
        raise ValueError(f"Expected rows of {len(categories)} values, not {table.shape[1]}.")
    codes = np.empty(table.shape)
    for f, (column, values) in enumerate(zip(table.T.tolist(), categories, strict=True)):
        position = {value: code for code, value in enumerate(values)}
        code_of = {value: position.get(category(value), UNSEEN) for value in set(column)}
        codes[:, f] = [code_of[value] for value in column]
    return codes


def decode(codes: Floats, categories: list[list]) -> NDArray:
    """The values that these codes stand for."""
    table = np.empty(codes.shape, dtype=object)
    for (i, f), code in np.ndenumerate(codes):
        table[i, f] = categories[f][int(code)]
    return table
