"""Complete a worked solution from its exercises' definitions, and make the student's copy."""

import re
from copy import deepcopy
from inspect import signature
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..practice.catalog import exercise_set, find
from ..practice.exercise import UNANSWERED, Exercise, Project, Written
from ..practice.running import body_of

SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION$", re.M | re.S)
HIDDEN_TESTS = re.compile(r"^### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS\n", re.M | re.S)
HOW_TO = """\
*{count} exercises · {points} points · about {minutes} minutes*

Run the next cell first. Then write each answer, run it, and run the `check` below it. If you are \
stuck, run `hint("{id}")` in a new cell, with the name of that exercise, or move on: no \
exercise needs an earlier answer."""


def prepare(source: NotebookNode) -> NotebookNode:
    """Add numbers, points, times, checks, rubrics, nbgrader's metadata and a closing tally."""
    notebook, (title, *rest) = deepcopy(source), deepcopy(source.cells)
    number = _set_number(title)
    exercises = exercise_set(number)
    _require_one_answer_each(rest, exercises)
    title.source += "\n\n" + HOW_TO.format(
        count=len(exercises),
        points=sum(exercise.points for exercise in exercises),
        minutes=5 * round(sum(exercise.minutes for exercise in exercises) / 5),
        id=exercises[0].id,
    )
    notebook.cells, place = [title], 0
    for cell in rest:
        if "exercise" in cell.metadata:
            place += 1
            notebook.cells += _question(cell, place, exercises[place - 1])
        elif _tagged(cell, "answer"):
            notebook.cells += _answer(cell, exercises[place - 1])
        else:
            notebook.cells += [cell]
    notebook.cells += [
        new_markdown_cell("## Your progress"),
        new_code_cell(f'progress("{number}")'),
    ]
    return notebook


def blank(solution: NotebookNode) -> NotebookNode:
    """A prepared solution without its answers, explanations and outputs."""
    notebook = deepcopy(solution)
    notebook.cells = [cell for cell in notebook.cells if not _tagged(cell, "solution")]
    for cell in notebook.cells:
        if _tagged(cell, "answer"):
            cell.source = _unanswered(cell, find(cell.metadata.nbgrader.grade_id))
        elif cell.cell_type == "code":
            cell.source = SOLUTION.sub(r"\1# Your code here.", HIDDEN_TESTS.sub("", cell.source))
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def _set_number(title: NotebookNode) -> str:
    match = re.match(r"# Exercises (\d+) ", title.source)
    if not match:
        raise ValueError("A solution starts with a title such as '# Exercises 02 · Its name'.")
    return match[1]


def _require_one_answer_each(cells: list[NotebookNode], exercises: list[Exercise]) -> None:
    marked = [cell for cell in cells if "exercise" in cell.metadata or _tagged(cell, "answer")]
    found = [cell.metadata.get("exercise", "(answer)") for cell in marked]
    wanted = [name for exercise in exercises for name in (exercise.id, "(answer)")]
    if found != wanted:
        raise ValueError(
            'Each exercise needs a cell marked exercise="its_id" and then one tagged "answer", '
            f"in the order of EXERCISES.\nExpected: {' '.join(wanted)}\nFound: {' '.join(found)}"
        )


def _question(cell: NotebookNode, place: int, exercise: Exercise) -> list[NotebookNode]:
    heading, _, text = cell.source.partition("\n")
    points = f"{exercise.points} point{'s' * (exercise.points != 1)}"
    facts = f"`{exercise.id}` · *{points} · about {exercise.minutes} minutes*"
    cell.source = f"## {place}. {heading.lstrip('# ')}\n\n{facts}\n{text}"
    if isinstance(exercise, Project):
        return [cell, new_markdown_cell(_rubric(exercise))]
    if starter := _starter(exercise):
        return [cell, _for_solution(f"The version with the bug:\n\n```python\n{starter}\n```")]
    return [cell]


def _answer(cell: NotebookNode, exercise: Exercise) -> list[NotebookNode]:
    id, points = exercise.id, exercise.points
    if isinstance(exercise, Written) != (cell.cell_type == "markdown"):
        raise ValueError(f"{id}: a written answer is a Markdown cell, and any other a code cell.")
    if isinstance(exercise, Written):
        cell.metadata.nbgrader = _nbgrader(id, solution=True, grade=True, points=points)
        return [cell] if isinstance(exercise, Project) else [cell, _for_solution(_rubric(exercise))]
    if not SOLUTION.search(cell.source):
        raise ValueError(f"{id}: put the answer between ### BEGIN SOLUTION and ### END SOLUTION.")
    cell.metadata.nbgrader = _nbgrader(id, solution=True)
    call = f'check("{id}", {id})'
    # nbgrader gives a cell its points unless it raises, so the solution's copy asserts.
    test = new_code_cell(f"### BEGIN HIDDEN TESTS\nassert {call}\n### END HIDDEN TESTS\n{call}")
    test.metadata.nbgrader = _nbgrader(f"{id}-check", grade=True, locked=True, points=points)
    return [cell, test]


def _unanswered(cell: NotebookNode, exercise: Exercise) -> str:
    def gap(match: re.Match[str]) -> str:
        indent, hidden = match.groups()
        if indent:
            return f"{indent}raise NotImplementedError  # replace this line with your code"
        if re.search(rf"^{exercise.id}\b", hidden, re.M):
            return f"{exercise.id} = ...  # replace the dots with your answer"
        return _starter(exercise) or "# Your code here."

    return UNANSWERED if isinstance(exercise, Written) else SOLUTION.sub(gap, cell.source)


def _starter(exercise: Exercise) -> str:
    """The source of the function with the bug, under the exercise's name and with no types."""
    if not (starter := getattr(exercise, "starter", None)):
        return ""
    return f"def {exercise.id}({', '.join(signature(starter).parameters)}):\n{body_of(starter)}"


def _rubric(exercise: Written) -> str:
    rows = [f"| {points} | {text} |" for points, text in exercise.rubric]
    return "\n".join(["| Points | Rubric |", "|:-:|:--|", *rows])


def _for_solution(text: str) -> NotebookNode:
    return new_markdown_cell(text, metadata={"tags": ["solution"]})


def _tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _nbgrader(grade_id: str, **settings: Any) -> NotebookNode:
    defaults = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    return from_dict(defaults | {"task": False, "grade_id": grade_id} | settings)
