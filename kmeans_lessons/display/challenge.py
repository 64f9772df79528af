"""A game: drag the centres, and try to match the algorithm's score."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from ..inputs import Floats, as_k
from ..lloyd import assign, lloyd_steps, squared_distances, wcss
from ..seeding import random_centers
from .frames import Frame, Rules, Run, figures
from .picture import Picture, figure, styled
from .player import Player, as_plane, starting_centers
from .player_still import draw_frame
from .plots import draw_spokes

STARTS = 30  # the algorithm's score is its best from this many


def challenge(X: ArrayLike, k: int, *, centers: ArrayLike | None = None) -> "Challenge":
    """Place k centres for the lowest WCSS. They begin at `centers`, or in a row in the middle."""
    points = as_plane(X)
    if centers is None:
        middle, width = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max()
        places = np.linspace(-0.4, 0.4, as_k(k, points) + 2)[1:-1]
        centers = middle + np.outer(places, [width, 0])
    return Challenge(X, starting_centers(points, centers, k, None))


class Challenge(Player):
    """A player with two frames: the learner's centres, and the algorithm's."""

    game = True

    def __init__(self, X: ArrayLike, start: Floats) -> None:
        runs = (lloyd_steps(X, random_centers(X, len(start), seed)) for seed in range(STARTS))
        self.best = min((list(run)[-1] for run in runs), key=lambda step: step.cost)
        super().__init__(X, start, Rules())

    def record(self) -> Run:
        """Both answers, numbered so that each of the learner's centres has the shortest trip."""
        _, order = linear_sum_assignment(squared_distances(self.start, self.best.centers))
        answer, labels = self.best.centers[order], assign(self.X, self.start)
        score = wcss(self.X, labels, self.start)
        verdict = _verdict(score, self.best.cost)
        reveal = f"The algorithm's best of {STARTS} starts. Each trail begins at a centre of yours."
        yours = Frame("guess", "Your centres", verdict, self.start, labels, score)
        its = Frame("answer", "The answer", reveal, answer, assign(self.X, answer), self.best.cost)
        return Run([yours, its])

    @styled
    def still(self) -> Picture:
        """The game as it stands, without giving the answer away."""
        fig, ax = figure()
        yours = self.run.frames[0]
        draw_spokes(ax, self.X, yours.labels, yours.centers)
        draw_frame(ax, self.X, self.scene, self.run, 0)
        scores = (
            f"Your WCSS: {figures(yours.cost or 0)}. The algorithm's: {figures(self.best.cost)}"
        )
        ax.set_title(scores)
        return Picture(fig, f"Each point is joined to one of {len(self.start)} centres. {scores}.")


def _verdict(score: float, best: float) -> str:
    if score < best * (1 - 1e-6):
        return "You have beaten the algorithm! It does not always find the best answer."
    if score <= best * 1.01:
        return "Within 1% of the algorithm. Call it a draw!"
    if score <= best * 1.25:
        return f"Close: {score / best - 1:.0%} above the algorithm. Can a small move lower it?"
    return "Drag the centres to make the lines short. Long lines cost the most."
