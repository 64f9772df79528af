"""The neighbour graph: link each row to its nearest few, strongly where KROMD is small."""

from numbers import Real

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from .inputs import Floats, Labels, as_count
from .rank_order import log_kromd_of


def kromd_graph(
    rows: Floats, n_neighbors: int = 15, scale_neighbor: int = 7, damping: float = 4
) -> csr_array:
    """The weight of each link between distinct rows: (2 / KROMD)², damped in sparse places."""
    n, n_neighbors = len(rows), as_count(n_neighbors, "n_neighbors")
    scale_neighbor = as_count(scale_neighbor, "scale_neighbor")
    if not (isinstance(damping, Real) and 0 <= damping <= 8):
        raise ValueError(f"damping must be a number from 0 to 8, not {damping!r}.")
    last = min(max(n_neighbors, scale_neighbor), n - 1)
    distances, neighbors = KDTree(rows).query(rows, range(1, last + 2), p=1)  # column 0 is itself
    scales = distances[:, min(scale_neighbor, last)]

    b, d = neighbors[:, 1 : n_neighbors + 1], distances[:, 1 : n_neighbors + 1]
    a = np.broadcast_to(np.arange(n)[:, None], b.shape)
    # A rank counts the rows that are nearer. One beyond the end of the list counts as just beyond.
    rank_sum = sum((column[a] < d).astype(int) + (column[b] < d) for column in distances.T)
    closeness = 2 * np.exp(-log_kromd_of(rank_sum, d, scales[a], scales[b]))

    # Scattered noise would bridge the gaps between clusters, so its links must count for little.
    crowding = (np.median(scales) / scales).clip(0.01, 1)
    # The two floors keep even a very distant outlier attached.
    weights = (closeness**2).clip(min=1e-9) * np.minimum(crowding[a], crowding[b]) ** damping
    links = csr_array((weights.ravel(), (a.ravel(), b.ravel())), shape=(n, n))
    return links.maximum(links.T)


def pieces(rows: Floats, graph: csr_array, most: int) -> Labels:
    """Which unconnected piece each row is in. While too many, the smallest joins its nearest."""
    count, piece = connected_components(graph, directed=False)
    for _ in range(count - most):
        names, sizes = np.unique(piece, return_counts=True)
        inside = piece == names[sizes.argmin()]
        gaps, nearest = KDTree(rows[~inside]).query(rows[inside], p=1)
        piece[inside] = piece[~inside][nearest[gaps.argmin()]]
    return np.unique(piece, return_inverse=True)[1]
