"""Give each row new coordinates on a sphere, where well-linked rows sit close together.

The paper defines KROMD but not how a distance becomes "spherical data". This route is ours:
a neighbour graph, then the spectral embedding of Ng, Jordan and Weiss.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import splu

from .fit import Clustering, kmeans
from .graph import huddles, kromd_graph, nearest, pieces
from .inputs import Floats, Labels, Seed, as_count, as_k, as_points
from .threads import serial_linear_algebra


def smoothest_patterns(graph: csr_array, k: int) -> Floats:
    """The k ways to give each row a number that change least along strong links.

    They are the lowest eigenvectors of the normalised Laplacian. Solving with that matrix magnifies
    the lowest the most, so we solve again and again, with a few spare columns to speed things up.
    """
    n, root_degree = graph.shape[0], np.sqrt(graph.sum(axis=1))
    links = graph.tocoo()
    links.data = links.data / (root_degree[links.row] * root_degree[links.col])
    laplacian = eye_array(n, format="csc") * (1 + 1e-13) - links  # the 1e-13 makes it invertible
    solve = splu(laplacian, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve
    patterns = root_degree[:, None] * np.random.default_rng(0).normal(size=(n, min(k + 6, n)))
    previous = np.full(k, np.inf)
    for _ in range(50):
        patterns = np.linalg.qr(solve(patterns)).Q
        roughness, mixtures = np.linalg.eigh(patterns.T @ (laplacian @ patterns))
        if np.allclose(roughness[:k], previous, rtol=1e-3, atol=1e-14):
            break
        previous = roughness[:k]
    return patterns @ mixtures[:, :k]


def on_sphere(rows: Floats, graph: csr_array, k: int) -> tuple[Floats, Labels]:
    """Positions of length one, with k coordinates each, and which position each row takes."""
    piece = pieces(rows, graph, most=k)
    if piece.max() + 1 == k:  # the graph has already fallen apart: each piece gets its own axis
        return np.eye(k), piece
    group = huddles(graph)  # for speed, a large graph moves each huddle as one
    if group.max() < max(300, 20 * k):
        group = np.arange(len(rows))
    members = csr_array((np.ones(len(rows)), (np.arange(len(rows)), group)))
    with serial_linear_algebra():  # NumPy's threads and SciPy's would fight for the cores
        patterns = smoothest_patterns(members.T @ (graph @ members), k)
    return patterns / np.linalg.norm(patterns, axis=1, keepdims=True), group


@dataclass(frozen=True, eq=False)
class Embedding:
    """Positions on the sphere, and which of them each row takes."""

    positions: Floats
    taken: Labels = field(repr=False)  # by each row of X
    rows: Floats = field(repr=False)  # the distinct rows in the graph
    taken_by_rows: Labels = field(repr=False)

    def cluster(self, n_init: int = 10, random_state: Seed = None) -> Clustering:
        """k-means on the sphere, with a label for each row of X."""
        k, weights = self.positions.shape[1], np.bincount(self.taken)
        fit = kmeans(self.positions, k, n_init=n_init, random_state=random_state, weights=weights)
        return replace(fit, labels=fit.labels[self.taken])

    def place(self, X: Floats) -> Floats:
        """A new row goes where the nearest row in the graph went."""
        return self.positions[self.taken_by_rows[nearest(self.rows, X, 1)[1][:, 0]]]


def embed(
    X: ArrayLike,
    k: int,
    n_neighbors: int = 15,
    scale_neighbor: int = 7,
    damping: float = 4,
    max_rows: int = 5000,
    random_state: Seed = None,
) -> Embedding:
    """Embed X's distinct rows for k clusters, or a sample of them if there are over `max_rows`."""
    X = as_points(X)
    if (k := as_k(k, X)) == 1:
        everyone = np.zeros(len(X), dtype=np.intp)
        return Embedding(np.ones((1, 1)), everyone, X[:1].copy(), everyone[:1])
    rows, stand_ins, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    if len(rows) > as_count(max_rows, "max_rows", least=k):
        rng = np.random.default_rng(random_state)
        rows = rows[np.sort(rng.choice(len(rows), max_rows, replace=False, p=counts / len(X)))]
        stand_ins = nearest(rows, X, 1)[1][:, 0]
    positions, taken = on_sphere(rows, kromd_graph(rows, n_neighbors, scale_neighbor, damping), k)
    return Embedding(positions, taken[stand_ins], rows, taken)


def spherical_embedding(X: ArrayLike, k: int, random_state: Seed = None) -> Floats:
    """An n x k table in which the clusters of X, whatever their shape, are tight knots."""
    embedding = embed(X, k, random_state=random_state)
    return embedding.positions[embedding.taken]
