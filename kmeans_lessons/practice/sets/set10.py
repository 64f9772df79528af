"""Exercises 10 · Many dimensions and text."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize, scale

import kmeans_lessons as kl
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.practice.kinds import Function, Mistake, Value, Written, close, within
from kmeans_lessons.practice.sets.set05 import halves_and_rival


def distinct_points(rng: Generator) -> Iterator[tuple]:
    for n, d in [(3, 1)] * 4 + [(4, 2)] * 4 + [(10, 5), (30, 100)] * 2:
        yield (np.column_stack([rng.permutation(n + 12)[:n] for _ in range(d)]).astype(float),)


def to_others(X: Floats) -> Floats:
    """Each point's distances to the rest, nearest first."""
    return np.sort(cdist(X, X))[:, 1:]


def ratios(X: Floats) -> Floats:
    return to_others(X)[:, -1] / to_others(X)[:, 0]


def word_counts(rng: Generator) -> Iterator[tuple]:
    """Every word is used. In the larger tables, one text has no words left."""
    for n, d in [(2, 3)] * 4 + [(3, 4)] * 4 + [(6, 5), (12, 9)] * 2:
        counts = rng.integers(1, 5, (n, d)) * (rng.random((n, d)) < 0.5)
        counts[0], counts[:, 0], counts[1, 1] = rng.integers(1, 5, d), rng.integers(1, 5, n), 0
        counts[5:6] = 0
        yield (counts,)


def rarity(counts: NDArray, texts_with: NDArray) -> Floats:
    return np.log((1 + len(counts)) / (1 + texts_with)) + 1


def weighted(counts: NDArray) -> Floats:
    return counts * rarity(counts, (counts > 0).sum(axis=0))


def texts_and_centers(rng: Generator) -> Iterator[tuple]:
    for n, d, k in [(2, 2, 2)] * 8 + [(6, 3, 3), (25, 6, 4)] * 5:
        while True:
            X = normalize(rng.integers(1, 9, (n, d)))
            centers = (rng.uniform(0.2, 1, (k, d)) * rng.uniform(0.2, 1, (k, 1))).round(2)
            if np.diff(np.sort(X @ normalize(centers).T)).min() > 1e-6:
                yield X, centers
                break


def similar_with_a_bug(X: Floats, centers: Floats) -> Labels:
    """For each row of X, the number of the centre with the highest cosine similarity."""
    similarity = X @ centers.T
    return similarity.argmax(axis=1)


def clustered_texts(rng: Generator) -> Iterator[tuple]:
    """Some words weigh a lot everywhere, and the clusters differ in size."""
    for n, d, k in [(3, 4, 2)] * 5 + [(7, 5, 3), (20, 9, 3)] * 5:
        while True:
            T = (rng.random((n, d)) / 2 + rng.random(d) / 2).round(2)
            labels, j = rng.permutation(np.arange(n) % k), int(rng.integers(k))
            if np.diff(np.sort(lead(T, labels, j))).min() > 1e-6:
                yield T, labels, j
                break


def lead(T: Floats, labels: Labels, j: int, summary: Callable[..., Floats] = np.mean) -> Floats:
    return summary(T[labels == j], axis=0) - summary(T[labels != j], axis=0)


def highest(values: NDArray) -> NDArray:
    return np.argsort(-values)[:3]


def tables_to_reduce(rng: Generator) -> Iterator[tuple]:
    for n, d, m in [(3, 2, 1)] * 4 + [(6, 3, 2), (20, 6, 3), (8, 30, 2)] * 3:
        yield rng.normal(10, rng.uniform(1, 5, d), (n, d)).round(2), m


def principal(X: Floats, m: int) -> Floats:
    return PCA(m, svd_solver="full").fit_transform(X)


def by_eigenvectors(X: Floats, m: int, order: int = -1) -> Floats:
    return (X - X.mean(axis=0)) @ np.linalg.eigh(np.cov(X.T))[1][:, ::order][:, :m]


def same_but_for_signs(got: Any, want: Any) -> bool:
    got, want = np.array(got, dtype=float), np.array(want, dtype=float)
    if got.shape != want.shape:
        return False
    signs = np.where((got * want).sum(axis=0) < 0, -1, 1)
    return close((got * signs).tolist(), want.tolist(), within=1e-6)


def is_lost_by_pca(answer: Any) -> Mistake | None:
    X = np.array(answer, dtype=float)
    if X.shape not in [(4, 2), (6, 2), (8, 2)] or len(np.unique(X, axis=0)) < len(X):
        return Mistake("wrong form", "Give 4, 6 or 8 different points, each of two features.")
    halves, rival = halves_and_rival(X)
    if halves >= rival * (1 - 1e-9):
        costs = f"With both features your groups cost {halves:.3g}, and another split {rival:.3g}."
        return Mistake("lost before PCA", f"{costs} Your groups must be the cheaper.")
    reduced = principal(X, 1)
    halves, rival = halves_and_rival(reduced)
    if rival >= halves * (1 - 1e-9):
        return Mistake(
            "survives PCA", "Along the widest direction, your groups are still the best."
        )
    return None


EXERCISES = [
    Value(
        "two_texts",
        points=1,
        minutes=4,
        answer=0.72,
        same=within(0.005),
        mistakes=[
            Mistake("similarity for distance", "That is their cosine similarity. Go on.", 0.64),
            Mistake("not rescaled", "Divide each row by its length first.", 61),
            Mistake("root taken", "That is the distance. Give its square.", 0.72**0.5),
            Mistake("divided by the sum", "A row's length comes from Pythagoras.", 18 / 49),
        ],
        hints=["The length of (3, 4, 0) is 5. Divide by it, and do the like for the other row."],
    ),
    Function(
        "distance_contrast",
        points=2,
        minutes=8,
        solution=lambda X: ratios(X).mean(),
        inputs=distinct_points,
        mistakes=[
            Mistake(
                "own nearest neighbour",
                "Each point is at distance 0 from itself, and you divide by that. Leave it out.",
                lambda X: np.inf,
            ),
            Mistake(
                "squared distances",
                "You compare squared distances. Take their roots.",
                lambda X: (ratios(X) ** 2).mean(),
            ),
            Mistake(
                "one ratio for the table",
                "You compare the farthest pair with the nearest pair. Each point has one.",
                lambda X: to_others(X).max() / to_others(X).min(),
            ),
            Mistake(
                "averaged too soon",
                "You divide one average by another. Divide for each point, and then average.",
                lambda X: to_others(X)[:, -1].mean() / to_others(X)[:, 0].mean(),
            ),
        ],
        also_right=[
            lambda X: np.mean([(r := sorted(np.linalg.norm(X - x, axis=1)))[-1] / r[1] for x in X])
        ],
        hints=[
            "`kl.squared_distances(X, X)` compares every point with every point.",
            "Sort each row. What is always in its first place?",
        ],
    ),
    Function(
        "tf_idf",
        points=3,
        minutes=10,
        solution=lambda counts: TfidfTransformer().fit_transform(counts).toarray(),
        inputs=word_counts,
        forbid=["sklearn.feature_extraction"],
        mistakes=[
            Mistake(
                "uses for texts",
                "You count how often a word is used. Count the texts that use it at all.",
                lambda counts: normalize(counts * rarity(counts, counts.sum(axis=0))),
            ),
            Mistake("not rescaled", "The weights are right. Now give each row length 1.", weighted),
            Mistake(
                "divided by the sum",
                "Your rows add up to 1. It is their squares that should.",
                lambda counts: normalize(weighted(counts), "l1"),
            ),
            Mistake(
                "wrong axis",
                "You rescale the columns. Each text is a row.",
                lambda counts: normalize(weighted(counts), axis=0),
            ),
            Mistake(
                "empty text",
                "A text with no words has length 0, and you divide by it.",
                lambda counts: weighted(counts) / np.linalg.norm(weighted(counts), axis=1)[:, None],
            ),
        ],
        also_right=[lambda counts: [row / (np.sqrt(row @ row) or 1) for row in weighted(counts)]],
        hints=[
            "`(counts > 0).sum(axis=0)` is the number of texts that hold each word.",
            "`np.linalg.norm(table, axis=1, keepdims=True)` is a column of the rows' lengths.",
        ],
    ),
    Function(
        "most_similar",
        points=2,
        minutes=7,
        starter=similar_with_a_bug,
        solution=lambda X, centers: (X @ normalize(centers).T).argmax(axis=1),
        inputs=texts_and_centers,
        mistakes=[
            Mistake(
                "nearest for most similar",
                "That is the nearest centre. It is the most similar only if all are equally long.",
                lambda X, centers: kl.assign(X, centers),
            ),
            Mistake(
                "argmin for argmax",
                "You pick the least similar centre.",
                lambda X, centers: (X @ normalize(centers).T).argmin(axis=1),
            ),
            Mistake(
                "wrong axis",
                "You rescale the columns of `centers`. Each centre is a row.",
                lambda X, centers: (X @ normalize(centers, axis=0).T).argmax(axis=1),
            ),
        ],
        also_right=[lambda X, centers: cdist(X, centers, "cosine").argmin(axis=1)],
        hints=[
            "A dot product is a cosine similarity only when both rows have length 1.",
            "What is the length of the mean of (1, 0) and (0, 1)?",
        ],
    ),
    Function(
        "telling_words",
        points=2,
        minutes=8,
        solution=lambda T, labels, j: highest(lead(T, labels, j)),
        inputs=clustered_texts,
        mistakes=[
            Mistake(
                "no comparison",
                "Those are its heaviest words, which may be heavy everywhere.",
                lambda T, labels, j: highest(T[labels == j].mean(axis=0)),
            ),
            Mistake(
                "lowest first",
                "`argsort` puts the smallest first, so these are words that the cluster avoids.",
                lambda *given: highest(-lead(*given)),
            ),
            Mistake(
                "order reversed",
                "Those are the right three. Put the most telling first.",
                lambda *given: highest(lead(*given))[::-1],
            ),
            Mistake(
                "sum for mean",
                "You compare totals, so the side with more texts counts for more.",
                lambda T, labels, j: highest(lead(T, labels, j, np.sum)),
            ),
        ],
        also_right=[lambda T, labels, j: highest(T[labels == j].mean(axis=0) - T.mean(axis=0))],
        hints=["`T[labels != j]` holds the other texts. `np.argsort(-v)` puts the largest first."],
    ),
    Function(
        "principal_scores",
        points=3,
        minutes=12,
        solution=principal,
        inputs=tables_to_reduce,
        same=same_but_for_signs,
        forbid=["sklearn.decomposition"],
        mistakes=[
            Mistake(
                "not centred",
                "Your first direction points at the mean. PCA measures spread about the mean.",
                lambda X, m: X @ np.linalg.svd(X)[2][:m].T,
            ),
            Mistake(
                "mean left in",
                "The directions are right, but measure the positions from the mean too.",
                lambda X, m: X @ PCA(m, svd_solver="full").fit(X).components_.T,
            ),
            Mistake(
                "standardised",
                "You divide the columns by their sds, which changes the widest direction.",
                lambda X, m: principal(scale(X), m),
            ),
            Mistake(
                "widths lost",
                "Every one of your columns has length 1. A wide component should stay wide.",
                lambda X, m: normalize(principal(X, m), axis=0),
            ),
            Mistake(
                "columns for rows",
                "The directions are the rows of `Vt`, and you took its columns.",
                lambda X, m: (X - X.mean(axis=0)) @ np.linalg.svd(X - X.mean(axis=0))[2][:, :m],
            ),
        ],
        also_right=[by_eigenvectors, lambda X, m: -by_eigenvectors(X, m)],
        hints=[
            "The lesson said how PCA differs from the SVD. Do that step first.",
            "A point's position along a direction of length 1 is their dot product.",
        ],
    ),
    Value(
        "lost_by_pca",
        points=3,
        minutes=12,
        rule=is_lost_by_pca,
        answer=[[-13, 10], [0, 10], [13, 10], [-13, -10], [0, -10], [13, -10]],
        also_right=[[[0, 0], [0, 1], [0, 2], [0, 3], [2.1, 0], [2.1, 1], [2.1, 2], [2.1, 3]]],
        caught={
            "survives PCA": [[0, 0], [1, 0], [0, 5], [1, 5]],
            "lost before PCA": [[0, 0], [9, 0], [0, 1], [9, 1]],
            "wrong form": [[0, 0], [1, 1]],
        },
        hints=[
            "Try two rows of three evenly spaced points, one row above the other.",
            "A cut between the rows removes all the vertical variance. A cut across them removes "
            "only part of the horizontal. So the horizontal can be a little the larger.",
        ],
    ),
    Written(
        "survey_advice",
        minutes=8,
        rubric=[
            (1, "Says that 768 columns are no harm in themselves: what matters is noise."),
            (1, "Says that t-SNE can make islands from nothing, so tidy islands are no evidence."),
            (
                1,
                "Proposes a check outside the map, such as reading texts or trying other seeds.",
            ),
        ],
        hints=["Recall the penguins with an echo, and the map of the even scatter."],
    ),
]
