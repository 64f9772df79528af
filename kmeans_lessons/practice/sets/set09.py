"""Exercises 09 · Shapes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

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

SIZES = [(3, 2)] * 4 + [(4, 2)] * 4 + [(5, 1), (6, 2), (8, 3), (14, 2)] * 3


def distinct_points(rng: Generator) -> Iterator[tuple]:
    """Whole numbers, so that tied distances are common and exact."""
    for n, d in SIZES:
        cells = rng.choice(9**d, n, replace=False)
        yield (np.column_stack(np.unravel_index(cells, [9] * d)).astype(float),)


def with_scale_neighbor(rng: Generator) -> list[tuple]:
    return [(X, int(rng.integers(1, min(len(X), 4)))) for (X,) in distinct_points(rng)]


def manhattan(X: Floats) -> Floats:
    return cdist(X, X, "cityblock")


def nearer(d: Floats) -> NDArray:
    return (d[:, None, :] < d[:, :, None]).sum(axis=2)


def kromd(
    X: Floats,
    scale_neighbor: int,
    distance: Callable = manhattan,
    rank: Callable = nearer,
    both: Callable = np.add,
    exponent: Callable | None = None,
) -> Floats:
    """KROMD, with a place to swap in each thing that can go wrong."""
    d = distance(X)
    s = np.sort(d)[:, scale_neighbor]
    power = exponent(d, s[:, None], s) if exponent else d**2 / (s[:, None] * s)
    return both(rank(d), rank(d).T) * np.exp(power)


def kromd_by_loops(X: Floats, scale_neighbor: int) -> list[list[float]]:
    lists = [sorted(np.abs(X - a).sum(axis=1)) for a in X]

    def pair(a: int, b: int) -> float:
        d, scales = np.abs(X[a] - X[b]).sum(), lists[a][scale_neighbor] * lists[b][scale_neighbor]
        return (lists[a].index(d) + lists[b].index(d)) / np.exp(-d * d / scales)

    return [[pair(a, b) for b in range(len(X))] for a in range(len(X))]


def slanted_clouds(rng: Generator) -> Iterator[tuple]:
    for n, d in [(5, 2)] * 4 + [(8, 2), (12, 3), (40, 4)] * 3:
        while True:
            X = (rng.normal(size=(n, d)) @ rng.normal(0, 4, (d, d)) + 20).round()
            if np.linalg.eigvalsh(np.cov(X.T))[0] > 2 and abs(np.corrcoef(X.T).flat[1]) > 0.4:
                yield (X,)
                break


def principal(X: Floats, power: float, center: bool = True) -> Floats:
    variances, directions = np.linalg.eigh(np.cov(X.T))
    return (X - center * X.mean(axis=0)) @ directions / variances**power


def is_white(got: Any, X: Floats) -> Mistake | None:
    """Any turn of the answer is as good, and so is dividing by n or by n - 1."""
    Z = np.array(got, dtype=float)
    if Z.shape != X.shape or not np.isfinite(Z).all():
        return Mistake("wrong shape", "Return a table of finite numbers, shaped like X.")
    if not np.allclose(Z.mean(axis=0), 0, atol=1e-6):
        return Mistake("not centred", "Each column should have a mean of 0.")
    spread, centered = np.cov(Z.T), X - X.mean(axis=0)
    if not np.allclose(spread, np.diag(spread.diagonal()), atol=1e-6):
        advice = "Your columns still rise and fall together. Turn first, and only then rescale."
        return Mistake("still slanted", advice)
    if not any(np.allclose(Z.std(axis=0, ddof=ddof), 1) for ddof in (0, 1)):
        advice = f"The turn is right, but your columns have sds of {Z.std(axis=0).round(2)}, not 1."
        return Mistake("unequal widths", advice)
    if not np.allclose(centered @ np.linalg.lstsq(centered, Z)[0], Z, atol=1e-6):
        return Mistake("other points", "Row i must be X's row i, only moved, turned and stretched.")
    return None


def stepping_stones(rng: Generator) -> Iterator[tuple]:
    """Radii that no distance between whole-number points can equal."""
    for n in (6, 30):  # a chain listed from its far end, which a sweep or two cannot label
        yield np.outer([0, *range(n - 1, 0, -1)], [2.0, 0.0]), 2.3
    for n in [4] * 5 + [6] * 5 + [10, 16, 30] * 4:
        X = rng.integers(0, 2 + int(3 * n**0.5), (n, 2)).astype(float)
        yield X, float(rng.choice([2.3, 2.9, 3.3]))


def islands(X: Floats, radius: float, metric: str = "euclidean") -> Labels:
    return connected_components(cdist(X, X, metric) < radius)[1]


def islands_in_one_pass(X: Floats, radius: float) -> Labels:
    labels = np.full(len(X), -1)
    for i in range(len(X)):
        labels[cdist(X[[i]], X)[0] < radius] = i if labels[i] < 0 else labels[i]
    return labels


def islands_in_one_sweep(X: Floats, radius: float) -> Labels:
    labels = np.arange(len(X))
    for near in cdist(X, X) < radius:
        labels[near] = labels[near].min()
    return labels


def graphs(rng: Generator) -> Iterator[tuple]:
    for n, k in [(3, 2)] * 3 + [(4, 2), (6, 2), (7, 3), (12, 4)] * 3:
        while True:
            half = np.triu(rng.integers(1, 10, (n, n)), 1).astype(float)
            if np.diff(np.linalg.eigvalsh(balance(half + half.T))).min() > 1e-3:
                yield half + half.T, k
                break


def balance(weights: Floats) -> Floats:
    return weights / np.sqrt(np.outer(weights.sum(axis=1), weights.sum(axis=1)))


def unit_rows(table: Floats) -> Floats:
    return table / np.linalg.norm(table, axis=1, keepdims=True)


def patterns(weights: Floats) -> Floats:
    return np.linalg.eigh(balance(weights)).eigenvectors


def to_sphere_with_bugs(weights: Floats, k: int) -> Floats:
    """The graph's k slowest patterns, with each point's row scaled to length one."""
    totals = weights.sum(axis=1)
    balanced = weights / np.sqrt(np.outer(totals, totals))
    patterns = np.linalg.eigh(balanced).eigenvectors[:, :k]
    return patterns / np.linalg.norm(patterns, axis=0, keepdims=True)


def same_but_turned(got: Any, want: Any) -> bool:
    got, want = np.array(got, dtype=float), np.array(want, dtype=float)
    return got.shape == want.shape and np.allclose(got @ got.T, want @ want.T, atol=1e-6)


def prefers_the_farther(answer: Any) -> Mistake | None:
    X = np.array(answer, dtype=float)
    if X.ndim != 1 or not 3 <= len(set(X)) == len(X) <= 6 or not (np.abs(X) < 1e100).all():
        return Mistake("wrong form", "Give one flat list of 3 to 6 different numbers.")
    gaps, scores = np.abs(X[1:] - X[0]), kl.log_kromd(X[:, None], 2)[0, 1:]
    if scores[gaps == gaps.min()].min() <= scores.min():
        nearest = X[1 + scores.argmin()]
        return Mistake("they agree", f"Both ways, {X[0]:g}'s nearest neighbour is {nearest:g}.")
    return None


EXERCISES = [
    Value(
        "lonely_ranks",
        points=2,
        minutes=6,
        answer=[4, 1, 14],
        mistakes=[
            Mistake("ranks swapped", "R_S(T) is T's place in the list that S makes.", [1, 4, 14]),
            Mistake("divided by the larger", "Divide by the smaller rank.", [4, 1, 3.5]),
            Mistake("one direction", "The ranks are right. ROD walks down both lists.", [4, 1, 10]),
            Mistake("own rank left out", "Each walk starts with the point itself.", [4, 1, 9]),
            Mistake("rank sum", "That is KROMD's sum. ROD adds ranks along each list.", [4, 1, 5]),
        ],
        hints=[
            "Write both lists, nearest first. S's is S, R, Q, P, T.",
            "Add the ranks that T gives to all of S's list as far as T. Then the other way round.",
        ],
    ),
    Function(
        "whiten",
        points=3,
        minutes=8,
        solution=lambda X: principal(X, 0.5),
        inputs=slanted_clouds,
        rule=is_white,
        forbid=["sklearn.decomposition"],
        caught={
            "still slanted": lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
            "unequal widths": partial(principal, power=1),
            "not centred": partial(principal, power=0.5, center=False),
            "other points": lambda X: np.roll(principal(X, 0.5), 1, axis=0),
        },
        also_right=[lambda X: np.linalg.svd(X - X.mean(axis=0), False).U * len(X) ** 0.5],
        hints=[
            "There are three steps: subtract the mean, turn, rescale.",
            "`centered @ directions` turns the table. Then divide each new column by its sd.",
        ],
    ),
    Function(
        "ranks",
        points=3,
        minutes=8,
        solution=lambda X: nearer(manhattan(X)),
        inputs=distinct_points,
        forbid=["kmeans_lessons.rank_order"],
        mistakes=[
            Mistake(
                "order for rank",
                "`argsort` says who is in each place. We need the place that each point is in.",
                lambda X: manhattan(X).argsort(),
            ),
            Mistake(
                "ties broken",
                "Two points at the same distance get different ranks. They should share the lower.",
                lambda X: manhattan(X).argsort().argsort(),
            ),
            Mistake(
                "ties share the highest",
                "Count only the points that are strictly nearer.",
                lambda X: len(X) - 1 - nearer(-manhattan(X)),
            ),
            Mistake(
                "ties counted as nearer",
                "You count the points at the same distance too, b among them. Use `<`.",
                lambda X: len(X) - nearer(-manhattan(X)),
            ),
            Mistake(
                "counting from 1", "A point's own rank is 0.", lambda X: nearer(manhattan(X)) + 1
            ),
            Mistake(
                "rows for columns",
                "Your table is on its side. Row a should hold the ranks that a gives.",
                lambda X: nearer(manhattan(X)).T,
            ),
            Mistake(
                "straight-line distance",
                "You rank by straight-line distance. Here we use Manhattan distance.",
                lambda X: nearer(cdist(X, X)),
            ),
        ],
        also_right=[lambda X: [[sorted(row).index(d) for d in row] for row in manhattan(X)]],
        hints=[
            "Begin with the n × n table of Manhattan distances.",
            "No need to sort. A rank is a count: `(distances[a] < distances[a, b]).sum()`.",
        ],
    ),
    Function(
        "kromd",
        points=4,
        minutes=10,
        solution=lambda X, scale_neighbor: kromd(X, scale_neighbor),
        inputs=with_scale_neighbor,
        forbid=["kmeans_lessons.rank_order.*kromd*", kl.local_scales, "kmeans_lessons.graph"],
        mistakes=[
            Mistake(
                "multiplied by the kernel",
                "With a minus in the exponent, the farthest pairs come out closest.",
                partial(kromd, exponent=lambda d, a, b: -(d**2) / (a * b)),
            ),
            Mistake(
                "distance not squared",
                "The exponent holds the square of the distance.",
                partial(kromd, exponent=lambda d, a, b: d / (a * b)),
            ),
            Mistake(
                "scales squared",
                "The product of the two scales is already u². Do not square it again.",
                partial(kromd, exponent=lambda d, a, b: d**2 / (a * b) ** 2),
            ),
            *[
                Mistake(
                    "one point's scale",
                    "You use one point's scale twice. `np.outer(s, s)` holds every pair's product.",
                    partial(kromd, exponent=exponent),
                )
                for exponent in (lambda d, a, b: (d / a) ** 2, lambda d, a, b: (d / b) ** 2)
            ],
            *[
                Mistake(
                    "one rank",
                    "You ask only one side. Add the rank that b gives to a.",
                    partial(kromd, both=both),
                )
                for both in (lambda mine, _: mine, lambda mine, _: 2 * mine)
            ],
            Mistake("ranks multiplied", "Add the two ranks.", partial(kromd, both=np.multiply)),
            Mistake(
                "ties broken",
                "Points at the same distance should share the lower rank.",
                partial(kromd, rank=lambda d: d.argsort().argsort()),
            ),
            Mistake(
                "straight-line distance",
                "The M in KROMD is for Manhattan.",
                partial(kromd, distance=lambda X: cdist(X, X)),
            ),
            Mistake(
                "itself as a neighbour",
                "Place 0 of a sorted row is the point itself, so its nearest is in place 1.",
                lambda X, scale_neighbor: kromd(X, scale_neighbor - 1),
            ),
        ],
        also_right=[kromd_by_loops],
        hints=[
            "You need three things: the distances, the ranks, and one scale for each point.",
            "Sort each row of the distances. Column `scale_neighbor` then holds the scales.",
            "`R + R.T` is every pair's rank sum, and `np.outer(s, s)` is every pair's u².",
        ],
    ),
    Function(
        "to_sphere",
        points=2,
        minutes=7,
        starter=to_sphere_with_bugs,
        solution=lambda weights, k: unit_rows(patterns(weights)[:, -k:]),
        inputs=graphs,
        same=same_but_turned,
        forbid=["kmeans_lessons.embedding"],
        mistakes=[
            Mistake(
                "fastest patterns",
                "The rows have length one now. But which end does `eigh` put the slowest at?",
                lambda weights, k: unit_rows(patterns(weights)[:, :k]),
            ),
            Mistake(
                "columns scaled",
                "Those are the right patterns. Now work out the length of one point's row.",
                lambda weights, k: patterns(weights)[:, -k:],
            ),
        ],
        also_right=[lambda W, k: unit_rows(np.linalg.eigh(-balance(W)).eigenvectors[:, :k])],
        hints=[
            "A pattern is multiplied by its eigenvalue in each round. Which ones fade slowest?",
            "`eigh` sorts from the smallest eigenvalue up. And `axis=0` works down the columns.",
        ],
    ),
    Function(
        "islands",
        points=4,
        minutes=12,
        solution=lambda X, radius: islands(X, radius),
        inputs=stepping_stones,
        same=same_clusters,
        forbid=["scipy.sparse.csgraph", *ANY_KMEANS],
        draw=lambda ax, labels, X, _: draw_clusters(
            ax, X, np.unique(labels, return_inverse=True)[1]
        ),
        mistakes=[
            Mistake(
                "one hop only",
                "You join neighbours, but not the neighbours of neighbours.",
                lambda X, radius: (cdist(X, X) < radius).argmax(axis=1),
            ),
            *[
                Mistake(
                    "one pass only",
                    "When a point links two labelled groups, all of one group must change label.",
                    attempt,
                )
                for attempt in (islands_in_one_pass, islands_in_one_sweep)
            ],
            Mistake(
                "squared distance",
                "You compare a squared distance with a radius that is not squared.",
                partial(islands, metric="sqeuclidean"),
            ),
            Mistake(
                "Manhattan distance",
                "This exercise measures hops in a straight line.",
                partial(islands, metric="cityblock"),
            ),
        ],
        also_right=[
            lambda X, r: (np.linalg.matrix_power(1.0 * (cdist(X, X) < r), len(X)) > 0).argmax(1)
        ],
        hints=[
            "Start by giving every point a label of its own.",
            "For each linked pair, give everyone with the second's label the first's label.",
        ],
    ),
    Value(
        "best_friends",
        points=2,
        minutes=7,
        answer=[84, 2],
        mistakes=[
            Mistake("pairs counted twice", "(a, b) and (b, a) are the same pair.", [168, 4]),
        ],
        hints=[
            "`R = kl.neighbor_ranks(Z)`. Best friends are where `R + R.T` is 2.",
            "`np.argwhere` lists the pairs. Keep those whose first row number is the smaller.",
        ],
    ),
    Value(
        "farther_friend",
        points=3,
        minutes=9,
        rule=prefers_the_farther,
        answer=[0, 4, 4.1, 4.2, -5],
        also_right=[[10, 9, 8.9, 8.8, 11.5, 14]],
        caught={"they agree": [0, 1, 3, 7], "wrong form": [0, 0, 1]},
        hints=[
            "KROMD also asks what the other point thinks. Who would put you far down their list?",
            "Put a tight crowd on one side, and a lone point slightly farther off on the other.",
        ],
    ),
    Written(
        "perfect_silhouette",
        minutes=7,
        rubric=[
            (1, "Says that the 5 was put in by hand: the embedding was made for it."),
            (1, "Says that data with no clusters would also get a high silhouette there."),
            (1, "Proposes the same steps on reference data, or a fresh embedding for each k."),
        ],
        hints=["What would the same steps report for 500 uniform random points?"],
    ),
]
