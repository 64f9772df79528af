"""`kmeans` as a scikit-learn estimator."""

from typing import Self

from numpy.typing import ArrayLike

from ..fit import kmeans
from ..inputs import Seed
from .base import CenterClusterer, read


class KMeans(CenterClusterer):
    """k-means with ten starts, each run until no label changes (so there is no `tol`)."""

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

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centres. `y` is ignored."""
        X = read(self, X, fitting=True)
        settings = self.init, self.n_init, self.max_iter, self.random_state
        return self._keep(kmeans(X, self.n_clusters, *settings, weights=sample_weight))
