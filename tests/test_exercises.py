"""What must hold for every exercise. To try one set: pytest -n0 tests/test_exercises.py -k set02"""

import re
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from nbgrader.nbgraderformat import MetadataValidator

from kmeans_lessons.classroom.blanks import SOLUTION, blank
from kmeans_lessons.classroom.build import read_source
from kmeans_lessons.practice import check
from kmeans_lessons.practice.catalog import exercise_set, set_numbers
from kmeans_lessons.practice.exercise import UNANSWERED, worked_out
from kmeans_lessons.practice.kinds import Function, Project, RandomFunction, Value, Written
from kmeans_lessons.practice.running import run

ROOT = Path(__file__).parents[1]
SEEDS = [0, 1, 2]
each_set = pytest.mark.parametrize("number", set_numbers(), ids="set{}".format)


@cache
def solution(number):
    (source,) = (ROOT / "solutions" / "src").glob(f"{number}-*.py")
    return read_source(source)


def checked(number):
    return [exercise for exercise in exercise_set(number) if not isinstance(exercise, Written)]


def answers(notebook):
    """The names that a notebook defines, leaving its checks and illustrations unrun."""
    names = {"__name__": "__main__"}
    for cell in notebook.cells:
        is_check = cell.metadata.get("nbgrader", {}).get("grade") or "progress(" in cell.source
        if cell.cell_type == "code" and not is_check and "solution" not in tags(cell):
            exec(cell.source, names)
    return names


def tags(cell):
    return cell.metadata.get("tags", [])


def verdicts(exercise, answer, seeds=SEEDS, **changes):
    if isinstance(exercise, Value):
        return [check(exercise.id, worked_out(answer))]
    seeds = seeds[:1] if isinstance(exercise, RandomFunction) else seeds  # it draws many itself
    return [exercise.judge(s, run(answer, replace(exercise.trial(s), **changes))) for s in seeds]


@each_set
def test_every_solution_passes(number):
    names = answers(solution(number))
    for exercise in checked(number):
        for verdict in verdicts(exercise, names[exercise.id]):
            assert verdict.passed, f"{exercise.id}: {verdict.message}"


@each_set
def test_every_blank_is_not_attempted(number):
    names = answers(blank(solution(number)))
    for exercise in checked(number):
        verdict = check(exercise.id, names[exercise.id], seed=0)
        assert not verdict.passed and "not attempted" in verdict.message, exercise.id


@each_set
def test_no_answer_needs_an_earlier_one(number):
    worked, untouched = solution(number), blank(solution(number))
    for exercise in checked(number):
        (cell,) = [c for c in worked.cells if grade_id(c) == exercise.id]
        cells = [cell if grade_id(c) == exercise.id else c for c in untouched.cells]
        names = answers(type(worked)(cells=cells[: cells.index(cell) + 1]))
        assert check(exercise.id, names[exercise.id], seed=0), exercise.id


def grade_id(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


@each_set
def test_known_wrong_answers_are_named_rightly(number):
    for exercise in checked(number):
        wrong = [(m.name, m.answer) for m in exercise.mistakes] + list(exercise.caught.items())
        assert len(wrong) >= 2 or (isinstance(exercise, Value) and wrong), exercise.id
        for name, answer in wrong:
            for verdict in verdicts(exercise, answer, SEEDS[:2], forbidden=()):
                assert (verdict.passed, verdict.mistake) == (False, name), (exercise.id, verdict)


@each_set
def test_differently_written_answers_pass(number):
    for exercise in checked(number):
        assert exercise.also_right or isinstance(exercise, Value), exercise.id
        own = [exercise.answer] if isinstance(exercise, Value) else []
        for answer in [*own, *exercise.also_right]:
            for verdict in verdicts(exercise, answer, SEEDS[:2]):
                assert verdict.passed, f"{exercise.id}: {verdict.message}"


@each_set
def test_no_solution_text_reaches_the_student(number):
    worked, untouched = solution(number), blank(solution(number))
    handed_out = "\n".join(cell.source for cell in untouched.cells)
    assert not re.search("BEGIN|END (SOLUTION|HIDDEN)", handed_out)
    assert not any(cell.get("outputs") for cell in untouched.cells)
    secrets = [m[2] for cell in worked.cells for m in SOLUTION.finditer(cell.source)]
    secrets += [cell.source for cell in worked.cells if "solution" in tags(cell)]
    for exercise in exercise_set(number):
        if isinstance(exercise, Written):
            secrets += [cell.source for cell in worked.cells if grade_id(cell) == exercise.id]
            assert [c.source for c in untouched.cells if grade_id(c) == exercise.id] == [UNANSWERED]
            for _, line in exercise.rubric:
                assert (line in handed_out) == isinstance(exercise, Project)
    assert not [secret for secret in secrets if secret.strip() in handed_out]


@each_set
def test_nbgrader_accepts_the_metadata_and_agrees_on_the_points(number):
    for notebook in (solution(number), blank(solution(number))):
        MetadataValidator().validate_nb(notebook)
        points = [cell.metadata.get("nbgrader", {}).get("points", 0) for cell in notebook.cells]
        assert [p for p in points if p] == [exercise.points for exercise in exercise_set(number)]


@each_set
def test_every_exercise_has_hints_and_an_explanation(number):
    sections = "".join(
        "|" if "exercise" in cell.metadata else "explained"
        for cell in solution(number).cells
        if "exercise" in cell.metadata or ("solution" in tags(cell) and cell.cell_type != "code")
    ).split("|")[1:]
    for exercise, section in zip(exercise_set(number), sections, strict=True):
        assert exercise.id.isidentifier() and exercise.hints and exercise.minutes > 0
        assert section or isinstance(exercise, Project), exercise.id


def test_ids_are_unique():
    ids = [exercise.id for number in set_numbers() for exercise in exercise_set(number)]
    assert not {id for id in ids if ids.count(id) > 1}


def test_the_course_has_enough_practice():
    assert {f"{lesson:02}" for lesson in range(1, 15)} <= set(set_numbers())
    every = [exercise for number in set_numbers() for exercise in exercise_set(number)]
    assert len(every) >= 80
    assert sum(isinstance(exercise, Function) for exercise in every) >= 50


def test_the_first_three_checks_wait_for_no_compiler():
    script = """
import sys
from kmeans_lessons.practice import catalog, check
for exercise in [e for number in (1, 2, 3) for e in catalog.exercise_set(number)]:
    check(exercise.id, (lambda *_: 0) if hasattr(exercise, "solution") else 0)
sys.exit("numba" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
