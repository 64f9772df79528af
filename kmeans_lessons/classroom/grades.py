"""Put automatic results and a person's marks together, into one grade for each student."""

from collections import defaultdict
from dataclasses import dataclass, field

from .assignment import Assignment
from .intake import Submission
from .marks import GRADED, REVIEW, Result
from .sheets import Sheet, as_cells
from .written import Entry, person, version_of


@dataclass
class Grade:
    """A student's points for each question that has been marked, by program or by person."""

    submission: Submission
    result: Result
    notes: list[str]
    points: dict[str, float] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    max_score: float | None = None

    @property
    def student(self) -> str:
        """The name that every output uses."""
        return self.submission.student

    @property
    def score(self) -> float | None:
        """The total, or None, which is not zero, if the work could not be graded."""
        return None if self.max_score is None else round(sum(self.points.values()), 4)

    @property
    def status(self) -> str:
        """How far the score can be relied on."""
        return REVIEW if self.result.status == GRADED and self.notes else self.result.status


def combine(
    assignment: Assignment, results: list[tuple[Submission, Result]], entries: list[Entry]
) -> list[Grade]:
    """Each student's grade. Once a question is being marked, a blank answer to it scores zero."""
    by_subject = defaultdict(list)
    for entry in entries:
        by_subject[entry.subject].append(entry)
    grades = [Grade(submission, result, list(result.notes)) for submission, result in results]
    scored = [grade for grade in grades if grade.result.status in (GRADED, REVIEW)]
    for id, most in assignment.points.items():
        for grade in scored:
            if id in grade.result.verdicts:
                grade.points[id] = most * grade.result.verdicts[id].passed
            _enter(grade, id, by_subject[person(grade.student), id])
        if any(id in grade.points for grade in scored):
            for grade in scored:
                if grade.result.written.get(id) == "":
                    grade.points.setdefault(id, 0)
    for grade in scored:
        grade.max_score = sum(assignment.points[id] for id in grade.points)
    return grades


def unused(assignment: Assignment, grades: list[Grade], entries: list[Entry]) -> list[Entry]:
    """The marks that belong to nobody who has a score in this batch."""
    students = [grade.student for grade in grades if grade.score is not None]
    known = {(person(student), id) for student in students for id in assignment.points}
    return [entry for entry in entries if entry.subject not in known and entry.mark is not None]


def grades_csv(assignment: Assignment, grades: list[Grade]) -> str:
    """One row for each student. An empty cell means not marked."""
    rows = [["student", "score", "max_score", "status", *assignment.points, "late", "notes"]]
    for grade in grades:
        points = [grade.points.get(id) for id in assignment.points]
        remarks = ["yes" * grade.submission.late, " ".join(grade.notes)]
        row = [grade.student, grade.score, grade.max_score, grade.status, *points, *remarks]
        rows.append(as_cells(row))
    is_plain = all(cell.isascii() for row in rows for cell in row)
    return Sheet(rows, bom="" if is_plain else Sheet.bom).text()


def _enter(grade: Grade, id: str, entries: list[Entry]) -> None:
    """Use the mark given to this very answer, or else the last given to an earlier one."""
    versions = ("", version_of(id, grade.result.written.get(id, "")))
    entries = sorted(entries, key=lambda entry: (entry.version in versions, not entry.version))
    for entry in entries:
        if entry.comment or entry.mark is not None:
            grade.comments[id] = entry.comment
        if entry.mark is not None:
            grade.points[id] = entry.mark
    marked = [entry for entry in entries if entry.mark is not None]
    if marked and marked[-1].version not in versions:
        grade.notes.append(
            f"The answer to {id} has changed since it was marked. "
            "The old mark counts until its new row has one."
        )
