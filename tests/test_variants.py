"""k-medians, k-modes, mini-batch and bisecting, as functions and as estimators."""

import numpy as np
import pandas as pd
import pytest
from sklearn import cluster
from sklearn.datasets import make_blobs
from sklearn.impute import SimpleImputer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import kmeans_lessons as kl
from kmeans_lessons import data, medians, modes
from kmeans_lessons.estimators import BisectingKMeans, KMedians, KModes, MiniBatchKMeans
from kmeans_lessons.minibatch import learn_batch

NUMERIC = [KMedians, MiniBatchKMeans, BisectingKMeans]
BLOBS, TRUTH = make_blobs(6000, 5, centers=6, cluster_std=1.5, random_state=0)
VOTES = data.house_votes().drop(columns="party")


def column(*values):
    return np.array(values)[:, None]


def cannot_apply(estimator):
    reason = "It clusters measurements, in which every value is a category of its own."
    return {"check_clustering": reason} if isinstance(estimator, KModes) else {}


@parametrize_with_checks(
    [KMedians(n_init=2), KModes(n_init=2), MiniBatchKMeans(batch_size=16), BisectingKMeans()],
    expected_failed_checks=cannot_apply,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", NUMERIC)
def test_labels_centres_and_cost_belong_together(model):
    fitted = model(6, n_init=2, random_state=0).fit(BLOBS)
    assert adjusted_rand_score(TRUTH, fitted.labels_) > 0.9
    assert np.array_equal(fitted.predict(BLOBS), fitted.labels_)
    assert fitted.inertia_ == pytest.approx(-fitted.score(BLOBS))
    cost = medians.manhattan_cost if model is KMedians else kl.wcss
    assert fitted.inertia_ == pytest.approx(cost(BLOBS, fitted.labels_, fitted.cluster_centers_))


@pytest.mark.parametrize("model", NUMERIC)
@pytest.mark.parametrize("repeats", [1, 400])
def test_large_offsets_and_narrow_types(model, repeats):
    offset, narrow = 1.7e9 + column(0, 1, 2, 10, 11, 12), column(0, 16, 240, 255).astype(np.uint8)
    for X, cost in ((offset, 4), (narrow, 31 if model is KMedians else 240.5)):
        X = X.repeat(repeats, axis=0)
        fitted = model(2, random_state=0).fit(X)
        assert fitted.inertia_ == pytest.approx(cost * repeats, rel=1e-9 if repeats == 1 else 0.01)
        assert np.array_equal(
            fitted.predict(X) == fitted.labels_[0], np.arange(len(X)) < len(X) / 2
        )


@pytest.mark.parametrize("model", [*NUMERIC, KModes])
def test_too_few_distinct_rows(model):
    with pytest.raises(ValueError, match="only 2 distinct rows"):
        model(3).fit(column(1, 1, 1, 5, 5, 5))


@pytest.mark.parametrize("model", [*NUMERIC, KModes])
def test_rare_rows_get_their_own_clusters(model):
    X = column(*[0.1] * 20_000, 7, 9)
    assert sorted(np.bincount(model(3, random_state=0).fit(X).labels_)) == [1, 1, 20_000]


@pytest.mark.parametrize("model", NUMERIC)
def test_a_missing_number_is_named(model):
    with pytest.raises(ValueError, match="row 1, column 0"):
        model(2).fit(column(0, np.nan, 2))


@pytest.mark.parametrize(
    ("fit", "repeats", "cost"),
    [(kl.kmedians, 1, 1), (kl.minibatch_kmeans, 1, 0.5), (kl.minibatch_kmeans, 1000, 500)],
)
def test_an_empty_cluster_is_refilled(fit, repeats, cost):
    X = column(0, 1, 10, 11).repeat(repeats, axis=0)
    assert fit(X, 3, column(0, 10, 100), random_state=0).cost == pytest.approx(cost, rel=0.01)


def test_one_outlier_does_not_stop_a_small_minibatch_fit_early():
    assert kl.minibatch_kmeans(column(*range(100), 1e5), 3, column(0, 1, 1e5)).cost == 20_825


@pytest.mark.parametrize("fit", [kl.kmedians, kl.minibatch_kmeans, kl.bisecting_kmeans])
def test_reaching_max_iter_is_reported(fit):
    with pytest.warns(RuntimeWarning, match="max_iter"):
        result = fit(np.random.default_rng(0).random((2000, 4)), 5, max_iter=1, random_state=0)
    assert not result.converged


def test_medians_ignore_how_far_an_outlier_is():
    fit = kl.kmedians(column(0, 1, 2, 20, 21, 22, 23, 40), 2, column(0, 20))
    assert fit.centers.tolist() == [[1], [22]]
    assert fit.cost == 2 + 22


def test_update_medians_refills_an_empty_cluster():
    assert medians.update_medians(column(0, 1, 9), [0, 0, 0], 2).tolist() == [[0.5], [9]]


@pytest.mark.parametrize(
    "steps",
    [
        (medians.assign_manhattan, medians.update_medians, medians.manhattan_cost),
        (modes.assign_mismatches, modes.update_modes, modes.mismatch_cost),
    ],
)
def test_the_cost_never_rises_and_the_loop_ends(steps):
    for seed in range(25):
        X = np.random.default_rng(seed).integers(4, size=(40, 3))
        run = list(kl.lloyd_steps(X, X[[0, 0, 1, 2, 3]], *steps))
        assert run[-1].converged
        assert (np.diff([step.cost for step in run]) <= 0).all()


def test_modes_by_hand():
    rows = [["red", "S", 1], ["red", "M", 1], ["red", "S", 2], ["blue", "L", 3], ["blue", "L", 3]]
    fit = kl.kmodes(rows, 2, init=[["red", "M", 2], ["green", "L", 3]])
    assert fit.centers.tolist() == [["red", "S", 1], ["blue", "L", 3]]
    assert (fit.labels.tolist(), fit.cost) == ([0, 0, 0, 1, 1], 2)


def test_every_spelling_of_missing_is_one_category():
    rows = [[None], [np.nan], [float("nan")], [pd.NA], [pd.NaT], ["nan"], ["nan"]]
    fit = kl.kmodes(rows, 2, random_state=0)
    assert fit.cost == 0
    assert set(fit.centers.ravel()) == {None, "nan"}


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_modes_find_the_parties(dtype):
    model = KModes(2, random_state=0).fit(VOTES.astype(dtype))
    assert adjusted_rand_score(data.house_votes()["party"], model.labels_) > 0.45
    assert np.array_equal(model.predict(VOTES), model.labels_)
    assert model.inertia_ == -model.score(VOTES) == 1701


def test_modes_survive_shuffling():
    order = np.random.default_rng(0).permutation(len(VOTES))
    plain, shuffled = (
        kl.kmodes(X, 5, n_init=1, random_state=0) for X in (VOTES, VOTES.iloc[order])
    )
    assert np.array_equal(plain.labels[order], shuffled.labels)


def test_an_unseen_category_matches_no_centre():
    model = KModes(2, init=[["a", "x"], [None, "y"]]).fit([["a", "x"], [None, "y"]])
    assert model.transform([["new", "y"], [np.nan, "y"]]).tolist() == [[2, 1], [2, 0]]


def test_modes_work_in_a_pipeline_of_data_frames():
    pipeline = make_pipeline(SimpleImputer(strategy="most_frequent"), KModes(random_state=0))
    distances = pipeline.set_output(transform="pandas").fit_transform(VOTES.astype(object))
    assert np.array_equal(distances.to_numpy().argmin(axis=1), pipeline[-1].labels_)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (["a", "b"], {}, "one flat list"),
        ([["a", "b"], ["c"]], {}, "not all the same length"),
        ([["a", "b"], ["c", "d"]], {"init": [["a"], ["c"]]}, "rows of 2 values"),
    ],
)
def test_modes_explain_a_wrong_shape(rows, options, message):
    with pytest.raises(ValueError, match=message):
        kl.kmodes(rows, 2, **options)


def test_a_batch_moves_each_centre_to_the_mean_of_all_it_has_won():
    centers, seen, _ = learn_batch(column(4.0, 8), column(2.0, 50), np.array([6.0, 0]))
    assert (centers.tolist(), seen.tolist()) == ([[3], [50]], [8, 0])


def test_minibatch_comes_close_to_lloyd():
    quick = kl.minibatch_kmeans(BLOBS, 6, random_state=0, batch_size=200)
    assert 1 < quick.cost / kl.kmeans(BLOBS, 6, quick.centers).cost < 1.005


def test_partial_fit_learns_from_a_stream():
    model = MiniBatchKMeans(6, n_init=5, random_state=0)
    for batch in np.split(BLOBS, 60):
        model.partial_fit(batch)
    assert model.counts_.sum() == len(BLOBS)
    assert -model.score(BLOBS) < 1.005 * kl.kmeans(BLOBS, 6, random_state=0).cost


def test_bisecting_matches_scikit_learn_and_its_clusters_nest():
    five, six = (kl.bisecting_kmeans(BLOBS, k, n_init=8, random_state=0) for k in (5, 6))
    theirs = cluster.BisectingKMeans(6, n_init=8, tol=0, random_state=0).fit(BLOBS)
    assert six.cost == pytest.approx(theirs.inertia_, rel=1e-3)
    assert np.array_equal(np.where(six.labels == 5, six.splits[-1][0], six.labels), five.labels)


def test_bisecting_never_splits_identical_rows():
    X = column(*[1e9 + 0.1] * 999, 0, 1e-12, 2e-12)
    assert kl.bisecting_kmeans(X, 4, random_state=0).cost < 1e-9


def test_bisecting_takes_no_table_of_centres():
    with pytest.raises(ValueError, match="its own start"):
        kl.bisecting_kmeans(BLOBS, 2, BLOBS[:2])
