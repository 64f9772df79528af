"""Exercises 02 · Lloyd's algorithm."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

import kmeans_lessons as kl
from kmeans_lessons.display.plots import draw_clusters, draw_spokes
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.lloyd import Step
from kmeans_lessons.practice.kinds import (
    ANY_KMEANS,
    Function,
    Mistake,
    Value,
    Written,
    within,
)

SIZES = [(2, 2, 2)] * 5 + [(4, 2, 2)] * 5 + [(7, 2, 3)] * 5 + [(6, 1, 2), (9, 3, 4), (40, 5, 3)] * 2


def points_and_centers(rng: Generator) -> Iterator[tuple]:
    """Whole numbers in the small cases, so that they can be worked by hand; never a tie."""
    for n, d, k in [*SIZES, *[(30, 2, 4)] * 3]:
        while True:
            X, centers = rng.uniform(-3, 9, (2, max(n, k), d)).round(0 if n < 9 else 2) + 0.0
            nearest = np.sort(kl.squared_distances(X, centers[:k]))
            if (nearest[:, 1] - nearest[:, 0] > 1e-6).all():
                yield X[:n], centers[:k]
                break


def points_and_labels(rng: Generator) -> Iterator[tuple]:
    """Every cluster has a point. Some tables are of integers, as real ones often are."""
    for number, (n, d, k) in enumerate(SIZES):
        X = rng.integers(0, 10, (n + 1, d)).astype(int if number % 2 else float)
        yield X, rng.permutation(np.arange(n + 1) % k), k


def clusterings(rng: Generator) -> Iterator[tuple]:
    for X, labels, k in points_and_labels(rng):
        yield X, labels, rng.integers(0, 10, (k, X.shape[1])).astype(float)


def runs(rng: Generator) -> Iterator[tuple]:
    """Starts from which no cluster empties and no tie arises, most taking several updates."""
    for n, d, k in [(5, 2, 2)] * 3 + [(8, 2, 2)] * 3 + [(12, 1, 2), (20, 2, 3), (30, 3, 4)] * 2:
        while True:
            X = rng.uniform(0, 20, (n, d)).round(0 if n < 9 else 2)
            steps = list(kl.lloyd_steps(X, X[:k])) if len(np.unique(X, axis=0)) == n else []
            if len(steps) > 2 + (n > 5) and all(is_clear_cut(X, step) for step in steps):
                yield X, X[:k].copy()
                break


def is_clear_cut(X: Floats, step: Step) -> bool:
    nearest = np.sort(kl.squared_distances(X, step.centers))
    return len(set(step.labels)) == len(step.centers) and np.diff(nearest[:, :2]).min() > 1e-6


def runs_with_limits(rng: Generator) -> list[tuple]:
    return [(X, centers, limit) for X, centers in runs(rng) for limit in (1, 2, 100)]


def never_reset(X: Floats, centers: Floats) -> list:
    squares = kl.squared_distances(X, centers)
    return [squares[: i + 1].argmin() % len(centers) for i in range(len(X))]


def steps_of(X: Floats, centers: Floats, limit: int = 300) -> list[Step]:
    return list(kl.lloyd_steps(X, centers, max_iter=limit))


def lloyd(X: Floats, centers: Floats, max_updates: int) -> tuple[Floats, Labels]:
    last = steps_of(X, centers, max_updates)[-1]
    return last.centers, last.labels


def lloyd_without_stopping(X: Floats, centers: Floats, max_updates: int) -> tuple[list, list]:
    for _ in range(max_updates):
        centers = kl.update(X, kl.assign(X, centers), len(centers))
    return centers.tolist(), kl.assign(X, centers).tolist()


def stale_labels(X: Floats, centers: Floats, max_updates: int) -> tuple[Floats, Labels]:
    *_, before, last = steps_of(X, centers, max_updates)
    return last.centers, before.labels


def count_with_a_bug(X: Floats, centers: Floats) -> int:
    """How many updates Lloyd's algorithm makes, counting the one after which no label changes."""
    labels = kl.assign(X, centers)
    for updates in range(1, 1000):
        previous = labels
        centers = kl.update(X, labels, len(centers))
        for i, point in enumerate(X):
            labels[i] = ((centers - point) ** 2).sum(axis=1).argmin()
        if np.array_equal(labels, previous):
            return updates
    raise RuntimeError("The run did not converge.")


def count_by_centers(X: Floats, centers: Floats) -> int:
    moved = kl.update(X, kl.assign(X, centers), len(centers))
    return 0 if np.array_equal(moved, centers) else 1 + count_by_centers(X, moved)


def takes_six_updates(answer: Any) -> Mistake | None:
    X = np.array(answer, dtype=float)
    if X.ndim != 1 or not 2 <= len(X) <= 8 or len(set(X)) < len(X):
        return Mistake("wrong form", "Give one flat list of at most 8 different numbers.")
    X = np.sort(X)[:, None]
    sizes = [int((step.labels == 0).sum()) for step in steps_of(X, X[:2])]
    if len(sizes) <= 6:
        story = f"The size of the left cluster went {' → '.join(map(str, sizes))}"
        return Mistake("converges too soon", f"{story}: {len(sizes) - 1} of the 6 updates needed.")
    return None


def draw_labels(ax: Axes, labels: Labels, X: Floats, centers: Floats) -> None:
    draw_clusters(ax, X, labels, centers)
    draw_spokes(ax, X, labels, centers)


def draw_means(ax: Axes, centers: Floats, X: Floats, labels: Labels, k: int) -> None:
    draw_labels(ax, labels, X, centers)


def per_cluster(summary: Callable) -> Callable:
    return lambda X, labels, k: [summary(X[labels == j]) for j in range(k)]


def misses(X: Floats, labels: Labels, centers: Floats) -> Floats:
    return X - centers[labels]


EXERCISES = [
    Value(
        "first_labels",
        points=1,
        minutes=4,
        answer=[0, 1, 2, 1, 0],
        mistakes=[
            Mistake(
                "Manhattan distance",
                "It looks as if you added the two differences. Square each one before you add.",
                [0, 0, 2, 1, 0],
            ),
            Mistake("counting from 1", "The centres are numbered from 0.", [1, 2, 3, 2, 1]),
        ],
        hints=[
            "Make a table with a row for each point and a column for each centre.",
            "From A to centre 1 the differences are 7 and 1, so that entry is 49 + 1 = 50.",
        ],
    ),
    Value(
        "first_centers",
        points=1,
        minutes=3,
        answer=[[3, 2], [7.5, 5.5]],
        same=within(0.01),
        mistakes=[
            Mistake(
                "median for mean",
                "You took the middle value. Every point should pull on its centre.",
                [[2, 1], [7.5, 5.5]],
            ),
            Mistake("sum for mean", "You added the points. One step is left.", [[9, 6], [15, 11]]),
            Mistake("rounded", "A centre need not lie on whole numbers.", [[3, 2], [7, 5]]),
            Mistake("clusters swapped", "Centre 0 comes first.", [[7.5, 5.5], [3, 2]]),
        ],
        hints=["Cluster 0 is P, R and T. Average their first coordinates, then their second."],
    ),
    Function(
        "assign",
        points=3,
        minutes=8,
        solution=kl.assign,
        inputs=points_and_centers,
        forbid=[kl.assign, *ANY_KMEANS, "sklearn.*.pairwise_distances_argmin*"],
        draw=draw_labels,
        mistakes=[
            Mistake(
                "argmax for argmin",
                "Each point went to its farthest centre.",
                lambda X, centers: kl.squared_distances(X, centers).argmax(axis=1),
            ),
            Mistake(
                "wrong axis",
                "You found the nearest point to each centre. We need one answer for each point.",
                lambda X, centers: kl.squared_distances(X, centers).argmin(axis=0),
            ),
            Mistake(
                "Manhattan distance",
                "You add the sizes of the differences. A straight line needs their squares.",
                lambda X, centers: np.abs(X[:, None] - centers).sum(axis=2).argmin(axis=1),
            ),
            Mistake(
                "distances for labels",
                "You return how far the nearest centre is. A label says which one it is.",
                lambda X, centers: kl.squared_distances(X, centers).min(axis=1),
            ),
            Mistake(
                "distances for labels",
                "You return how far the nearest centre is. A label says which one it is.",
                lambda X, centers: kl.squared_distances(X, centers).min(axis=1) ** 0.5,
            ),
            Mistake(
                "squared after adding",
                "You add the differences before squaring, so a plus and a minus can cancel.",
                lambda X, centers: ((X[:, None] - centers).sum(axis=2) ** 2).argmin(axis=1),
            ),
            Mistake(
                "search not restarted",
                "A point must beat the best distance of all the points before it. Each point "
                "needs a fresh search.",
                never_reset,
            ),
            Mistake(
                "only two features",
                "You use the first two columns, but a point can have any number of features.",
                lambda X, centers: kl.assign(X[:, [0, 1]], centers[:, [0, 1]]),
            ),
        ],
        also_right=[
            lambda X, C: [min(range(len(C)), key=lambda j: np.linalg.norm(x - C[j])) for x in X],
            lambda X, C: ((C**2).sum(axis=1) - 2 * X @ C.T).argmin(axis=1),
        ],
        hints=[
            "Solve it for one point first. `centers - point` has a row for each centre.",
            "Square that table, and add along each row with `.sum(axis=1)`.",
            "`.argmin()` gives the position of the smallest value. Collect one for each point.",
        ],
    ),
    Function(
        "update",
        points=3,
        minutes=6,
        solution=lambda X, labels, k: kl.update(X, labels, k),
        inputs=points_and_labels,
        forbid=[kl.update, *ANY_KMEANS, "sklearn.neighbors._nearest_centroid"],
        draw=draw_means,
        mistakes=[
            Mistake(
                "median for mean",
                "Your centres are at the middle value of each column, which is not its mean.",
                per_cluster(lambda rows: np.median(rows, axis=0)),
            ),
            Mistake(
                "wrong axis",
                "You average across each point's features. Average down each column.",
                per_cluster(lambda rows: rows.mean(axis=1)),
            ),
            Mistake(
                "no axis",
                "You average all of a cluster's numbers into one. Each feature needs its own mean.",
                per_cluster(np.mean),
            ),
            Mistake(
                "no axis",
                "You average all of a cluster's numbers into one. Each feature needs its own mean.",
                per_cluster(lambda rows: np.full(rows.shape[1], rows.mean())),
            ),
            Mistake(
                "sum for mean",
                "You add up each cluster's points, and stop a step short of their mean.",
                per_cluster(lambda rows: rows.sum(axis=0)),
            ),
            Mistake(
                "divided by n",
                "You divide by the number of all the points. How many went into each sum?",
                lambda X, labels, k: [X[labels == j].sum(axis=0) / len(X) for j in range(k)],
            ),
            Mistake(
                "integer centres",
                "Your centres lose their fractions. An array of integers cannot hold 2.5.",
                lambda X, labels, k: kl.update(X, labels, k).astype(int),
            ),
            Mistake(
                "integer centres",
                "When X holds integers your centres do too, and lose their fractions.",
                lambda X, labels, k: kl.update(X, labels, k).astype(X.dtype),
            ),
        ],
        also_right=[
            lambda X, labels, k: np.eye(k)[labels].T @ X / np.bincount(labels)[:, None],
            per_cluster(lambda rows: rows.mean(axis=0) if len(rows) else np.zeros(rows.shape[1])),
        ],
        hints=[
            "`X[labels == j]` is the table of the points in cluster `j`.",
            "Its mean should have one number for each column. Which `axis` gives that?",
        ],
    ),
    Function(
        "wcss",
        points=2,
        minutes=5,
        solution=lambda X, labels, centers: kl.wcss(X, labels, centers),
        inputs=clusterings,
        forbid=[kl.wcss, *ANY_KMEANS],
        mistakes=[
            Mistake(
                "unsquared distances",
                "You add up the distances. The cost adds up their squares.",
                lambda *given: np.linalg.norm(misses(*given), axis=1).sum(),
            ),
            Mistake(
                "mean for sum",
                "You return the average squared distance. The WCSS is the total.",
                lambda *given: (misses(*given) ** 2).sum(axis=1).mean(),
            ),
            Mistake(
                "mean for sum",
                "You average the squared differences. The WCSS is their total.",
                lambda *given: (misses(*given) ** 2).mean(),
            ),
            Mistake(
                "Manhattan distance",
                "You add the sizes of the differences, where the cost adds their squares.",
                lambda *given: np.abs(misses(*given)).sum(),
            ),
            Mistake(
                "root of the total",
                "The cost is a sum of squares, with no square root at the end.",
                lambda *given: np.linalg.norm(misses(*given)),
            ),
            Mistake(
                "total overwritten",
                "Only the last point counts. Does your loop add to the total, or replace it?",
                lambda *given: (misses(*given)[-1] ** 2).sum(),
            ),
            Mistake(
                "labels ignored",
                "You measure to the nearest centre. Measure to the one that the label names.",
                lambda X, labels, centers: kl.squared_distances(X, centers).min(axis=1).sum(),
            ),
            Mistake(
                "centres ignored",
                "You measure to each cluster's mean. Use the centres that you were given.",
                lambda X, labels, centers: kl.wcss(X, labels, kl.update(X, labels, len(centers))),
            ),
        ],
        also_right=[
            lambda X, labels, C: sum(
                np.linalg.norm(X[i] - C[j]) ** 2 for i, j in enumerate(labels)
            ),
        ],
        hints=[
            "Point `i` is measured against `centers[labels[i]]`.",
            "`centers[labels]` is a table of the same shape as `X`. What is in its row `i`?",
        ],
    ),
    Function(
        "lloyd",
        points=4,
        minutes=10,
        solution=lloyd,
        inputs=runs_with_limits,
        forbid=ANY_KMEANS,
        draw=lambda ax, result, X, *_: draw_labels(ax, result[1], X, result[0]),
        mistakes=[
            Mistake(
                "stale labels",
                "When the limit stops your loop, its labels belong to the centres before last.",
                stale_labels,
            ),
            Mistake(
                "limit ignored",
                "You run to convergence, even when `max_updates` says to stop sooner.",
                lambda X, centers, limit: lloyd(X, centers, 300),
            ),
            Mistake(
                "stops after one update",
                "You never make a second update. Is `return` reached too soon, or are the labels "
                "compared with themselves?",
                lambda X, centers, limit: lloyd(X, centers, 1),
            ),
            Mistake(
                "one update too many",
                "You make one more update than `max_updates` allows.",
                lambda X, centers, limit: lloyd(X, centers, limit + 1),
            ),
            Mistake(
                "results swapped",
                "Return the centres first, and the labels second.",
                lambda *given: lloyd(*given)[::-1],
            ),
        ],
        also_right=[lloyd_without_stopping],
        hints=[
            "Assign once before the loop. Then each round is an update followed by an assign.",
            "`for _ in range(max_updates)` keeps the limit, and `break` leaves the loop early.",
            "Keep the old labels under another name, and compare with `np.array_equal`.",
        ],
    ),
    Function(
        "count_updates",
        points=2,
        minutes=6,
        starter=count_with_a_bug,
        solution=lambda X, centers: len(steps_of(X, centers)) - 1,
        inputs=runs,
        forbid=ANY_KMEANS,
        mistakes=[
            Mistake(
                "one too few",
                "The last update counts, although no label changes after it.",
                lambda X, centers: len(steps_of(X, centers)) - 2,
            ),
            Mistake(
                "one too many",
                "The first assign is not an update, and the run ends once no label changes.",
                lambda X, centers: len(steps_of(X, centers)),
            ),
        ],
        also_right=[count_by_centers],
        hints=[
            "Print `previous` just before the inner loop, and again just after it.",
            "In Python, `b = a` makes no new array. It gives the same array a second name.",
        ],
    ),
    Value(
        "restless_penguins",
        points=2,
        minutes=7,
        answer=17,
        mistakes=[
            Mistake("once or more", "That includes the penguins that changed only once.", 193),
            Mistake("changes for penguins", "That counts changes. Count birds.", 211),
            Mistake("exactly twice", "More than once can also mean three times.", 16),
        ],
        hints=[
            "Stack every step's labels into a table: a row for a step, a column for a penguin.",
            "`table[1:] != table[:-1]` is true wherever a label differs from the step before.",
        ],
    ),
    Value(
        "slow_line",
        points=3,
        minutes=10,
        rule=takes_six_updates,
        answer=[0, 2, 4, 5, 6, 8, 18],
        also_right=[[1.6, 1.2, 0.8, 0.7, 0.6, 0.5, 0.3, 0]],
        caught={"converges too soon": [0, 1, 2, 3, 4, 5, 6, 7], "wrong form": list(range(30))},
        hints=[
            "The border is halfway between the centres. To last, a run must hand over only one "
            "point at each update.",
            "A point that crosses pulls the left centre right, and frees the right centre to move "
            "right too. Put the next point just inside the ground that the border gains.",
            "Put one point far to the right. Each time that its cluster loses a member, it gets "
            "more of a say in their mean.",
        ],
    ),
    Written(
        "no_islands",
        minutes=6,
        rubric=[
            (1, "Says that it cannot happen, for any start or any k."),
            (1, "Notes that the border between two centres is straight."),
            (1, "Argues that with both ends on their centre's side of every border, so is M."),
        ],
        hints=[
            "Suppose that M went to another centre. Draw the border between the two centres.",
            "Which side of that border are A and B on? How often can two lines cross?",
        ],
    ),
]
