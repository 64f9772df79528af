"""Read a learner's own file into a table, and never guess in silence."""

import re
import warnings
from collections.abc import Collection, Sequence
from itertools import takewhile, zip_longest
from os import PathLike
from pathlib import Path

import pandas as pd

from . import formats
from .cells import Cell, Column, Doubt, typed
from .layout import NO_NAME, find_table, unique_names

WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .xls files begin
LAS = re.compile(r"(\s*#[^\r\n]*[\r\n])*\s*~V", re.IGNORECASE)


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    has_header: bool | None = None,
    skip_rows: Collection[int] = (),
    missing: Collection[Cell] = (),
    dayfirst: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV, Excel or LAS file of up to 100 MB as a table, which may be compressed.

    The options are needed only when a message asks for one. What was decided without
    them is listed in `table.attrs["notes"]`, and any units are in `table.attrs["units"]`.
    """
    _check_options(sep, decimal, skip_rows, missing)
    data, notes, units = formats.contents(Path(path).expanduser()), list[str](), dict[str, str]()
    text = "" if data.startswith(WORKBOOK) else formats.decode(data, encoding, notes)
    cells: Sequence[Sequence[Cell]]
    if LAS.match(text):
        names, cells, units = formats.las_curves(text, notes)
    else:
        sep = sep or formats.separator(text)
        if data.startswith(WORKBOOK):
            rows = formats.sheet_rows(data, sheet, notes)
        else:
            rows = formats.text_rows(text, sep)
        for number in skip_rows:
            rows.pop(number, None)
        names, body = find_table(rows, has_header, notes)
        cells = list(zip_longest(*body.values(), fillvalue=""))
    # A column with no name and no values is a margin, or a separator at the end of each row.
    named = [(n or "", c or ("",) * len(cells[0])) for n, c in zip_longest(names, cells)]
    named = [(name, column) for name, column in named if name or column.count("") < len(column)]
    labels = unique_names([name for name, _ in named])
    columns = [Column(label, c, missing) for label, (_, c) in zip(labels, named, strict=True)]
    table = typed(columns, sep or ",", decimal, dayfirst, notes)
    if names:
        table = _index_by_row_labels(table, [name for name, _ in named], notes)
    units |= {column.name: column.unit for column in columns if column.unit}
    table.attrs = {"notes": list(map(str, notes)), "units": units}
    for note in notes:
        if isinstance(note, Doubt):
            warnings.warn(str(note), stacklevel=2)
    return table


def _index_by_row_labels(table: pd.DataFrame, names: list[str], notes: list[str]) -> pd.DataFrame:
    """pandas and R save row labels in a first column with no name. They are not a feature."""
    nameless = table.columns[: len(list(takewhile(NO_NAME.fullmatch, names[:-1])))]
    if not (labels := [name for name in nameless if table[name].dtype.kind != "f"]):
        return table
    notes.append("The first column has no name, so it is read as row labels, not as a feature.")
    return table.set_index(labels).rename_axis([None] * len(labels))


def _check_options(sep: object, decimal: object, skip_rows: object, missing: object) -> None:
    if sep is not None and not (isinstance(sep, str) and len(sep) == 1):
        raise ValueError(f"sep must be one character, such as ';' or '\\t', not {sep!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    for name, value in {"skip_rows": skip_rows, "missing": missing}.items():
        if isinstance(value, str) or not isinstance(value, Collection):
            raise ValueError(f"{name} must be a list, such as [{value!r}], not {value!r}.")
