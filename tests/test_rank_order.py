"""Ranks, ROD and KROMD against worked values and against their definitions, written as loops."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kmeans_lessons.rank_order import (
    kromd,
    local_scales,
    log_kromd,
    neighbor_ranks,
    rank_order_distance,
)

FIVE = np.array([[0, 0], [1, 0], [1, 2], [5, 3], [6, 5]])
WORKED = {  # rank sum, ROD, KROMD with scale_neighbor=2, KROMD with bandwidth=4
    "AB": (2, 2, 2.362721, 2.128989),
    "AC": (4, 3, 10.873127, 7.020219),
    "AD": (7, 19 / 3, 498.985389, 382.187050),
    "BC": (3, 5, 5.843202, 3.852076),
    "CE": (6, 17 / 2, 86.351497, 327.588900),
    "DE": (2, 2, 2.504645, 3.510109),
}


@pytest.mark.parametrize("X", [FIVE, FIVE + 1.7e9, FIVE.astype(np.uint8), FIVE.tolist()])
def test_the_worked_table(X):
    ranks = neighbor_ranks(X)
    tables = [ranks + ranks.T, rank_order_distance(X), kromd(X, 2), kromd(X, bandwidth=4)]
    assert local_scales(X, 2).tolist() == [3, 2, 3, 5, 8]
    for pair, expected in WORKED.items():
        a, b = map("ABCDE".index, pair)
        assert_allclose([table[a, b] for table in tables], expected, atol=1e-6)
    for table in tables:
        assert_array_equal(table, table.T)
        assert not table.diagonal().any()


@pytest.mark.parametrize("seed", range(4))
def test_the_definitions_hold_with_ties_and_copies(seed):
    X = np.random.default_rng(seed).integers(0, 4, (14, 2))
    d = np.abs(X[:, None] - X).sum(axis=2)
    R = np.array([[(row < value).sum() for value in row] for row in d])
    s = [sorted(np.abs(np.unique(X, axis=0) - x).sum(axis=1))[3] for x in X]
    rod, kernelized = rank_order_distance(X), kromd(X, 3)
    assert_array_equal(neighbor_ranks(X), R)
    for a, b in itertools.combinations(range(len(X)), 2):
        total = R[b, R[a] <= R[a, b]].sum() + R[a, R[b] <= R[b, a]].sum()
        assert rod[a, b] == (total / min(R[a, b], R[b, a]) if d[a, b] else 0)
        assert_allclose(kernelized[a, b], (R[a, b] + R[b, a]) * np.exp(d[a, b] ** 2 / s[a] / s[b]))


def test_far_pairs_overflow_quietly_and_the_logarithm_does_not():
    X = np.c_[[0, 1, 1000, 1001]]
    assert kromd(X, 1)[0, 2] == np.inf
    assert log_kromd(X, 1)[0, 2] == pytest.approx(np.log(5) + 1e6)


@pytest.mark.parametrize("unit", [1e-200, 1e100])
def test_the_unit_of_length_does_not_matter(unit):
    assert_allclose(kromd(FIVE * unit, 2), kromd(FIVE, 2))


def test_fewer_rows_than_scale_neighbor():
    assert_array_equal(kromd(FIVE), kromd(FIVE, 4))
    assert not kromd(np.ones((3, 2))).any()


@pytest.mark.parametrize("function", [neighbor_ranks, rank_order_distance, kromd, log_kromd])
def test_too_many_rows_and_nan_are_refused(function):
    with pytest.raises(ValueError, match=r"100,000 rows.*KROMDClustering"):
        function(np.zeros((100_000, 1)))
    with pytest.raises(ValueError, match="row 1, column 0"):
        function([[0], [np.nan]])


@pytest.mark.parametrize(
    "setting", [{"bandwidth": 0}, {"bandwidth": np.nan}, {"bandwidth": "1"}, {"scale_neighbor": 0}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        kromd(FIVE, **setting)
