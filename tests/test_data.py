"""The bundled data sets are what their documentation says."""

from pathlib import Path

import pytest

from kmeans_lessons import data
from kmeans_lessons.data.bundled import FILES

SHAPES = {
    "old_faithful": (272, 2),
    "penguins": (342, 7),
    "well_logs": (2441, 12),
    "well_tops": (4, 2),
    "purchases": (69_659, 4),
    "house_votes": (435, 17),
    "shuttle": (58_000, 10),
    "glosses": (3000, 3),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_set_has_its_size_and_no_surprise_gaps(name):
    table = getattr(data, name)()
    assert table.shape == SHAPES[name]
    assert table.select_dtypes("number").notna().all(axis=None)


def test_every_file_is_credited():
    notice = (FILES / "NOTICE.txt").read_text(encoding="utf-8")
    manual = (Path(__file__).parents[1] / "docs/data.md").read_text(encoding="utf-8")
    assert {path.name for path in FILES.glob("*.gz")} == {f"{name}.csv.gz" for name in SHAPES}
    assert all(f"{name}.csv.gz" in notice and f"`{name}()`" in manual for name in SHAPES)


def test_published_totals_hold():
    purchases = data.purchases()
    assert purchases["customer"].nunique() == 23_570
    assert str(purchases["date"].max().date()) == "1998-06-30"
    assert data.house_votes()["party"].value_counts().tolist() == [267, 168]
    assert set(data.glosses()["topic"].value_counts()) == {500}


def test_a_photo_can_be_edited_without_changing_the_next():
    data.photo()[:] = 0
    assert data.photo().any()
    with pytest.raises(ValueError, match="'china' and 'flower'"):
        data.photo("cat")
