"""The capstone's comparisons, and reading a learner's well."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans_lessons import study
from kmeans_lessons.data import read_well
from kmeans_lessons.display.lessons.well_logs import stages

TRUTH = np.repeat([0, 1, 2], 40)
ROCK = np.random.default_rng(0).normal(np.array([[0, 0], [12, 0], [6, 11]])[TRUTH])


@pytest.mark.parametrize("name", study.METHODS)
def test_every_method_finds_clear_blobs(name, monkeypatch):
    monkeypatch.setattr(study, "MOST_ROD_ROWS", 100)  # so that ROD must place rows it left out
    assert adjusted_rand_score(TRUTH, study.METHODS[name](study.prepare(ROCK), 3)) == 1


def test_every_criterion_counts_clear_blobs():
    assert [vote for _, vote in study.six_opinions(ROCK, k_max=6).values()] == [3] * 6


@pytest.fixture
def well():
    depths = 1000 - np.arange(len(ROCK)) / 2  # logged upwards, as wells are
    table = pd.DataFrame({"Depth (m)": depths, "$GR$": ROCK[:, 0], "RHOB": ROCK[:, 1]})
    return table.assign(BIT=8.5, CODE=TRUTH, ROCK="shale", x_loc=ROCK.sum(axis=1))


def test_a_well_is_read_by_depth_and_what_is_left_out_is_said(well, tmp_path, capsys):
    well.loc[3, "RHOB"] = np.nan
    well.to_csv(tmp_path / "well.csv", index=False)
    logs = read_well(tmp_path / "well.csv")
    assert list(logs) == ["$GR$", "RHOB"]
    assert logs.index.is_monotonic_increasing
    assert logs.loc[1000].tolist() == pytest.approx(ROCK[0])
    said = capsys.readouterr().out
    assert "119 of 120 depths" in said
    assert "BIT, CODE, ROCK, x_loc" in said
    assert sorted(stages(logs).picture.alt.split(": ")[-1].split(", ")) == ["39", "40", "40"]


@pytest.mark.parametrize(
    ("change", "logs", "message"),
    [
        (lambda well: well.drop(columns="Depth (m)"), None, "called DEPTH"),
        (lambda well: pd.concat([well, well]), None, "several wells"),
        (lambda well: well, ["RHOB", "NPHI"], "two or more of"),
        (lambda well: well[:20], None, "Only 20 depths"),
    ],
)
def test_an_unusable_well_is_explained(well, tmp_path, change, logs, message):
    change(well).to_csv(tmp_path / "well.csv", index=False)
    with pytest.raises(ValueError, match=message):
        read_well(tmp_path / "well.csv", logs)
