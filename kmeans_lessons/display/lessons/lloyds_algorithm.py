"""Figures for lesson 02."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ...inputs import Floats, Labels
from ...lloyd import lloyd_steps, wcss
from ..explore import Explorer, slider, switch
from ..picture import Picture, figure, styled
from ..plots import draw_cells, draw_centers, draw_clusters, draw_points, draw_spokes
from ..style import GREY, INK, color


@styled
def before_and_after(X: pd.DataFrame, start: ArrayLike) -> Picture:
    """The starting centres, and the paths that they take."""
    steps = list(lloyd_steps(X, start))
    fig, (before, after) = figure(2, height=2.9, sharey=True)
    draw_clusters(before, X, None, start, "A bad start")
    draw_clusters(after, X, steps[-1].labels, steps[-1].centers, "The same centres, a moment later")
    for j, path in enumerate(np.stack([step.centers for step in steps], axis=1)):
        after.plot(*path.T, "o-", color=INK, markerfacecolor=color(j), linewidth=1.2, markersize=5)
    after.set_ylabel("")
    return Picture(
        fig,
        "Penguins' bill length against flipper length. Three centres start at the far left, "
        "and travel to the middles of three groups.",
    )


def _lettered(ax: Axes, X: Floats, labels: Labels | None, centers: Floats) -> None:
    draw_points(ax, X, labels, alpha=1)
    draw_centers(ax, centers)
    for letter, (x, y) in zip("ABCDE", X, strict=True):
        ax.text(x, y + (0.4 if y > 1 else -0.45), letter, ha="center", va="center")
    ax.set(xlim=(-1, 11), ylim=(0, 4.2), xlabel="x", ylabel="y", aspect="equal")


@styled
def five_points(X: Floats, centers: Floats) -> Picture:
    """The worked example on squared paper."""
    fig, ax = figure(height=2.7)
    _lettered(ax, X, None, centers)
    for j, (x, y) in enumerate(centers):
        ax.text(x + 0.35, y, f"centre {j}", va="center", color=color(j), weight="bold")
    ax.set(xticks=range(11), yticks=range(5), axisbelow=True)
    ax.grid(alpha=0.35)
    return Picture(fig, f"Points A to E at {X.tolist()}, and centres at {centers.tolist()}.")


@styled
def half_steps(X: Floats, start: Floats) -> Picture:
    """The first two rounds, with a panel for each assign and each update."""
    steps = list(lloyd_steps(X, start))
    fig, axes = figure(2, 2, height=4.3, sharex=True, sharey=True)
    for i, ax in enumerate(axes.flat):
        labels, centers = steps[min(i // 2, len(steps) - 1)].labels, steps[(i + 1) // 2].centers
        _lettered(ax, X, labels, centers)
        draw_spokes(ax, X, labels, centers)
        ax.set_title(f"{i + 1}. {['Assign', 'Update'][i % 2]}: cost {wcss(X, labels, centers):g}")
        ax.label_outer()
    return Picture(
        fig,
        "Four panels: assign, update, assign, update. Point C changes cluster in the third, "
        "and the cost falls in each.",
    )


def territories() -> Explorer:
    """Move a centre, and watch the borders."""

    def draw(angle: int, distance: float, third: bool) -> Picture:
        turn = np.radians(angle)
        centers = np.array([[0, 0], [distance * np.cos(turn), distance * np.sin(turn)], [-3, 3.5]])
        centers = centers[: 2 + third]
        fig, ax = figure()
        ax.plot(*centers[:2].T, ":", color=GREY)
        draw_centers(ax, centers)
        for j, center in enumerate(centers):
            ax.text(*center + np.array([-0.65, 0.2]), str(j), weight="bold", fontsize=13)
        ax.set(xlim=(-7, 7), ylim=(-4.3, 4.3), xlabel="x", ylabel="y", aspect="equal")
        draw_cells(ax, centers)
        return Picture(fig, f"{len(centers)} centres, with straight borders halfway between them.")

    return Explorer(
        draw,
        angle=slider("angle (degrees)", 0, 360, 30, 15),
        distance=slider("distance", 1, 3.5, 3, 0.5),
        third=switch("a third centre"),
    )


def against_species(labels: Labels, species: pd.Series) -> pd.DataFrame:
    """How many birds of each species are in each cluster."""
    return pd.crosstab(labels, species, rownames=["cluster"])
