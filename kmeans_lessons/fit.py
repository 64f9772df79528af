"""A whole fit: start several times, run Lloyd's algorithm from each, and keep the best."""

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, Labels, Seed, as_centers, as_count, as_k, as_points, as_weights
from .lloyd import Step, assign, lloyd_steps
from .seeding import random_centers


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """The end of a run. `n_iter` counts its updates; the other fields belong together."""

    centers: Floats
    labels: Labels
    cost: float
    n_iter: int
    converged: bool

    def __repr__(self) -> str:
        ending = "converged" if self.converged else "stopped at max_iter, not converged,"
        sizes = np.bincount(self.labels, minlength=len(self.centers))
        rows = [
            f"{j:7} {size:7}  " + np.array2string(center, precision=3, threshold=6, edgeitems=2)
            for j, (size, center) in enumerate(zip(sizes, self.centers, strict=True))
        ]
        title = f"Cost {self.cost:,.6g}, {ending} after {self.n_iter} update(s)"
        return "\n".join([title, "cluster  points  centre", *rows])


def finish(steps: Iterator[Step]) -> Clustering:
    """Run to the last step and keep it."""
    n_iter, last = deque(enumerate(steps), maxlen=1).pop()
    return Clustering(last.centers, last.labels, last.cost, n_iter, last.converged)


def starts(
    X: Floats, k: int, init: str | ArrayLike, n_init: int, seed: Seed, weights: Floats | None
) -> list[Floats]:
    """The starting centres of each run: `n_init` draws, or the one table that was given."""
    from .accelerated import kmeans_plus_plus

    n_init = as_count(n_init, "n_init")
    if not isinstance(init, str):
        centers = as_centers(init, X)
        if len(centers) != k:
            raise ValueError(f"init holds {len(centers)} centres, but k is {k}.")
        return [centers]
    seedings: dict[str, Callable[..., Floats]] = {
        "k-means++": kmeans_plus_plus,
        "random": random_centers,
    }
    if init not in seedings:
        raise ValueError(f"init must be 'k-means++', 'random' or a table of centres, not {init!r}.")
    # Drawing from rows sorted by distance from the mean gives a seed the same
    # starts however the table is shuffled, shifted or rotated.
    order = ((X - np.average(X, axis=0, weights=weights)) ** 2).sum(axis=1).argsort(kind="stable")
    X, weights = np.asfortranarray(X[order]), np.ones(len(X)) if weights is None else weights[order]
    rng = np.random.default_rng(seed)
    return [seedings[init](X, k, rng, weights) for _ in range(n_init)]


def best_of(runs: Iterator[Clustering]) -> Clustering:
    """The run with the lowest cost; the earliest, if only rounding tells them apart."""
    best = next(runs)
    for run in runs:
        if run.cost < best.cost * (1 - 1e-10):
            best = run
    if not best.converged:
        message = f"Labels were still changing after {best.n_iter} updates. Raise max_iter."
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return best


def kmeans(
    X: ArrayLike,
    k: int,
    init: str | ArrayLike = "k-means++",
    n_init: int = 10,
    max_iter: int = 300,
    random_state: Seed = None,
    weights: ArrayLike | None = None,
) -> Clustering:
    """Group the rows of X into k clusters, keeping the best of `n_init` starts."""
    X = as_points(X)
    weights = None if weights is None else as_weights(weights, X)
    if weights is not None and not weights.all():  # weightless rows get a label, but no say
        kept = weights > 0
        fit = kmeans(X[kept], k, init, n_init, max_iter, random_state, weights[kept])
        return Clustering(fit.centers, assign(X, fit.centers), fit.cost, fit.n_iter, fit.converged)
    from . import accelerated  # here, so that only a whole fit waits for Numba

    k, counts = as_k(k, X), np.ones(len(X)) if weights is None else np.ascontiguousarray(weights)

    def run(centers: Floats) -> Clustering:
        nearest, mean = accelerated.BoundedAssign(), accelerated.RunningUpdate(X, k, counts)
        cost = partial(accelerated.wcss, weights=counts)
        return finish(lloyd_steps(X, centers, nearest, mean, cost, max_iter))

    return best_of(map(run, starts(X, k, init, n_init, random_state, weights)))
