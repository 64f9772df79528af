"""Figures for lesson 13."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import NDArray
from sklearn.datasets import make_moons
from sklearn.metrics import roc_auc_score

from ... import data
from ...fit import kmeans
from ...inputs import Floats, Labels
from ...lloyd import assign
from ..explore import WHOLE_LABEL, Explorer, stops
from ..picture import Picture, figure, styled
from ..plots import draw_centers, draw_points
from ..style import COLORS, INK

Pixels = NDArray[np.uint8]
Quantize = Callable[[Pixels, int], tuple[Pixels, Labels]]
PALETTE_SIZES = [2, 4, 8, 16, 32, 64]


def _photo(ax: Axes, photo: Pixels, title: str) -> None:
    ax.imshow(photo, interpolation="nearest")
    ax.set_title(title)
    ax.set_axis_off()


def _count(photo: Pixels) -> str:
    count = len(np.unique(photo.reshape(-1, 3) @ [1, 2**8, 2**16]))
    return f"{count:,} colour{'s' * (count > 1)}"


@styled
def side_by_side(photo: Pixels, repainted: Pixels) -> Picture:
    """A photograph and a copy, each with its number of colours."""
    fig, axes = figure(2, width=8.2, height=3)
    titles = [_count(photo), _count(repainted)]
    for ax, image, title in zip(axes, [photo, repainted], titles, strict=True):
        _photo(ax, image, title)
    return Picture(fig, f"A photograph in {titles[0]}, and repainted in {titles[1]}.", photo=True)


def sixteen_colours(photo: Pixels) -> Picture:
    """What the lesson is about to build."""
    pixels = photo.reshape(-1, 3)
    palette = kmeans(pixels[::53], 16, random_state=0).centers.round().astype(np.uint8)
    return side_by_side(photo, palette[assign(pixels, palette)].reshape(photo.shape))


def palettes(photo: Pixels, quantize: Quantize) -> Explorer:
    """The repainted photograph, beside its pixels and centres as points."""
    sample = np.random.default_rng(0).choice(photo.reshape(-1, 3), 2500)

    @cache
    def draw(k: int) -> Picture:
        palette, labels = quantize(photo, k)
        error = np.sqrt(np.mean((palette[labels] - photo.astype(float)) ** 2))
        fig, (left, right) = figure(2, width=8.2, height=3.4, width_ratios=[1.5, 1])
        _photo(left, palette[labels], f"{k} colours: typical error {error:.1f} levels")
        right.scatter(sample[:, 0], sample[:, 2], 9, sample / 255, linewidths=0)
        right.scatter(palette[:, 0], palette[:, 2], 130, palette / 255, marker="X", ec="white")
        right.set(xlabel="red (0 to 255)", ylabel="blue (0 to 255)", aspect="equal")
        right.set(xlim=(-10, 265), ylim=(-10, 265), facecolor="#999999", title="Pixels and centres")
        return Picture(fig, f"The photo in {k} colours, and those among its pixels.", photo=True)

    return Explorer(draw, k=stops("k", PALETTE_SIZES, 4))


def your_photo(quantize: Quantize) -> Explorer:
    """Repaint an uploaded or named photograph. Whichever was given last is shown."""
    read = lru_cache(1)(data.read_photo)

    def draw(upload: tuple, path: str, k: int) -> Picture:
        if path.strip():
            photo = data.read_photo(path)
        else:
            photo = read(bytes(upload[0].content)) if upload else data.photo("flower")
        palette, labels = quantize(photo, k)
        return side_by_side(photo, palette[labels])

    upload = widgets.FileUpload(accept="image/*", description="Upload")
    path = widgets.Text(description="or a file's path", continuous_update=False, style=WHOLE_LABEL)
    upload.observe(lambda _: setattr(path, "value", ""), "value")
    return Explorer(draw, upload=upload, path=path, k=stops("k", PALETTE_SIZES, 8))


def _scores(ax: Axes, scores: Floats, is_rare: NDArray[np.bool_]) -> None:
    bins = np.geomspace(0.01, 1000, 70)
    scores = scores.clip(bins[0], bins[-1])
    normal, rare = (
        100 * np.histogram(scores[of], bins)[0] / of.sum() for of in [~is_rare, is_rare]
    )
    ax.stairs(normal, bins, fill=True, color=COLORS[4], label="normal")
    ax.stairs(rare, bins, color=INK, linewidth=2, label="anomalous")
    ax.set(xscale="log", xlabel="distance to the nearest centre (sd, log scale)")
    ax.set(ylabel="new rows of that kind (%)")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.legend()


@styled
def alarm(scores: Floats, is_rare: NDArray[np.bool_], threshold: float) -> Picture:
    """The scores of normal and anomalous rows, and where the alarm goes off."""
    fig, ax = figure(width=8, height=3.2)
    _scores(ax, scores, is_rare)
    ax.axvline(threshold, color=COLORS[5], linestyle="--", label="threshold")
    ax.legend()
    return Picture(fig, "Normal rows score below the threshold, and anomalies far above it.")


def contaminate(
    detector: Callable[[Floats, int], Any],
    normal: Floats,
    rare: Floats,
    new: Floats,
    is_rare: NDArray[np.bool_],
) -> Explorer:
    """Let anomalies into the fit, and score new rows."""

    def draw(k: int, let_in: int) -> Picture:
        model = detector(np.vstack([normal, rare[:let_in]]), k)
        scores, labels = model.transform(new).min(axis=1), model[-1].labels_
        captured = (2 * np.bincount(labels[len(normal) :], minlength=k) > np.bincount(labels)).sum()
        fig, ax = figure(width=8, height=3.4)
        _scores(ax, scores, is_rare)
        title = f"AUC {roc_auc_score(is_rare, scores):.2f}. Centres held by anomalies: {captured}"
        ax.set_title(title)
        return Picture(fig, f"Scores of normal and anomalous rows. {title}.")

    return Explorer(
        draw,
        k=stops("k", [1, 2, 4, 8, 16, 32], 16),
        let_in=stops("anomalies in the fit", [0, 10, 30, 100, 300, len(rare)], len(rare)),
    )


def borders(classifier: Callable[[int], Any]) -> Explorer:
    """A linear classifier's border, when its features are the distances to k centres."""
    X, y = make_moons(100, noise=0.3, random_state=0)
    held_out = make_moons(2000, noise=0.3, random_state=1)
    across, up = np.meshgrid(np.linspace(-2, 3, 150), np.linspace(-1.3, 1.8, 100))

    def draw(k: int) -> Picture:
        model = classifier(k).fit(X, y)
        side = model.decision_function(np.column_stack([across.ravel(), up.ravel()]))
        side = side.reshape(across.shape)
        fig, ax = figure(width=7.5, height=4.3)
        ax.contourf(across, up, side, [-1e9, 0, 1e9], cmap=ListedColormap(COLORS[:2]), alpha=0.15)
        draw_points(ax, X, y, s=75)
        draw_centers(ax, model[0].cluster_centers_, s=25, linewidths=0, c=INK)
        title = f"Right on {model.score(X, y):.0%} of these, {model.score(*held_out):.0%} held out"
        ax.set(title=title, aspect="equal")
        return Picture(fig, f"Two noisy moons, and a border made from {k} centres. {title}.")

    return Explorer(draw, k=stops("k", [2, 3, 4, 6, 10, 20, 50, 100], 3))
