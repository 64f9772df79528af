"""A faster `assign`, `update` and k-means++ that give the textbook's answers with less work."""

import numpy as np

from . import compiled
from .inputs import Floats, Labels
from .lloyd import assign


class BoundedAssign:
    """`assign` for one run on one X, skipping each row whose label cannot have changed.

    Hamerly's bounds: a row is at most `upper` from its own centre and at least `lower` from
    every other. While upper < lower, there is nothing to measure.
    """

    def __init__(self) -> None:
        self.rows_measured: list[int] = []  # one entry for each call

    def __call__(self, X: Floats, centers: Floats) -> Labels:
        if self.rows_measured:
            rows = compiled.loosen(self.centers, centers, self.labels, self.upper, self.lower)
        else:
            rows = np.arange(len(X))
            self.labels, self.upper, self.lower = rows.copy(), np.empty(len(X)), np.empty(len(X))
            self.origin = np.sort(centers, axis=0)[len(centers) // 2]
        labels = self.labels = self.labels.copy()
        if compiled.measure(X, rows, centers, self.origin, labels, self.upper, self.lower):
            close_calls = labels == compiled.UNDECIDED
            labels[close_calls] = assign(X[close_calls], centers)
        self.centers: Floats = centers
        self.rows_measured.append(len(rows))
        return labels


class RunningUpdate:
    """`update` for one run on one X, touching only the rows that changed cluster."""

    def __init__(self, X: Floats, k: int, weights: Floats) -> None:
        self.weights, self.labels = weights, np.full(len(X), compiled.UNDECIDED)
        self.sums, self.lost = np.zeros((2, k, X.shape[1] + 1))

    def __call__(self, X: Floats, labels: Labels, k: int) -> Floats:
        return compiled.transfer(X, self.weights, self.labels, labels, self.sums, self.lost)


def wcss(X: Floats, labels: Labels, centers: Floats, weights: Floats) -> float:
    """`wcss` with no table of differences."""
    return float((compiled.squares_to_own(X, labels, centers) * weights).sum())


def kmeans_plus_plus(X: Floats, k: int, rng: np.random.Generator, weights: Floats) -> Floats:
    """Greedy `kmeans_plus_plus`. Quickest when X is stored column by column."""
    columns, n_candidates = np.ascontiguousarray(X.T), 2 + int(np.log(k))
    nearest, outcomes = np.ones(len(X)), np.empty((n_candidates, len(X)))
    rows = [compiled.best_candidate(columns, weights, nearest, rng.random(1), outcomes)]
    nearest = outcomes[0].copy()
    for draws in rng.random((k - 1, n_candidates)):
        rows.append(compiled.best_candidate(columns, weights, nearest, draws, outcomes))
    return np.ascontiguousarray(X[rows])
