"""Who handed in what, and which archives are refused."""

import zipfile

import nbformat
import pytest

from kmeans_lessons.classroom import intake
from kmeans_lessons.classroom.assignment import Assignment, read_cells


def zipped(path, names, contents="{}", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name in names:
            archive.writestr(name, contents)
    return path


def students(source):
    with intake.collect(source, "02-lloyd", set()) as batch:
        return {one.student: (one.system, one.id, one.late, len(one.uploads)) for one in batch}


PLAIN = ("", "", False, 1)


@pytest.mark.parametrize("as_zip", [True, False])
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["ada.ipynb", "bo.b.ipynb", ".DS_Store", ".ipynb_checkpoints/ada.ipynb"],
            {"ada": PLAIN, "bo.b": PLAIN},
        ),
        (["all/ada.ipynb", "__MACOSX/all/._ada.ipynb"], {"ada": PLAIN}),
        (
            ["all/02-lloyd-ada.ipynb", "all/02-lloyd-bo.ipynb"],
            {"02-lloyd-ada": PLAIN, "02-lloyd-bo": PLAIN},
        ),
        (["ada.ipynb", "ada.pdf"], {"ada": ("", "", False, 2)}),
        (["ada/02-lloyd.ipynb", "bo/02-lloyd (1).ipynb"], {"ada": PLAIN, "bo": PLAIN}),
        (["am/ada.ipynb", "pm/ada.ipynb"], {"am/ada": PLAIN, "pm/ada": PLAIN}),
        (["hw_2_1_ada.ipynb", "hw_2_1_bo.ipynb"], {"hw_2_1_ada": PLAIN, "hw_2_1_bo": PLAIN}),
        (["Zoe\u0308.ipynb"], {"Zoë": PLAIN}),
        (["de_la_cruz_LATE_12_345_a_6_7_b-1.ipynb"], {"de_la_cruz_12": ("Canvas", "12", True, 1)}),
        (
            ["li_1_5_a.ipynb", "li_2_6_a.ipynb", "li_2_text.html"],
            {"li_1": ("Canvas", "1", False, 1), "li_2": ("Canvas", "2", False, 2)},
        ),
        (["LATE_anon_aB3x9_345_a.ipynb"], {"anon_aB3x9": ("Canvas", "anon_aB3x9", True, 1)}),
        (
            ["A_B_7_assignsubmission_file_/a.ipynb", "A_B_7_assignsubmission_onlinetext/a.html"],
            {"A_B_7": ("Moodle", "7", False, 2)},
        ),
        (["李 明_7_assignsubmission_file_a_1_2_b.ipynb"], {"李 明_7": ("Moodle", "7", False, 1)}),
        (
            ["Bo_8_assignsubmission_file/Ada_7_assignsubmission_file_a.ipynb"],
            {"Bo_8": ("Moodle", "8", False, 1)},
        ),
    ],
)
def test_names(tmp_path, names, expected, as_zip):
    source = zipped(tmp_path / "all.zip", names)
    if not as_zip:
        with zipfile.ZipFile(source) as archive:
            archive.extractall(source := tmp_path / "folder")
    assert students(source) == expected


@pytest.mark.parametrize("name", ["../a.ipynb", "/a.ipynb", "a/../../b", "..\\a", "C:/a.ipynb"])
def test_unsafe_paths_are_refused(tmp_path, name):
    with pytest.raises(ValueError, match="unsafe path"):
        students(zipped(tmp_path / "all.zip", ["ada.ipynb", name]))


@pytest.mark.parametrize("limit", ["LARGEST_ARCHIVE", "MOST_FILES"])
def test_oversized_archives_are_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(intake, limit, 1)
    with pytest.raises(ValueError, match="too large"):
        students(zipped(tmp_path / "all.zip", ["ada.ipynb", "bo.ipynb"]))


def test_a_huge_file_or_a_link_is_not_read(tmp_path, monkeypatch, link):
    monkeypatch.setattr(intake, "LARGEST_FILE", 10)
    (tmp_path / "ada.ipynb").write_text("x" * 11)
    link(tmp_path / "bo.ipynb", tmp_path / "ada.ipynb")
    with intake.collect(tmp_path, "02", set()) as (ada, bo):
        for student, reason in (ada, "larger"), (bo, "link"):
            with pytest.raises(ValueError, match=reason):
                student.uploads[0].read()


def test_nothing_to_grade_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="no submissions"):
        students(tmp_path)
    (tmp_path / "half.zip").write_text("PK")
    with pytest.raises(ValueError, match="whole zip"):
        students(tmp_path / "half.zip")


def test_a_written_answer_is_found_wherever_it_is_put(submission):
    def found(notebook):
        cells = read_cells(nbformat.v4.writes(notebook).encode())
        return Assignment("02").written_answers(cells).get("no_islands")

    assert found(submission()) == ""
    assert found(submission(no_islands="No.", after=["stray()"])) == "No."
    notebook = submission()
    notebook.cells.append(nbformat.v4.new_markdown_cell("At the end."))
    assert found(notebook).endswith("elsewhere:]\nAt the end.")
    notebook = submission()
    at = next(i for i, c in enumerate(notebook.cells) if c.metadata.get("exercise") == "no_islands")
    notebook.cells[at + 1] = nbformat.v4.new_markdown_cell("## Mine\nRetyped.")
    notebook.cells[at].metadata = {}
    assert found(notebook) == "## Mine\nRetyped."
    del notebook.cells[at]
    assert found(notebook) is None
