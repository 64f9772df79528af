"""Bisecting k-means: start with one cluster, and keep splitting the costliest in two."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .fit import Clustering, best_of, kmeans
from .inputs import Floats, Labels, Seed, as_count, as_k, as_points, count_distinct
from .seeding import draw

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


def halve(X: Floats, init: str, n_init: int, max_iter: int, rng: np.random.Generator) -> Clustering:
    """2-means. One centre starts on a random row, and the other on a different one."""
    from .accelerated import squares_to_own

    def run(first: int) -> Clustering:
        squares = squares_to_own(X, np.zeros(len(X), np.intp), X[[first]])
        second = draw(squares if init == "k-means++" else np.sign(squares), 1, rng)[0]
        return kmeans(X, 2, X[[first, second]], max_iter=max_iter)

    return best_of(map(run, rng.integers(len(X), size=as_count(n_init, "n_init"))))


def bisecting_kmeans(
    X: ArrayLike,
    k: int,
    init: str = "k-means++",
    n_init: int = 1,
    max_iter: int = 300,
    random_state: Seed = None,
) -> Bisection:
    """Make k clusters by k - 1 runs of 2-means, each with `n_init` starts."""
    from .accelerated import squares_to_own

    X, rng = as_points(X), np.random.default_rng(random_state)
    k = as_k(k, X)
    if not (isinstance(init, str) and init in ("k-means++", "random")):
        raise ValueError("Each split makes its own start, so init is 'k-means++' or 'random'.")
    if k == 1:
        return Bisection(**vars(kmeans(X, 1, init, n_init, max_iter, rng)), splits=[])
    labels, centers, costs = np.zeros(len(X), np.intp), np.empty((k, X.shape[1])), np.zeros(k)
    splits: list[Split] = []
    n_iter, converged = 0, True
    for new in range(1, k):
        for old in np.argsort(-costs[:new], kind="stable").tolist():
            rows = np.flatnonzero(labels == old)
            points = X.take(rows, axis=0)
            if count_distinct(points, 2) == 2:  # rounding can give identical rows a tiny cost
                break
        fit = halve(points, init, n_init, max_iter, rng)
        labels[rows[fit.labels == 1]], centers[[old, new]] = new, fit.centers
        costs[[old, new]] = np.bincount(
            fit.labels, squares_to_own(points, fit.labels, fit.centers), 2
        )
        splits.append((old, fit.centers))
        n_iter, converged = n_iter + fit.n_iter, converged and fit.converged
    return Bisection(centers, labels, float(costs.sum()), n_iter, converged, splits)
