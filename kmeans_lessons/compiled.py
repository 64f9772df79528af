"""The inner loops of `accelerated.py`: plain Python that Numba turns into machine code.

Each is compiled at its first call, kept on disk, and lets other threads run while it works.
"""

import numpy as np
from numba import njit

from .inputs import Floats, Labels

exact = njit(cache=True, nogil=True, error_model="numpy")
quick = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})

BLOCK = 256  # rows handled together: few enough to stay in the processor's cache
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
def loosen(before: Floats, centers: Floats, labels: Labels, upper: Floats, lower: Floats) -> Labels:
    """Widen the bounds by how far the centres moved, and list the rows whose bounds now meet."""
    k = len(centers)
    moved, others_moved, gap = np.empty(k), np.empty(k), np.empty(k)
    for j in range(k):
        moved[j] = distance(before[j], centers[j]) * (1 + SLACK)
    for j in range(k):
        others_moved[j], gap[j] = 0.0, np.inf
        for other in range(k):
            if other != j:
                others_moved[j] = max(others_moved[j], moved[other])
                gap[j] = min(gap[j], distance(centers[j], centers[other]) * (1 - SLACK))
    rows, count = np.empty(len(labels), np.intp), 0
    for i in range(len(labels)):
        j = np.uintp(labels[i])
        upper[i] += moved[j]
        lower[i] = max(lower[i] - others_moved[j], gap[j] - upper[i])
        rows[count] = i
        count += upper[i] >= lower[i]
    return rows[:count]


@quick
def centered(X: Floats, rows: Labels, origin: Floats) -> tuple[Floats, Floats]:
    """These rows of X as seen from `origin`, and their squared lengths."""
    table, squares = np.empty((len(rows), len(origin))), np.empty(len(rows))
    for p in range(len(rows)):
        i, total = np.uintp(rows[p]), 0.0
        for f in range(len(origin)):
            table[p, f] = X[i, f] - origin[f]
            total += table[p, f] ** 2
        squares[p] = total
    return table, squares


@quick
def measure(
    X: Floats, rows: Labels, centers: Floats, origin: Floats,
    labels: Labels, upper: Floats, lower: Floats,
) -> int:  # fmt: skip
    """Give these rows new labels and bounds, and count those that are too close to call.

    |x - c|² = |x|² - 2 x·c + |c|², so one matrix product measures a whole block of rows.
    """
    every = np.empty(len(centers), np.intp)
    for j in range(len(centers)):
        every[j] = j
    centers, center_squares = centered(centers, every, origin)
    nearest, first, second = np.empty(BLOCK, np.intp), np.empty(BLOCK), np.empty(BLOCK)
    undecided = 0
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        points, squares = centered(X, block, origin)
        products = np.dot(centers, points.T)
        for p in range(len(block)):
            nearest[p], first[p], second[p] = 0, np.inf, np.inf
        for j in range(len(centers)):
            for p in range(len(block)):
                square = squares[p] - 2 * products[j, p] + center_squares[j]
                nearest[p] = j if square < first[p] else nearest[p]
                second[p] = min(second[p], max(first[p], square))
                first[p] = min(first[p], square)
        for p in range(len(block)):
            error = SLACK * squares[p] + 1e-300
            first[p] = np.sqrt(first[p] * (1 + SLACK) + error)
            second[p] = np.sqrt(max(second[p] * (1 - SLACK) - error, 0.0))
        for p in range(len(block)):
            i = block[p]
            labels[i], upper[i], lower[i] = nearest[p], first[p], second[p]
            if first[p] >= second[p]:
                labels[i], upper[i] = UNDECIDED, np.inf
                undecided += 1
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
    for c in range(len(draws)):
        low, high = 0, n - 1
        while low < high:
            middle = (low + high) // 2
            if running_total[middle] > draws[c] * total:
                high = middle
            else:
                low = middle + 1
        candidates[c], costs[c] = low, 0.0
    for start in range(0, n, BLOCK):
        so_far, weight = nearest[start : start + BLOCK], weights[start : start + BLOCK]
        for c in range(len(draws)):
            squares = outcomes[c, start : start + BLOCK]
            for p in range(len(squares)):
                squares[p] = 0.0
            for f in range(d):
                column, value = columns[f, start : start + BLOCK], columns[f, candidates[c]]
                for p in range(len(squares)):
                    squares[p] += (column[p] - value) ** 2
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
