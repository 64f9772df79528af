"""A whole fit: start several times, run Lloyd's algorithm from each, and keep the best."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, Labels, Seed, as_centers, as_count, as_k, as_points, as_weights
from .lloyd import Step, lloyd_steps
from .seeding import greedy_candidates, kmeans_plus_plus, random_centers
from .threads import side_by_side

WORTH_THREADS = 50_000  # numbers in X; with fewer, passing work between threads costs more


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
        updates = f"{self.n_iter} update{'s' * (self.n_iter != 1)}"
        title = f"Cost {self.cost:,.6g}, {ending} after {updates}"
        return "\n".join([title, "cluster  points  centre", *rows])


def finish(steps: Iterator[Step]) -> Clustering:
    """Run to the last step and keep it."""
    n_iter, last = deque(enumerate(steps), maxlen=1).pop()
    return Clustering(last.centers, last.labels, last.cost, n_iter, last.converged)


def starts(
    X: Floats,
    k: int,
    init: str | ArrayLike,
    n_init: int,
    random_state: Seed,
    weights: Floats | None = None,
    distances: Callable[[Floats, Floats], Floats] | None = None,
) -> list[Callable[[], Floats]]:
    """For each run, a function that gives its start: `n_init` draws, or the one table given."""
    n_init = as_count(n_init, "n_init")
    if not isinstance(init, str):
        centers = as_centers(init, X)
        if len(centers) != k:
            raise ValueError(f"init holds {len(centers)} centres, but k is {k}.")
        return [lambda: centers]
    if init not in ("k-means++", "random"):
        raise ValueError(f"init must be 'k-means++', 'random' or a table of centres, not {init!r}.")
    seeds = np.random.default_rng(random_state).integers(2**63, size=n_init if k > 1 else 1)
    weights = np.ones(len(X)) if weights is None else weights
    order = outwards(X, weights)
    seeding: Callable[[int, Seed], Floats]
    if init == "random":
        seeding = partial(random_centers, X[order], weights=weights[order])
    elif distances:
        greedy = partial(kmeans_plus_plus, n_candidates=greedy_candidates(k), distances=distances)
        seeding = partial(greedy, X[order], weights=weights[order])
    else:
        from .accelerated import GreedySeeding

        seeding = GreedySeeding(X, weights, order)
    return [partial(seeding, k, seed) for seed in seeds]


def outwards(X: Floats, weights: Floats) -> Labels:
    """The rows in order of distance from the mean. Drawing from them in this order gives a seed
    the same starts however the table is shuffled, shifted or rotated."""
    offsets = X - np.einsum("i,if->f", weights, X) / weights.sum()
    return np.einsum("if,if->i", offsets, offsets).argsort(kind="stable")


def best_of(runs: Iterable[Clustering]) -> Clustering:
    """The run with the lowest cost; the earliest, if only rounding tells them apart."""
    runs = iter(runs)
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
    from . import accelerated  # here, so that only a whole fit waits for Numba

    X = as_points(X)
    counts = np.ones(len(X)) if weights is None else as_weights(weights, X)
    if not counts.all():  # weightless rows get a label, but no say
        fit = kmeans(X[counts > 0], k, init, n_init, max_iter, random_state, counts[counts > 0])
        return replace(fit, labels=accelerated.assign(X, fit.centers))
    k = as_k(k, X)
    runs = starts(X, k, init, n_init, random_state, counts)

    def run(start: Callable[[], Floats]) -> Clustering:
        centers = start()
        with side_by_side(worthwhile=X.size > accelerated.WORTH_SPLITTING) as threads:
            assign = accelerated.BoundedAssign(threads)
            update = accelerated.RunningUpdate(X, k, counts)
            cost = partial(accelerated.wcss, weights=counts)
            return finish(lloyd_steps(X, centers, assign, update, cost, max_iter))

    with side_by_side(worthwhile=len(runs) > 1 and X.size > WORTH_THREADS) as threads:
        best = best_of(threads.map(run, runs))
    return replace(best, labels=best.labels.astype(np.intp))
