"""The KROMD embedding followed by k-means, as a scikit-learn estimator."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)

from ..embedding import embed
from ..inputs import Floats, Labels, Seed
from ..lloyd import assign
from .base import read


class KROMDClustering(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator
):
    """Clusters of any shape: k-means on a spherical embedding of the KROMD neighbour graph.

    `embedding_`, `cluster_centers_` and `transform` are all on that sphere, not in X's units.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        n_neighbors: int = 15,
        scale_neighbor: int = 7,
        damping: float = 4,
        max_rows: int = 5000,
        n_init: int = 10,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.scale_neighbor = scale_neighbor
        self.damping = damping
        self.max_rows = max_rows
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Embed the rows and cluster them there. `y` is ignored."""
        X, k = read(self, X, fitting=True), self.n_clusters
        rng = np.random.default_rng(self.random_state)
        settings = self.n_neighbors, self.scale_neighbor, self.damping, self.max_rows
        self._embedded = embed(X, k, *settings, rng)
        fit = self._embedded.cluster(self.n_init, rng)
        self.embedding_, self.labels_ = self._embedded.positions[self._embedded.taken], fit.labels
        self.cluster_centers_, self._n_features_out = fit.centers, k
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Each row's position on the sphere: that of the nearest row that was embedded."""
        X = read(self, X, fitting=False)
        return self._embedded.place(X)

    def predict(self, X: ArrayLike) -> Labels:
        """The cluster of the nearest row that was embedded."""
        X = read(self, X, fitting=False)
        return assign(self._embedded.place(X), self.cluster_centers_)
