"""Fit every k in turn, and find where the curve of costs bends."""

import numpy as np
from numpy.typing import ArrayLike

from .fit import Clustering, kmeans
from .inputs import Floats, Seed, as_count, as_points, count_distinct
from .progress import Progress, progress_bar


def sweep(
    X: ArrayLike,
    k_max: int = 10,
    n_init: int = 10,
    random_state: Seed = None,
    progress: Progress = progress_bar,
) -> list[Clustering]:
    """The best fit for k = 1, 2, ... up to `k_max`, or as far as X has rows to go."""
    X, rng = as_points(X), np.random.default_rng(random_state)
    ks = range(1, largest_k(X, as_count(k_max, "k_max")) + 1)
    return [kmeans(X, k, n_init=n_init, random_state=rng) for k in progress(ks)]


def largest_k(X: Floats, k_max: int) -> int:
    """A centre on every distinct row costs nothing, which is news only if rows mostly repeat."""
    distinct = count_distinct(X, enough=k_max + 1)
    return min(k_max, distinct if 2 * distinct <= len(X) else max(distinct - 1, 1))


def elbow(costs: ArrayLike) -> int:
    """The k whose cost lies farthest below the straight line from the first cost to the last.

    `costs` is the WCSS for k = 1, 2, 3, ... Any curve that sags has such a k, clusters or not.
    """
    if np.ndim(costs) != 1:
        raise ValueError(
            "elbow takes a flat list of costs for k = 1, 2, 3, ..., "
            "such as [fit.cost for fit in sweep(X)]."
        )
    costs = np.asarray(costs, dtype=np.float64)
    if not (len(costs) and np.isfinite(costs).all()):
        raise ValueError("elbow needs a finite cost for every k, starting at k = 1.")
    line = np.linspace(costs[0], costs[-1], len(costs))
    return int((line - costs).argmax()) + 1
