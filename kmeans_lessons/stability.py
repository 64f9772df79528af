"""Would the same clusters come back from another sample? After Hennig (2007)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .inputs import Floats, Labels, Seed, as_count, as_points
from .progress import Progress, progress_bar
from .scores import renumber
from .tables import text_table


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    """How well each cluster (a column) came back in each resample (a row), from 0 to 1."""

    clusters: NDArray
    sizes: Labels
    overlaps: Floats

    @property
    def by_cluster(self) -> Floats:
        return self.overlaps.mean(axis=0)

    @property
    def mean(self) -> float:
        return float(self.by_cluster.mean())

    def __repr__(self) -> str:
        columns = {
            "cluster": map(str, self.clusters),
            "points": map(str, self.sizes),
            "stability": map("{:.2f}".format, self.by_cluster),
        }
        title = f"Mean stability {self.mean:.2f} over {len(self.overlaps)} resamples (1 is perfect)"
        return f"{title}\n{text_table(columns)}"


def best_overlaps(old: Labels, new: Labels, k: int) -> Floats:
    """For each old cluster, its best match among the new: points in both / points in either."""
    both = np.zeros((k, new.max() + 1))
    np.add.at(both, (old, new), 1)
    either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
    return (both / either).max(axis=1)


def stability(
    X: ArrayLike,
    labels: ArrayLike,
    cluster: Callable[[Floats], ArrayLike],
    n_resamples: int = 20,
    random_state: Seed = None,
    progress: Progress = progress_bar,
) -> Stability:
    """Cluster a random half of each cluster's rows afresh, many times, and compare with `labels`.

    `cluster` turns rows into labels by any method: `KMeans(3).fit_predict`, for example.
    """
    X, rng = as_points(X, allow_nan=True), np.random.default_rng(random_state)
    old = renumber(labels, len(X))
    members = [np.flatnonzero(old == j) for j in range(old.max() + 1)]
    overlaps = []
    for _ in progress(range(as_count(n_resamples, "n_resamples"))):
        halves = [rng.choice(rows, (len(rows) + 1) // 2, replace=False) for rows in members]
        rows = np.sort(np.concatenate(halves))
        new = renumber(cluster(X[rows]), len(rows))
        overlaps.append(best_overlaps(old[rows], new, len(members)))
    return Stability(np.unique(np.asarray(labels)), np.bincount(old), np.array(overlaps))
