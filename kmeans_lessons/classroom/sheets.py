"""Read and write the spreadsheets that pass through an instructor's hands."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from ..data import formats
from ..data.cells import FORMULA, text_of
from ..data.reading import WORKBOOK

BOM = "\ufeff"  # without which Excel does not read a file as UTF-8


@dataclass
class Sheet:
    """Rows of text, and how to write them again as they were."""

    rows: list[list[str]]
    separator: str = ","
    newline: str = "\r\n"
    bom: str = BOM

    def text(self) -> str:
        """The sheet as CSV."""
        file = StringIO()
        csv.writer(file, delimiter=self.separator, lineterminator=self.newline).writerows(self.rows)
        return self.bom + file.getvalue()


def readings(path: Path) -> Iterator[Sheet]:
    """Each sheet of a workbook, or a text file split in each usual way. Only one way will
    give the headings that the caller is looking for."""
    contents = formats.contents(path)
    try:
        if contents.startswith(WORKBOOK):
            book = CalamineWorkbook.from_filelike(BytesIO(contents))
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
                yield Sheet([[text_of(cell) for cell in row] for row in rows])
            return
        text = formats.decode(contents, None, [])
        newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        bom = "" if contents.startswith(text[:100].encode()) else BOM
        for separator in ",;\t|":
            table = csv.reader(StringIO(text, newline=""), delimiter=separator)
            yield Sheet(list(table), separator, newline, bom)
    except (CalamineError, csv.Error, ValueError) as error:
        raise ValueError(f"Save {path.name} as CSV or .xlsx: it cannot be read. {error}") from None


def heading(cell: str) -> str:
    """A column's title, whatever its case and spacing."""
    return re.sub(r"[\s_]+", " ", cell).strip().casefold()


def number(cell: str) -> float | None:
    """A mark or a maximum, with either decimal sign, or None if the cell holds something else."""
    cell = cell.strip()
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+|\d+[.,]", cell) else None


def as_cells(values: Iterable[str | float | None]) -> list[str]:
    """A row in which text stays text: a spreadsheet would run a cell that starts with =."""
    cells = [v if isinstance(v, str) else "" if v is None else f"{v:g}" for v in values]
    cells = [re.sub(r"[\x00-\x09\x0b-\x1f]", " ", cell) for cell in cells]
    return ["'" + cell if FORMULA.match(cell) else cell for cell in cells]
