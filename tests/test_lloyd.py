"""The textbook functions: worked values, scikit-learn as oracle, and properties."""

import subprocess
import sys
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from sklearn.cluster import KMeans

import kmeans_lessons as kl


def column(*values, dtype=float):
    return np.array(values, dtype=dtype)[:, None]


def problem(seed):
    rng = np.random.default_rng(seed)
    n, d, k = rng.integers(20, 200), rng.integers(1, 7), rng.integers(1, 8)
    X = rng.normal(size=(n, d)) + rng.normal(scale=2, size=(4, d))[rng.integers(4, size=n)]
    return X, X[:k], rng


def last(*args, **options):
    return list(kl.lloyd_steps(*args, **options))[-1]


def test_one_round_by_hand():
    X = [[0, 0], [0, 2], [5, 0], [6, 1]]
    assert kl.assign(X, [[0, 0], [4, 0]]).tolist() == [0, 0, 1, 1]
    assert kl.update(X, [0, 0, 1, 1], 2).tolist() == [[0, 1], [5.5, 0.5]]
    assert kl.wcss(X, [0, 0, 1, 1], [[0, 1], [5.5, 0.5]]) == 3


def test_a_tie_goes_to_the_lowest_label():
    assert kl.assign([[1]], [[5], [2], [0]]).tolist() == [1]


@pytest.mark.parametrize("seed", range(30))
def test_gives_scikit_learns_labels(seed):
    X, start, _ = problem(seed)
    ours, theirs = last(X, start), KMeans(len(start), init=start, n_init=1, tol=0).fit(X)
    assert np.array_equal(ours.labels, theirs.labels_)
    assert np.allclose(ours.centers, theirs.cluster_centers_)
    assert ours.cost == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("seed", range(10))
def test_refills_an_empty_cluster_as_scikit_learn_does(seed):
    X, start, _ = problem(seed)
    start = np.vstack([start, X.max(axis=0) + 100])
    theirs = KMeans(len(start), init=start, n_init=1, tol=0).fit(X)
    assert np.array_equal(last(X, start).labels, theirs.labels_)


@pytest.mark.parametrize("seed", range(30))
def test_the_cost_never_rises_and_the_end_is_a_fixed_point(seed):
    X, start, rng = problem(seed)
    steps = list(kl.lloyd_steps(X, start + rng.normal(scale=8, size=start.shape)))
    for before, after in pairwise(steps):
        assert after.cost <= before.cost * (1 + 1e-12)
    end = steps[-1]
    assert [step.converged for step in steps] == [False] * (len(steps) - 1) + [True]
    assert np.array_equal(kl.assign(X, end.centers), end.labels)
    assert np.allclose(kl.update(X, end.labels, len(start)), end.centers)


@pytest.mark.parametrize("seed", range(15))
def test_survives_shifts_rotations_and_row_order(seed):
    X, start, rng = problem(seed)
    rotation = np.linalg.qr(rng.normal(size=(X.shape[1],) * 2)).Q
    order = rng.permutation(len(X))
    moved = last(X[order] @ rotation + 1e6, start @ rotation + 1e6)
    assert np.array_equal(moved.labels, last(X, start).labels[order])


def test_narrow_types_do_not_wrap_round():
    X, start = column(0, 16, 240, 255, dtype=np.uint8), column(0, 240, dtype=np.uint8)
    assert kl.assign(X, start).tolist() == [0, 0, 1, 1]
    assert kl.squared_distances(X, start)[1].tolist() == [16**2, 224**2]
    assert kl.wcss(X, [0, 0, 1, 1], start) == 481
    assert last(X, start).cost == 240.5


def test_update_gives_an_empty_cluster_the_farthest_point():
    assert kl.update(column(0, 1, 5, 20), [0, 0, 0, 1], 3).ravel().tolist() == [0.5, 20, 5]


def test_many_empty_clusters_are_all_filled():
    end = last(column(0, 0, 1, 10, 11), column(50, 60, 70, 80))
    assert sorted(end.centers.ravel()) == [0, 1, 10, 11]


def test_too_few_distinct_rows_are_refused():
    with pytest.raises(ValueError, match="only 2 distinct rows"):
        last(column(1, 1, 1, 5, 5, 5), column(0, 3, 6))
    with pytest.raises(ValueError, match="only 2 distinct rows"):
        kl.update(column(1, 1, 1, 5, 5, 5), [0, 0, 0, 1, 1, 1], 3)


def test_runs_another_pair_of_functions():
    def medians(X, labels, k):
        return [np.median(X[labels == j], axis=0) for j in range(k)]

    end = last(column(0, 1, 5, 100), column(0, 100), update=medians)
    assert end.centers.ravel().tolist() == [1, 100]


def test_memory_does_not_grow_as_n_k_d():
    X = np.random.default_rng(0).normal(size=(2000, 100))
    tracemalloc.start()
    last(X, X[:100], max_iter=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * X.nbytes  # an n x k x d array would be 100 times X


def test_the_textbook_functions_load_nothing_heavy():
    script = """
import sys, kmeans_lessons as kl
X = [[0], [1], [5]]
list(kl.lloyd_steps(X, kl.random_centers(X, 2)))
print(*{"matplotlib", "sklearn", "pandas", "numba"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
