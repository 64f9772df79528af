"""Exercises 14 · Capstone: well logs."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, permutations
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from kmeans_lessons.inputs import Labels
from kmeans_lessons.practice.kinds import Function, Mistake, Project, Value, within


def depths_and_tops(rng: Generator) -> Iterator[tuple]:
    for n in [1, 2, 2, 3, 3, 4, 5, 6] * 2:
        tops = np.sort(rng.choice(np.arange(10, 100, 10), n, replace=False))
        yield np.sort([5, rng.choice(tops), *rng.integers(100, size=n), 105]), tops


def formations_with_a_bug(depths: NDArray, tops: NDArray) -> Labels:
    """0 above the first top, 1 from the first top down to just above the second, and so on."""
    numbers = np.zeros(len(depths), dtype=int)
    for i, depth in enumerate(depths):
        for number, top in enumerate(tops, start=1):
            if depth >= top:
                numbers[i] = number
                break
    return numbers


def layered(rng: Generator) -> Iterator[Labels]:
    """Labels in runs of one to four."""
    for runs in [1, 2, 3, 3, 4, 4, 5, 6, 8, 12] * 2:
        yield np.repeat(rng.integers(3, size=runs), rng.integers(1, 5, size=runs))


def beds(labels: Labels, step: float) -> list[tuple]:
    return [(label, len(list(run)) * step) for label, run in groupby(labels)]


def beds_from_changes(labels: Labels, step: float) -> NDArray:
    starts = np.flatnonzero(np.diff(labels, prepend=-1))
    return np.column_stack([labels[starts], np.diff(starts, append=len(labels)) * step])


def smoothed(
    labels: Labels, reach: int, in_place: bool = False, ties_stay: bool = True, ahead: int = 1
) -> Labels:
    old, new = labels.copy(), labels.copy()
    for i in range(len(labels)):
        counts = np.bincount((new if in_place else old)[max(i - reach, 0) : i + reach + ahead])
        if not ties_stay or (counts == counts.max()).sum() == 1:
            new[i] = counts.argmax()
    return new


def smoothed_to_first_seen(labels: Labels, reach: int) -> list[int]:
    windows = (labels[max(i - reach, 0) : i + reach + 1] for i in range(len(labels)))
    return [Counter(window).most_common(1)[0][0] for window in windows]


def smoothed_by_masks(labels: Labels, reach: int) -> Labels:
    near = np.abs(np.arange(len(labels))[:, None] - np.arange(len(labels))) <= reach
    votes = near @ np.eye(labels.max() + 1)[labels]
    clear = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return np.where(clear, votes.argmax(axis=1), labels)


def two_labelings(rng: Generator) -> Iterator[tuple]:
    """Each uses all of 0 to k - 1. The last is one on which the greedy matching loses."""
    for n, k in [(5, 2)] * 4 + [(8, 3)] * 6 + [(20, 3), (30, 4)] * 3:
        yield tuple(rng.permutation([*range(k), *rng.integers(k, size=n - k)]) for _ in range(2))
    yield np.array([0, 0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 1, 1, 0, 0])


def matched_accuracy(truth: Labels, labels: Labels) -> float:
    table = contingency_matrix(truth, labels)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(truth)


def purity(truth: Labels, labels: Labels) -> float:
    return contingency_matrix(truth, labels).max(axis=0).sum() / len(truth)


def greedy_accuracy(truth: Labels, labels: Labels) -> float:
    table, right = contingency_matrix(truth, labels), 0
    for _ in range(len(table)):
        row, column = np.unravel_index(table.argmax(), table.shape)
        right += table[row, column]
        table[row], table[:, column] = -1, -1
    return right / len(truth)


def impressive_but_empty(answer: Any) -> Mistake | None:
    pair = np.array(answer, dtype=object)
    if pair.shape != (2, 20) or any(set(row) != {0, 1} for row in pair):
        return Mistake("wrong form", "Give two lists of 20 labels, each using both 0 and 1.")
    truth, labels = pair.astype(int)
    if (accuracy := matched_accuracy(truth, labels)) < 0.9:
        return Mistake("not accurate enough", f"The matched accuracy is {accuracy:.0%}.")
    if (ari := adjusted_rand_score(truth, labels)) > 0:
        return Mistake("too informative", f"The ARI is {ari:.2f}: these clusters know something.")
    return None


EXERCISES = [
    Function(
        "formations",
        points=2,
        minutes=5,
        starter=formations_with_a_bug,
        solution=lambda depths, tops: np.searchsorted(tops, depths, side="right"),
        inputs=depths_and_tops,
        mistakes=[
            Mistake(
                "top left out",
                "A depth exactly at a top belongs to the formation that begins there.",
                lambda depths, tops: np.searchsorted(tops, depths),
            ),
            Mistake(
                "counting from 0",
                "0 is kept for depths above every top, so the first formation is 1.",
                lambda depths, tops: (np.searchsorted(tops, depths, "right") - 1).clip(0),
            ),
        ],
        also_right=[lambda depths, tops: [sum(depth >= tops) for depth in depths]],
        hints=["Follow the inner loop by hand for a depth that lies below two tops."],
    ),
    Function(
        "beds",
        points=3,
        minutes=10,
        solution=beds,
        inputs=lambda rng: [(labels, rng.choice([0.5, 2.0])) for labels in layered(rng)],
        mistakes=[
            Mistake(
                "last bed lost",
                "You record a bed when the label changes, but no change follows the last one.",
                lambda labels, step: beds(labels, step)[:-1],
            ),
            Mistake(
                "one step short",
                "You measure from a bed's first row to its last. Each row is a whole step thick.",
                lambda labels, step: [(j, feet - step) for j, feet in beds(labels, step)],
            ),
            Mistake(
                "rows for feet",
                "You count rows. Each is `step` feet thick.",
                lambda labels, step: beds(labels, 1),
            ),
            Mistake(
                "clusters for beds",
                "You total each cluster. A cluster that comes back lower down is a new bed.",
                lambda labels, step: beds(np.sort(labels), step),
            ),
        ],
        also_right=[beds_from_changes],
        hints=[
            "Walk down the labels. Either a row thickens the latest bed, or it starts a new one.",
            "Keep a list of `[label, thickness]` pairs. The latest is at index -1.",
        ],
    ),
    Function(
        "smooth_labels",
        points=3,
        minutes=12,
        solution=lambda labels, reach: smoothed(labels, reach),
        inputs=lambda rng: [(rng.integers(3, size=n), 1 + n % 2) for n in [*range(4, 20), 60, 61]],
        mistakes=[
            Mistake(
                "new labels vote",
                "Labels that you have already smoothed are voting. Read only the originals.",
                lambda labels, reach: smoothed(labels, reach, in_place=True),
            ),
            Mistake(
                "ties to the lowest",
                "Your ties go to the lowest label, but label numbers mean nothing.",
                lambda labels, reach: smoothed(labels, reach, ties_stay=False),
            ),
            Mistake(
                "ties to the first seen",
                "Your ties go to the first label in the window. In a tie, the row keeps its own.",
                smoothed_to_first_seen,
            ),
            Mistake(
                "lopsided window",
                "Your window stops one row early. A slice leaves out its end.",
                lambda labels, reach: smoothed(labels, reach, ahead=0),
            ),
        ],
        also_right=[smoothed_by_masks],
        hints=[
            "Near the top, `i - reach` is negative, which a slice counts from the end.",
            "`np.bincount(window)` counts the votes. How many labels reach the highest count?",
        ],
    ),
    Function(
        "matched_accuracy",
        points=4,
        minutes=12,
        solution=matched_accuracy,
        inputs=two_labelings,
        mistakes=[
            Mistake(
                "label numbers compared",
                "You compare the numbers as they stand. Cluster 0 need not be class 0.",
                lambda truth, labels: np.mean(truth == labels),
            ),
            Mistake(
                "a class used twice",
                "Each cluster takes its commonest class, so two can claim the same one.",
                purity,
            ),
            Mistake(
                "a cluster used twice",
                "Each class takes its commonest cluster, so two can claim the same one.",
                lambda truth, labels: purity(labels, truth),
            ),
            Mistake(
                "greedy matching",
                "You take the best pair first, which can leave only poor pairs for the rest.",
                greedy_accuracy,
            ),
        ],
        also_right=[
            lambda truth, labels: max(
                np.mean(np.array(names)[labels] == truth)
                for names in permutations(range(labels.max() + 1))
            )
        ],
        hints=[
            "A pairing is a reordering of 0 to k - 1. `itertools.permutations` lists them all.",
            "With a reordering in an array `names`, `names[labels]` renames every label.",
        ],
    ),
    Value(
        "empty_boast",
        points=2,
        minutes=8,
        rule=impressive_but_empty,
        answer=[[1] + [0] * 19, [0] * 19 + [1]],
        also_right=[[[1, 0] + [1] * 18, [0] * 5 + [1] + [0] * 14]],
        caught={
            "wrong form": [[0] * 20, [0] * 20],
            "not accurate enough": [[0, 1] * 10, [0] * 10 + [1] * 10],
            "too informative": [[0, 1] * 10, [1, 0] * 10],
        },
        hints=["In a well that is nearly all shale, how accurate is a lazy guess?"],
    ),
    Value(
        "depths_that_move",
        points=3,
        minutes=10,
        answer=97,
        same=within(8),
        mistakes=[
            Mistake(
                "label numbers compared",
                "The two fits number their clusters differently. Pair them up before you count.",
                868,
            ),
            Mistake("those that stay", "That is how many keep their cluster.", 2344),
            Mistake("a share", "Give a number of depths.", 0.04),
        ],
        hints=[
            "The two fits number their clusters differently, so `!=` will mislead you.",
            "`pd.crosstab(first, second)` shows which cluster became which.",
        ],
    ),
    Project(
        "project",
        minutes=180,
        rubric=[
            (2, "Question: says what the clusters are for, and credits the data's source."),
            (3, "Preparation: justifies the columns, gaps, outliers and scaling from the data."),
            (3, "Choice of k: two kinds of evidence, and a test of whether there are clusters."),
            (4, "One claim tested: against plain k-means, on the same rows, by a named score."),
            (3, "Robustness: stability under resampling, and one choice made the other way."),
            (3, "Meaning: named profiles in original units, and a clear, labelled figure."),
            (2, "Honesty: states the limits and what failed; runs top to bottom with seeds."),
        ],
        hints=[
            "Before you cluster, write down what result would show that your claim is wrong.",
            "Hold back a column that the clusters ought to explain, as we held back the tops.",
        ],
    ),
]
