"""Exercises 12 · Customer segments."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.inputs import Floats, Labels
from kmeans_lessons.practice.kinds import Function, Mistake, Value, Written, within


def order_books(rng: Generator) -> Iterator[tuple]:
    """Everyone has a purchase before today; some have refunds, repeats and later orders too."""
    for people, extra in [(1, 2)] * 5 + [(2, 4)] * 5 + [(3, 9)] * 5 + [(6, 40)] * 3:
        who = np.r_[:people, rng.integers(people, size=extra)]
        days = np.r_[rng.integers(1, 6, people), rng.integers(1, 9, extra)]
        amounts = np.r_[rng.integers(5, 10, people), rng.choice([-2, 1, 3, 4], extra)] * 10
        order = np.argsort(days, kind="stable")
        yield who[order], days[order], amounts[order], 7


def rfm_rows(
    who: Labels,
    days: NDArray,
    amounts: NDArray,
    today: int,
    peek: int = 0,
    distinct: bool = True,
    refunds: str = "net",
    last: Callable = max,
) -> list[list]:
    rows = []
    for person in range(who.max() + 1):
        known = (who == person) & (days < today + peek)
        bought = known if refunds == "orders" else known & (amounts > 0)
        frequency = len(set(days[bought])) if distinct else bought.sum()
        money = amounts[bought if refunds == "ignored" else known].sum()
        rows.append([today - last(days[bought]), frequency, money])
    return rows


def rfm_by_tally(who: Labels, days: NDArray, amounts: NDArray, today: int) -> list[tuple]:
    visits: dict[int, set[int]] = {person: set() for person in who}
    money = np.zeros(who.max() + 1)
    for person, day, amount in zip(who, days, amounts, strict=True):
        money[person] += amount * (day < today)
        visits[person] |= {day} if day < today and amount > 0 else set()
    return [(today - max(visits[p]), len(visits[p]), money[p]) for p in sorted(visits)]


def skewed(rng: Generator, n: int, d: int) -> Floats:
    while True:
        table = np.ceil(rng.lognormal(2, 1, (n, d)))
        if np.ptp(table, axis=0).all():
            return table


def centers_and_customers(rng: Generator) -> Iterator[tuple]:
    for n, d, k in [(2, 1, 1)] * 4 + [(3, 2, 2)] * 4 + [(12, 3, 4)] * 4:
        yield rng.normal(size=(k, d)).round(1), skewed(rng, n, d)


def unscaled(centers: Floats, table: Floats, ddof: int = 0) -> Floats:
    return centers * table.std(axis=0, ddof=ddof) + table.mean(axis=0)


def scaled_like(reference: Floats, table: Floats) -> Floats:
    return (table - reference.mean(axis=0)) / reference.std(axis=0)


def newcomers(rng: Generator) -> Iterator[tuple]:
    for n, d, k in [(3, 1, 2)] * 5 + [(4, 2, 2)] * 5 + [(20, 3, 4)] * 6:
        yield 2 * skewed(rng, n, d), skewed(rng, n + 2, d), rng.normal(size=(k, d)).round(3)


def place_with_a_bug(new: Floats, old: Floats, centers: Floats) -> Labels:
    """The segment of each new customer. The centres were fitted to `old`, prepared."""
    logs = np.log(new)
    prepared = (logs - logs.mean(axis=0)) / logs.std(axis=0)
    return kl.assign(prepared, centers)


def place(
    new: Floats, old: Floats, centers: Floats, pooled: bool = False, log: Callable = np.log
) -> Labels:
    reference = np.vstack([old, new]) if pooled else old
    return kl.assign(scaled_like(log(reference), log(new)), centers)


def place_by_ratios(new: Floats, old: Floats, centers: Floats) -> Labels:
    middle = np.exp(np.log(old).mean(axis=0))
    return kl.assign(np.log(new / middle) / np.log(old).std(axis=0), centers)


def two_dates(rng: Generator) -> Iterator[tuple]:
    """Every segment has members at first; one may be empty later."""
    for n, k in [(3, 2)] * 4 + [(6, 2)] * 4 + [(7, 3)] * 4 + [(50, 4)] * 3:
        yield rng.permutation(np.r_[:k, rng.integers(k, size=n - k)]), rng.integers(k, size=n), k


def moves(before: Labels, after: Labels, k: int) -> NDArray:
    return np.array([np.bincount(after[before == j], minlength=k) for j in range(k)])


def shares_of(counts: NDArray, axis: int | None) -> Floats:
    return counts / np.maximum(counts.sum(axis=axis, keepdims=True), 1)


def campaigns(rng: Generator) -> Iterator[tuple]:
    """The best segment is never tied, and a budget may end inside a segment or exceed them all."""
    for k in [2] * 6 + [3] * 6 + [5] * 6:
        sizes = rng.choice(np.arange(1, 10), k, replace=False) * 10
        gains = rng.choice([-3, -2, -1, 1, 2, 3, 4, 6], k, replace=False)
        yield sizes, gains + 2, 2, int(rng.integers(1, sizes.sum() // 8)) * 10


def letters(
    sizes: NDArray,
    gains: NDArray,
    cost: int,
    budget: int,
    rank: NDArray | None = None,
    whole: bool = False,
    thrifty: bool = True,
) -> NDArray:
    sent = np.zeros(len(sizes), int)
    for j in np.argsort(-(gains if rank is None else rank), kind="stable"):
        room = min(sizes[j], budget - sent.sum())
        if (gains[j] > cost or not thrifty) and (room == sizes[j] or not whole):
            sent[j] = room
    return sent


def letters_one_by_one(sizes: NDArray, gains: NDArray, cost: int, budget: int) -> list[int]:
    people = np.repeat(np.arange(len(sizes)), sizes * (gains > cost))
    chosen = sorted(people.tolist(), key=lambda j: gains[j], reverse=True)[:budget]
    return [chosen.count(j) for j in range(len(sizes))]


def one_timers(count: str = "nunique", of_people: bool = False) -> float:
    orders = data.purchases().query("amount_usd > 0")
    past, future = orders[orders.date.dt.year == 1997], orders[orders.date.dt.year == 1998]
    once = past.groupby("customer").date.agg(count).loc[lambda n: n == 1].index
    if of_people:
        return 100 * once.isin(future.customer).mean()
    return 100 * future.amount_usd[future.customer.isin(once)].sum() / future.amount_usd.sum()


EXERCISES = [
    Value(
        "one_history",
        points=1,
        minutes=3,
        answer=[30, 2, 75],
        mistakes=[
            Mistake("used the future", "Day 104 has not happened yet.", [-4, 3, 125]),
            Mistake("used the future", "Day 104 has not happened yet.", [30, 2, 125]),
            Mistake("counted rows", "Two orders on one day count as one day.", [30, 3, 75]),
            Mistake("refund as an order", "A refund changes only the money.", [15, 3, 75]),
            Mistake("refund as an order", "A refund changes only the money.", [15, 2, 75]),
            Mistake("refund ignored", "The shop gave 25 of those dollars back.", [30, 2, 100]),
            Mistake("day, not age", "Recency is how long ago that day was.", [70, 2, 75]),
        ],
        hints=["Cross out what the shop cannot know on day 100. Then mark the real orders."],
    ),
    Function(
        "rfm_table",
        points=3,
        minutes=10,
        solution=rfm_rows,
        inputs=order_books,
        mistakes=[
            Mistake(
                "used the future", "Drop the rows from today on first.", partial(rfm_rows, peek=9)
            ),
            Mistake("used today", "Today's own rows are not yet known.", partial(rfm_rows, peek=1)),
            Mistake(
                "counted rows",
                "Count different days, not orders.",
                partial(rfm_rows, distinct=False),
            ),
            Mistake(
                "refund as an order",
                "A refund changes only the money.",
                partial(rfm_rows, refunds="orders"),
            ),
            Mistake(
                "refund ignored",
                "Refunds must come off the money.",
                partial(rfm_rows, refunds="ignored"),
            ),
            Mistake(
                "first order", "Recency runs from the latest order.", partial(rfm_rows, last=min)
            ),
        ],
        also_right=[rfm_by_tally],
        hints=[
            "Loop over the customers. `(who == person) & (days < today)` marks one's known rows.",
            "You need two masks: the known rows for money, and those with a positive amount too.",
        ],
    ),
    Function(
        "original_units",
        points=2,
        minutes=6,
        solution=lambda centers, customers: np.exp(unscaled(centers, np.log(customers))),
        inputs=centers_and_customers,
        mistakes=[
            Mistake(
                "still logs",
                "You undid the scaling. Now undo the log.",
                lambda c, t: unscaled(c, np.log(t)),
            ),
            Mistake(
                "still scaled", "Undo the standardising before the log.", lambda c, t: np.exp(c)
            ),
            Mistake("wrong statistics", "The mean and deviation were those of the logs.", unscaled),
            Mistake(
                "undone in the wrong order",
                "The standardising came last, so undo it first, with the statistics of the logs.",
                lambda c, t: unscaled(np.exp(c), t),
            ),
            Mistake(
                "columns pooled",
                "Each column has its own mean and deviation. Use `axis=0`.",
                lambda c, t: np.exp(c * np.log(t).std() + np.log(t).mean()),
            ),
            Mistake(
                "sample deviation",
                "`StandardScaler` divides by n, as `np.std` does.",
                lambda c, t: np.exp(unscaled(c, np.log(t), 1)),
            ),
        ],
        also_right=[
            lambda c, t: t.prod(axis=0) ** (1 / len(t)) * np.exp(np.log(t).std(axis=0)) ** c
        ],
        hints=[
            "Undo the last step first, as with shoes and socks.",
            "Going in, z = (log(x) - m) / s, where m and s belong to a column of logs. Solve for "
            "x.",
        ],
    ),
    Function(
        "place_newcomers",
        points=2,
        minutes=6,
        solution=place,
        starter=place_with_a_bug,
        inputs=newcomers,
        mistakes=[
            Mistake(
                "scale still moves",
                "The newcomers still help to set the scale. Only `old` may.",
                partial(place, pooled=True),
            ),
            Mistake(
                "half mended",
                "The mean now comes from `old`. So must the deviation.",
                lambda new, old, centers: kl.assign(
                    (np.log(new) - np.log(old).mean(axis=0)) / np.log(new).std(axis=0), centers
                ),
            ),
            Mistake(
                "no logs",
                "The centres live among standardised logs.",
                partial(place, log=np.asarray),
            ),
            Mistake(
                "logs on one side",
                "Take the mean and deviation of the logs of `old`.",
                lambda new, old, centers: kl.assign(scaled_like(old, np.log(new)), centers),
            ),
        ],
        also_right=[place_by_ratios],
        hints=[
            "Which argument does the function never use?",
            "Double every newcomer's numbers. What happens to `prepared`? What should?",
        ],
    ),
    Function(
        "migration",
        points=2,
        minutes=7,
        solution=lambda before, after, k: shares_of(moves(before, after, k), 1),
        inputs=two_dates,
        mistakes=[
            Mistake("counts", "Turn each row of counts into shares.", moves),
            Mistake(
                "share of everyone",
                "Each row must add up to 1, not the whole table.",
                lambda *a: shares_of(moves(*a), None),
            ),
            Mistake(
                "share of arrivals",
                "Divide by the size of the segment that people left.",
                lambda *a: shares_of(moves(*a), 0),
            ),
            Mistake(
                "transposed",
                "A row is where people were before.",
                lambda *a: shares_of(moves(*a), 1).T,
            ),
            Mistake(
                "divided along the wrong axis",
                "Your totals are right, but NumPy spread them across the columns. Use "
                "`keepdims=True`.",
                lambda *a: moves(*a) / moves(*a).sum(axis=1),
            ),
        ],
        also_right=[
            lambda b, a, k: [[np.mean(a[b == i] == j) for j in range(k)] for i in range(k)]
        ],
        hints=["`after[before == i]` is where the members of segment `i` went."],
    ),
    Value(
        "one_timer_share",
        points=2,
        minutes=10,
        answer=one_timers,
        same=within(0.011),
        mistakes=[
            Mistake(
                "counted rows",
                "Some ordered twice on their one day. Count different days.",
                lambda: one_timers("size"),
            ),
            Mistake(
                "share of people",
                "That is how many came back. We want their share of the dollars.",
                lambda: one_timers(of_people=True),
            ),
            Mistake("rounded", "Give two decimal places.", lambda: round(one_timers(), 1)),
            Mistake("fraction", "Give a percentage, from 0 to 100.", lambda: one_timers() / 100),
        ],
        hints=[
            '`past.groupby("customer")["date"].nunique()` counts each customer\'s days.',
            '`future["customer"].isin(some_ids)` marks the later orders of those customers.',
        ],
    ),
    Function(
        "plan_mailing",
        points=3,
        minutes=10,
        solution=letters,
        inputs=campaigns,
        mistakes=[
            Mistake(
                "spent it all",
                "A catalogue that gains less than it costs is better not sent.",
                partial(letters, thrifty=False),
            ),
            Mistake(
                "whole segments only",
                "Part of a good segment is better than none of it.",
                partial(letters, whole=True),
            ),
            Mistake(
                "ranked by total",
                "Each catalogue goes to one person, so rank by the gain for each.",
                lambda s, g, c, b: letters(s, g, c, b, rank=s * g),
            ),
            Mistake(
                "unranked",
                "Serve the segment with the highest gain first.",
                lambda s, g, c, b: letters(s, g, c, b, rank=-np.arange(len(s))),
            ),
        ],
        also_right=[letters_one_by_one],
        hints=[
            "If you had just one catalogue, who would get it? Would anyone, always?",
            "Visit the segments in the order `np.argsort(-gains)`, keeping count of what is left.",
        ],
    ),
    Written(
        "thank_you_card",
        minutes=8,
        rubric=[
            (
                1,
                "Says that people picked for an unusually high year tend to spend less in the "
                "next, card or no card (luck does not repeat, and some customers leave).",
            ),
            (
                1,
                "Says that the other segments are no fair comparison, since they were picked for "
                "low spending, which can mostly only rise.",
            ),
            (
                1,
                "Proposes giving the card to a random part of the regulars, and comparing the "
                "two parts over the same months.",
            ),
        ],
        hints=["Picture customers whose spending is pure luck each year. Who would be a regular?"],
    ),
]
