"""Two clusters are really two if the crowd thins out between them."""

from itertools import combinations

import numpy as np

from .inputs import Floats


def positions(a: Floats, b: Floats) -> Floats:
    """Each point's place on the way from a's centre (0) to b's (1), seen from the direction
    that best tells them apart. For round clusters that is simply along the line between them."""
    start, step = a.mean(axis=0), b.mean(axis=0) - a.mean(axis=0)
    offsets = np.vstack([a - start, b - start - step])
    scatter = offsets.T @ offsets
    scatter += np.eye(len(step)) * (scatter.trace() / len(offsets) + 1e-12 * step @ step)
    direction = np.linalg.solve(scatter, step)  # Fisher's linear discriminant
    return (np.vstack([a, b]) - start) @ direction / (step @ direction)


def valley_depth(a: Floats, b: Floats) -> float:
    """Count the points in three equal strips: at each centre, and halfway. By how many standard
    errors does the middle count fall short of the smaller end?"""
    if np.array_equal(a.mean(axis=0), b.mean(axis=0)):
        return 0.0
    left, middle, right = np.histogram(positions(a, b), [-0.25, 0.25, 0.75, 1.25])[0]
    end = min(left, right)
    return float((end - middle) / np.sqrt(max(end + middle, 1)))


def valley_depths(clusters: list[Floats]) -> Floats:
    """The valleys that you must cross to visit every cluster by the easiest ways, deepest first.

    The first parts the clusters into 2 groups, the second into 3, and so on.
    """
    group, crossed = np.arange(len(clusters)), []
    pairs = combinations(range(len(clusters)), 2)
    for depth, i, j in sorted((valley_depth(clusters[i], clusters[j]), i, j) for i, j in pairs):
        if group[i] != group[j]:
            group[group == group[j]] = group[i]
            crossed.append(depth)
    return np.array(crossed[::-1])
