# %% [markdown]
# # 08 · Outliers
#
# **Can one wrong number outvote 683 right ones?**
#
# Someone copying out the penguins leans on a key, and one flipper of 181 mm becomes 1,810 mm. We
# standardise, as we should, and ask for three clusters. That bird gets a cluster to itself, and the
# other 341 are cut in the wrong place.

# %%
import numpy as np
from sklearn.metrics import adjusted_rand_score

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display import player
from kmeans_lessons.display.lessons import outliers as show

clean = data.penguins()[["flipper_length_mm", "bill_length_mm"]].to_numpy(float)
spoilt = clean.copy()
spoilt[0, 0] = 1810
show.one_typo(clean, spoilt)

# %% [markdown]
# **In this lesson you will**
#
# - see how one far point first pulls a centre, then captures it;
# - find such points with fences, and see a famous rule miss an obvious one;
# - compare three defences: removing, winsorizing and k-medians;
# - learn when a far point is the very thing that you were looking for.
#
# *Before this:* [05 · Scaling and scikit-learn](05-scaling-and-scikit-learn.ipynb). *Time:* about
# 50 minutes.

# %% [markdown]
# ## The pull on the mean
#
# An **outlier** is a value far from the rest. It may be a slip, a broken sensor or a remarkable
# bird: the word does not say which.
#
# > **Predict.** The numbers 1 to 10 have a mean of 5.5 and a median of 5.5. Change the 10 to 500.
# > What happens to each?

# %%
values = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 500])
print(f"mean {values.mean()}   median {np.median(values)}")

# %% [markdown]
# The mean has left all nine ordinary values behind. Move one of $n$ points by some distance, and
# their mean moves by that distance over $n$, with no limit. The median asks only which side a value
# is on, so it has not noticed.
#
# A centre is a mean. Below are two tidy groups and one stray, at (15, 0).
#
# > **Try it.** Drag the stray slowly to the right. How far does its centre follow for every 9 units
# > that you drag? Keep going. Does the damage grow smoothly?

# %%
points = show.two_groups_and_a_stray()
player(points, [[0, 0], [6, 0]], movable=[17], limits=[(-3, 48), (-10, 10)])

# %% [markdown]
# <details><summary>What you should find</summary>
#
# The stray is one of nine points in its cluster, so the centre follows by 1 unit for every 9. Then,
# as the stray nears 42, everything gives way. The centre has been dragged so far that its nearest
# points defect to the other cluster. That frees it to move farther, and it ends up on the stray,
# alone. Two real groups now share one centre.
#
# </details>

# %% [markdown]
# This is not a bad start, and restarts will not cure it. The cost adds up *squared* distances, so a
# point ten times as far away counts a hundred times as much. With the stray at (30, 0), compare the
# clustering that we want with the one that k-means returns after ten starts.

# %%
far = np.vstack([points[:-1], [30, 0]])
wanted = np.repeat([0, 1], 9)
print(f"the two groups:  cost {kl.wcss(far, wanted, kl.update(far, wanted, 2)):.0f}")
print(f"the stray alone: cost {kl.kmeans(far, 2, random_state=0).cost:.0f}")

# %% [markdown]
# The silly answer is far cheaper. In the player, only our well-placed start kept it away for so
# long. k-means is doing what we asked, so we must change either the data or the cost.

# %% [markdown]
# ## How far is too far?
#
# To change the data, we first need a rule for spotting outliers. The best known uses the
# **z-score**: how many standard deviations a value lies from the mean. That is just its
# standardised value, and the rule flags anything beyond 3.
#
# > **Predict.** Roughly what is the z-score of the 500 among 1 to 9? Would 5,000,000 score more?

# %%
for wild in (500, 5_000_000):
    column = np.append(values[:9], wild)
    print(f"{wild:9,} has z = {(wild - column.mean()) / column.std():.4f}")

# %% [markdown]
# Neither gets past 3. The outlier inflates the very standard deviation that is used to judge it.
# Among $n$ values no z-score can exceed $\sqrt{n - 1}$, and in longer columns several outliers can
# still hide one another. This is called **masking**.
#
# We need a ruler that outliers cannot stretch. The **quartiles** $Q_1$ and $Q_3$ are the values a
# quarter and three quarters of the way up the sorted column. The distance between them, the
# **interquartile range** or IQR, is the width of the middle half.

# %%
q1, q3 = np.percentile(values, [25, 75])
lower, upper = q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1)
show.fence_diagram(values)

# %% [markdown]
# NumPy interpolates between neighbouring values, so $Q_1 = 3.25$, $Q_3 = 7.75$ and the IQR is 4.5.
# We put a **fence** one and a half IQRs beyond each quartile:
#
# $$\text{lower} = Q_1 - 1.5\,\text{IQR} \qquad\qquad \text{upper} = Q_3 + 1.5\,\text{IQR}$$
#
# Make the 500 as large as you like, and the fences stay put. The 1.5 is a convention. It flags
# about 0.7% of a bell-shaped column in which nothing is wrong.

# %% [markdown]
# ## Remove it, or rein it in
#
# If you know that a value is a slip, correct it, or remove its row. But a removed row gets no
# label, and its good values go with the bad one. To **winsorize** is to keep the row, and move the
# value onto the fence that it crossed. It is still the largest, but it can no longer shout.

# %%
print(np.clip(values, lower, upper))

# %% [markdown]
# `kl.winsorize` does this to each column of a table, with that column's own fences. It is the first
# of the three remedies in the paper of [lesson 07](07-are-there-clusters.ipynb). `kl.is_outlier`
# marks the values that it would move.

# %%
flagged = kl.is_outlier(spoilt).any(axis=1)
print("rows flagged:", np.flatnonzero(flagged))
print("row 0 becomes:", kl.winsorize(spoilt)[0])

# %% [markdown]
# One row in 342, and the right one. Its flipper is still wrong, by 68 mm instead of 1,629. In a
# pipeline, use `Winsorizer`, which learns its fences in `fit` and holds later rows to the same
# ones.
#
# > **Predict.** We have two steps to run before k-means: winsorize and standardise. Does their
# > order matter?

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from kmeans_lessons.estimators import KMeans, Winsorizer

species = data.penguins()["species"]


def score(X, truth, *steps):
    """The ARI of three clusters, found after these steps."""
    labels = make_pipeline(*steps, KMeans(3, random_state=0)).fit_predict(X)
    return f"{adjusted_rand_score(truth, labels):.2f}"


# %%
print("no typo            ", score(clean, species, StandardScaler()))
print("typo               ", score(spoilt, species, StandardScaler()))
print("row removed        ", score(spoilt[~flagged], species[~flagged], StandardScaler()))
print("winsorize, scale   ", score(spoilt, species, Winsorizer(), StandardScaler()))
print("scale, winsorize   ", score(spoilt, species, StandardScaler(), Winsorizer()))

# %% [markdown]
# Removing and winsorizing both repair the damage, but in the wrong order winsorizing is worse than
# doing nothing. The typo lifts the flippers' standard deviation from 14 mm to 88 mm. Dividing by
# that squashes every honest flipper, and clipping afterwards cannot stretch them back. That is why
# the opening picture was cut almost by bill length alone. **Winsorize first, then scale.**

# %% [markdown]
# ## Fences on real measurements
#
# Real outliers seldom come one at a time. These readings were taken by instruments lowered down an
# oil well in Texas, at 2,441 depths. Each column measures something about the rock or the hole.

# %%
well = data.well_logs().drop(columns="depth_ft")
print(kl.count_outliers(well).to_string())
print(f"rows with at least one: {kl.is_outlier(well).any(axis=1).mean():.0%}")

# %% [markdown]
# Removal would cost us a quarter of the well. Can so many readings be wrong? Look before you clip.
# Below, `limit` places the fences. It counts IQRs for `iqr`, and standard deviations for `zscore`.
# A third rule, **percentile**, flags `limit` per cent of the values at each end. The last bar holds
# everything farther right.
#
# > **Try it.** Choose resistivity, which is how poorly the rock conducts electricity. Is there a
# > gap between the flagged readings and the rest? What happens to their number when you take
# > logarithms? Then find a column in which `iqr` flags nothing, and try `percentile` on it.

# %%
show.move_the_fences(well)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# There is no gap. Resistivity has a long, smooth tail, and the fence cuts off 371 readings, 15% of
# them. Winsorizing piles these into a spike, which k-means may take for a cluster. After logarithms
# only 86 are flagged: most were ordinary values on an awkward scale.
#
# Hole width has no outliers by `iqr`, but `percentile` clips some anyway. It takes its share of
# every column, however clean.
#
# </details>

# %% [markdown]
# ## Change the cost: k-medians
#
# The other cure is to stop squaring. The **Manhattan distance** adds up the sizes of the
# differences, as a taxi on a grid of streets must: from (0, 0) to (3, 4) it is 7.
#
# The mean is the best centre only for squared distance. For Manhattan distance the best centre is
# the median of each column, so both halves of Lloyd's loop must change together. The result is
# **k-medians**.


# %%
def assign_manhattan(X, centers):
    return np.array([np.abs(centers - point).sum(axis=1).argmin() for point in X])


def update_medians(X, labels, k):
    return np.array([np.median(X[labels == j], axis=0) for j in range(k)])


# %% [markdown]
# Give this pair to the same loop as ever, with the same start as before and the stray at 1,000.

# %%
very_far = np.vstack([points[:-1], [1000, 0]])
*_, last = kl.lloyd_steps(very_far, [[0, 0], [6, 0]], assign_manhattan, update_medians)
print(last.centers)

# %% [markdown]
# The centres have not moved at all. `kl.kmedians` and the estimator `KMedians` add k-means++ and
# restarts to this loop. So is k-medians immune? Here are the penguins again. This time each column
# is divided by its clean standard deviation, so that scaling is not to blame.
#
# > **Try it.** With no defence, how large must the typo be to capture a centre? Now ask the same of
# > k-medians, and of winsorizing.

# %%
show.grow_the_typo(clean, species)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# With no defence, a centre is lost at 400 mm. k-medians holds out much longer, but at 1,100 mm it
# has lost one too. Winsorizing never loses one: every typo from 300 mm up lands on the same fence.
#
# </details>
#
# A median cannot be *pulled*, but it can be *captured*. A far point still costs its distance, and
# once that is more than the price of merging two real groups, the best of the restarts will give it
# a centre of its own.

# %% [markdown]
# ## Make it fail
#
# Fences look at one column at a time, and they assume that rare means wrong. These two made-up
# tables show what follows. The dashed box marks the fences.

# %%
show.blind_spots()

# %% [markdown]
# On the left, neither the height nor the mass is unusual, only the pair. Lesson 13 catches such
# rows by their distance from a centre. On the right, twelve big spenders are the most interesting
# group in the shop, and winsorizing has pushed them into the crowd.
#
# The extreme case is a column that is nearly all 0, with a few 1s. Its IQR is zero, so clipping
# would wipe out every 1. `kl.winsorize` leaves such a column alone, and warns you.

# %% [markdown]
# No rule can tell a slip from a discovery. Look at the flagged rows, then choose, and report what
# you did.
#
# | What you see | What to do |
# |---|---|
# | An impossible value | Correct it, or remove the row |
# | A long, smooth tail of positive values | Take logarithms |
# | A few wild values, and every row needs a label | Winsorize, then scale |
# | Many moderately far points | Try k-medians |
# | A small, tight group far away | Keep it, and raise $k$ |

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. One of your clusters is a single, very distant point. Will 1,000 restarts get rid of it?**
#
# - [ ] Yes, it is a local optimum. :: It is probably the global optimum. Any other clustering pays
#   that point's huge squared distance.
# - [x] No, it is probably the cheapest clustering. :: Restarts only search harder for a low cost.
#   Change the data or the cost.
# - [ ] Yes, as long as the starts come from k-means++. :: k-means++ favours far points, so it finds
#   this clustering even sooner.

# %% [markdown]
# **2. A column has quartiles 10 and 20. What does winsorizing by the IQR rule do to a value of
# 90?**
#
# - [ ] It becomes 20. :: That is the quartile. Clipping there would change half of the column.
# - [ ] It becomes 30. :: The fence is measured from the quartile, not from the middle of the box.
# - [ ] Its row is removed. :: Winsorizing keeps every row.
# - [x] It becomes 35. :: The IQR is 10, so the upper fence is at 20 + 15.

# %% [markdown]
# **3. No value in a column of twenty has a z-score beyond 3. What can you conclude?**
#
# - [x] Very little. :: Two equal outliers among twenty values never score more than 3, however
#   huge. They inflate the standard deviation, and mask each other.
# - [ ] The column has no outliers. :: The mean and standard deviation include the outliers, so they
#   may be hiding them.
# - [ ] The IQR rule will flag nothing either. :: Quartiles ignore how far out the extremes are, so
#   that rule can flag what z-scores miss.

# %% [markdown]
# **4. To resist outliers, a friend assigns by Manhattan distance but still updates to the mean.
# What happens?**
#
# - [ ] That is k-medians. :: k-medians changes the update too, and the update is where the pull is.
# - [x] Outliers still pull the centres. :: A mean follows a far point however the labels were
#   chosen. And since the two steps now lower different costs, nothing promises that the loop ends.
# - [ ] Far points are left without a cluster. :: Every point has a nearest centre, by any distance.

# %% [markdown]
# ## Summary
#
# - A far point pulls its centre and can capture it, because the cost squares distances.
# - Fences at 1.5 IQRs beyond the quartiles stay put. Z-scores can be masked.
# - Winsorizing moves values onto the fences and keeps every row. Do it before scaling.
# - k-medians pairs Manhattan distance with medians. It resists the pull, but can still be captured.
# - Flagged does not mean wrong. It may be a long tail, or a rare and real group.
#
# **Practise:** [exercise set 08](../exercises/08-outliers.ipynb).
# **Next:** [09 · Shapes](09-shapes.ipynb).
