"""The picture beside a verdict."""

from collections.abc import Callable
from typing import Any

from ..display.picture import Picture, figure, styled


@styled
def side_by_side(draw: Callable, panels: dict[str, Any], arguments: tuple) -> Picture:
    """`draw(ax, value, *arguments)` for each titled value, on the same axes."""
    options: dict[str, Any] = {"squeeze": False, "sharex": True, "sharey": True}
    fig, axes = figure(len(panels), height=3, width=3.6 * len(panels), **options)
    for ax, (title, value) in zip(axes.flat, panels.items(), strict=True):
        draw(ax, value, *arguments)
        ax.set_title(title)
        ax.margins(0.15)
    if ax.get_aspect() == 1:  # drawn to scale, a few points in a row would make a thin strip
        (left, right), (low, high) = ax.get_xlim(), ax.get_ylim()
        wider, taller = (max(0, sign * (high - low - right + left)) / 2 for sign in (1, -1))
        ax.set(xlim=(left - wider, right + wider), ylim=(low - taller, high + taller))
    return Picture(fig, f"The example above, drawn: {' beside '.join(panels).lower()}.")
