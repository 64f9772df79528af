"""Find the table among a file's rows: below any title, with or without a header."""

import re
from collections import Counter
from itertools import count, islice, takewhile
from statistics import mode

import numpy as np

from .cells import DATE, Cell, Doubt, is_missing, is_number, text_of

Rows = dict[int, list[Cell]]  # by row number, counting from 1 as a spreadsheet does

TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?:?|gesamt", re.IGNORECASE)
NO_NAME = re.compile(r"(Unnamed: \d+(\.\d+)?)?")  # how pandas saves a column that had none


def find_table(rows: Rows, has_header: bool | None, notes: list[str]) -> tuple[list[str], Rows]:
    """The names in the header, if there is one, and the rows of data."""
    rows = {number: row for number, row in rows.items() if row.count("") < len(row)}
    if not rows:
        raise ValueError("The file is empty.")
    top = dict(islice(rows.items(), 200))
    start, has_header = _start(top, has_header, notes)
    if min(top) < start:
        title = " ".join(map(text_of, top[min(top)])).strip()
        notes.append(f"The table starts at row {start}, below the title {title[:60]!r}.")
    names = [text_of(cell) for cell in rows[start]] if has_header else []
    body = {number: row for number, row in rows.items() if number >= start + has_header}
    if not body:
        raise ValueError("The file has column names, but no rows of data below them.")
    _drop_total(body, notes)
    _check_widths(body, len(rows[start]), start, notes)
    return names, body


def unique_names(names: list[str]) -> list[str]:
    """A name for every column, and none used twice."""
    taken, unique = set(names), dict[str, None]()
    for j, name in enumerate(names, 1):
        blank = NO_NAME.fullmatch(name)
        if blank or name in unique:
            stem = f"column {j}" if blank else name
            tries = (stem if n == 1 else f"{stem} ({n})" for n in count(1))
            name = next(name for name in tries if name not in taken and name not in unique)
        unique[name] = None
    return list(unique)


def _start(top: Rows, has_header: bool | None, notes: list[str]) -> tuple[int, bool]:
    """The row at which the table starts, and whether that row is a header."""
    sample = list(top.values())[len(top) // 2 :]  # well below any title
    width = min(max(map(_filled, sample)), mode(map(len, sample)))
    wide = [number for number, row in top.items() if not _is_title(row, width)]
    votes = Counter(j for row in sample for j, cell in enumerate(row) if _is_value(cell))
    votes.subtract(j for row in sample for j, cell in enumerate(row) if _is_word(cell))
    numeric = [j for j, vote in votes.items() if vote > 0]
    if has_header is not None or not numeric:
        return wide[0], has_header is not False
    above = list(takewhile(lambda number: not _is_data(top[number], numeric), wide))
    if len(above) == len(wide):
        return wide[0], True
    above = [number for number in above if not str(top[number][0]).startswith("#")] or above[-1:]
    if above and above[-1] - 1 in above:
        raise ValueError(
            f"Rows {above[-1] - 1} and {above[-1]} both look like column names or units. Pass "
            f"skip_rows={above[:-1]} to use the lower one, skip_rows={above[1:]} to use the top "
            "one, or has_header=True if all but the top one are data."
        )
    if above:
        return above[-1], True
    return wide[0], _numbers_are_names(top, wide[0], notes)


def _numbers_are_names(top: Rows, start: int, notes: list[str]) -> bool:
    """A first row of numbers is data, unless it reads like `country, 2023, 2024` or `, 0, 1`."""
    first, over = top[start], top.get(start - 1, [])
    if _filled(over) > 1 or (len(over) == 1 and len(first) == 2 and " " not in str(over[0])):
        raise ValueError(
            f"Row {start - 1} has {_filled(over)} name(s), but row {start} has {len(first)} cells. "
            "If the numbers hold the separator, as 1,5 does, pass the real one, such as sep=';'. "
            "If that row is a title, pass has_header=False."
        )
    below = [row for number, row in top.items() if number > start]
    counts_up = _counts_up(first) and not any(map(_counts_up, below))
    read_as = f"Row {start}, which begins {[text_of(cell) for cell in first[:4]]}, is read as"
    if counts_up and not _is_value(first[0]):
        notes.append(f"{read_as} column names. If it is data, pass has_header=False.")
        return True
    new_words = set(filter(_is_word, first)).difference(*below)
    note = f"{read_as} data. If it is column names, pass has_header=True."
    notes.append(Doubt(note) if counts_up or new_words else note)
    return False


def _counts_up(row: list[Cell]) -> bool:
    """Whether the numbers in a row are 0, 1, 2... or years in order."""
    texts = [text_of(cell) for cell in row if _is_value(cell)]
    if not (texts and all(re.fullmatch(r"\d{1,4}", text) for text in texts)):
        return False
    numbers = np.array([int(text) for text in texts])
    years = numbers[0] >= 1900 and numbers[-1] <= 2100 and (np.diff(numbers) > 0).all()
    return (years or (numbers == range(len(texts))).all()) and (len(texts) > 1 or row[0] == "")


def _drop_total(body: Rows, notes: list[str]) -> None:
    last = max(body)
    label = next(text_of(cell) for cell in body[last] if cell != "")
    if TOTAL.fullmatch(label) and sum(label in row for row in body.values()) == 1 < len(body):
        del body[last]
        notes.append(Doubt(f"The last row, {last}, is left out because it is marked {label!r}."))


def _check_widths(body: Rows, width: int, start: int, notes: list[str]) -> None:
    for number, row in body.items():
        if len(row) > width and _filled(row[width:]):
            raise ValueError(
                f"Row {number} has {len(row)} cells, but row {start} has {width}. Put quotes round "
                f"any cell that holds the separator, or pass sep=..., or skip_rows=[{number}]."
            )
    usual = min(width, max(map(len, body.values())))
    if short := [number for number, row in body.items() if len(row) < usual]:
        doubt = f"{len(short):,} row(s) end early, and the rest of each is read as missing."
        notes.append(Doubt(f"{doubt} To leave the first out, pass skip_rows=[{short[0]}]."))


def _filled(row: list[Cell]) -> int:
    return len(row) - row.count("")


def _is_value(cell: Cell) -> bool:
    return is_number(cell) or bool(DATE.fullmatch(str(cell)))


def _is_word(cell: Cell) -> bool:
    return not (_is_value(cell) or is_missing(cell))


def _is_title(row: list[Cell], width: int) -> bool:
    """Words that do not reach across the table. A header may lack its first name."""
    first = next(cell for cell in row if cell != "")
    reach = _filled(row) + (row[0] == "" and len(row) == width)
    return _is_word(first) and (len(row) < width or reach <= width / 2)


def _is_data(row: list[Cell], numeric: list[int]) -> bool:
    """Whether a row has values, more than words, where the rows below have values."""
    cells = [row[j] for j in numeric if j < len(row)]
    words = sum(map(_is_word, cells))
    return not words or sum(map(_is_value, cells)) > words
