"""Make submissions to set 02, and grade them as an instructor would."""

import csv
from pathlib import Path

import nbformat
import pytest

from kmeans_lessons.classroom import seed
from kmeans_lessons.cli import main

ROOT = Path(__file__).parents[2]


def _submission(*, after=(), before=(), solved=False, **answers):
    """The notebook as handed out (or solved), with answers typed in and cells added."""
    folder = "solutions" if solved else "exercises"
    notebook = nbformat.read(next(ROOT.glob(f"{folder}/02-*.ipynb")), 4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    notebook.cells[1:1] = map(nbformat.v4.new_code_cell, before)
    notebook.cells += map(nbformat.v4.new_code_cell, after)
    return notebook


@pytest.fixture(scope="session")
def submission():
    return _submission


@pytest.fixture(scope="session")
def link():
    def make(path, target):
        try:
            path.symlink_to(target, target_is_directory=target.is_dir())
        except OSError as error:
            if getattr(error, "winerror", None) != 1314:  # "a required privilege is not held"
                raise
            pytest.skip("Windows makes links only in Developer Mode")

    return make


@pytest.fixture(scope="session", autouse=True)
def seed_file(tmp_path_factory):
    """The tests' seed is fixed, and is not the one in the user's own folder."""
    folder = tmp_path_factory.mktemp("seed")
    (folder / "seed").write_text("a seed for the tests")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(seed, "user_data_path", lambda name: folder)
        yield folder / "seed"


@pytest.fixture(scope="session")
def isolation():
    """The flag that this machine needs before it will grade."""
    from kmeans_lessons.classroom.sandbox import require_isolation

    try:
        require_isolation()
    except ValueError:
        return ["--no-isolation"]
    return []


@pytest.fixture(scope="session")
def run_grade(isolation):
    def run(source, out, *options, status=0, assignment="02"):
        arguments = ["grade", source, "--assignment", assignment, "--out", out, *options]
        assert main([*map(str, arguments), *isolation]) == status
        if (out / "grades.csv").exists():
            with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
                return {row["student"]: row for row in csv.DictReader(file)}

    return run
