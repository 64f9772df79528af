# %% [markdown]
# # Exercises 12 · Customer segments
#
# You will build the table, carry centres back into dollars, follow customers from one segment to
# another, and spend a budget. These go with [lesson 12](../notebooks/12-customer-segments.ipynb).
# Each stands alone, and all but one need only NumPy.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="one_history"
# ## One customer, by hand
#
# It is the morning of day 100. Give this customer's `[recency, frequency, money]`, by the lesson's
# rules, as the shop would have known them then. A negative amount is a refund.
#
# | day | 12 | 70 | 70 | 85 | 104 |
# |---|--:|--:|--:|--:|--:|
# | amount | 40 | 35 | 25 | −25 | 50 |

# %% tags=["answer"]
### BEGIN SOLUTION
one_history = [30, 2, 75]
### END SOLUTION

# %% [markdown] tags=["solution"]
# Day 104 is in the future, so it goes first. The orders fell on days 12 and 70: two days, the
# later one 30 days ago. The refund comes off the money, 40 + 35 + 25 − 25, but sending something
# back is not a sign of wanting more, so it leaves the other two alone.

# %% [markdown] exercise="rfm_table"
# ## Everyone at once
#
# `who`, `days` and `amounts` are arrays of whole numbers, with an entry for each order or refund.
# The customers are numbered from 0, and each has an order before `today`. Return a table with one
# row of recency, frequency and money for each customer, in order. Use only the days before `today`,
# and drop nobody.


# %% tags=["answer"]
def rfm_table(who, days, amounts, today):
    """A row of [recency, frequency, money] for each customer."""
    ### BEGIN SOLUTION
    rows = []
    for person in np.unique(who):
        known = (who == person) & (days < today)
        order_days = np.unique(days[known & (amounts > 0)])
        rows.append([today - order_days[-1], len(order_days), amounts[known].sum()])
    return np.array(rows)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# `np.unique` sorts the days and drops repeats, which gives frequency and recency together. This
# loop reads every order once for each customer, which is fine here. `groupby` reads them once in
# all, and that is why the lesson used it for 23,570 people.

# %% [markdown] exercise="original_units"
# ## A centre in dollars
#
# The array `customers` was prepared by taking natural logs and then standardising each column, and
# k-means found `centers` in that prepared space. Return the centres in the original units.


# %% tags=["answer"]
def original_units(centers, customers):
    """The centres, in the units of the columns of `customers`."""
    ### BEGIN SOLUTION
    logs = np.log(customers)
    return np.exp(centers * logs.std(axis=0) + logs.mean(axis=0))
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The steps are undone in reverse order. Beware of what comes out. For two people who spent 10 and
# 1,000 dollars, the centre comes back as 100, their *geometric* mean, and not as 505. It describes
# a typical member, but multiplying it by the size of the segment understates the takings.

# %% [markdown] exercise="place_newcomers"
# ## Find the bug
#
# Each month the shop puts its new customers into the existing segments. December's newcomers spent
# twice as much as November's, yet this function put just as many in the bottom segment. Mend it.


# %% tags=["answer"]
### BEGIN SOLUTION
def place_newcomers(new, old, centers):
    """The segment of each new customer. The centres were fitted to `old`, prepared."""
    ruler = np.log(old)
    prepared = (np.log(new) - ruler.mean(axis=0)) / ruler.std(axis=0)
    return kl.assign(prepared, centers)


### END SOLUTION

# %% [markdown] tags=["solution"]
# The newcomers were standardised among themselves, so every batch had a mean of 0, however rich.
# The means and deviations are part of the model, as much as the centres are. A scikit-learn
# pipeline remembers them in `fit` and reuses them in `predict`.

# %% [markdown] exercise="migration"
# ## Who moves where?
#
# `before` and `after` hold the same customers' segments, six months apart, by the same centres.
# Return a $k \times k$ table whose entry in row $i$ and column $j$ is the share, from 0 to 1, of
# the people who were in segment $i$ that are now in segment $j$. No segment was empty before.


# %% tags=["answer"]
def migration(before, after, k):
    """Row i says where the members of segment i went."""
    ### BEGIN SOLUTION
    counts = np.zeros((k, k))
    for origin, destination in zip(before, after, strict=True):
        counts[origin, destination] += 1
    return counts / counts.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The diagonal is the share who stayed. "By the same centres" matters: had we run k-means afresh,
# the label numbers would be shuffled and the borders moved, and the table would show people
# migrating who had not changed at all.

# %% [markdown] exercise="one_timer_share"
# ## Can we forget the one-timers?
#
# More than half of CDNOW's customers ordered on exactly one day in 1997, and few came back. What
# **percentage** of the dollars in `future` came from them? Give at least two decimal places.

# %% tags=["answer"]
orders = data.purchases().query("amount_usd > 0")
past = orders[orders["date"] < "1998-01-01"]
future = orders[orders["date"] >= "1998-01-01"]
### BEGIN SOLUTION
order_days = past.groupby("customer")["date"].nunique()
theirs = future["customer"].isin(order_days.index[order_days == 1])
one_timer_share = 100 * future["amount_usd"][theirs].sum() / future["amount_usd"].sum()
print(f"{one_timer_share:.2f}% of the dollars, from {(order_days == 1).sum():,} people")
### END SOLUTION

# %% [markdown] tags=["solution"]
# Each is worth little, but there are so many that together they matter. A segment can be too poor
# for a catalogue that costs a dollar a head, and still well worth an email, or a better home page,
# whose cost does not grow with its size.

# %% [markdown] exercise="plan_mailing"
# ## Spend the budget
#
# An experiment has shown that a catalogue to someone in segment $j$ brings in `gains[j]` extra
# dollars. Each costs `cost` dollars to send, you may send at most `budget` of them, and nobody gets
# two. Segment $j$ has `sizes[j]` people. Return how many to send to each segment, for the greatest
# profit. No two gains are equal, and none equals the cost.


# %% tags=["answer"]
def plan_mailing(sizes, gains, cost, budget):
    """The number of catalogues for each segment, in the order of `sizes`."""
    ### BEGIN SOLUTION
    plan = np.zeros(len(sizes), dtype=int)
    for j in np.argsort(gains)[::-1]:
        if gains[j] > cost:
            plan[j] = min(sizes[j], budget - plan.sum())
    return plan
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Greed is right here. If a catalogue goes to someone while a person with a higher gain has none,
# moving it raises the profit, so the best plan fills segments from the top. It stops when the
# catalogues run out, or when the next would lose money: a budget is a limit, not a target.

# %% [markdown] exercise="thank_you_card"
# ## The card that drove them away
#
# In January a shop sent a thank-you card to all its regulars. That year they spent 30% less than
# the year before, while the bottom segment, who got no card, spent a little more. The manager wants
# to stop sending cards. In a short paragraph, explain what else could cause both changes, and how
# you would find out what the card really does.

# %% [markdown] tags=["answer"]
# The regulars were chosen because they had a high year. Part of any high year is luck, such as a
# new stereo, which does not repeat, and some people drift away. So their spending would have fallen
# with no card at all. This is called regression to the mean. The bottom segment was chosen for a
# low year, and has more room to rise than to fall, so it is no fair comparison. To learn what the
# card does, send it to a random half of the regulars, and compare the halves over the same months.
