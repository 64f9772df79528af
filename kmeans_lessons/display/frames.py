"""One run of `lloyd_steps`, cut into half-steps, each with a caption."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from .. import lloyd
from ..inputs import Floats, Labels
from .guards import Mistake, check_centers, check_cost, check_labels, guarded, name_of

MOST_UPDATES = 100
ROUNDING = 1e-6  # a smaller relative difference is nobody's mistake, even in float32


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture. A label of -1 is no cluster yet, and `marked` rows are highlighted."""

    kind: str
    title: str
    caption: str
    centers: Floats
    labels: Labels
    cost: float | None = None
    marked: Sequence[int] = ()


@dataclass(eq=False)
class Run:
    """The frames, whether Voronoi cells are true of them, and anything that went wrong."""

    frames: list[Frame]
    cells: bool = True
    problems: list[str] = field(default_factory=list)
    cost_name: str = "WCSS"


@dataclass(frozen=True)
class Rules:
    """The three functions that make a run: the textbook's, or anybody's."""

    assign: Callable[..., Any] = lloyd.assign
    update: Callable[..., Any] = lloyd.update
    cost: Callable[..., Any] = lloyd.wcss

    def record(self, X: Floats, centers: Floats) -> Run:
        """Run from `centers` for as long as the functions give usable answers."""
        run = Run([_start(X, centers)], cost_name="WCSS" if self.cost is lloyd.wcss else "Cost")
        notes: list[str] = []
        try:
            if len(centers):
                for frame in self._half_steps(X, centers, run, notes):
                    run.frames.append(frame)
        except (Mistake, ValueError) as error:  # ValueError: more centres than points
            run.problems.append(str(error))
        run.problems += [*notes[:1], *self._faults(X, run.frames[1:])][:2]
        return run

    def _half_steps(
        self, X: Floats, centers: Floats, run: Run, notes: list[str]
    ) -> Iterator[Frame]:
        assign = guarded(self.assign, check_labels, notes)
        update = guarded(self.update, check_centers, notes)
        cost = guarded(self.cost, check_cost, notes)
        steps = lloyd.lloyd_steps(X, centers, assign, update, cost, MOST_UPDATES)
        for number, step in enumerate(steps):
            if number:
                yield self._updated(X, number, run.frames[-1], step.centers, cost)
            # Under another cost, agreeing with the nearest centre may be only luck.
            nearest = self.assign is lloyd.assign or (
                self.cost is lloyd.wcss and not _strays(X, step.labels, step.centers)
            )
            run.cells &= nearest
            yield self._assigned(number + 1, run.frames[-1], step, nearest)

    def _assigned(self, number: int, before: Frame, step: lloyd.Step, nearest: bool) -> Frame:
        title = f"Assign {number}"
        changed = np.flatnonzero((step.labels != before.labels) & (before.labels >= 0)).tolist()
        choice = (
            "its nearest centre" if nearest else f"the centre that {name_of(self.assign)} picks"
        )
        if number == 1:
            caption = f"Each point joins {choice}, and takes its colour."
        elif step.converged:
            title += ": converged"
            caption = "No point changes cluster, so no centre would move again. The run is over."
        else:
            movers = "point changes" if len(changed) == 1 else "points change"
            caption = f"Each point joins {choice}. {len(changed):,} highlighted {movers} cluster."
        if empty := _empty(step.labels, len(step.centers)):
            caption += f" No point joins {empty}."
        if number > MOST_UPDATES and not step.converged:
            caption += f" The player stops after {MOST_UPDATES} updates."
        return Frame("assign", title, caption, step.centers, step.labels, step.cost, changed)

    def _updated(
        self, X: Floats, number: int, before: Frame, centers: Floats, cost: Callable[..., float]
    ) -> Frame:
        labels = lloyd.refill_empty(X, before.labels, before.centers)
        rescued = np.flatnonzero(labels != before.labels).tolist()
        goal = "the mean of its points"
        if self.update is not lloyd.update and _off_mean(X, labels, centers):
            goal = f"where {name_of(self.update)} puts it"
        title, caption = (
            f"Update {number}",
            f"Each centre moves to {goal}. Which points will change cluster now?",
        )
        if rescued:
            title += ": a rescue"
            caption = (
                "An empty cluster has no mean, so it takes the point that lay farthest from its "
                f"own centre. Then each centre moves to {goal}."
            )
        return Frame("update", title, caption, centers, labels, cost(X, labels, centers), rescued)

    def _faults(self, X: Floats, frames: list[Frame]) -> Iterator[str]:
        """The first half-step that is not Lloyd's under WCSS, then the first rise in any cost."""
        textbook = self.assign is lloyd.assign and self.update is lloyd.update
        for frame in frames if self.cost is lloyd.wcss and not textbook else []:
            is_assign = frame.kind == "assign"
            if fault := (_strays if is_assign else _off_mean)(X, frame.labels, frame.centers):
                culprit = name_of(self.assign if is_assign else self.update)
                yield f"In {_short(frame)}, {culprit} {fault}"
                break
        for before, frame in pairwise(frames):
            old, new = before.cost or 0, frame.cost or 0
            if new > old + ROUNDING * abs(old):
                yield (
                    f"The cost rises in {_short(frame)}, from {figures(old)} to {figures(new)}. "
                    "In Lloyd's algorithm it never does."
                )
                break


def figures(value: float) -> str:
    """A number to five figures, or to the nearest whole number if it has more."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:,.5g}"


def _start(X: Floats, centers: Floats) -> Frame:
    k = len(centers)
    caption = f"A guess at {k} centre{'s' * (k != 1)}. No point belongs to a cluster yet."
    caption = caption if k else "Click the picture to place a centre, as many times as you like."
    return Frame("start", "Start", caption, centers, np.full(len(X), -1))


def _short(frame: Frame) -> str:
    return frame.title.partition(":")[0].lower()


def _empty(labels: Labels, k: int) -> str:
    return " or ".join(f"centre {j}" for j in np.flatnonzero(np.bincount(labels, minlength=k) == 0))


def _strays(X: Floats, labels: Labels, centers: Floats) -> str:
    """An example of a point that is not with its nearest centre, if there is one."""
    squares = lloyd.squared_distances(X, centers)
    stray = squares[np.arange(len(X)), labels] > squares.min(axis=1) * (1 + ROUNDING)
    if not stray.any():
        return ""
    i = stray.argmax()
    return (
        f"gives the point {_place(X[i])} to centre {labels[i]}, but centre {squares[i].argmin()} "
        f"is nearer. Points misplaced: {stray.sum():,}."
    )


def _off_mean(X: Floats, labels: Labels, centers: Floats) -> str:
    """An example of a centre that is not at the mean of its points, if there is one."""
    means = lloyd.update(X, labels, len(centers))
    off = ~np.isclose(centers, means, rtol=ROUNDING, atol=ROUNDING * np.ptp(X, axis=0)).all(axis=1)
    if not off.any():
        return ""
    j = off.argmax()
    return f"puts centre {j} at {_place(centers[j])}, but its points' mean is {_place(means[j])}."


def _place(point: Floats) -> str:
    return f"({point[0]:.5g}, {point[1]:.5g})"
