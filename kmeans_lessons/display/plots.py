"""The marks that lessons keep drawing: points, centres, cells and spokes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike

from ..inputs import as_points
from ..lloyd import assign
from .picture import Picture, figure, styled
from .style import GREY, INK, color, literal, marker


def draw_points(
    ax: Axes, X: Any, labels: ArrayLike | None = None, names: Any = None, **options: Any
) -> None:
    """The first two columns of X, grey or by cluster. `names[label]` goes in the legend."""
    points = as_points(X)
    groups = np.full(len(points), -1) if labels is None else np.asarray(labels)
    size = np.clip(450 / np.sqrt(len(points)), 3, 90)
    for j in np.unique(groups):
        look: dict[str, Any] = {"s": size, "alpha": 0.75, "linewidths": 0, "color": color(j)}
        look |= {"marker": "o" if labels is None else marker(j)}
        look |= {"label": None if names is None else literal(names[j])}
        ax.scatter(*points[groups == j, :2].T, **look | options)
    x_name, y_name = list(getattr(X, "columns", ["feature 1", "feature 2"]))[:2]
    ax.set(xlabel=literal(x_name), ylabel=literal(y_name))


def draw_centers(ax: Axes, centers: ArrayLike, **options: Any) -> None:
    """Each centre as a large outlined cross in its cluster's colour."""
    centers = as_points(centers, "centers")
    look: dict[str, Any] = {"s": 230, "marker": "X", "edgecolors": INK, "linewidths": 1.4}
    look |= {"zorder": 5, "c": [color(j) for j in range(len(centers))]}
    ax.scatter(*centers[:, :2].T, **look | options)


def draw_spokes(ax: Axes, X: ArrayLike, labels: ArrayLike, centers: ArrayLike) -> None:
    """A line from each point to its centre."""
    labels = np.asarray(labels)
    ends = np.stack([as_points(X), as_points(centers)[labels]], axis=1)
    colors = [color(j) for j in labels]
    ax.add_collection(LineCollection(list(ends), colors=colors, lw=0.8, alpha=0.4, zorder=0))


def draw_cells(ax: Axes, centers: ArrayLike) -> None:
    """Tint each centre's Voronoi cell. Call it last: it fills the axes as they stand."""
    centers = as_points(centers, "centers")
    box = (*ax.get_xlim(), *ax.get_ylim())
    x, y = np.meshgrid(np.linspace(*box[:2], 360), np.linspace(*box[2:], 240))
    nearest = assign(np.column_stack([x.ravel(), y.ravel()]), centers).reshape(x.shape)
    tints = to_rgba_array([color(j) for j in range(len(centers))], alpha=0.13)
    ax.imshow(tints[nearest], extent=box, origin="lower", aspect=ax.get_aspect(), zorder=-1)


def draw_clusters(
    ax: Axes,
    X: Any,
    labels: ArrayLike | None = None,
    centers: ArrayLike | None = None,
    title: str = "",
) -> None:
    """Points and centres to scale, so that what looks nearest is nearest."""
    draw_points(ax, X, labels)
    if centers is not None:
        draw_centers(ax, centers)
    ax.set_aspect("equal")
    ax.set_title(literal(title))


def note(ax: Axes, text: str, at: tuple[float, float], offset: tuple[float, float]) -> None:
    """A few words with a line to the place that they describe, `offset` points away."""
    line = {"arrowstyle": "-", "color": GREY}
    ax.annotate(text, at, offset, textcoords="offset points", arrowprops=line, fontsize=10.5)


@styled
def plot_clusters(
    X: Any,
    labels: ArrayLike | None = None,
    centers: ArrayLike | None = None,
    title: str = "",
    alt: str = "",
) -> Picture:
    """A scatter plot of the first two columns of X, with clusters and centres if given."""
    fig, ax = figure()
    draw_clusters(ax, X, labels, centers, title)
    groups = "" if labels is None else f" in {len(np.unique(labels))} clusters"
    return Picture(fig, alt or f"Scatter plot of {len(X)} points{groups}. {title}".strip())
