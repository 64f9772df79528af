"""A learner's own file of purchases, in the form that lesson 12 uses."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .reading import read_table


def read_purchases(
    path: str | Path, customer: str, date: str, amount: str, **options: Any
) -> pd.DataFrame:
    """The three named columns of a file, as `customer`, `date` (the day) and `amount`."""
    table = read_table(path, **options)
    for argument, name in {"customer": customer, "date": date, "amount": amount}.items():
        if name not in table:
            raise ValueError(f"{argument}={name!r} is not one of the columns, {list(table)}.")
    if table[amount].dtype.kind not in "if":
        raise ValueError(f"The amounts must be numbers, but {amount!r} {_begins(table[amount])}.")
    amounts = table[amount].replace([np.inf, -np.inf], np.nan)
    columns = {"customer": table[customer], "date": _days(table[date]), "amount": amounts}
    purchases = pd.DataFrame(columns).dropna(ignore_index=True)
    if purchases.empty:
        raise ValueError("No row has all three of a customer, a date and an amount.")
    if lost := len(table) - len(purchases):
        warnings.warn(f"{lost:,} row(s) lack one of the three, and are left out.", stacklevel=2)
    return purchases


def _days(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "if" and column.dropna().between(1900_01_01, 2100_12_31).all():
        column = pd.to_datetime(column.astype("Int64").astype("string"), format="%Y%m%d")
    if column.dtype.kind != "M":
        raise ValueError(
            f"{column.name!r} was not read as dates: it {_begins(column)}. If day and month could "
            "be swapped, pass dayfirst=True or dayfirst=False. Otherwise write them as 2024-01-31."
        )
    return column.dt.tz_localize(None).dt.normalize()


def _begins(column: pd.Series) -> str:
    return f"begins {column.dropna().head(3).tolist()}"
