"""The gap statistic: how much better does k-means do on X than on data with no clusters?

Tibshirani, Walther and Hastie (2001). Every curve here has one value for each k, from k = 1.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .elbow import sweep
from .fit import WORTH_THREADS, Clustering
from .inputs import Floats, Seed, as_count, as_points
from .progress import Progress, progress_bar
from .tables import curves_table
from .threads import side_by_side

ROUNDING = float(np.finfo(float).eps) ** 2  # a cost this far below W_1 is zero, but for rounding


def principal_axes(X: Floats) -> Floats:
    """X centred, and turned so that its longest direction comes first."""
    X = X - X.mean(axis=0)
    return X @ np.linalg.svd(X, full_matrices=False).Vh.T


def box_sides(X: Floats, reference: str) -> Floats:
    """The side lengths of the box round X: along its columns, or along its principal axes."""
    if reference not in ("box", "pca"):
        raise ValueError(f"reference must be 'box' or 'pca', not {reference!r}.")
    return np.ptp(principal_axes(X) if reference == "pca" else X, axis=0)


def reference_sweeps(
    n: int, sides: Floats, k_max: int, n_init: int, seeds: NDArray, progress: Progress
) -> Floats:
    """log W* for each k, on a box of n uniform points for each seed.

    k-means cares neither where a box is nor which way it faces, so its sides are enough.
    """

    def one_sweep(seed: int) -> Floats:
        rng = np.random.default_rng(seed)
        return log_costs(sweep(rng.random((n, len(sides))) * sides, k_max, n_init, rng, iter))

    with side_by_side(worthwhile=n * len(sides) > WORTH_THREADS) as threads:
        sweeps = threads.map(one_sweep, seeds)
        return np.array([next(sweeps) for _ in progress(range(len(seeds)))])


def log_costs(fits: list[Clustering]) -> Floats:
    """log W_k. A perfect fit counts as rounding error, so that its logarithm is finite."""
    rounding = max(fits[0].cost * ROUNDING, float(np.finfo(float).tiny))
    return np.log([max(fit.cost, rounding) for fit in fits])


def first(holds: ArrayLike) -> int:
    """The position of the first True; one past the end if there is none."""
    return int(np.append(holds, True).argmax())


def near(peak: int, gap: Floats, error: Floats) -> int:
    """The first position whose gap is within one standard error of this peak."""
    return first(gap >= gap[peak] - error[peak])


# The rules of R's cluster::maxSE, under its names. Each gives a position, which is k - 1.
RULES: dict[str, Callable[[Floats, Floats], int]] = {
    "Tibs2001SEmax": lambda gap, error: first(gap[:-1] >= gap[1:] - error[1:]),
    "firstmax": lambda gap, error: first(gap[:-1] >= gap[1:]),
    "globalmax": lambda gap, error: int(gap.argmax()),
    "firstSEmax": lambda gap, error: near(first(gap[:-1] >= gap[1:]), gap, error),
    "globalSEmax": lambda gap, error: near(int(gap.argmax()), gap, error),
}


def as_rule(rule: str) -> str:
    """The name of one of the rules."""
    if rule not in RULES:
        raise ValueError(f"rule must be one of {', '.join(RULES)}, not {rule!r}.")
    return rule


@dataclass(frozen=True, eq=False, repr=False)
class Gap:
    """The fits to X, and log W* for each reference set (a row) at each k (a column)."""

    fits: list[Clustering]
    reference_log_wcss: Floats
    rule: str = "Tibs2001SEmax"

    @property
    def log_wcss(self) -> Floats:
        return log_costs(self.fits)

    @property
    def gap(self) -> Floats:
        return self.reference_log_wcss.mean(axis=0) - self.log_wcss

    @property
    def standard_error(self) -> Floats:
        return self.reference_log_wcss.std(axis=0) * np.sqrt(1 + 1 / len(self.reference_log_wcss))

    @property
    def k(self) -> int:
        return self.k_by(self.rule)

    @property
    def is_perfect(self) -> bool:
        """Whether the last fit has every point on its centre."""
        return self.fits[-1].cost <= self.fits[0].cost * ROUNDING

    def k_by(self, rule: str) -> int:
        """The k that a rule reads from these gaps. Nothing beats a perfect fit."""
        position = RULES[as_rule(rule)](self.gap, self.standard_error)
        return len(self.fits) if self.is_perfect else position + 1

    def __repr__(self) -> str:
        curves = {"log W": self.log_wcss, "gap": self.gap, "standard error": self.standard_error}
        title = f"k = {self.k} by the rule {self.rule}{limit_note(self.k, self)}"
        return f"{title}\n{curves_table(curves, {'gap': self.k})}"


def limit_note(k: int, gap: Gap) -> str:
    """A warning to print after k, if the search ended there and a larger k might have won."""
    at_limit = k == len(gap.fits) and not gap.is_perfect
    return ". That is the largest k tried: raise k_max" if at_limit else ""


def gap_statistic(
    X: ArrayLike,
    k_max: int = 10,
    n_references: int = 20,
    reference: str = "box",
    n_init: int = 10,
    random_state: Seed = None,
    rule: str = "Tibs2001SEmax",
    progress: Progress = progress_bar,
) -> Gap:
    """Sweep k on X, and on `n_references` sets of as many points, uniform in X's box."""
    X, rule, rng = as_points(X), as_rule(rule), np.random.default_rng(random_state)
    sides = box_sides(X, reference)
    seeds = rng.integers(2**63, size=as_count(n_references, "n_references", least=2))
    fits = sweep(X, k_max, n_init, rng, progress)
    return Gap(fits, reference_sweeps(len(X), sides, len(fits), n_init, seeds, progress), rule)
