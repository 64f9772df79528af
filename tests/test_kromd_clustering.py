"""The neighbour graph, its embedding, `KROMDClustering` and the paper's pipeline."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import subspace_angles
from scipy.sparse.csgraph import laplacian
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from kmeans_lessons.egs import EnhancedGap, enhanced_gap_statistic
from kmeans_lessons.embedded_gap import kromd_gap
from kmeans_lessons.embedding import smoothest_patterns, spherical_embedding
from kmeans_lessons.estimators import KROMDClustering, Winsorizer
from kmeans_lessons.graph import huddles, kromd_graph, nearest
from kmeans_lessons.rank_order import kromd

MOONS, MOON = make_moons(400, noise=0.06, random_state=0)


def cluster(X, k, **settings):
    return KROMDClustering(k, random_state=0, **settings).fit_predict(X)


def with_noise(X, seed=0):
    noise = np.random.default_rng(seed).uniform(X.min(axis=0), X.max(axis=0), (len(X) // 4, 2))
    return np.vstack([X, noise])


@pytest.mark.parametrize("d", [1, 2, 13])
@pytest.mark.parametrize("decimals", [0, 9])
def test_nearest_agrees_with_comparing_every_pair(d, decimals):
    points = np.random.default_rng(d).normal(scale=3, size=(400, d)).round(decimals)
    rows, X = np.unique(points[:300], axis=0), points[250:] * 2
    distances, which = nearest(rows, X, 9)
    every = cdist(X, rows, "cityblock")
    assert_allclose(distances, np.sort(every)[:, :9])
    assert_allclose(distances, np.take_along_axis(every, which, axis=1))


def test_the_graph_holds_the_same_kromd_as_the_dense_table():
    rows = np.unique(np.random.default_rng(0).integers(0, 9, (40, 2)), axis=0).astype(float)
    graph = kromd_graph(rows, n_neighbors=len(rows), damping=0).toarray()
    others = ~np.eye(len(rows), dtype=bool)
    assert_allclose(graph[others], ((2 / kromd(rows)[others]) ** 2).clip(min=1e-9))


def test_the_patterns_are_the_laplacians_lowest_eigenvectors():
    graph = kromd_graph(np.unique(np.random.default_rng(0).random((200, 3)), axis=0))
    exact = np.linalg.eigh(laplacian(graph.toarray(), normed=True)).eigenvectors[:, :4]
    assert subspace_angles(smoothest_patterns(graph, 4), exact).max() < 0.02


def test_huddles_stay_small_on_a_lattice_where_every_link_ties():
    lattice = np.indices((40, 40)).reshape(2, -1).T.astype(float)
    assert np.bincount(huddles(kromd_graph(lattice))).max() < 40  # less than one whole line


@pytest.mark.parametrize("n", [800, 2400])  # the larger moves in huddles
@pytest.mark.parametrize("shape", ["moons", "circles", "stretched"])
def test_shapes_survive_a_fifth_of_noise(shape, n):
    blobs, blob = make_blobs(n, centers=[[-9, -5.5], [-4.5, 0], [2, 0.5]], random_state=1)
    X, y = {
        "moons": make_moons(n, noise=0.06, random_state=1),
        "circles": make_circles(n, noise=0.05, factor=0.5, random_state=1),
        "stretched": (blobs @ [[0.6, -0.6], [-0.4, 0.8]], blob),
    }[shape]
    assert adjusted_rand_score(y, cluster(with_noise(X), y.max() + 1)[:n]) > 0.97


def test_it_is_the_damping_that_withstands_noise():
    X, y = make_circles(800, noise=0.05, factor=0.5, random_state=1)
    assert adjusted_rand_score(y, cluster(with_noise(X), 2, damping=0)[:800]) < 0.5


@pytest.mark.parametrize(("size", "spread"), [(30, 3), (10, 3), (30, 300)])
def test_a_distant_sparse_cluster_is_kept(size, spread):
    centers, spreads = [[0, 0], [7, 0], [4, 10 * spread]], [1, 1, spread]
    X, y = make_blobs([500, 500, size], centers=centers, cluster_std=spreads, random_state=0)
    labels = cluster(X, 3)
    assert_array_equal(labels == labels[y == 2][0], y == 2)


@pytest.mark.parametrize("far", [1e3, 1e100])
def test_one_wild_row_takes_no_cluster(far):
    assert adjusted_rand_score(MOON, cluster(np.vstack([MOONS, [far, 0]]), 2)[:-1]) == 1


def test_spare_pieces_join_their_nearest():
    centers = [[0, 0], [30, 0], [500, 0], [530, 0]]
    X, y = make_blobs([40, 50, 60, 70], centers=centers, random_state=0)
    assert adjusted_rand_score(y // 2, cluster(X, 2)) == 1


def test_order_shift_unit_and_copies_change_nothing():
    X = with_noise(MOONS)
    labels, order = cluster(X, 3), np.random.default_rng(0).permutation(len(X))
    assert_array_equal(cluster(X[order], 3), labels[order])
    assert_array_equal(cluster(X.repeat(20, axis=0), 3), labels.repeat(20))
    for moved in (X + 1e6, X * 1e-200, X * 1e100):
        assert adjusted_rand_score(cluster(moved, 3), labels) == 1


@pytest.mark.parametrize(
    ("X", "expected"),
    [
        (1.7e9 + np.array([0, 1, 2, 10, 11, 12]), [0, 0, 0, 1, 1, 1]),
        (np.uint8([0, 16, 240, 255]), [0, 0, 1, 1]),
        ([0] * 5 + [4] * 5 + [9] * 5, [0] * 5 + [1] * 5 + [2] * 5),
        ([3, 3, 3], [0, 0, 0]),
    ],
)
def test_tiny_awkward_tables(X, expected):
    model = KROMDClustering(max(expected) + 1, random_state=0).fit(np.c_[X])
    assert adjusted_rand_score(model.labels_, expected) == 1
    assert_array_equal(model.predict(np.c_[X]), model.labels_)


@pytest.mark.parametrize("max_rows", [5000, 400])
def test_transform_and_predict_agree_with_the_fit_and_reach_new_rows(max_rows):
    X, y = make_moons(1500, noise=0.07, random_state=2)
    model = KROMDClustering(2, max_rows=max_rows, random_state=0).fit(X)
    assert_allclose(np.linalg.norm(model.embedding_, axis=1), 1)
    assert_array_equal(model.transform(X), model.embedding_)
    assert_array_equal(model.predict(X), model.labels_)
    assert adjusted_rand_score([*y, *MOON], [*model.labels_, *model.predict(MOONS)]) > 0.99


@pytest.mark.parametrize(
    ("X", "settings", "message"),
    [
        (np.c_[[1, 1, 1, 5, 5, 5]], {"n_clusters": 3}, "only 2 distinct rows"),
        ([[0, 1], [2, np.nan]], {}, "row 1, column 1"),
        (MOONS, {"n_neighbors": 0}, "n_neighbors"),
        (MOONS, {"scale_neighbor": 1.5}, "scale_neighbor"),
        (MOONS, {"damping": -1}, "damping"),
        (MOONS, {"max_rows": 1}, "max_rows"),
    ],
)
def test_bad_input_is_named(X, settings, message):
    with pytest.raises(ValueError, match=message):
        KROMDClustering(**settings).fit(X)


def test_passes_scikit_learns_checks():
    check_estimator(KROMDClustering(), on_skip=None)


def test_the_papers_pipeline_finds_two_rings_despite_a_wild_value_and_odd_units():
    X, y = make_circles(400, noise=0.04, factor=0.5, random_state=0)
    X = np.vstack([X, [500, 0]]) * [1, 1000]

    Z = make_pipeline(Winsorizer(), StandardScaler()).fit_transform(X)
    k = EnhancedGap(kromd_gap(Z, k_max=6, n_references=4, random_state=0, progress=iter)).k
    labels = KROMDClustering(k, random_state=0).fit_predict(Z)

    assert k == 2
    assert adjusted_rand_score(y, labels[:-1]) == 1


def test_egs_on_one_embedding_misses_what_kromd_gap_finds():
    quick = {"k_max": 6, "n_references": 4, "random_state": 0, "progress": iter}
    assert enhanced_gap_statistic(spherical_embedding(MOONS, 4), **quick).k >= 4
    assert kromd_gap(MOONS, **quick).k == 2


def test_kromd_gap_samples_and_stops_at_the_distinct_rows():
    X = np.c_[[0, 4, 9] * 100]
    gap = kromd_gap(X, k_max=5, n_references=3, max_rows=60, random_state=0, progress=iter)
    assert (gap.k, len(gap.fits), len(gap.fits[0].labels)) == (3, 3, 60)
