"""An exercise set as it was handed out, and what a student's copy of it holds."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..practice.catalog import exercise_set
from ..practice.exercise import UNANSWERED, Exercise, Written
from .start import course_root

MOST_CELLS, LONGEST_ANSWER = 1000, 20_000
CHECK = re.compile(r"""\bcheck\(\s*["'](\w+)["']""")


@dataclass(frozen=True)
class Cell:
    """A cell's kind and text, and the exercise that its metadata says it asks or answers."""

    kind: str
    source: str
    asks: str
    answers: str


def read_cells(contents: bytes) -> list[Cell]:
    """A notebook's cells, even if it breaks the schema, as it does with a duplicated cell id."""
    try:
        cells = [_cell(cell) for cell in json.loads(contents)["cells"][: MOST_CELLS + 1]]
    except Exception:  # JSON of the wrong shape fails in many ways
        raise ValueError("is not a Jupyter notebook") from None
    if len(cells) > MOST_CELLS:
        raise ValueError(f"has more than {MOST_CELLS:,} cells")
    return cells


def _cell(cell: dict[str, Any]) -> Cell:
    metadata = cell.get("metadata") or {}
    answers = (metadata.get("nbgrader") or {}).get("grade_id", "")
    source = "".join(cell["source"]).encode(errors="replace").decode()  # JSON allows half a letter
    return Cell(str(cell["cell_type"]), source, str(metadata.get("exercise", "")), str(answers))


class Assignment:
    """A set's definitions, which are all that marks depend on, and its blank notebook."""

    def __init__(self, number: str, blank: Path | None = None) -> None:
        self.number = number.partition("-")[0].zfill(2)
        self.exercises: list[Exercise] = exercise_set(self.number)
        self.written = [e for e in self.exercises if isinstance(e, Written)]
        self.automatic = [e for e in self.exercises if not isinstance(e, Written)]
        self.points = {exercise.id: exercise.points for exercise in self.exercises}
        blank = blank or next(course_root().glob(f"exercises/{self.number}-*.ipynb"), None)
        if not blank:
            raise ValueError(f"Set {self.number} has no notebook. Run `kmeans-lessons build`.")
        self.blank, self.cells = blank, read_cells(blank.read_bytes())
        self.title = _first_line(self.cells[0]).lstrip("# ")
        self.questions = {cell.asks: cell for cell in self.cells if cell.asks}

    def heading(self, id: str) -> str:
        """A question's number and title."""
        return _first_line(self.questions[id]).lstrip("# ") if id in self.questions else id

    def likeness(self, cells: list[Cell]) -> float | None:
        """The share of a notebook's exercises that are this set's, or None if it names none."""
        named = {cell.answers.removesuffix("-check") for cell in cells if cell.answers}
        named |= {id for cell in cells if cell.kind == "code" for id in CHECK.findall(cell.source)}
        return len(named & self.points.keys()) / len(named) if named else None

    def written_answers(self, cells: list[Cell]) -> dict[str, str]:
        """For each written question that can be found, what the student put under it. If that
        is nothing, any prose that they added elsewhere stands in, for a person to judge."""
        added, ids = list(self._additions(cells)), [e.id for e in self.written]
        stray = _joined(text for id, text, is_prose in added if is_prose and id not in ids)
        stray = stray and f"[Nothing was under the question. Found elsewhere:]\n{stray}"
        return {
            wanted: _joined(text for id, text, _ in added if id == wanted) or stray
            for wanted in ids
            if any(id == wanted for id, _, _ in added)
        }

    def _additions(self, cells: list[Cell]) -> Iterator[tuple[str, str, bool]]:
        """For each cell: the question that it lies under, what is new in it, and if it is prose."""
        headings = {_first_line(cell): id for id, cell in self.questions.items()}
        given, current = {cell.source.strip() for cell in self.cells}, ""
        for cell in cells:
            asks = cell.asks or headings.get(_first_line(cell), "")
            current, text = asks or cell.answers or current, cell.source.strip()
            if text in given and text.startswith("## ") and not asks:
                current = ""
            if text in given or text.startswith("hint("):
                text = ""
            elif asks in self.questions:
                text = text.removeprefix(self.questions[asks].source.strip())
            yield current, text.replace(UNANSWERED, "").strip(), cell.kind != "code" and not asks


def _joined(texts: Iterable[str]) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, texts)))[:LONGEST_ANSWER]


def _first_line(cell: Cell) -> str:
    return cell.source.partition("\n")[0].strip()
