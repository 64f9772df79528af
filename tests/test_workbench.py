"""The workbench: its advice, its printed code, its files and its controls."""

import csv
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans_lessons.data import read_table
from kmeans_lessons.data.columns import advise
from kmeans_lessons.workbench import Workbench, analysis, files, recipe
from kmeans_lessons.workbench.analysis import Analysis
from kmeans_lessons.workbench.recipe import Recipe

TAG, FORMULA, QUOTES = "<img src=x> $\\oops$", "=1+1", "it's \"\\n\"'] + 1 #"
NAMES = (TAG, FORMULA, QUOTES)
GROUPS = np.arange(120) % 3


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """Three groups under awkward names, in `mine.csv`. Rows 5 and 6 have gaps."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    X = np.array([[10, 20, -9], [30, 5, 0], [50, 40, 9]])[GROUPS] + rng.normal(size=(120, 3))
    X[1, 1], X[5, 0], X[6, 2] = 0, np.nan, np.inf
    mine = pd.DataFrame(X, columns=NAMES).assign(id=rng.permutation(120), cluster="@SUM(<b>)")
    mine.to_csv("mine.csv", index=False)
    return read_table("mine.csv")


def run(code):
    exec(code, names := {})
    return names["table"]


NOISE = np.random.default_rng(1).normal(size=60)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("x", ["5", "a"], "text, such as 'a'"),
        ("x", [7, 7, None], "constant"),
        ("x", [np.nan] * 3, "empty"),
        ("x", pd.date_range("2024", periods=3), "dates"),
        ("x", [0, 1, 2, 3], "row number"),
        ("x", np.tile(np.arange(30) * 0.152, 2), "depth"),
        ("x", NOISE.argsort() + 1000, "identifier"),
        ("CustomerID", [512, 77, 512, 9], "identifier"),
        ("class", [1, 3, 2, 3], "categories"),
        ("x", NOISE > 0, "two values"),
        ("x", [1, 5] + [None] * 8, "mostly gaps"),
    ],
)
def test_a_column_is_left_out_with_its_reason(name, values, reason):
    advice = advise(name, pd.Series(values))
    assert not advice.use
    assert reason in advice.remark


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", np.sort(NOISE)),
        ("x", [0, 1, 2, 10, 11, 12]),
        ("income", (NOISE * 1e4).round()),
        ("paid", (NOISE * 9).round()),
        ("bill_depth_mm", NOISE),
        ("body_mass_index", NOISE),
    ],
)
def test_a_measurement_is_not_mistaken_for_a_label(name, values):
    assert advise(name, pd.Series(values)).use


@pytest.mark.parametrize(
    "choices",
    [
        Recipe(NAMES),
        Recipe(NAMES[:1], scaling="none"),
        Recipe(NAMES, NAMES, "iqr", "median and IQR", "k-medians"),
        Recipe(NAMES, NAMES[:1], "percentile", "0 to 1", "KROMD"),
    ],
)
def test_the_printed_code_gives_the_same_clusters(table, choices, monkeypatch):
    monkeypatch.setattr(recipe, "MEDIAN_ROWS", 50)
    work = Analysis(table, choices)
    ours = work.labelled(choices.labels(work.X, 5))  # too many, so that the seed matters
    theirs = run(choices.code(table, 5, "data.read_table('mine.csv')"))
    pd.testing.assert_frame_equal(theirs, ours.astype({"cluster (2)": float}))


def test_sampling_is_stated_and_every_row_is_still_labelled(table, monkeypatch):
    monkeypatch.setattr(analysis, "SAMPLE_ROWS", 60)
    clusters = Analysis(table, Recipe(NAMES)).clusters(3)
    assert adjusted_rand_score(np.delete(GROUPS, [5, 6]), clusters.labels) == 1
    assert "a random 60" in clusters.notes[0]
    assert clusters.stability.tolist() == [1, 1, 1]


def test_profiles_are_in_the_units_of_the_file(table):
    work = Analysis(table, Recipe(NAMES, logged=NAMES))
    medians = work.profile(work.clusters(3).labels)[TAG]
    assert sorted(medians) == pytest.approx([10, 30, 50], abs=0.5)


def test_from_a_file_to_saved_clusters():
    bench, before = Workbench("mine.csv", decimal="."), Path("mine.csv").read_bytes()
    assert bench.recipe.columns == NAMES
    assert "2 have a gap" in bench.rows.value
    bench.find()
    assert (bench.error, bench.k.value) == ("", 3)
    assert run(bench.code)["cluster (2)"].equals(bench.labelled["cluster (2)"].astype(float))

    shown = [bench.preview, bench.result, bench.listing, *bench.picker.children[2::4]]
    assert all("<img src=x" not in part.value and "(<b>)" not in part.value for part in shown)
    assert "&lt;img src=x&gt;" in bench.result.value

    bench.save()
    with Path("mine-clusters.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == [TAG, "'=1+1", QUOTES, "id", "cluster", "cluster (2)"]
    assert [i for i, row in enumerate(rows) if row[-1] == ""] == [5, 6]
    assert (len(rows), rows[0][4], rows[0][2][0]) == (120, "'@SUM(<b>)", "-")

    bench.target.value = "./mine.csv"
    bench.save()
    assert "exists" in bench.error
    assert Path("mine.csv").read_bytes() == before


def test_every_control_works_and_a_change_withdraws_old_results():
    bench = Workbench()
    for k in 10, 1, 2:
        bench.k.value = k
        assert (bench.error, bench.reached) == ("", 5 if k > 1 else 3)
    for turn in 1, 2, 3:
        for menu in bench.winsorize, bench.scaling, bench.method:
            menu.index = turn % len(menu.options)
        with pytest.raises(ValueError, match="no clusters yet"):
            _ = bench.labelled
        bench.find()
        assert (bench.error, bench.reached > 2) == ("", True)


def test_noise_is_called_noise():
    pd.DataFrame(np.random.default_rng(0).random((150, 2)), columns=["a", "b"]).to_csv("noise.csv")
    bench = Workbench("noise.csv")
    bench.find()
    assert "No clusters here" in bench.evidence.value
    assert bench.reached == 3
    bench.k.value = 3
    assert "slices of one cloud" in bench.result.value


def test_an_upload_replaces_nothing_and_a_message_can_be_answered():
    bench, before = Workbench("absent.csv"), Path("mine.csv").read_bytes()
    assert "no file" in bench.error
    content = memoryview(b"a;b\n1.234;2\n3.456;4\n")
    file = {"name": "../mine.csv", "type": "", "size": 20, "last_modified": datetime.now(UTC)}
    bench.upload.value = (file | {"content": content},)
    assert (bench.path.value, Path("mine.csv").read_bytes()) == ("mine-2.csv", before)
    assert "decimal=','" in bench.error
    bench.options.value = "decimal=','"
    bench.read()
    assert bench.table["a"].tolist() == [1234, 3456]
    bench.find()
    assert "too few" in bench.error


@pytest.mark.parametrize("text", ["sep=open('x', 'w')", "';'", "sep=';') or f(", "decimal=,"])
def test_options_are_values_and_never_code(text):
    with pytest.raises(ValueError, match="such as"):
        files.reading_options(text)


def test_row_labels_are_saved_too():
    files.save(pd.DataFrame({"x": [1.5, 2.5]}, index=["p", "q"]), Path("out.csv"))
    assert read_table("out.csv").index.tolist() == ["p", "q"]
