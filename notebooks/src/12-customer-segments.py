# %% [markdown]
# # 12 · Customer segments
#
# **You have 23,570 customers and can afford 2,500 catalogues. Who gets one?**
#
# It is New Year's Day 1998 at CDNOW, an online music shop. These are its real orders, from people
# who first bought there in early 1997. We also have the next six months, and we will keep them
# hidden until we have made up our minds.

# %%
import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display.lessons import customer_segments as show
from kmeans_lessons.estimators import KMeans

purchases = data.purchases().rename(columns={"amount_usd": "amount"})
today = pd.Timestamp("1998-01-01")
show.timelines(purchases, today)

# %% [markdown]
# **In this lesson you will**
#
# - turn a list of orders into a table that k-means can use;
# - see what a long tail does to clusters, and cure it;
# - describe, name and test four segments;
# - check them against the future, and make a recommendation.
#
# *Before this:* [05 · Scaling and scikit-learn](05-scaling-and-scikit-learn.ipynb),
# [06 · Choosing k](06-choosing-k.ipynb) and
# [07 · Are there clusters at all?](07-are-there-clusters.ipynb) *Time:* about 55 minutes.

# %% [markdown]
# ## One row for each customer
#
# A **segment** is a group of customers whom you mean to treat alike. But k-means groups rows, and
# our rows are orders. Here are customer 4's.

# %%
purchases[purchases["customer"] == 4]

# %% [markdown]
# We must boil each history down to a few numbers. Shops have long used three, known as **RFM**:
#
# - **recency**: the days since the last order, so that smaller is better;
# - **frequency**: the number of days with an order;
# - **money**: the total spent, less any refunds. A refund does not count as an order.
#
# > **Predict.** Work out all three for customer 4, as of 1 January 1998.

# %% [markdown]
# In pandas, `groupby("customer")` splits a table into a small table for each customer. Whatever you
# ask next, such as `max` or `sum`, is answered once for each.


# %%
def rfm(purchases, today):
    """Recency, frequency and money, from what was known before today."""
    past = purchases[purchases["date"] < today]
    days = past[past["amount"] > 0].groupby("customer")["date"]  # a refund is not an order
    money = past.groupby("customer")["amount"].sum().round(2)
    table = {"recency": (today - days.max()).dt.days, "frequency": days.nunique(), "money": money}
    return pd.DataFrame(table).query("money > 0").astype({"recency": int, "frequency": int})


customers = rfm(purchases, today)
customers.head(5)

# %% [markdown]
# Customer 4 was last seen 20 days ago, ordered on 4 days, and spent 100.50 dollars. The last line
# of `rfm` drops the 68 people who paid nothing, which leaves 23,502.
#
# We have just made the biggest decision of the lesson. Two customers are now "alike" if these three
# numbers are alike. k-means will never know who loves jazz.

# %% [markdown]
# ## The long tail
#
# > **Predict.** The average customer spent 86 dollars. What share of customers spent less than
# > that: about half?

# %%
money = customers["money"]
print(f"below the mean: {(money < money.mean()).mean():.0%}")
print(f"median: {money.median():,.0f}   mean: {money.mean():,.0f}   most: {money.max():,.0f}")
show.tails(customers)

# %% [markdown]
# Three in four are below average. A column like this is **skewed**: a crowd at one end, and a long
# thin tail. The people in the tail are no mistake. They are the shop's best customers.
#
# In dollars, the step from 10 to 100 is the same as the step from 5,000 to 5,090. To a shopkeeper
# the first is a different kind of customer, and the second is nothing. What matters is the ratio,
# and a **logarithm** turns equal ratios into equal steps.

# %%
print(np.log([10, 100, 1000]).round(2), "steps:", np.diff(np.log([10, 100, 1000])).round(2))

# %% [markdown]
# > **Try it.** Keep $k = 4$, and go through the three ways of preparing the numbers. How many
# > people are in the smallest segment each time? Does standardising cure the tail?

# %%
show.recipes(customers)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# With the numbers as they are, k-means spends a whole segment on 6 people, and lumps 16,704 into
# another. Standardising hardly helps: now it is 22 people. It shrinks a whole column by one factor,
# so the tail is as long as ever beside the crowd. After the log, the smallest segment has 2,602.
#
# </details>
#
# So we take logs, and then standardise. Label numbers mean nothing, so we also renumber the
# segments, from the lowest median spend to the highest.


# %%
def prepare(customers):
    """Logs first, so that the tail does not set the scale."""
    return StandardScaler().fit_transform(np.log(customers))


def segment(customers, k):
    """Each customer's segment. Segment 0 spends the least."""
    labels = KMeans(k, random_state=0).fit_predict(prepare(customers))
    typical_spend = customers["money"].groupby(labels).median()
    new_numbers = typical_spend.rank(method="first").to_numpy(int) - 1  # ranks start at 1
    return new_numbers[labels]


# %% [markdown]
# ## How many segments?
#
# Ask the evidence first.

# %%
print(kl.choose_k(prepare(customers), random_state=0).verdict.replace(". ", ".\n"))

# %% [markdown]
# The judges are far apart, and the scatter plot above shows why. Apart from the block of people who
# came early in the year and never again, this is one smooth cloud. There are no tribes of customers
# waiting to be found.
#
# That does not make segments useless. Nobody thinks that people come in four sizes, yet shirts do.
# We are cutting a cloud into pieces that a shop can act on, so $k$ is partly a business decision.
# Say that the shop can run four different campaigns.

# %% [markdown]
# ## Who are they?
#
# A centre such as (−2.3, 1.8, 1.5), in standardised logs, means nothing to the people who must use
# it. A **profile** describes each segment in the original units. Here the dot is the median, and
# the bar covers the middle half of the segment.

# %%
segments = segment(customers, k=4)
show.profiles(customers, segments)

# %% [markdown]
# > **Predict.** Give each segment a name of two or three words before you read ours. Which two
# > would you find hardest to treat differently?

# %% [markdown]
# A good name says what people did, and claims nothing that the table cannot know. "Bargain hunters"
# would be fiction: we never saw a discount. Put your own names in this cell.

# %%
names = np.array(["one small order", "one larger order", "occasional", "regulars"])
summary = customers.groupby(names[segments])["money"].agg(people="size", money="sum").loc[names]
(100 * summary / summary.sum()).round().astype(int).add_prefix("% of ")

# %% [markdown]
# The regulars are 11% of the people, and brought in 41% of the money. Nearly all of segment 0 came
# just once, about ten months ago, and so did over half of segment 1. The two differ mainly in how
# much they spent.

# %% [markdown]
# ## Would we get them again?
#
# Before a name goes on a slide, check that its segment is no accident of this sample. As in
# lesson 06, we cluster a random half of the customers afresh, ten times, and measure how well each
# segment comes back. A common rule of thumb asks for 0.75 or more.
#
# > **Try it.** Raise $k$ from 2 to 8. Do more segments always mean shakier ones? Does stability
# > single out one $k$?

# %%
show.stable_segments(customers, prepare)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# Our four segments all score above 0.9. At $k = 5$ two segments dip below the dotted line, and at
# 8 two do again, yet 6 and 7 are as firm as 4. Stability warns you off some choices. It does not
# pick one.
#
# </details>
#
# > **Predict.** Here is a fake shop: one bell-shaped cloud, as long, wide and tilted as ours, with
# > no groups at all. How stable will its four segments be?

# %%
spread = np.cov(prepare(customers), rowvar=False)  # our cloud's size and tilt
rng = np.random.default_rng(0)
fake = rng.multivariate_normal([0, 0, 0], spread, len(customers), method="cholesky")
cut = KMeans(4, random_state=0).fit_predict
kl.stability(fake, cut(fake), cut, n_resamples=10, random_state=0)

# %% [markdown]
# Just as stable. A long cloud gets sliced in the same places every time, like a loaf. Stable means
# that you can repeat the cut. It does not mean that there was a gap to cut along.

# %% [markdown]
# ## Open the envelope
#
# The best test of a segment is something that it was not built from. We have one: what each person
# spent in the first half of 1998. `reindex` gives a 0 to those who never came back.
#
# > **Predict.** What share of the regulars will order again? And of the "one small order" segment?

# %%
future = purchases[purchases["date"] >= today].groupby("customer")["amount"].sum()
later = future.reindex(customers.index, fill_value=0)
outcomes = {"% came back": 100 * (later > 0), "mean dollars": later}
results = pd.DataFrame(outcomes).groupby(names[segments]).mean().loc[names]
results.round(1)

# %% [markdown]
# A regular went on to spend 33 times as much as someone in the first segment. So the segments know
# something about the future, although k-means was never shown it.
#
# But did we need k-means? A clerk could sort the customers by last year's spending and start at the
# top.
#
# > **Try it.** Start at our 2,500 catalogues, then try more and fewer. How much of
# > the later spending comes from the people whom each rule picks? Does k-means beat the clerk?

# %%
show.mailing(customers, segments, later)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# At 2,500 catalogues the segments reach 53% of the spending, five times what luck would. The clerk
# reaches 56%. With fewer catalogues the clerk is far ahead, since a segment cannot rank its own
# members. With more, the segments never lead by over a point or two.
#
# </details>
#
# Always try the simple rule. Segments earn their keep as a summary that people can discuss, and
# write four different letters for. If all you want is to predict one number, sort by something
# sensible, or train a model on that number.

# %% [markdown]
# ## The recommendation
#
# One trap is left. We know who will *buy*. We do not know who will buy *because of a catalogue*:
# the regulars came back without ours.
#
# We can still say how well it would have to work. Suppose that a catalogue costs 1 dollar, and the
# shop keeps 30 cents of each dollar spent. To break even, it must raise spending by this much:

# %%
cost, margin = 1.00, 0.30
for name, dollars in results["mean dollars"].items():
    print(f"{name:>18}: {cost / (margin * dollars):4.0%}")

# %% [markdown]
# Now we can write something that a manager can use.
#
# > Send no catalogues to the two one-order segments: their spending would have to rise by 108% and
# > 45% to pay for it. Regulars need only 3%, and occasional buyers 12%. Split the 2,500 between
# > those two, **choosing at random** within each. In six months, compare the people who got one
# > with those who did not, and spend next year's budget where it made a difference.
#
# It names an action, gives the evidence, and says how we will find out if we are wrong.

# %% [markdown]
# ## Your own customers
#
# Any CSV or Excel file with a row for each order, or for each item, will do. Drag it into
# JupyterLab's file list, then give its name and three of its column names. Refunds should be
# negative amounts. With no file named, the cell uses all 18 months of CDNOW.

# %%
my_file = ""  # such as "sales.csv"
columns = {"customer": "customer_id", "date": "date", "amount": "total"}  # your names on the right
mine = data.read_purchases(my_file, **columns) if my_file else purchases

my_customers = rfm(mine, today=mine["date"].max() + pd.Timedelta(days=1))
print(f"{len(my_customers):,} of {mine['customer'].nunique():,} customers spent more than 0")
show.profiles(my_customers, segment(my_customers, k=4))

# %% [markdown]
# To repeat the test against the future, set `today` a few months before your last order. For any
# other kind of table, use [the workbench](15-your-own-data.ipynb).

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. Money has a long tail, and k-means gives a handful of big spenders a segment to themselves.
# What is most likely to help?**
#
# - [ ] Standardise the column. :: That changes its unit and not its shape. Our smallest segment
#   only went from 6 people to 22.
# - [ ] Use more starts. :: The search did not fail. With squared distances in dollars, isolating
#   the big spenders really does give a low cost.
# - [x] Take logs. :: Distances then measure ratios, and the tail comes in towards the crowd.
# - [ ] Delete the big spenders as outliers. :: They are real, and they are the customers whom the
#   shop can least afford to forget.

# %% [markdown]
# **2. All four of your segments have a stability above 0.9. What have you shown?**
#
# - [x] Another sample would be cut in much the same places. :: That is all that stability measures,
#   and it is worth knowing.
# - [ ] The customers fall into four natural groups, with gaps between them. :: A single bell-shaped
#   cloud scored as well.
# - [ ] People will stay in their segments next year. :: We resampled people, not years. Recency
#   changes every day.

# %% [markdown]
# **3. You compute RFM from all 18 months, and find that the segments predict the last six months
# superbly. What is wrong?**
#
# - [ ] Nothing, since k-means is never given the answers. :: It needs no labels, but its features
#   can still contain the answer.
# - [ ] Eighteen months is too long for RFM. :: Any length will do, if it ends before the period
#   that you test on.
# - [x] The features already contain those six months. :: A recency under 180 days just says
#   that the customer came back.

# %% [markdown]
# **4. You send catalogues to all the regulars, and they outspend everyone else. Did the catalogue
# work?**
#
# - [ ] It did, if the difference is large enough. :: They outspent everyone by far in our data,
#   with no catalogue from us.
# - [x] You cannot tell. :: You need regulars who were left out at random to compare them with.
# - [ ] It did, if they spent more than last year. :: Prices, seasons and tastes change too. Only a
#   comparison over the same months separates those from the catalogue.

# %% [markdown]
# ## Summary
#
# - Make one row for each thing that you want to group. The features decide what "alike" means.
# - Take logs of skewed amounts and counts, then standardise.
# - Profile segments in the original units, and name only what you measured.
# - Segments can be stable and useful without being natural groups.
# - Test them on something that they never saw, beside a simple rule. Test an action by experiment.
#
# **Practise:** [exercise set 12](../exercises/12-customer-segments.ipynb).
# **Next:** [13 · Colours, anomalies, features](13-colours-anomalies-features.ipynb).
