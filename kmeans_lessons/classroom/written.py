"""The sheet in which a person enters marks. Rows are only ever added to it.

A row is known by its key, which no spreadsheet will turn into a date or a number, and which
names the student, the question and the very answer that was marked.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .assignment import Assignment
from .files import back_up, digest, save
from .sheets import Sheet, as_cells, heading, number, readings

SHEET = "written-marks.csv"
COLUMNS = ["question", "student", "mark", "out of", "comment", "answer", "rubric", "key"]
KEY = re.compile(r"(k[0-9a-f]{10}-[0-9a-f]{10})?", re.I)
LONGEST_CELL = 3000


@dataclass(frozen=True)
class Entry:
    """One row. `subject` is a `person` and a question; `version` stands for an answer, if any."""

    subject: tuple[str, str]
    version: str
    mark: float | None
    comment: str
    place: str


def person(student: str) -> str:
    """The first half of a key."""
    return "k" + digest(student.removeprefix("'"))


def version_of(question: str, answer: str) -> str:
    """The second half of a key."""
    return digest(f"{question}\n{answer}")


def read_entries(out: Path, assignment: Assignment) -> list[Entry]:
    """The rows with a mark or a comment, from the sheet and every copy of it, in any format."""
    entries: dict[tuple[tuple[str, str], str], Entry] = {}
    for path in sorted(out.glob(f"{Path(SHEET).stem}*")):
        if found := list(_entries(path, assignment)):
            back_up(path)
        for entry in found:
            other = entries.get((entry.subject, entry.version), entry)
            if None not in (entry.mark, other.mark) and entry.mark != other.mark:
                raise ValueError(
                    f"One answer has two marks: {other.mark:g} in {other.place}, and "
                    f"{entry.mark:g} in {entry.place}. Remove one of them."
                )
            comments = dict.fromkeys(filter(None, [other.comment, entry.comment]))
            mark = other.mark if entry.mark is None else entry.mark
            entries[entry.subject, entry.version] = Entry(
                entry.subject, entry.version, mark, "\n".join(comments), entry.place
            )
    return list(entries.values())


def add_rows(out: Path, assignment: Assignment, answers: dict[str, dict[str, str]]) -> None:
    """Give each student's answer a row, unless it has one. Existing cells are left alone."""
    path = out / SHEET
    sheet, top = next(_tables(path)) if path.exists() else (Sheet([COLUMNS]), 0)
    titles = [heading(cell) for cell in sheet.rows[top]]
    listed, size = {cell.strip().lower() for row in sheet.rows for cell in row}, len(sheet.rows)
    for exercise in assignment.written:
        rubric = "\n".join(f"({points}) {text}" for points, text in exercise.rubric)
        for student, written in answers.items():
            answer = written.get(exercise.id, "")
            key = f"{person(student)}-{version_of(exercise.id, answer)}"
            shown = answer if len(answer) <= LONGEST_CELL else answer[:LONGEST_CELL] + " […]"
            row = [exercise.id, student, "", exercise.points, "", shown, rubric, key]
            if key not in listed:
                cells = dict(zip(COLUMNS, as_cells(row), strict=True))  # type: ignore[arg-type]
                sheet.rows.append([cells.get(title, "") for title in titles])
    if len(sheet.rows) > size or not path.exists():
        if path.exists():
            back_up(path)
        save(path, Sheet(sheet.rows, sheet.separator).text())


def _tables(path: Path) -> Iterator[tuple[Sheet, int]]:
    """Each table of marks in a file, and the index of its row of titles."""
    needed, count = {"question", "student", "mark", "key"}, 0
    for sheet in readings(path):
        tops = (i for i, row in enumerate(sheet.rows) if needed <= set(map(heading, row)))
        if (top := next(tops, None)) is not None:
            count += 1
            yield sheet, top
    if not count:
        raise ValueError(
            f"{path.name} needs columns titled question, student, mark and key. "
            "Put them back, or move the file away if it holds no marks."
        )


def _entries(path: Path, assignment: Assignment) -> Iterator[Entry]:
    rows = dict(_rows(path))
    people = {cells["key"].lower().partition("-")[0] for cells in rows.values()}
    for place, cells in rows.items():
        question, named = cells["question"].lower(), person(cells["student"])
        who, _, version = cells["key"].lower().partition("-")
        if who and who != named and named in people:
            raise ValueError(f"In {place}, the key is another student's. Empty that cell.")
        if question not in [exercise.id.lower() for exercise in assignment.written]:
            version = ""
        if cells["mark"] or cells["comment"]:
            id, mark = _checked(question, cells["mark"], place, assignment)
            yield Entry((who or named, id), version, mark, cells["comment"], place)


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Where each row is, and its cells by title. Totals and repeated titles are left out."""
    for count, (sheet, top) in enumerate(_tables(path), start=1):
        titles = [heading(cell) for cell in sheet.rows[top]]
        if titles.count("mark") > 1:
            raise ValueError(f"{path.name} has two columns titled mark. Rename one.")
        for line, row in enumerate(sheet.rows[top + 1 :], start=top + 2):
            place = f"row {line} of {path.name}" + f" (table {count})" * (count > 1)
            cells = dict(zip(titles, map(str.strip, row), strict=False))
            cells = dict.fromkeys(COLUMNS, "") | cells
            if not KEY.fullmatch(cells["key"]) and heading(cells["key"]) != "key":
                raise ValueError(f"The key in {place} is damaged. Is a comma not in quotes?")
            if (cells["student"] or cells["key"]) and heading(cells["mark"]) != "mark":
                yield place, cells


def _checked(
    question: str, typed: str, place: str, assignment: Assignment
) -> tuple[str, float | None]:
    """A row's question and mark, if they make sense."""
    id, mark = next((id for id in assignment.points if id.lower() == question), ""), number(typed)
    if not id:
        raise ValueError(f"In {place}, {question!r} is not a question of set {assignment.number}.")
    if typed and (mark is None or mark > assignment.points[id]):
        most = assignment.points[id]
        raise ValueError(f"In {place}, the mark {typed!r} is not a number from 0 to {most}.")
    return id, mark
