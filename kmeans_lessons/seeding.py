"""Where to start: k rows chosen at random, or spread out by k-means++."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, Labels, Seed, as_count, as_k, as_points, as_weights
from .lloyd import squared_distances


def draw(chances: Floats, size: int, rng: np.random.Generator) -> Labels:
    """Draw row numbers, each with probability proportional to its entry in `chances`."""
    running_total = chances.cumsum()
    return running_total.searchsorted(rng.random(size) * running_total[-1], side="right")


def random_centers(
    X: ArrayLike, k: int, random_state: Seed = None, weights: ArrayLike | None = None
) -> Floats:
    """Choose k different points at random."""
    X, rng = as_points(X), np.random.default_rng(random_state)
    chances = np.ones(len(X)) if weights is None else as_weights(weights, X)
    centers = []
    for _ in range(as_k(k, X[chances > 0])):
        centers.append(X[draw(chances, 1, rng)[0]])
        chances = chances * (centers[-1] != X).any(axis=1)
    return np.array(centers)


def kmeans_plus_plus(
    X: ArrayLike,
    k: int,
    random_state: Seed = None,
    weights: ArrayLike | None = None,
    n_candidates: int = 1,
    distances: Callable[[Floats, Floats], Floats] = squared_distances,
) -> Floats:
    """Draw each new centre with probability proportional to D², the squared distance to the
    nearest centre so far. The greedy form draws several candidates and keeps the best."""
    X, rng = as_points(X), np.random.default_rng(random_state)
    weights = np.ones(len(X)) if weights is None else as_weights(weights, X)
    rows = [draw(weights, 1, rng)[0]]
    nearest = distances(X, X[rows])[:, 0]
    for _ in range(as_k(k, X[weights > 0]) - 1):
        candidates = draw(weights * nearest, as_count(n_candidates, "n_candidates"), rng)
        outcomes = np.minimum(nearest[:, None], distances(X, X[candidates]))
        best = (weights @ outcomes).argmin()
        rows.append(candidates[best])
        nearest = outcomes[:, best]
    return X[rows]


def greedy_candidates(k: int) -> int:
    """How many candidates a fit draws for each centre, as scikit-learn does."""
    return 2 + int(np.log(k))
