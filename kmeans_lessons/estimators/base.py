"""What the estimators share: reading X, and everything that follows from a table of centres."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted, validate_data

from ..fit import Clustering
from ..inputs import Floats, Labels, as_points, as_weights
from ..lloyd import assign, squared_distances, wcss


def read(estimator: BaseEstimator, X: Any, fitting: bool, allow_nan: bool = False) -> Floats:
    """X as points, with its columns remembered when fitting and compared afterwards."""
    if not fitting:
        check_is_fitted(estimator)
    try:
        points = as_points(X, allow_nan=allow_nan)
    except ValueError:
        if not hasattr(X, "columns"):  # sparse, complex or empty: refuse in scikit-learn's words
            validate_data(estimator, X, reset=fitting, dtype=_dtype(X), ensure_all_finite=False)
        raise
    validate_data(estimator, X if hasattr(X, "columns") else points, reset=fitting,
                  skip_check_array=True)  # fmt: skip
    return points


def _dtype(X: Any) -> str | None:
    """Text is left for `as_points` to describe, since it names the column."""
    return "numeric" if getattr(X, "dtype", None) == np.dtype(object) else None


class CenterClusterer(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator
):
    """A model that is a table of centres. A subclass fits, and hands the result to `_keep`."""

    def _keep(self, fit: Clustering) -> Self:
        self.cluster_centers_, self.labels_, self.inertia_ = fit.centers, fit.labels, fit.cost
        self.n_iter_, self.converged_ = fit.n_iter, fit.converged
        self._n_features_out = len(fit.centers)
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The nearest centre to each row."""
        return assign(read(self, X, fitting=False), self.cluster_centers_)

    def transform(self, X: ArrayLike) -> Floats:
        """The distance from each row to each centre."""
        return np.sqrt(squared_distances(read(self, X, fitting=False), self.cluster_centers_))

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the WCSS of X, so that higher is better."""
        X, centers = read(self, X, fitting=False), self.cluster_centers_
        weights = None if sample_weight is None else as_weights(sample_weight, X)
        return -wcss(X, assign(X, centers), centers, weights)
