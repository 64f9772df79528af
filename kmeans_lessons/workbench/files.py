"""Files in and out. Nothing here ever replaces a file that exists."""

import ast
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd

from ..data.cells import FORMULA, is_number


def reading_options(text: str) -> dict[str, Any]:
    """Arguments for `read_table`, from text such as `sep=';', skip_rows=[2]`. Nothing is run."""
    try:
        match ast.parse(f"read_table({text})", mode="eval").body:
            case ast.Call(func=ast.Name(), args=[], keywords=keywords):
                return {str(word.arg): ast.literal_eval(word.value) for word in keywords}
    except (SyntaxError, ValueError):
        pass
    raise ValueError("Write the options as the message does, such as: decimal=',', skip_rows=[2]")


def free_path(name: str) -> Path:
    """The name in the working folder, with a number added if it is taken."""
    stem, dot, endings = name.partition(".")
    paths = (Path(name if n == 1 else f"{stem}-{n}{dot}{endings}") for n in count(1))
    return next(path for path in paths if not path.exists())


def keep_upload(name: str, content: bytes) -> Path:
    """Put an uploaded file in the working folder, where the printed code can find it."""
    path = Path(PureWindowsPath(name).name)  # drops folders, whichever way their slashes lean
    if not (path.is_file() and path.read_bytes() == content):
        with (path := free_path(path.name)).open("xb") as file:
            file.write(content)
    return path


def save(table: pd.DataFrame, path: Path) -> None:
    """Write a new CSV file that a spreadsheet opens with its accents, and with no formulas."""
    if path.suffix.lower() != ".csv":
        raise ValueError("The table is saved as CSV, so give a name that ends in .csv.")
    safe = table.rename(index=_as_text, columns=_as_text).apply(
        lambda column: column.map(_as_text) if column.dtype.kind == "O" else column
    )
    text = safe.to_csv(index=not table.index.equals(pd.RangeIndex(len(table))))
    try:
        with path.open("xb") as file:
            file.write(text.encode("utf-8-sig"))
    except FileExistsError:
        raise ValueError(
            f"{str(path)!r} exists, and is left as it is. Choose another name."
        ) from None


def _as_text(cell: Any) -> Any:
    """An apostrophe tells a spreadsheet that what follows is not a formula."""
    risky = isinstance(cell, str) and FORMULA.match(cell) and not is_number(cell)
    return f"'{cell}" if risky else cell
