"""Made-up tables that several lessons share."""

import numpy as np

from ..inputs import Floats


def five_blobs() -> Floats:
    """Five round, well-separated groups of 50 points."""
    middles = np.repeat([[0, 0], [1, 7], [8, 3], [15, 8], [16, 1]], 50, axis=0)
    return np.random.default_rng(0).normal(middles)


def eight_blobs() -> Floats:
    """Eight round, well-separated groups of 40 points."""
    middles = [[0, 1], [2, 12], [10, 5], [13, 15], [20, 0], [23, 9], [31, 15], [32, 3]]
    return np.random.default_rng(0).normal(np.repeat(middles, 40, axis=0), 1.5)


def moons() -> Floats:
    """Two interlocking crescents of 120 points."""
    turn = np.linspace(0, np.pi, 120)
    arc = np.column_stack([np.cos(turn), np.sin(turn)])
    return np.random.default_rng(0).normal(np.vstack([arc, [1, 0.4] - arc]), 0.06)
