"""The inner loops of `accelerated.py`: plain Python that Numba turns into machine code.

Each is compiled at its first call, kept on disk, and lets other threads run while it works.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

from .inputs import Floats, Labels


def exact(function: Callable, **options: Any) -> Any:
    """Compile a function that keeps its arithmetic in the order written."""
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return njit(function, cache=True, **options)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        return njit(function, **options)


def quick(function: Callable) -> Any:
    """Compile a function whose sums may be reordered, so that several terms are added at once."""
    return exact(function, fastmath={"reassoc", "contract"})


BLOCK = 224  # rows measured together: few enough to stay in the cache; a power of two is slower
STRIPE = 16 * BLOCK  # threads take turns at stripes of up to this many rows
SLACK = 1e-10  # distances are doubted by this fraction, far more than rounding can move them
UNDECIDED = -1

index: Any = np.uintp  # an index that cannot be negative saves a test at every step of a loop


@quick
def margin_losses(before: Floats, centers: Floats) -> Floats:
    """For each cluster: how far its own centre moved, plus the longest move of any other."""
    k, d = centers.shape
    moves, losses, longest, runner_up = np.empty(k), np.empty(k), 0.0, 0.0
    for j in range(k):
        square = 0.0
        for f in range(d):
            square += (centers[j, f] - before[j, f]) ** 2
        moves[j] = np.sqrt(square) * (1 + SLACK)
        runner_up = max(runner_up, min(longest, moves[j]))
        longest = max(longest, moves[j])
    for j in range(k):
        losses[j] = moves[j] + (runner_up if moves[j] == longest else longest)
    return losses


@quick
def seen_from(origin: Floats, centers: Floats) -> Floats:
    """centers - origin. Written as loops, since array arithmetic takes long to compile."""
    shifted = np.empty(centers.shape)
    for j in range(len(centers)):
        for f in range(len(origin)):
            shifted[j, f] = centers[j, f] - origin[f]
    return shifted


@quick
def turned(table: Floats) -> Floats:
    """table.T.copy(), likewise."""
    result = np.empty((table.shape[1], len(table)))
    for column in range(len(result)):
        for row in range(len(table)):
            result[column, row] = table[row, column]
    return result


@quick
def dot_products(X: Floats, rows: Labels, centers: Floats, origin: Floats) -> tuple[Floats, Floats]:
    """With x = row - origin: the k x n table of x·c, and each x·x."""
    n, (k, d) = len(rows), centers.shape
    squares = np.zeros(n)
    if d < k:  # turn whichever table is smaller on its side: the rows, or the products
        columns = np.empty((d, n))
        for f in range(d):
            for p in range(n):
                columns[f, p] = x = X[index(rows[p]), f] - origin[f]
                squares[p] += x * x
        return np.dot(centers, columns), squares
    points = np.empty((n, d))
    for p in range(n):
        i, square = index(rows[p]), 0.0
        for f in range(d):
            points[p, f] = x = X[i, f] - origin[f]
            square += x * x
        squares[p] = square
    return turned(np.dot(points, turned(centers))), squares


@quick
def nearest_and_margin(
    X: Floats, rows: Labels, centers: Floats, origin: Floats
) -> tuple[Labels, Floats]:
    """Each row's nearest centre, and how much farther the next one certainly is.

    |x - c|² = |x|² - 2 x·c + |c|², so one matrix product measures them all. That is accurate only
    near zero, so the centres come with `origin` subtracted, and the rows follow.
    """
    n, (k, d) = len(rows), centers.shape
    products, squares = dot_products(X, rows, centers, origin)
    nearest, first, second = np.empty(n, np.intp), np.empty(n), np.empty(n)
    for p in range(n):
        nearest[p], first[p], second[p] = 0, np.inf, np.inf
    for j in range(k):
        center_square = 0.0
        for f in range(d):
            center_square += centers[j, f] ** 2
        for p in range(n):
            score, best, next_best = center_square - 2 * products[j, p], first[p], second[p]
            loser = best if best > score else score
            nearest[p] = j if score < best else nearest[p]
            first[p] = score if score < best else best
            second[p] = loser if loser < next_best else next_best
    for p in range(n):
        error = SLACK * squares[p] + 1e-300
        at_most = (first[p] + squares[p]) * (1 + SLACK) + error
        at_least = (second[p] + squares[p]) * (1 - SLACK) - error
        first[p] = np.sqrt(at_least if at_least > 0 else 0.0) - np.sqrt(at_most)
    return nearest, first


@exact
def stripe_length(n: int, n_parts: int) -> int:
    """At most STRIPE rows, and such that every part gets as many stripes."""
    n_stripes = n_parts * (n // (n_parts * STRIPE) + 1)
    return n // n_stripes + 1


@quick
def assign_doubtful(
    X: Floats, before: Floats, centers: Floats, origin: Floats,
    old_labels: Labels, labels: Labels, margins: Floats, n_parts: int, part: int,
) -> tuple[int, int]:  # fmt: skip
    """Shrink the margins in one part of X, and relabel the rows that have none left.

    Returns how many rows were measured, and how many of those are UNDECIDED.
    """
    losses, shifted = margin_losses(before, centers), seen_from(origin, centers)
    rows, measured, undecided = np.empty(STRIPE, np.intp), 0, 0
    stripe = stripe_length(len(X), n_parts)
    for start in range(part * stripe, len(X), n_parts * stripe):
        doubtful = 0
        for i in range(index(start), index(min(start + stripe, len(X)))):
            labels[i] = old_labels[i]
            margins[i] -= losses[index(old_labels[i])]
        for i in range(index(start), index(min(start + stripe, len(X)))):
            rows[index(doubtful)] = i
            doubtful += margins[i] <= 0
        for done in range(0, doubtful, BLOCK):
            block = rows[done : min(done + BLOCK, doubtful)]
            nearest, margin = nearest_and_margin(X, block, shifted, origin)
            for p in range(len(block)):
                i = index(block[p])
                labels[i], margins[i] = nearest[p] if margin[p] > 0 else UNDECIDED, margin[p]
                undecided += margin[p] <= 0
        measured += doubtful
    return measured, undecided


@quick
def assign_all(
    X: Floats, centers: Floats, origin: Floats, labels: Labels, n_parts: int, part: int
) -> int:
    """Label one part of X, keeping no margins. Returns how many rows are UNDECIDED."""
    shifted, undecided = seen_from(origin, centers), 0
    stripe = stripe_length(len(X), n_parts)
    for start in range(part * stripe, len(X), n_parts * stripe):
        rows = np.arange(start, min(start + stripe, len(X)))
        for done in range(0, len(rows), BLOCK):
            nearest, margin = nearest_and_margin(X, rows[done : done + BLOCK], shifted, origin)
            for p in range(len(nearest)):
                labels[index(start + done + p)] = nearest[p] if margin[p] > 0 else UNDECIDED
                undecided += margin[p] <= 0
    return undecided


@exact
def add(sums: Floats, lost: Floats, j: int, f: int, value: float) -> None:
    """Add to sums[j, f], and keep in lost[j, f] exactly what rounding drops (Knuth's two-sum)."""
    total = sums[j, f] + value
    taken = total - sums[j, f]
    lost[j, f] += (sums[j, f] - (total - taken)) + (value - taken)
    sums[j, f] = total


@exact
def transfer(
    X: Floats, weights: Floats, rows: Labels, before: Labels, labels: Labels,
    sums: Floats, lost: Floats,
) -> Floats:  # fmt: skip
    """Move these rows from their old cluster's sum to their new one's, and return the means.

    The last column of `sums` holds each cluster's weight.
    """
    d = X.shape[1]
    for i in rows:
        for j, weight in ((before[i], -weights[i]), (labels[i], weights[i])):
            if j != UNDECIDED:
                for f in range(d):
                    add(sums, lost, index(j), f, weight * X[index(i), f])
                add(sums, lost, index(j), d, weight)
    means = np.empty((len(sums), d))
    for j in range(len(sums)):
        for f in range(d):
            means[j, f] = (sums[j, f] + lost[j, f]) / (sums[j, d] + lost[j, d])
    return means


@quick
def squares_to_own(X: Floats, labels: Labels, centers: Floats) -> Floats:
    """Each row's squared distance to its own centre."""
    squares = np.empty(len(X))
    for i in range(len(X)):
        j, total = labels[i], 0.0
        for f in range(X.shape[1]):
            total += (X[i, f] - centers[j, f]) ** 2
        squares[i] = total
    return squares


@quick
def squares_from(point: Floats, columns: Floats, squares: Floats) -> None:
    """Fill `squares` with the squared distances from one point to a block of rows.

    The inner loops run along columns, four at a time, so that several rows are measured at once.
    """
    d, n = columns.shape
    for p in range(n):
        squares[p] = 0.0
    for f in range(0, d - d % 4, 4):
        for p in range(n):
            total = squares[p]
            for g in range(4):
                total += (columns[f + g, p] - point[f + g]) ** 2
            squares[p] = total
    for f in range(d - d % 4, d):
        for p in range(n):
            squares[p] += (columns[f, p] - point[f]) ** 2


@quick
def mean_distances(columns: Floats, labels: Labels, grouped: Floats, sizes: Labels) -> Floats:
    """The silhouette's a and b for a block of rows. `grouped` is all of X, cluster by cluster."""
    n, done = len(labels), 0
    means, squares, totals = np.empty((2, n)), np.empty(n), np.empty(n)
    for p in range(n):
        means[1, p], totals[p] = np.inf, 0.0
    for j in range(len(sizes)):
        for i in range(done, done + sizes[j]):
            squares_from(grouped[i], columns, squares)
            for p in range(n):
                totals[p] += np.sqrt(squares[p])
        done += sizes[j]
        for p in range(n):
            if labels[p] == j:
                means[0, p] = totals[p] / max(sizes[j] - 1, 1)
            else:
                means[1, p] = min(means[1, p], totals[p] / sizes[j])
            totals[p] = 0.0
    return means


@quick
def in_blocks(X: Floats, rows: Labels) -> Floats:
    """For each list of rows, those rows of X stored column by column."""
    blocks = np.empty((len(rows), X.shape[1], BLOCK))
    for b in range(len(rows)):
        for f in range(X.shape[1]):
            for p in range(BLOCK):
                blocks[b, f, p] = X[index(rows[b, p]), f]
    return blocks


@quick
def try_candidates(
    blocks: Floats, weights: Floats, nearest: Floats, newest: Floats, candidates: Floats
) -> Floats:
    """Lower `nearest` for the newest centre, then find each block's cost under each candidate."""
    costs, squares = np.empty((len(candidates), len(blocks))), np.empty(BLOCK)
    for b in range(len(blocks)):
        squares_from(newest, blocks[b], squares)
        for p in range(BLOCK):
            nearest[b, p] = min(nearest[b, p], squares[p])
        for c in range(len(candidates)):
            squares_from(candidates[c], blocks[b], squares)
            cost = 0.0
            for p in range(BLOCK):
                cost += weights[b, p] * min(nearest[b, p], squares[p])
            costs[c, b] = cost
    return costs


@quick
def locate(chances: Floats, target: float) -> tuple[int, float]:
    """The entry in which the running total passes `target`, and how far into it."""
    found, remainder = 0, target
    for i in range(len(chances)):
        if chances[i] > 0 and target >= 0:
            found, remainder = i, target
        target -= chances[i]
    return found, remainder


@quick
def add_center(
    blocks: Floats, weights: Floats, nearest: Floats, costs: Floats, newest: Floats, draws: Floats
) -> tuple[Floats, Floats]:
    """One round of greedy k-means++. Returns the next centre, and each block's cost with it.

    A draw picks a block by its cost and then a row within it, so X is read only once a round.
    """
    candidates, chances = np.empty((len(draws), len(newest))), np.empty(BLOCK)
    for c in range(len(draws)):
        b, remainder = locate(costs, draws[c] * costs.sum())
        squares_from(newest, blocks[b], chances)
        for p in range(BLOCK):
            chances[p] = weights[b, p] * min(nearest[b, p], chances[p])
        row = locate(chances, remainder)[0]
        for f in range(len(newest)):
            candidates[c, f] = blocks[b, f, row]
    outcomes, best = try_candidates(blocks, weights, nearest, newest, candidates), 0
    for c in range(len(draws)):
        if outcomes[c].sum() < outcomes[best].sum() * (1 - SLACK):
            best = c
    return candidates[best], outcomes[best]


@exact
def manhattan_neighbors(
    columns: Floats, X: Floats, homes: Labels, distances: Floats, neighbors: Labels
) -> None:
    """Fill in each row's nearest few among points sorted by their first column, nearest first.

    Search outwards from the row's home in that order, until the first column alone is too far.
    """
    (d, n), last, sums = columns.shape, distances.shape[1] - 1, np.empty(64)
    for i in range(len(X)):
        best, who, low, high = distances[i], neighbors[i], homes[i], homes[i]
        while True:
            below = X[i, 0] - columns[0, low - 1] if low > 0 else np.inf
            above = columns[0, high] - X[i, 0] if high < n else np.inf
            if min(below, above) >= best[last]:
                break
            start, stop = (max(low - 64, 0), low) if below < above else (high, min(high + 64, n))
            low, high = min(low, start), max(high, stop)
            for p in range(64):
                sums[p] = 0.0
            for f in range(d):
                column, value = columns[f, start:stop], X[i, f]
                for p in range(len(column)):
                    sums[p] += abs(column[p] - value)
            for p in range(stop - start):
                if sums[p] < best[last]:
                    place = last
                    while place > 0 and best[place - 1] > sums[p]:
                        best[place], who[place] = best[place - 1], who[place - 1]
                        place -= 1
                    best[place], who[place] = sums[p], start + p
