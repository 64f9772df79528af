"""The inner loops of `accelerated.py`: plain Python that Numba turns into machine code.

Each is compiled at its first call, kept on disk, and lets other threads run while it works.
"""

import numpy as np
from numba import njit

from .inputs import Floats, Labels

exact = njit(cache=True, nogil=True, error_model="numpy")
quick = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})

BLOCK = 256  # rows handled together: few enough to stay in the processor's cache
STRIPE = 4 * BLOCK  # threads take turns at stripes of this many rows
SLACK = 1e-10  # bounds are widened by this fraction, far more than rounding can move them
UNDECIDED = -1


@quick
def distance(a: Floats, b: Floats) -> float:
    """The straight-line distance between two points."""
    total = 0.0
    for f in range(len(a)):
        total += (a[f] - b[f]) ** 2
    return np.sqrt(total)


@quick
def movements(before: Floats, centers: Floats) -> Floats:
    """For each centre: its move, the longest move of any other, and the gap to the nearest."""
    k = len(centers)
    table = np.empty((k, 3))
    for j in range(k):
        table[j, 0] = distance(before[j], centers[j]) * (1 + SLACK)
    for j in range(k):
        longest, gap = 0.0, np.inf
        for other in range(k):
            if other != j:
                longest = max(longest, table[other, 0])
                gap = min(gap, distance(centers[j], centers[other]) * (1 - SLACK))
        table[j, 1], table[j, 2] = longest, gap
    return table


@quick
def centered(X: Floats, rows: Labels, origin: Floats) -> tuple[Floats, Floats]:
    """These rows of X as seen from `origin`, and their squared lengths."""
    table, squares = np.empty((len(rows), len(origin))), np.empty(len(rows))
    for p in range(len(rows)):
        i, total = np.uintp(rows[p]), 0.0
        for f in range(len(origin)):
            offset = X[i, f] - origin[f]
            table[p, f] = offset
            total += offset**2
        squares[p] = total
    return table, squares


@quick
def nearest_two(
    points: Floats, squares: Floats, centers: Floats, center_squares: Floats
) -> tuple[Labels, Floats, Floats]:
    """Each point's nearest centre, a bound above that distance, and one below the next.

    |x - c|² = |x|² - 2 x·c + |c|², so one matrix product measures them all.
    """
    n, products = len(points), np.dot(centers, points.T)
    nearest, first, second = np.empty(n, np.intp), np.empty(n), np.empty(n)
    for p in range(n):
        nearest[p], first[p], second[p] = 0, np.inf, np.inf
    for j in range(len(centers)):
        center_square = center_squares[j]
        for p in range(n):
            square, least = squares[p] - 2 * products[j, p] + center_square, first[p]
            nearest[p] = j if square < least else nearest[p]
            second[p] = min(second[p], max(least, square))
            first[p] = min(least, square)
    for p in range(n):
        error = SLACK * squares[p] + 1e-300
        first[p] = np.sqrt(first[p] * (1 + SLACK) + error)
        second[p] = np.sqrt(max(second[p] * (1 - SLACK) - error, 0.0))
    return nearest, first, second


@quick
def assign_within_bounds(
    X: Floats, before: Floats, centers: Floats, origin: Floats,
    old_labels: Labels, labels: Labels, upper: Floats, lower: Floats, n_parts: int, part: int,
) -> tuple[int, int]:  # fmt: skip
    """Label one part of X. Returns how many rows were measured, and how many are UNDECIDED."""
    moves, n = movements(before, centers), len(X)
    every = np.empty(len(centers), np.intp)
    for j in range(len(centers)):
        every[j] = j
    centers, center_squares = centered(centers, every, origin)
    rows, measured, undecided = np.empty(STRIPE, np.intp), 0, 0
    for start in range(part * STRIPE, n, n_parts * STRIPE):
        doubtful = 0
        for i in range(np.uintp(start), np.uintp(min(start + STRIPE, n))):
            j = np.uintp(old_labels[i])
            at_most = upper[i] + moves[j, 0]
            at_least = max(lower[i] - moves[j, 1], moves[j, 2] - at_most)
            labels[i], upper[i], lower[i], rows[np.uintp(doubtful)] = j, at_most, at_least, i
            doubtful += at_most >= at_least
        for done in range(0, doubtful, BLOCK):
            block = rows[done : min(done + BLOCK, doubtful)]
            points, squares = centered(X, block, origin)
            nearest, first, second = nearest_two(points, squares, centers, center_squares)
            for p in range(len(block)):
                i = np.uintp(block[p])
                labels[i], upper[i], lower[i] = nearest[p], first[p], second[p]
                if first[p] >= second[p]:
                    labels[i], upper[i] = UNDECIDED, np.inf
                    undecided += 1
        measured += doubtful
    return measured, undecided


@exact
def add(sums: Floats, lost: Floats, j: int, f: int, value: float) -> None:
    """Add to sums[j, f], and keep in lost[j, f] exactly what rounding drops (Knuth's two-sum)."""
    total = sums[j, f] + value
    taken = total - sums[j, f]
    lost[j, f] += (sums[j, f] - (total - taken)) + (value - taken)
    sums[j, f] = total


@exact
def transfer(
    X: Floats, weights: Floats, before: Labels, labels: Labels, sums: Floats, lost: Floats
) -> Floats:
    """Move each relabelled row from its old cluster's sum to its new one's; return the means.

    The last column of `sums` holds each cluster's weight.
    """
    n, d = X.shape
    for i in range(n):
        if before[i] != labels[i]:
            for j, weight in ((before[i], -weights[i]), (labels[i], weights[i])):
                if j != UNDECIDED:
                    for f in range(d):
                        add(sums, lost, j, f, weight * X[i, f])
                    add(sums, lost, j, d, weight)
            before[i] = labels[i]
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
def squares_from(point: Floats, columns: Floats, start: int, squares: Floats) -> None:
    """Fill `squares` with the squared distances from one point to the rows from `start` on.

    The inner loops run along a column, so the processor measures several rows at once.
    """
    d, first = len(point), np.uintp(start)
    for p in range(len(squares)):
        squares[p] = 0.0
    for f in range(0, d - d % 4, 4):
        a, b, c, e = point[f], point[f + 1], point[f + 2], point[f + 3]
        for p in range(np.uintp(len(squares))):
            i = first + p
            squares[p] += (
                (columns[f, i] - a) ** 2 + (columns[f + 1, i] - b) ** 2
                + (columns[f + 2, i] - c) ** 2 + (columns[f + 3, i] - e) ** 2
            )  # fmt: skip
    for f in range(d - d % 4, d):
        a = point[f]
        for p in range(np.uintp(len(squares))):
            squares[p] += (columns[f, first + p] - a) ** 2


@quick
def mean_distances(columns: Floats, labels: Labels, grouped: Floats, sizes: Labels) -> Floats:
    """The silhouette's a and b for a block of rows. `grouped` is all of X, cluster by cluster."""
    n, done = len(labels), 0
    means, squares, totals = np.empty((2, n)), np.empty(n), np.empty(n)
    for p in range(n):
        means[1, p], totals[p] = np.inf, 0.0
    for j in range(len(sizes)):
        for i in range(done, done + sizes[j]):
            squares_from(grouped[i], columns, 0, squares)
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
def best_candidate(
    columns: Floats, weights: Floats, nearest: Floats, draws: Floats, outcomes: Floats
) -> int:
    """One round of greedy k-means++ on X's columns: return the chosen row, and lower `nearest`."""
    d, n = columns.shape
    running_total, total = outcomes[0], 0.0
    for i in range(n):
        total += weights[i] * nearest[i]
        running_total[i] = total
    candidates, costs = np.empty(len(draws), np.intp), np.empty(len(draws))
    points = np.empty((len(draws), d))
    for c in range(len(draws)):
        low, high = 0, n - 1
        while low < high:
            middle = (low + high) // 2
            if running_total[middle] > draws[c] * total:
                high = middle
            else:
                low = middle + 1
        candidates[c], costs[c] = low, 0.0
        for f in range(d):
            points[c, f] = columns[f, low]
    for start in range(0, n, BLOCK):
        so_far, weight = nearest[start : start + BLOCK], weights[start : start + BLOCK]
        for c in range(len(draws)):
            squares = outcomes[c, start : start + BLOCK]
            squares_from(points[c], columns, start, squares)
            cost = 0.0
            for p in range(len(squares)):
                cost += weight[p] * min(squares[p], so_far[p])
            costs[c] += cost
    best = 0
    for c in range(len(draws)):
        if costs[c] < costs[best] * (1 - SLACK):
            best = c
    for i in range(n):
        nearest[i] = min(nearest[i], outcomes[best, i])
    return candidates[best]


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
