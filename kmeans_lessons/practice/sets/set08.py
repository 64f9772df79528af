"""Exercises 08 · Outliers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import kmeans_lessons as kl
from kmeans_lessons.inputs import Floats
from kmeans_lessons.practice.kinds import ANY_KMEANS, Function, Mistake, Value, Written, within

OUR_FENCES = ["kmeans_lessons.outliers", "kmeans_lessons.estimators"]


def wild_table(rng: Generator, n: int, d: int) -> NDArray:
    """Whole numbers, each column on its own scale, with a wild value at one end or both."""
    X = np.column_stack([rng.permutation(3 * n)[:n] * (j + 1) + 50 * j for j in range(d)])
    for j in range(d):
        rows = rng.choice(n, 1 if n < 8 else 2, replace=False)
        X[rows, j] += (rng.integers(20, 40, 2) * [n, -n] * (j + 1))[: len(rows)]
    return X


def wild_tables(rng: Generator) -> Iterator[tuple]:
    for number, (n, d) in enumerate([(5, 2)] * 4 + [(9, 1), (9, 2), (10, 2), (12, 3), (40, 4)] * 3):
        yield (wild_table(rng, n, d).astype(int if number > 3 and number % 2 else float),)


def posts(X: Floats, axis: int | None = 0, reach: float = 1.5) -> tuple[Floats, Floats]:
    q1, q3 = np.percentile(X, [25, 75], axis=axis, keepdims=True)
    return q1 - reach * (q3 - q1), q3 + reach * (q3 - q1)


def clipped(X: Floats, **options: Any) -> Floats:
    return np.clip(X, *posts(X, **options))


def inside(X: Floats) -> NDArray:
    return clipped(X) == X


def around(X: Floats, middle: Floats, reach: Floats) -> Floats:
    return np.clip(X, middle - reach, middle + reach)


def iqr(X: Floats) -> Floats:
    return np.subtract(*np.percentile(X, [75, 25], axis=0))


def to_last_ordinary(X: Floats) -> Floats:
    ordinary = np.where(inside(X), X, np.nan)
    return np.clip(X, np.nanmin(ordinary, axis=0), np.nanmax(ordinary, axis=0))


def winsorize_by_loops(X: Floats, method: str = "iqr") -> list[tuple]:
    columns = []
    for column in X.T:
        q1, q3 = np.quantile(column, 0.25), np.quantile(column, 0.75)
        columns.append([min(max(x, 2.5 * q1 - 1.5 * q3), 2.5 * q3 - 1.5 * q1) for x in column])
    return list(zip(*columns, strict=True))


def old_and_new(rng: Generator) -> Iterator[tuple]:
    for (X,) in wild_tables(rng):
        yield X.astype(float), wild_table(rng, 5, X.shape[1]).astype(float)


def prepare_with_a_bug(old: Floats, new: Floats) -> Floats:
    """The new rows, winsorized and then standardised with what was learnt from the old ones."""
    q1, q3 = np.percentile(old, [25, 75], axis=0)
    lower, upper = q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1)
    new = np.clip(new, lower, upper)
    return (new - old.mean(axis=0)) / old.std(axis=0)


def standardized(rows: Floats, like: Floats) -> Floats:
    return (rows - like.mean(axis=0)) / like.std(axis=0)


def prepare_rows(old: Floats, new: Floats) -> Floats:
    return standardized(np.clip(new, *posts(old)), clipped(old))


def columns(rng: Generator) -> list[tuple]:
    return [(wild_table(rng, n, 1)[:, 0].astype(float),) for n in [5, 5, 5, 6, 7, 9, 12, 30] * 2]


def scores(
    values: Floats,
    middle: Callable = np.median,
    origin: Callable = np.median,
    typical: Callable = np.median,
    factor: float = 1.4826,
) -> Floats:
    return (values - middle(values)) / (factor * typical(np.abs(values - origin(values))))


def points_and_centers(rng: Generator) -> Iterator[tuple]:
    """No ties and no empty cluster, and a point on which the two distances disagree."""
    for n, d, k in [(5, 2, 2)] * 5 + [(8, 2, 2), (12, 3, 3), (25, 4, 3)] * 4:
        while True:
            X = rng.integers(0, 20 * k, (n, d)).astype(float)
            nearest = np.sort(manhattan(X, X[:k]))
            differ = (manhattan(X, X[:k]).argmin(axis=1) != kl.assign(X, X[:k])).any()
            if differ and (nearest[:, 0] < nearest[:, 1]).all():
                yield X, X[:k].copy()
                break


def manhattan(X: Floats, centers: Floats) -> Floats:
    return np.abs(X[:, None] - centers).sum(axis=2)


def one_round(
    X: Floats,
    centers: Floats,
    distances: Callable = manhattan,
    summary: Callable = np.median,
    axis: int | None = 0,
) -> list[Floats]:
    labels = distances(X, centers).argmin(axis=1)
    return [summary(X[labels == j], axis=axis) for j in range(len(centers))]


def hides_a_million(answer: Any) -> Mistake | None:
    values = np.array(answer, dtype=float)
    if values.shape != (45,) or not (np.abs(values) < 1e100).all():
        return Mistake("wrong form", "Give one flat list of 45 numbers, each below 1e100.")
    if ((values >= 0) & (values <= 10)).sum() < 40 or values.max() < 1e6:
        return Mistake("rules broken", "Forty must lie from 0 to 10, and one must reach a million.")
    if (worst := np.abs(values - values.mean()).max() / values.std()) > 3:
        return Mistake("caught", f"One of your values has a z-score of size {worst:.2f}.")
    return None


EXERCISES = [
    Value(
        "fence_posts",
        points=1,
        minutes=3,
        answer=[-5.5, 22.5],
        mistakes=[
            Mistake("quartiles", "Those are the quartiles. The fences lie beyond them.", [5, 12]),
            Mistake("from the median", "Measure each fence from its own quartile.", [-2.5, 18.5]),
            Mistake("one IQR", "Go one and a half IQRs beyond each quartile.", [-2, 19]),
            Mistake("stopped at zero", "A fence may be negative, even if no value is.", [0, 22.5]),
            Mistake("not sorted", "Sort the values before you count along them.", [-2, 22]),
            Mistake(
                "another book's quartiles",
                "Some books leave the median out of both halves. NumPy counts it in both.",
                [-7.5, 24.5],
            ),
        ],
        hints=["Sort first. The quartiles are then the 3rd and the 7th of the nine values."],
    ),
    Function(
        "winsorize",
        points=3,
        minutes=8,
        solution=lambda X: clipped(X),
        inputs=wild_tables,
        forbid=[*OUR_FENCES, "scipy.stats.*.winsorize"],
        mistakes=[
            Mistake(
                "dropped, not clipped",
                "You remove the rows with outliers. Winsorizing keeps every row.",
                lambda X: X[inside(X).all(axis=1)],
            ),
            Mistake(
                "dropped, not clipped",
                "You remove the outliers. Winsorizing moves them, and keeps the table's shape.",
                lambda X: X[inside(X)],
            ),
            Mistake(
                "dropped, not clipped",
                "You blank out the outliers. Move each one onto the fence that it crossed.",
                lambda X: np.where(inside(X), X, np.nan),
            ),
            Mistake(
                "columns pooled",
                "You find one pair of fences for the whole table. Each column needs its own.",
                partial(clipped, axis=None),
            ),
            Mistake(
                "wrong axis",
                "You take quartiles across each row. Take them down each column.",
                partial(clipped, axis=1),
            ),
            Mistake(
                "clipped at the quartiles",
                "You clip at the quartiles, which changes half of the values. Go farther out.",
                partial(clipped, reach=0),
            ),
            *[
                Mistake("wrong reach", "A fence is 1.5 IQRs out.", partial(clipped, reach=reach))
                for reach in (1, 3)
            ],
            Mistake(
                "only the upper fence",
                "Values below the lower fence are still there.",
                lambda X: np.minimum(X, posts(X)[1]),
            ),
            Mistake(
                "from the median",
                "You measure both fences from the median. Each starts from its own quartile.",
                lambda X: around(X, np.median(X, axis=0), 1.5 * iqr(X)),
            ),
            Mistake(
                "z-score fences",
                "You use the mean and standard deviation, which the outliers drag along.",
                lambda X: around(X, X.mean(axis=0), 3 * X.std(axis=0)),
            ),
            Mistake(
                "percentile fences",
                "You clip at the 5th and 95th percentiles. Build the fences from the quartiles.",
                lambda X: np.clip(X, *np.percentile(X, [5, 95], axis=0)),
            ),
            Mistake(
                "fractions for percentiles",
                "`np.percentile` counts to 100, so the quartiles are 25 and 75, not 0.25 and 0.75.",
                lambda X: around(
                    X,
                    (ends := np.percentile(X, [0.25, 0.75], axis=0)).mean(axis=0),
                    2 * (ends[1] - ends[0]),
                ),
            ),
            Mistake(
                "replaced by the median",
                "You move outliers to the middle. The largest value should stay the largest.",
                lambda X: np.where(inside(X), X, np.median(X, axis=0)),
            ),
            Mistake(
                "past the fence",
                "You move outliers to the last ordinary value. Stop at the fence itself.",
                to_last_ordinary,
            ),
            Mistake(
                "integer result",
                "When X holds integers your result does too, and a fence at 14.5 becomes 14.",
                lambda X: clipped(X).astype(X.dtype),
            ),
        ],
        also_right=[winsorize_by_loops],
        hints=[
            "`np.percentile(X, 25, axis=0)` gives every column's first quartile at once.",
            "`np.clip(X, lower, upper)` accepts one lower and one upper limit for each column.",
        ],
    ),
    Function(
        "prepare_rows",
        points=2,
        minutes=7,
        starter=prepare_with_a_bug,
        solution=prepare_rows,
        inputs=old_and_new,
        forbid=OUR_FENCES,
        mistakes=[
            Mistake(
                "scale learnt from the new rows",
                "A row's result now depends on the rows that arrive with it. Learn from `old`.",
                lambda old, new: standardized(*[np.clip(new, *posts(old))] * 2),
            ),
            Mistake(
                "fences learnt from the new rows",
                "The new rows must be held to the fences of the old ones.",
                lambda old, new: standardized(clipped(new), clipped(old)),
            ),
            Mistake(
                "new rows not clipped",
                "The scale is right now, but a wild new value gets through.",
                lambda old, new: standardized(new, clipped(old)),
            ),
            Mistake(
                "mean still pulled",
                "The spread is mended, but the mean still feels the old outliers.",
                lambda old, new: (np.clip(new, *posts(old)) - old.mean(0)) / clipped(old).std(0),
            ),
        ],
        also_right=[
            lambda old, new: standardized(
                np.minimum(np.maximum(new, posts(old)[0]), posts(old)[1]),
                np.array(winsorize_by_loops(old)),
            )
        ],
        hints=[
            "Call it with the same table twice. Each column should come out with an sd of 1.",
            "Which table does the standard deviation come from? Does it still hold outliers?",
        ],
    ),
    Function(
        "robust_scores",
        points=3,
        minutes=7,
        solution=lambda values: scores(values),
        inputs=columns,
        forbid=["scipy.stats.*.median_abs_deviation"],
        mistakes=[
            Mistake(
                "mean on top",
                "You measure each value from the mean, which the outlier has dragged away.",
                partial(scores, middle=np.mean),
            ),
            Mistake(
                "mean of the distances",
                "You average the distances, so one huge distance still stretches the ruler.",
                partial(scores, typical=np.mean),
            ),
            Mistake(
                "distances from the mean",
                "Your MAD is built from distances to the mean. Measure them from the median.",
                partial(scores, origin=np.mean),
            ),
            Mistake("no factor", "The ruler is 1.4826 MADs long.", partial(scores, factor=1)),
            Mistake(
                "factor on top",
                "You multiply the score by 1.4826. Put brackets round what you divide by.",
                partial(scores, factor=1 / 1.4826),
            ),
            Mistake(
                "MAD on top",
                "You multiply by the MAD, since `a / b * c` is `(a / b) * c`. Add brackets.",
                partial(scores, typical=lambda distances: 1 / np.median(distances)),
            ),
            Mistake(
                "sign lost",
                "A value below the median should have a negative score.",
                lambda values: np.abs(scores(values)),
            ),
        ],
        also_right=[
            lambda v: [(x - np.median(v)) / 1.4826 / np.median(abs(np.median(v) - v)) for x in v]
        ],
        hints=[
            "For 1, 2, 4, 7, 100 the median is 4, and the distances from it are 3, 2, 0, 3, 96.",
            "The MAD is the median of those distances: 3. So 100 scores 96 / (1.4826 × 3).",
        ],
    ),
    Function(
        "medians_round",
        points=3,
        minutes=8,
        solution=lambda X, centers: one_round(X, centers),
        inputs=points_and_centers,
        forbid=["kmeans_lessons.medians", *ANY_KMEANS],
        mistakes=[
            Mistake(
                "mean for median",
                "You assign by Manhattan distance, but update to the mean.",
                partial(one_round, summary=np.mean),
            ),
            Mistake(
                "straight-line distance",
                "You update to the median, but still assign by straight-line distance.",
                partial(one_round, distances=kl.squared_distances),
            ),
            Mistake(
                "plain k-means",
                "That is a round of k-means. Both halves need to change.",
                partial(one_round, distances=kl.squared_distances, summary=np.mean),
            ),
            Mistake(
                "size taken after adding",
                "You add the differences first, so a plus and a minus can cancel.",
                partial(one_round, distances=lambda X, C: np.abs((X[:, None] - C).sum(axis=2))),
            ),
            Mistake(
                "no axis",
                "You take one median of all of a cluster's numbers. Each column needs its own.",
                partial(one_round, axis=None),
            ),
        ],
        also_right=[
            lambda X, C: [
                np.percentile([x for x in X if abs(C - x).sum(1).argmin() == j], 50, axis=0)
                for j in range(len(C))
            ]
        ],
        hints=[
            "`np.abs(centers - point).sum(axis=1)` holds one point's distance to every centre.",
            "Find all the labels first. Then take `np.median` of each cluster, down its columns.",
        ],
    ),
    Value(
        "rows_at_risk",
        points=2,
        minutes=7,
        answer=[614, 365],
        mistakes=[
            Mistake("values for rows", "That counts values. Count each row once.", [1655, 790]),
            Mistake("rows kept", "Those are the rows that would be left.", [1827, 2076]),
        ],
        hints=[
            "`kl.is_outlier(well)` is a table of True and False. Ask `.any(axis=1)` of it.",
            "Copy the table, then set `logged[resistivity] = np.log(well[resistivity])`.",
        ],
    ),
    Value(
        "masked_million",
        points=2,
        minutes=7,
        rule=hides_a_million,
        answer=[5] * 40 + [1e6] * 5,
        also_right=[[*np.linspace(0, 10, 40), 2e6, 2e6, 2e6, 2.01e6, 2.02e6]],
        caught={"caught": [1] * 44 + [1e6], "rules broken": [1] * 45, "wrong form": [1, 1e6]},
        hints=[
            "Five of the numbers are yours to place. What makes the standard deviation large?",
            "A lone outlier is easy to catch. Give it company, and let none of them stand out.",
        ],
    ),
    Value(
        "capture_points",
        points=3,
        minutes=10,
        answer=[60.5, 510],
        same=within(0.6),
        mistakes=[
            Mistake(
                "distance for position",
                "Those are distances from the group at 10. Give the stray's position.",
                [50.5, 500],
            ),
            Mistake(
                "merging priced wrongly",
                "Merged, the groups share a mean at 5. How far is each point from that?",
                [81.4, 510],
            ),
            Mistake(
                "merging priced wrongly",
                "Your k-means value is right. For k-medians, all 100 points pay when merged.",
                [60.5, 260],
            ),
        ],
        hints=[
            "Price two clusterings: the stray joins the group at 10, or it sits alone while the "
            "groups merge. The second price does not depend on x.",
            "Merged, the 100 points are each 5 from their centre. For k-means the first price is "
            "a little under (x - 10)². What is it for k-medians?",
        ],
    ),
    Written(
        "clip_everything",
        minutes=6,
        rubric=[
            (1, "Says that clipping shrinks the very payments that the bank is looking for."),
            (1, "Says that fences by column miss an unusual combination of ordinary values."),
            (1, "Proposes keeping the raw values, such as by fitting on clipped, scoring on raw."),
        ],
        hints=[
            "What do a payment of £900 and one of £90,000 look like after winsorizing?",
            "Must the rows that place the centres be the same as the rows that are scored?",
        ],
    ),
]
