"""Figures for lesson 12."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from ...estimators import KMeans
from ...inputs import Labels
from ...stability import stability
from ..explore import Explorer, choice, slider
from ..picture import Picture, figure, styled
from ..plots import draw_points
from ..style import GREY, INK, color

UNITS = {
    "recency": "recency (days)",
    "frequency": "frequency (days with an order)",
    "money": "money (dollars)",
}
PLAIN = "{x:,g}"


def _standardized(table: pd.DataFrame) -> pd.DataFrame:
    return (table - table.mean()) / table.std(ddof=0)


def _by_money(customers: pd.DataFrame, X: pd.DataFrame, k: int) -> Labels:
    labels = KMeans(k, random_state=0).fit_predict(X)
    return customers["money"].groupby(labels).median().argsort().argsort().to_numpy()[labels]


def _draw_customers(ax: Axes, customers: pd.DataFrame, labels: Labels) -> None:
    """A sixth of the crowd, and all of the few biggest spenders."""
    rich = customers["money"].rank(ascending=False) <= 30
    shown = (np.arange(len(customers)) % 6 == 0) | rich.to_numpy()
    draw_points(ax, customers[["recency", "money"]][shown], labels[shown], s=9)
    ax.set(xlabel=UNITS["recency"], ylabel="money (dollars, log scale)", yscale="log")
    ax.set_title("One customer in six, and the top 30")
    ax.yaxis.set_major_formatter(StrMethodFormatter(PLAIN))


def _draw_bars(ax: Axes, values: np.ndarray, form: str, limit: float) -> None:
    bars = ax.barh(range(len(values)), values, color=[color(j) for j in range(len(values))])
    ax.bar_label(bars, [form.format(value) for value in values], padding=3, fontsize=10.5)
    ax.set(
        xlim=(0, limit), ylim=(len(values) - 0.4, -0.6), yticks=range(len(values)), ylabel="segment"
    )


@styled
def timelines(purchases: pd.DataFrame, today: pd.Timestamp) -> Picture:
    """Twelve customers' orders, with the future hidden."""
    first = purchases["customer"].unique()[:12]
    past = purchases[purchases["customer"].isin(first) & (purchases["date"] < today)]
    fig, ax = figure(width=9.6, height=3.1)
    ax.scatter(past["date"], past["customer"], s=2.5 * past["amount"], alpha=0.7, linewidths=0)
    end = purchases["date"].max()
    ax.axvspan(today, end, color=GREY, alpha=0.15, linewidth=0)
    ax.text(today + (end - today) / 2, 6.5, "Who will\ncome back?", ha="center", va="center")
    ax.set(xlabel="date", ylabel="customer", yticks=first, ylim=(13, 0), axisbelow=True)
    ax.set(xlim=(None, end), title="Each dot is an order; a bigger dot cost more")
    ax.grid(axis="y", alpha=0.3)
    return Picture(fig, "Orders of twelve customers in 1997. Most stop early; a few keep buying.")


@styled
def tails(customers: pd.DataFrame) -> Picture:
    """Money on an ordinary scale, and on a log scale."""
    fig, (plain, logged) = figure(2, height=2.9)
    money = customers["money"]
    plain.hist(money, 60)
    plain.plot(money.nlargest(30), np.full(30, 900), "|", color=INK, markersize=10)
    plain.set(xlabel=UNITS["money"], ylabel="customers", title="Dollars (ticks: the top 30)")
    logged.hist(money, np.geomspace(money.min(), money.max(), 30))
    logged.set(xlabel="money (dollars, log scale)", xscale="log", title="The same, by ratios")
    for axis in plain.xaxis, plain.yaxis, logged.xaxis, logged.yaxis:
        axis.set_major_formatter(StrMethodFormatter(PLAIN))
    return Picture(
        fig, "Money piles into one bar on a plain scale, and spreads out on a log scale."
    )


def recipes(customers: pd.DataFrame) -> Explorer:
    """The segments that each way of preparing the table gives."""
    tables = {
        "as they are": customers,
        "standardised": _standardized(customers),
        "log, then standardised": _standardized(customers.apply(np.log)),
    }

    @cache
    def draw(numbers: str, k: int) -> Picture:
        labels = _by_money(customers, tables[numbers], k)
        fig, (points, bars) = figure(2, height=3.5, width_ratios=[3, 2])
        _draw_customers(points, customers, labels)
        _draw_bars(bars, sizes := np.bincount(labels), "{:,}", 1.25 * len(customers))
        bars.set(xlabel="customers", xticks=[], title="Everyone")
        return Picture(fig, f"Customers by recency and money, in segments of {sizes.tolist()}.")

    return Explorer(draw, numbers=choice("numbers", list(tables)), k=slider("k", 2, 6, 4))


@styled
def profiles(customers: pd.DataFrame, segments: Labels) -> Picture:
    """Each segment's median and middle half, in the table's own units."""
    low, middle, high = (customers.groupby(segments).quantile(q) for q in (0.25, 0.5, 0.75))
    fig, axes = figure(3, height=1.2 + 0.45 * len(middle), sharey=True)
    for ax, name in zip(axes, UNITS, strict=True):
        tints = [color(j) for j in middle.index]
        ax.hlines(middle.index, low[name], high[name], colors=tints, linewidth=7, alpha=0.45)
        ax.scatter(middle[name], middle.index, c=tints, s=70, zorder=3)
        for j, value in middle[name].items():
            ax.text(value, j - 0.22, f"{value:,.0f}", ha="center", fontsize=10.5)
        ax.set(xlabel=UNITS[name].replace("dollars", "total spent"), xmargin=0.08)
        ax.xaxis.set_major_formatter(StrMethodFormatter(PLAIN))
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    sizes = np.bincount(segments)
    axes[0].set_yticks(middle.index, [f"{j}: {sizes[j]:,} people" for j in middle.index])
    axes[0].set(ylim=(len(middle) - 0.6, -0.7), ylabel="segment")
    medians = middle.round().astype(int).to_numpy().tolist()
    return Picture(fig, f"Median recency, frequency and money of each segment: {medians}.")


def stable_segments(customers: pd.DataFrame, prepare: Callable) -> Explorer:
    """Segments and their stability, for each k."""
    X = pd.DataFrame(prepare(customers))

    @cache
    def draw(k: int) -> Picture:
        labels = _by_money(customers, X, k)
        scores = stability(X, labels, KMeans(k, random_state=0).fit_predict, 10, 0).by_cluster
        fig, (points, bars) = figure(2, height=3.5, width_ratios=[3, 2])
        _draw_customers(points, customers, labels)
        _draw_bars(bars, scores, "{:.2f}", 1.15)
        bars.axvline(0.75, color=INK, linestyle=":", linewidth=1.2)
        bars.set(xlabel="stability (1 is perfect)", xticks=[0, 0.5, 0.75, 1])
        return Picture(fig, f"{k} segments, whose stabilities are {scores.round(2).tolist()}.")

    return Explorer(draw, k=slider("k", 2, 8, 4))


def mailing(customers: pd.DataFrame, segments: Labels, later: pd.Series) -> Explorer:
    """The share of later spending that a mailing of each size reaches, by three rules."""
    n, spent = len(customers), later.to_numpy()
    expected = {  # within a segment, or a tie, we have no reason to prefer anyone
        "best segment first": later.groupby(segments)
        .transform("mean")
        .to_numpy()[np.argsort(-segments)],
        "most money first": spent[np.argsort(-customers["money"].to_numpy(), kind="stable")],
        "at random": np.full(n, spent.mean()),
    }
    reached = {rule: np.cumsum([0, *amounts]) / spent.sum() for rule, amounts in expected.items()}

    def draw(letters: int) -> Picture:
        fig, ax = figure(width=8.4, height=3.7)
        for (rule, shares), tint, line in zip(
            reached.items(), [color(0), color(5), GREY], ["-", "--", ":"], strict=True
        ):
            label = f"{rule}: {shares[letters]:.0%}"
            ax.plot(range(0, n, 20), shares[:n:20], line, color=tint, label=label)
            ax.plot(letters, shares[letters], "o", color=tint)
        ax.axvline(letters, color=INK, linewidth=0.8)
        ax.set(xlabel="catalogues sent", ylabel="share of later spending reached", ylim=(0, 1.02))
        ax.xaxis.set_major_formatter(StrMethodFormatter(PLAIN))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.legend(loc="lower right")
        shares_text = ", ".join(f"{rule} {s[letters]:.0%}" for rule, s in reached.items())
        return Picture(fig, f"Spending reached by {letters:,} catalogues: {shares_text}.")

    return Explorer(draw, letters=slider("catalogues", 500, 20_000, 2500, 500))
