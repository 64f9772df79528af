"""The evidence about k: each criterion's curve, with its vote ringed."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..choosing import JUDGES, Choice
from .picture import Picture, figure, styled
from .style import GREY, INK, PALE, color

MEASURES = {
    "BIC": "BIC − lowest BIC",
    "valleys": "depth / standard error",
    "gap": "gap",
    "elbow": "WCSS",
    "silhouette": "mean silhouette",
    "Davies-Bouldin": "lower is better",
    "Calinski-Harabasz": "higher is better",
}


def draw_curve(
    ax: Axes, values: Any, vote: int | None, measure: str, error: Any = None, tint: str = color(0)
) -> None:
    """A value for each k from 1, with gaps where it is NaN, and a ring round the vote."""
    values = np.where(np.isfinite(values), values, np.nan)
    ks = np.arange(1, len(values) + 1)
    ax.plot(ks, values, marker="o", markersize=4, color=tint)
    if error is not None:
        ax.vlines(ks, values - error, values + error, color=tint, linewidth=1.2)
    if vote is not None:
        ring = {"marker": "o", "markersize": 13, "markeredgewidth": 1.8, "fillstyle": "none"}
        ax.plot(vote, values[vote - 1], color=INK, clip_on=False, **ring)  # type: ignore[arg-type]
    step = 1 + len(ks) // 13
    ax.set(xlabel="k", ylabel=measure, xticks=ks[::step], xlim=(0.5, len(ks) + 0.5), ymargin=0.1)
    ax.yaxis.set_major_locator(MaxNLocator(4))
    if (np.abs(values) >= 1000).any():
        ax.yaxis.set_major_formatter("{x:,.6g}")


def draw_opinion(ax: Axes, choice: Choice, name: str) -> None:
    """One criterion's curve, over a band that marks the k that was chosen."""
    values, vote = choice.curves[name], choice.votes[name]
    if name == "BIC":
        values = values - np.nanmin(values)
    if name == "valleys":
        ax.axhline(1, color=GREY, linestyle=":", linewidth=1.5)
        ax.update_datalim([(1, 0), (1, 2)])
        if np.isnan(values).all():
            ax.text(0.55, 0.7, "nothing to separate", ha="center", transform=ax.transAxes)
    error = choice.gap.standard_error if name == "gap" else None
    draw_curve(ax, values, vote, MEASURES[name], error, color(0) if name in JUDGES else GREY)
    ax.axvspan(choice.k - 0.4, choice.k + 0.4, color=PALE, alpha=0.6, linewidth=0, zorder=0)
    ax.set_title(f"{name}: {vote}", fontsize=12.5 if name in JUDGES else 10)
    ax.yaxis.label.set_fontsize(10)


@styled
def plot_evidence(choice: Choice, advisers: bool = True) -> Picture:
    """The three judges of `choose_k`, above the four criteria that only advise."""
    others = [name for name in choice.curves if name not in JUDGES]
    rows = [JUDGES, others] if advisers else [JUDGES]
    fig, blank = figure(width=9.6, height=4.6 if advisers else 3.1)
    blank.remove()
    for part, names in zip(fig.subfigures(len(rows), squeeze=False).flat, rows, strict=True):
        for ax, name in zip(part.subplots(1, len(names)), names, strict=True):
            draw_opinion(ax, choice, name)
    fig.suptitle(choice.verdict, x=0.01, ha="left", fontsize=11.5, wrap=True)
    votes = ", ".join(f"{name} {choice.votes[name]}" for names in rows for name in names)
    return Picture(fig, f"Each criterion's curve against k. {choice.verdict} Votes: {votes}.")
