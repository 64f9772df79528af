"""What the estimators share: reading X, and everything that follows from a table of centres."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted, validate_data

from ..fit import Clustering
from ..inputs import Floats, Labels, Seed, as_centers, as_points, as_weights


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

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def _settings(self) -> tuple[int, Any, int, int, Seed]:
        return self.n_clusters, self.init, self.n_init, self.max_iter, self.random_state

    def _keep(self, fit: Clustering) -> Self:
        self.cluster_centers_, self.labels_, self.inertia_ = fit.centers, fit.labels, fit.cost
        self.n_iter_, self.converged_ = fit.n_iter, fit.converged
        self._n_features_out = len(fit.centers)
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The cluster of each row."""
        return self._labels(self._read(X))

    def transform(self, X: ArrayLike) -> Floats:
        """The distance from each row to each centre."""
        return self._distances(self._read(X))

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the cost of X, so that higher is better."""
        costs = self._costs(self._read(X))
        return -float(
            costs.sum() if sample_weight is None else costs @ as_weights(sample_weight, costs)
        )

    def _read(self, X: ArrayLike, fitting: bool = False) -> NDArray:
        return read(self, X, fitting)

    def _labels(self, X: NDArray) -> Labels:
        from ..accelerated import assign

        return assign(X, as_centers(self.cluster_centers_, X))

    def _distances(self, X: NDArray) -> Floats:
        return cdist(X, self.cluster_centers_)

    def _costs(self, X: NDArray) -> Floats:
        return ((X - self.cluster_centers_[self._labels(X)]) ** 2).sum(axis=1)
