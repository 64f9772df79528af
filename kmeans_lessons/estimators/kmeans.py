"""`kmeans` as a scikit-learn estimator."""

from typing import Self

from numpy.typing import ArrayLike

from ..fit import kmeans
from .base import CenterClusterer


class KMeans(CenterClusterer):
    """k-means with ten starts, each run until no label changes (so there is no `tol`)."""

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centres. `y` is ignored."""
        X = self._read(X, fitting=True)
        return self._keep(kmeans(X, *self._settings(), weights=sample_weight))
