"""Exercises 04 · Starting well."""

import math
import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

import kmeans_lessons as kl
from kmeans_lessons.display.plots import draw_centers, draw_clusters, draw_points
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.practice.kinds import (
    ANY_KMEANS,
    Function,
    Mistake,
    RandomFunction,
    Value,
    Written,
    same_clusters,
    within,
)


def chances_and_risks(rng: Generator) -> Iterator[tuple]:
    for risk in [0.1, 0.05, 0.01, 0.001] * 5:
        p = int(rng.integers(2, 98)) / 100
        exact = math.log(risk) / math.log(1 - p)
        if abs(exact - round(exact)) > 1e-6:
            yield p, risk


def points_and_chosen(rng: Generator) -> Iterator[tuple]:
    for n, d, chosen in [(3, 1, 1), (4, 1, 2), (4, 2, 1), (5, 2, 2), (9, 2, 3), (20, 4, 3)] * 3:
        X = np.column_stack([rng.permutation(2 * n)[:n], rng.integers(0, 9, (n, d - 1))]) + 0.0
        yield X, X[rng.choice(n, chosen, replace=False)]


def to_nearest(X: Floats, centers: Floats) -> Floats:
    return kl.squared_distances(X, centers).min(axis=1)


def to_last(X: Floats, centers: Floats) -> Floats:
    return to_nearest(X, centers[-1:])


def to_all(X: Floats, centers: Floats) -> Floats:
    return kl.squared_distances(X, centers).sum(axis=1)


def shares(tickets: Floats) -> Floats:
    return tickets / tickets.sum()


def draw_chances(ax: Axes, chances: Floats, X: Floats, centers: Floats) -> None:
    X, centers = (np.pad(table, [(0, 0), (0, 1)]) for table in (X, centers))
    draw_points(ax, X, s=20 + 900 * np.clip(chances, 0, 1))
    draw_centers(ax, centers, s=90)


def starts_with_a_bug(X: Floats, k: int, n_starts: int, seed: int) -> list[Floats]:
    """A list of random starts, each made of k different rows of X."""
    starts = []
    for _ in range(n_starts):
        rng = np.random.default_rng(seed)
        rows = rng.integers(len(X), size=k)
        starts.append(X[rows])
    return starts


def small_lines(rng: Generator) -> Iterator[tuple]:
    for n, k, n_starts in [(5, 2, 8), (5, 3, 8), (6, 4, 8), (9, 4, 10)] * 3:
        yield np.sort(rng.permutation(20)[:n])[:, None] + 0.0, k, n_starts, int(rng.integers(1000))


def varied_starts(starts: list, X: Floats, k: int, n_starts: int, seed: int) -> Mistake | None:
    if np.shape(starts) != (n_starts, k, X.shape[1]) or not np.isin(starts, X).all():
        return Mistake("wrong form", f"Return {n_starts} starts, each a table of {k} rows of X.")
    if all(start == starts[0] for start in starts):
        return Mistake("one start repeated", "Every start is the same, so restarts gain nothing.")
    if any(len(np.unique(start)) < k for start in starts):
        advice = "The starts differ now, but one has the same point twice, which wastes a centre."
        return Mistake("a row drawn twice", advice)
    return None


def draw_starts(X: Floats, k: int, n_starts: int, seed: int, replace: bool = False) -> list[Floats]:
    rng = np.random.default_rng(seed)
    return [rng.choice(X, k, replace=replace) for _ in range(n_starts)]


def lotteries(rng: Generator) -> Iterator[tuple]:
    """A line on which D and D² disagree, and corners on which last and nearest disagree."""
    unit, shift = rng.integers(1, 4), rng.integers(5)
    yield np.array([[0.0]] * 8 + [[2]] * 8 + [[8]]) * unit + shift, 2
    yield np.array([[0, 0], [0, 1], [20, 0], [20, 1], [10, 0.0]] + [[0, 0]] * 4) * unit + shift, 3


def seeding(tickets: Callable, first: Callable = lambda rng, n: rng.integers(n)) -> Callable:
    def seed_with(X: Floats, k: int, random_state: int) -> Floats:
        rng = np.random.default_rng(random_state)
        rows = [first(rng, len(X))]
        while len(rows) < k:
            rows.append(rng.choice(len(X), p=shares(tickets(X, X[rows]))))
        return X[rows]

    return seed_with


def plus_plus_without_numpy(X: Floats, k: int, random_state: int) -> list:
    rng, points = random.Random(random_state), X.tolist()
    centers = [rng.choice(points)]
    for _ in range(k - 1):
        centers += rng.choices(points, [min(math.dist(p, c) for c in centers) ** 2 for p in points])
    return centers[::-1]


def rows_of_the_table(centers: list, X: Floats, k: int) -> Mistake | None:
    if any(center not in X.tolist() for center in centers):
        return Mistake("not points of X", "Each centre must be one of the rows of X.")
    return None


def which_centers(centers: list, X: Floats, k: int) -> str:
    return "centres " + " ".join(f"({', '.join(f'{v:g}' for v in c)})" for c in sorted(centers))


def contests(rng: Generator) -> Iterator[tuple]:
    for n, d, rivals in [(5, 1, 2), (6, 1, 3), (7, 2, 3), (12, 2, 4), (30, 3, 5)] * 8:
        X = rng.uniform(0, 20, (n, d)).round(0 if n < 8 else 1)
        rows = rng.permutation(n)
        centers, candidates = X[rows[: 1 + (n > 6)]], rows[-rivals:]
        if np.diff(np.sort(costs_with(X, centers, candidates))).min() > 1e-6:
            yield X, centers, candidates


def costs_with(X: Floats, centers: Floats, candidates: Labels) -> Floats:
    return np.array([to_nearest(X, np.vstack([centers, X[row]])).sum() for row in candidates])


def biggest_saving(X: Floats, centers: Floats, candidates: Labels) -> int:
    now = to_nearest(X, centers)
    return max(candidates, key=lambda i: np.maximum(now - to_nearest(X, X[[i]]), 0).sum())


def tables_and_starts(rng: Generator) -> Iterator[tuple]:
    for n, k, n_starts in [(6, 2, 2), (6, 3, 3), (8, 3, 3), (15, 4, 4), (30, 5, 5)] * 4:
        X = rng.uniform(0, 20, (n, 2)).round(1)
        starts = [X[rng.choice(n, k, replace=False)] for _ in range(n_starts)]
        if len(np.unique(X, axis=0)) == n:
            yield X, starts


def keep(choose: Callable) -> Callable:
    return lambda X, starts: choose([list(kl.lloyd_steps(X, start)) for start in starts])[-1].labels


def best_renumbered(X: Floats, starts: list) -> Labels:
    endings = [list(kl.lloyd_steps(X, start))[-1] for start in starts]
    return 9 - sorted(endings, key=lambda ending: ending.cost)[0].labels


def fools_farthest_first(answer: Any) -> Mistake | None:
    values = np.sort(np.array(answer, dtype=float))
    if values.ndim != 1 or len(values) > 30 or len(set(values)) < 3:
        return Mistake("wrong form", "Give one flat list of up to 30 numbers, 3 or more different.")
    X = values[:, None]
    cuts = [(np.arange(len(X)) >= cut).astype(int) for cut in range(1, len(X))]
    best = min(kl.wcss(X, labels, kl.update(X, labels, 2)) for labels in cuts)
    for first in X:
        start = [first, X[np.abs(X - first).argmax()]]
        *_, end = kl.lloyd_steps(X, start)
        if end.cost < 3 * best:
            story = f"From {first[0]:g} it picks {start[1][0]:g}, and ends at cost {end.cost:.4g}."
            return Mistake("not fooled enough", f"{story} The lowest possible is {best:.4g}.")
    return None


EXERCISES = [
    Value(
        "third_center_odds",
        points=1,
        minutes=4,
        answer=[0, 1 / 14, 9 / 14, 4 / 14, 0],
        same=within(0.011),
        mistakes=[
            Mistake(
                "D for D²", "Tickets are squared distances.", shares(np.array([0, 1, 3, 2, 0]))
            ),
            Mistake(
                "last centre for nearest",
                "You measure from the newest centre. Each point measures from its nearest.",
                shares(np.array([100, 81, 49, 4, 0])),
            ),
            Mistake("farthest point", "k-means++ holds a lottery.", [0, 0, 1, 0, 0]),
            Mistake("tickets for chances", "Chances add up to 1.", [0, 1, 9, 4, 0]),
        ],
        hints=["Write down each point's distance to the nearer of 0 and 10. Then count tickets."],
    ),
    Function(
        "restarts_needed",
        points=2,
        minutes=5,
        solution=lambda p, risk: math.ceil(math.log(risk) / math.log(1 - p)),
        inputs=chances_and_risks,
        mistakes=[
            Mistake(
                "rounded down",
                "That is one too few: the chance that all fail is still above the risk.",
                lambda p, risk: int(math.log(risk) / math.log(1 - p)),
            ),
            Mistake(
                "not a whole number",
                "You cannot run part of a start. Which way must you round?",
                lambda p, risk: math.log(risk) / math.log(1 - p),
            ),
            Mistake(
                "success for failure",
                "`p` is the chance that a start succeeds. You need the chance that it fails.",
                lambda p, risk: math.ceil(math.log(risk) / math.log(p)),
            ),
            Mistake(
                "chances added",
                "Chances of success do not add up: two tosses of a coin do not promise a head.",
                lambda p, risk: math.ceil((1 - risk) / p),
            ),
        ],
        also_right=[lambda p, risk: next(r for r in count(1) if (1 - p) ** r <= risk)],
        hints=[
            "What is the chance that one start fails? That two both fail?",
            "A `while` loop can add starts until that chance is low enough.",
        ],
    ),
    Function(
        "draw_chances",
        points=2,
        minutes=5,
        solution=lambda X, centers: shares(to_nearest(X, centers)),
        inputs=points_and_chosen,
        draw=draw_chances,
        mistakes=[
            Mistake(
                "D for D²",
                "Your tickets are distances. They should be what each point adds to the cost.",
                lambda X, centers: shares(to_nearest(X, centers) ** 0.5),
            ),
            Mistake(
                "squared twice",
                "You square distances that were already squared.",
                lambda X, centers: shares(to_nearest(X, centers) ** 2),
            ),
            Mistake(
                "last centre for nearest",
                "You measure from the newest centre only. An older one may be nearer.",
                lambda X, centers: shares(to_last(X, centers)),
            ),
            Mistake(
                "farthest centre for nearest",
                "You measure to each point's farthest centre, so even a centre can be drawn again.",
                lambda X, centers: shares(kl.squared_distances(X, centers).max(axis=1)),
            ),
            Mistake(
                "every centre for nearest",
                "You add or average over the centres. Only a point's nearest centre matters.",
                lambda X, centers: shares(to_all(X, centers)),
            ),
            Mistake(
                "tickets for chances", "Those are the tickets. Chances add up to 1.", to_nearest
            ),
        ],
        also_right=[
            lambda X, C: list(shares(np.array([min(math.dist(x, c) for c in C) ** 2 for x in X])))
        ],
        hints=[
            "`kl.squared_distances(X, centers)` has a row for a point and a column for a centre.",
            "Keep the smallest of each row. Then scale them so that they add up to 1.",
        ],
    ),
    RandomFunction(
        "kmeans_plus_plus",
        points=4,
        minutes=10,
        solution=seeding(to_nearest),
        inputs=lotteries,
        rule=rows_of_the_table,
        event=which_centers,
        forbid=["kmeans_lessons.seeding", *ANY_KMEANS],
        mistakes=[
            Mistake(
                "D for D²",
                "Far points are drawn too seldom. Are your tickets distances, or their squares?",
                seeding(lambda X, centers: to_nearest(X, centers) ** 0.5),
            ),
            Mistake(
                "squared twice",
                "Far points are drawn too often. Do you square a distance that is already squared?",
                seeding(lambda X, centers: to_nearest(X, centers) ** 2),
            ),
            Mistake(
                "farthest point",
                "You always take the farthest point. k-means++ holds a lottery.",
                seeding(lambda X, C: np.eye(len(X))[to_nearest(X, C).argmax()]),
            ),
            Mistake(
                "last centre for nearest",
                "You measure from the newest centre only, so you can land beside an older one.",
                seeding(to_last),
            ),
            Mistake(
                "every centre for nearest",
                "You add or average over the centres. Only a point's nearest centre matters.",
                seeding(to_all),
            ),
            Mistake(
                "tickets not refreshed",
                "You count the tickets once. Each new centre changes them.",
                seeding(lambda X, centers: to_nearest(X, centers[:1])),
            ),
            Mistake(
                "tickets not used",
                "Every point is as likely as any other. Give the draw your chances, as `p=`.",
                seeding(lambda X, centers: np.ones(len(X))),
            ),
            Mistake(
                "first centre fixed",
                "Your first centre is always the first row. It should be drawn too.",
                seeding(to_nearest, first=lambda rng, n: 0),
            ),
        ],
        also_right=[plus_plus_without_numpy],
        hints=[
            "Keep a list of the rows chosen so far. `rng.integers(len(X))` gives the first.",
            "In each round, work out the chances afresh, as in the last exercise.",
            "`rng.choice(len(X), p=chances)` draws one row number.",
        ],
    ),
    Function(
        "random_starts",
        points=2,
        minutes=7,
        starter=starts_with_a_bug,
        solution=lambda X, k, n_starts, seed: draw_starts(X, k, n_starts, seed),
        inputs=small_lines,
        rule=varied_starts,
        caught={
            "one start repeated": lambda X, k, n, seed: draw_starts(X, k, 1, seed) * n,
            "a row drawn twice": partial(draw_starts, replace=True),
        },
        also_right=[lambda X, k, n, seed: [kl.random_centers(X, k, seed + i) for i in range(n)]],
        hints=[
            "Print the starts. What does a new generator with the same seed always do first?",
            "`rng.integers` is like rolling dice. Look up `replace` in `rng.choice`.",
        ],
    ),
    Function(
        "best_of_starts",
        points=2,
        minutes=6,
        solution=keep(lambda runs: min(runs, key=lambda run: run[-1].cost)),
        inputs=tables_and_starts,
        same=same_clusters,
        draw=lambda ax, labels, X, starts: draw_clusters(ax, X, labels),
        mistakes=[
            Mistake(
                "judged at the start",
                "You keep the run that began lowest. It is where a run ends that counts.",
                keep(lambda runs: min(runs, key=lambda run: run[0].cost)),
            ),
            Mistake(
                "last run kept",
                "You always return the last run. Do you update the best cost and its labels?",
                keep(lambda runs: runs[-1]),
            ),
            Mistake(
                "first run kept",
                "You always return the first run. Is `return` inside the loop?",
                keep(lambda runs: runs[0]),
            ),
            Mistake(
                "highest cost kept",
                "You keep the highest cost. Lower is better.",
                keep(lambda runs: max(runs, key=lambda run: run[-1].cost)),
            ),
        ],
        also_right=[best_renumbered],
        hints=[
            "`list(kl.lloyd_steps(X, start))[-1]` is a last step, with `.cost` and `.labels`.",
            "Collect the last steps and their costs. `np.argmin` says which to keep.",
        ],
    ),
    Function(
        "greedy_choice",
        points=3,
        minutes=8,
        solution=lambda X, centers, candidates: candidates[
            costs_with(X, centers, candidates).argmin()
        ],
        inputs=contests,
        mistakes=[
            Mistake(
                "farthest candidate",
                "You take the candidate with the most tickets. A new centre helps its neighbours "
                "too, so add up the cost over all the points.",
                lambda X, centers, rows: rows[to_nearest(X[rows], centers).argmax()],
            ),
            Mistake(
                "old centres forgotten",
                "You price each candidate as the only centre. The old centres are still there.",
                lambda X, centers, rows: rows[costs_with(X, centers[:0], rows).argmin()],
            ),
            Mistake(
                "added, not appended",
                "With arrays, `+` adds the candidate's numbers to every centre. `np.vstack` makes "
                "a table with one more row.",
                lambda X, centers, rows: min(
                    rows, key=lambda i: to_nearest(X, centers + X[i]).sum()
                ),
            ),
            Mistake(
                "position for row",
                "You return the winner's place in `candidates`. Return its row number in X.",
                lambda *given: costs_with(*given).argmin(),
            ),
        ],
        also_right=[biggest_saving],
        hints=[
            "`np.vstack([centers, X[row]])` is the table of centres with a candidate added.",
            "Its cost is the sum of every point's D². No update is made.",
        ],
    ),
    Value(
        "species_premium",
        points=2,
        minutes=6,
        answer=1.2726,
        same=within(0.008),
        mistakes=[
            Mistake("upside down", "Divide the cost of the species by that of k-means.", 0.786),
            Mistake("labels not kept", "Leave each bird with its species: do not assign.", 1.071),
            Mistake("run to the end", "Price the species as they are, without running Lloyd.", 1),
        ],
        hints=[
            "A cost needs centres. Which are the best centres for the species' labels?",
            "`kl.update` gives them, and `kl.wcss` then gives the cost.",
        ],
    ),
    Value(
        "farthest_fooled",
        points=4,
        minutes=12,
        rule=fools_farthest_first,
        answer=[0] * 10 + [10] * 10 + [21],
        also_right=[[-23, *[0, 0.5] * 7, *[-10] * 14]],
        caught={"not fooled enough": [0, 1, 10, 11, 100], "wrong form": [0, 0, 1]},
        hints=[
            "Use two crowds and one stray. Farthest-first should always give the stray a centre.",
            "A stray that is very far away deserves its centre. Bring it as near as you can.",
            "The stray must be the farthest point from both crowds. Make the crowds large.",
        ],
    ),
    Written(
        "ten_agree",
        minutes=6,
        rubric=[
            (
                1,
                "Says that agreement is no proof: few starts may reach a better optimum.",
            ),
            (1, "Works out that a 10% optimum is missed by ten starts about 35% of the time."),
            (1, "Separates the lowest cost from the right clusters: even the optimum may mislead."),
        ],
        hints=["Use (1 - p) to the power r. Then recall the large group beside the small one."],
    ),
]
