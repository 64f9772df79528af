"""Choose k by letting several criteria vote on one set of fits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .elbow import elbow
from .fit import Clustering
from .gap import Gap, gap_statistic
from .inputs import Floats, Seed, as_count, as_points
from .progress import Progress, progress_bar
from .scores import calinski_harabasz, davies_bouldin, silhouette
from .tables import curves_table


@dataclass(frozen=True, eq=False, repr=False)
class Choice:
    k: int
    curves: dict[str, Floats]
    votes: dict[str, int]
    gap: Gap
    n_rows: int

    @property
    def fits(self) -> list[Clustering]:
        return self.gap.fits

    @property
    def agree(self) -> bool:
        return len(set(self.votes.values())) == 1

    @property
    def hit_k_max(self) -> bool:
        return self.k == len(self.fits) and not self.gap.is_perfect

    @property
    def verdict(self) -> str:
        return f"k = {self.k}."

    def __repr__(self) -> str:
        return f"{self.verdict}\n{curves_table(self.curves, self.votes)}"


def choose_k(
    X: ArrayLike,
    k_max: int = 10,
    random_state: Seed = None,
    max_rows: int = 5000,
    progress: Progress = progress_bar,
) -> Choice:
    """How many clusters X has, which may be 1, with the evidence."""
    X, rng = as_points(X), np.random.default_rng(random_state)
    n_rows = len(X)
    if n_rows > as_count(max_rows, "max_rows"):
        X = X[rng.choice(n_rows, max_rows, replace=False)]
    gap = gap_statistic(X, k_max, 10, n_init=3, random_state=rng, progress=progress)
    later = [fit.labels for fit in gap.fits[1:]]
    curves = {
        "elbow": np.array([fit.cost for fit in gap.fits]),
        "silhouette": np.array([np.nan] + [silhouette(X, c).mean() for c in later]),
        "Davies-Bouldin": np.array([np.nan] + [davies_bouldin(X, c) for c in later]),
        "Calinski-Harabasz": np.array([np.nan] + [calinski_harabasz(X, c) for c in later]),
        "gap": gap.gap,
    }
    best = lambda curve: int(np.nan_to_num(curve, nan=-np.inf).argmax()) + 1  # noqa: E731
    votes = {
        "elbow": elbow(curves["elbow"]),
        "silhouette": best(curves["silhouette"]),
        "Davies-Bouldin": best(-curves["Davies-Bouldin"]),
        "Calinski-Harabasz": best(curves["Calinski-Harabasz"]),
        "gap": gap.k,
    }
    k = int(np.median([votes[name] for name in ("silhouette", "Calinski-Harabasz", "gap")]))
    if not (gap.gap - 2 * gap.standard_error > gap.gap[0]).any():
        k = 1
    return Choice(k, curves, votes, gap, n_rows)
