# %% [markdown]
# # 05 · Scaling and scikit-learn
#
# **The same penguins, the same algorithm, the same seed. Why are the clusters different?**
#
# On the left we wrote down each bird's mass in grams, and on the right in kilograms. No penguin has
# changed, yet k-means has changed its mind completely.

# %%
from itertools import combinations

import numpy as np
import pandas as pd

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display.lessons import scaling_and_scikit_learn as show

penguins = data.penguins()
show.two_rulers(penguins)

# %% [markdown]
# **In this lesson you will**
#
# - see how units decide the clusters, and when standardising helps or hurts;
# - build a fair score for how well two clusterings agree;
# - use scikit-learn's `KMeans`, and meet two defaults worth changing;
# - place new penguins in old clusters, with a pipeline.
#
# *Before this:* [04 · Starting well](04-starting-well.ipynb). *Time:* about 60 minutes.

# %% [markdown]
# ## Big numbers shout
#
# Here are three penguins. A and C are of one species, and B, with its far longer bill, is of
# another.
#
# | bird | bill (mm) | mass (g) |
# |:-:|--:|--:|
# | A | 39 | 3,700 |
# | B | 49 | 3,750 |
# | C | 40 | 3,900 |
#
# > **Predict.** Which is nearer to A: B or C? And if we write the masses in kilograms?

# %%
in_grams = np.array([[39, 3700], [49, 3750], [40, 3900]])
for unit, (a, b, c) in [("g", in_grams), ("kg", in_grams / [1, 1000])]:
    for name, (bill, mass) in [("B", (a - b) ** 2), ("C", (a - c) ** 2)]:
        print(f"in {unit:2}  A to {name}, squared: {bill:3g} from bill + {mass:g} from mass")

# %% [markdown]
# In grams, B is nearer: 50 g, a light snack, counts for 25 times as much as 10 mm of bill. In
# kilograms, C is nearer, and mass hardly counts at all. Distance adds up numbers and knows nothing
# of units.
#
# We can measure how loudly each feature speaks. Its **variance** is its mean squared distance from
# its own mean, or its standard deviation (sd) squared. With one cluster, the WCSS is just $n$ times
# the sum of the variances.

# %%
four = penguins[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
for name, share in (four.var() / four.var().sum()).items():
    print(f"{name:18} {share:7.2%} of the cost")

# %% [markdown]
# Give k-means these four measurements, and in effect you have given it one. It will sort the birds
# into light, medium and heavy.

# %% [markdown]
# ## Stretch an axis
#
# Is it safe if all the features share a unit? In lesson 02 we used flippers and bills, both in
# millimetres. We named each cluster after its commonest species, and counted the birds that
# matched. (`pd.crosstab` counts the birds of each species in each cluster.)


# %%
def matched(truth, labels):
    """The share of points that are of their cluster's commonest kind."""
    return pd.crosstab(labels, truth).max(axis=1).sum() / len(labels)


two, species = penguins[["flipper_length_mm", "bill_length_mm"]], penguins["species"]
print(f"{matched(species, kl.kmeans(two, 3, random_state=0).labels):.0%}")

# %% [markdown]
# A change of unit multiplies a column by a number, which stretches the picture along one axis.
#
# > **Try it.** Stretch the bills. Which way do the borders between clusters run when the stretch is
# > small, and when it is large? Where is the match best?

# %%
show.stretch(two, species, matched)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# Squash the bills, and the borders are upright: only flippers count. The match is best, 96%, at
# about 3, where the cloud is roughly as tall as it is wide. At 4 it suddenly collapses. Bills now
# shout so loudly that it is cheaper to cut the cloud into level stripes.
#
# </details>
#
# So most of lesson 02's mistakes came from our ruler. Flippers are longer than bills, and vary by
# more millimetres, but a millimetre of bill says more about a penguin.

# %% [markdown]
# ## Standardising
#
# We found that stretch by peeking at the species, and usually there is nothing to peek at. But we
# can make the cloud as tall as it is wide with no labels at all, as lesson 01 did for the geyser.
# To **standardise** a feature, subtract its mean and divide by its sd:
#
# $$z = \frac{x - \text{mean}}{\text{sd}}$$
#
# Flippers average 201 mm with an sd of 14 mm, so a flipper of 215 mm becomes 1. The millimetres
# cancel, and so would inches.


# %%
def standardize(X):
    """Give every column mean 0 and sd 1."""
    return (X - np.mean(X, axis=0)) / np.std(X, axis=0)


Z = standardize(two)
labels = kl.kmeans(Z, 3, random_state=0).labels
print(f"a stretch of {np.std(two['flipper_length_mm']) / np.std(two['bill_length_mm']):.1f}")
print(f"{matched(species, labels):.0%} matched")

# %% [markdown]
# From 84% to 96%, with 15 birds out of place instead of 55. The dividing did all the work.
# Subtracting the mean only slides the cloud along, which changes no distance.

# %% [markdown]
# ## When do two clusterings agree?
#
# Before we trust that score, let us test it. Here is a second run, from another seed.
#
# > **Predict.** Both runs reach the same cost. What share of the birds get the same label in both?

# %%
again = kl.kmeans(Z, 3, random_state=1).labels
print(f"same label: {np.mean(labels == again):.0%}")
pd.crosstab(labels, again, rownames=["first run"], colnames=["second run"])

# %% [markdown]
# None! Yet the table shows the very same three groups. A label records only which centre happened
# to be drawn first, so never compare labels with `==`, or do arithmetic on them.
#
# Our `matched` survives renaming, but it has a flaw of its own. Put every bird in a cluster by
# itself, and it scores 100%.
#
# What a clustering really says is *which pairs belong together*. So let us list the pairs, for five
# birds numbered 0 to 4.


# %%
def pairs(labels):
    """Every pair of points that share a label."""
    return {(i, j) for (i, a), (j, b) in combinations(enumerate(labels), 2) if a == b}


truth, found = ["Adelie", "Adelie", "Adelie", "Gentoo", "Gentoo"], [1, 1, 0, 0, 0]
print("truth:", sorted(pairs(truth)))
print("found:", sorted(pairs(found)))

# %% [markdown]
# Each list has 4 pairs, and they share 2. Is that good? A perfect answer would share all 4. But
# luck alone would share some: five birds make 10 pairs, so each pair that we found had a 4 in 10
# chance of being a true one, and we expect $4 \times 0.4 = 1.6$.
#
# The **adjusted Rand index**, or **ARI**, says how far we got along the way from luck to
# perfection:
#
# $$\text{ARI} = \frac{\text{shared} - \text{luck}}{\text{perfect} - \text{luck}}
# = \frac{2 - 1.6}{4 - 1.6} = 0.17$$

# %% [markdown]
# When the two lists differ in length, "perfect" is their average length. Here is the whole recipe,
# checked against scikit-learn, Python's best-known machine learning package.


# %%
def ari(first, second):
    a, b, n = pairs(first), pairs(second), len(first)
    luck = len(a) * len(b) / (n * (n - 1) / 2)
    return (len(a & b) - luck) / ((len(a) + len(b)) / 2 - luck)  # a & b: the pairs in both


# %%
from sklearn.metrics import adjusted_rand_score

print(f"the two runs:      {ari(labels, again):.3f}")
print(f"against species:   {ari(species, labels):.3f}")
print(f"scikit-learn says: {adjusted_rand_score(species, labels):.3f}")

# %% [markdown]
# > **Try it.** Raise $k$ to 30. Which score notices that we have shattered the species? Go back to
# > 3, and shuffle all the labels. What does each score give for pure nonsense?

# %%
show.two_scores(Z, species, matched)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# At $k = 30$, `matched` is as pleased as ever, while the ARI falls to 0.11. Shuffled labels still
# match 44% of the birds, because 44% are Adelies. Their ARI is about 0.
#
# </details>
#
# So 1 means the same groups, 0 means no better than luck, and below 0 is worse than luck. An ARI is
# not a percentage. It also needs something to compare with, which real clustering jobs seldom have.
# We use tables with known answers to learn what works.

# %% [markdown]
# ## Should you always standardise?
#
# You will often be told so. Try it on two classic tables: 13 chemical measurements of wines from
# three varieties of grape, and four lengths, all in centimetres, of flowers from three species of
# iris.
#
# > **Predict.** Will standardising help on both?

# %%
from sklearn.datasets import load_iris, load_wine

tables = {
    "wine": load_wine(return_X_y=True, as_frame=True),
    "iris": load_iris(return_X_y=True, as_frame=True),
    "penguin": (four, species),
}
for name, (X, kinds) in tables.items():
    raw, scaled = (kl.kmeans(table, 3, random_state=0).labels for table in [X, standardize(X)])
    print(f"{name:8} ARI raw {ari(kinds, raw):.2f}   standardised {ari(kinds, scaled):.2f}")

# %% [markdown]
# It rescues the wines and the penguins, and it harms the irises.
#
# > **Try it.** Each bar is a feature's say in the cost. Its blue part comes from real differences
# > between the kinds. Who is shouting in the wine table? In the iris table, who gains a say from
# > standardising, and do they deserve it?

# %%
show.who_speaks(tables)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# In the wines, proline drowns out twelve other features, only because its numbers run into the
# hundreds. In the irises, petal length is loud *because* the species differ so much in it.
# Standardising turns it down, and turns up sepal width, which is mostly spread within a species.
#
# </details>

# %% [markdown]
# Standardising gives every feature an equal say, the useless ones too. It is a choice about what
# matters, and so is leaving the numbers alone.
#
# | Your features | A good first move |
# |---|---|
# | Have different units, such as mm and g | Standardise |
# | Share a unit, and one step means the same in each: pixels, map coordinates | Leave them alone |
# | Share a unit, but you are unsure | Try both, and see if the clusters agree |

# %% [markdown]
# ## k-means in scikit-learn
#
# At work you will mostly meet k-means as scikit-learn's `KMeans`. It is an **estimator**: you make
# an object that holds the settings, then `fit` it to a table. What it learns goes into names that
# end in an underscore: `cluster_centers_`, `labels_`, and `inertia_`, which is the WCSS.

# %%
from sklearn.cluster import KMeans

Z4 = standardize(four)
model = KMeans(n_clusters=3, random_state=1).fit(Z4)
print(model.cluster_centers_.round(1))
print(f"sizes {np.bincount(model.labels_)}   cost {model.inertia_:.0f}")

# %% [markdown]
# > **Predict.** scikit-learn seeds with greedy k-means++, as we do. Will 100 different seeds all
# > reach that cost?

# %%
from collections import Counter

for n_init in ["auto", 10]:
    fits = [KMeans(3, n_init=n_init, random_state=seed).fit(Z4) for seed in range(100)]
    tally = Counter(round(fit.inertia_) for fit in fits)
    endings = [f"{tally[cost]} end at {cost}" for cost in sorted(tally)]
    print(f"n_init={n_init!r:7}", ", ".join(endings))

# %% [markdown]
# `n_init` is the number of starts. Its default, `"auto"`, gives k-means++ just **one start**, and
# here 12 seeds in 100 end far from the best. Fixing the seed would only make a bad answer
# repeatable. Ask for `n_init=10`.
#
# The second default is `tol`. To save time, scikit-learn stops once the centres move very little
# *compared with the spread of the data*. Usually that is harmless. But take the numbers 0 to 99,
# and let one wild value inflate the spread. We give the start ourselves, as `init`.

# %%
line = np.append(np.arange(100), 100_000).reshape(-1, 1)  # a table of one column
start = [[0], [1], [100_000]]
for tol in [0.0001, 0]:  # the first is the default
    fit = KMeans(3, init=start, tol=tol).fit(line)
    low, high, _ = fit.cluster_centers_.ravel()
    print(f"tol={tol:<7} centres at {low:.0f}, {high:.0f} and 100,000   cost {fit.inertia_:,.0f}")

# %% [markdown]
# The default gave up after one update, with no warning. `tol=0` runs until no label changes.
#
# Our package has a `KMeans` too. It wraps `kl.kmeans`, so it makes ten starts and has no `tol`. The
# names that you have just learned are the same, and you can swap the two by changing an import.

# %%
from kmeans_lessons import estimators

ours = estimators.KMeans(n_clusters=3, random_state=0).fit(Z4)
print(f"cost {ours.inertia_:.0f}   ARI with scikit-learn's {ari(ours.labels_, model.labels_):.2f}")

# %% [markdown]
# ## New penguins
#
# Three more birds waddle up. A fitted model can `predict` their clusters: it is one assign, and the
# centres stay where they are.
#
# > **Predict.** We have made these up to be typical of the three species. Will they get three
# > different labels?

# %%
newcomers = pd.DataFrame(
    [[39, 18, 190, 3700], [49, 18, 196, 3700], [48, 15, 217, 5100]], columns=four.columns
)
print(ours.predict(newcomers))

# %% [markdown]
# They all land in one cluster, and nothing complains. The model learned in sds and we spoke in
# grams, so it saw three monsters, thousands of sds above the average mass.
#
# New rows need the same scaling, **with the means and sds of the rows that were fitted**.
# scikit-learn's `StandardScaler` remembers those. A **pipeline** joins it to the model, so that
# every row goes through both steps and you cannot forget.

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

pipeline = make_pipeline(StandardScaler(), estimators.KMeans(3, random_state=0)).fit(four)
print(pipeline.predict(newcomers))

# %% [markdown]
# Three birds, three clusters. To see what the labels stand for, run the centres backwards through
# the scaler, into units that a biologist can read. `pipeline[0]` is the first step and
# `pipeline[-1]` the last.

# %%
centers = pipeline[0].inverse_transform(pipeline[-1].cluster_centers_)
pd.DataFrame(centers, columns=four.columns).round().astype(int)

# %% [markdown]
# Find each newcomer's row, and you will see the family likeness. But remember that `predict` always
# answers. Measure an ostrich, and it will be some kind of penguin.
# [Lesson 13](13-colours-anomalies-features.ipynb) shows how to catch it.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. A table holds heights in metres and weights in kilograms. Which change can alter its best
# clustering?**
#
# - [ ] Subtracting 70 from every weight. :: That slides all the points along together, and no
#   distance changes.
# - [ ] Multiplying both columns by 10. :: Every cost grows 100 times, so the best clustering is
#   still the best.
# - [x] Writing the heights in centimetres. :: Height's part of each squared distance grows 10,000
#   times, while weight's stays the same.

# %% [markdown]
# **2. One run gives the labels `[0, 0, 1, 1, 2]` and another `[2, 2, 0, 0, 1]`. What is their
# ARI?**
#
# - [x] 1 :: Both put the first two points together, and the next two. Only the names differ.
# - [ ] 0 :: No label matches, but the ARI never compares labels across runs. It compares pairs.
# - [ ] Below 0 :: That would mean fewer shared pairs than luck gives. Here every pair is shared.

# %% [markdown]
# **3. Houses lie along a valley 20 km long and 1 km wide. You cluster their positions to site bus
# stops. Should you standardise?**
#
# - [ ] Yes, k-means needs it. :: It would make 50 m across the valley count like 1 km along it.
#   People would be sent to the wrong stop.
# - [x] No, keep the kilometres. :: A kilometre is the same walk in either direction, so the
#   distance already means what you want.
# - [ ] Try both, and keep the lower WCSS. :: The two costs are in different units. You could make
#   either as small as you like by shrinking the numbers.

# %% [markdown]
# **4. You fitted a scaler and k-means to last year's birds. Today's catch is all Gentoos. How do
# you label them?**
#
# - [ ] Standardise today's birds, then call `predict`. :: Their own mean would become 0, so an
#   ordinary Gentoo would pass for an average penguin.
# - [ ] Fit again on today's birds. :: You would get three clusters of Gentoos, whose numbers have
#   nothing to do with last year's.
# - [x] Use last year's scaler, then `predict`. :: The centres make sense only on last year's ruler.
#   A pipeline does this for you.

# %% [markdown]
# ## Summary
#
# - A feature's say in the cost is its variance, so units decide the clusters.
# - Standardising gives each feature an equal say. That suits mixed units, and is no law.
# - Labels are only names. The ARI compares clusterings by their pairs: 1 is the same, 0 is luck.
# - scikit-learn's `KMeans` makes one start unless you set `n_init`, and `tol` can stop it early.
# - A pipeline scales new rows just as it scaled the old.
#
# We asked for three clusters because we knew of three species. What if you do not know?
#
# **Practise:** [exercise set 05](../exercises/05-scaling-and-scikit-learn.ipynb).
# **Next:** [06 · Choosing k](06-choosing-k.ipynb).
