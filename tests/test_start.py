"""A learner's working copy."""

import sys
from io import BytesIO, TextIOWrapper

from kmeans_lessons.classroom.start import FIRST_LESSON, course_root
from kmeans_lessons.classroom.stills import WIDGET_VIEW, on_save
from kmeans_lessons.cli import main


def test_start_adds_what_is_missing_and_keeps_a_learners_work(tmp_path, capsys):
    folder = tmp_path / "mon cours d'été"
    assert main(["start", str(folder), "--copy-only"]) == 0
    assert sorted(path.name for path in folder.iterdir()) == ["docs", "exercises", "notebooks"]
    mine = next(folder.glob("exercises/02*"))
    mine.write_text("my work")
    (folder / FIRST_LESSON).unlink()

    assert main(["start", str(folder), "--copy-only"]) == 0
    assert "Added 1 file" in capsys.readouterr().out
    assert mine.read_text() == "my work"
    assert (folder / FIRST_LESSON).read_bytes() == (course_root() / FIRST_LESSON).read_bytes()


def test_solutions_are_copied_on_request(tmp_path):
    assert main(["start", str(tmp_path), "--copy-only", "--with-solutions"]) == 0
    assert len(list(tmp_path.glob("solutions/*"))) == len(list(tmp_path.glob("exercises/*"))) > 0


def test_a_file_in_the_folders_place_is_an_error(tmp_path, capsys):
    (taken := tmp_path / "notes").write_text("mine")
    assert main(["start", str(taken), "--copy-only"]) == 1
    assert "notes" in capsys.readouterr().err
    assert taken.read_text() == "mine"


def test_saving_keeps_the_still_of_a_widget_and_touches_nothing_else():
    ours, theirs = {WIDGET_VIEW: {}, "text/html": "<img>"}, {WIDGET_VIEW: {}, "text/plain": "x"}
    cells = [{"source": "text"}, {"outputs": [{"data": ours}, {"data": theirs}, {"text": "hi"}]}]
    on_save({"type": "notebook", "content": {"cells": cells}}, path="a.ipynb")
    assert (ours, list(theirs)) == ({"text/html": "<img>"}, [WIDGET_VIEW, "text/plain"])


def test_any_name_can_be_printed_to_a_windows_pipe(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", TextIOWrapper(BytesIO(), encoding="cp1252"))
    assert main(["start", str(tmp_path / "李"), "--copy-only"]) == 0
