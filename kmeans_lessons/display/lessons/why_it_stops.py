"""Figures for lesson 03."""

import numpy as np
from matplotlib.ticker import MaxNLocator, NullFormatter

from ...inputs import Floats
from ...lloyd import Step, lloyd_steps
from ..explore import Explorer, slider, switch
from ..picture import Picture, figure, styled
from ..plots import draw_centers, draw_clusters, draw_spokes
from ..style import COLORS, GREY, INK


@styled
def falling_costs(X: Floats, runs: list[list[Step]]) -> Picture:
    """Each run's cost, beside the worst run's last step."""
    fig, (curves, ending) = figure(2, height=3)
    ends = sorted((run[-1] for run in runs), key=lambda step: step.cost)
    for run in runs:
        costs = [step.cost for step in run]
        shade = COLORS[0] if np.isclose(costs[-1], ends[0].cost) else COLORS[5]
        curves.plot(costs, "o-", color=shade, linewidth=1.3, markevery=[-1], alpha=0.8)
    curves.set(xlabel="updates", ylabel="cost (log scale)", yscale="log", title="Twelve runs")
    curves.set_yticks([500, 1500, 5000], ["500", "1,500", "5,000"])
    curves.yaxis.set_minor_formatter(NullFormatter())
    curves.xaxis.set_major_locator(MaxNLocator(integer=True))
    worst = ends[-1]
    draw_clusters(ending, X, worst.labels, worst.centers, f"The worst ends at {worst.cost:,.0f}")
    return Picture(
        fig,
        f"Twelve falling cost curves. Some end at {ends[0].cost:.0f}, others three times as high. "
        "In the worst, two centres share one blob and one centre serves two.",
    )


def slide_the_centre(points: Floats) -> Explorer:
    """One cluster on a line, and the cost of each place for its centre."""
    places = np.linspace(-1, 9, 101)

    def draw(center: float, squared: bool) -> Picture:
        power, name = (2, "squared distances") if squared else (1, "distances")
        terms = np.abs(points - center) ** power
        fig, ax = figure()
        ax.plot(places, (np.abs(points[:, None] - places) ** power).sum(axis=0), color=GREY)
        ax.vlines(center, 0, terms.sum(), color=COLORS[0], linestyle=":")
        ax.scatter(points, 0 * points, s=90, color=INK, clip_on=False, zorder=4)
        draw_centers(ax, [[center, terms.sum()]])
        total = " + ".join(f"{term:g}" for term in terms) + f" = {terms.sum():g}"
        ax.set(xlabel="place of the centre (the black dots are the points)", xticks=range(-1, 10))
        ax.set(ylabel=f"sum of {name}", ylim=(0, None), title=f"Cost: {total}")
        return Picture(fig, f"The sum of {name} for each place. At {center:g} it is {total}.")

    return Explorer(
        draw, center=slider("centre", -1, 9, 6, 0.5), squared=switch("square the distances", True)
    )


def rectangle() -> Explorer:
    """Two places where a run on four corners stops."""

    def draw(width: int) -> Picture:
        corners = np.array([[0, 0], [0, 2], [width, 0], [width, 2]])
        starts = {"Left and right": corners[[0, 2]], "Top and bottom": corners[[0, 1]]}
        fig, axes = figure(2, height=2.3, sharey=True)
        for ax, (name, start) in zip(axes, starts.items(), strict=True):
            *_, end = lloyd_steps(corners, start)
            draw_clusters(ax, corners, end.labels, end.centers, f"{name}: stops at {end.cost:g}")
            draw_spokes(ax, corners, end.labels, end.centers)
            ax.set(xlim=(-1, 13), ylim=(-1, 3), xlabel="x", ylabel="y", yticks=[0, 2])
        return Picture(fig, f"A rectangle {width} wide, split left and right, or top and bottom.")

    return Explorer(draw, width=slider("width", 2, 12, 4))
