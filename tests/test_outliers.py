"""Fences, counts, `winsorize` and `Winsorizer`."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from kmeans_lessons.estimators import KMeans, Winsorizer
from kmeans_lessons.outliers import count_outliers, fences, is_outlier, winsorize

ONE_WILD = [1, 2, 3, 4, 5, 6, 7, 8, 9, 500]
METHODS = ["iqr", "zscore", "percentile"]


@pytest.mark.parametrize("shape", [(-1,), (-1, 1)])
@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_the_wild_value_moves_to_the_fence_and_nan_stays(shape, offset):
    X = np.reshape([*ONE_WILD, np.nan, np.nan], shape) + offset
    before = X.copy()
    assert_array_equal(
        winsorize(X) - offset, np.reshape([*range(1, 10), 14.5, *[np.nan] * 2], shape)
    )
    assert_array_equal(X, before)
    assert count_outliers(X) == 1


@pytest.mark.parametrize(
    ("method", "limit", "expected"),
    [
        ("iqr", None, (-50, 150)),
        ("iqr", 0, (25, 75)),
        ("zscore", None, (50 - 3 * 850**0.5, 50 + 3 * 850**0.5)),
        ("zscore", 1, (50 - 850**0.5, 50 + 850**0.5)),
        ("percentile", None, (5, 95)),
        ("percentile", 1, (1, 99)),
    ],
)
def test_each_rule_on_0_to_100(method, limit, expected):
    fence = fences(np.arange(101), method, limit)
    assert_allclose([fence.lower[0], fence.upper[0]], expected)


def test_narrow_types_do_not_wrap_round():
    assert winsorize(np.uint8([0, 240, 244, 248, 252])).tolist() == [228, 240, 244, 248, 252]


def test_a_value_on_the_fence_is_not_an_outlier():
    assert not is_outlier([*range(1, 10), 14.5]).any()


def test_a_column_with_zero_iqr_is_left_alone_and_named():
    table = pd.DataFrame({"flag": [0] * 8 + [1, 1], "empty": np.nan, "size": ONE_WILD})
    with pytest.warns(UserWarning, match=r"\['flag', 'empty'\] left alone"):
        assert winsorize(table).max().dropna().tolist() == [1, 14.5]
    with pytest.warns(UserWarning, match="'flag'"):
        model = Winsorizer().fit(table)
    assert model.left_alone_.tolist() == [True, True, False]


def test_pandas_keeps_its_names():
    table = pd.DataFrame(
        {"a": ONE_WILD, "b": pd.array([None, *range(9)])}, index=list("qrstuvwxyz")
    )
    expected = table.astype(float).replace(500, 14.5)
    pd.testing.assert_frame_equal(winsorize(table), expected)
    pd.testing.assert_series_equal(winsorize(table["a"]), expected["a"])
    assert count_outliers(table).to_dict() == {"a": 1, "b": 0}


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from(METHODS))
def test_columns_are_separate_order_is_kept_and_only_outliers_move(seed, method):
    X = np.random.default_rng(seed).standard_cauchy((40, 3)) * [1, 10, 1000]
    clipped = winsorize(X, method)
    assert_allclose(clipped, np.column_stack([winsorize(column, method) for column in X.T]))
    assert_array_equal(clipped != X, is_outlier(X, method))
    assert (np.diff(np.take_along_axis(clipped, X.argsort(axis=0), axis=0), axis=0) >= 0).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((ONE_WILD, "tukey"), "method must be"),
        ((ONE_WILD, "iqr", -1), "0 or more"),
        ((ONE_WILD, "iqr", np.nan), "0 or more"),
        ((ONE_WILD, "percentile", 95), "below 50"),
        (([1, 2, np.inf],), "row 2, column 0"),
        ((pd.DataFrame({"name": ["a", "b"]}),), "'name' holds text"),
        (([],), "must be a table"),
        (([[1, 2], [3]],), "same length"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        winsorize(*arguments)


def test_winsorizer_clips_new_rows_to_the_fences_that_it_learnt():
    model = Winsorizer().fit(np.c_[ONE_WILD])
    assert_array_equal(
        model.transform([[-99], [3], [99], [np.nan]]), np.c_[[-3.5, 3, 14.5, np.nan]]
    )


def test_winsorizer_stops_an_outlier_from_taking_a_cluster():
    X = np.c_[[0, 1, 2, 3, 4, 20, 21, 22, 23, 24, 1000]]
    labels = make_pipeline(Winsorizer(limit=0.5), KMeans(2, random_state=0)).fit_predict(X)
    assert sorted(np.bincount(labels)) == [5, 6]


@pytest.mark.filterwarnings("ignore:Column.* left alone")
def test_winsorizer_passes_scikit_learns_checks():
    check_estimator(Winsorizer(), on_skip=None)
