"""The neighbour graph: link each row to its nearest few, strongly where KROMD is small."""

from numbers import Real

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from .inputs import Floats, Labels, as_count
from .rank_order import log_kromd_of


def nearest(rows: Floats, X: Floats, count: int) -> tuple[Floats, Labels]:
    """For each row of X, the Manhattan distances to its `count` nearest `rows`, and which.

    `rows` must be in order of their first column, as `np.unique` leaves them.
    """
    from .compiled import manhattan_neighbors

    distances, which = np.full((len(X), count), np.inf), np.zeros((len(X), count), dtype=np.intp)
    columns = rows.T.copy()
    manhattan_neighbors(columns, X.copy(), columns[0].searchsorted(X[:, 0]), distances, which)
    return distances, which


def kromd_graph(
    rows: Floats, n_neighbors: int = 15, scale_neighbor: int = 7, damping: float = 4
) -> csr_array:
    """The weight of each link among sorted, distinct rows: (2 / KROMD)², damped where sparse."""
    n, n_neighbors = len(rows), as_count(n_neighbors, "n_neighbors")
    scale_neighbor = as_count(scale_neighbor, "scale_neighbor")
    if not (isinstance(damping, Real) and 0 <= damping <= 8):
        raise ValueError(f"damping must be a number from 0 to 8, not {damping!r}.")
    last = min(max(n_neighbors, scale_neighbor), n - 1)
    distances, neighbors = nearest(rows, rows, last + 1)  # column 0 is itself
    scales = distances[:, min(scale_neighbor, last)]

    b, d = neighbors[:, 1 : n_neighbors + 1], distances[:, 1 : n_neighbors + 1]
    a = np.arange(n)[:, None]
    # A rank counts the rows that are nearer. One beyond the end of the list counts as just beyond.
    rank_sum = np.zeros(b.shape, dtype=np.int32)
    for column in distances.T.copy():
        rank_sum += column[a] < d  # R_a(b)
        rank_sum += column.take(b) < d  # R_b(a)
    closeness = 2 * np.exp(-log_kromd_of(rank_sum, d, scales[a], scales[b]))

    # Scattered noise would bridge the gaps between clusters, so its links must count for little.
    crowding = (np.median(scales) / scales).clip(0.01, 1)
    # The two floors keep even a very distant outlier attached.
    weights = (closeness**2).clip(min=1e-9) * np.minimum(crowding[a], crowding[b]) ** damping
    links = csr_array((weights.ravel(), (a.repeat(b.shape[1]), b.ravel())), shape=(n, n))
    return links.maximum(links.T)


def pieces(rows: Floats, graph: csr_array, most: int) -> Labels:
    """Which unconnected piece each row is in. While too many, the smallest joins its nearest."""
    count, piece = connected_components(graph, directed=False)
    for _ in range(count - most):
        names, sizes = np.unique(piece, return_counts=True)
        inside = piece == names[sizes.argmin()]
        gaps, others = nearest(rows[~inside], rows[inside], 1)
        piece[inside] = piece[~inside][others.flat[gaps.argmin()]]
    return np.unique(piece, return_inverse=True)[1]


def huddles(graph: csr_array) -> Labels:
    """Group the rows in threes and fours, by keeping only each row's strongest link."""
    tie_breakers = 1 + 1e-9 * np.random.default_rng(0).random(graph.shape[0])
    weights, strongest = graph.data * tie_breakers[graph.indices], graph.copy()
    largest = np.maximum.reduceat(weights, graph.indptr[:-1])
    strongest.data = weights == largest.repeat(np.diff(graph.indptr))
    strongest.eliminate_zeros()
    return connected_components(strongest, directed=False)[1]
