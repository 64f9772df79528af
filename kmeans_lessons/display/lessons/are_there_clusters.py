"""Figures for lesson 07."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from ...egs import READINGS, EnhancedGap
from ...fit import kmeans
from ...gap import Gap, gap_statistic, principal_axes
from ...inputs import Floats
from ...scores import silhouette
from ...valleys import positions, valley_depth
from ..evidence import draw_curve
from ..explore import Explorer, choice, slider
from ..picture import Picture, figure, styled
from ..plots import draw_clusters, draw_points
from ..style import GREY, INK, color


@styled
def with_and_without_color(X: Floats, k: int) -> Picture:
    """A clustering, and the bare points behind it."""
    fit = kmeans(X, k, random_state=0)
    fig, (colored, bare) = figure(2, height=3.1, width=7, sharey=True)
    draw_clusters(colored, X, fit.labels, fit.centers, "What k-means reports")
    draw_clusters(bare, X, title="What it was given")
    bare.label_outer()
    return Picture(fig, f"{k} tidy coloured clusters. In grey, the same points are an even spray.")


@styled
def against_references(log_w: Floats, references: Floats) -> Picture:
    """The data's curve below the references' curves, and the gap between them."""
    ks, expected = np.arange(1, len(log_w) + 1), references.mean(axis=0)
    fig, (curves, gap) = figure(2, height=3.3)
    lines = curves.plot(ks, references.T, color=GREY, linewidth=0.6, alpha=0.5)
    lines[0].set_label("reference sets")
    curves.vlines(ks, log_w, expected, color=color(1), label="gap")
    draw_curve(curves, log_w, None, "log W")
    curves.lines[-1].set_label("the data")
    curves.legend()
    curves.set_title("Every curve falls")
    draw_curve(gap, expected - log_w, None, "gap", tint=color(1))
    gap.set_title("The distance between them has a peak")
    peak = (expected - log_w).argmax() + 1
    return Picture(
        fig, f"Log cost of the data and of noise. They are farthest apart at k = {peak}."
    )


def _draw_gap(ax: Axes, gap: Gap, k: int) -> None:
    draw_curve(ax, gap.gap, k, "gap", gap.standard_error, color(1))
    ax.set_title(f"The gap says k = {k}")


def melting_blobs() -> Explorer:
    """Let more and more of three blobs' points wander off."""
    rng = np.random.default_rng(0)
    blobs = rng.normal(np.repeat([[2, 2], [8, 3], [4, 8]], 80, axis=0), 0.6)
    noise, turn = rng.uniform(0, 10, blobs.shape), rng.uniform(0, 100, (len(blobs), 1))

    @cache
    def draw(melted: int) -> Picture:
        X = np.where(turn < melted, noise, blobs)
        gap = gap_statistic(X, 6, n_init=3, random_state=0)
        means = [np.nan] + [silhouette(X, fit.labels).mean() for fit in gap.fits[1:]]
        best = int(np.nanargmax(means)) + 1
        fig, (points, gaps, scores) = figure(3, height=3.1)
        draw_clusters(points, X, title=f"{melted}% melted")
        points.set(xlim=(-0.3, 10.3), ylim=(-0.3, 10.3))
        _draw_gap(gaps, gap, gap.k)
        gaps.set_ylim(-0.3, 2.1)
        draw_curve(scores, means, best, "mean silhouette")
        scores.set(ylim=(0, 1), title=f"The silhouette says {best}")
        return Picture(fig, f"Blobs {melted}% melted. The gap says {gap.k}, the silhouette {best}.")

    return Explorer(draw, melted=slider("points melted (%)", 0, 100, 20, 10))


def _box_corners(X: Floats, reference: str) -> Floats:
    seen = principal_axes(X) if reference == "pca" else X - X.mean(axis=0)
    (left, bottom), (right, top) = seen.min(axis=0), seen.max(axis=0)
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    return corners @ np.linalg.lstsq(seen, X - X.mean(axis=0))[0] + X.mean(axis=0)


def boxes_and_rules(tables: dict[str, Floats]) -> Explorer:
    """Change the reference box and the rule that reads the curve."""
    rules = {"first pause": "Tibs2001SEmax", "highest gap": "globalmax"}

    @cache
    def gap_of(name: str, reference: str) -> Gap:
        return gap_statistic(tables[name], 10, 20, reference, n_init=5, random_state=0)

    def draw(name: str, reference: str, rule: str) -> Picture:
        gap = gap_of(name, reference)
        k = gap.k_by(rules[rule])
        fig, (points, curve) = figure(2, height=3.3)
        draw_clusters(points, tables[name], gap.fits[k - 1].labels, title=name)
        points.fill(*_box_corners(tables[name], reference).T, color=GREY, alpha=0.15, zorder=0)
        curve.update_datalim([(1, -0.1), (1, 1.3)])  # so that a flat curve looks flat
        _draw_gap(curve, gap, k)
        return Picture(fig, f"{name}, in the {reference} reference. The {rule} is at k = {k}.")

    return Explorer(
        draw,
        name=choice("data", list(tables)),
        reference=choice("reference", ["box", "pca"]),
        rule=choice("rule", list(rules)),
    )


@styled
def assumed_and_measured(exponential: Floats, log_costs: Floats) -> Picture:
    """The spread that EGS assumes for the references' costs, and the spread that they have."""
    fig, axes = figure(2, height=2.7, sharex=True)
    panels = {"Assumed: exponential": exponential, "Measured: reference sets": np.exp(log_costs)}
    for j, (ax, (title, costs)) in enumerate(zip(axes, panels.items(), strict=True)):
        shares = np.full(len(costs), 100 / len(costs))
        ax.hist(costs / costs.mean(), np.arange(0, 4, 0.05), weights=shares, color=color(j))
        ax.set(title=title, xlabel="cost ÷ mean cost", ylabel="share of draws (%)")
    return Picture(
        fig, "Exponential costs range from 0 to 4 times the mean. Real ones are a spike."
    )


def readings(tables: dict[str, Floats]) -> Explorer:
    """The three readings of EGS, on sweeps of any length."""

    @cache
    def gap_of(name: str) -> Gap:
        return gap_statistic(tables[name], 14, 10, n_init=3, random_state=0)

    def draw(name: str, k_max: int) -> Picture:
        gap = Gap(gap_of(name).fits[:k_max], gap_of(name).reference_log_wcss[:, :k_max])
        results = [EnhancedGap(gap, reading) for reading in READINGS]
        fig, axes = figure(3, height=2.9)
        for ax, result in zip(axes, results, strict=True):
            draw_curve(ax, result.egs, result.k, "EGS")
            ax.set_title(f'"{result.reading}" says {result.k}')
        votes = ", ".join(f"{result.reading} {result.k}" for result in results)
        return Picture(fig, f"{name}, up to k = {k_max}. The readings of EGS say: {votes}.")

    return Explorer(draw, name=choice("data", list(tables)), k_max=slider("k_max", 6, 14, 10))


@styled
def valleys(pairs: dict[str, tuple[Floats, Floats]]) -> Picture:
    """For each pair of clusters, the points counted in three strips between the centres."""
    fig, axes = figure(len(pairs), height=2.9, sharey=True)
    edges = [-0.25, 0.25, 0.75, 1.25]
    for ax, (name, (a, b)) in zip(axes, pairs.items(), strict=True):
        along = positions(a, b)
        heights = np.random.default_rng(0).random(len(along))
        draw_points(
            ax, np.column_stack([along, heights]), np.repeat([0, 1], [len(a), len(b)]), s=16
        )
        ax.vlines(edges, 0, 1.2, color=INK, linewidth=1)
        for middle, count in zip([0, 0.5, 1], np.histogram(along, edges)[0], strict=True):
            ax.text(middle, 1.08, str(count), ha="center", weight="bold")
        ax.set(title=f"{name}: depth {valley_depth(a, b):.1f}", ylabel="", yticks=[])
        ax.set(xlabel="position, from one centre (0) to the other (1)", xticks=[0, 0.5, 1])
        ax.spines.left.set_visible(False)
    return Picture(fig, "The middle strip is emptier between real clusters, but not in cut noise.")
