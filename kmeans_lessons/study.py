"""The comparisons of Khan et al. (2024), as lesson 14 and the wells benchmark run them."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.cluster import SpectralClustering
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from .choosing import ask_advisers
from .egs import EnhancedGap
from .estimators import KROMDClustering
from .fit import kmeans
from .gap import gap_statistic
from .inputs import Floats, Labels, as_points
from .lloyd import assign
from .outliers import winsorize
from .rank_order import rank_order_distance

MOST_ROD_ROWS = 900  # its time grows as n³


def prepare(table: ArrayLike, clip: bool = True, standardize: bool = True) -> Floats:
    """The first two stages: winsorize each column, then standardise it."""
    X = as_points(winsorize(table) if clip else table)
    return scale(X) if standardize else X


def plain(X: Floats, k: int) -> Labels:
    return kmeans(X, k, random_state=0).labels


def whitening(X: Floats, k: int) -> Labels:
    """Stretch every principal direction that has any spread to the same spread."""
    return plain(PCA(1 - 1e-9, whiten=True).fit_transform(X), k)


def pca(X: Floats, k: int) -> Labels:
    """Keep the principal directions that hold 90% of the variance."""
    return plain(PCA(0.9).fit_transform(X), k)


def spectral(X: Floats, k: int, affinity: str = "nearest_neighbors") -> Labels:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Graph is not fully connected")  # clear clusters do that
        model = SpectralClustering(k, affinity=affinity, n_neighbors=15, random_state=0)
        return model.fit_predict(X)


def rod(X: Floats, k: int) -> Labels:
    """Spectral clustering with neighbours by ROD. Rows left out follow the nearest one kept."""
    kept = X[:: int(np.ceil(len(X) / MOST_ROD_ROWS))]
    return spectral(rank_order_distance(kept), k, "precomputed_nearest_neighbors")[assign(X, kept)]


def kromd(X: Floats, k: int) -> Labels:
    return KROMDClustering(k, random_state=0).fit_predict(X)


METHODS: dict[str, Callable[[Floats, int], Labels]] = {
    "plain k-means": plain,
    "whitening": whitening,
    "PCA": pca,
    "spectral": spectral,
    "ROD": rod,
    "KROMD": kromd,
}


def six_opinions(X: Floats, k_max: int = 10) -> dict[str, tuple[Floats, int]]:
    """For each way to choose k, its value at each k and its vote. All read the same fits."""
    gap = gap_statistic(X, k_max, n_references=10, n_init=5, random_state=0)
    egs = EnhancedGap(gap)
    return ask_advisers(X, gap.fits) | {"gap": (gap.gap, gap.k), "EGS": (egs.egs, egs.k)}
