"""From a file's bytes to its rows of cells, by way of the library that knows each format."""

import bz2
import csv
import gzip
import lzma
import zlib
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from unicodedata import normalize
from zipfile import ZipFile, is_zipfile

import chardet
import lasio
import pandas as pd
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect
from python_calamine import CalamineError, CalamineWorkbook

from .cells import Cell, Doubt, is_number
from .layout import Rows

MAX_MEGABYTES = 100
OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 cp1250 cp1251 cp932 cp949 gb18030"
ODDS: dict[str | None, int] = {"Windows-1252": 10}  # a lone £ or ß says too little to go against it


def contents(path: Path) -> bytes:
    """The bytes of a file, unpacked if it is compressed."""
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. The working folder is {Path.cwd()}."
        )
    _check_size(path.stat().st_size)
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            data = file.read(MAX_MEGABYTES * 10**6 + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ValueError(f"{path.name!r} cannot be read: {error}.") from None
    _check_size(len(data))
    return data


def decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    """Bytes as text. In a close call the commonest Windows encoding wins."""
    guessed = not encoding
    if not encoding:
        guesses = chardet.detect_all(
            data,
            ignore_threshold=True,
            max_bytes=len(data) + 1,
            include_encodings=ENCODINGS.split(),
        )
        best = max(guesses, key=lambda guess: guess["confidence"] * ODDS.get(guess["encoding"], 1))
        if not (encoding := best["encoding"]):
            raise ValueError("This is not a CSV, TSV, Excel or LAS file. Save it as one of those.")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"The file is not {encoding} text ({error}). Pass encoding=...") from None
    if guessed and not (encoding.lower().startswith("utf") or text.isascii()):
        example = next(line for line in StringIO(text) if not line.isascii()).strip()[:80]
        doubt = f"The file is not Unicode. Read as {encoding}, it has {example!r}."
        notes.append(Doubt(f"{doubt} If that looks wrong, pass encoding=..."))
    return normalize("NFC", text.replace("\0", ""))  # fixed-width exports pad with NUL


def separator(text: str) -> str:
    """What stands between the cells of a row."""
    lines = text[:20_000].strip().splitlines()
    lines = lines[:-1] if len(text) > 20_000 and len(lines) > 1 else lines  # one may be cut short
    # Its Sniffer gives up on a tie between quote marks, so we ask only about separators.
    dialects = [SimpleDialect(sep, '"', "") for sep in ["", *",;\t|"]]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores("\n".join(lines), dialects)
    if best := max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter:
        return best
    last = "".join(lines[-1:]).split(" ")
    return " " if len(last) > 1 and all(map(is_number, filter(None, last))) else "\t"


def text_rows(text: str, sep: str) -> Rows:
    """The rows of a CSV or TSV file."""
    reader = csv.reader(StringIO(text, None), delimiter=sep, skipinitialspace=True, strict=True)
    rows: Rows = {}
    try:
        for number, row in enumerate(reader, 1):
            rows[number] = list(map(str.strip, row))
    except csv.Error as error:
        message = f"Row {len(rows) + 1} has an unmatched quote, or sep={sep!r} is wrong ({error})."
        raise ValueError(message) from None
    return rows


def sheet_rows(data: bytes, sheet: str | None, notes: list[str]) -> Rows:
    """The rows of a workbook's named sheet, or else of the one with the most cells."""
    if is_zipfile(BytesIO(data)):
        _check_size(sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) // 4)
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
    except CalamineError as error:
        message = f"This cannot be read as a workbook ({error}). Unzip it, or save it as CSV."
        raise ValueError(message) from None
    if sheet is None:
        sheet = max(sheets, key=lambda name: sheets[name].height * sheets[name].width)
        if len(used := [name for name in sheets if sheets[name].height]) > 1:
            notes.append(
                Doubt(f"Of the sheets {used}, {sheet!r} is read. Pass sheet=... to choose.")
            )
    if sheet not in sheets:
        raise ValueError(f"There is no sheet {sheet!r}. The sheets are {list(sheets)}.")
    _check_size(8 * sheets[sheet].height * sheets[sheet].width)  # a stray cell may lie far off
    top, _ = sheets[sheet].start or (0, 0)
    rows = enumerate(sheets[sheet].to_python(), top + 1)
    return {number: list(map(_cell, row)) for number, row in rows}


def las_curves(text: str, notes: list[str]) -> tuple[list[str], list[list[Cell]], dict[str, str]]:
    """The names, values and units of a LAS file's curves."""
    try:
        las = lasio.read(StringIO(text, None), mnemonic_case="preserve")
    except Exception as error:  # lasio raises many kinds
        cause = str(error).strip().rpartition("\n")[2]
        raise ValueError(f"This LAS file cannot be read: {cause}") from None
    if not (las.curves and len(las.index)):
        raise ValueError("This LAS file has no data: its ~A section is missing or empty.")
    depths, last_row = pd.Index(las.index), text.rstrip().splitlines()[-1].split()
    unnamed = las.curves[-1].mnemonic.startswith("UNKNOWN")
    if unnamed or (las.version.get("WRAP").value == "NO" and len(last_row) != len(las.curves)):
        notes.append(Doubt("~C and ~A have different numbers of curves, so names may be wrong."))
    if not (depths.is_monotonic_increasing or depths.is_monotonic_decreasing):
        notes.append(Doubt("The depths are out of order. Check that no row of ~A lacks a value."))
    values = [list(map(_cell, curve.data.tolist())) for curve in las.curves]
    units = {curve.mnemonic: curve.unit for curve in las.curves if curve.unit.strip("_")}
    return las.keys(), values, units


def _cell(value: Any) -> Cell:
    if type(value) in (int, float):
        return value if value == value else ""
    return normalize("NFC", str(value).strip())


def _check_size(size: int) -> None:
    if size > MAX_MEGABYTES * 10**6:
        raise ValueError(
            f"The file is over the limit of {MAX_MEGABYTES} MB, once unpacked. Save a sample of "
            "its rows, or only the columns that you need, and read that."
        )
