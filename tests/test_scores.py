"""Silhouette, Davies-Bouldin, Calinski-Harabasz and stability."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from kmeans_lessons import kmeans
from kmeans_lessons.scores import calinski_harabasz, davies_bouldin, silhouette
from kmeans_lessons.stability import best_overlaps, stability

ORACLES = {
    silhouette: metrics.silhouette_samples,
    davies_bouldin: metrics.davies_bouldin_score,
    calinski_harabasz: metrics.calinski_harabasz_score,
}
TRIPLES = np.array([[0], [1], [2], [10], [11], [12]])
HALVES = [0, 0, 0, 1, 1, 1]
every_score = pytest.mark.parametrize("score", ORACLES)


@every_score
@settings(max_examples=25, deadline=None, derandomize=True)
@given(seed=st.integers(0, 999), n=st.integers(8, 600), d=st.integers(1, 9), k=st.integers(2, 7))
def test_scores_match_scikit_learn(score, seed, n, d, k):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.append(np.arange(k), rng.integers(k, size=n - k)))
    X = rng.normal(size=(n, d)) + labels[:, None]
    assert score(X, labels) == pytest.approx(ORACLES[score](X, labels), rel=1e-6, abs=1e-7)


@every_score
def test_scores_ignore_offsets_types_and_the_names_of_clusters(score):
    expected = pytest.approx(score(TRIPLES, HALVES))
    assert score(TRIPLES + 1.7e9, HALVES) == expected
    assert score((TRIPLES * 20).astype(np.uint8), HALVES) == expected
    assert score(pd.DataFrame(TRIPLES), pd.Series(list("zzzaaa"))) == expected
    assert score(TRIPLES, [70, 70, 70, -1, -1, -1]) == expected


def test_silhouette_by_hand():
    assert silhouette(TRIPLES + 1.7e9, HALVES).mean() == pytest.approx(0.8657, abs=5e-5)
    assert silhouette([[0], [2], [10]], [0, 0, 1]) == pytest.approx([0.8, 0.75, 0])


def test_perfect_clusters_score_best_and_coincident_ones_worst():
    perfect, coincident = [[0], [0], [0], [5], [5], [5]], np.ones((6, 1))
    assert [np.mean(score(perfect, HALVES)) for score in ORACLES] == [1, 0, np.inf]
    assert [np.mean(score(coincident, HALVES)) for score in ORACLES] == [0, np.inf, 0]


@every_score
@pytest.mark.parametrize(
    ("X", "labels", "message"),
    [
        (TRIPLES, [0] * 6, "at least 2"),
        (TRIPLES, [0, 1], "each of the 6 rows"),
        (TRIPLES, [0, 0, 0, 1, 1, np.nan], "missing"),
        (TRIPLES, ["a", "a", "a", "b", "b", None], "missing"),
        ([[0], [np.nan], [1]], [0, 0, 1], "row 1, column 0"),
    ],
)
def test_bad_input_is_named(score, X, labels, message):
    with pytest.raises(ValueError, match=message):
        score(X, labels)


@pytest.mark.parametrize("k", [4, 2000])
def test_silhouette_never_holds_all_the_distances(k):
    X = np.random.default_rng(0).random((4000, 2))
    silhouette(TRIPLES, HALVES)  # load the compiled code first
    tracemalloc.start()
    silhouette(X, np.arange(len(X)) % k)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2  # an eighth of the full table


def test_overlap_is_points_in_both_over_points_in_either():
    old, new = np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0])
    assert best_overlaps(old, new, 2) == pytest.approx([2 / 3, 2 / 3])


def test_stability_tells_a_real_cluster_from_an_arbitrary_cut():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(300, 4)), rng.normal(30, 0.1, (40, 4))])
    labels = kmeans(X, 3, random_state=0).labels
    names = np.where(labels == labels[-1], "real", labels.astype(str))
    result = stability(X, names, lambda rows: kmeans(rows, 3, random_state=0).labels, 10, 0)
    assert (result.clusters[-1], result.sizes[-1], result.by_cluster[-1]) == ("real", 40, 1)
    assert result.by_cluster[:2].max() < 0.75
    assert "real      40       1.00" in repr(result)


def test_stability_is_seeded_and_keeps_every_cluster_in_each_resample():
    samples = []

    def cluster(rows):
        samples.append(rows.ravel().tolist())
        return rows.ravel() > 11

    for _ in range(2):
        assert stability(TRIPLES, [0] * 5 + [1], cluster, 5, random_state=3).mean == 1
    assert samples[:5] == samples[5:]
    assert all(len(set(rows)) == 4 and 12 in rows for rows in samples)
