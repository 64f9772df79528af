"""Figures for lesson 09, and the made-up shapes that it uses."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from sklearn.cluster import DBSCAN, HDBSCAN
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from ...embedding import spherical_embedding
from ...estimators import KMeans, KROMDClustering
from ...fit import kmeans
from ...inputs import Floats, Labels
from ..explore import Explorer, choice, slider
from ..picture import Picture, figure, styled
from ..plots import draw_cells, draw_clusters, draw_points
from ..style import GREY, INK, PALE

Shape = tuple[Floats, Labels]  # the points, and their true groups


def moons(n: int = 300) -> Shape:
    """Two interlocking crescents."""
    return make_moons(n, noise=0.06, random_state=0)


def rings(n: int = 400) -> Shape:
    """One ring inside another."""
    return make_circles(n, noise=0.045, factor=0.5, random_state=0)


def stretched() -> Shape:
    """Two long thin groups, side by side on a slant."""
    group = np.repeat([0, 1], 150)
    flat = np.random.default_rng(0).normal(np.outer(group, [0, 1.8]), [2, 0.2])
    return flat @ [[0.8, 0.6], [-0.6, 0.8]], group


def unequal() -> Shape:
    """A large wide group beside a small tight one."""
    group = np.repeat([0, 1], [400, 40])
    spread = np.where(group, 0.25, 1.3)[:, None]
    return np.random.default_rng(0).normal(np.outer(group, [4.6, 0]), spread, (440, 2)), group


def crossing() -> Shape:
    """Two lines that cross."""
    rng, group = np.random.default_rng(0), np.repeat([0, 1], 150)
    along = np.tile(np.linspace(-1, 1, 150), 2)
    return rng.normal(np.column_stack([along, along * (2 * group - 1)]), 0.03), group


def _scored(ax: Axes, X: Floats, labels: Labels, truth: Labels, title: str) -> None:
    """Clusters and their ARI, which leaves out any noise that follows the true points."""
    score = round(adjusted_rand_score(truth, labels[: len(truth)]), 2) + 0.0
    draw_clusters(ax, X, labels, title=f"{title}: ARI {score:.2f}")
    ax.set_adjustable("datalim")


def _upright(sphere: Floats) -> Floats:
    """An embedding with two coordinates, turned so that it sits at the top of its circle."""
    x, y = sphere.mean(axis=0) / np.linalg.norm(sphere.mean(axis=0))
    return sphere @ [[y, x], [-x, y]]


def _on_circle(ax: Axes, sphere: Floats, labels: Labels, title: str, size: float) -> None:
    turn = np.linspace(0, 2 * np.pi, 100)
    ax.plot(np.cos(turn), np.sin(turn), color=PALE, zorder=0)
    draw_points(ax, sphere, labels, s=size)
    ax.set(title=title, xlabel="new coordinate 1", ylabel="new coordinate 2", aspect="equal")


@styled
def there_and_back(X: Floats, truth: Labels) -> Picture:
    """k-means on the moons, and on their embedding."""
    sphere = spherical_embedding(X, 2)
    labels = kmeans(sphere, 2, random_state=0).labels
    fig, (plain, middle, back) = figure(3, height=2.7, width_ratios=[3, 2, 3])
    _scored(plain, X, kmeans(X, 2, random_state=0).labels, truth, "k-means")
    _on_circle(middle, sphere, labels, "Redrawn", 90)
    _scored(back, X, labels, truth, "Labels carried back")
    return Picture(
        fig,
        "k-means cuts two crescents with a straight line. Redrawn, each crescent is a single knot "
        "on a circle, and the labels found there separate the crescents perfectly.",
    )


@styled
def three_failures() -> Picture:
    """k-means with the right k on stretched, unequal and curved clusters."""
    fig, axes = figure(3, height=3.2)
    for ax, shape in zip(axes, [stretched, unequal, rings], strict=True):
        X, truth = shape()
        fit = kmeans(X, 2, random_state=0)
        _scored(ax, X, fit.labels, truth, shape.__name__.capitalize())
        reach, (x, y) = np.ptp(X, axis=0).max() * 0.55, (X.min(axis=0) + X.max(axis=0)) / 2
        ax.set(adjustable="box", xlim=(x - reach, x + reach), ylim=(y - reach, y + reach))
        draw_cells(ax, fit.centers)
    return Picture(
        fig,
        "k-means cuts across two long thin groups, gives part of a large group to a small one, "
        "and slices two rings in half.",
    )


@styled
def kmeans_on(tables: dict[str, Floats], truth: Labels) -> Picture:
    """k-means on several versions of the same points."""
    fig, axes = figure(len(tables), height=3.2)
    for ax, (name, X) in zip(axes, tables.items(), strict=True):
        _scored(ax, X, kmeans(X, 2, random_state=0).labels, truth, name)
        ax.set(xlabel="column 1", ylabel="column 2")
    return Picture(
        fig, f"k-means on each version. {'. '.join(ax.get_title('left') for ax in axes)}."
    )


@styled
def links(X: Floats, weights: Floats) -> Picture:
    """A line for each link, as dark as the link is strong."""
    pairs = np.argwhere(np.triu(weights, 1) > 0.02)
    fig, ax = figure(height=3.4)
    ax.add_collection(LineCollection(list(X[pairs]), colors=INK, alpha=weights[*pairs.T], lw=0.9))
    draw_points(ax, X, s=10)
    ax.set_aspect("equal")
    return Picture(fig, "Short links run all along each crescent, and none is seen between them.")


@styled
def huddling(positions: dict[int, Floats], truth: Labels) -> Picture:
    """The points after so many rounds of averaging, over a shadow of where they began."""
    fig, axes = figure(len(positions), height=2.5, sharex=True, sharey=True)
    for ax, (rounds, X) in zip(axes, positions.items(), strict=True):
        draw_points(ax, next(iter(positions.values())), color=PALE)
        draw_clusters(ax, X, truth, title=f"After {rounds:,} round{'s' * (rounds > 1)}")
        ax.label_outer()
    return Picture(fig, "Each crescent thins to a line, and shrinks to a single knot.")


@styled
def five_points(X: Floats) -> Picture:
    """The worked example, with a Manhattan route from C to D."""
    fig, ax = figure(height=3.0)
    ax.plot(X[[2, 3, 3], 0], X[[2, 2, 3], 1], "--", color=GREY)
    ax.text(3, 1.3, "4 + 1 = 5", ha="center", color=GREY)
    draw_points(ax, X, color=INK, alpha=1)
    for letter, (x, y) in zip("ABCDE", X, strict=True):
        ax.text(x - 0.2, y + 0.2, letter, ha="right")
    ax.set(xlim=(-1, 7), ylim=(-0.6, 6), xticks=range(7), yticks=range(6), aspect="equal")
    ax.set(xlabel="x", ylabel="y", axisbelow=True)
    ax.grid(alpha=0.35)
    return Picture(fig, f"Points A to E at {X.tolist()}. The Manhattan distance from C to D is 5.")


def morph() -> Explorer:
    """Slide each point from where it is to where the embedding puts it."""
    shapes = {shape.__name__: shape() for shape in (moons, rings, stretched, unequal)}

    @cache
    def destination(name: str, n_neighbors: int) -> Floats:
        model = KROMDClustering(2, n_neighbors=n_neighbors, random_state=0).fit(shapes[name][0])
        sphere = _upright(model.embedding_)
        is_mirrored = np.cov(sphere[:, 0], shapes[name][0][:, 0])[0, 1] < 0
        return sphere * [-1, 1] if is_mirrored else sphere

    def draw(name: str, percent: int, n_neighbors: int) -> Picture:
        X, truth = shapes[name]
        start = (X - X.mean(axis=0)) / np.abs(X - X.mean(axis=0)).max() * 1.3
        now = start + (destination(name, n_neighbors) - start) * percent / 100
        labels = kmeans(now, 2, random_state=0).labels
        fig, (moving, home) = figure(2, height=3.5)
        _on_circle(moving, now, labels, f"{percent}% of the way", 15 + percent**2 / 150)
        moving.set(xlim=(-1.6, 1.6), ylim=(-1.2, 1.4))
        _scored(home, X, labels, truth, "Labels carried back")
        return Picture(
            fig, f"The {name}, {percent}% of the way to a circle. {home.get_title('left')}."
        )

    return Explorer(
        draw,
        name=choice("shape", list(shapes)),
        percent=slider("% of the way", 0, 100, 30, 5),
        n_neighbors=slider("neighbours linked", 3, 63, 15, 4),
    )


def add_noise() -> Explorer:
    """Scatter stray points over a shape, and compare two methods."""
    rivals: dict[str, Callable] = {
        "KROMD, no damping": lambda: KROMDClustering(2, damping=0, random_state=0),
        "DBSCAN": lambda: DBSCAN(eps=0.13, min_samples=6),
        "HDBSCAN": lambda: HDBSCAN(min_cluster_size=150, min_samples=10, copy=True),
        "k-means": lambda: KMeans(2, random_state=0),
    }

    def draw(name: str, strays: int, rival: str) -> Picture:
        shape, truth = {"rings": rings, "moons": moons}[name](600)
        noise = np.random.default_rng(0).uniform(shape.min(axis=0), shape.max(axis=0), (strays, 2))
        X = np.vstack([shape, noise])
        fig, (left, right) = figure(2, height=3.7)
        _scored(left, X, rivals[rival]().fit_predict(X), truth, rival)
        _scored(right, X, KROMDClustering(2, random_state=0).fit_predict(X), truth, "KROMD")
        return Picture(
            fig,
            f"{strays} strays on the {name}. {left.get_title('left')}. {right.get_title('left')}.",
        )

    return Explorer(
        draw,
        name=choice("shape", ["rings", "moons"]),
        strays=slider("strays", 0, 600, 200, 50),
        rival=choice("on the left", list(rivals)),
    )


@styled
def two_warnings() -> Picture:
    """Lines that cross, and pure noise that comes out looking clustered."""
    X, truth = crossing()
    noise = np.random.default_rng(0).random((300, 2))
    model = KROMDClustering(2, random_state=0).fit(noise)
    fig, (lines, square, circle) = figure(3, height=3.2)
    _scored(lines, X, KROMDClustering(2, random_state=0).fit_predict(X), truth, "Crossing")
    draw_clusters(square, noise, model.labels_, title="Pure noise")
    angles = np.degrees(np.arctan2(*_upright(model.embedding_).T))
    circle.hist([angles[model.labels_ == j] for j in range(2)], 18, stacked=True, rwidth=1)
    circle.set(title="The noise, embedded", xlabel="angle on the circle (degrees)", ylabel="points")
    return Picture(
        fig,
        "Two crossing lines are split into the wrong parts. Uniform noise is split in two, and a "
        "histogram of its embedding is lumpy, with a tall peak at each end.",
    )
