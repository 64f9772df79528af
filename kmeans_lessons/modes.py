"""k-modes: Lloyd's loop for categories, counting mismatches and taking the commonest value.

The loop runs on numbers that stand for the categories (see `categories.py`).
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .categories import as_table, categories_of, decode, encode
from .fit import Clustering, best_of, finish, starts
from .inputs import Floats, Labels, Seed, as_k
from .lloyd import lloyd_steps


def mismatches(X: Floats, centers: Floats) -> Floats:
    """The n x k table of how many columns each row and each centre disagree in."""
    return np.column_stack([(center != X).sum(axis=1) for center in centers])


def assign_mismatches(X: Floats, centers: Floats) -> Labels:
    """Label each row with the centre that it disagrees with least."""
    return mismatches(X, centers).argmin(axis=1)


def update_modes(X: Floats, labels: Labels, k: int) -> Floats:
    """Give each centre its cluster's commonest code in each column; the lowest, in a tie."""
    clusters = (X[labels == j].astype(np.intp) for j in range(k))
    return np.array([[np.bincount(codes).argmax() for codes in rows.T] for rows in clusters], float)


def mismatch_cost(X: Floats, labels: Labels, centers: Floats) -> float:
    """The number of cells in which a row disagrees with its centre."""
    return float((centers[labels] != X).sum())


def kmodes(
    X: ArrayLike,
    k: int,
    init: str | ArrayLike = "k-means++",
    n_init: int = 10,
    max_iter: int = 300,
    random_state: Seed = None,
) -> Clustering:
    """Group rows of categories around k modes. "Missing" is one more category, shown as None."""
    table = as_table(X)
    categories = categories_of(table)
    X = encode(table, categories)
    if not isinstance(init, str):
        init = encode(as_table(init, "init"), categories)
    in_order = X[np.lexsort(X.T)]  # so that shuffling the rows changes nothing
    fit = best_of(
        finish(lloyd_steps(X, start(), assign_mismatches, update_modes, mismatch_cost, max_iter))
        for start in starts(in_order, as_k(k, X), init, n_init, random_state, distances=mismatches)
    )
    return replace(fit, centers=decode(fit.centers, categories))
