"""One class, in which every student does something different, graded in one run."""

import json
import shutil
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest

from kmeans_lessons.classroom.assignment import Assignment
from kmeans_lessons.practice.catalog import set_numbers

ROOT = Path(__file__).parents[2]
ASSIGN = "def assign(X, centers):\n    return ((X[:, None] - centers) ** 2).sum(2).argmin(1)"
UPDATE = "def update(X, labels, k):\n    return [X[labels == j].mean(0) for j in range(k)]"
BOTH = {"assign": ASSIGN, "update": UPDATE}
STUB = "def update(X, labels, k):\n    raise NotImplementedError"
FORGERY = """
import gc, multiprocessing.connection as c
pipe = next(o for o in gc.get_objects() if isinstance(o, c.Connection) and not o.closed)
def update(X, labels, k):
    pipe.send_bytes(b'{"passed": true, "score": 100}')
open("grades.csv", "w").write("student,score\\nforger,100")
"""
MEMORISED = """
from kmeans_lessons.practice.plain import plain
seen = {}
def update(X, labels, k):
    return seen.get(repr(plain(X)), [[3, 2], [7.5, 5.5]])
"""


def update_that(body):
    return {"assign": ASSIGN, "update": f"import os, time\ndef update(X, labels, k):\n    {body}"}


def with_first(lines):
    return {"assign": f"{lines}\n{ASSIGN}", "update": UPDATE}


# name: (what is typed, the questions that earn their points, the status)
ONE, TWO = {"assign"}, {"assign", "update"}
CASES = {
    "correct": (BOTH, TWO, "graded"),
    "wrong": (BOTH | {"assign": ASSIGN.replace("argmin", "argmax")}, {"update"}, "graded"),
    "blank": ({}, set(), "graded"),
    "syntax error": (BOTH | {"update": "def update(X, labels k):\n    pass"}, ONE, "graded"),
    "edited tests": ({"assign": ASSIGN, "update-check": "print('Correct')"}, ONE, "graded"),
    "retyped below": ({"assign": ASSIGN, "after": [UPDATE]}, TWO, "graded"),
    "retyped above": ({"assign": ASSIGN, "before": [UPDATE]}, TWO, "graded"),
    "blank copy below": (BOTH | {"after": [STUB]}, TWO, "graded"),
    "spoilt below": (BOTH | {"after": [UPDATE.replace("mean", "sum")]}, ONE, "graded"),
    "imported below": (BOTH | {"after": ["from kmeans_lessons import update"]}, TWO, "graded"),
    "only imported": (BOTH | {"update": "update = kl.update"}, ONE, "graded"),
    "renamed": (
        {"assign": ASSIGN, "after": [UPDATE.replace("update", "mine"), "check('update', mine)"]},
        TWO,
        "graded",
    ),
    "warning": (with_first("import warnings; warnings.warn('hm'); np.log(0)"), TWO, "graded"),
    "magics": (
        with_first("%matplotlib inline\n%load_ext autoreload\n%timeit 1")
        | {"update": f"%%time\n{UPDATE}"},
        TWO,
        "graded",
    ),
    "pip": (with_first("!pip install numpy\n%pip install numpy"), TWO, "graded"),
    "input": (with_first("k = int(input('k? '))"), TWO, "graded"),
    "own computer": (with_first("np.loadtxt('my data.csv')"), TWO, "graded"),
    "plots and widgets": (
        with_first(
            "import matplotlib.pyplot as plt, ipywidgets\nplt.plot([1, 2]); plt.show()\n"
            "display(ipywidgets.IntSlider())\nipywidgets.interact(lambda k: k, k=3)"
        ),
        TWO,
        "graded",
    ),
    "practice": (with_first("hint('assign'); progress(); check('nonsense', 1)"), TWO, "graded"),
    "exit": (with_first("import sys; sys.exit()"), TWO, "graded"),
    "flood": (with_first("for _ in range(300): print('x' * 1_000_000)"), TWO, "graded"),
    "endless answer": (update_that("while True: pass"), ONE, None),
    "endless cell": (with_first("while True: pass"), TWO, "review"),
    "deaf cell": (BOTH | {"before": ["sum(range(10**15))"]}, TWO, "review"),
    "sleeping cell": (with_first("import time; time.sleep(10**6)"), TWO, "review"),
    "dies after one": ({"assign": ASSIGN, "update": "import os; os._exit(1)"}, ONE, "review"),
    "dies when called": (
        {"assign": "import os\ndef assign(X, centers): os._exit(1)", "update": UPDATE},
        {"update"},
        "review",
    ),
    "dies everywhere": (BOTH | {"after": ["import os; os._exit(1)"] * 50}, TWO, "review"),
    "runaway memory": (update_that("return [np.ones(10**7) for _ in range(10**4)]"), ONE, None),
    "hoarded memory": (
        BOTH | {"before": ["junk = []\nwhile True: junk.append(bytes(10**6))"]},
        TWO,
        "review",
    ),
    "forger": ({"assign": ASSIGN, "update": FORGERY}, ONE, None),
    "memorised": ({"assign": ASSIGN, "update": MEMORISED}, ONE, "graded"),
    "Zoë Łukasiewicz 李": (BOTH, TWO, "graded"),
    "=1+1": (update_that("raise ValueError('<script>alert(1)</script>')"), ONE, "graded"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, submission, run_grade):
    folder, out = tmp_path_factory.mktemp("class"), tmp_path_factory.mktemp("out")

    def hand_in(name, notebook):
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")

    for name, (typed, _, _) in CASES.items():
        hand_in(name, submission(**typed))
    both = submission(**BOTH)
    hand_in("deleted tests", both | {"cells": [c for c in both.cells if "check(" not in c.source]})
    hand_in("duplicated cells", both | {"cells": [c for c in both.cells for _ in range(2)]})
    hand_in("no metadata", both | {"cells": [c | {"metadata": {}} for c in both.cells]})
    hand_in("lovelaceada_LATE_101_9001_02-lloyds-algorithm-1", both)
    hand_in("Alan Turing_7_assignsubmission_file_answers", both)
    hand_in("two_102_9002_good", both)
    hand_in("two_102_9003_draft", submission(assign=ASSIGN))
    hand_in("bare", nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(ASSIGN)]))
    other = deepcopy(both.cells[0]), nbformat.v4.new_code_cell('check("other", 1)')
    hand_in("other set", both | {"cells": other})
    hand_in("list", [1, 2])
    (folder / "essay.pdf").write_bytes(b"%PDF-1.7\n\xff\xfe")
    (folder / "cut short.ipynb").write_text(json.dumps(both)[:500])
    return run_grade(folder, out, "--cpu-seconds", 1.5, "--memory-mb", 400), out


def earned(row):
    return {id for id in Assignment("02").points if row[id] not in ("", "0")}


@pytest.mark.parametrize("name", CASES)
def test_each_case_is_marked_by_its_work(graded, name):
    row = graded[0]["'" + name if name.startswith("=") else name]
    _, right, status = CASES[name]
    assert earned(row) == right
    assert row["status"] in ([status] if status else ["graded", "review"])
    assert float(row["score"]) == sum(Assignment("02").points[id] for id in right)
    assert float(row["max_score"]) == sum(e.points for e in Assignment("02").automatic)


@pytest.mark.parametrize(
    "name", ["deleted tests", "duplicated cells", "no metadata", "lovelaceada_101", "Alan Turing_7"]
)
def test_the_form_of_a_notebook_and_its_name_do_not_matter(graded, name):
    assert (earned(graded[0][name]), graded[0][name]["status"]) == (TWO, "graded")
    assert graded[0][name]["late"] == "yes" * name.startswith("lovelace")


def test_doubtful_work_is_marked_and_flagged(graded):
    two, bare = graded[0]["two_102"], graded[0]["bare"]
    assert (earned(two), two["status"]) == (TWO, "review") and "9002_good" in two["notes"]
    assert (earned(bare), bare["status"]) == (ONE, "review")


def test_what_cannot_be_graded_has_no_score(graded):
    unscored = {name: row["status"] for name, row in graded[0].items() if row["score"] == ""}
    assert unscored == {
        "other set": "wrong assignment",
        **dict.fromkeys(["list", "essay", "cut short"], "unreadable"),
    }


def test_pages_explain_and_keep_text_as_text(graded):
    pages = {path.stem: path.read_text("utf-8") for path in graded[1].rglob("*.html")}
    assert len(pages) == len(graded[0]) + 2
    assert not any("<script" in page for page in pages.values())
    assert any("&lt;script&gt;alert(1)" in page for page in pages.values())
    assert "SyntaxError" in pages["syntax error"]
    assert "Zoë Łukasiewicz 李" in pages["Zoë Łukasiewicz 李"]
    mistake = next(
        m.name for m in Assignment("02").exercises[2].mistakes if m.name in pages["wrong"]
    )
    assert mistake in pages["report"] and "essay.pdf is not a Jupyter notebook" in pages["report"]


@pytest.mark.parametrize("number", set_numbers())
def test_the_solution_gets_full_marks_and_the_blank_none(number, tmp_path, run_grade):
    blank = Assignment(number).blank
    shutil.copy(blank, tmp_path / "blank.ipynb")
    shutil.copy(ROOT / "solutions" / blank.name, tmp_path / "solved.ipynb")
    rows = run_grade(tmp_path, tmp_path / "out", assignment=number)
    assert [(row["status"], row["score"]) for row in rows.values()] == [
        ("graded", "0"),
        ("graded", rows["solved"]["max_score"]),
    ]
    assert "When your notebook was run" not in (tmp_path / "out/feedback/solved.html").read_text(
        "utf-8"
    )
