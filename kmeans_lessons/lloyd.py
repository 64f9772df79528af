"""Lloyd's algorithm: assign each point to its nearest centre, move each centre to its mean, repeat.

X        the points, an n x d table        centers  a k x d table
labels   each point's cluster, 0 to k - 1  weights  how many times each point counts (optional)
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, Labels, as_centers, as_count, as_k, as_labels, as_points


def squared_distances(X: ArrayLike, centers: ArrayLike) -> Floats:
    """The n x k table of squared distances from each point to each centre."""
    X = as_points(X)
    return np.column_stack([((X - center) ** 2).sum(axis=1) for center in as_centers(centers, X)])


def assign(X: ArrayLike, centers: ArrayLike) -> Labels:
    """Label each point with its nearest centre. A tie goes to the lowest label."""
    return squared_distances(X, centers).argmin(axis=1)


def update(X: ArrayLike, labels: ArrayLike, k: int, weights: Floats | None = None) -> Floats:
    """Put each centre at the mean of its points."""
    X = as_points(X)
    labels = as_labels(labels, X, k)
    centers = np.zeros((k, X.shape[1]))
    for j in np.unique(labels):
        mine = labels == j
        centers[j] = np.average(X[mine], axis=0, weights=None if weights is None else weights[mine])
    refilled = refill_empty(X, labels, centers)
    return centers if refilled is labels else update(X, refilled, k, weights)


def wcss(
    X: ArrayLike, labels: ArrayLike, centers: ArrayLike, weights: Floats | None = None
) -> float:
    """The within-cluster sum of squares: every point's squared distance to its centre, added up."""
    X = as_points(X)
    centers = as_centers(centers, X)
    squares = ((X - centers[as_labels(labels, X, len(centers))]) ** 2).sum(axis=1)
    return float(squares.sum() if weights is None else squares @ weights)


def refill_empty(X: Floats, labels: Labels, centers: Floats) -> Labels:
    """Give each empty cluster the point that is farthest from its own centre."""
    k = len(centers)
    for some in (labels[::37], labels):  # a sample usually shows that no cluster is empty
        if np.count_nonzero(np.bincount(some)) == k:
            return labels
    as_k(k, X)
    labels = labels.copy()
    squares = ((X - centers[labels]) ** 2).sum(axis=1)
    for empty in np.setdiff1d(range(k), labels):
        has_company = np.bincount(labels)[labels] > 1  # never empty one cluster to fill another
        labels[np.where(has_company, squares, -1).argmax()] = empty
    return labels


@dataclass(frozen=True, eq=False)
class Step:
    """One moment of a run: the centres, and the labels that they give the points."""

    centers: Floats
    labels: Labels = field(repr=False)
    converged: bool
    measure: Callable[[Labels, Floats], float] = field(repr=False)

    @cached_property
    def cost(self) -> float:
        """The cost of these labels and centres, worked out only if someone asks."""
        return self.measure(self.labels, self.centers)


def lloyd_steps(
    X: ArrayLike,
    centers: ArrayLike,
    assign: Callable[[Floats, Floats], ArrayLike] = assign,
    update: Callable[[Floats, Labels, int], ArrayLike] = update,
    cost: Callable[[Floats, Labels, Floats], float] = wcss,
    max_iter: int = 300,
) -> Iterator[Step]:
    """Yield the start, then a step after each update, until no label changes or `max_iter`."""
    X = as_points(X)
    centers = as_centers(centers, X).copy()
    k, measure = as_k(len(centers), X), partial(cost, X)

    labels = np.asarray(assign(X, centers))
    yield Step(centers, labels, False, measure)
    for _ in range(as_count(max_iter, "max_iter")):
        previous = refill_empty(X, labels, centers)
        centers = np.asarray(update(X, previous, k))
        labels = np.asarray(assign(X, centers))
        converged = np.array_equal(labels, previous)
        yield Step(centers, labels, converged, measure)
        if converged:
            return
