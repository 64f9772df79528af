"""Turn columns of cells into numbers, dates or text, saying what was decided on the way."""

import re
from collections.abc import Collection, Sequence
from itertools import filterfalse, islice
from typing import Any

import numpy as np
import pandas as pd

Cell = str | float  # only a spreadsheet or a LAS file has cells that are already numbers

MISSING = {"", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "\\n"}
MISSING_NUMBER = MISSING | {"none", "missing"}  # among words, these two may be real answers
LAS_NULL, SUSPECTS = -999.25, (-999, -9999, -99999)

GAP = "[ \u00a0\u202f'’]"
UNIT = re.compile(r"\s*[$€£¥₹%]\s*|(?<=\d)\s[^\W\d_]+$")
NEGATIVE = re.compile(r"^\((.+)\)$|^(.+)-$|^−(.+)$")
NUMBER = {
    point: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}(([{comma}]|{GAP})\d{{2,3}})*([{comma}]|{GAP})\d{{3}})"
        rf"([{point}]\d*)?|[{point}]\d+)(e[+-]?\d+)?|[+-]?inf(inity)?",
        re.IGNORECASE,
    )
    for point, comma in (".,", ",.")
}
CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose its zeros or its last digits
TIME = r"([ T]\d{1,2}:\d\d[\d:.]*( ?[AP]M)?(?P<zone> ?(Z|UTC|[+-]\d\d:?\d\d))?)?"
MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")  # a spreadsheet would run text that starts so
DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|(?P<a>\d\d?)[-/.](?P<b>\d\d?)([-/.]\d{4}|/\d\d)"
    rf"|\d\d?[ -]{MONTH}[ -](\d\d){{1,2}}|{MONTH} \d\d?,? \d{{4}}){TIME}",
    re.IGNORECASE,
)


class Doubt(str):
    """A note that the reader should check, so it is also given as a warning."""


def is_missing(cell: Cell) -> bool:
    """Whether a cell is one of the usual marks for a number that is not known."""
    return isinstance(cell, str) and cell.lower() in MISSING_NUMBER


def is_number(cell: Cell) -> bool:
    """Whether a cell is a number in anyone's way of writing one."""
    return not isinstance(cell, str) or any(n.fullmatch(_bare(cell)) for n in NUMBER.values())


class Column:
    """A column's cells. Each different spelling is looked at once."""

    def __init__(self, name: str, cells: Sequence[Cell], missing: Collection[Cell]) -> None:
        self.name, self.missing, self.unit = name, missing, ""
        self.codes, distinct = pd.factorize(np.array(cells, dtype=object))
        self.distinct = ["" if cell in missing else cell for cell in distinct]
        self.texts = [c for c in self.distinct if isinstance(c, str) and not is_missing(c)]
        self.bare = self.texts
        self.points = self._decimal_marks()

    def _decimal_marks(self) -> list[str]:
        """The decimal marks under which every cell is a number: none, one or both."""
        if any(map(CODE.fullmatch, self.texts)) or not all(map(is_number, self.texts[:20])):
            return []
        if not (marks := _marks_fitting(self.texts)):
            units = {unit.strip() for text in self.texts for unit in UNIT.findall(text)}
            self.bare = list(map(_bare, self.texts))
            if len(units) <= 1 and (marks := _marks_fitting(self.bare)):
                self.unit = "".join(units)
        return marks

    def numbers(self, point: str, notes: list[str]) -> pd.Series:
        """The cells as numbers, with `point` as the decimal mark."""
        plain = str.maketrans({point: "."}) | dict.fromkeys(map(ord, GAP + ".,".replace(point, "")))
        known = {t: float(b.translate(plain)) for t, b in zip(self.texts, self.bare, strict=True)}
        values = [known.get(c, np.nan) if isinstance(c, str) else c for c in self.distinct]
        numbers = self._spread(np.array(values, dtype=float))
        numbers = numbers.mask(numbers.isin([m for m in self.missing if not isinstance(m, str)]))
        if count := (numbers == LAS_NULL).sum():
            notes.append(f"In {self.name!r}, {count:,} value(s) of {LAS_NULL} are read as missing.")
            numbers = numbers.mask(numbers == LAS_NULL)
        if (lowest := numbers.min()) in SUSPECTS:
            doubt = (
                f"{self.name!r} holds {lowest:g}. If that marks a gap, pass missing=[{lowest:g}]."
            )
            notes.append(Doubt(doubt))
        whole = (numbers.abs() < 2**53) & (numbers == numbers.round())
        return numbers.astype("int64") if whole.all() else numbers

    def dates(self, dayfirst: bool | None, notes: list[str]) -> pd.Series | None:
        """The cells as dates, if they all are and the order of day and month is clear."""
        if not (self.texts and all(map(DATE.fullmatch, self.texts))):
            return None
        dates = [match for match in map(DATE.fullmatch, self.texts) if match]
        pairs = {(int(date["a"]), int(date["b"])) for date in dates if date["a"]}
        orders = [
            order
            for order in ([False, True] if dayfirst is None else [dayfirst])
            if all(pair[order] <= 12 for pair in pairs)
        ]
        if not orders or (len(orders) == 2 and any(a != b for a, b in pairs)):
            cause = "could have the day or the month first" if orders else "do not fit one order"
            doubt = f"{self.name!r} is left as text: its dates, such as {self.texts[0]!r}, {cause}."
            notes.append(Doubt(f"{doubt} Pass dayfirst=True or dayfirst=False."))
            return None
        # Put the year first ourselves: pandas would swap day and month wherever that made a date.
        iso = {date[0]: _year_first(date, orders[0]) for date in dates}
        cells = [iso.get(str(c), None if is_missing(c) else "?") for c in self.distinct]
        try:
            utc = any(date["zone"] for date in dates)
            return self._spread(pd.to_datetime(cells, format="mixed", utc=utc))
        except ValueError as error:
            notes.append(Doubt(f"{self.name!r} is left as text: not all are real dates ({error})."))
            return None

    def words(self, notes: list[str]) -> pd.Series:
        """The cells as text, or as True and False."""
        marks = MISSING
        if all(re.fullmatch("[A-Z]{2}", text) for text in self.texts):
            marks = MISSING - {"na"}  # Namibia, or North America
        texts = [text_of(cell) for cell in self.distinct]
        words = self._spread([np.nan if text.lower() in marks else text for text in texts])
        if {text.lower() for text in texts} <= {"true", "false"}:
            return words.str.lower() == "true"
        odd = list(islice(filterfalse(is_number, self.texts), 6))
        known = sum(not is_missing(cell) for cell in self.distinct)
        if 0 < len(odd) <= min(5, known - 1) and words.isin(odd).sum() <= words.count() / 2:
            doubt = f"{self.name!r} is left as text, because among its numbers it has {odd}."
            notes.append(Doubt(f"{doubt} To read those as gaps, pass missing={odd}."))
        elif not odd and not any(map(CODE.fullmatch, self.texts)):
            doubt = f"{self.name!r} is left as text: its numbers differ in unit or in decimal mark."
            notes.append(Doubt(f"{doubt} Write them all in one way."))
        return words

    def _spread(self, values: Any) -> pd.Series:
        return pd.Series(values).take(self.codes).reset_index(drop=True).rename(self.name)


def typed(
    columns: list[Column], sep: str, decimal: str | None, dayfirst: bool | None, notes: list[str]
) -> pd.DataFrame:
    """The columns as a table. One that proves the decimal mark settles it for the others."""
    proven = {column.points[0] for column in columns if len(column.points) == 1}
    table = []
    for column in columns:
        if column.points:
            table.append(column.numbers(_decimal_mark(column, sep, decimal, proven), notes))
        else:
            dates = column.dates(dayfirst, notes)
            table.append(column.words(notes) if dates is None else dates)
    if decimal == "," or "," in proven:
        notes.append("Commas in numbers are read as decimal marks.")
    return pd.concat(table, axis=1)


def text_of(cell: Cell) -> str:
    """A cell as text. A spreadsheet stores 2024 as 2024.0."""
    return cell if isinstance(cell, str) else str(cell).removesuffix(".0")


def _decimal_mark(column: Column, sep: str, decimal: str | None, proven: set[str]) -> str:
    marked = (text for text in column.bare if "." in text or "," in text)
    if decimal and decimal not in column.points:
        example = next(text for text in column.bare if not NUMBER[decimal].fullmatch(text))
        raise ValueError(f"With decimal={decimal!r}, {example!r} in {column.name!r} is no number.")
    if decimal or len(column.points) == 1 or not (example := next(marked, "")):
        return decimal or column.points[0]
    if len(proven) == 1:
        return min(proven)
    if "." in example and (sep == "," or (sep != ";" and all("." in t for t in column.bare))):
        return "."
    as_point, as_comma = example.replace(",", ""), example.replace(".", "").replace(",", ".")
    raise ValueError(
        f"In {column.name!r}, {example!r} could be {as_point} or {as_comma}. "
        "Pass decimal='.' for the first, or decimal=',' for the second."
    )


def _marks_fitting(texts: list[str]) -> list[str]:
    return [point for point, number in NUMBER.items() if all(map(number.fullmatch, texts))]


def _bare(text: str) -> str:
    """A number without its unit, and with its minus sign in front."""
    return NEGATIVE.sub(r"-\1\2\3", UNIT.sub("", text))


def _year_first(date: re.Match[str], dayfirst: bool) -> str:
    if not date["a"]:
        return date[0]
    day, month = (date["a"], date["b"]) if dayfirst else (date["b"], date["a"])
    year, _, time = date[0][date.end("b") + 1 :].replace("T", " ", 1).partition(" ")
    century = "" if len(year) == 4 else "20" if int(year) < 69 else "19"  # as strptime does
    return f"{century}{year}-{month:0>2}-{day:0>2} {time}".strip()
