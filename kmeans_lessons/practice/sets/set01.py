"""Exercises 01 · What is clustering?"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

import kmeans_lessons as kl
from kmeans_lessons.display.plots import draw_points
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.practice.kinds import ANY_KMEANS, Function, Mistake, Value, Written, within


def tool(words: str) -> str:
    """The method that these words name, however they are spelt."""
    stems = {"means": "means", "neigh": "neighbours", "nn": "neighbours", "neither": "neither"}
    return next((name for stem, name in stems.items() if stem in words.lower()), words)


def pairs_of_points(rng: Generator) -> Iterator[tuple]:
    for d in [2] * 8 + [3, 3, 4, 7]:
        yield tuple(rng.integers(-4, 9, (2, d)).astype(float))


def centers_and_tables(rng: Generator) -> Iterator[tuple]:
    for n, k in [(2, 1), (2, 1), (3, 2), (3, 3), (5, 2), (9, 3), (20, 4)] * 2:
        X = np.column_stack([rng.permutation(30)[:n], 10 * rng.permutation(30)[:n]])
        yield rng.choice([-2, -1, -0.5, 0.5, 1, 2], (k, 2)), X.astype(float)


def points_and_centers(rng: Generator) -> Iterator[tuple]:
    for n, d, k in [(2, 1, 2), (3, 1, 2), (3, 2, 2), (6, 2, 3), (20, 4, 3)] * 4:
        yield rng.integers(0, 12, (n, d)) + 0.0, rng.integers(0, 12, (k, d)) + 0.0


def cost_with_a_bug(X: Floats, centers: Floats) -> float:
    """The WCSS: each point's squared distance to its nearest centre, added up."""
    total = 0.0
    nearest = np.inf
    for point in X:
        for center in centers:
            nearest = min(nearest, ((point - center) ** 2).sum())
        total += nearest
    return total


def ballots(rng: Generator) -> Iterator[tuple]:
    """Two labels and an odd k, with no two points equally far away: a vote is never tied."""
    for n, k in [(3, 1), (4, 3), (5, 3), (7, 3), (9, 5), (20, 7)] * 8:
        X, point = rng.uniform(0, 10, (n, 2)).round(1), rng.integers(0, 10, 2) + 0.0
        if np.diff(np.sort(((X - point) ** 2).sum(axis=1))).min() > 1e-6:
            yield X, rng.permutation(np.arange(n) % 2), point, k


def voters(X: Floats, given: Labels, point: Floats) -> Labels:
    return given[((X - point) ** 2).sum(axis=1).argsort()]


def winner(votes: Labels) -> np.intp:
    return np.bincount(votes).argmax()


def vote_by_counter(X: Floats, given: Labels, point: Floats, k: int) -> int:
    rows = sorted(range(len(X)), key=lambda i: math.dist(X[i], point))
    return Counter(int(given[i]) for i in rows[:k]).most_common(1)[0][0]


def lines(rng: Generator) -> Iterator[tuple]:
    for n in [3, 4, 4, 5, 5, 6, 7, 9, 12, 30] * 3:
        yield (rng.choice(5 * n, n, replace=False).astype(float),)


def cut_costs(values: Floats) -> Floats:
    """The cost of cutting after the first value, after the second, and so on."""
    parts = [np.split(values, [cut]) for cut in range(1, len(values))]
    return np.array([len(a) * a.var() + len(b) * b.var() for a, b in parts])


def cut_where(choose: Callable) -> Callable:
    return lambda values: cut_costs(np.sort(values))[choose(np.sort(values))]


def best_cut_by_sums(values: Floats) -> float:
    sums, n = np.cumsum(sorted(values)), len(values)
    saved = [sums[m - 1] ** 2 / m + (sums[-1] - sums[m - 1]) ** 2 / (n - m) for m in range(1, n)]
    return values @ values - max(saved)


def cuts_elsewhere(answer: Any) -> Mistake | None:
    values = np.sort(np.array(answer, dtype=float))
    if values.ndim != 1 or not 3 <= len(values) <= 30 or not np.isfinite(values).all():
        return Mistake("wrong form", "Give one flat list of 3 to 30 numbers.")
    gaps, costs = np.diff(values), cut_costs(values)
    widest, second = np.sort(gaps)[:-3:-1]
    if widest == 0 or widest < 10 * second * (1 - 1e-9):
        return Mistake("gap too narrow", f"The widest is {widest:g}, and the next {second:g}.")
    if costs[gaps.argmax()] <= costs.min() * (1 + 1e-9):
        others = np.delete(costs, gaps.argmax())
        advice = f"Cutting at the gap costs {costs.min():g}; the next best cut, {others.min():g}."
        return Mistake("the gap still wins", advice)
    return None


def draw_best_cut(ax: Axes, answer: Any) -> None:
    values = np.sort(answer)
    labels = (np.arange(len(values)) > cut_costs(values).argmin()).astype(int)
    draw_points(ax, np.column_stack([values, np.arange(len(values)) + 1]), labels, s=25)
    ax.set(xlabel="value, coloured by the best cut", ylabel="place in order")


EXERCISES = [
    Value(
        "right_tool",
        points=1,
        minutes=3,
        answer=["neighbours", "means", "neither", "means"],
        same=lambda got, want: [tool(words) for words in got] == want,
        also_right=[("k-nearest neighbors", "k-Means", "neither", "kmeans")],
        mistakes=[
            Mistake(
                "clusters as proof",
                "k-means returns k clusters from any table. Could it ever answer 'there are none'?",
                ["neighbours", "means", "means", "means"],
            ),
            Mistake(
                "the two swapped",
                "Which of the two methods needs examples that come with their answers?",
                ["means", "neighbours", "neither", "neighbours"],
            ),
        ],
        hints=[
            "Ask of each job: are some labels already known?",
            "Would k-means's output look any different if the answer to job 3 were no?",
        ],
    ),
    Value(
        "cost_by_hand",
        points=1,
        minutes=4,
        answer=14,
        same=within(0.05),
        mistakes=[
            Mistake("unsquared distances", "You added the distances. Add their squares.", 6.58),
            Mistake("Manhattan distance", "Square each difference before you add.", 8),
            Mistake("mean for sum", "That is the average. The WCSS is the total.", 3.5),
            Mistake("every centre", "Each point pays only for its nearest centre.", 212),
            Mistake("squared after adding", "Square each difference first, and then add.", 22),
        ],
        hints=[
            "Sketch the points: the nearest centre of each is plain to see.",
            "From (0, 0) to (1, 1) the squared distance is 1² + 1² = 2. No root is needed.",
        ],
    ),
    Function(
        "distance",
        points=1,
        minutes=3,
        solution=lambda a, b: math.dist(a, b),
        inputs=pairs_of_points,
        mistakes=[
            Mistake(
                "no root",
                "That is the squared distance. Here we want the length itself.",
                lambda a, b: ((a - b) ** 2).sum(),
            ),
            Mistake(
                "Manhattan distance",
                "You add one length for each feature, as if walking round the block. Take a root "
                "only after adding the squares.",
                lambda a, b: np.abs(a - b).sum(),
            ),
            Mistake(
                "squared after adding",
                "You add the differences before squaring, so a plus and a minus can cancel.",
                lambda a, b: abs((a - b).sum()),
            ),
            Mistake(
                "only two features",
                "You use the first two features, but a point can have any number.",
                lambda a, b: math.dist(a[:2], b[:2]),
            ),
        ],
        also_right=[lambda a, b: sum((p - q) ** 2 for p, q in zip(a, b, strict=True)) ** 0.5],
        hints=[
            "`a - b` is an array of differences, one for each feature.",
            "Python squares with `** 2`, not `^ 2`. Then you need `.sum()` and `np.sqrt`.",
        ],
    ),
    Function(
        "total_cost",
        points=2,
        minutes=5,
        starter=cost_with_a_bug,
        solution=lambda X, centers: kl.squared_distances(X, centers).min(axis=1).sum(),
        inputs=points_and_centers,
        forbid=[kl.wcss, *ANY_KMEANS],
        mistakes=[
            Mistake(
                "last centre for nearest",
                "Now only the last centre counts. The search must remember across the centres.",
                lambda X, centers: ((X - centers[-1]) ** 2).sum(),
            ),
            Mistake(
                "search starts at zero",
                "Every total is 0. No distance can beat a `nearest` that begins at 0.",
                lambda X, centers: 0,
            ),
        ],
        also_right=[lambda X, C: sum(min(math.dist(x, c) for c in C) ** 2 for x in X)],
        hints=[
            "Print `nearest` each time that it is added to the total. Does it ever go up?",
            "What is `nearest` when the second point's search begins?",
        ],
    ),
    Function(
        "in_original_units",
        points=2,
        minutes=5,
        solution=lambda centers, X: centers * X.std(axis=0) + X.mean(axis=0),
        inputs=centers_and_tables,
        mistakes=[
            Mistake(
                "undone in the wrong order",
                "Standardising subtracts, then divides. Undo the last step first.",
                lambda centers, X: (centers + X.mean(axis=0)) * X.std(axis=0),
            ),
            Mistake(
                "pooled columns",
                "You use one mean and one sd for the whole table. Each column has its own.",
                lambda centers, X: centers * X.std() + X.mean(),
            ),
            Mistake(
                "standardised again",
                "You go from original units to sd units. We need the way back.",
                lambda centers, X: (centers - X.mean(axis=0)) / X.std(axis=0),
            ),
            Mistake(
                "the other sd",
                "Your sd divides by n - 1, as pandas does. This table's was NumPy's, with n.",
                lambda centers, X: centers * X.std(axis=0, ddof=1) + X.mean(axis=0),
            ),
        ],
        also_right=[
            lambda centers, X: [
                [np.mean(column) + z * np.std(column) for z, column in zip(row, X.T, strict=True)]
                for row in centers
            ]
        ],
        hints=[
            "If waits average 70 minutes with an sd of 10, what wait is 1.5 sd above average?",
            "`X.mean(axis=0)` and `X.std(axis=0)` give one number for each column.",
        ],
    ),
    Function(
        "neighbors_vote",
        points=3,
        minutes=8,
        solution=lambda X, given, point, k: winner(voters(X, given, point)[:k]),
        inputs=ballots,
        forbid=["sklearn.neighbors._classification"],
        mistakes=[
            Mistake(
                "farthest for nearest",
                "Your voters are the k farthest points.",
                lambda X, given, point, k: winner(voters(X, given, point)[-k:]),
            ),
            Mistake(
                "one voter",
                "You ask only the nearest point, whatever k is.",
                lambda X, given, point, k: voters(X, given, point)[0],
            ),
            Mistake(
                "labels left behind",
                "You take the first k labels in the table. Sorting the distances does not move "
                "the labels with them.",
                lambda X, given, point, k: winner(given[:k]),
            ),
            Mistake(
                "no winner declared",
                "You return the share of the votes for label 1. Return the label that won.",
                lambda X, given, point, k: voters(X, given, point)[:k].mean(),
            ),
        ],
        also_right=[vote_by_counter],
        hints=[
            "Work out the distance from `point` to every row of `X`.",
            "`np.argsort(distances)` lists the row numbers, nearest first. Use them on `given`.",
            "With labels of 0 and 1, their sum is the number of votes for 1.",
        ],
    ),
    Value(
        "cost_removed",
        points=2,
        minutes=6,
        answer=0.854,
        same=lambda got, want: abs(got - want) <= 0.005 * max(want, 1),
        mistakes=[
            Mistake("share left", "That is the share of the cost that remains.", 0.146),
            Mistake("percentage", "Give it as a fraction, between 0 and 1.", 85.372),
            Mistake("difference for share", "Compare that fall with where it began.", 464.424),
        ],
        hints=[
            "With k = 1, where is the best centre? What is that place, after standardising?",
            "The share removed is the fall in cost, divided by the cost with one centre.",
        ],
    ),
    Function(
        "best_cut",
        points=4,
        minutes=12,
        solution=lambda values: cut_costs(np.sort(values)).min(),
        inputs=lines,
        forbid=ANY_KMEANS,
        mistakes=[
            Mistake(
                "not sorted",
                "You cut the list in the order that it came. A cut should part low from high.",
                lambda values: cut_costs(values).min(),
            ),
            Mistake(
                "widest gap",
                "You cut at the widest gap. That is often best, but not always: try every cut.",
                cut_where(lambda values: np.diff(values).argmax()),
            ),
            Mistake(
                "cut at the mean",
                "You cut at the mean of all the values. That is not always best: try every cut.",
                cut_where(lambda values: np.sum(values < values.mean()) - 1),
            ),
            Mistake(
                "equal halves",
                "The best clusters need not be the same size.",
                cut_where(lambda values: len(values) // 2 - 1),
            ),
            Mistake(
                "last cut skipped",
                "You never try the largest value in a cluster of its own. Check your `range`.",
                lambda values: cut_costs(np.sort(values))[:-1].min(),
            ),
            Mistake(
                "variance for cost",
                "A variance is an average. A cluster's cost is a total.",
                lambda values: min(
                    sum(part.var() for part in np.split(np.sort(values), [cut]))
                    for cut in range(1, len(values))
                ),
            ),
        ],
        also_right=[best_cut_by_sums],
        hints=[
            "On a line, one cluster is the values below some cut, and the other is the rest.",
            "Sort the values. How many places are there to cut? Each side's centre is its mean.",
            "For each cut `m` from 1 to n - 1, add the costs of `ordered[:m]` and `ordered[m:]`.",
        ],
    ),
    Value(
        "not_at_the_gap",
        points=3,
        minutes=10,
        rule=cuts_elsewhere,
        draw=draw_best_cut,
        answer=[*range(20), 29],
        also_right=[[-10, *range(29)]],
        caught={"the gap still wins": [0, 1, 2, 20], "gap too narrow": [0, 1, 2, 3]},
        hints=[
            "The cost counts points. A gap with one lonely point beyond it does not save much.",
            "Make one long crowd with only tiny gaps in it, and one point off by itself.",
        ],
    ),
    Written(
        "five_is_better",
        minutes=6,
        rubric=[
            (1, "Says that the lowest possible cost falls whenever k grows, on any data."),
            (1, "Gives a reason, or the extreme: a centre on every point costs nothing."),
            (1, "Names evidence that would count: gaps in a plot, a comparison with noise, a use."),
        ],
        hints=["What would the cost be with six centres? With one for every customer?"],
    ),
]
