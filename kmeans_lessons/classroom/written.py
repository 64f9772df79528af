"""The sheet in which a person enters marks. Rows are only ever added to it.

A row is known by its key, which no spreadsheet will turn into a date or a number, and which
names the student, the question and the very answer that was marked.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .assignment import Assignment
from .files import back_up, digest, save
from .sheets import Sheet, as_cells, heading, number, readings

SHEET = "written-marks.csv"
COLUMNS = ["question", "student", "mark", "out of", "comment", "answer", "rubric", "key"]
LONGEST_CELL = 3000


@dataclass(frozen=True)
class Entry:
    """One row. `subject` stands for a student and a question, and `version` for an answer."""

    subject: str
    version: str
    mark: float | None
    comment: str
    place: str


def subject(student: str, question: str) -> str:
    """The first half of a key."""
    return "k" + digest(f"{student}\n{question}")


def read_entries(out: Path, assignment: Assignment) -> list[Entry]:
    """The rows with a mark or a comment, from the sheet and every copy of it, in any format."""
    entries: dict[tuple[str, str], Entry] = {}
    for path in sorted(out.glob(f"{Path(SHEET).stem}*")):
        found = [e for e in _entries(path, assignment) if e.mark is not None or e.comment]
        if found:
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
            key = f"{subject(student, exercise.id)}-{digest(answer)}"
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
    for sheet, top in _tables(path):
        titles = [heading(cell) for cell in sheet.rows[top]]
        if titles.count("mark") > 1:
            raise ValueError(f"{path.name} has two columns titled mark. Rename one.")
        for line, row in enumerate(sheet.rows[top + 1 :], start=top + 2):
            place = f"row {line} of {path.name}"
            cells = dict.fromkeys(COLUMNS, "") | dict(
                zip(titles, map(str.strip, row), strict=False)
            )
            if any(map(str.strip, row[len(titles) :])) or cells["key"].count("\n"):
                raise ValueError(f"There are too many cells in {place}. Is a comma not in quotes?")
            if (cells["student"] or cells["key"]) and heading(cells["mark"]) != "mark":
                yield _entry(cells, place, assignment)


def _entry(cells: dict[str, str], place: str, assignment: Assignment) -> Entry:
    question, typed, mark = cells["question"], cells["mark"], number(cells["mark"])
    if typed and question not in assignment.points:
        raise ValueError(f"In {place}, {question!r} is not a question of set {assignment.number}.")
    if typed and (mark is None or mark > assignment.points[question]):
        most = assignment.points[question]
        raise ValueError(f"In {place}, the mark {typed!r} is not a number from 0 to {most}.")
    about, _, version = cells["key"].lower().partition("-")
    return Entry(
        about or subject(cells["student"], question), version, mark, cells["comment"], place
    )
