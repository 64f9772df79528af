"""Give each row new coordinates on a sphere, where well-linked rows sit close together.

The paper defines KROMD but not how a distance becomes "spherical data". This route is ours:
a neighbour graph, then the spectral embedding of Ng, Jordan and Weiss.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from .graph import kromd_graph, pieces
from .inputs import Floats, Labels, Seed, as_count, as_k, as_points


def smoothest_patterns(graph: csr_array, k: int) -> Floats:
    """The k ways to give each row a number that change least along strong links.

    They are the lowest eigenvectors of the normalised Laplacian. Solving with that matrix magnifies
    the lowest the most, so we solve again and again, with a few spare columns to speed things up.
    """
    n, root_degree = graph.shape[0], np.sqrt(graph.sum(axis=1))
    laplacian = eye_array(n) - diags_array(1 / root_degree) @ graph @ diags_array(1 / root_degree)
    invertible = (laplacian + 1e-13 * eye_array(n)).tocsc()
    solve = splu(invertible, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve
    patterns = root_degree[:, None] * np.random.default_rng(0).normal(size=(n, min(k + 6, n)))
    previous = np.full(k, np.inf)
    for _ in range(50):
        patterns = np.linalg.qr(solve(patterns)).Q
        roughness, mixtures = np.linalg.eigh(patterns.T @ (laplacian @ patterns))
        if np.allclose(roughness[:k], previous, rtol=1e-3, atol=1e-14):
            break
        previous = roughness[:k]
    return patterns @ mixtures[:, :k]


def on_sphere(rows: Floats, graph: csr_array, k: int) -> Floats:
    """k coordinates for each row, scaled to length one."""
    piece = pieces(rows, graph, most=k)
    if piece.max() + 1 == k:  # the graph has already fallen apart: each piece gets its own axis
        return np.eye(k)[piece]
    patterns = smoothest_patterns(graph, k)
    return patterns / np.linalg.norm(patterns, axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Embedding:
    """The distinct rows that were embedded, their `positions`, and which one stands for each row."""

    rows: Floats = field(repr=False)
    positions: Floats
    stand_ins: Labels = field(repr=False)

    def place(self, X: Floats) -> Floats:
        """Any row goes where the nearest embedded row went."""
        return self.positions[nearest_row(self.rows, X)]


def nearest_row(rows: Floats, X: Floats) -> Labels:
    """For each row of X, the number of the nearest of `rows` by Manhattan distance."""
    return KDTree(rows).query(X, p=1, workers=-1)[1]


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
    k = as_k(k, X)
    rows, stand_ins, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    if len(rows) > as_count(max_rows, "max_rows", least=max(k, 2)):
        rng = np.random.default_rng(random_state)
        sample = rng.choice(rows, max_rows, replace=False, p=counts / len(X))
        rows, stand_ins = sample, nearest_row(sample, rows)[stand_ins]
    if len(rows) == 1:
        return Embedding(rows, np.ones((1, 1)), stand_ins)
    graph = kromd_graph(rows, n_neighbors, scale_neighbor, damping)
    return Embedding(rows, on_sphere(rows, graph, k), stand_ins)


def spherical_embedding(X: ArrayLike, k: int, random_state: Seed = None) -> Floats:
    """An n x k table in which the clusters of X, whatever their shape, are tight knots."""
    embedding = embed(X, k, random_state=random_state)
    return embedding.positions[embedding.stand_ins]
