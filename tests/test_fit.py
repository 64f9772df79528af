"""Seeding, and whole fits."""

from collections import Counter

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine, make_blobs

import kmeans_lessons as kl

BLOBS = make_blobs(300, 3, centers=7, cluster_std=2, random_state=0)[0]


def column(values):
    return np.asarray(values)[:, None]


def test_kmeans_plus_plus_draws_by_squared_distance():
    rng = np.random.default_rng(0)
    pairs = Counter(tuple(kl.kmeans_plus_plus([[0], [1], [3]], 2, rng).flat) for _ in range(3000))
    from_zero = pairs[0, 1] + pairs[0, 3]
    assert from_zero / 3000 == pytest.approx(1 / 3, abs=0.03)
    assert pairs[0, 3] / from_zero == pytest.approx(0.9, abs=0.03)  # D would give 0.75


@pytest.mark.parametrize("seeding", [kl.random_centers, kl.kmeans_plus_plus])
def test_seeding_never_repeats_a_point(seeding):
    X = column([1] * 50 + [2, 3]) + 1.7e9
    for seed in range(20):
        assert sorted(seeding(X, 3, seed).flat) == list(np.unique(X))
    with pytest.raises(ValueError, match="only 3 distinct rows"):
        seeding(X, 4)


@pytest.mark.parametrize("X", [BLOBS, load_wine().data])
def test_is_as_good_as_scikit_learn(X):
    ours = np.mean([kl.kmeans(X, 6, random_state=seed).cost for seed in range(5)])
    theirs = np.mean([KMeans(6, n_init=10, random_state=seed).fit(X).inertia_ for seed in range(5)])
    assert ours <= theirs * 1.01


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize("seed", range(5))
def test_a_seed_survives_shifts_rotations_and_row_order(init, seed):
    rng = np.random.default_rng(seed)
    order, rotation = rng.permutation(len(BLOBS)), np.linalg.qr(rng.normal(size=(3, 3))).Q
    plain = kl.kmeans(BLOBS, 9, init, random_state=seed)
    moved = kl.kmeans(BLOBS[order] @ rotation + 1e5, 9, init, random_state=seed)
    assert np.array_equal(moved.labels, plain.labels[order])


def test_a_weight_is_a_repeat():
    weights = np.random.default_rng(0).integers(0, 4, len(BLOBS))
    weighted = kl.kmeans(BLOBS, 5, random_state=1, weights=weights)
    repeated = kl.kmeans(BLOBS.repeat(weights, axis=0), 5, random_state=1)
    assert np.allclose(weighted.centers, repeated.centers)
    assert weighted.cost == pytest.approx(repeated.cost)
    assert np.array_equal(weighted.labels, kl.assign(BLOBS, weighted.centers))


@pytest.mark.parametrize(
    ("values", "start", "cost"),
    [
        (1.7e9 + np.array([0, 1, 2, 10, 11, 12]), [1.7e9, 1.7e9 + 1], 4),
        (np.uint8([0, 16, 240, 255]), np.uint8([0, 240]), 240.5),
        # On the way, 49 is tied between centres 24 and 74. The lowest label wins it, giving two
        # halves of 50; numbered the other way round, the run ends at 49 and 51.
        ([*range(100), 1e5], [0, 1, 1e5], 20_825),
        ([*range(100), 1e5], [1, 0, 1e5], 20_850),
        ([0, 1, 10, 11], [0, 10, 100], 0.5),
    ],
    ids=["large offset", "narrow type", "early stop", "early stop, other tie", "empty cluster"],
)
def test_inputs_that_trip_other_tools(values, start, cost):
    assert kl.kmeans(column(values), len(start), init=column(start)).cost == pytest.approx(cost)
    assert list(kl.lloyd_steps(column(values), column(start)))[-1].cost == pytest.approx(cost)


def test_reaching_max_iter_is_reported_and_the_result_still_belongs_together():
    with pytest.warns(RuntimeWarning, match="max_iter"):
        fit = kl.kmeans(BLOBS, 9, init=BLOBS[:9], max_iter=2)
    assert (fit.converged, fit.n_iter) == (False, 2)
    assert "not converged" in repr(fit)
    assert np.array_equal(fit.labels, kl.assign(BLOBS, fit.centers))
    assert fit.cost == pytest.approx(kl.wcss(BLOBS, fit.labels, fit.centers))


def test_inputs_are_left_as_they_were():
    X, start = BLOBS.copy(), BLOBS[:4].copy()
    kl.kmeans(X, 4, init=start)
    assert np.array_equal(X, BLOBS)
    assert np.array_equal(start, BLOBS[:4])
