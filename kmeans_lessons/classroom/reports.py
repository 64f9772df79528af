"""The pages: each student's feedback, the written answers by question, and the class report."""

import operator
import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..practice.verdict import prose
from .assignment import Assignment
from .files import digest, save
from .grades import Grade

pages = Environment(
    loader=PackageLoader(__package__ or ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
pages.filters["prose"] = lambda text: Markup(prose(text))
pages.filters["g"] = "{:.4g}".format
pages.filters["unwrapped"] = partial(re.compile(r"(?<=.{70})\n(?=[^\W\d])").sub, " ")
pages.tests["has"] = operator.contains
NOT_FOR_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\b", re.I)


@dataclass(frozen=True)
class Question:
    """How the class did on one question."""

    id: str
    share: float  # of the points, among the answers that have a mark
    marked: int
    blank: int


def write_pages(assignment: Assignment, grades: list[Grade], notices: list[str], out: Path) -> None:
    """Write feedback/, written-answers.html and report.html."""
    links = _file_names([grade.student for grade in grades])
    scored = [grade for grade in grades if grade.score is not None]

    def write(path: Path, template: str, **values: Any) -> None:
        save(path, pages.get_template(template).render(assignment=assignment, **values))

    for grade in grades:
        write(out / "feedback" / links[grade.student], "feedback.html", grade=grade)
    write(out / "written-answers.html", "written.html", grades=scored)
    percents = [100 * (g.score or 0) / g.max_score for g in scored if g.max_score]
    write(
        out / "report.html",
        "report.html",
        grades=grades,
        scored=scored,
        links=links,
        notices=notices,
        middle=(median(percents), mean(percents)) if percents else None,
        histogram=np.histogram(np.round(percents, 6), bins=10, range=(0, 100))[0].tolist(),
        questions=sorted(_questions(assignment, scored), key=lambda question: question.share),
        mistakes=_mistakes(scored),
    )


def _questions(assignment: Assignment, grades: list[Grade]) -> list[Question]:
    questions = []
    for id, most in assignment.points.items():
        verdicts = [grade.result.verdicts[id] for grade in grades if id in grade.result.verdicts]
        blank = sum(not verdict.attempted for verdict in verdicts)
        blank += sum(grade.result.written.get(id) == "" for grade in grades)
        if points := [grade.points[id] for grade in grades if id in grade.points]:
            questions.append(Question(id, mean(points) / most, len(points), blank))
    return questions


def _mistakes(grades: list[Grade]) -> list[tuple[int, str, str, str]]:
    """The commonest named mistakes: how many made it, where, its name, and the advice given."""
    verdicts = [(id, v) for grade in grades for id, v in grade.result.verdicts.items() if v.mistake]
    advice = {(id, verdict.mistake): verdict.advice for id, verdict in verdicts}
    counts = Counter((id, verdict.mistake) for id, verdict in verdicts)
    return [(count, *key, advice[key]) for key, count in counts.most_common(12)]


def _file_names(students: list[str]) -> dict[str, str]:
    """A page's name is the student's, unless some file system would refuse or confuse it."""
    alike, names = Counter(student.casefold() for student in students), {}
    for student in students:
        stem = re.sub(r"[^\w .,'()@+-]|^\.", "_", student)[:60]
        if NOT_FOR_WINDOWS.match(stem) and len(stem.partition(".")[0]) <= 4:
            stem = "_" + stem
        is_clear = stem == student and alike[student.casefold()] == 1
        names[student] = f"{stem}.html" if is_clear else f"{stem}-{digest(student)}.html"
    return names
