"""The enhanced gap statistic (EGS) of Khan et al. (2024), reconstructed.

If W* were exponential with rate L, log W* would have mean -gamma - log L and standard deviation
pi / sqrt(6). The paper standardises the references with these. Our text of it does not say how L
is estimated, so there are several readings. Each takes the k with the largest value.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .gap import Gap, gap_statistic, limit_note
from .inputs import Floats, Seed
from .progress import Progress, progress_bar
from .tables import curves_table


def standardized(gap: Gap, log_rate: Floats | float) -> Floats:
    """The mean of log W*, in standard deviations above what an exponential W* would give."""
    spread = np.pi / np.sqrt(6) * np.sqrt(1 + 1 / len(gap.reference_log_wcss))
    return (gap.reference_log_wcss.mean(axis=0) + np.euler_gamma + log_rate) / spread


def rate_from_data(gap: Gap) -> Floats:
    """L = 1 / W_k. This comes to (Gap_k + gamma) over a constant."""
    return standardized(gap, -gap.log_wcss)


def rate_from_references(gap: Gap) -> Floats:
    """L = 1 / the mean of W*, for each k; then subtract log W_k, as the gap does."""
    logs = gap.reference_log_wcss
    return standardized(gap, np.log(len(logs)) - np.logaddexp.reduce(logs)) - gap.log_wcss


def constant_rate(gap: Gap) -> Floats:
    """L = 1 for every k (any other constant picks the same k); then subtract log W_k."""
    return standardized(gap, 0.0) - gap.log_wcss


READINGS: dict[str, Callable[[Gap], Floats]] = {
    "data": rate_from_data,
    "references": rate_from_references,
    "constant": constant_rate,
}


@dataclass(frozen=True, eq=False, repr=False)
class EnhancedGap:
    """One reading of a gap statistic's fits. `EnhancedGap(gap, reading)` fits nothing new."""

    gap: Gap
    reading: str = "data"

    def __post_init__(self) -> None:
        as_reading(self.reading)

    @property
    def egs(self) -> Floats:
        return READINGS[self.reading](self.gap)

    @property
    def k(self) -> int:
        return int(self.egs.argmax()) + 1

    def __repr__(self) -> str:
        title = f"k = {self.k} by the reading {self.reading!r}{limit_note(self.k, self.gap)}"
        return f"{title}\n{curves_table({'EGS': self.egs}, {'EGS': self.k})}"


def as_reading(reading: str) -> str:
    """The name of one of the readings."""
    if reading not in READINGS:
        raise ValueError(f"reading must be one of {', '.join(READINGS)}, not {reading!r}.")
    return reading


def enhanced_gap_statistic(
    X: ArrayLike,
    k_max: int = 10,
    n_references: int = 20,
    reference: str = "box",
    n_init: int = 10,
    random_state: Seed = None,
    reading: str = "data",
    progress: Progress = progress_bar,
) -> EnhancedGap:
    """The gap statistic's sweeps, standardised as the paper proposes."""
    reading = as_reading(reading)
    gap = gap_statistic(X, k_max, n_references, reference, n_init, random_state, progress=progress)
    return EnhancedGap(gap, reading)
