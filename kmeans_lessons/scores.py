"""Three ways to score a clustering without knowing the truth. Each weighs tightness against
separation. Labels may be any numbers or names."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Floats, Labels, as_points, one_label_each
from .lloyd import squared_distances, update, wcss


def silhouette(X: ArrayLike, labels: ArrayLike) -> Floats:
    """For each point, (b - a) / max(a, b): from -1 (misplaced) through 0 (on a border) to 1.

    a is its mean distance to the rest of its own cluster, b to the nearest other cluster.
    A point that is alone in its cluster scores 0.
    """
    from .accelerated import own_and_nearest  # compiled, and never holds all n² distances

    X, labels, _ = as_clusters(X, labels)
    a, b = own_and_nearest(X, labels)
    larger = np.maximum(a, b)
    has_company = np.bincount(labels)[labels] > 1
    return np.divide(b - a, larger, out=np.zeros(len(X)), where=has_company & (larger > 0))


def davies_bouldin(X: ArrayLike, labels: ArrayLike) -> float:
    """How much the average cluster overlaps its worst neighbour. Lower is better."""
    X, labels, k = as_clusters(X, labels)
    centers = update(X, labels, k)
    radii = np.bincount(labels, np.linalg.norm(X - centers[labels], axis=1)) / np.bincount(labels)
    apart = np.sqrt(squared_distances(centers, centers))
    overlap = np.divide(radii[:, None] + radii, apart, out=np.full((k, k), np.inf), where=apart > 0)
    np.fill_diagonal(overlap, 0)
    return float(overlap.max(axis=1).mean())


def calinski_harabasz(X: ArrayLike, labels: ArrayLike) -> float:
    """The variance between clusters over the variance within them. Higher is better."""
    X, labels, k = as_clusters(X, labels)
    centers = update(X, labels, k)
    between = np.bincount(labels) @ ((centers - X.mean(axis=0)) ** 2).sum(axis=1)
    within = wcss(X, labels, centers)
    if within == 0:
        return np.inf if between > 0 and k < len(X) else 0.0
    return float((between / (k - 1)) / (within / (len(X) - k)))


def as_clusters(X: ArrayLike, labels: ArrayLike) -> tuple[Floats, Labels, int]:
    """X moved next to the origin, its labels renumbered from 0, and the number of clusters."""
    X = as_points(X)
    labels = renumber(labels, len(X))
    if not labels.any():
        raise ValueError(
            "This score compares clusters with one another, so it needs at least 2, but every "
            "label is the same. To ask whether k = 1 is best, use choose_k or gap_statistic."
        )
    return X - X[0], labels, int(labels.max()) + 1


def renumber(labels: ArrayLike, n: int) -> Labels:
    """Any n labels as whole numbers from 0, in sorted order."""
    labels = one_label_each(labels, n)
    try:
        names, numbers = np.unique(labels, return_inverse=True)
        if (names == names).all():  # only NaN differs from itself
            return numbers
    except TypeError:
        pass
    raise ValueError("Some labels are missing, or they mix numbers and text. Label every row.")
