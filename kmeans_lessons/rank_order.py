"""Distances made of ranks: not "how far away is b?" but "how many rows are nearer to a than b?"

δ(a,b)  the Manhattan distance        R_a(b)  b's rank among a's neighbours
Each public function compares all pairs, and returns an n x n table.
"""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .inputs import Floats, as_count, as_points


def ranks_within_rows(distances: Floats) -> NDArray[np.int16]:
    """For each entry, how many in its row are smaller. Ties therefore share the lowest rank."""
    return np.array([np.sort(row).searchsorted(row) for row in distances], dtype=np.int16)


def neighbor_ranks(X: ArrayLike) -> NDArray[np.intp]:
    """R_a(b) at [a, b]: 0 for a itself and its copies, 1 for its nearest neighbour, and so on."""
    X = _few_rows(X, 5000)
    return ranks_within_rows(cdist(X, X, "cityblock")).astype(np.intp)


def rank_order_distance(X: ArrayLike) -> Floats:
    """ROD: small when the rows that a ranks ahead of b also rank well with b, and vice versa."""
    ranks = neighbor_ranks(_few_rows(X, 3000)).astype(np.int16)  # time grows as n³
    # totals[a, b] adds up R_b(x) for every x on a's list, from a as far as b
    totals = np.array([(ranks * (a <= a[:, None])).sum(axis=1, dtype=np.int32) for a in ranks])
    return (totals + totals.T) / np.minimum(ranks, ranks.T).clip(min=1)


def log_kromd(X: ArrayLike, scale_neighbor: int = 7, bandwidth: float | None = None) -> Floats:
    """The logarithm of KROMD, which still tells far pairs apart when KROMD overflows."""
    X = _few_rows(X, 5000)
    distances = cdist(X, X, "cityblock")
    ranks = ranks_within_rows(distances)
    if bandwidth is None:
        scales = local_scales(X, scale_neighbor)
    elif isinstance(bandwidth, Real) and 0 < bandwidth < np.inf:
        scales = np.full(len(X), float(bandwidth))
    else:
        raise ValueError(f"bandwidth must be a positive number or None, not {bandwidth!r}.")
    return log_kromd_of(ranks + ranks.T, distances, scales[:, None], scales)


def kromd(X: ArrayLike, scale_neighbor: int = 7, bandwidth: float | None = None) -> Floats:
    """(R_a(b) + R_b(a)) * exp(δ² / u²), where u is `bandwidth` or else u² = s_a * s_b.
    A pair too far apart for a float gets infinity."""
    with np.errstate(over="ignore"):
        return np.exp(log_kromd(X, scale_neighbor, bandwidth))


def log_kromd_of(rank_sum: NDArray, distance: Floats, s_a: Floats, s_b: Floats) -> Floats:
    """The formula itself, for any pairs whose ranks, distances and scales are known."""
    with np.errstate(divide="ignore", over="ignore"):  # a row is at KROMD 0 from itself
        return np.log(rank_sum, dtype=np.float64) + (distance / s_a) * (distance / s_b)


def local_scales(X: ArrayLike, scale_neighbor: int = 7) -> Floats:
    """s_a: how far away a's `scale_neighbor`-th nearest distinct row is, or else its last."""
    X = as_points(X)
    distinct = np.unique(X, axis=0)
    place = min(as_count(scale_neighbor, "scale_neighbor"), len(distinct) - 1)
    return KDTree(distinct).query(X, [place + 1], p=1)[0][:, 0] if place else np.ones(len(X))


def _few_rows(X: ArrayLike, most: int) -> Floats:
    X = as_points(X)
    if len(X) > most:
        raise ValueError(
            f"X has {len(X):,} rows, but this function compares every pair and takes at most "
            f"{most:,}. Pass a sample, or use estimators.KROMDClustering, which has no such limit."
        )
    return X
