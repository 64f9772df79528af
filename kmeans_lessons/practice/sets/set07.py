"""Exercises 07 · Are there clusters at all?"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

import kmeans_lessons as kl
from kmeans_lessons.display.evidence import draw_curve
from kmeans_lessons.inputs import Floats
from kmeans_lessons.practice.kinds import Function, Mistake, Value, Written, within

READY_MADE = ["kmeans_lessons.choosing", "kmeans_lessons.egs", "kmeans_lessons.gap"]
SPREAD = np.pi / np.sqrt(6)


def curves_and_errors(rng: Generator) -> Iterator[tuple]:
    """Steps and errors in hundredths, even and odd, so that no comparison is a tie."""
    for length in [3, 4, 4, 5, 5, 6, 8] * 4:
        steps, error = 2 * rng.integers(-2, 14, length), 2 * rng.integers(0, 6, length) + 1
        yield steps.cumsum() / 100, error / 100
    yield np.array([0.1, 0.4, 0.9]), np.full(3, 0.05)
    yield np.array([0.3, 0.2, 0.9]), np.full(3, 0.05)
    yield np.array([0.1, 0.2, 0.1]), np.array([0.01, 0.15, 0.01])


def pause(gap: Floats, allowance: Floats | float, otherwise: int | None = None) -> int | None:
    pauses = np.flatnonzero(np.diff(gap) <= allowance)
    return int(pauses[0]) + 1 if len(pauses) else otherwise


def first_pause(gap: Floats, error: Floats) -> int:
    return pause(gap, error[1:]) or len(gap)


def small_tables(rng: Generator) -> Iterator[tuple]:
    for d, k_max in [(1, 2), (2, 3), (3, 3)]:
        middles = rng.permutation(np.eye(3, d) * [12, 4, 6][:d]) + rng.uniform(20, 40, d)
        yield rng.normal(np.repeat(middles, 20, axis=0), 0.5).round(1), k_max


def in_the_box(X: Floats, rng: Generator) -> Floats:
    return rng.uniform(X.min(axis=0), X.max(axis=0), X.shape)


def gap_curve(
    X: Floats, k_max: int, noise: Callable = in_the_box, log: Callable = np.log, seed: int = 0
) -> Floats:
    """The gaps, or with other settings a slip on the way to them."""
    rng = np.random.default_rng(seed)
    tables = [X] + [noise(X, rng) for _ in range(50)]
    logs = log([[fit.cost for fit in kl.sweep(table, k_max, 3, rng, iter)] for table in tables])
    return logs[1:].mean(axis=0) - logs[0]


def cost_tables(rng: Generator) -> Iterator[tuple]:
    for references, k_max in [(2, 2), (2, 3), (3, 3), (4, 2), (10, 6)] * 2:
        costs = -np.sort(-rng.integers(2, 90, (1 + references, k_max))).astype(float)
        yield costs[0], costs[1:]


def egs(
    costs: Floats,
    reference_costs: Floats,
    gamma: float = np.euler_gamma,
    spread: float = SPREAD,
    sign: int = -1,
) -> Floats:
    top = np.log(reference_costs).mean(axis=0) + gamma + sign * np.log(costs)
    return top / (spread * np.sqrt(1 + 1 / len(reference_costs)))


def egs_from_ratios(costs: Floats, references: Floats) -> Floats:
    ratios = (references / costs).prod(axis=0) ** (1 / len(references))
    return (np.log(ratios) + 0.5772156649) * (6 / (1 + 1 / len(references))) ** 0.5 / np.pi


def shuffle_with_a_bug(X: Floats, seed: int) -> Floats:
    """A table with the same values in each column as X, but no link between the columns."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(X))
    columns = [X[order, j] for j in range(X.shape[1])]
    return np.column_stack(columns)


def linked_columns(rng: Generator) -> Iterator[tuple]:
    for n, d in [(14, 2), (14, 3), (20, 2), (30, 4)] * 2:
        yield np.arange(n)[:, None] + 100 * np.arange(d), int(rng.integers(1000))


def is_unlinked(got: Any, X: Floats, seed: int) -> Mistake | None:
    if np.shape(got) != X.shape:
        return Mistake("wrong shape", "The result should have the same shape as X.")
    if not np.array_equal(np.sort(got, axis=0), X):
        return Mistake("values changed", "Each column must keep its own values, once each.")
    orders = np.argsort(got, axis=0).T
    if any(np.array_equal(a, b) for a, b in combinations(orders, 2)):
        return Mistake(
            "still linked", "Two columns are in the same order, so they keep their link."
        )
    return None


def gap_of_blobs(centers: Floats) -> kl.Gap:
    X = np.random.default_rng(0).normal(np.repeat(centers, 40, axis=0))
    return kl.gap_statistic(X, k_max=6, random_state=0, progress=iter)


def hides_from_the_gap(answer: Any) -> Mistake | None:
    centers = np.array(answer, dtype=float)
    if centers.shape[1:] != (2,) or not 2 <= len(centers) <= 5 or not (abs(centers) <= 1000).all():
        return Mistake("wrong form", "Give 2 to 5 centres as [[x, y], ...], within ±1,000.")
    closest = min(np.linalg.norm(a - b) for a, b in combinations(centers, 2))
    if closest < 10:
        return Mistake(
            "too close", f"Two centres are only {closest:.1f} apart. Keep them 10 apart."
        )
    gap = gap_of_blobs(centers)
    if gap.k > 1:
        step, error = gap.gap[1] - gap.gap[0], gap.standard_error[1]
        story = (
            f"The step from 1 to 2 gains {step:.2f}, more than its standard error of {error:.2f}"
        )
        return Mistake("not fooled", f"{story}, so the rule climbs on to {gap.k}.")
    return None


def draw_gaps(ax: Axes, centers: Floats) -> None:
    gap = gap_of_blobs(centers)
    draw_curve(ax, gap.gap, gap.k, "gap", gap.standard_error)


EXERCISES = [
    Value(
        "one_gap",
        points=1,
        minutes=3,
        answer=np.log(4),
        same=within(0.011),
        mistakes=[
            Mistake("log of the mean", "Take the logarithms first, then their mean.", np.log(5)),
            Mistake("base 10", "Use natural logarithms, as `np.log` does.", np.log10(4)),
            Mistake("wrong sign", "Data that is tighter than noise has a gap above 0.", -np.log(4)),
            Mistake("no logarithms", "The gap compares the logarithms of the costs.", 80),
            Mistake("one decimal", "That is close. Give two decimals.", 1.4),
        ],
        hints=["Average log 40 and log 160. Then subtract the logarithm of the data's cost."],
    ),
    Function(
        "first_pause",
        points=2,
        minutes=7,
        solution=first_pause,
        inputs=curves_and_errors,
        forbid=READY_MADE,
        mistakes=[
            Mistake(
                "position for k",
                "You return a position in the array. Position 0 holds k = 1.",
                lambda gap, error: first_pause(gap, error) - 1,
            ),
            Mistake(
                "one step too far",
                "You take the step that was not worth taking. Stay before it.",
                lambda gap, error: min(first_pause(gap, error) + 1, len(gap)),
            ),
            Mistake(
                "errors ignored",
                "You climb while the gap rises at all. A rise must beat its standard error.",
                lambda gap, error: pause(gap, 0, len(gap)),
            ),
            Mistake(
                "wrong error",
                "You use the standard error where you stand. Use that of the k you would step to.",
                lambda gap, error: pause(gap, error[:-1], len(gap)),
            ),
            Mistake(
                "error added",
                "You climb on through a small fall. Check the sign of the standard error.",
                lambda gap, error: pause(gap, -error[1:], len(gap)),
            ),
            Mistake(
                "highest gap",
                "You return the peak. This rule stops at the first pause, even if a peak follows.",
                lambda gap, error: gap.argmax() + 1,
            ),
            *[
                Mistake(
                    "never pauses",
                    "When every step is worth taking, the answer is the last k.",
                    lambda gap, error, otherwise=otherwise: pause(gap, error[1:], otherwise),
                )
                for otherwise in (None, 1)
            ],
        ],
        also_right=[lambda gap, error: 1 + np.cumprod(gap[1:] - error[1:] > gap[:-1]).sum()],
        hints=[
            "At k, you are at `gap[k - 1]`. The next step is to `gap[k]`, with `error[k]`.",
            "Return from inside the loop at a pause. What should happen if the loop runs out?",
        ],
    ),
    Function(
        "gap_curve",
        points=4,
        minutes=12,
        solution=lambda X, k_max: gap_curve(X, k_max),
        inputs=small_tables,
        same=within(0.17),  # over five standard errors of the difference between two right answers
        seconds=20,
        forbid=READY_MADE,
        draw=lambda ax, gaps, *_: draw_curve(ax, np.array(gaps), None, "gap"),
        mistakes=[
            Mistake(
                "wrong sign",
                "You subtract the references from the data. Tight data should have a gap above 0.",
                lambda X, k_max: -gap_curve(X, k_max),
            ),
            Mistake(
                "unit box",
                "Your references lie between 0 and 1. They must fill the box that holds X.",
                partial(gap_curve, noise=lambda X, rng: rng.random(X.shape)),
            ),
            Mistake(
                "columns pooled",
                "Your box has the same range in every column. Each needs its own range.",
                partial(gap_curve, noise=lambda X, rng: rng.uniform(X.min(), X.max(), X.shape)),
            ),
            Mistake("base 10", "Use natural logarithms.", partial(gap_curve, log=np.log10)),
        ],
        also_right=[partial(gap_curve, seed=1)],
        hints=[
            "Write a helper that returns log W for k = 1 to `k_max`, for any table.",
            "`rng.uniform(low, high, X.shape)` accepts a `low` and a `high` for each column.",
            "Stack the 50 references' results as rows, and average down the columns.",
        ],
    ),
    Function(
        "egs",
        points=3,
        minutes=7,
        solution=lambda costs, reference_costs: egs(costs, reference_costs),
        inputs=cost_tables,
        same=within(0.002),
        forbid=READY_MADE,
        mistakes=[
            Mistake(
                "mean for rate",
                "You use L = W. A rate is one over a mean, so its logarithm has the other sign.",
                partial(egs, sign=1),
            ),
            Mistake(
                "sign of gamma",
                "The exponential's mean has −γ in it, and you are subtracting that mean.",
                partial(egs, gamma=-np.euler_gamma),
            ),
            Mistake("gamma left out", "Euler's constant is missing.", partial(egs, gamma=0)),
            Mistake(
                "variance for spread",
                "You divide by π²/6, the variance. Standardising divides by its square root.",
                partial(egs, spread=SPREAD**2),
            ),
            Mistake(
                "log of the mean",
                "You average the reference costs and then take the logarithm. Swap those steps.",
                lambda W, refs: egs(W, np.broadcast_to(refs.mean(axis=0), refs.shape)),
            ),
            Mistake(
                "B left out",
                "The factor √(1 + 1/B) is missing from your spread.",
                lambda W, refs: egs(W, refs) * np.sqrt(1 + 1 / len(refs)),
            ),
            Mistake(
                "missing brackets",
                "You multiply by √(1 + 1/B). It belongs under the line, with π/√6.",
                lambda W, refs: egs(W, refs) * (1 + 1 / len(refs)),
            ),
            Mistake(
                "wrong B",
                "B counts the reference sets, which are the rows. You counted the columns.",
                lambda W, refs: egs(W, refs) * np.sqrt((1 + 1 / len(refs)) / (1 + 1 / len(W))),
            ),
        ],
        also_right=[egs_from_ratios],
        hints=[
            "Standardising is (value − mean) / spread. The value is the mean of the logarithms.",
            "Write the top and the bottom of the fraction on separate lines. log(1/W) is −log W.",
        ],
    ),
    Function(
        "shuffled_reference",
        points=2,
        minutes=6,
        starter=shuffle_with_a_bug,
        solution=lambda X, seed: np.random.default_rng(seed).permuted(X, axis=0),
        inputs=linked_columns,
        rule=is_unlinked,
        caught={
            "values changed": lambda X, seed: np.random.default_rng(seed).permuted(X, axis=1),
            "still linked": lambda X, seed: X[::-1],
        },
        also_right=[
            lambda X, seed: np.array(list(map(np.random.default_rng(seed).permutation, X.T))).T
        ],
        hints=[
            "Plot a table before and after. Has any point moved?",
            "How many different orders does the function draw? How many does it need?",
            "Make one generator, and draw from it for each column. A new one with the same seed "
            "would repeat the same order.",
        ],
    ),
    Value(
        "telling_feature",
        points=2,
        minutes=7,
        answer="flipper_length_mm",
        mistakes=[
            Mistake(
                "gaps compared across tables",
                "Its gap is the highest, but is highest at k = 1. Ask what each curve's rule says.",
                "bill_length_mm",
            ),
            Mistake(
                "largest numbers",
                "Mass would decide a clustering of the raw table. Test each column on its own.",
                "body_mass_g",
            ),
            *[
                Mistake("short name", "Spell it as it is in `measurements.columns`.", name)
                for name in ("flipper", "flipper length", "flipper_length")
            ],
        ],
        hints=["`measurements[[name]]`, with two pairs of brackets, is a table of one column."],
    ),
    Value(
        "hidden_blobs",
        points=3,
        minutes=10,
        rule=hides_from_the_gap,
        draw=draw_gaps,
        answer=[[0, 0], [10, 0], [20, 0]],
        also_right=[[[0, 0], [20, 0], [0, 20], [20, 20], [10, 10]]],
        caught={
            "not fooled": [[0, 0], [20, 0]],
            "too close": [[0, 0], [1, 0]],
            "wrong form": [1, 2],
        },
        hints=[
            "The rule says 1 if the step from one centre to two helps no more than on noise.",
            "Two centres cut an even line's cost to a quarter. Which blobs are awkward to halve?",
            "Put a blob just where the border between two centres would like to be.",
        ],
    ),
    Written(
        "fair_trial",
        minutes=8,
        rubric=[
            (1, "Asks what the 95% measures, and against which known answers."),
            (1, "Proposes many tables with known k, varied, and including some with no clusters."),
            (1, "Compares with existing methods on the same tables, not used to tune the new one."),
            (1, "Checks that the answer does not follow k_max, or the seed."),
        ],
        hints=[
            "A method that always says 3 is perfect on some collections of tables. Which?",
            "Recall how each reading of EGS was caught out in the lesson.",
        ],
    ),
]
