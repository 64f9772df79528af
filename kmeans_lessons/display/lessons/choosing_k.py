"""Figures for lesson 06."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...choosing import ask_advisers
from ...elbow import elbow, sweep
from ...fit import Clustering, kmeans
from ...inputs import Floats, Labels
from ...scores import silhouette
from ..evidence import MEASURES, draw_curve
from ..explore import Explorer, choice, slider
from ..picture import Picture, figure, styled
from ..plots import draw_clusters, draw_points
from ..style import GREY, INK, color


@styled
def three_answers(penguins: pd.DataFrame, X: Floats) -> Picture:
    """The penguins in two, three and five clusters."""
    fig, axes = figure(3, height=2.9, sharey=True)
    for ax, k in zip(axes, [2, 3, 5], strict=True):
        labels = kmeans(X, k, random_state=0).labels
        draw_points(ax, penguins[["flipper_length_mm", "bill_length_mm"]], labels, s=14)
        ax.set(title=f"k = {k}", xlabel="flipper length (mm)", ylabel="bill length (mm)")
        ax.label_outer()
    return Picture(fig, "The same penguins cut into 2, 3 and 5 clusters. Each looks plausible.")


def _draw_elbow(ax: Axes, costs: list[float]) -> None:
    k, line = elbow(costs), np.linspace(costs[0], costs[-1], len(costs))
    ax.plot([1, len(costs)], line[[0, -1]], ":", color=GREY)
    ax.vlines(k, costs[k - 1], line[k - 1], color=color(1))
    draw_curve(ax, costs, k, "WCSS")
    ax.set(title=f"Elbow at k = {k}", ylim=(0, None))


@styled
def cost_curve(X: Floats, costs: list[float]) -> Picture:
    """The points beside the cost of each k."""
    fig, (points, curve) = figure(2, height=3.2)
    draw_clusters(points, X, title="Five blobs")
    draw_curve(curve, costs, None, "WCSS")
    curve.set(title="The cost of each k", ylim=(0, None))
    return Picture(fig, "Five blobs. The cost falls steeply until k = 5, and slowly after that.")


def elbows(tables: dict[str, Floats]) -> Explorer:
    """Change where the sweep stops, and watch the elbow move."""
    costs = {name: [f.cost for f in sweep(X, 24, random_state=0)] for name, X in tables.items()}

    def draw(name: str, k_max: int) -> Picture:
        X, k = tables[name], elbow(costs[name][:k_max])
        fig, (points, curve) = figure(2, height=3.3)
        draw_clusters(points, X, kmeans(X, k, random_state=0).labels, title=name)
        _draw_elbow(curve, costs[name][:k_max])
        return Picture(fig, f"{name}: with costs up to k = {k_max}, the elbow is at k = {k}.")

    return Explorer(
        draw, name=choice("data", list(tables)), k_max=slider("largest k tried", 4, 24, 10)
    )


@styled
def four_points(X: Floats, labels: Labels) -> Picture:
    """The distances from the third point to the other three."""
    fig, ax = figure(height=2.1)
    x = X.ravel()
    draw_points(ax, np.column_stack([x, 0 * x]), labels, alpha=1, s=130, zorder=3)
    for other, height in [(0, 1.2), (1, 0.55), (3, 0.55)]:
        arrow = {"arrowstyle": "<->", "color": color(labels[other]), "linewidth": 1.6}
        ax.annotate("", (x[other], height), (x[2], height), arrowprops=arrow)
        ax.text((x[other] + x[2]) / 2, height + 0.1, f"{abs(x[other] - x[2]):g}", ha="center")
    ax.vlines(x[2], 0, 1.3, color=GREY, linewidth=1, linestyle=":")
    ax.set(xlabel="position", ylabel="", yticks=[], xticks=x, ylim=(-0.3, 1.7))
    ax.spines.left.set_visible(False)
    return Picture(fig, "The point at 6 is 4 from its partner, and 4 and 6 from the other pair.")


def _draw_silhouettes(ax: Axes, scores: Floats, labels: Labels) -> None:
    top = 0
    for j in np.unique(labels):
        mine = np.sort(scores[labels == j])
        ax.fill_betweenx(top + np.arange(len(mine)), mine, color=color(j), linewidth=0)
        top += len(mine) + 5
    ax.axvline(scores.mean(), color=INK, linestyle="--", linewidth=1.2)
    ax.set(xlim=(-0.25, 1), yticks=[], xlabel="silhouette", ylabel="points, by cluster")
    ax.set_title(f"Mean {scores.mean():.2f}")


def linked_plots(tables: dict[str, Floats]) -> Explorer:
    """Move k under the clusters, their silhouettes and the curve of means."""
    labels = {name: [f.labels for f in sweep(X, 9, random_state=0)] for name, X in tables.items()}
    means = {
        name: [np.nan] + [silhouette(X, c).mean() for c in labels[name][1:]]
        for name, X in tables.items()
    }

    def draw(name: str, k: int) -> Picture:
        X, chosen = tables[name], labels[name][k - 1]
        fig, (points, bars, curve) = figure(3, height=3.3, width_ratios=[1.4, 1, 1])
        draw_clusters(points, X, chosen, title=f"{name}, k = {k}")
        points.set_adjustable("datalim")
        _draw_silhouettes(bars, silhouette(X, chosen), chosen)
        draw_curve(curve, means[name], k, "mean silhouette")
        curve.set(ylim=(0, 1), title="Every k")
        return Picture(fig, f"{name} in {k} clusters: mean silhouette {means[name][k - 1]:.2f}.")

    return Explorer(draw, name=choice("data", list(tables)), k=slider("k", 2, 9, 4))


@styled
def four_criteria(X: Floats, fits: list[Clustering]) -> Picture:
    """The elbow and the three scores, each with its vote."""
    opinions = ask_advisers(X, fits)
    fig, axes = figure(4, height=2.7)
    for ax, (name, (curve, vote)) in zip(axes, opinions.items(), strict=True):
        draw_curve(ax, curve, vote, MEASURES[name])
        ax.set_title(f"{name}: {vote}", fontsize=11)
        ax.set_xticks(range(1, len(fits) + 1, 2))
    votes = ", ".join(f"{name} {vote}" for name, (_, vote) in opinions.items())
    return Picture(fig, f"Four criteria plotted against k. Their votes: {votes}.")


def drifting_blob() -> Explorer:
    """Move one of three blobs away, and watch the other two be merged."""
    scatter = np.random.default_rng(0).normal(size=(180, 2))

    @cache
    def draw(distance: int) -> Picture:
        X = scatter + np.repeat([[0, -3.5], [0, 3.5], [distance, 0]], 60, axis=0)
        fits = sweep(X, 6, random_state=0)
        means, k = ask_advisers(X, fits)["silhouette"]
        fig, (points, curve) = figure(2, height=3, width_ratios=[2, 1])
        draw_clusters(points, X, fits[k - 1].labels, title=f"The silhouette chooses k = {k}")
        points.set(xlim=(-4, 34), ylim=(-7.5, 7.5))
        draw_curve(curve, means, k, "mean silhouette")
        curve.set_ylim(0.2, 1)
        return Picture(fig, f"Three blobs, one {distance} away. The silhouette chooses k = {k}.")

    return Explorer(draw, distance=slider("distance to the third blob", 6, 30, 8, 2))


@styled
def wandering_centers(X: Floats, ks: list[int]) -> Picture:
    """Where the centres land on 30 random halves of X."""
    fig, axes = figure(len(ks), height=3.1, sharey=True)
    halves = [X[np.random.default_rng(seed).permutation(len(X))[::2]] for seed in range(30)]
    for ax, k in zip(axes, ks, strict=True):
        draw_points(ax, X, alpha=0.25)
        centers = np.vstack([kmeans(half, k, random_state=0).centers for half in halves])
        ax.scatter(*centers.T, s=14, marker="x", linewidths=1, color=color(5))
        ax.set(title=f"k = {k}: centres from 30 halves", aspect="equal")
        ax.label_outer()
    return Picture(fig, "With k = 5 the centres land on the same five spots. With 7 they scatter.")


def who_is_where(labels: Labels, penguins: pd.DataFrame) -> pd.DataFrame:
    """How many birds of each species and sex are in each cluster."""
    kinds = [penguins["species"], penguins["sex"]]
    return pd.crosstab(labels, kinds, rownames=["cluster"]).replace(0, "·")
