"""k-medians: Lloyd's loop with Manhattan distance and medians, which outliers barely move."""

import numpy as np
from numpy.typing import ArrayLike

from .fit import Clustering, best_of, finish, starts
from .inputs import Floats, Labels, Seed, as_centers, as_k, as_labels, as_points
from .lloyd import lloyd_steps, refill_empty


def manhattan_distances(X: Floats, centers: Floats) -> Floats:
    """The n x k table of Manhattan distances from each point to each centre."""
    return np.column_stack([np.abs(X - center).sum(axis=1) for center in centers])


def assign_manhattan(X: ArrayLike, centers: ArrayLike) -> Labels:
    """Label each point with its nearest centre by Manhattan distance."""
    X = as_points(X)
    return manhattan_distances(X, as_centers(centers, X)).argmin(axis=1)


def update_medians(X: ArrayLike, labels: ArrayLike, k: int) -> Floats:
    """Put each centre at the median of its points, column by column."""
    X = as_points(X)
    labels = as_labels(labels, X, k)
    centers = np.zeros((k, X.shape[1]))
    for j in np.unique(labels):
        centers[j] = np.median(X[labels == j], axis=0)
    refilled = refill_empty(X, labels, centers)
    return centers if refilled is labels else update_medians(X, refilled, k)


def manhattan_cost(X: ArrayLike, labels: ArrayLike, centers: ArrayLike) -> float:
    """Every point's Manhattan distance to its centre, added up."""
    X = as_points(X)
    centers = as_centers(centers, X)
    return float(np.abs(X - centers[as_labels(labels, X, len(centers))]).sum())


def kmedians(
    X: ArrayLike,
    k: int,
    init: str | ArrayLike = "k-means++",
    n_init: int = 10,
    max_iter: int = 300,
    random_state: Seed = None,
) -> Clustering:
    """Group the rows of X around k medians. The cost is a sum of Manhattan distances."""
    X = as_points(X)
    return best_of(
        finish(lloyd_steps(X, start(), assign_manhattan, update_medians, manhattan_cost, max_iter))
        for start in starts(
            X, as_k(k, X), init, n_init, random_state, distances=manhattan_distances
        )
    )
