"""Figures for lesson 08."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from ...fit import kmeans
from ...inputs import Floats, Labels
from ...medians import kmedians
from ...outliers import fences, is_outlier, winsorize
from ..explore import Explorer, choice, slider, switch
from ..picture import Picture, figure, styled
from ..plots import draw_clusters, draw_points, note
from ..style import GREY, INK, PALE, color

FENCE = {"color": color(5), "linestyle": "--", "linewidth": 1.5}


def _penguins(ax: Axes, X: Floats, labels: Labels, title: str) -> None:
    """The birds in millimetres. Row 0 is ringed, and held at the edge if it lies beyond."""
    shown = np.column_stack([X[:, 0].clip(max=243), X[:, 1]])
    by_flipper = np.argsort([np.median(X[labels == j, 0]) for j in np.unique(labels)]).argsort()
    draw_points(ax, shown, by_flipper[labels])
    ax.scatter(shown[0, 0], shown[0, 1], s=150, facecolors="none", edgecolors=INK)
    if X[0, 0] > 243:
        ax.text(247, 35.3, f"{X[0, 0]:,.0f} mm →", ha="right", fontsize=10.5)
    ax.set(xlim=(168, 248), xlabel="flipper length (mm)", ylabel="bill length (mm)", title=title)


@styled
def one_typo(clean: Floats, spoilt: Floats) -> Picture:
    """k-means on the standardised penguins, with and without the slip."""
    fig, axes = figure(2, height=3.0, sharey=True)
    for ax, X, title in zip(axes, [clean, spoilt], ["As measured", "With one typo"], strict=True):
        _penguins(ax, X, kmeans(scale(X), 3, random_state=0).labels, title)
        ax.label_outer()
    return Picture(
        fig,
        "Penguins' bill length against flipper length. As measured, they form three clusters. "
        "With one typo, that bird is a cluster by itself and the rest are cut in two.",
    )


def two_groups_and_a_stray() -> Floats:
    """Nine points round (0, 0), eight round (6, 0), and last of all a stray."""
    square = (np.indices((3, 3)).reshape(2, -1).T - 1.0) * [1, 3]
    return np.vstack([square, np.add(square[square.any(axis=1)], [6, 0]), [15, 0]])


@styled
def fence_diagram(values: ArrayLike) -> Picture:
    """The quartiles and fences of a short list whose last value is far off the page."""
    values, fence = np.asarray(values), fences(values)
    quartiles = np.percentile(values, [25, 75])
    fig, ax = figure(height=1.9, width=8.5)
    ax.axvspan(*quartiles, ymax=0.6, color=PALE)
    ax.scatter(values.clip(max=19), np.zeros(len(values)), s=70, color=color(0), zorder=3)
    for x, name in zip(quartiles, ["Q1", "Q3"], strict=True):
        ax.text(x, 0.4, f"{name} = {x:g}", ha="center")
    for x in (fence.lower[0], fence.upper[0]):
        ax.axvline(x, ymax=0.6, **FENCE)
        ax.text(x, 0.4, f"fence at {x:g}", ha="center", color=FENCE["color"])
    ax.text(19, 0.4, f"{values[-1]} →", ha="center")
    ax.set(xlim=(-6, 20.5), ylim=(-0.6, 0.8), yticks=[], xticks=range(-5, 16, 5), xlabel="value")
    ax.spines["left"].set_visible(False)
    return Picture(
        fig,
        "Nine values lie well inside the two fences, and the tenth is far beyond the upper one.",
    )


def move_the_fences(well: pd.DataFrame) -> Explorer:
    """A column of real measurements before and after it is winsorized."""
    columns = {
        "gamma ray (API units)": well["gamma_ray_api"].to_numpy(),
        "hole width (inches)": well["caliper_in"].to_numpy(),
        "resistivity (ohm m)": well["deep_resistivity_ohmm"].to_numpy(),
    }

    def draw(name: str, method: str, limit: float, log: bool) -> Picture:
        values, label = (
            (np.log10(columns[name]), f"log of {name}") if log else (columns[name], name)
        )
        fence, flagged = fences(values, method, limit), is_outlier(values, method, limit)
        bins = np.linspace(values.min(), np.percentile(values, 99.6), 60)
        fig, (before, after) = figure(2, height=3.2, sharex=True, sharey=True)
        piles = [values[~flagged], values[flagged], winsorize(values, method, limit)[flagged]]
        kept, wild, moved = (np.histogram(pile.clip(max=bins[-1]), bins)[0] for pile in piles)
        for ax, extra in ((before, wild), (after, moved)):
            ax.stairs(kept + extra, bins, fill=True, color=color(1))
            ax.stairs(kept, bins, fill=True, color=color(0))
            ax.set(xlim=bins[[0, -1]], xlabel=label)
        for x in (fence.lower[0], fence.upper[0]):
            before.axvline(x, **FENCE)
        title = f"{flagged.sum()} beyond the fences ({flagged.mean():.1%})"
        before.set(title=title, ylabel="readings")
        after.set_title("Winsorized")
        return Picture(
            fig, f"Histograms of {label}. {title}; winsorizing piles them on the fences."
        )

    return Explorer(
        draw,
        name=choice("column", list(columns)),
        method=choice("rule", ["iqr", "zscore", "percentile"]),
        limit=slider("limit", 0.5, 5, 1.5, 0.5),
        log=switch("take logarithms"),
    )


def grow_the_typo(clean: Floats, species: pd.Series) -> Explorer:
    """Three defences against one wrong value, all on the scale of the clean data."""

    def draw(flipper: int, defence: str) -> Picture:
        X = clean.copy()
        X[0, 0] = flipper
        treated = winsorize(X) if defence == "winsorize" else X
        method = kmedians if defence == "k-medians" else kmeans
        labels = method(treated / clean.std(axis=0), 3, random_state=0).labels
        sizes = ", ".join(map(str, np.sort(np.bincount(labels))[::-1]))
        title = f"Cluster sizes {sizes}; ARI {adjusted_rand_score(species, labels):.2f}"
        fig, ax = figure(height=3.4)
        _penguins(ax, X, labels, title)
        return Picture(fig, f"The penguins, with one flipper typed as {flipper} mm. {title}.")

    return Explorer(
        draw,
        flipper=slider("typed as (mm)", 200, 2000, 600, 100),
        defence=choice("defence", ["none", "k-medians", "winsorize"]),
    )


@styled
def blind_spots() -> Picture:
    """An outlier that fences miss, and a real group that they crush."""
    rng = np.random.default_rng(1)
    height = rng.uniform(105, 185, 200)
    people = np.column_stack([height, height**2.6 / 9000 * rng.normal(1, 0.07, 200)])
    shoppers = np.vstack([rng.normal([30, 30], 7, (190, 2)), rng.normal([110, 45], 5, (12, 2))])
    fig, (left, right) = figure(2, height=3.5)
    draw_points(left, np.vstack([people, [110, 78]]))
    note(left, "inside every fence", (110, 78), (-45, 16))
    left.set(title="Missed", xlabel="height (cm)", ylabel="mass (kg)")
    clipped = winsorize(shoppers)
    draw_clusters(right, clipped, np.repeat([0, 1], [190, 12]), title="Crushed")
    right.scatter(*shoppers[190:].T, s=25, marker="s", facecolors="none", edgecolors=GREY)
    right.annotate("", (58, 44), (98, 44), arrowprops={"arrowstyle": "->", "color": GREY})
    right.set(xlabel="monthly spend (£)", ylabel="age (years)", aspect="auto")
    for ax, X in ((left, people), (right, shoppers)):
        (x0, y0), (x1, y1) = fences(X).lower, fences(X).upper
        ax.plot([x0, x1, x1, x0, x0], [y0, y0, y1, y1, y0], **FENCE)
    return Picture(
        fig,
        "Left: a short, heavy person lies far from a diagonal cloud, yet inside the box of fences. "
        "Right: twelve big spenders are moved onto the fence, at the edge of the main group.",
    )
