"""Figures for lesson 10."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize, scale

from ...fit import kmeans
from ...inputs import Floats, Labels
from ..explore import Explorer, slider, stops, switch
from ..picture import Picture, figure, styled
from ..plots import draw_clusters, draw_points
from ..style import COLORS, INK, literal


def wide_penguins(Z: Floats, columns: int, echo: float) -> Floats:
    """Z and more columns of sd 1. A share `echo` of each one's variance repeats a column of Z."""
    noise = np.random.default_rng(0).normal(size=(columns, len(Z))).T
    repeats = Z[:, np.arange(columns) % Z.shape[1]]
    return np.hstack([Z, np.sqrt(echo) * repeats + np.sqrt(1 - echo) * noise])


def _birds(ax: Axes, X: Floats, species: pd.Series, title: str) -> None:
    fit = kmeans(X, 3, random_state=0)
    draw_points(ax, X[:, [2, 0]], fit.centers[:, 2].argsort().argsort()[fit.labels])
    ax.set(xlabel="flipper (sd from the mean)", ylabel="bill (sd from the mean)")
    ax.set_title(f"{title}: ARI {adjusted_rand_score(species, fit.labels):z.2f}")


@styled
def two_wide_tables(penguins: pd.DataFrame) -> Picture:
    """The penguins, clustered with a thousand more columns of each kind."""
    Z = scale(penguins.iloc[:, :4])
    fig, axes = figure(2, height=3, sharey=True)
    for ax, title, echo in zip(axes, ["One table", "The other"], [0, 0.1], strict=True):
        _birds(ax, wide_penguins(Z, 1000, echo), penguins["species"], title)
        ax.label_outer()
    return Picture(
        fig,
        "Penguins coloured by cluster, twice. On the left the colours are jumbled. On the right "
        "they follow the three species.",
    )


def distances() -> Explorer:
    """The distances between random points, as the number of features grows."""

    def draw(d: int) -> Picture:
        gaps = pdist(np.random.default_rng(0).random((200, d)))
        fig, ax = figure(width=8, height=3.2)
        ax.hist(gaps / gaps.mean(), np.linspace(0, 3, 121))
        low, high = np.quantile(gaps / gaps.mean(), [0.025, 0.975])
        title = f"d = {d:,}: 95% of pairs are {low:.2f} to {high:.2f} times the average apart"
        ax.set(title=title, xlabel="distance ÷ average distance", ylabel="pairs of points")
        return Picture(fig, f"Histogram of the distances between 200 random points. {title}.")

    return Explorer(draw, d=stops("features", [1, 2, 3, 5, 10, 30, 100, 300, 1000], 2))


def drown(Z: Floats, species: pd.Series) -> Explorer:
    """Add columns to the penguins, and compare distances within and between species."""
    same = pdist(pd.factorize(species)[0][:, None]) == 0

    def draw(columns: int, echo: int) -> Picture:
        X = wide_penguins(Z, columns, echo / 100)
        gaps = pdist(X)
        fig, (birds, pairs) = figure(2, height=3.6)
        _birds(birds, X, species, f"{X.shape[1]:,} features")
        bins = np.histogram_bin_edges(gaps, 50)
        pairs.hist(gaps[same], bins, histtype="stepfilled", color=COLORS[4], label="same species")
        pairs.hist(gaps[~same], bins, histtype="step", color=INK, lw=2, label="different species")
        pairs.set(xlabel="distance between two birds (sd)", ylabel="pairs of birds")
        pairs.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
        return Picture(
            fig, f"Clusters of penguins, and their distances apart, with {columns} more columns."
        )

    return Explorer(
        draw,
        columns=stops("more columns", [0, 10, 30, 100, 300, 1000], 10),
        echo=slider("echo (%)", 0, 20, 0, 2),
    )


def three_blobs() -> tuple[Floats, Labels]:
    """Three groups in the first two of 1,000 features, with their true labels."""
    truth = np.repeat([0, 1, 2], 100)
    X = np.random.default_rng(0).normal(size=(300, 1000))
    X[:, :2] += np.array([[0, 0], [6, 0], [3, 5.2]])[truth]
    return X, truth


@styled
def components(pca: Any, reduced: Floats, truth: Labels) -> Picture:
    """The variance along each principal component, and the view along the first two."""
    fig, (bars, view) = figure(2, height=3.4)
    numbers = np.arange(1, pca.n_components_ + 1)
    bars.bar(numbers, pca.explained_variance_)
    bars.set(xlabel="principal component", ylabel="variance", xticks=numbers)
    draw_clusters(view, reduced, truth, title="Coloured by the true groups")
    view.set(xlabel="component 1", ylabel="component 2")
    return Picture(fig, "Two components stand above the rest, and three groups show along them.")


def top_words(T: Any, words: Any, labels: Labels, count: int = 5) -> list[str]:
    """The words with the most weight in each cluster's documents."""
    means = [np.ravel(T[labels == j].mean(axis=0)) for j in range(labels.max() + 1)]
    return [", ".join(words[np.argsort(-mean, kind="stable")[:count]]) for mean in means]


def topics(reduced: Floats, T: Any, words: Any, topic: pd.Series) -> Explorer:
    """Cluster the documents on their first few components, and count each cluster's topics."""

    @cache
    def draw(kept: int, unit_length: bool) -> Picture:
        X = normalize(reduced[:, :kept]) if unit_length else reduced[:, :kept]
        labels = kmeans(X, topic.nunique(), random_state=0).labels
        counts = pd.crosstab(labels, topic)
        counts = counts.loc[counts.idxmax(axis=1).sort_values(kind="stable").index]
        names = [literal(text) for text in np.take(top_words(T, words, labels), counts.index)]
        fig, ax = figure(width=9.6, height=3.6)
        ax.imshow(counts, cmap="Blues", vmin=0, vmax=500, aspect="auto")
        for (row, column), count in np.ndenumerate(counts):
            ax.text(column, row, count, ha="center", va="center", c="w" if count > 280 else INK)
        ax.set_xticks(range(counts.shape[1]), counts.columns, fontsize=11.5)
        ax.set_yticks(range(len(counts)), names, fontsize=11.5)
        title = f"ARI {adjusted_rand_score(topic, labels):.2f}"
        ax.set(title=title, xlabel="true topic", ylabel="cluster, by its top words")
        return Picture(
            fig, f"Definitions counted by cluster and topic. {kept} components: {title}."
        )

    return Explorer(
        draw,
        kept=stops("components", [2, 5, 10, 20, 50, 100, 200], 20),
        unit_length=switch("rescale rows to length 1"),
    )


@styled
def maps(digits: Floats, digit: Labels, noise: Floats) -> Picture:
    """A map of real groups, beside a map of points that have none."""
    fig, (left, right) = figure(2, height=4)
    draw_clusters(left, digits, digit, title="Digits, coloured by their true value")
    draw_clusters(right, noise, title="An even scatter")
    for value in np.unique(digit):
        left.text(*np.median(digits[digit == value], axis=0), value, size=15, weight="bold")
    for ax in (left, right):
        ax.set(xlabel="map x (no unit)", ylabel="map y (no unit)", xticks=[], yticks=[])
    return Picture(fig, "Two t-SNE maps. The digits form islands, but so does the even scatter.")
