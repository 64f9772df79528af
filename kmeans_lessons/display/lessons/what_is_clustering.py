"""Figures for lesson 01."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...fit import Clustering, best_of, finish
from ...lloyd import assign, lloyd_steps, squared_distances
from ...seeding import random_centers
from ..explore import Explorer, slider
from ..picture import Picture, figure, styled
from ..plots import draw_clusters, draw_points
from ..samples import five_blobs
from ..style import INK, color


def _fit(X: ArrayLike, k: int) -> Clustering:
    """A fit by the textbook functions, so that the first lesson waits for no compiler."""
    return best_of(finish(lloyd_steps(X, random_centers(X, k, seed))) for seed in range(6))


@styled
def eruptions(geyser: pd.DataFrame) -> Picture:
    """The raw data."""
    fig, ax = figure(height=3.2)
    draw_points(ax, geyser)
    ax.set(xlabel="length of the eruption (minutes)", ylabel="wait for the next (minutes)")
    return Picture(
        fig,
        "Eruptions of Old Faithful form two clouds: about 2 minutes long with a wait of 55, "
        "and over 4 minutes long with a wait of 80.",
    )


def two_meanings_of_k(X: pd.DataFrame, given_labels: ArrayLike) -> Explorer:
    """k-means beside k-nearest neighbours, with one slider for both."""
    given, new = np.asarray(given_labels, dtype=int), np.array([-0.5, -0.25])
    by_distance = squared_distances(X, [new]).ravel().argsort()
    fit = cache(lambda k: _fit(X, k))

    def draw(k: int) -> Picture:
        fig, (left, right) = figure(2, width=8, height=4.1)
        centers = fit(k).centers[fit(k).centers[:, 0].argsort()]  # so that colours stay put
        draw_clusters(left, X, assign(X, centers), centers, f"k-means: find {k}")
        voters = by_distance[:k]
        draw_clusters(right, X, given, title=f"k-nearest neighbours: ask {k}")
        for voter in X.to_numpy()[voters]:
            right.plot(*np.transpose([new, voter]), color=INK, linewidth=1)
        short, long = np.bincount(given[voters], minlength=2)
        winner = "white" if short == long else color(int(long > short))
        right.scatter(*new, s=200, marker="*", color=winner, edgecolors=INK, zorder=5)
        right.text(
            0.03, 0.97, f"votes\nshort: {short}\nlong: {long}", va="top", transform=right.transAxes
        )
        return Picture(
            fig,
            f"Left: k-means divides the eruptions into {k} clusters. Right: a new point, a star, "
            f"takes the commonest given label among its {k} nearest neighbours.",
        )

    return Explorer(draw, k=slider("k", 1, 6, 3))


@styled
def three_tables() -> Picture:
    """Data that suits k-means, data with no clusters, and clusters of the wrong shape."""
    rng = np.random.default_rng(1)
    turn, radius = rng.uniform(0, 2 * np.pi, 400), rng.normal(np.repeat([1, 3], [130, 270]), 0.15)
    tables = {
        "Three groups, k = 3": (five_blobs()[:150], 3),
        "No groups, k = 3": (rng.uniform(0, 10, (400, 2)), 3),
        "Two rings, k = 2": (np.column_stack([radius * np.cos(turn), radius * np.sin(turn)]), 2),
    }
    fig, axes = figure(3, height=3.4)
    for ax, (title, (X, k)) in zip(axes, tables.items(), strict=True):
        fit = _fit(X, k)
        draw_clusters(ax, X, fit.labels, fit.centers, title)
        ax.set_aspect("equal", adjustable="datalim")
    return Picture(
        fig,
        "k-means finds three real groups, cuts an even scatter into three tidy pieces, "
        "and slices two rings down the middle.",
    )
