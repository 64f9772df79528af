"""Exercises 05 · Scaling and scikit-learn."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.metrics import adjusted_rand_score, pair_confusion_matrix, rand_score
from sklearn.preprocessing import StandardScaler

import kmeans_lessons as kl
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.practice.kinds import Function, Mistake, Value, Written, same_rows, within


def old_and_new(rng: Generator) -> Iterator[tuple]:
    """Columns of very different sizes. In the larger tables, the last one never varies."""
    for n, d in [(2, 2)] * 4 + [(4, 2)] * 4 + [(6, 3), (20, 4)] * 2:
        old = np.column_stack([rng.permutation(30)[:n] * 10.0**j for j in range(d)])
        old[:, 2:][:, -1:] = 5
        yield old, rng.integers(30, size=(3, d)) * 10.0 ** np.arange(d)


def scale_by(spread: Callable[[Floats], Floats]) -> Callable[[Floats, Floats], Floats]:
    def scale(old: Floats, new: Floats) -> Floats:
        return (new - old.mean(axis=0)) / np.where(np.ptp(old, axis=0) == 0, 1, spread(old))

    return scale


def arrivals(rng: Generator) -> Iterator[tuple]:
    for n, d, k in [(2, 2, 2)] * 8 + [(6, 2, 3), (20, 3, 4)] * 5:
        mean, sd = rng.integers(20, 60, d) * 10.0 ** np.arange(d), 2 * 10.0 ** np.arange(d)
        while True:
            Z, centers = rng.normal(size=(n, d)).round(1), rng.normal(size=(k, d)).round(1)
            if np.diff(np.sort(kl.squared_distances(Z, centers))).min() > 1e-6:
                yield (Z * sd + mean).round(1), centers, mean, sd
                break


def label_with_a_bug(new: Floats, centers: Floats, mean: Floats, sd: Floats) -> Labels:
    """Label raw rows, given centres that were fitted to rows standardised by this mean and sd."""
    raw_centers = centers * sd + mean
    return kl.assign(new, raw_centers)


def labelled_tables(rng: Generator) -> Iterator[tuple]:
    """Clusters of unequal sizes."""
    for n, d, k in [(3, 1, 2)] * 3 + [(5, 2, 2)] * 4 + [(8, 3, 3), (31, 4, 4)] * 3:
        X = np.column_stack([rng.permutation(n + 7)[:n] for _ in range(d)])
        yield X.astype(float), rng.permutation(np.arange(n) % k)


def centers_of(X: Floats, labels: Labels) -> Floats:
    return kl.update(X, labels, labels.max() + 1)


def between(X: Floats, labels: Labels) -> Floats:
    return centers_of(X, labels)[labels].var(axis=0) / X.var(axis=0)


def labellings(rng: Generator) -> Iterator[tuple]:
    """Related labellings, each with a pair together and a pair apart; the last is very long."""
    for n, k in [(5, 2)] * 4 + [(8, 3)] * 4 + [(40, 5)] * 3 + [(30_000, 4)]:
        first = rng.permutation(np.arange(n) % k)
        second = np.where(rng.random(n) < 0.6, k - first, rng.integers(k + 1, size=n))
        second[:3] = 0, 0, k
        yield first, second


def from_pairs(formula: Callable[..., float], itself: int = 0) -> Callable[[Labels, Labels], float]:
    """A score from the counts of pairs: shared, in the first, in the second, and in all."""

    def score(first: Labels, second: Labels) -> float:
        (neither, only_b), (only_a, both) = pair_confusion_matrix(first, second) / 2
        counts = np.array([both, both + only_a, both + only_b, both + only_a + only_b + neither])
        return formula(*counts + itself * len(first) / 2)

    return score


def adjusted(shared: float, a: float, b: float, every: float) -> float:
    return (shared - a * b / every) / ((a + b) / 2 - a * b / every)


def ari_by_counting(first: Labels, second: Labels) -> float:
    groups = [100 * first + second, first, second, 0 * first]
    return adjusted(*[sum(m * (m - 1) / 2 for m in np.bincount(group)) for group in groups])


def halves_and_rival(X: Floats) -> tuple[float, float]:
    """The cost of splitting the rows into their two halves, and of the best other split."""
    halves = (0,) * (len(X) // 2) + (1,) * (len(X) // 2)
    splits = [(0, *rest) for rest in product([0, 1], repeat=len(X) - 1) if any(rest)]
    costs = {split: kl.wcss(X, split, kl.update(X, split, 2)) for split in splits}
    return costs.pop(halves), min(costs.values())


def is_spoiled_by_scaling(answer: Any) -> Mistake | None:
    X = np.array(answer, dtype=float)
    if X.shape != (4, 2) or not np.ptp(X, axis=0).all():
        return Mistake("wrong form", "Give four points of two features. Both features must vary.")
    halves, rival = halves_and_rival(X)
    if halves >= rival * (1 - 1e-9):
        costs = f"Unscaled, AB | CD costs {halves:.3g} and another split costs {rival:.3g}."
        return Mistake("wrong before scaling", f"{costs} AB | CD must be the cheaper.")
    halves, rival = halves_and_rival(StandardScaler().fit_transform(X))
    if rival >= halves * (1 - 1e-9):
        costs = f"Standardised, AB | CD costs {halves:.3g} and the best other split {rival:.3g}."
        return Mistake("survives scaling", f"{costs} The other must be the cheaper.")
    return None


EXERCISES = [
    Value(
        "six_birds",
        points=2,
        minutes=6,
        answer=0.8 / 3.3,
        same=within(0.006),
        mistakes=[
            Mistake(
                "luck left out", "Take the pairs expected by luck from top and bottom.", 2 / 4.5
            ),
            Mistake("wrong perfect", "Perfect is the average length of the two lists.", 0.8 / 4.8),
            Mistake(
                "not adjusted", "That is the share of all pairs that are treated alike.", 2 / 3
            ),
        ],
        hints=[
            "List the pairs that share a species, and the pairs that share a cluster.",
            "Six birds make 15 pairs. Luck is the two lists' lengths multiplied, over 15.",
        ],
    ),
    Function(
        "scale_like",
        points=2,
        minutes=7,
        solution=lambda old, new: StandardScaler().fit(old).transform(new),
        inputs=old_and_new,
        forbid=["sklearn.preprocessing"],
        mistakes=[
            Mistake(
                "new rows' own scale",
                "You use the mean and sd of the new rows. The centres know only the old ruler.",
                lambda old, new: StandardScaler().fit_transform(new),
            ),
            Mistake(
                "variance for sd",
                "You divide by the variance, which is the sd squared.",
                scale_by(lambda old: old.var(axis=0)),
            ),
            Mistake(
                "n - 1 for n",
                "Your sd divides by n - 1, as pandas does. Use `np.std`, which divides by n.",
                scale_by(lambda old: old.std(axis=0, ddof=1)),
            ),
            Mistake(
                "pooling columns",
                "You take one mean and sd for the whole table. Each column needs its own.",
                lambda old, new: (new - old.mean()) / old.std(),
            ),
            Mistake(
                "constant column",
                "A column that never varies has sd 0, and you divide by it.",
                lambda old, new: (new - old.mean(axis=0)) / old.std(axis=0),
            ),
        ],
        also_right=[scale_by(lambda old: np.sqrt(((old - old.mean(axis=0)) ** 2).mean(axis=0)))],
        hints=[
            "Both the means and the sds come from `old`, with `axis=0`.",
            "`np.where(sd == 0, 1, sd)` swaps each zero for a 1.",
        ],
    ),
    Function(
        "label_arrivals",
        points=2,
        minutes=7,
        starter=label_with_a_bug,
        solution=lambda new, centers, mean, sd: kl.assign((new - mean) / sd, centers),
        inputs=arrivals,
        mistakes=[
            Mistake(
                "not scaled",
                "You compare raw rows with standardised centres.",
                lambda new, centers, mean, sd: kl.assign(new, centers),
            ),
            Mistake(
                "mean left in",
                "You divide by the sd, but the centres also had the mean taken off.",
                lambda new, centers, mean, sd: kl.assign(new / sd, centers),
            ),
            Mistake(
                "new rows' own scale",
                "You standardise the new rows by themselves. Use the mean and sd that are given.",
                lambda new, centers, *_: kl.assign(StandardScaler().fit_transform(new), centers),
            ),
        ],
        also_right=[
            lambda new, C, mean, sd: [
                (((C * sd + mean - x) / sd) ** 2).sum(1).argmin() for x in new
            ]
        ],
        hints=[
            "`raw_centers` is right. In what units does `kl.assign` then measure the distances?",
            "Bring the rows to the centres, instead of the centres to the rows.",
        ],
    ),
    Function(
        "between_shares",
        points=3,
        minutes=10,
        solution=between,
        inputs=labelled_tables,
        mistakes=[
            Mistake(
                "within for between",
                "That is the share that is left inside the clusters. We want the rest.",
                lambda X, labels: 1 - between(X, labels),
            ),
            Mistake(
                "sizes ignored",
                "You count each centre once. A centre stands for as many rows as it has.",
                lambda X, labels: centers_of(X, labels).var(axis=0) / X.var(axis=0),
            ),
            Mistake(
                "sd for variance",
                "You compare sds. It is variances that add up, and so have shares.",
                lambda X, labels: between(X, labels) ** 0.5,
            ),
            Mistake(
                "pooling columns",
                "You add up all the features. Give each its own share.",
                lambda X, labels: np.average(between(X, labels), weights=X.var(axis=0)),
            ),
        ],
        also_right=[
            lambda X, c: 1 - sum(X[c == j].var(0) * np.mean(c == j) for j in set(c)) / X.var(0)
        ],
        hints=[
            "`kl.update(X, labels, labels.max() + 1)` gives the centres.",
            "`centers[labels]` is the table with each row replaced by its centre.",
        ],
    ),
    Value(
        "better_without",
        points=2,
        minutes=7,
        answer=["flipper_length_mm", "body_mass_g"],
        same=same_rows,
        mistakes=[
            Mistake(
                "lower for higher",
                "Those are the features whose removal lowers the ARI.",
                ["bill_length_mm", "bill_depth_mm"],
            ),
            Mistake("only the best", "That is one. Is there another?", ["body_mass_g"]),
            Mistake("only the first", "That is one. Is there another?", ["flipper_length_mm"]),
        ],
        hints=[
            "Loop over `four.columns`. `four.drop(columns=name)` is the table without one.",
            "Standardise each smaller table before you cluster it.",
        ],
    ),
    Function(
        "quick_ari",
        points=4,
        minutes=15,
        solution=lambda first, second: adjusted_rand_score(first, second),
        inputs=labellings,
        forbid=["sklearn.metrics.*rand_score", "sklearn.metrics.*pair_confusion_matrix"],
        mistakes=[
            Mistake(
                "paired with itself",
                "A group of m points has m(m - 1)/2 pairs. No point pairs with itself.",
                from_pairs(adjusted, itself=1),
            ),
            Mistake(
                "luck left out",
                "Take the pairs expected by luck from both the top and the bottom.",
                from_pairs(lambda shared, a, b, every: shared / ((a + b) / 2)),
            ),
            Mistake(
                "not adjusted",
                "That is the share of all pairs treated alike, with no allowance for luck.",
                lambda first, second: rand_score(first, second),
            ),
            Mistake(
                "labels compared",
                "You compare label with label, but the numbers are only names.",
                lambda first, second: np.mean(first == second),
            ),
        ],
        also_right=[ari_by_counting],
        hints=[
            "You need only the lists' lengths. How many pairs are in a group of m points?",
            "A pair is shared when both of its points are in the same cell of the crosstab.",
            "Count the pairs in the cells, in the row totals, in the column totals, and in n.",
        ],
    ),
    Value(
        "spoiled_by_scaling",
        points=3,
        minutes=10,
        rule=is_spoiled_by_scaling,
        answer=[[0, 0], [2, 1], [10, 0], [12, 1]],
        also_right=[[[5, 1], [6, 30], [5, 100], [6, 130]]],
        caught={
            "survives scaling": [[0, 0], [0, 1], [10, 0], [10, 1]],
            "wrong before scaling": [[0, 0], [1, 9], [2, 0], [3, 9]],
            "wrong form": [[0, 0], [1, 1]],
        },
        hints=[
            "Let a feature with big numbers favour AB | CD, and one with small ones AC | BD.",
            "Standardised, the two are equally loud. The one that splits more cleanly wins.",
        ],
    ),
    Written(
        "lucky_seed",
        minutes=7,
        rubric=[
            (1, "Says that k-means lowers the WCSS, which need not favour the species."),
            (1, "Says that picking a seed by ARI uses the answers, so 0.91 is too kind."),
            (1, "Proposes a choice that needs no species, such as the cheapest of many starts."),
        ],
        hints=["What did they need in order to pick that seed? Will they have it next time?"],
    ),
]
