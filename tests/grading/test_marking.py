"""An instructor's week: grade, mark the written answers, regrade, and fill in a gradebook."""

import csv
import json

import openpyxl
import pytest

from kmeans_lessons.classroom import marks
from kmeans_lessons.classroom.assignment import Assignment
from kmeans_lessons.classroom.seed import assignment_seed, default_seed_file

SET = Assignment("02")
AUTOMATIC, TOTAL = sum(e.points for e in SET.automatic), sum(SET.points.values())
ADA, BO, CY = "lovelace_1_11_a.ipynb", "zoë_2_12_a.ipynb", "blank_3_13_a.ipynb"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),Lloyd (6),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,{most},(read only)
"Lovelace, Ada",1,007,ada@example.edu,A,9.50,,95
Zoë,2,008,zoe,A,,{zoe},
Absent,4,009,absent,A,,,
Essay,5,010,essay,A,,,
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Shared, so that each notebook is run once in this file."""
    return tmp_path_factory.mktemp("results")


@pytest.fixture
def week(link, tmp_path, submission, run_grade, results):
    class Week:
        folder, out = tmp_path / "in", tmp_path / "out"
        sheet = out / "written-marks.csv"

        def hand_in(self, name, **answers):
            (self.folder / name).write_text(json.dumps(submission(**answers)))

        def grade(self, *options, **settings):
            return run_grade(self.folder, self.out, *options, **settings)

        def rows(self):
            with self.sheet.open(encoding="utf-8-sig", newline="") as file:
                return list(csv.reader(file))

        def enter(self, marks, encoding="utf-8", path=sheet, **dialect):
            rows = self.rows()
            for row in rows:
                row[2] = marks.get(row[1], row[2])
                row[4] = "Très <bien>" if row[1] in marks else row[4]
            with path.open("w", encoding=encoding, newline="") as file:
                csv.writer(file, **dialect).writerows(rows)

        def fill(self, text, *options, encoding="utf-8", **settings):
            (tmp_path / "book.csv").write_text(text, encoding=encoding, newline="")
            self.grade("--gradebook", tmp_path / "book.csv", *options, **settings)
            return "".join(path.read_bytes().decode() for path in self.out.glob("*-import.csv"))

    week = Week()
    week.folder.mkdir()
    (week.out / ".private").mkdir(parents=True)
    link(week.out / ".private/results", results)
    week.hand_in(ADA, solved=True, no_islands="=Borders are straight.\nSo, no.")
    week.hand_in(BO, first_labels="first_labels = [0, 1, 2, 1, 0]", no_islands="Yes")
    week.hand_in(CY)
    (week.folder / "essay_5_15_a.pdf").write_text("%PDF")
    week.first = week.grade()
    return week


def totals(rows):
    return [(row["score"], row["max_score"]) for row in rows.values() if row["score"]]


@pytest.mark.parametrize(
    ("mark", "saved"),
    [
        ("1.5", {}),
        ("1,5", {"delimiter": ";", "encoding": "cp1252"}),
        (" 1,50", {"delimiter": "\t", "encoding": "utf-16"}),
    ],
)
def test_marks_count_once_entered_and_survive_a_regrade(week, mark, saved):
    assert totals(week.first) == [(str(n), str(AUTOMATIC)) for n in (0, AUTOMATIC, 1)]
    assert (
        week.rows()[2][5].startswith("'=Borders")
        and SET.written[0].rubric[0][1] in week.rows()[2][6]
    )
    week.enter({"lovelace_1": mark}, **saved)
    typed = week.sheet.read_bytes()
    expected = [("0", str(TOTAL)), (str(AUTOMATIC + 1.5), str(TOTAL)), ("1", str(AUTOMATIC))]
    assert totals(week.grade()) == expected and week.sheet.read_bytes() == typed
    week.hand_in("zz.ipynb")
    assert totals(week.grade())[:3] == expected
    assert typed in [path.read_bytes() for path in (week.out / "backups").iterdir()]
    assert "Très &lt;bien&gt;" in (week.out / "feedback/lovelace_1.html").read_text("utf-8")


def test_marks_in_a_workbook_count_and_a_clash_is_refused(week, capsys):
    book = openpyxl.Workbook()
    book.active.append(["My marks"])
    for row in week.rows():
        book.active.append([row[0], "mangled", 2, *row[3:]] if row[1] == "zoë_2" else row)
    book.save(week.out / "written-marks.xlsx")
    assert week.grade()["zoë_2"]["no_islands"] == "2"
    week.enter({"zoë_2": "1"})
    week.grade(status=1)
    assert "two marks" in capsys.readouterr().err


@pytest.mark.parametrize("typed", ["good", "99", "-1", "nan", "2/3"])
def test_a_bad_mark_is_named_and_nothing_is_changed(week, capsys, typed):
    week.enter({"lovelace_1": typed})
    before = week.sheet.read_bytes()
    assert week.grade(status=1) == week.first and week.sheet.read_bytes() == before
    assert f"row 3 of written-marks.csv, the mark '{typed}'" in capsys.readouterr().err


def test_marks_outlast_a_resubmission_and_an_absence(week, capsys):
    week.enter({"zoë_2": "1"})
    (week.folder / BO).unlink()
    week.grade()
    assert "kept but not used" in capsys.readouterr().out
    week.hand_in(BO, no_islands="On second thoughts, no")
    row = week.grade()["zoë_2"]
    assert (row["no_islands"], row["status"]) == ("1", "review")
    assert [row[2] for row in week.rows() if row[1] == "zoë_2"] == ["1", ""]
    week.enter({"zoë_2": "2"})
    row = week.grade()["zoë_2"]
    assert (row["no_islands"], row["status"]) == ("2", "graded")


def test_a_person_can_overrule_an_automatic_mark(week):
    with week.sheet.open("a", encoding="utf-8") as file:
        file.write("assign,zoë_2,2\n")
    assert week.grade()["zoë_2"]["score"] == "3"


@pytest.mark.parametrize("slip", ["comma", "copied key"])
def test_a_row_that_could_be_misread_is_refused(week, capsys, slip):
    rows = week.rows()
    row = ["no_islands", "zoë_2", "1", "3", "", "", "", rows[1][-1]]
    if slip == "comma":
        row = ["no_islands", "zoë_2", "1,5", "3", "", "Yes", "rubric", rows[3][-1]]
    with week.sheet.open("a", encoding="utf-8") as file:
        file.write(",".join(row))
    assert week.grade(status=1) == week.first and "row 5" in capsys.readouterr().err


def test_an_edited_grades_file_is_kept(week):
    (week.out / "grades.csv").write_text("my edits")
    assert week.grade() == week.first
    assert [path.read_text() for path in week.out.glob("backups/grades*")] == ["my edits"]


def test_a_grader_failure_is_no_zero_and_is_tried_again(week, monkeypatch):
    week.hand_in("absent_4_14_a.ipynb", first_labels="first_labels = 'failure'")
    with monkeypatch.context() as patch:
        patch.setattr(marks, "Executor", lambda *_: 1 / 0)
        filled = week.fill(CANVAS.format(most=TOTAL, zoe=""), "--column", "Lloyd", status=1)
        rows = week.grade(status=1)
    assert "Absent,4,009,absent,A,,,\n" in filled
    assert rows.pop("absent_4")["score"] == "" and rows == week.first
    assert week.grade()["absent_4"]["score"] == "0"


def test_an_interrupted_run_carries_on(week, monkeypatch):
    real, calls = marks.Executor, []

    def interrupted(*arguments):
        calls.append(1)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(marks, "Executor", interrupted)
    week.hand_in("x.ipynb", after=["'x'"])
    week.hand_in("y.ipynb", after=["'y'"])
    assert week.grade("--jobs", 1, status=130) == week.first
    assert {"x", "y"} < week.grade().keys() and len(calls) == 3


def test_the_seed_is_private_and_stays_with_the_grades(week, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("kmeans_lessons.classroom.seed.user_data_path", lambda _: tmp_path / "new")
    monkeypatch.setattr(marks, "Executor", None)  # with the same seed, nothing is run again
    assert week.grade() == week.first
    seeds = [assignment_seed(number, None) for number in ("02", "02", "03")]
    assert seeds[0] == seeds[1] != seeds[2] and len(default_seed_file().read_text()) > 60
    week.grade("--seed-file", default_seed_file(), status=1)
    assert "grader error" in capsys.readouterr().out


def test_canvas_is_filled_in_and_otherwise_unchanged(week, capsys):
    book = CANVAS.format(most=f"{TOTAL}.00", zoe="EX")
    assert week.fill(book, status=1) == "" and "--column" in capsys.readouterr().err
    filled = week.fill(book, "--column", "lloyd")
    assert filled == book.replace("9.50,,", f"9.50,{AUTOMATIC},")
    said = capsys.readouterr().out
    for line in "gradebook: blank_3", "no submission: Absent", "graded: essay_5", "excused: zoë_2":
        assert line in said


def test_scores_are_scaled_and_unfinished_marking_is_held_back(week, capsys):
    week.enter({"zoë_2": "2"})
    book = CANVAS.format(most=100, zoe="").replace(",", ";").replace("100", "100,00")
    book = book.replace('"Lovelace; Ada"', "Lovelace, Ada")
    mark = str(round(300 / TOTAL, 2)).replace(".", ",")
    assert week.fill(book, "--column", "(6)") == book.replace("zoe;A;;", f"zoe;A;;{mark}")
    assert "needs a mark: lovelace_1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("titles", "person", "point"),
    [
        (
            "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed",
            "Participant ",
            ".",
        ),
        (
            "ID,Vollständiger Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar",
            "Teilnehmer/in",
            ",",
        ),
    ],
)
def test_moodle_in_any_language(week, titles, person, point):
    (week.folder / ADA).rename(week.folder / "Ada Lovelace_1_assignsubmission_file_a.ipynb")
    (week.folder / BO).rename(week.folder / "turing_alan.ipynb")

    def sheet(*grades):
        people = zip(["Ada Lovelace", "Alan Turing", "Not Canvas's 3"], grades, strict=True)
        rows = [
            f"{person}{id};{name};{id}@example.edu;Submitted;{grade};{TOTAL}{point}00;Yes"
            for id, (name, grade) in enumerate(people, start=1)
        ]
        return "\ufeff" + "\r\n".join([titles.replace(",", ";"), *rows, ""])

    assert week.fill(sheet("", "", "")) == sheet(AUTOMATIC, 1, "")
