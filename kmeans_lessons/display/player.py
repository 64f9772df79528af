"""The convergence player. Python works out every frame, and player.js only draws them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import anywidget
import numpy as np
import traitlets
from matplotlib.markers import MarkerStyle
from numpy.typing import ArrayLike

from .. import lloyd
from ..inputs import Floats, Seed, as_centers, as_count, as_k, as_points
from ..seeding import random_centers
from .frames import Frame, Rules, Run, figures
from .picture import Picture
from .player_still import SCRIPT, STYLE_SHEET, replay_html, whole_run
from .style import COLORS, GREY, MARKERS

MOST_POINTS = 100_000
Bundle = tuple[dict[str, Any], dict[str, Any]]


def player(
    X: ArrayLike,
    centers: ArrayLike | None = None,
    *,
    k: int | None = None,
    assign: Callable[..., Any] = lloyd.assign,
    update: Callable[..., Any] = lloyd.update,
    cost: Callable[..., Any] = lloyd.wcss,
    random_state: Seed = 0,
    movable: Sequence[int] = (),
    limits: ArrayLike | None = None,
) -> "Player":
    """Watch one run on two columns, from `centers`, `k` random points, or wherever you click.

    The rows in `movable` can be dragged. `limits`, as `[(left, right), (bottom, top)]`, asks for
    room to drag them in.
    """
    start = starting_centers(as_plane(X), centers, k, random_state)
    return Player(X, start, Rules(assign, update, cost), movable, limits)


def as_plane(X: ArrayLike) -> Floats:
    """X as points that the player can draw."""
    points = as_points(X)
    if points.shape[1] != 2:
        raise ValueError(
            f"The player draws two columns, but X has {points.shape[1]}. "
            "Choose two, as in X[:, :2] or table[['height', 'weight']]."
        )
    if len(points) > MOST_POINTS:
        raise ValueError(
            f"The player draws up to {MOST_POINTS:,} points, but X has {len(points):,}. "
            "Give it a random sample of the rows."
        )
    return points


def starting_centers(X: Floats, centers: ArrayLike | None, k: int | None, seed: Seed) -> Floats:
    """The centres that were given, or k random points, or none at all."""
    if centers is None:
        return np.empty((0, 2)) if k is None else random_centers(X, k, seed)
    centers = as_centers(centers, X)
    if k not in (None, as_k(len(centers), X)):
        raise ValueError(f"There are {len(centers)} centres, but k is {k}. Give one or the other.")
    return centers


class Player(anywidget.AnyWidget):
    """A run on the screen. `.X`, `.start` and `.run` follow what the learner does to it."""

    _esm = SCRIPT + "\nexport default { render };"
    _css = STYLE_SHEET
    scene = traitlets.Dict().tag(sync=True)  # the points, sent once
    film = traitlets.Dict().tag(sync=True)  # all the frames, sent once for each start
    game = False

    def __init__(
        self,
        X: ArrayLike,
        start: Floats,
        rules: Rules,
        movable: Sequence[int] = (),
        limits: ArrayLike | None = None,
    ) -> None:
        super().__init__()
        self.rules = rules
        self.movable = [as_count(row, "A movable row", least=0) for row in movable]
        self.limits = np.empty((0, 2)) if limits is None else as_points(limits, "limits").T
        if limits is not None and self.limits.shape != (2, 2):
            raise ValueError("limits must be [(left, right), (bottom, top)].")
        self.load(X, start)
        self.on_msg(lambda _widget, edit, _buffers: self.edit(**edit))

    def load(self, X: ArrayLike, start: Floats) -> None:
        """Show other points, or another start."""
        self.X, self.start = as_plane(X).copy(), start.copy()
        if max(self.movable, default=0) >= len(self.X):
            raise ValueError(
                f"movable names row {max(self.movable)}, but X has {len(self.X)} rows."
            )
        self.original = self.X.copy(), self.start
        names = [str(name) for name in getattr(X, "columns", ["feature 1", "feature 2"])]
        in_view = np.vstack([self.X, start, self.limits])
        span = np.ptp(in_view, axis=0).max() or 1
        self.decimals = 4 - int(np.floor(np.log10(span)))  # far finer than a pixel
        with self.hold_sync():
            self.scene = {
                "points": self.X.round(self.decimals).ravel().tolist(),
                "corners": [in_view.min(axis=0).tolist(), in_view.max(axis=0).tolist()],
                "names": names,
                "movable": self.movable,
                "game": self.game,
                "colors": COLORS,
                "grey": GREY,
                "shapes": [_outline(marker) for marker in MARKERS],
            }
            self._show(-1 if self.movable else 0)

    def edit(self, centers: Any = None, moved: Any = None, reset: bool = False) -> None:
        """Run again from other `centers`, with the movable points `moved`, or as at first."""
        if reset:
            self.X, self.start = self.original[0].copy(), self.original[1]
        if centers is not None:
            self.start = np.array(centers, dtype=float).reshape(-1, 2)
        if moved is not None:
            self.X[self.movable] = moved
        self._show(1 if centers is not None else -1 if self.movable else 0)

    @property
    def error(self) -> str:
        """What the player is reporting beside the picture, if anything."""
        return "\n".join(self.run.problems)

    def record(self) -> Run:
        """The run from the present start."""
        return self.rules.record(self.X, self.start)

    def still(self) -> Picture:
        """What stands in for the player where it cannot run."""
        return whole_run(self.X, self.scene, self.run)

    def _show(self, opening: int) -> None:
        self.run = self.record()
        last = len(self.run.frames) - 1
        self.film = {
            "take": self.film.get("take", 0) + 1,  # so that even the same run is an answer
            "opening": 0 if self.game else last if opening < 0 else min(opening, last),
            "frames": list(self._encoded(self.run.frames)),
            "moved": self.X[self.movable].tolist(),
            "cells": self.run.cells,
            "costName": self.run.cost_name,
            "problems": self.run.problems,
        }

    def _encoded(self, frames: list[Frame]) -> Iterator[dict[str, Any]]:
        """Frames as JSON. Each lists, cluster by cluster, only the rows that join it."""
        before = np.full(len(self.X), -1)
        for frame in frames:
            rows, k = np.flatnonzero(frame.labels != before), len(frame.centers)
            yield {
                "kind": frame.kind,
                "title": frame.title,
                "caption": frame.caption,
                "centers": frame.centers.round(self.decimals + 2).tolist(),
                "joins": [rows[frame.labels[rows] == j].tolist() for j in range(k)],
                "marked": list(frame.marked),
                "cost": None if frame.cost is None else float(f"{frame.cost:.6g}"),
                "costText": "" if frame.cost is None else figures(frame.cost),
            }
            before = frame.labels

    def stand_in(self) -> Bundle:
        """Everything but the live widget: text, a picture, and the replay."""
        picture = self.still()
        data, metadata = picture._repr_mimebundle_()
        state = {"scene": self.scene, "film": self.film}
        return data | {"text/html": replay_html(picture, state)}, metadata

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        live, _ = super()._repr_mimebundle_(**options) or ({}, {})
        still, metadata = self.stand_in()
        return live | still, metadata

    def __repr__(self) -> str:
        return f"{type(self).__name__} of {len(self.X):,} points and {len(self.start)} centres"


def _outline(marker: str) -> list[list[float]]:
    """The corners of a matplotlib marker, so that the player's shapes match the figures'."""
    style: Any = MarkerStyle(marker)
    corners = style.get_path().to_polygons(style.get_transform().frozen().scale(16))[0]
    return (corners / 8).round(2).tolist()
