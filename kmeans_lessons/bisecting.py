"""Bisecting k-means: start with one cluster, and keep splitting the costliest in two."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .fit import Clustering, kmeans
from .inputs import Floats, Labels, Seed, as_k, as_points, count_distinct

Split = tuple[int, Floats]  # the cluster that was split, and the centres of its two halves


@dataclass(frozen=True, eq=False, repr=False)
class Bisection(Clustering):
    """A clustering and its family tree: split s divides a cluster, and makes cluster s + 1."""

    splits: list[Split]


def descend(X: Floats, splits: list[Split]) -> Labels:
    """Label rows by replaying the splits. A row may not end up with its nearest centre."""
    from .accelerated import assign

    labels = np.zeros(len(X), np.intp)
    for new, (old, halves) in enumerate(splits, start=1):
        rows = np.flatnonzero(labels == old)
        labels[rows[assign(X[rows], halves) == 1]] = new
    return labels


def bisecting_kmeans(
    X: ArrayLike,
    k: int,
    init: str = "k-means++",
    n_init: int = 1,
    max_iter: int = 300,
    random_state: Seed = None,
) -> Bisection:
    """Make k clusters by k - 1 runs of 2-means, each with `n_init` starts."""
    from .accelerated import wcss

    X, rng = as_points(X), np.random.default_rng(random_state)
    k = as_k(k, X)
    if not isinstance(init, str):
        raise ValueError("Each split makes its own start, so init is 'k-means++' or 'random'.")
    if k == 1:
        return Bisection(**vars(kmeans(X, 1, init, n_init, max_iter, rng)), splits=[])
    labels, centers = np.zeros(len(X), np.intp), np.empty((k, X.shape[1]))
    costs, divisible = np.zeros(k), np.arange(k) == 0
    splits, n_iter, converged = [], 0, True
    for new in range(1, k):
        old = int(np.where(divisible, costs, -1).argmax())
        rows = np.flatnonzero(labels == old)
        points = X.take(rows, axis=0)
        fit = kmeans(points, 2, init, n_init, max_iter, rng)
        labels[rows[fit.labels == 1]], centers[[old, new]] = new, fit.centers
        for half, j in enumerate([old, new]):
            mine = fit.labels == half
            members = points.compress(mine, axis=0)
            costs[j] = wcss(members, fit.labels[mine], fit.centers)
            divisible[j] = count_distinct(members, 2) >= 2
        splits.append((old, fit.centers))
        n_iter, converged = n_iter + fit.n_iter, converged and fit.converged
    return Bisection(centers, labels, float(costs.sum()), n_iter, converged, splits)
