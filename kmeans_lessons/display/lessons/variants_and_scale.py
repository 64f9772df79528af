"""Figures for lesson 11."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import NullFormatter
from numpy.typing import NDArray

from ... import accelerated
from ...bisecting import bisecting_kmeans
from ...fit import Clustering, kmeans
from ...inputs import Floats, Labels
from ...lloyd import lloyd_steps
from ...minibatch import learn_batch
from ...seeding import random_centers
from ..explore import Explorer, choice, slider
from ..picture import Picture, figure, styled
from ..plots import draw_centers, draw_clusters, draw_points
from ..style import GREY, INK, PALE, color

MILLION = 1e6


def _run(X: Floats, start: Floats) -> tuple[Floats, Floats, Floats]:
    """The cost at each round, and the distances measured so far without margins and with them."""
    assign = accelerated.BoundedAssign()
    update = accelerated.RunningUpdate(X, len(start), np.ones(len(X)))
    costs = np.array(
        [step.cost for step in lloyd_steps(X, start, assign, update, accelerated.wcss)]
    )
    plain = np.full(len(costs), float(len(X))).cumsum()
    return costs, plain * len(start), np.cumsum(assign.rows_measured) * float(len(start))


@styled
def repainted(photo: NDArray, fit: Clustering) -> Picture:
    """A photo beside the same photo in the colours of the centres."""
    fig, axes = figure(2, height=3.5)
    painted = fit.centers.round().astype(np.uint8)[fit.labels].reshape(photo.shape)
    titles = ["The photo", f"In {len(fit.centers)} colours, after {fit.n_iter} updates"]
    for ax, image, title in zip(axes, [photo, painted], titles, strict=True):
        ax.imshow(image)
        ax.set_title(title)
        ax.set_axis_off()
    alt = "A pagoda by a lake, and a close copy in 16 colours with bands in the sky."
    return Picture(fig, alt, photo=True)


def who_is_measured(X: Floats, rounds: list[tuple[Floats, Labels, NDArray]]) -> Explorer:
    """The rows that each assign measures, and those that it relabels."""
    measured = np.array([doubtful.mean() for _, _, doubtful in rounds]) * 100

    def draw(update: int) -> Picture:
        centers, labels, doubtful = rounds[update - 1]
        fig, (left, right) = figure(2, height=4, width_ratios=[1, 1.15])
        left.scatter(*X[~doubtful].T, 9, PALE, linewidths=0)
        draw_points(left, X[doubtful], labels[doubtful], s=14, alpha=1)
        draw_centers(left, centers, s=150)
        left.set(aspect="equal", xlim=(0, 1), ylim=(0, 1), title="Coloured points are measured")
        updates = np.arange(1, len(rounds) + 1)
        right.bar(updates, measured, color=np.where(updates == update, INK, PALE))
        right.set(xlabel="update", ylabel="rows measured afterwards (%)", ylim=(0, 100))
        right.set_title(f"After update {update}: {doubtful.sum():,} of {len(X):,} rows")
        return Picture(fig, "A square of points. Most of the measured points lie near a border.")

    return Explorer(draw, update=slider("update", 1, len(rounds), 2 * len(rounds) // 3))


@styled
def growth() -> Picture:
    """The work of a run on noise as n, k or d grows alone, averaged over three tables."""
    sweeps = {
        "n": ("rows", [500, 2000, 8000, 32_000]),
        "k": ("clusters", [2, 8, 32, 128]),
        "d": ("features", [2, 8, 32, 128]),
    }

    def work(seed: int, n: int = 2000, k: int = 8, d: int = 2) -> Floats:
        X = np.random.default_rng(seed).random((n, d))
        _, plain, lazy = _run(X, random_centers(X, k, seed))
        return np.array([plain[-1], lazy[-1]]) * d / MILLION

    fig, axes = figure(3, height=3.4, sharey=True)
    for ax, (letter, (name, sizes)) in zip(axes, sweeps.items(), strict=True):
        means = np.mean([[work(seed, **{letter: s}) for s in sizes] for seed in range(3)], axis=0)
        ax.loglog(sizes, means[:, 0], "o-", label="plain Lloyd")
        ax.loglog(sizes, means[:, 1], "s--", label="with margins")
        ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
        ax.set_xlabel(f"{name}, ${letter}$")
        ax.minorticks_off()
    axes[0].set_ylabel("differences squared (millions)")
    axes[0].yaxis.set_major_formatter("{x:g}")
    axes[1].legend(loc="upper left")
    alt = "Work rises with n, k and d. The saving from margins grows with n and shrinks with d."
    return Picture(fig, alt)


def splits(tables: dict[str, Floats]) -> Explorer:
    """Bisecting beside ordinary k-means, as k grows."""

    def draw(table: str, k: int) -> Picture:
        X = tables[table]
        fig, axes = figure(2, height=3.1, sharey=True)
        fits = [bisecting_kmeans(X, k, n_init=10, random_state=0), kmeans(X, k, random_state=0)]
        for ax, name, fit in zip(axes, ["Bisecting", "k-means"], fits, strict=True):
            draw_clusters(ax, X, fit.labels, fit.centers, f"{name}: cost {fit.cost:,.0f}")
        return Picture(fig, f"{table} in {k} clusters, by repeated splitting and by k-means.")

    return Explorer(draw, table=choice("table", list(tables)), k=slider("k", 1, 8, 4))


def race(X: Floats, start: Floats, bisect: Callable[[Floats, int], tuple]) -> Explorer:
    """Each method's cost against the distances that it has measured, up to a budget."""
    k = len(start)
    costs, plain, lazy = _run(X, start)
    groups, bisect_work = bisect(X, k)
    bisect_cost = sum(len(rows) * rows.var(axis=0).sum() for rows in groups)

    @cache
    def batches(size: int) -> tuple[Floats, Floats]:
        rng, centers, seen, found = np.random.default_rng(0), start, np.zeros(k), []
        counts = np.geomspace(1, min(1000, 2_000_000 // size), 12).round()
        for more in np.diff(counts, prepend=0).astype(int):
            for rows in rng.integers(len(X), size=(more, size)):
                centers, seen, _ = learn_batch(X.take(rows, axis=0), centers, seen)
            found.append(accelerated.wcss(X, accelerated.assign(X, centers), centers))
        return counts * size * k, np.array(found)

    def draw(budget: float, size: int) -> Picture:
        runners = {  # a round's assign pays for the update, and so the cost, that follows it
            "plain Lloyd": (plain[:-1], costs[1:]),
            "with margins": (lazy[:-1], costs[1:]),
            "mini-batch": batches(size),
            "bisecting": (np.array([bisect_work]), np.array([bisect_cost])),
        }
        fig, ax = figure(width=9, height=4)
        for j, (name, (work, cost)) in enumerate(runners.items()):
            x, y = work / MILLION, 100 * (cost / costs[-1] - 1)
            done, look = x <= budget, {"color": color(j), "marker": "os^D"[j], "markevery": [-1]}
            ax.plot(x, y, alpha=0.2, **look)
            score = f"{y[done][-1]:.1f}% above" if done.any() else "no answer yet"
            look["markevery"] = [-1] if done.any() else []
            ax.plot(x[done], y[done], markersize=9, label=f"{name}:\n{score}", **look)
        ax.axvline(budget, color=GREY, linestyle=":")
        ax.set(
            xscale="log", xlim=(0.01, 1000), ylim=(-2, 35), xlabel="distances measured (millions)"
        )
        ax.set_ylabel("cost above Lloyd's final cost (%)")
        ax.xaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=1.1)
        return Picture(
            fig, "Mini-batch gets close first. Lloyd with margins reaches the end first."
        )

    budgets = choice("budget, in millions of distances", [0.1, 1, 5, 10, 20, 30, 50, 100, 500], 10)
    return Explorer(draw, budget=budgets, size=choice("batch size", [10, 100, 1000, 10_000], 1000))


@styled
def voting_record(votes: pd.DataFrame, fit: Clustering) -> Picture:
    """Every vote, with the members sorted by cluster and each cluster's mode beside it."""
    shades = {"yes": color(0), "no": color(1), "no vote": "white"}
    look = {"cmap": ListedColormap(list(shades.values())), "vmin": 0, "vmax": 2}
    widths = [width for size in np.bincount(fit.labels) for width in (16, size)]
    fig, axes = figure(len(widths), height=4.4, width_ratios=widths, sharey=True)
    for j, mode in enumerate(fit.centers):
        rows = votes.fillna("no vote").to_numpy()[fit.labels == j]
        rows = rows[(rows != mode).sum(axis=1).argsort(kind="stable")]
        for ax, cells in zip(axes[2 * j :], [mode[None], rows], strict=False):
            codes = np.select([cells == "yes", cells == "no"], [0, 1], 2)
            ax.imshow(codes.T, aspect="auto", interpolation="nearest", **look)
            ax.set_xticks([])
            ax.tick_params(left=False)
        axes[2 * j].set_xlabel("mode")
        axes[2 * j + 1].set(title=f"Cluster {j}", xlabel=f"{len(rows)} members, nearest first")
    axes[0].set_yticks(range(votes.shape[1]), [name.replace("_", " ") for name in votes])
    key = [Patch(facecolor=shade, edgecolor=GREY, label=name) for name, shade in shades.items()]
    fig.legend(handles=key, loc="outside lower right", ncols=3)
    return Picture(
        fig, "Sixteen votes by 435 members. The two clusters' modes are nearly opposite."
    )
