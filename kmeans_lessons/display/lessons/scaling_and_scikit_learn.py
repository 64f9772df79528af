"""Figures for lesson 05."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import adjusted_rand_score

from ...fit import kmeans
from ...inputs import Labels
from ...lloyd import update
from ..explore import Explorer, choice, slider
from ..picture import Picture, figure, styled
from ..plots import draw_clusters, draw_points
from ..style import COLORS, GREY, INK, PALE

Score = Callable[[ArrayLike, ArrayLike], float]


def _clusters(X: pd.DataFrame, k: int = 3) -> Labels:
    """Labels numbered from left to right, so that colours hold still as a control moves."""
    fit = kmeans(X, k, random_state=0)
    return fit.centers[:, 0].argsort().argsort()[fit.labels]


@styled
def two_rulers(penguins: pd.DataFrame) -> Picture:
    """The same birds clustered with their mass in grams, and in kilograms."""
    fig, axes = figure(2, height=3.1, sharey=True)
    for ax, unit, grams in zip(axes, ["grams", "kilograms"], [1, 1000], strict=True):
        X = penguins[["body_mass_g", "bill_length_mm"]] / [grams, 1]
        draw_points(ax, X, _clusters(X))
        ax.set(title=f"Weighed in {unit}", xlabel=f"body mass ({unit})", ylabel="bill length (mm)")
        ax.label_outer()
    return Picture(
        fig,
        "The same scatter of bill length against body mass, twice. In grams the three clusters "
        "are upright stripes. In kilograms they are level stripes.",
    )


def stretch(X: pd.DataFrame, species: pd.Series, matched: Score) -> Explorer:
    """Multiply the second column, and cluster again."""
    factors = np.arange(1, 25) / 4
    labels = {factor: _clusters(X * [1, factor]) for factor in factors}
    scores = {factor: 100 * matched(species, found) for factor, found in labels.items()}

    def draw(factor: float) -> Picture:
        stretched = (X - X.mean()) * [1, factor]
        fig, (seen, curve) = figure(2, height=4.3)
        draw_clusters(seen, stretched, labels[factor], update(stretched, labels[factor], 3))
        reach = 1.08 * stretched.abs().max(axis=None)
        seen.set(xlim=(-reach, reach), ylim=(-reach, reach), title="What k-means sees")
        seen.set(
            xlabel="flipper (mm from the mean)", ylabel=f"bill (mm from the mean) × {factor:g}"
        )
        curve.plot(factors, list(scores.values()), color=GREY)
        curve.plot(factor, scores[factor], "o", color=INK, markersize=10)
        curve.set(xlabel="stretch", ylabel="birds matched to their species (%)", ylim=(70, 100))
        curve.set_title(title := f"{scores[factor]:.0f}% matched")
        return Picture(
            fig, f"Three clusters, with bill length stretched {factor:g} times: {title}."
        )

    return Explorer(draw, factor=slider("stretch the bills", 0.25, 6, 1, 0.25))


def two_scores(X: pd.DataFrame, species: pd.Series, matched: Score) -> Explorer:
    """How two scores respond to more clusters, and to shuffled labels."""
    clusters = cache(lambda k: _clusters(X, k))

    def draw(k: int, shuffled: int) -> Picture:
        labels = clusters(k).copy()
        rows = np.random.default_rng(0).permutation(len(X))[: len(X) * shuffled // 100]
        labels[np.sort(rows)] = labels[rows]
        scores = [matched(species, labels), adjusted_rand_score(species, labels)]
        fig, (birds, bars) = figure(2, height=3.5, width_ratios=[2, 1])
        draw_points(birds, X, labels)
        birds.set(xlabel="flipper (sd from the mean)", ylabel="bill (sd from the mean)")
        bars.bar_label(bars.bar(["matched", "ARI"], scores, color=[GREY, INK]), fmt="{:z.2f}")
        bars.set(ylim=(-0.05, 1.08), ylabel="score against the species")
        return Picture(
            fig, f"Penguins in {k} clusters: matched {scores[0]:.2f}, ARI {scores[1]:.2f}."
        )

    return Explorer(
        draw, k=slider("k", 1, 30, 3), shuffled=slider("labels shuffled (%)", 0, 100, 0, 10)
    )


def who_speaks(tables: dict[str, tuple[pd.DataFrame, pd.Series]]) -> Explorer:
    """Each feature's share of the variance, and how much of it separates the known kinds."""

    def draw(name: str) -> Picture:
        X, kinds = tables[name]
        useful = X.groupby(kinds).transform("mean").var() / X.var()
        fig, axes = figure(2, height=4.2, sharey=True)
        for ax, title, table in zip(axes, ["Raw", "Standardised"], [X, X / X.std()], strict=True):
            share = 100 * table.var() / table.var().sum()
            ax.barh(X.columns, share, color=PALE, edgecolor=GREY, label="spread within a kind")
            ax.barh(X.columns, share * useful, color=COLORS[0], label="differences between kinds")
            score = adjusted_rand_score(kinds, _clusters(table, kinds.nunique()))
            ax.set(title=f"{title}: ARI {score:.2f}", xlabel="share of the variance (%)")
        axes[0].invert_yaxis()
        fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
        return Picture(
            fig,
            f"Bars of each {name} feature's share of the variance. Raw, {X.var().idxmax()} has "
            "most of it. Standardised, all have the same.",
        )

    return Explorer(draw, name=choice("table", list(tables)))
