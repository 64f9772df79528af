"""Exercises 03 · Why it stops."""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise, product
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import kmeans_lessons as kl
from kmeans_lessons.display.plots import draw_clusters
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.practice.kinds import (
    ANY_KMEANS,
    Function,
    Mistake,
    Value,
    Written,
    same_clusters,
)


def has_tie(X: NDArray, centers: Floats) -> bool:
    return np.diff(np.sort(kl.squared_distances(X, centers))[:, :2]).min() < 1e-6


def labellings(rng: Generator) -> Iterator[tuple]:
    """A labelling at random, which is seldom stuck, and the end of a run, which always is."""
    for n, k in [(3, 2), (4, 2), (4, 2), (6, 2), (7, 3), (20, 4)] * 3:
        X = np.column_stack([rng.permutation(2 * n)[:n], rng.integers(0, 2 * n, n)]) + 0.0
        for labels in rng.permutation(n) % k, list(kl.lloyd_steps(X, X[:k]))[-1].labels:
            if not has_tie(X, kl.update(X, labels, k)):
                yield X, labels, k
    width = rng.integers(4, 9)
    yield np.array([[0, 0], [0, 2], [width, 0], [width, 2.0]]), np.array([0, 1, 0, 1]), 2


def stays(X: Floats, labels: Labels, k: int) -> NDArray[np.bool_]:
    return kl.assign(X, kl.update(X, labels, k)) == labels


def stuck_by_cost(X: Floats, labels: Labels, k: int) -> np.bool_:
    centers = kl.update(X, labels, k)
    return np.isclose(kl.wcss(X, labels, centers), kl.wcss(X, kl.assign(X, centers), centers))


def pairs_of_clusters(rng: Generator) -> Iterator[tuple]:
    for d in [1] * 6 + [2] * 6 + [5] * 3:
        sizes, places = rng.choice(np.arange(1, 9), 2, replace=False), rng.permutation(12) + 0.0
        yield int(sizes[0]), places[:d], int(sizes[1]), places[-d:]


def gap_squared(mean_a: Floats, mean_b: Floats) -> float:
    return ((mean_a - mean_b) ** 2).sum()


def merge_by_stacking(size_a: int, mean_a: Floats, size_b: int, mean_b: Floats) -> float:
    return np.repeat([mean_a, mean_b], [size_a, size_b], axis=0).var(axis=0).sum() * (
        size_a + size_b
    )


def labels_with_a_gap(rng: Generator) -> Iterator[tuple]:
    """One label is unused (except now and then), and one point is clearly the farthest."""
    for number, (n, k) in enumerate([(3, 2), (4, 2), (6, 3), (7, 3), (12, 4), (25, 5)] * 4):
        used = rng.permutation(k)[: k - (number % 7 < 6)]
        X = rng.uniform(1, 12, (n, 2)).round(0 if n < 8 else 1)
        labels = used[rng.permutation(n) % len(used)]
        if len(np.unique(X, axis=0)) == n and np.diff(np.sort(misses(X, labels))[-2:]) > 1e-6:
            yield X, labels, k


def misses(X: Floats, labels: Labels) -> Floats:
    return np.array([gap_squared(X[i], X[labels == j].mean(axis=0)) for i, j in enumerate(labels)])


def fill_with(stand_in: Callable) -> Callable:
    return lambda X, labels, k: [
        X[labels == j].mean(axis=0) if j in labels else stand_in(X, labels) for j in range(k)
    ]


def refill_with(choose: Callable) -> Callable:
    def update(X: Floats, labels: Labels, k: int) -> list:
        labels = labels.copy()
        for empty in set(range(k)) - set(labels):
            labels[choose(X, labels)] = empty
        return [X[labels == j].mean(axis=0).tolist() for j in range(k)]

    return update


def run_with_a_bug(X: Floats, centers: Floats) -> Labels:
    """The labels at which Lloyd's algorithm converges."""
    labels, cost = kl.assign(X, centers), np.inf
    while True:
        centers = kl.update(X, labels, len(centers))
        labels = kl.assign(X, centers)
        before, cost = cost, kl.wcss(X, labels, centers)
        if before - cost < 0.001:
            return labels


def slow_runs(rng: Generator) -> Iterator[tuple]:
    """Runs of four updates or more, in units large and small, some beside a far cluster."""
    for scale, far in [(1e-3, 0), (1e-3, 0), (1e-9, 0), (1, 0), (1, 1e6), (1, 2e6)] * 2:
        while True:
            line = np.sort(rng.choice(60, 9, replace=False))[:, None] + 0.0
            steps = list(kl.lloyd_steps(line, line[:2]))
            if len(steps) > 4 and not any(has_tie(line, step.centers) for step in steps):
                break
        X = np.vstack([line * scale, [[far], [1.2 * far]]]) if far else line * scale
        yield X, X[[0, 1, -1] if far else [0, 1]]


def stop_when(small: Callable) -> Callable:
    def run(X: Floats, centers: Floats) -> Labels:
        steps = list(kl.lloyd_steps(X, centers))[1:]
        return next((b for a, b in pairwise(steps) if small(a.cost, b.cost)), steps[-1]).labels

    return run


def run_until_centers_rest(X: Floats, centers: Floats, equal: Callable = np.array_equal) -> Labels:
    while not equal(moved := kl.update(X, kl.assign(X, centers), len(centers)), centers):
        centers = moved
    return len(centers) - 1 - kl.assign(X, centers)


def run_until_cost_rests(X: Floats, centers: Floats, before: float = np.inf) -> Labels:
    labels = kl.assign(X, centers)
    cost, moved = kl.wcss(X, labels, centers), kl.update(X, labels, len(centers))
    return labels if cost == before else run_until_cost_rests(X, moved, cost)


def tiny_tables(rng: Generator) -> Iterator[tuple]:
    for n, k in [(3, 2), (4, 2), (4, 2), (4, 3), (5, 2), (5, 2), (5, 3), (6, 2), (7, 2)]:
        yield np.column_stack([rng.permutation(10)[:n], rng.integers(0, 10, n)]) + 0.0, k
    yield np.array([[0, 0], [0, 2], [7, 0], [7, 2.0]]) + rng.integers(5), 2
    yield np.array([[0, 0], [1, 0], [0, 1], [1, 1], [9, 9.0]]) + rng.integers(5), 2


def every_cost(X: Floats, k: int, allowed: Callable = lambda labels: True) -> list[float]:
    """The cost of each labelling that uses all k labels and gives the first point label 0."""
    every = [np.array([0, *rest]) for rest in product(range(k), repeat=len(X) - 1)]
    return [
        misses(X, labels).sum() for labels in every if len(set(labels)) == k and allowed(labels)
    ]


def best_by_peeling(X: Floats, k: int) -> float:
    """Choose the first point's companions, then solve the rest with one cluster fewer."""
    if k == 1:
        return X.var(axis=0).sum() * len(X)
    sizes = range(len(X) - k + 1)
    groups = [[0, *rows] for size in sizes for rows in combinations(range(1, len(X)), size)]
    return min(
        best_by_peeling(X[g], 1) + best_by_peeling(np.delete(X, g, 0), k - 1) for g in groups
    )


def empties_a_cluster(answer: Any) -> Mistake | None:
    points, start = (np.array(answer[key], dtype=float) for key in ("points", "start"))
    if points.ndim != 1 or len(points) > 10 or start.shape != (3,):
        return Mistake("wrong form", "Give two flat lists: up to 10 points, and 3 centres.")
    if len(set(start)) < 3 or not np.isin(start, points).all():
        return Mistake("start not on points", "Start on three different points of your own list.")
    steps = kl.lloyd_steps(points[:, None], start[:, None])
    sizes = [np.bincount(step.labels, minlength=3).tolist() for step in steps]
    if all(min(step) > 0 for step in sizes):
        return Mistake("no cluster empties", f"The sizes went {' → '.join(map(str, sizes))}.")
    return None


EXERCISES = [
    Value(
        "misplaced_cost",
        points=1,
        minutes=3,
        answer=550,
        mistakes=[
            Mistake("one fine for all", "Every point of the cluster pays for the miss.", 75),
            Mistake("unsquared distance", "The fine grows as the square of the miss.", 150),
            Mistake("spread left out", "That is the fine. The cluster's own spread remains.", 500),
        ],
        hints=["The lesson splits a cluster's cost into its own spread, and a fine."],
    ),
    Value(
        "possible_runs",
        points=2,
        minutes=5,
        answer=[False, True, False, True],
        mistakes=[
            Mistake(
                "a pause, then a fall",
                "If a whole round leaves the cost the same, did any centre move? What follows?",
                [False, True, True, True],
            ),
            Mistake(
                "small steps mean the end",
                "The proof says that the cost falls. Does it say that each fall is smaller?",
                [False, False, False, True],
            ),
            Mistake(
                "standing still ruled out",
                "What does one more round do to the cost of a run that has converged?",
                [False, True, False, False],
            ),
        ],
        hints=[
            "Which of these does the proof forbid? It forbids more than a rise.",
            "If a centre moves at all, the cost strictly falls. If none moves, the run is over.",
        ],
    ),
    Function(
        "is_stuck",
        points=2,
        minutes=5,
        solution=lambda X, labels, k: stays(X, labels, k).all(),
        inputs=labellings,
        mistakes=[
            Mistake(
                "any for all",
                "You say True although some points would move. Is it enough that one stays?",
                lambda *given: stays(*given).any(),
            ),
            Mistake(
                "an answer for each point",
                "You say whether each point stays. Boil that down to one True or False.",
                stays,
            ),
            Mistake(
                "the opposite",
                "You return True when a label would change.",
                lambda *given: not stays(*given).all(),
            ),
        ],
        also_right=[stuck_by_cost],
        hints=[
            "The labels decide the centres. Where would the update put them?",
            "Assign to those centres, and compare the new labels with the old.",
        ],
    ),
    Function(
        "merge_penalty",
        points=3,
        minutes=10,
        solution=lambda m, mean_a, n, mean_b: m * n / (m + n) * gap_squared(mean_a, mean_b),
        inputs=pairs_of_clusters,
        mistakes=[
            Mistake(
                "midpoint for mean",
                "You put the new centre halfway. The larger cluster pulls harder.",
                lambda m, a, n, b: (m + n) / 4 * gap_squared(a, b),
            ),
            Mistake(
                "sizes ignored",
                "That is the squared distance between the means. Sizes matter too.",
                lambda m, a, n, b: gap_squared(a, b),
            ),
            Mistake(
                "one fine for all",
                "Your new centre is right, but every point of a cluster pays for its miss.",
                lambda m, a, n, b: (m**2 + n**2) / (m + n) ** 2 * gap_squared(a, b),
            ),
            Mistake(
                "unsquared distances",
                "Your new centre is right, but a fine grows as the square of the miss.",
                lambda m, a, n, b: 2 * m * n / (m + n) * gap_squared(a, b) ** 0.5,
            ),
        ],
        also_right=[merge_by_stacking],
        hints=[
            "Where is the mean of all m + n points? A cluster's sum is its size times its mean.",
            "Each old cluster keeps its spread, and now has a centre that is not its mean.",
            "Add two fines, each a size times a squared distance to the new centre.",
        ],
    ),
    Function(
        "safe_update",
        points=3,
        minutes=10,
        solution=lambda X, labels, k: kl.update(X, labels, k),
        inputs=labels_with_a_gap,
        forbid=[kl.update, "kmeans_lessons.lloyd.refill_empty", *ANY_KMEANS],
        draw=lambda ax, centers, X, labels, k: draw_clusters(ax, X, labels, centers),
        mistakes=[
            Mistake(
                "empty cluster",
                "An empty cluster gets the mean of no points, which is nan. Give it a point first.",
                fill_with(lambda X, labels: X[0] * np.nan),
            ),
            Mistake(
                "empty cluster",
                "An empty cluster's centre is left at zero, which may be far from all the data.",
                fill_with(lambda X, labels: X[0] * 0),
            ),
            Mistake(
                "empty cluster dropped",
                "You leave the empty cluster out, so there are fewer than k centres.",
                lambda X, labels, k: [X[labels == j].mean(axis=0) for j in np.unique(labels)],
            ),
            Mistake(
                "point in two clusters",
                "You chose the right point, but it still counts in the mean of its old cluster.",
                fill_with(lambda X, labels: X[misses(X, labels).argmax()]),
            ),
            Mistake(
                "farthest from the whole table",
                "Measure each point from its own cluster's mean, not the mean of all the points.",
                refill_with(lambda X, labels: misses(X, 0 * labels).argmax()),
            ),
        ],
        also_right=[refill_with(lambda X, labels: misses(X, labels).argmax())],
        hints=[
            "`np.bincount(labels, minlength=k)` counts each cluster's points.",
            "First find the means of the clusters that have points, and each point's miss.",
            "Change the worst point's label in a copy of `labels`. Then take all the means again.",
        ],
    ),
    Function(
        "final_labels",
        points=3,
        minutes=8,
        starter=run_with_a_bug,
        solution=lambda X, centers: list(kl.lloyd_steps(X, centers))[-1].labels,
        inputs=slow_runs,
        same=same_clusters,
        forbid=ANY_KMEANS,
        mistakes=[
            Mistake(
                "smaller tolerance",
                "That only moves the trouble to smaller units. Any fixed amount is huge in some.",
                stop_when(lambda before, after: before - after < 1e-9),
            ),
            Mistake(
                "hidden tolerance",
                "`np.allclose` has a tolerance of its own, and in tiny units all is close.",
                lambda X, centers: run_until_centers_rest(X, centers, np.allclose),
            ),
            Mistake(
                "relative tolerance",
                "Units no longer matter, but one costly cluster now hides all progress elsewhere. "
                "Is there a test that needs no tolerance?",
                stop_when(lambda before, after: before - after < 1e-4 * before),
            ),
        ],
        also_right=[run_until_centers_rest, run_until_cost_rests],
        hints=[
            "Divide every coordinate by 1,000. What happens to the labels? And to the costs?",
            "The proof says exactly when a run is over, and does not mention the cost's size.",
        ],
    ),
    Function(
        "lowest_cost",
        points=3,
        minutes=10,
        solution=lambda X, k: min(every_cost(X, k)),
        inputs=tiny_tables,
        forbid=ANY_KMEANS,
        mistakes=[
            Mistake(
                "local optimum",
                "That is where one run of Lloyd's algorithm stops. Another labelling is cheaper.",
                lambda X, k: list(kl.lloyd_steps(X, X[:k]))[-1].cost,
            ),
            Mistake(
                "only sorted labellings",
                "Your clusters are always blocks of neighbouring rows. Any rows may go together.",
                lambda X, k: min(every_cost(X, k, lambda labels: (np.diff(labels) >= 0).all())),
            ),
            Mistake(
                "only equal clusters",
                "You try only clusters of about the same size.",
                lambda X, k: min(every_cost(X, k, lambda labels: np.ptp(np.bincount(labels)) < 2)),
            ),
            Mistake(
                "k ignored",
                "You always try two clusters.",
                lambda X, k: min(every_cost(X, 2)),
            ),
        ],
        also_right=[best_by_peeling],
        hints=[
            "`product(range(k), repeat=len(X))` gives every labelling, each as a tuple.",
            "Skip a labelling that leaves a cluster empty. For the rest, update and take the cost.",
        ],
    ),
    Value(
        "different_endings",
        points=2,
        minutes=7,
        answer=5,
        mistakes=[
            Mistake(
                "numbering counted",
                "You count [0, 0, 1] and [1, 1, 0] as different, but they group the points alike.",
                22,
            ),
            Mistake(
                "rounded too far",
                "Two endings that differ have nearly the same cost. Keep more decimal places.",
                4,
            ),
        ],
        hints=[
            "Find something about an ending that stays the same when its clusters are renumbered.",
            "Renumber each ending's clusters in order of first appearance, and collect a `set`.",
        ],
    ),
    Value(
        "squeezed_out",
        points=4,
        minutes=12,
        rule=empties_a_cluster,
        answer={"points": [0, 8, 9, 17, 18, 19], "start": [0, 17, 19]},
        also_right=[{"points": [1, 9, 10, 18, 19, 20.1], "start": [20.1, 1, 18]}],
        caught={
            "start not on points": {"points": [0, 1, 10, 11], "start": [0, 10, 100]},
            "no cluster empties": {"points": [0, 1, 10, 11], "start": [0, 1, 10]},
        },
        hints=[
            "An end cluster always keeps its outermost point, so aim at the middle one.",
            "Give the middle cluster points that are far apart. Its mean then lands in a void.",
            "Both neighbouring centres must end up close to the middle cluster's outer points.",
        ],
    ),
    Written(
        "half_updates",
        minutes=8,
        rubric=[
            (1, "Says that the cost still never rises, because the fine shrinks."),
            (1, "Says that the centres never reach the means, so the cost can fall for ever."),
            (1, "Points to the step that fails: the labels alone no longer decide the cost."),
        ],
        hints=[
            "Use the spread and the fine. What does halving the miss do to the fine?",
            "Try one cluster, with its mean at 0 and its centre at 8. Then reread the four steps.",
        ],
    ),
]
