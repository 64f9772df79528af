"""A faster `assign`, `update` and k-means++ that give the textbook's answers with less work."""

from functools import partial

import numpy as np

from . import compiled, lloyd
from .inputs import Floats, Labels, Seed
from .seeding import greedy_candidates
from .threads import ONE_THREAD, Threads, side_by_side, stop_if_abandoned


class BoundedAssign:
    """`assign` for one run on one X, skipping each row whose label cannot have changed.

    Hamerly's bounds: a row is at most `upper` from its own centre and at least `lower` from
    every other. While upper < lower, there is nothing to measure.
    """

    def __init__(self, threads: Threads = ONE_THREAD) -> None:
        self.threads = threads
        self.rows_measured: list[int] = []  # one entry for each call

    def __call__(self, X: Floats, centers: Floats) -> Labels:
        stop_if_abandoned()
        if not self.rows_measured:
            self.labels, self.before = np.zeros(len(X), np.intp), centers
            self.upper, self.lower = np.full(len(X), np.inf), np.zeros(len(X))
            self.origin = np.sort(centers, axis=0)[len(centers) // 2]  # any point amid the data
        labels = np.empty(len(X), np.intp)
        job = partial(
            compiled.assign_within_bounds, X, self.before, centers, self.origin,
            self.labels, labels, self.upper, self.lower, self.threads.number,
        )  # fmt: skip
        measured, undecided = map(
            sum, zip(*self.threads.map(job, range(self.threads.number)), strict=True)
        )
        if undecided:  # ties and near ties: the textbook decides
            close_calls = labels == compiled.UNDECIDED
            labels[close_calls] = lloyd.assign(X[close_calls], centers)
        self.labels, self.before = labels, centers
        self.rows_measured.append(measured)
        return labels


def assign(X: Floats, centers: Floats) -> Labels:
    """`assign`, just once."""
    with side_by_side(worthwhile=X.size > 200_000) as threads:
        return BoundedAssign(threads)(X, centers)


class RunningUpdate:
    """`update` for one run on one X, touching only the rows that changed cluster."""

    def __init__(self, X: Floats, k: int, weights: Floats) -> None:
        self.weights, self.labels = weights, np.full(len(X), compiled.UNDECIDED)
        self.sums, self.lost = np.zeros((2, k, X.shape[1] + 1))

    def __call__(self, X: Floats, labels: Labels, k: int) -> Floats:
        return compiled.transfer(X, self.weights, self.labels, labels, self.sums, self.lost)


def wcss(X: Floats, labels: Labels, centers: Floats, weights: Floats | float = 1.0) -> float:
    """`wcss` with no table of differences."""
    return float((compiled.squares_to_own(X, labels, centers) * weights).sum())


def kmeans_plus_plus(X: Floats, k: int, random_state: Seed, weights: Floats) -> Floats:
    """Greedy `kmeans_plus_plus`. Quickest when X is stored column by column."""
    rng, columns = np.random.default_rng(random_state), np.ascontiguousarray(X.T)
    nearest, outcomes = np.ones(len(X)), np.empty((greedy_candidates(k), len(X)))
    rows = [compiled.best_candidate(columns, weights, nearest, rng.random(1), outcomes)]
    nearest = outcomes[0].copy()
    for draws in rng.random((k - 1, len(outcomes))):
        stop_if_abandoned()
        rows.append(compiled.best_candidate(columns, weights, nearest, draws, outcomes))
    return np.ascontiguousarray(X[rows])


def own_and_nearest(X: Floats, labels: Labels) -> tuple[Floats, Floats]:
    """Each row's mean distance to the rest of its cluster, and to the nearest other cluster."""
    sizes, grouped = np.bincount(labels), X[labels.argsort(kind="stable")]

    def block(start: int) -> Floats:
        rows = slice(start, start + compiled.BLOCK)
        return compiled.mean_distances(X[rows].T.copy(), labels[rows], grouped, sizes)

    with side_by_side(worthwhile=len(X) > 1000) as threads:
        a, b = np.hstack(list(threads.map(block, range(0, len(X), compiled.BLOCK))))
    return a, b
