"""Mini-batch k-means: learn the centres from small random batches, not from every row."""

import numpy as np
from numpy.typing import ArrayLike

from .fit import Clustering, best_of, kmeans
from .inputs import Floats, Seed, as_count, as_k, as_points, count_distinct

SETTLED = 1e-5  # stop when a batch moves the centres by this fraction of its own cost


def learn_batch(batch: Floats, centers: Floats, seen: Floats) -> tuple[Floats, Floats, bool]:
    """Keep each centre at the mean of all the rows it has ever won; `seen` counts them.

    Returns the new centres, the new counts, and whether the centres have settled.
    """
    from .accelerated import RunningUpdate, assign, wcss

    k, labels = len(centers), assign(batch, centers)
    won = np.bincount(labels, minlength=k)
    means = RunningUpdate(batch, k, np.ones(len(batch)))(batch, labels, k)
    share = won / np.maximum(seen + won, 1)  # how much of a centre's experience is this batch
    moves = np.where(won[:, None], means - centers, 0) * share[:, None]
    settled = won @ (moves**2).sum(axis=1) <= SETTLED * wcss(batch, labels, centers)
    return centers + moves, seen + won, bool(settled)


def minibatch_kmeans(
    X: ArrayLike,
    k: int,
    init: str | ArrayLike = "k-means++",
    n_init: int = 1,
    max_iter: int = 1000,
    random_state: Seed = None,
    batch_size: int = 1024,
) -> Clustering:
    """Start from k-means on a sample, then learn from up to `max_iter` random batches.

    A table that fits in one batch simply gets Lloyd's algorithm.
    """
    from .accelerated import assign, wcss

    X, rng = as_points(X), np.random.default_rng(random_state)
    k, max_iter = as_k(k, X), as_count(max_iter, "max_iter")
    if as_count(batch_size, "batch_size") >= len(X):
        return kmeans(X, k, init, n_init, max_iter, rng)
    sample = X[rng.integers(len(X), size=max(batch_size, 30 * k))]
    if count_distinct(sample, k) < k:
        sample = X
    centers, seen = kmeans(sample, k, init, n_init, random_state=rng).centers, np.zeros(k)
    n_iter, settled = 0, False
    while n_iter < max_iter and not settled:
        batch = X.take(rng.integers(len(X), size=batch_size), axis=0)
        centers, seen, settled = learn_batch(batch, centers, seen)
        n_iter += 1
    labels = assign(X, centers)
    if not np.bincount(labels, minlength=k).all():  # only the whole table can refill a cluster
        return kmeans(X, k, centers)
    return best_of([Clustering(centers, labels, wcss(X, labels, centers), n_iter, settled)])
