"""A faster `assign`, `update` and k-means++ that give the textbook's answers with less work."""

import math
from typing import Any

import numpy as np

from . import compiled, lloyd
from .inputs import Floats, Labels, Seed
from .seeding import draw, greedy_candidates
from .threads import ONE_THREAD, Threads, side_by_side, stop_if_abandoned

WORTH_SPLITTING = 250_000  # numbers in X; with fewer, one `assign` is too brief to share
SHORT: Any = np.int32  # a run's labels are copied and compared at every step, so keep them small


class BoundedAssign:
    """`assign` for one run on one X, skipping each row whose label cannot have changed.

    Hamerly's bounds, kept as one number: a row's margin is how much nearer its own centre is than
    the next. A moving centre can take from the margin no more than the distance that it moved.
    """

    def __init__(self, threads: Threads = ONE_THREAD) -> None:
        self.threads = threads
        self.rows_measured: list[int] = []  # one entry for each call

    def __call__(self, X: Floats, centers: Floats) -> Labels:
        stop_if_abandoned()
        if not self.rows_measured:
            self.labels, self.margins = np.zeros(len(X), SHORT), np.zeros(len(X))
            self.before, self.origin = centers, amid(centers)
        labels = np.empty(len(X), SHORT)
        state = self.before, centers, self.origin, self.labels, labels, self.margins
        measured = undecided = 0
        for counts in self.threads.split(compiled.assign_doubtful, X, *state):
            measured, undecided = measured + counts[0], undecided + counts[1]
        if undecided:
            decide_close_calls(X, centers, labels)
        self.labels, self.before = labels, centers
        self.rows_measured.append(measured)
        return labels


def assign(X: Floats, centers: Floats) -> Labels:
    """`assign`, just once."""
    labels = np.empty(len(X), np.intp)
    with side_by_side(worthwhile=X.size > WORTH_SPLITTING) as threads:
        if sum(threads.split(compiled.assign_all, X, centers, amid(centers), labels)):
            decide_close_calls(X, centers, labels)
    return labels


def amid(centers: Floats) -> Floats:
    """A point amid the data, which neither a large offset nor an outlier can pull away."""
    return np.sort(centers, axis=0)[len(centers) // 2]


def decide_close_calls(X: Floats, centers: Floats, labels: Labels) -> None:
    """Where rounding could pick the winner, let the textbook `assign` pick it."""
    rows = np.flatnonzero(labels == compiled.UNDECIDED)
    labels[rows] = lloyd.assign(X[rows], centers)


class RunningUpdate:
    """`update` for one run on one X, touching only the rows that changed cluster."""

    def __init__(self, X: Floats, k: int, weights: Floats) -> None:
        self.weights, self.labels = weights, np.full(len(X), compiled.UNDECIDED, SHORT)
        self.sums, self.lost = np.zeros((2, k, X.shape[1] + 1))

    def __call__(self, X: Floats, labels: Labels, k: int) -> Floats:
        before, self.labels = self.labels, labels.astype(SHORT, copy=False)
        (moved,) = (before != self.labels).nonzero()
        return compiled.transfer(X, self.weights, moved, before, self.labels, self.sums, self.lost)


def squares_to_own(X: Floats, labels: Labels, centers: Floats) -> Floats:
    """Each row's squared distance to its own centre, with no table of differences."""
    return compiled.squares_to_own(X, labels.astype(SHORT, copy=False), centers)


def wcss(X: Floats, labels: Labels, centers: Floats, weights: Floats | float = 1.0) -> float:
    """`wcss`, from those squares."""
    return float((squares_to_own(X, labels, centers) * weights).sum())


class GreedySeeding:
    """Greedy `kmeans_plus_plus` for many starts on one X, which it stores in blocks of columns."""

    def __init__(self, X: Floats, weights: Floats, order: Labels) -> None:
        rows = np.resize(order, (math.ceil(len(X) / compiled.BLOCK), compiled.BLOCK))
        self.blocks, self.weights = compiled.in_blocks(X, rows), weights[rows]
        self.weights.flat[len(X) :] = 0  # the rows that only fill up the last block
        self.X, self.order, self.row_weights = X, order, weights[order]

    def __call__(self, k: int, random_state: Seed) -> Floats:
        rng, nearest = np.random.default_rng(random_state), np.full(self.weights.shape, np.inf)
        center = self.X[self.order[draw(self.row_weights, 1, rng)[0]]].copy()
        state, centers = (self.blocks, self.weights, nearest), [center]
        (costs,) = compiled.try_candidates(*state, center, center[None])
        for draws in rng.random((k - 1, greedy_candidates(k))):
            stop_if_abandoned()
            center, costs = compiled.add_center(*state, costs, center, draws)
            centers.append(center)
        return np.array(centers)


def own_and_nearest(X: Floats, labels: Labels) -> tuple[Floats, Floats]:
    """Each row's mean distance to the rest of its cluster, and to the nearest other cluster."""
    sizes, grouped = np.bincount(labels), X[labels.argsort(kind="stable")]

    def block(start: int) -> Floats:
        rows = slice(start, start + compiled.BLOCK)
        return compiled.mean_distances(X[rows].T.copy(), labels[rows], grouped, sizes)

    with side_by_side(worthwhile=len(X) > 1000) as threads:
        a, b = np.hstack(list(threads.map(block, range(0, len(X), compiled.BLOCK))))
    return a, b
