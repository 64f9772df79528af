"""The variants of k-means as scikit-learn estimators."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from ..bisecting import bisecting_kmeans, descend
from ..categories import as_table, categories_of, encode
from ..inputs import Floats, Labels, Seed
from ..medians import kmedians, manhattan_distances
from ..minibatch import learn_batch, minibatch_kmeans
from ..modes import kmodes, mismatches
from .base import CenterClusterer


class OtherDistance(CenterClusterer):
    """A model whose labels and cost come straight from its own `_distances`, unsquared."""

    def _labels(self, X: NDArray) -> Labels:
        return self._distances(X).argmin(axis=1)

    def _costs(self, X: NDArray) -> Floats:
        return self._distances(X).min(axis=1)


class KMedians(OtherDistance):
    """k-medians. `transform`, `score` and `inertia_` all use Manhattan distance."""

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Find the medians. `y` is ignored."""
        return self._keep(kmedians(self._read(X, fitting=True), *self._settings()))

    def _distances(self, X: NDArray) -> Floats:
        return manhattan_distances(X, self.cluster_centers_)


class KModes(OtherDistance):
    """k-modes, for categories. "Missing" is a category, and an unseen one matches no centre."""

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Find the modes. `y` is ignored."""
        return self._keep(kmodes(self._read(X, fitting=True), *self._settings()))

    def _distances(self, X: NDArray) -> Floats:
        categories = categories_of(self.cluster_centers_)
        modes = encode(self.cluster_centers_, categories)
        return mismatches(encode(X, categories), modes).astype(float)

    def _read(self, X: ArrayLike, fitting: bool = False) -> NDArray:
        if not fitting:
            check_is_fitted(self)
        if isinstance(X, np.ndarray) or issparse(X):  # refuse these in scikit-learn's words
            check_array(X, dtype=None, ensure_all_finite=False)
        table = as_table(X)
        named = X if hasattr(X, "columns") else table
        validate_data(self, named, reset=fitting, skip_check_array=True)
        return table

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags


class MiniBatchKMeans(CenterClusterer):
    """k-means from random batches. `max_iter` and `n_iter_` count batches, not passes."""

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int = 1,
        max_iter: int = 1000,
        random_state: Seed = None,
        batch_size: int = 1024,
    ) -> None:
        super().__init__(
            n_clusters, init=init, n_init=n_init, max_iter=max_iter, random_state=random_state
        )
        self.batch_size = batch_size

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Find the centres. `y` is ignored."""
        X = self._read(X, fitting=True)
        self._keep(minibatch_kmeans(X, *self._settings(), batch_size=self.batch_size))
        self.counts_ = np.bincount(self.labels_, minlength=self.n_clusters).astype(float)
        return self

    def partial_fit(self, X: ArrayLike, y: None = None) -> Self:
        """Learn from one more batch. `labels_` and `inertia_` then describe that batch."""
        if not hasattr(self, "counts_"):
            return self.fit(X)
        batch = self._read(X)
        learned = learn_batch(batch, self.cluster_centers_, self.counts_)
        self.cluster_centers_, self.counts_, self.converged_ = learned
        self.labels_, self.inertia_, self.n_iter_ = (
            self.predict(X),
            -self.score(X),
            self.n_iter_ + 1,
        )
        return self


class BisectingKMeans(CenterClusterer):
    """Bisecting k-means. `splits_` is the tree, and `predict` follows it as `fit` did."""

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        init: str = "k-means++",
        n_init: int = 1,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        super().__init__(
            n_clusters, init=init, n_init=n_init, max_iter=max_iter, random_state=random_state
        )

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Split until there are `n_clusters`. `y` is ignored."""
        fit = bisecting_kmeans(self._read(X, fitting=True), *self._settings())
        self.splits_ = fit.splits
        return self._keep(fit)

    def _labels(self, X: NDArray) -> Labels:
        return descend(X, self.splits_)
