"""Figures for lesson 04."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from ...inputs import Floats, Labels
from ...lloyd import lloyd_steps, squared_distances, update, wcss
from ..explore import Explorer, slider
from ..picture import Picture, figure, styled
from ..plots import draw_centers, draw_clusters, draw_points
from ..style import COLORS, GREY, INK, color


def _ending(ax: Axes, X: Floats, start: Floats, title: str) -> None:
    *_, end = lloyd_steps(X, start)
    draw_clusters(ax, X, end.labels, end.centers, f"{title}: cost {end.cost:,.0f}")


@styled
def two_starts(X: Floats, careless: Floats, careful: Floats) -> Picture:
    """Where two runs end."""
    fig, (left, right) = figure(2, height=3.3)
    _ending(left, X, careless, "From a random start")
    _ending(right, X, careful, "From a careful start")
    return Picture(
        fig, "Eight blobs. One run splits some blobs and merges others; the other finds all eight."
    )


@styled
def start_and_end(X: Floats, start: Floats) -> Picture:
    """A start, and where it leads."""
    fig, (left, right) = figure(2, height=3)
    draw_clusters(left, X, None, start, "The start")
    _ending(right, X, start, "The end")
    for ax in left, right:
        ax.margins(0.06, 0.1)
    return Picture(fig, "Three centres start on the three strays and stay there, so blobs merge.")


def lottery(X: Floats, seeding: Callable[[Floats, int, int], Floats]) -> Explorer:
    """Each point's chance of being the next centre."""

    def draw(placed: int, seed: int) -> Picture:
        *chosen, winner = seeding(X, placed + 1, seed)
        tickets = squared_distances(X, chosen).min(axis=1)
        chances, farthest = tickets / tickets.sum(), X[tickets.argmax()]
        fig, ax = figure(width=8, height=4.2)
        draw_points(ax, X, s=2 + 9000 * chances, alpha=0.5)
        draw_centers(ax, chosen, s=130)
        ax.scatter(*winner, 240, color(placed), marker="*", ec=INK, label="drawn next")
        ax.scatter(*farthest, 300, "none", ec=INK, label="farthest point")
        ax.set(xlim=(-6, 38), ylim=(-6, 21), aspect="equal")
        wasted = chances[tickets < 6**2].sum()
        ax.set_title(f"Chance of a wasted draw (within 6 of a centre): {wasted:.0%}")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), labelspacing=1.2)
        return Picture(fig, f"With {placed} centres placed, points far from them are drawn larger.")

    return Explorer(draw, placed=slider("centres placed", 1, 7, 2), seed=slider("seed", 0, 9, 0))


@styled
def where_runs_end(costs: dict[str, Floats], good_enough: float) -> Picture:
    """A histogram of final costs for each kind of seeding."""
    fig, axes = figure(1, len(costs), width=8, height=4.3, sharex=True, sharey=True)
    bins = np.histogram_bin_edges(np.concatenate(list(costs.values())), 40).tolist()
    titles = [f"{name}: {np.mean(ends < good_enough):.1%} succeed" for name, ends in costs.items()]
    for ax, ends, title, shade in zip(axes, costs.values(), titles, COLORS, strict=False):
        ax.hist(ends, bins, color=shade)
        ax.set(title=title, ylabel="runs")
    axes[-1].set_xlabel("final cost")
    return Picture(fig, "Histograms of final costs. " + "; ".join(titles) + ".")


def restarts(success: dict[str, float]) -> Explorer:
    """The chance that every one of several starts fails."""

    def draw(starts: int) -> Picture:
        failure = [100 * (1 - chance) ** starts for chance in success.values()]
        words = [f"{percent:.2f}%" if percent >= 0.01 else "under 0.01%" for percent in failure]
        fig, ax = figure(width=8, height=2.4)
        ax.bar_label(ax.barh(list(success), failure, color=COLORS[:3]), words, padding=8)
        ax.axvline(1, color=GREY, linestyle=":", linewidth=1)
        ax.set(xlim=(0, 100), xlabel=f"chance that the best of {starts} is still wrong (%)")
        ax.invert_yaxis()
        return Picture(fig, f"The best of {starts} fails with chances {', '.join(words)}.")

    return Explorer(draw, starts=slider("starts", 1, 30, 1))


@styled
def as_images(centers: Floats) -> Picture:
    """Centres of the digits, as the images that they are."""
    fig, axes = figure(len(centers), height=1.3)
    for j, (ax, center) in enumerate(zip(axes, centers, strict=True)):
        ax.imshow(center.reshape(8, 8), cmap="gray_r")
        ax.set_title(f"centre {j}", fontsize=10, loc="center")
        ax.set_axis_off()
    return Picture(fig, "The ten centres, each a blurred handwritten digit.")


def large_and_small() -> tuple[Floats, Labels]:
    """A wide group of 600 points and a tight one of 20, with their true labels."""
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(0, 2, (600, 2)), rng.normal([9, 0], 0.35, (20, 2))])
    return X, np.repeat([0, 1], [600, 20])


@styled
def wanted_and_found(X: Floats, wanted: Labels, found: Labels) -> Picture:
    """Two labellings, each with its cost."""
    fig, axes = figure(2)
    found = found if found[-1] == wanted[-1] else 1 - found  # the small group keeps its colour
    for ax, name, labels in zip(axes, ["We wanted", "k-means found"], [wanted, found], strict=True):
        centers = update(X, labels, 2)
        draw_clusters(ax, X, labels, title=f"{name}: cost {wcss(X, labels, centers):,.0f}")
        draw_centers(ax, centers, s=90, c=INK, edgecolors="white", linewidths=0.8)
    return Picture(fig, "k-means cuts the large group in two, which costs less than the truth.")
