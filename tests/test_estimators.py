"""KMeans behaves as scikit-learn expects."""

import numpy as np
import pytest
from sklearn import cluster
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from kmeans_lessons.estimators import KMeans

IRIS = load_iris(as_frame=True).data


@parametrize_with_checks([KMeans()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_agrees_with_scikit_learn_under_weights():
    X, weights = IRIS.to_numpy(), np.random.default_rng(0).uniform(0.1, 3, len(IRIS))
    start, new = X[[0, 60, 120]], X[::7] + 0.05
    ours = KMeans(3, init=start).fit(X, sample_weight=weights)
    theirs = cluster.KMeans(3, init=start, n_init=1, tol=0).fit(X, sample_weight=weights)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert np.array_equal(ours.predict(new), theirs.predict(new))
    assert np.allclose(ours.transform(new), theirs.transform(new))
    assert ours.score(X, None, weights) == pytest.approx(theirs.score(X, None, weights))


def test_works_in_a_pipeline_of_data_frames():
    pipeline = make_pipeline(StandardScaler(), KMeans(3, random_state=0))
    distances = pipeline.set_output(transform="pandas").fit_transform(IRIS)
    assert list(distances) == ["kmeans0", "kmeans1", "kmeans2"]
    assert np.array_equal(distances.to_numpy().argmin(axis=1), pipeline.predict(IRIS))


def test_columns_in_another_order_are_refused():
    with pytest.raises(ValueError, match="same order"):
        KMeans(3).fit(IRIS).predict(IRIS.iloc[:, ::-1])


def test_a_large_offset_changes_nothing():
    X = 1.7e9 + np.array([[0], [1], [2], [10], [11], [12]])
    model = KMeans(2, random_state=0).fit(X)
    assert model.inertia_ == pytest.approx(4)
    assert np.array_equal(model.predict(X), model.labels_)
    assert model.transform(X).min(axis=1) == pytest.approx([1, 0, 1, 1, 0, 1])
