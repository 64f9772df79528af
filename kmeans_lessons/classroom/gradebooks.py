"""Fill in one column of a Canvas gradebook or a Moodle worksheet, and change nothing else."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from .assignment import Assignment
from .grades import Grade
from .intake import Submission
from .sheets import Sheet, heading, number, readings

PARTICIPANT = re.compile(r"\s*[^\d\s]\D*(\d+)\s*")  # "Participant 12", in any language
CANVAS_ASSIGNMENT = re.compile(r".*\(\d+\)\s*", re.S)
CANVAS_NAMES = {"student", "id", "sis user id", "sis login id"}


class Gradebook:
    """An exported file: which rows are students, and which column takes this assignment."""

    def __init__(self, path: Path, column: str | None) -> None:
        for sheet in readings(path):
            for top in range(min(len(sheet.rows), 10)):
                if self._as_canvas(sheet, top, column) or self._as_moodle(sheet, top, column):
                    self.sheet, self.title = sheet, sheet.rows[top][self.column].strip()
                    self._refuse_ragged_rows(path, sheet.rows[top])
                    return
        raise ValueError(
            f"{path.name} is neither a Canvas gradebook (with columns Student and ID) nor a Moodle "
            "grading worksheet (whose first column has identifiers such as Participant 12)."
        )

    def fill(self, assignment: Assignment, grades: list[Grade]) -> list[str]:
        """Enter each finished grade, and return a line about everything that was not plain."""
        marked = {id for grade in grades for id in grade.points}
        owners = [self._owner(grade.submission) for grade in grades]
        claims, totals = Counter(owners), (sum(assignment.points.values()),)
        lists: dict[str, list[str]] = {}
        filled = 0
        for grade, id in zip(grades, owners, strict=True):
            if id is None or claims[id] > 1:
                reason = "Unmatched: handed in, but not found exactly once in the gradebook"
            elif grade.score is None or not grade.max_score:
                reason = "Left as it was: could not be graded"
            elif marked - grade.points.keys():
                reason = "Left as it was: a written answer still needs a mark"
            elif self.rows[id][self.column].strip().upper() == "EX":
                reason = "Left as it was: excused"
            else:
                is_scaled = self.out_of and self.out_of not in (*totals, grade.max_score)
                value = grade.score * (self.out_of / grade.max_score if is_scaled else 1)
                reason, filled = self._enter(self.rows[id], value), filled + 1
            lists.setdefault(reason, []).append(grade.student)
        absent = [self.names[id] for id in self.rows if id not in claims]
        lists["Unmatched: in the gradebook, with no submission"] = absent
        lines = [f"Filled in {filled} of {len(self.rows)} students, in the column {self.title!r}."]
        lines += self._about_the_total(assignment, marked)
        return lines + [f"{why}: {'; '.join(who)}" for why, who in lists.items() if why and who]

    def _about_the_total(self, assignment: Assignment, marked: set[str]) -> list[str]:
        covered, lines = sum(assignment.points[id] for id in marked), []
        if self.out_of and self.out_of not in (covered, sum(assignment.points.values())):
            lines += [f"Scores out of {covered} were scaled to the gradebook's {self.out_of:g}."]
        if not self.out_of:
            lines += [f"The gradebook gives no maximum, so these are points out of {covered}."]
        if waiting := [id for id in assignment.points if id not in marked]:
            lines += [f"These grades leave out {', '.join(waiting)}: no marks are entered yet."]
        return lines

    def _enter(self, row: list[str], value: float) -> str:
        before = row[self.column].strip()
        row[self.column] = f"{round(value, 2):g}".replace(".", self.decimal)
        return "Replaced an earlier grade" if before and number(before) != round(value, 2) else ""

    def _owner(self, submission: Submission) -> str | None:
        """The id of a student's row. A plain file's name must be a name, login, id or address."""
        if submission.system:
            is_listed = submission.system == self.system and submission.id in self.rows
            return submission.id if is_listed else None
        ids = [id for id, aliases in self.aliases.items() if _plain(submission.student) in aliases]
        return ids[0] if len(ids) == 1 else None

    def _as_canvas(self, sheet: Sheet, top: int, column: str | None) -> bool:
        header, body = sheet.rows[top], sheet.rows[top + 1 :]
        titles = [heading(cell) for cell in header]
        if not ("id" in titles and {"student", "lastname"} & set(titles)):
            return False
        choices = [j for j, title in enumerate(header) if CANVAS_ASSIGNMENT.fullmatch(title)]
        self.system, self.column = "Canvas", _choose(header, choices, column)
        at, name = (
            titles.index("id"),
            titles.index("student" if "student" in titles else "lastname"),
        )
        students = [row for row in body if len(row) > at and row[at].strip()]
        students = [row for row in students if heading(row[at]) != "id"]
        naming = [j for j, title in enumerate(titles) if title in CANVAS_NAMES]
        self._index(
            [row[at].strip().removesuffix(".0") for row in students], students, name, naming
        )
        possible = [row for row in body if "points possible" in heading(" ".join(row))]
        self._set_maximum("".join(possible[0][self.column : self.column + 1]) if possible else "")
        return True

    def _as_moodle(self, sheet: Sheet, top: int, column: str | None) -> bool:
        """Titles are translated, but the grade is always just before the maximum grade."""
        header, body = sheet.rows[top], [row for row in sheet.rows[top + 1 :] if any(row)]
        students = [row for row in body if len(row) > 2 and PARTICIPANT.fullmatch(row[0])]
        if not (students and len(header) > 2 and all(header[:3])) or PARTICIPANT.fullmatch(
            header[0]
        ):
            return False
        titles = [heading(cell) for cell in header]
        columns = [{"".join(row[j : j + 1]) for row in students} for j in range(len(header))]
        fixed = [j for j, cells in enumerate(columns) if len(cells) == 1 and number(min(cells))]
        choices = [j for j, title in enumerate(titles) if title == "grade"]
        choices = choices or [j - 1 for j in fixed if j > 2 and j + 1 not in fixed]
        self.system, self.column = "Moodle", _choose(header, choices, column)
        if "scale" in titles:
            raise ValueError("This Moodle assignment is graded on a scale. Set it to points.")
        most = titles.index("maximum grade") if "maximum grade" in titles else self.column + 1
        if most not in fixed and "maximum grade" in titles:
            raise ValueError("The worksheet's maximum grade must be one number, in every row.")
        ids = [re.sub(r"\D", "", row[0]) for row in students]
        self._index(ids, students, 1, list(range(self.column)))
        self._set_maximum(min(columns[most]) if most in fixed else "")
        return True

    def _index(self, ids: list[str], rows: list[list[str]], name: int, naming: list[int]) -> None:
        if twice := [id for id, count in Counter(ids).items() if count > 1]:
            raise ValueError(f"The gradebook has more than one row with the id {twice[0]}.")
        self.rows = dict(zip(ids, rows, strict=True))
        self.names = {id: "".join(row[name : name + 1]).strip() for id, row in self.rows.items()}
        self.aliases = {
            id: {_plain(text) for cell in cells for text in (cell, cell.partition("@")[0])} - {()}
            for id, row in self.rows.items()
            for cells in [[cell for j, cell in enumerate(row) if j in naming]]
        }

    def _set_maximum(self, cell: str) -> None:
        if cell.strip() and number(cell) is None:
            raise ValueError(f"The gradebook's maximum for this column, {cell!r}, is not a number.")
        self.out_of, self.decimal = number(cell) or 0, "," if "," in cell else "."

    def _refuse_ragged_rows(self, path: Path, header: list[str]) -> None:
        for id, row in self.rows.items():
            if any(row[len(header) :]):
                raise ValueError(f"In {path.name}, the row of {self.names[id]} has too many cells.")
            row += [""] * (self.column + 1 - len(row))


def _choose(header: list[str], choices: list[int], wanted: str | None) -> int:
    """The column that was asked for, by its title or a part of it, or else the only candidate."""
    found = choices
    if wanted:
        found = [j for j, title in enumerate(header) if heading(title) == heading(wanted)]
        found = found or [j for j in choices if heading(wanted) in heading(header[j])]
    if len(found) != 1:
        titles = ", ".join(repr(header[j]) for j in choices or range(len(header)))
        raise ValueError(f"Say which gradebook column to fill in, with --column. It has {titles}.")
    return found[0]


def _plain(name: str) -> tuple[str, ...]:
    """A name's words, in any order and case: "Lovelace, Ada" is ada_lovelace."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())
    return tuple(words if any(word.isdigit() for word in words) else sorted(words))
