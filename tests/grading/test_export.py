"""What is handed out holds no solutions, and the Gradescope script gives the right marks."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from kmeans_lessons.classroom import gradescope, marks
from kmeans_lessons.classroom.assignment import Assignment
from kmeans_lessons.cli import main

ROOT = Path(__file__).parents[2]


def export(what, out, *options):
    return main(["export", what, "--assignment", "02", "--out", str(out), *options])


def test_the_bundle_has_no_solutions_and_overwrites_nothing(tmp_path, capsys):
    assert export("bundle", tmp_path) == 0
    with zipfile.ZipFile(tmp_path / "kmeans-course-02.zip") as bundle:
        files = {name: bundle.read(name) for name in bundle.namelist()}
    assert [Path(name).stem for name in files if "exercises/0" in name] == ["02-lloyds-algorithm"]
    assert any("notebooks/02" in name for name in files)
    assert not any(b"BEGIN SOLUTION" in text or "solutions" in name for name, text in files.items())
    assert export("bundle", tmp_path) == 1 and "already exists" in capsys.readouterr().err


def test_handouts_are_written(tmp_path):
    assert export("handouts", tmp_path) == 0
    assert (tmp_path / "handouts-02/02-lloyds-algorithm.html").exists()


@pytest.fixture
def autograder(tmp_path, submission, isolation):
    assert export("gradescope", tmp_path, *isolation) == 0
    with zipfile.ZipFile(tmp_path / "gradescope-02.zip") as archive:
        assert {"setup.sh", "run_autograder"} <= set(archive.namelist())
        archive.extractall(tmp_path / "source")
    (tmp_path / "submission").mkdir()
    notebook = submission(solved=True, assign="def assign(X, centers): return [0] * len(X)")
    (tmp_path / "submission/work.ipynb").write_text(json.dumps(notebook))
    return tmp_path


@pytest.mark.skipif(os.name != "posix", reason="Gradescope's scripts need bash")
def test_the_gradescope_script_marks_a_submission(autograder):
    (autograder / "source/venv").symlink_to(sys.prefix)  # in place of what setup.sh downloads
    subprocess.run(["bash", "source/run_autograder"], cwd=autograder, check=True)
    results = json.loads((autograder / "results/results.json").read_text("utf-8"))
    expected = [e.points * (e.id != "assign") for e in Assignment("02").automatic]
    assert [test["score"] for test in results["tests"]] == expected
    assert results["score"] == sum(expected)


def test_a_gradescope_failure_writes_no_score(autograder, monkeypatch):
    monkeypatch.setattr(marks, "Executor", lambda *_: 1 / 0)
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        gradescope.autograde(autograder)
    assert not (autograder / "results/results.json").exists()
