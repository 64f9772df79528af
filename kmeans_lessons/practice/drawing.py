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
    return Picture(fig, f"The example above, drawn: {' beside '.join(panels).lower()}.")
