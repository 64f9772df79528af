"""Exercises 06 · Choosing k."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

import kmeans_lessons as kl
from kmeans_lessons.display.plots import draw_points
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.practice.kinds import Function, Mistake, Value, Written, within

SIZES = [(4, 1, 2)] * 3 + [(6, 1, 3)] * 4 + [(7, 2, 3), (12, 2, 4), (30, 5, 5)] * 2
READY_MADE = [
    "kmeans_lessons.accelerated",
    "kmeans_lessons.choosing",
    "kmeans_lessons.scores",
    "sklearn.metrics.cluster._unsupervised",
]


def cost_curves(rng: Generator) -> Iterator[tuple]:
    """Falling curves whose savings are in no two equal ratios."""
    for length in [4, 5, 5, 6, 6, 8, 10, 10] * 2:
        while True:
            saved = rng.choice(np.arange(1, 60), length - 1, replace=False)
            if np.diff(np.sort(saved[:-1] / saved[1:])).min() > 1e-6:
                yield (np.append(saved[::-1].cumsum()[::-1], 0) + rng.integers(5, 50),)
                break


def savings(costs: Floats) -> Floats:
    return -np.diff(costs)


def sharpest_bend(costs: Floats) -> int:
    return int((savings(costs)[:-1] / savings(costs)[1:]).argmax()) + 2


def labelled_points(rng: Generator, sizes: list[tuple[int, int, int]] = SIZES) -> Iterator[tuple]:
    """Different points, in clusters whose centres differ too."""
    for n, d, k in sizes:
        while True:
            X = rng.choice(4 * n * d, (n, d), replace=False).astype(float)
            labels = rng.permutation(np.arange(n) % k)
            if len(np.unique(kl.update(X, labels, k), axis=0)) == k:
                yield X, labels
                break


def some_alone(rng: Generator) -> Iterator[tuple]:
    return labelled_points(rng, [*SIZES, (5, 1, 3), (7, 2, 4)])


def silhouettes(
    X: Floats,
    labels: Labels,
    power: int = 1,
    myself: int = 0,
    rival: Callable | None = None,
    score: Callable = lambda a, b: (b - a) / max(a, b),
    alone: float = 0,
) -> Iterator[float]:
    """The silhouettes, or with other settings a slip on the way to them."""
    rival = rival or (lambda others: min(map(np.mean, others)))
    for point, label in zip(X, labels, strict=True):
        distances = np.linalg.norm(X - point, axis=1) ** power
        home = distances[labels == label]
        b = rival([distances[labels == j] for j in set(labels) - {label}])
        yield score(home.sum() / (len(home) - 1 + myself), b) if len(home) > 1 else alone


def slip(**change: Any) -> Callable:
    return lambda X, labels: list(silhouettes(X, labels, **change))


def overlap_with_a_bug(X: Floats, labels: Labels) -> float:
    """The mean, over the clusters, of each one's worst overlap with another."""
    clusters = [X[labels == j] for j in range(labels.max() + 1)]
    centers = [points.mean(axis=0) for points in clusters]
    radii = [np.linalg.norm(points - points.mean(axis=0), axis=1).mean() for points in clusters]
    worst = np.zeros(len(clusters))
    for i in range(len(clusters)):
        for j in range(i):
            overlap = (radii[i] + radii[j]) / np.linalg.norm(centers[i] - centers[j])
            worst[i] = max(worst[i], overlap)
    return worst.mean()


def overlaps(X: Floats, labels: Labels) -> Floats:
    """Each cluster's overlap with every other, in a table whose diagonal is 0."""
    centers = kl.update(X, labels, labels.max() + 1)
    radii = np.bincount(labels, np.linalg.norm(X - centers[labels], axis=1)) / np.bincount(labels)
    apart = np.sqrt(kl.squared_distances(centers, centers))
    np.fill_diagonal(apart, np.inf)
    return (radii[:, None] + radii) / apart


def two_labelings(rng: Generator) -> Iterator[tuple]:
    for n, k, other in [(5, 2, 2)] * 4 + [(7, 3, 3), (8, 2, 3), (9, 3, 2), (40, 4, 4)] * 3:
        yield rng.permutation(np.arange(n) % k), rng.permutation(np.arange(n) % other)


def matches(
    old: Labels, new: Labels, whole: Callable = np.logical_or, pick: Callable = max
) -> list[float]:
    return [
        pick([np.sum((old == i) & (new == j)) / whole(old == i, new == j).sum() for j in set(new)])
        for i in range(old.max() + 1)
    ]


def matches_by_sets(old: Labels, new: Labels) -> list[float]:
    olds, news = ([set(np.flatnonzero(c == j)) for j in np.unique(c)] for c in (old, new))
    return [max(len(a & b) / len(a | b) for b in news) for a in olds]


def best_cut(answer: Any) -> tuple[Floats, Labels]:
    """The sorted points, and the labels of the best two clusters: on a line, some cut is best."""
    X = np.sort(np.array(answer, dtype=float))[:, None]
    cuts = [(np.arange(len(X)) >= cut).astype(int) for cut in range(1, len(X))]
    return X, min(cuts, key=lambda labels: kl.wcss(X, labels, kl.update(X, labels, 2)))


def has_a_misfit(answer: Any) -> Mistake | None:
    if np.ndim(answer) != 1 or not 3 <= len(set(answer)) == len(answer) <= 8:
        return Mistake("wrong form", "Give one flat list of 3 to 8 different numbers.")
    X, labels = best_cut(answer)
    scores = np.array(slip()(X, labels))
    if scores.min() > -1e-9:
        left, right = (X[labels == j, 0].tolist() for j in (0, 1))
        story = f"The best clusters are {left} and {right}. The lowest silhouette is"
        return Mistake(
            "nobody misfits", f"{story} {scores.min():.2f}, at {X[scores.argmin(), 0]:g}."
        )
    return None


def draw_cut(ax: Axes, answer: Any) -> None:
    X, labels = best_cut(answer)
    draw_points(ax, np.column_stack([X, slip()(X, labels)]), labels)
    ax.axhline(0, color="grey", linewidth=1)
    ax.set(xlabel="position", ylabel="silhouette")


EXERCISES = [
    Value(
        "one_silhouette",
        points=1,
        minutes=4,
        answer=0.4,
        same=within(0.006),
        mistakes=[
            Mistake("counts itself", "The point has two companions, so a is a mean of two.", 0.6),
            Mistake("other clusters pooled", "Work out each other cluster's mean alone.", 5 / 7),
            Mistake("farthest cluster", "b belongs to the nearest other cluster.", 13 / 16),
            Mistake("nearest point", "b is a mean over a whole cluster, not one distance.", 0.25),
            Mistake("divided by a", "Divide by the larger of a and b.", 2 / 3),
            Mistake("wrong sign", "A point that is nearer to home scores above 0.", -0.4),
        ],
        hints=["You need three means: of the distances from 7 to {9, 11}, {1, 3} and {21, 25}."],
    ),
    Function(
        "sharpest_bend",
        points=2,
        minutes=7,
        solution=sharpest_bend,
        inputs=cost_curves,
        mistakes=[
            Mistake(
                "k too small",
                "You find the bend but name the k before it. Which k does your first ratio score?",
                lambda costs: sharpest_bend(costs) - 1,
            ),
            Mistake(
                "position for k",
                "You return a position in the list of ratios. The first ratio belongs to k = 2.",
                lambda costs: sharpest_bend(costs) - 2,
            ),
            Mistake(
                "k too large",
                "You name the centre that saves little. We want the last one that saves much.",
                lambda costs: sharpest_bend(costs) + 1,
            ),
            Mistake(
                "difference for ratio",
                "You subtract one saving from the other, so the big early ones win. Divide.",
                lambda costs: np.diff(costs, 2).argmax() + 2,
            ),
            Mistake(
                "costs for savings",
                "You divide the costs themselves. Take their differences first.",
                lambda costs: (costs[:-1] / costs[1:]).argmax() + 2,
            ),
            Mistake(
                "upside down",
                "You divide the next saving by this one, or take the smallest ratio.",
                lambda costs: (savings(costs)[:-1] / savings(costs)[1:]).argmin() + 2,
            ),
        ],
        also_right=[
            lambda W: max(
                range(2, len(W)), key=lambda k: (W[k - 2] - W[k - 1]) / (W[k - 1] - W[k])
            ),
        ],
        hints=[
            "`costs[:-1] - costs[1:]` lists the savings. Its first entry belongs to k = 2.",
            "Divide that list, without its last entry, by the same list without its first.",
        ],
    ),
    Function(
        "silhouette",
        points=4,
        minutes=12,
        solution=slip(),
        inputs=some_alone,
        forbid=READY_MADE,
        mistakes=[
            Mistake(
                "counts itself",
                "Your a includes the point's distance to itself, which makes it too small.",
                slip(myself=1),
            ),
            Mistake(
                "counts itself",
                "Your a includes the point's distance to itself, which makes it too small.",
                slip(myself=1, alone=1),
            ),
            Mistake(
                "squared distances", "The silhouette uses distances, not squares.", slip(power=2)
            ),
            Mistake(
                "other clusters pooled",
                "Your b averages over everyone else. Take the least of the other clusters' means.",
                slip(rival=lambda others: np.concatenate(others).mean()),
            ),
            Mistake(
                "nearest point",
                "Your b is the distance to one point. It should be a mean over a whole cluster.",
                slip(rival=lambda others: np.concatenate(others).min()),
            ),
            Mistake(
                "farthest cluster",
                "Your b comes from the farthest cluster. The rival that matters is the nearest.",
                slip(rival=lambda others: max(map(np.mean, others))),
            ),
            Mistake(
                "divided by b",
                "You always divide by b. For a misplaced point, a is the larger.",
                slip(score=lambda a, b: (b - a) / b),
            ),
            Mistake(
                "wrong sign",
                "You have a - b. A point that is nearer to home should score above 0.",
                slip(score=lambda a, b: (a - b) / max(a, b)),
            ),
            *[
                Mistake("a lone point", "A point alone in its cluster scores 0.", slip(alone=score))
                for score in (1, np.nan)
            ],
            Mistake(
                "mean for each",
                "You return the mean silhouette. Return one value for each point.",
                lambda X, labels: np.mean(slip()(X, labels)),
            ),
        ],
        also_right=[
            slip(score=lambda a, b: 1 - a / b if a < b else b / a - 1),
        ],
        hints=[
            "For point `i`, `np.linalg.norm(X - X[i], axis=1)` holds every distance that you need.",
            "Its distance to itself is 0, so the sum over its cluster is right. The count is not.",
            "Deal with a lone point first, before anything is divided by zero.",
        ],
    ),
    Function(
        "davies_bouldin",
        points=2,
        minutes=7,
        starter=overlap_with_a_bug,
        solution=lambda X, labels: overlaps(X, labels).max(axis=1).mean(),
        inputs=labelled_points,
        forbid=READY_MADE,
        mistakes=[
            Mistake(
                "overlaps itself",
                "Each cluster is now compared with itself too, at a distance of zero.",
                lambda X, labels: np.inf,
            ),
            Mistake(
                "worst for mean",
                "You return the worst overlap of all. Average each cluster's worst.",
                lambda X, labels: overlaps(X, labels).max(),
            ),
            Mistake(
                "later clusters only",
                "Now each cluster meets only the later ones. It must meet all the others.",
                lambda X, labels: np.triu(overlaps(X, labels)).max(axis=1).mean(),
            ),
            Mistake(
                "first cluster dropped",
                "Cluster 0 has a worst neighbour too. Find it, instead of leaving the cluster out.",
                lambda X, labels: np.tril(overlaps(X, labels)).max(axis=1)[1:].mean(),
            ),
        ],
        also_right=[lambda X, labels: np.mean([max(row) for row in overlaps(X, labels).T])],
        hints=[
            "Print `worst` before the `return`. Can its first entry be right?",
            "The loops visit each pair once. How many clusters should learn from that visit?",
        ],
    ),
    Function(
        "best_matches",
        points=3,
        minutes=9,
        solution=lambda old, new: matches(old, new),
        inputs=two_labelings,
        forbid=["kmeans_lessons.stability"],
        mistakes=[
            Mistake(
                "label numbers trusted",
                "You compare old cluster j with new cluster j. Its twin may have any number.",
                lambda old, new: [
                    np.sum((old == j) & (new == j)) / np.sum((old == j) | (new == j))
                    for j in range(old.max() + 1)
                ],
            ),
            Mistake(
                "divided by the old size",
                "A cluster that is swallowed by a bigger one would score 1. Count those in either.",
                partial(matches, whole=lambda old, new: old),
            ),
            Mistake(
                "shared points counted twice",
                "You add the two sizes, so the points in both are counted twice.",
                partial(matches, whole=np.append),
            ),
            Mistake(
                "mean for best",
                "You average over the new clusters. Keep only the best match.",
                partial(matches, pick=np.mean),
            ),
            Mistake(
                "old and new swapped",
                "You score each new cluster. We want a score for each old one.",
                lambda old, new: matches(new, old),
            ),
        ],
        also_right=[matches_by_sets],
        hints=[
            "`(old == i) & (new == j)` marks the points in both, and `|` those in either.",
            "For each `i`, try every `j` and keep the largest fraction.",
        ],
    ),
    Value(
        "inner_silhouettes",
        points=2,
        minutes=8,
        answer=[0.438, 0.381],
        same=within(0.011),
        mistakes=[
            Mistake("order swapped", "Give the smaller cluster's score first.", [0.381, 0.438]),
            Mistake("standardised again", "Keep the rows of `birds` as they are.", [0.43, 0.334]),
        ],
        hints=[
            "`birds[labels == j]` is a table of its own. Cluster it as you would any other.",
            "Score each inner clustering on its own rows only. The smaller table has 123 rows.",
        ],
    ),
    Value(
        "misfit_line",
        points=3,
        minutes=10,
        rule=has_a_misfit,
        draw=draw_cut,
        answer=[0, 1, 2, 3, 10, 16, 22],
        also_right=[[-2.2, -1.6, -1, -0.3, -0.2, -0.1, 0]],
        caught={"nobody misfits": [0, 1, 2, 10, 11, 12], "wrong form": [1, 1, 2]},
        hints=[
            "k-means measures to a cluster's centre. The silhouette measures to its other members.",
            "Take a point out of a small, wide cluster. Where is the mean of those that are left?",
            "Put four points close together and three far apart. Slide the three towards the four.",
        ],
    ),
    Written(
        "higher_silhouette",
        minutes=6,
        rubric=[
            (1, "Says no: scaling changes the distances, so the scores measure different things."),
            (
                1,
                "Notes that body mass rules the raw distances, and cuts of a line score well.",
            ),
            (
                1,
                "Proposes other evidence: known labels, what the clusters mean, or a noise score.",
            ),
        ],
        hints=[
            "Which feature has the largest numbers? How many features does raw k-means really see?",
            "Try `kl.silhouette` on two clusters of `np.linspace(0, 1, 300).reshape(-1, 1)`.",
        ],
    ),
]
