"""Exercises 13 · Colours, anomalies, features."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

import kmeans_lessons as kl
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.practice.kinds import Function, Mistake, Value, Written


def pixels_and_palette(rng: Generator) -> Iterator[tuple]:
    for n, k in [(1, 2)] * 6 + [(4, 3), (30, 8)] * 5:
        while True:
            pixels, palette = (rng.integers(256, size=(m, 3), dtype=np.uint8) for m in (n, k))
            if np.diff(np.sort(cdist(pixels, palette))[:, :2]).min() > 1e-6:
                yield pixels, palette
                break


def nearest_with_a_bug(pixels: NDArray, palette: NDArray) -> Labels:
    """The number of each pixel's nearest palette colour."""
    differences = pixels[:, np.newaxis] - palette
    return (differences**2).sum(axis=2).argmin(axis=1)


def scored_rows(rng: Generator) -> Iterator[tuple]:
    """Whole numbers, so that some scores tie."""
    for n in [4] * 4 + [7] * 4 + [15, 60] * 3:
        is_anomaly = rng.permutation(np.arange(n) % 3 == 0)
        yield rng.integers(6, size=n) + is_anomaly, is_anomaly


def margins(scores: NDArray, is_anomaly: NDArray) -> NDArray:
    return scores[is_anomaly, None] - scores[~is_anomaly]


def fits(rng: Generator) -> Iterator[tuple]:
    """One cluster is just large enough, and one is too small."""
    for n, d, k in [(2, 1, 3)] * 5 + [(5, 2, 3), (20, 3, 5)] * 4:
        smallest = int(rng.integers(2, 4))
        sizes = rng.permutation([1, smallest, *rng.integers(smallest + 1, 7, k - 2)])
        new, centers = (rng.integers(20, size=(m, d)).astype(float) for m in (n, k))
        yield new, centers, rng.permutation(np.repeat(range(k), sizes)), smallest


def trusted(new: Floats, centers: Floats, labels: Labels, smallest: int) -> Floats:
    return cdist(new, centers[np.bincount(labels) >= smallest]).min(axis=1)


def rows_of_grey(rng: Generator) -> Iterator[tuple]:
    """Neighbouring levels differ by an odd number, so there is never a tie."""
    for n, k in [(4, 2)] * 5 + [(8, 2), (20, 4)] * 4:
        levels = np.cumsum([0, *(2 * rng.integers(4, 20, k - 1) + 1)])
        yield rng.integers(1, levels[-1], n), levels


def dither_with(carry: Callable[[int, int, int], int]) -> Callable[[NDArray, NDArray], list[int]]:
    """`carry(value, wanted, painted)` is what a pixel hands on."""

    def dither(values: NDArray, levels: NDArray) -> list[int]:
        painted: list[int] = []
        owed = 0
        for value in values:
            painted.append(levels[np.abs(levels - value - owed).argmin()])
            owed = carry(value, value + owed, painted[-1])
        return painted

    return dither


def dither_by_totals(values: NDArray, levels: NDArray) -> list[int]:
    painted: list[int] = []
    for total in np.cumsum(values):
        painted.append(min(levels, key=lambda level: abs(sum(painted) + level - total)))
    return painted


def splits(rng: Generator) -> Iterator[tuple]:
    """Each cluster has three training rows, two or more of them of one kind."""
    for n, k in [(4, 2)] * 5 + [(9, 3), (30, 5)] * 5:
        centers, names = 10.0 * rng.permutation(k)[:, None], rng.integers(3, size=k)
        train = np.tile(centers, (3, 1)) + rng.integers(-4, 5, (3 * k, 1))
        kinds = np.concatenate([rng.integers(3, size=k), names, names])
        near = rng.integers(k, size=n)
        test_kinds = np.where(rng.random(n) < 0.5, names[near], rng.integers(3, size=n))
        yield centers, train, kinds, centers[near] + rng.integers(-4, 5, (n, 1)), test_kinds


def commonest(kinds: Labels) -> int:
    return np.bincount(kinds, minlength=1).argmax().item()


def accuracy(
    centers: Floats,
    train: Floats,
    train_kinds: Labels,
    test: Floats,
    test_kinds: Labels,
    name: Callable[[Labels], int] = commonest,
) -> float:
    labels = kl.assign(train, centers)
    names = np.array([name(train_kinds[labels == j]) for j in range(len(centers))])
    return np.mean(names[kl.assign(test, centers)] == test_kinds)


def accuracy_by_votes(
    centers: Floats, train: Floats, train_kinds: Labels, test: Floats, test_kinds: Labels
) -> float:
    votes = np.zeros((len(centers), 3))
    np.add.at(votes, (cdist(train, centers).argmin(axis=1), train_kinds), 1)
    return np.mean(votes[cdist(test, centers).argmin(axis=1)].argmax(axis=1) == test_kinds)


EXERCISES = [
    Value(
        "picture_bits",
        points=1,
        minutes=4,
        answer=30_480,
        mistakes=[
            Mistake("palette forgotten", "The labels are no use without the palette.", 30_000),
            Mistake("too few bits", "Four bits can tell only 16 colours apart.", 24_480),
            Mistake("a bit for each colour", "Each extra bit doubles the choices.", 120_480),
            Mistake("one level a colour", "A palette colour has three levels.", 30_160),
            Mistake("bytes for bits", "That is the size in bytes. Give it in bits.", 3_810),
        ],
        hints=[
            "With b bits you can count 2, 4, 8, ... things. What is the least b that covers 20?"
        ],
    ),
    Function(
        "nearest_color",
        points=2,
        minutes=7,
        starter=nearest_with_a_bug,
        solution=lambda pixels, palette: kl.assign(pixels, palette),
        inputs=pixels_and_palette,
        forbid=[kl.assign, kl.squared_distances],
        mistakes=[
            Mistake(
                "converted too late",
                "The subtraction has already wrapped round by the time that you convert.",
                lambda X, C: ((X[:, None] - C).astype(float) ** 2).sum(axis=2).argmin(axis=1),
            ),
            Mistake(
                "type still too small",
                "A 16-bit integer holds the differences, but not their squares.",
                lambda X, C: ((X[:, None].astype(np.int16) - C) ** 2).sum(axis=2).argmin(axis=1),
            ),
        ],
        also_right=[lambda pixels, palette: cdist(pixels, palette).argmin(axis=1)],
        hints=[
            "Print `np.array([10], dtype=np.uint8) - np.array([20], dtype=np.uint8)`.",
            "`.astype(float)` makes room for negative and large numbers. When must you call it?",
        ],
    ),
    Function(
        "pair_auc",
        points=2,
        minutes=8,
        solution=lambda scores, is_anomaly: roc_auc_score(is_anomaly, scores),
        inputs=scored_rows,
        forbid=["sklearn.metrics"],
        mistakes=[
            Mistake(
                "ties as losses",
                "A tie should count as half a win, and you count it as none.",
                lambda *given: np.mean(margins(*given) > 0),
            ),
            Mistake(
                "ties as wins",
                "A tie should count as half a win, and you count it as a whole one.",
                lambda *given: np.mean(margins(*given) >= 0),
            ),
            Mistake(
                "sides swapped",
                "That is the chance that the normal row scores higher.",
                lambda scores, is_anomaly: roc_auc_score(~is_anomaly, scores),
            ),
        ],
        also_right=[lambda *given: (np.sign(margins(*given)).mean() + 1) / 2],
        hints=["Compare each of `scores[is_anomaly]` with each of `scores[~is_anomaly]`."],
    ),
    Function(
        "trusted_scores",
        points=3,
        minutes=10,
        solution=trusted,
        inputs=fits,
        mistakes=[
            Mistake(
                "every centre trusted",
                "A row beside a small cluster's centre still gets a low score.",
                lambda new, centers, *_: cdist(new, centers).min(axis=1),
            ),
            Mistake(
                "more than for at least",
                "A cluster of exactly `smallest` rows is large enough.",
                lambda new, centers, labels, smallest: trusted(new, centers, labels, smallest + 1),
            ),
            Mistake(
                "squared distances",
                "You return squared distances. Take the root.",
                lambda *given: trusted(*given) ** 2,
            ),
        ],
        also_right=[
            lambda new, C, labels, smallest: [
                min(np.linalg.norm(x - C[j]) for j in set(labels) if sum(labels == j) >= smallest)
                for x in new
            ]
        ],
        hints=[
            "`np.bincount(labels)` gives the clusters' sizes.",
            "Drop the small clusters' centres first, and then measure to those that are left.",
        ],
    ),
    Function(
        "named_accuracy",
        points=3,
        minutes=12,
        solution=lambda centers, train, train_kinds, test, test_kinds: accuracy(
            centers, train, train_kinds, test, test_kinds
        ),
        inputs=splits,
        mistakes=[
            Mistake(
                "named from the test rows",
                "You name the clusters from the test rows' kinds, which is peeking at the answers.",
                lambda centers, _, __, *test: accuracy(centers, *test, *test),
            ),
            Mistake(
                "scored on the training rows",
                "That is the score on the rows that chose the names. Score the held-out ones.",
                lambda centers, train, kinds, *_: accuracy(centers, train, kinds, train, kinds),
            ),
            Mistake(
                "labels for kinds",
                "You compare cluster numbers with kinds. Give each cluster a kind first.",
                lambda centers, _, __, test, kinds: np.mean(kl.assign(test, centers) == kinds),
            ),
            Mistake(
                "percentage for share",
                "That is a percentage. A share runs from 0 to 1.",
                lambda *given: 100 * accuracy(*given),
            ),
            Mistake(
                "first for commonest",
                "You name each cluster after its first row. Let all of its rows vote.",
                partial(accuracy, name=lambda kinds: kinds[0]),
            ),
        ],
        also_right=[accuracy_by_votes],
        hints=[
            "`np.bincount(kinds).argmax()` is the commonest of some kinds.",
            "Make an array `names`, with a kind for each cluster. Use it as you would a palette.",
        ],
    ),
    Function(
        "dither",
        points=3,
        minutes=12,
        solution=dither_with(lambda value, wanted, painted: wanted - painted),
        inputs=rows_of_grey,
        mistakes=[
            Mistake(
                "nothing carried",
                "Each pixel just takes its own nearest level, so the errors are never made up.",
                dither_with(lambda value, wanted, painted: 0),
            ),
            Mistake(
                "wrong sign",
                "After painting too dark, you make the next pixel darker still.",
                dither_with(lambda value, wanted, painted: painted - wanted),
            ),
            Mistake(
                "old debt dropped",
                "You hand on only this pixel's own error, and lose what it had been handed.",
                dither_with(lambda value, wanted, painted: value - painted),
            ),
        ],
        also_right=[dither_by_totals],
        hints=[
            "Keep one number as you go: the brightness that you still owe.",
            "A pixel wants its own value plus what is owed. Whatever it does not get is owed next.",
        ],
    ),
    Written(
        "squared_landmarks",
        minutes=10,
        rubric=[
            (1, "Expands a squared distance into ‖x‖², a part linear in x, and a constant."),
            (1, "Notes that a weighted sum keeps that form, so the border is a circle or a line."),
            (
                1,
                "Concludes that more centres add nothing, and that the root is what prevents this.",
            ),
        ],
        hints=[
            "Multiply out (x − a)² + (y − b)² for a centre at (a, b).",
            "Add up several of those, each with a weight. How many kinds of term are there?",
        ],
    ),
]
