"""An exercise set as it was handed out, and what a student's copy of it holds."""

import json
import re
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
        """For each written question that can be found, all that the student put under it."""
        headings = {_first_line(cell): id for id, cell in self.questions.items()}
        given = {cell.source.strip() for cell in self.cells}
        parts: dict[str, list[str]] = {}
        current = ""
        for cell in cells:
            asks = cell.asks or headings.get(_first_line(cell), "")
            current, text = asks or cell.answers or current, cell.source.strip()
            mine = parts.setdefault(current, [])
            if text in given and text.startswith("## ") and not asks:
                current = ""
            elif not (text in given or text.startswith("hint(")):
                question = self.questions[asks].source if asks in self.questions else ""
                mine.append(text.removeprefix(question.strip()).replace(UNANSWERED, "").strip())
        return {
            e.id: "\n\n".join(dict.fromkeys(filter(None, parts[e.id])))[:LONGEST_ANSWER]
            for e in self.written
            if e.id in parts
        }


def _first_line(cell: Cell) -> str:
    return cell.source.partition("\n")[0].strip()
