"""Figures for lesson 14."""

import warnings
from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import NullLocator
from scipy.optimize import linear_sum_assignment

from ... import study
from ...inputs import Floats, Labels
from ...outliers import is_outlier, winsorize
from ..evidence import MEASURES, draw_curve
from ..explore import Explorer, choice, slider, switch
from ..picture import Picture, figure, styled
from ..samples import moons
from ..style import COLORS, GREY, INK, color, literal

TRACKS = {
    "gamma_ray_api": "gamma ray (API)",
    "deep_resistivity_ohmm": "resistivity (ohm m)",
    "bulk_density_g_cm3": "density (g/cm³)",
    "sonic_us_ft": "sonic (µs/ft)",
}


def _draw_log(ax: Axes, log: pd.Series) -> None:
    ax.plot(log, log.index, color=INK, linewidth=0.6)
    ax.set_xlabel(TRACKS.get(str(log.name), literal(log.name)))
    if 0 < 100 * log.min() < log.max():  # a log that spans powers of ten
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_locator(NullLocator())


def _draw_clusters(ax: Axes, depths: pd.Index, labels: Labels) -> None:
    """Each depth in its cluster's colour and its own column. Missing stretches stay blank."""
    k, step = labels.max() + 1, np.median(np.diff(depths.unique()))
    grid = np.linspace(depths[0], depths[-1], min(len(depths), 5000))
    rows = depths.searchsorted(grid - step / 2).clip(max=len(depths) - 1)
    image = np.zeros((len(grid), k, 4))
    image[np.arange(len(grid)), labels[rows]] = to_rgba_array(COLORS)[labels[rows] % len(COLORS)]
    image[np.abs(depths[rows] - grid) > 2 * step] = 0
    box = (-0.5, k - 0.5, depths[-1], depths[0])
    ax.imshow(image.repeat(40, axis=1), extent=box, aspect="auto")  # wide, to keep sharp edges
    ax.set(xlabel="cluster", xticks=range(k))


@styled
def tracks(
    logs: pd.DataFrame, tops: pd.DataFrame | None, labels: Labels | None = None, title: str = ""
) -> Picture:
    """Logs against depth, as geologists draw them, with the clusters if there are any."""
    names = list(TRACKS if set(TRACKS) <= set(logs) else logs)[: 4 if labels is None else 3]
    height = 3.4 if labels is None else 4.5
    fig, axes = figure(len(names) + (labels is not None), height=height, sharey=True)
    for ax, name in zip(axes, names, strict=False):
        _draw_log(ax, logs[name])
    if labels is not None:
        _draw_clusters(axes[-1], logs.index, labels)
    for formation, depth in [] if tops is None else tops.to_numpy():
        for ax in axes:
            ax.axhline(depth, color=GREY, linestyle=":", linewidth=1.4)
        beside = axes[-1].get_yaxis_transform()
        axes[-1].text(1.03, depth, formation, transform=beside, va="top", fontsize=10)
    depth_name = "depth (ft)" if logs.index.name == "depth_ft" else literal(logs.index.name)
    axes[0].set(ylabel=depth_name, ylim=(logs.index[-1], logs.index[0]))
    if title:
        fig.suptitle(title, x=0.01, ha="left", fontsize=11.5)
    beds = "" if labels is None else f", beside {labels.max() + 1} clusters that form beds"
    return Picture(fig, f"The logs {', '.join(names)} against depth{beds}. {title}".strip())


@styled
def outlier_counts(counts: pd.DataFrame) -> Picture:
    """Outliers in each log, before and after winsorizing."""
    counts = counts.sort_values("before")
    fig, ax = figure(width=8)
    words = [f"{before} → {after}" for before, after in counts.to_numpy()]
    ax.bar_label(ax.barh(counts.index, counts["before"]), words, padding=4, fontsize=10)
    ax.set(xlabel="values beyond the fences", title="Before → after winsorizing", xmargin=0.15)
    pairs = ", ".join(map("{} {}".format, counts.index, words))
    return Picture(fig, f"Outliers in each log, before and after: {pairs}.")


def what_was_clipped(logs: pd.DataFrame, tops: pd.DataFrame) -> Explorer:
    """One log, laid on its side, with its outliers marked."""
    clipped, beyond = winsorize(logs), is_outlier(logs)

    def draw(name: str) -> Picture:
        fig, ax = figure(width=9.6, height=3.6)
        ax.plot(clipped[name], color=INK, linewidth=0.6, label="winsorized")
        ax.plot(logs[name][beyond[name]], ".", color=COLORS[5], markersize=4, label="as measured")
        for formation, depth in tops.to_numpy():
            ax.axvline(depth, color=GREY, linestyle=":", linewidth=1.4)
            ax.text(depth, 1.02, formation, transform=ax.get_xaxis_transform(), fontsize=10)
        ax.set(xlabel="depth (ft)", ylabel=name, yscale="log" if "ohm" in name else "linear")
        fig.legend(loc="outside lower center", ncols=2, markerscale=2)
        return Picture(fig, f"{name} against depth, with {beyond[name].sum()} outliers marked.")

    return Explorer(draw, name=choice("log", list(logs), "gamma_ray_api"))


def labelled_moons() -> tuple[Floats, Labels]:
    """Two moons, and which is which."""
    X = moons()
    return X, np.repeat([0, 1], len(X) // 2)


@styled
def score_table(scores: pd.DataFrame) -> Picture:
    """Each method's ARI on each table, with the best in colour."""
    scores = scores.round(2)
    fig, axes = figure(len(scores.columns), height=3, sharey=True)
    for ax, (name, column) in zip(axes, scores.items(), strict=True):
        shades = [color(0) if score == column.max() else "#BBBBBB" for score in column]
        ax.bar_label(ax.barh(scores.index, column, color=shades), fmt="%.2f", padding=3, size=10)
        ax.set(title=name, xlabel="ARI", xlim=(0, 1.35), xticks=[0, 0.5, 1])
    axes[0].invert_yaxis()
    return Picture(fig, f"ARI by method and table:\n{scores.to_string()}")


@styled
def six_ways(opinions: dict[str, tuple[Floats, int]]) -> Picture:
    """Each criterion's curve, with its vote ringed."""
    fig, axes = figure(3, 2, height=4.5)
    for ax, (name, (curve, vote)) in zip(axes.flat, opinions.items(), strict=True):
        draw_curve(ax, curve, vote, MEASURES.get(name, name))
        ax.set_title(f"{name}: {vote}")
    votes = ", ".join(f"{name} {vote}" for name, (_, vote) in opinions.items())
    return Picture(fig, f"Six criteria against k. Their votes: {votes}.")


def _numbered_like(reference: Labels, labels: Labels, k: int) -> Labels:
    """Give each cluster the number, and so the colour, of the one that it most resembles."""
    overlaps = np.bincount(labels * k + reference, minlength=k * k).reshape(k, k)
    return linear_sum_assignment(overlaps, maximize=True)[1][labels]


def stages(logs: pd.DataFrame, tops: pd.DataFrame | None = None) -> Explorer:
    """The whole pipeline, with a control for each stage."""

    @cache
    def prepared(clip: bool, standardize: bool) -> tuple[Floats, str]:
        with warnings.catch_warnings(record=True, action="always") as remarks:
            X = study.prepare(logs, clip, standardize)
        return X, "".join(f"\n{literal(remark.message)}" for remark in remarks or [])

    def draw(clip: bool, standardize: bool, method: str, k: int) -> Picture:
        X, remarks = prepared(clip, standardize)
        usual = study.plain(prepared(True, True)[0], k)
        labels = _numbered_like(usual, study.METHODS[method](X, k), k)
        sizes = ", ".join(f"{size:,}" for size in np.bincount(labels))
        return tracks(logs, tops, labels, f"Depths in each cluster: {sizes}{remarks}")

    return Explorer(
        draw,
        clip=switch("winsorize", True),
        standardize=switch("standardise", True),
        method=choice("method", list(study.METHODS)),
        k=slider("k", 2, 8, 3),
    )
