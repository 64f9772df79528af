"""Choosing k for KROMD without arguing in a circle.

The embedding needs k, and it makes even noise look clustered, so a gap statistic run on one
embedding measures our own handiwork. Here each k gets its own embedding, and the reference sets
go through it too: whatever the embedding does to noise is subtracted.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .elbow import largest_k
from .embedding import embed
from .fit import Clustering
from .gap import Gap, box_sides, log_costs
from .inputs import Floats, Seed, as_count, as_points
from .progress import Progress, progress_bar

TIGHT_ENOUGH = 1e-3  # added to each row's cost, since separate pieces cost 0 and log 0 is infinite


def embedded_fit(X: Floats, k: int, rng: np.random.Generator) -> Clustering:
    """k-means on the embedding that was made for this k."""
    fit = embed(X, k, random_state=rng).cluster(3, rng)
    return replace(fit, cost=fit.cost + TIGHT_ENOUGH * len(X))


def kromd_gap(
    X: ArrayLike,
    k_max: int = 10,
    n_references: int = 10,
    max_rows: int = 5000,
    random_state: Seed = None,
    progress: Progress = progress_bar,
) -> Gap:
    """The gap statistic of KROMD clustering, on X or on a sample of `max_rows` of its rows.

    Its `.k` is the largest gap, which is also what `EnhancedGap(gap).k` gives.
    """
    X, rng = as_points(X), np.random.default_rng(random_state)
    rounds = range(as_count(n_references, "n_references", least=2))
    if len(X) > as_count(max_rows, "max_rows"):
        X = rng.choice(X, max_rows, replace=False)
    ks, sides = range(1, largest_k(X, as_count(k_max, "k_max")) + 1), box_sides(X, "box")
    fits = [embedded_fit(X, k, rng) for k in ks]
    noise = (rng.random(X.shape) * sides for _ in progress(rounds))
    references = [log_costs([embedded_fit(points, k, rng) for k in ks]) for points in noise]
    return Gap(fits, np.array(references), "globalmax")
