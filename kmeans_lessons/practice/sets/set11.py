"""Exercises 11 · Variants and scale."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import kmeans_lessons as kl
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.practice.kinds import ANY_KMEANS, Function, Mistake, Value, Written

WORDS = np.array(["bus", "car", "foot", "tram"])
ANY_KMODES = [*ANY_KMEANS, "kmeans_lessons.modes", "kmodes"]


def same_names(got: Any, want: list[str]) -> bool:
    return sorted(str(name).upper() for name in got) == sorted(want)


def in_doubt(answer: Any) -> Mistake | None:
    """A list of any length has the right form, so its length is not given away."""
    if same_names(answer, ["B", "C"]):
        return None
    return Mistake("wrong rows", "Work out each row's margin, then charge it for the update.")


def centers_only(rng: Generator) -> Iterator[tuple]:
    for k, d in [(2, 1)] * 2 + [(3, 1)] * 3 + [(3, 2)] * 3 + [(5, 2), (7, 4)] * 2:
        yield (rng.permutation(20 * d)[: k * d].reshape(k, d).astype(float),)


def gaps(centers: Floats, itself: float = np.inf) -> Floats:
    apart = np.sqrt(kl.squared_distances(centers, centers))
    np.fill_diagonal(apart, itself)
    return apart


def moving_centers(rng: Generator) -> Iterator[tuple]:
    for n, k, d in [(2, 2, 1)] * 3 + [(3, 2, 2)] * 3 + [(6, 3, 2), (20, 5, 3)] * 3:
        old = rng.integers(0, 20, (k, d)).astype(float)
        moves = rng.integers(1, 5, (k, d)) * rng.choice([-1, 1], (k, d))
        yield rng.integers(1, 20, n).astype(float), rng.permutation(n) % k, old, old + moves


def charged(charge: Callable) -> Callable:
    return lambda margins, labels, old, new: (
        margins - charge(np.linalg.norm(new - old, axis=1), labels)
    )


def shrink_with_a_bug(margins: Floats, labels: Labels, old: Floats, new: Floats) -> Floats:
    """Each row's margin after the centres move from `old` to `new`."""
    moves = ((new - old) ** 2).sum(axis=1)
    return margins - moves[labels] - moves.mean()


def batches(rng: Generator) -> Iterator[tuple]:
    """The last centre is sometimes too far away to win a row, and sometimes has never won one."""
    for number, (n, k, d) in enumerate([(2, 1, 1)] * 2 + [(3, 2, 1)] * 4 + [(12, 3, 2)] * 8):
        batch, centers = rng.integers(0, 20, (n, d)).astype(float), rng.uniform(0, 20, (k, d))
        wins = rng.integers(1, 9, k)
        if k > 1 and number % 2:
            centers[-1] += 100
        if k > 1 and number % 4 > 1:
            wins[-1] = 0
        yield batch, centers.round(0) + np.arange(k)[:, None] * [0.13, 0.071][:d], wins


def learner(move: Callable, count: Callable = lambda wins, won: wins + won) -> Callable:
    """A batch step, given how to move one centre that has won some rows."""

    def learn(batch: Floats, centers: Floats, wins: NDArray) -> tuple[Floats, NDArray]:
        labels = kl.assign(batch, centers)
        moved = [
            move(center, batch[labels == j], wins[j]) if j in labels else center
            for j, center in enumerate(centers)
        ]
        return np.array(moved), count(wins, np.bincount(labels, minlength=len(centers)))

    return learn


def running_mean(center: Floats, rows: Floats, wins: int) -> Floats:
    return (wins * center + rows.sum(axis=0)) / (wins + len(rows))


def learn_row_by_row(
    batch: Floats, centers: Floats, wins: NDArray, *, reassign: bool = False
) -> tuple[Floats, NDArray]:
    labels, centers, wins = kl.assign(batch, centers), centers.copy(), wins.copy()
    for row, j in zip(batch, labels, strict=True):
        j = kl.assign([row], centers)[0] if reassign else j
        wins[j] += 1
        centers[j] += (row - centers[j]) / wins[j]
    return centers, wins


def learn_with_nan(batch: Floats, centers: Floats, wins: NDArray) -> tuple[Floats, NDArray]:
    moved, after = learn_row_by_row(batch, centers, wins)
    return np.where((after == wins)[:, None], np.nan, moved), after


def differences(X: NDArray, centers: NDArray) -> NDArray:
    return (X[:, None] != centers).sum(axis=2)


def fewest_mismatches(X: NDArray, centers: NDArray) -> Labels:
    return differences(X, centers).argmin(axis=1)


def code_labels(X: NDArray, centers: NDArray) -> Labels:
    return kl.assign(WORDS.searchsorted(X), WORDS.searchsorted(centers))


def word_tables(rng: Generator) -> Iterator[tuple]:
    for n, d, k in [(2, 2, 2)] * 4 + [(4, 3, 2)] * 5 + [(25, 5, 3)] * 4:
        yield rng.choice(WORDS, (n, d)), rng.choice(WORDS, (k, d))


def modes(rows: NDArray) -> list[str]:
    return [max(sorted(set(column)), key=column.count) for column in rows.T.tolist()]


def first_seen_modes(rows: NDArray) -> list[str]:
    return [Counter(column).most_common(1)[0][0] for column in rows.T.tolist()]


def commonest_row(rows: NDArray) -> tuple:
    return Counter(map(tuple, rows.tolist())).most_common(1)[0][0]


def run_modes(
    X: NDArray, centers: NDArray, summary: Callable = modes, limit: int = 50
) -> tuple[NDArray, Labels]:
    labels = fewest_mismatches(X, centers)
    for _ in range(limit):
        clusters = [X[labels == j] for j in range(len(centers))]
        centers = np.array([summary(rows if len(rows) else X) for rows in clusters])
        before, labels = labels, fewest_mismatches(X, centers)
        if np.array_equal(before, labels):
            break
    return centers, labels


def modes_until_centers_rest(X: NDArray, centers: NDArray) -> tuple[NDArray, Labels]:
    labels, moved = fewest_mismatches(X, centers), centers.copy()
    for j, f in np.ndindex(centers.shape):
        values, counts = np.unique(X[labels == j, f], return_counts=True)
        moved[j, f] = values[counts.argmax()]
    return (moved, labels) if (moved == centers).all() else modes_until_centers_rest(X, moved)


def word_runs(rng: Generator) -> Iterator[tuple]:
    """No cluster ever empties, and the larger runs need more than one update."""
    for n, d, k in [(4, 2, 2)] * 3 + [(7, 3, 2)] * 4 + [(30, 5, 3)] * 5:
        while True:
            X = rng.choice(WORDS, (n, d))
            steps = [run_modes(X, X[:k], limit=limit) for limit in range(12)]
            full = all(len(set(labels)) == k for _, labels in steps)
            if full and (n < 30 or (steps[1][0] != steps[-1][0]).any()):
                yield X, X[:k].copy()
                break


def pieces_cost(pieces: list[Floats]) -> float:
    return sum(len(piece) * piece.var() for piece in pieces)


def best_pieces(line: Floats, k: int) -> list[Floats]:
    cuts = combinations(range(1, len(line)), k - 1)
    return min((np.split(line, places) for places in cuts), key=pieces_cost)


def fools_bisecting(answer: Any) -> Mistake | None:
    line = np.array(answer, dtype=float)
    if line.ndim != 1 or not 4 <= len(set(line)) == len(line) <= 6:
        return Mistake("wrong form", "Give one flat list of 4 to 6 different numbers.")
    line = np.sort(line)
    kept, costlier = sorted(best_pieces(line, 2), key=lambda piece: piece.var() * len(piece))
    split, best = pieces_cost([kept, *best_pieces(costlier, 2)]), pieces_cost(best_pieces(line, 3))
    if split < 3 * best:
        return Mistake(
            "bisecting does well",
            f"The first cut separates {kept.tolist()} from {costlier.tolist()}. Bisecting ends at "
            f"a cost of {split:.4g}, only {split / best:.2f} times the best, {best:.4g}.",
        )
    return None


EXERCISES = [
    Value(
        "rows_in_doubt",
        points=1,
        minutes=4,
        answer=["B", "C"],
        rule=in_doubt,
        same=same_names,
        caught={"wrong rows": ["B", "C", "D"]},
        mistakes=[
            Mistake("own move only", "A rival centre can come closer, too.", ["C"]),
            Mistake(
                "every move charged",
                "Only one rival can be the nearest, so charge the longest move, not all of them.",
                ["A", "B", "C", "D"],
            ),
            Mistake("skipped for measured", "Those are the rows that we can skip.", ["A", "D"]),
        ],
        hints=[
            "A row's margin is the difference between its two distances.",
            "A's margin is 3. It loses 0.5 for its own centre, and 2 for the fastest rival.",
        ],
    ),
    Function(
        "shrink_margins",
        points=2,
        minutes=6,
        starter=shrink_with_a_bug,
        solution=charged(lambda moves, labels: moves[labels] + moves.max()),
        inputs=moving_centers,
        mistakes=[
            Mistake(
                "squared moves",
                "One bug is left. A margin is a distance: what are your moves?",
                lambda margins, labels, old, new: (
                    margins - (moves := ((new - old) ** 2).sum(axis=1))[labels] - moves.max()
                ),
            ),
            Mistake(
                "average rival",
                "One bug is left. A guarantee has to allow for the worst rival.",
                charged(lambda moves, labels: moves[labels] + moves.mean()),
            ),
            Mistake(
                "own move only",
                "The border also comes closer when a rival centre moves.",
                charged(lambda moves, labels: moves[labels]),
            ),
            Mistake(
                "a sharper bound",
                "Leaving a row's own centre out of the rivals is safe, and the package does it. "
                "Here, keep to the lesson's rule: the longest move of any centre.",
                charged(lambda m, labels: [m[j] + np.delete(m, j).max() for j in labels]),
            ),
        ],
        also_right=[charged(lambda m, labels: np.array([m[j] + max(m) for j in labels]))],
        hints=[
            "A centre goes from (0, 0) to (3, 4). What does `moves` hold for it?",
            "Nine centres stand still and one leaps towards you. What does the last line charge?",
        ],
    ),
    Function(
        "safe_radii",
        points=3,
        minutes=8,
        solution=lambda centers: gaps(centers).min(axis=1) / 2,
        inputs=centers_only,
        mistakes=[
            Mistake(
                "whole gap",
                "That reaches all the way to the next centre. Where is the border?",
                lambda centers: gaps(centers).min(axis=1),
            ),
            Mistake(
                "distance to itself",
                "Each centre is at distance 0 from itself. Leave that one out.",
                lambda centers: np.zeros(len(centers)),
            ),
            Mistake(
                "squared gap",
                "Half of a squared distance is not the square of half. Take the root first.",
                lambda centers: gaps(centers).min(axis=1) ** 2 / 2,
            ),
            Mistake(
                "one radius for all",
                "That is safe, but a centre with no close neighbour can have a larger radius.",
                lambda centers: np.full(len(centers), gaps(centers).min() / 2),
            ),
            Mistake(
                "farthest rival",
                "The danger comes from the nearest rival.",
                lambda centers: gaps(centers, 0).max(axis=1) / 2,
            ),
        ],
        also_right=[lambda C: [sorted(np.linalg.norm(C - c, axis=1))[1] / 2 for c in C]],
        hints=[
            "Draw two centres and their border. How large a circle fits round one of them?",
            "Make the table of distances between centres. What is on its diagonal?",
        ],
    ),
    Function(
        "learn_batch",
        points=3,
        minutes=10,
        solution=learner(running_mean),
        inputs=batches,
        forbid=[*ANY_KMEANS, "kmeans_lessons.minibatch"],
        mistakes=[
            Mistake(
                "past forgotten",
                "Your centre jumps to the mean of this batch. Its earlier wins count too.",
                learner(lambda center, rows, wins: rows.mean(axis=0)),
            ),
            Mistake(
                "mean of two means",
                "You go halfway to the batch's mean. Weigh each side by its number of rows.",
                learner(lambda center, rows, wins: (center + rows.mean(axis=0)) / 2),
            ),
            Mistake(
                "past counted once",
                "The old centre stands for `wins[j]` rows, not for one.",
                learner(lambda center, rows, wins: running_mean(center, rows, 1)),
            ),
            Mistake(
                "wins not updated",
                "The centres are right. Add this batch's wins to the counts that you return.",
                learner(running_mean, lambda wins, won: wins),
            ),
            Mistake(
                "old wins dropped",
                "The centres are right, but you return only this batch's wins.",
                learner(running_mean, lambda wins, won: won),
            ),
            Mistake(
                "mean of nothing",
                "A centre that wins no row becomes NaN. It should stay where it is.",
                learn_with_nan,
            ),
            Mistake(
                "assigned while moving",
                "Label the whole batch first, before any centre moves.",
                lambda *given: learn_row_by_row(*given, reassign=True),
            ),
        ],
        also_right=[learn_row_by_row],
        hints=[
            "A centre at 10 with 9 wins stands for rows that add up to 90.",
            "Add the new rows to that sum, and divide by the new count. When is the count zero?",
        ],
    ),
    Function(
        "mismatch_labels",
        points=2,
        minutes=5,
        solution=fewest_mismatches,
        inputs=word_tables,
        forbid=ANY_KMODES,
        mistakes=[
            Mistake(
                "most mismatches",
                "Each row went to the centre that it resembles least. Are you counting matches?",
                lambda X, centers: differences(X, centers).argmax(axis=1),
            ),
            Mistake(
                "all or nothing",
                "You ask whether a row equals a centre. Count the columns in which they differ.",
                lambda X, centers: (differences(X, centers) > 0).argmin(axis=1),
            ),
            Mistake(
                "tie to the highest",
                "In a tie, the lowest label wins. Look for `<=` where `<` belongs.",
                lambda X, centers: len(centers) - 1 - fewest_mismatches(X, centers[::-1]),
            ),
            Mistake(
                "words as numbers",
                "You number the words and subtract. Two categories are only the same or different.",
                code_labels,
            ),
        ],
        also_right=[lambda X, C: [np.argmax([sum(x == c) for c in C]) for x in X]],
        hints=["`row != center` works on words, and a sum counts each `True` as 1."],
    ),
    Function(
        "kmodes",
        points=4,
        minutes=12,
        solution=lambda X, centers: run_modes(X, centers),
        inputs=word_runs,
        forbid=ANY_KMODES,
        mistakes=[
            Mistake(
                "commonest row",
                "You pick the commonest whole row. Choose each column's value separately.",
                lambda X, centers: run_modes(X, centers, commonest_row),
            ),
            Mistake(
                "tie to the first seen",
                "When two words are equally common, take the first in the alphabet. Otherwise "
                "the result depends on the order of the rows.",
                lambda X, centers: run_modes(X, centers, first_seen_modes),
            ),
            Mistake(
                "stops after one update",
                "Keep going until an assign changes no label.",
                lambda X, centers: run_modes(X, centers, limit=1),
            ),
            Mistake(
                "first in the alphabet",
                "You take each column's first word, however rare. Use the counts.",
                lambda X, centers: run_modes(X, centers, lambda r: list(map(min, r.T.tolist()))),
            ),
            Mistake(
                "results swapped",
                "Return the centres first, and the labels second.",
                lambda X, centers: run_modes(X, centers)[::-1],
            ),
        ],
        also_right=[modes_until_centers_rest],
        hints=[
            "The loop is that of lesson 02. Only the two steps are new.",
            "`np.unique(column, return_counts=True)` gives the words in alphabetical order, and "
            "how often each occurs.",
            "`words[counts.argmax()]` is the mode, and settles a tie as asked.",
        ],
    ),
    Value(
        "torn_members",
        points=2,
        minutes=7,
        answer=16,
        mistakes=[
            Mistake(
                "missing for torn",
                "That is how many have a missing vote. Compare the two distances.",
                203,
            ),
        ],
        hints=[
            "Make a table with a row for each member, and their mismatches with each ballot.",
            "`(table != ballots[0]).sum(axis=1)` is its first column.",
        ],
    ),
    Value(
        "bad_first_cut",
        points=3,
        minutes=10,
        rule=fools_bisecting,
        answer=[0, 1, 9, 12, 20, 21],
        also_right=[[-100, -99, -15, 15, 99, 100]],
        caught={"bisecting does well": [0, 1, 10, 11, 30, 31], "wrong form": [1, 2, 3]},
        hints=[
            "Try three pairs. Bisecting is lost if its first cut goes through one of them.",
            "The middle pair must be wide enough to be worth cutting, yet narrow enough to be a "
            "far better cluster than what replaces it.",
        ],
    ),
    Written(
        "faster_plan",
        minutes=7,
        rubric=[
            (1, "Says that margins change no label, so they cannot explain a different result."),
            (1, "Says that batches or the starting sample can miss so rare a group."),
            (1, "Proposes a check, such as one change at a time or several seeds."),
        ],
        hints=["How many of the faulty readings would you expect in a batch of 1,000?"],
    ),
]
