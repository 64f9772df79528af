"""Bad input gets an error that names its cause."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import kmeans_lessons as kl
from kmeans_lessons.estimators import KMeans

X = [[0, 0], [1, 0], [5, 5]]
FITS = [lambda X, k: kl.kmeans(X, k), lambda X, k: KMeans(k).fit(X), kl.kmeans_plus_plus]


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize(
    ("table", "k", "message"),
    [
        ([1, 2, 3], 2, "reshape"),
        (np.zeros((2, 2, 2)), 2, r"shape \(2, 2, 2\)|dim 3"),
        ([[1, 2], [3]], 1, "same length|inhomogeneous"),
        ([[1, 2], [3, np.nan]], 1, r"NaN\) at row 1, column 1"),
        (np.ma.masked_equal([[1, 2], [3, -999]], -999), 1, r"NaN\) at row 1, column 1"),
        ([[1, 2], [-np.inf, 4]], 1, "inf.* at row 1, column 0"),
        ([[1, 2], [3, 1e200]], 1, "too large"),
        ([[1e-170], [5e-170]], 2, "too small"),
        (pd.DataFrame({"age": [1, 2], "town": ["Ayr", "Ely"]}), 1, "column 'town' holds text"),
        (pd.DataFrame({"a": [1.0, 2], "b": pd.array([1, None])}), 1, "row 1, column 'b'"),
        (pd.DataFrame({"a": [1], "day": pd.to_datetime(["2020-01-01"])}), 1, "column 'day'"),
        ([[1, "a"], [2, "b"]], 1, "column 1 holds text"),
        (X, 0, "whole number, 1 or more, not 0"),
        (X, 2.5, "whole number"),
        (X, "2", "not '2'"),
        (X, True, "not True"),
        (X, 4, "only 3 distinct rows"),
        ([[1], [1], [1], [5], [5], [5]], 3, "only 2 distinct rows"),
        ([[0.0], [-0.0]], 2, "only 1 distinct row"),
    ],
)
def test_a_fit_refuses(fit, table, k, message):
    with pytest.raises(ValueError, match=message):
        fit(table, k)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kl.assign(X, [[0, 0, 0]]), "X has 2 columns but centers has 3"),
        (lambda: kl.assign(X, [0, 0]), r"pass \[centers\]"),
        (lambda: kl.update(X, [0, 1], 2), "each of the 3 rows"),
        (lambda: kl.update(X, [0, 1, 2], 2), "from 0 to 1, but labels holds 2"),
        (lambda: kl.wcss(X, [0, -1, 0], X), "holds -1"),
        (lambda: kl.wcss(X, [0, 0.5, 0], X), "holds 0.5"),
        (lambda: kl.kmeans(X, 2, init="best"), "init must be"),
        (lambda: kl.kmeans(X, 2, init=X), "3 centres, but k is 2"),
        (lambda: kl.kmeans(csr_array(X), 2), r"sparse matrix. Pass X.toarray\(\)"),
        (lambda: kl.kmeans(X, 2, n_init=0), "n_init"),
        (lambda: kl.kmeans(X, 2, weights=[1, -1, 1]), "not negative"),
    ],
)
def test_other_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
