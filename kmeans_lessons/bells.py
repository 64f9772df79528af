"""Read a clustering as a mixture of bell curves, and score it by BIC.

The Bayesian information criterion asks how probable the bells make the data, and charges for
every number needed to describe them. Beside the bells lies a thin flat floor, which explains
stray points so that no bell has to. With no bells at all, the floor is uniform noise.
"""

from dataclasses import dataclass

import numpy as np

from .gap import principal_axes
from .inputs import Floats, Labels
from .progress import Progress

SHAPES = ("round", "shared", "own")  # all one ball; all one ellipsoid; an ellipsoid each
ROUNDS = 5  # k-means has done most of the work, so the bells need only settle
MOST_AXES = 20  # an ellipsoid takes d²/2 numbers, so wide data keeps only its principal axes
FEWEST_POINTS = 5  # a bell with fewer points is a few strays, not a cluster


@dataclass(frozen=True, eq=False)
class Bells:
    """A mixture of `n_bells` bells, its BIC (lower is better), and the points of each cluster."""

    n_bells: int
    bic: float
    clusters: list[Floats]

    @property
    def k(self) -> int:
        return max(len(self.clusters), 1)


def candidates(X: Floats, labelings: list[Labels], progress: Progress = iter) -> list[Bells]:
    """The floor alone, then each shape of bell on each labelling."""
    X = snug(X)
    n, d = X.shape
    floor_alone = Bells(0, 2 * n * log_volume(X) + 2 * d * np.log(n), [X])
    rounds = progress(range(len(labelings) if d else 0))
    return [floor_alone, *(fit_bells(X, labelings[i], shape) for i in rounds for shape in SHAPES)]


def fit_bells(X: Floats, labels: Labels, shape: str) -> Bells:
    """Lloyd's two steps made soft: fit each bell to its share of the points, then share again."""
    (n, d), k = X.shape, labels.max() + 1
    shares, strays = np.eye(k)[:, labels], 1.0
    log_floor, rounding = -log_volume(X), 1e-12 * np.diag(X.var(axis=0))
    for _ in range(ROUNDS):
        sizes = shares.sum(axis=1)
        offsets = X.T - (shares @ X / sizes[:, None])[:, :, None]  # k x d x n, with d at most 20
        scatters = (offsets * shares[:, None]) @ offsets.mT
        covariances, n_numbers = shaped(scatters, sizes, shape)
        heights = np.log(sizes / n)[:, None] + log_bell(offsets, covariances + rounding)
        heights = np.vstack([heights, np.full(n, np.log(strays / n) + log_floor)])
        top = heights.max(axis=0)
        chances = np.exp(np.maximum(heights - top, -100))  # never quite 0, so no bell is emptied
        shares = chances[:-1] / chances.sum(axis=0)
        strays = max(n - shares.sum(), 1e-3)
    log_likelihood = (top + np.log(chances.sum(axis=0))).sum()
    bic = -2 * log_likelihood + (k * (d + 1) + n_numbers) * np.log(n)
    likeliest = heights.argmax(axis=0)
    members = [X[likeliest == j] for j in range(k)]
    fewest = min(FEWEST_POINTS, 2 + n // 20)
    return Bells(k, bic, [points for points in members if len(points) >= fewest])


def shaped(scatters: Floats, sizes: Floats, shape: str) -> tuple[Floats, int]:
    """The bells' covariance matrices, and how many numbers it takes to write them down."""
    k, d, _ = scatters.shape
    shared = scatters.sum(axis=0) / sizes.sum()
    if shape == "round":
        return np.eye(d) * shared.trace() / d, 1
    if shape == "shared":
        return shared, d * (d + 1) // 2
    # One imaginary point of the shared shape keeps a small bell from collapsing.
    return (scatters + shared) / (sizes + 1)[:, None, None], k * d * (d + 1) // 2


def log_bell(offsets: Floats, covariances: Floats) -> Floats:
    """The log of each bell's density at each point, given the points' offsets from its centre."""
    squares = ((np.linalg.inv(np.linalg.cholesky(covariances)) @ offsets) ** 2).sum(axis=1)
    return -(squares + np.linalg.slogdet(2 * np.pi * covariances).logabsdet[..., None]) / 2


def log_volume(X: Floats) -> float:
    """The log of the volume of the box round X."""
    return float(np.log(np.ptp(X, axis=0)).sum())


def snug(X: Floats) -> Floats:
    """X without directions in which it is flat, turned if that fits it in a smaller box."""
    X = (X - X[0])[:, np.ptp(X, axis=0) > 0]
    if not X.size:
        return X
    turned = principal_axes(X)
    turned = turned[:, np.ptp(turned, axis=0) > 1e-7 * np.ptp(turned)][:, :MOST_AXES]
    return min(X, turned, key=log_volume) if turned.shape == X.shape else turned
