"""Choose k, which may be 1. Three judges read the same fits, and the middle vote wins.

BIC is eager: it finds small and overlapping clusters, but spends several bells on one cluster
that is not bell-shaped. The valley test is cautious: it joins BIC's clusters unless the points
thin out between them. The gap statistic settles the matter within the range that they leave.
"""

from collections.abc import Callable
from dataclasses import dataclass
from textwrap import fill

import numpy as np
from numpy.typing import ArrayLike

from .bells import Bells, candidates
from .elbow import elbow, sweep
from .fit import Clustering
from .gap import Gap, box_sides, reference_sweeps
from .inputs import Floats, Labels, Seed, as_count, as_points
from .progress import Progress, progress_bar
from .scores import calinski_harabasz, davies_bouldin, silhouette
from .tables import text_table
from .valleys import valley_depths

JUDGES = ("BIC", "valleys", "gap")
SCORES: dict[str, tuple[Callable[[Floats, Labels], ArrayLike], Callable]] = {
    "silhouette": (silhouette, np.argmax),
    "Davies-Bouldin": (davies_bouldin, np.argmin),
    "Calinski-Harabasz": (calinski_harabasz, np.argmax),
}
Opinion = tuple[Floats, int]  # a criterion's value at each k (NaN where it has none), and its vote


@dataclass(frozen=True, eq=False, repr=False)
class Choice:
    """The evidence about k. Each curve has one value for each k, from k = 1."""

    curves: dict[str, Floats]
    votes: dict[str, int]
    hit_k_max: bool  # a judge used the largest k tried, and might have gone on
    gap: Gap
    n_rows: int

    @property
    def k(self) -> int:
        return sorted(self.votes[judge] for judge in JUDGES)[1]

    @property
    def agree(self) -> bool:
        """Whether the three judges voted alike."""
        return all(self.votes[judge] == self.k for judge in JUDGES)

    @property
    def fits(self) -> list[Clustering]:
        """The fit for each k: to the sample, if X was sampled."""
        return self.gap.fits

    @property
    def verdict(self) -> str:
        """The answer in words, with every reason to doubt it."""
        votes = ", ".join(f"{judge} {self.votes[judge]}" for judge in JUDGES)
        used = len(self.fits[0].labels)
        sentences = [
            f"k = {self.k}." if self.k > 1 else "k = 1: no clear clusters here.",
            "The judges agree." if self.agree else f"The judges disagree ({votes}).",
        ]
        if self.hit_k_max:
            sentences += [f"The search hit k_max at {len(self.fits)}; there may be more clusters."]
        if used < self.n_rows:
            sentences += [f"Based on a random {used:,} of the {self.n_rows:,} rows."]
        return " ".join(sentences)

    def __repr__(self) -> str:
        columns = {
            "criterion": self.votes,
            "vote": map(str, self.votes.values()),
            "role": ["judge" if name in JUDGES else "advice" for name in self.votes],
        }
        return f"{fill(self.verdict, 80)}\n{text_table(columns)}"


def choose_k(
    X: ArrayLike,
    k_max: int = 10,
    random_state: Seed = None,
    max_rows: int = 5000,
    progress: Progress = progress_bar,
) -> Choice:
    """How many clusters X has, with the evidence. Past `max_rows`, it looks at a random sample."""
    X, rng = as_points(X), np.random.default_rng(random_state)
    n_rows, k_max = len(X), as_count(k_max, "k_max", least=2)
    if n_rows > as_count(max_rows, "max_rows"):
        X = X[rng.choice(n_rows, max_rows, replace=False)]

    fits = sweep(X, k_max, random_state=rng, progress=progress)
    seeds = rng.integers(2**63, size=10)  # noise has no best fit to miss, so few starts will do
    gap = Gap(fits, reference_sweeps(len(X), box_sides(X, "pca"), len(fits), 3, seeds, progress))
    mixtures = candidates(X, [fit.labels for fit in fits], progress)
    best = min(mixtures, key=lambda bells: bells.bic)

    opinions = {
        "BIC": (bic_curve(mixtures, len(fits)), best.k),
        "valleys": ask_valleys(best, len(fits)),
        "gap": (gap.gap, gap.k),
        **ask_advisers(X, fits),
    }
    return Choice(
        curves={name: curve for name, (curve, _) in opinions.items()},
        votes={name: vote for name, (_, vote) in opinions.items()},
        hit_k_max=k_max in (best.n_bells, gap.k) and not gap.is_perfect,
        gap=gap,
        n_rows=n_rows,
    )


def bic_curve(mixtures: list[Bells], k_max: int) -> Floats:
    """The lowest BIC among the mixtures that have k clusters."""
    bics = [[bells.bic for bells in mixtures if bells.k == k] for k in range(1, k_max + 1)]
    return np.array([min(values, default=np.nan) for values in bics])


def ask_valleys(bells: Bells, k_max: int) -> Opinion:
    """One group, and another for each valley that is more than a standard error deep."""
    curve = np.full(k_max, np.nan)
    curve[1 : bells.k] = valley_depths(bells.clusters)
    return curve, 1 + int((curve > 1).sum())


def ask_advisers(X: Floats, fits: list[Clustering]) -> dict[str, Opinion]:
    """The familiar criteria. They cannot tell clusters from noise, so they only advise."""
    costs = np.array([fit.cost for fit in fits])
    opinions = {"elbow": (costs, elbow(costs))}
    for name, (score, best) in SCORES.items():
        values = [np.mean(np.asarray(score(X, fit.labels))) for fit in fits[1:]]
        opinions[name] = np.array([np.nan, *values]), int(best(values)) + 2 if values else 1
    return opinions
