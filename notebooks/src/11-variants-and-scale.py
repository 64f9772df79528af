# %% [markdown]
# # 11 · Variants and scale
#
# **Lloyd's algorithm measures half a billion distances to repaint this photo. How many does it
# need?**
#
# Each pixel is a point with three features: red, green and blue. We cluster the pixels, then paint
# each one in its centre's colour. (Photo: danielbuechele on Flickr, CC BY 2.0.)

# %%
from itertools import islice

import numpy as np
import pandas as pd

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display import samples
from kmeans_lessons.display.lessons import variants_and_scale as show

photo = data.photo("china")
pixels = photo.reshape(-1, 3).astype(float)
start = kl.kmeans_plus_plus(pixels, 16, random_state=0)
full = kl.kmeans(pixels, 16, init=start)
show.repainted(photo, full)

# %% [markdown]
# **In this lesson you will**
#
# - count what a run costs as the table grows;
# - skip nine distances in ten, and get exactly the same answer;
# - trade accuracy for speed with mini-batch and bisecting k-means, and race them;
# - cluster a table that holds no numbers at all.
#
# *Before this:* [04 · Starting well](04-starting-well.ipynb) and
# [05 · Scaling and scikit-learn](05-scaling-and-scikit-learn.ipynb). *Time:* about 55 minutes.

# %% [markdown]
# ## Count the work
#
# Seconds depend on the computer, so we will count distances. A round is one assign and one
# update. The assign measures from each of $n$ rows to each of $k$ centres, and each distance
# squares $d$ differences. The update only adds up each row once. So nearly all the work is
#
# $$n \times k \times d \times \text{the number of rounds}.$$

# %%
assigns = full.n_iter + 1  # one at the start, and one after each update
print(f"{len(pixels):,} rows × 16 centres × {assigns} assigns")
print(f"= {len(pixels) * 16 * assigns:,} distances")

# %% [markdown]
# That is for one start. Ten starts for each of ten values of $k$ would be a hundred such runs. And
# the last factor is not ours to choose: nobody knows the number of rounds until the run ends.
#
# > **Predict.** Twenty updates in, what share of the pixels does an assign still relabel?

# %%
before, after = islice(kl.lloyd_steps(pixels, start), 19, 21)  # steps 19 and 20
print(f"relabelled: {np.mean(before.labels != after.labels):.1%}")

# %% [markdown]
# Fewer than one in a hundred. That assign measured over four million distances, and nearly all of
# them confirmed what we already knew.

# %% [markdown]
# ## Skip what cannot have changed
#
# A point is 2 from its own centre, and 7 from the next nearest. Call the difference, 5, its
# **margin**. Now comes an update. Its own centre moves by 1, and no centre moves by more than 1.5.
#
# > **Predict.** You are not told in which directions they moved. Could the point change cluster?

# %% [markdown]
# It could not. At worst its own centre moved straight away, to $2 + 1 = 3$, while a rival came
# straight at it, to $7 - 1.5 = 5.5$. So the margin is still at least $5 - 1 - 1.5 = 2.5$, and we
# know the label without measuring from the point at all.
#
# The 3 and the 5.5 are **Hamerly's bounds**. We keep only their difference, and charge each update
# to it. When a row's margin runs out we measure that row properly, which gives it a fresh one.


# %%
def measure(X, centers):
    """Each row's label, and how much farther the second nearest centre is."""
    distances = np.sqrt(kl.squared_distances(X, centers))
    nearest, second = np.sort(distances, axis=1)[:, :2].T
    return distances.argmin(axis=1), second - nearest


# %% [markdown]
# This time we do need the square root: a move of 1 changes a distance by at most 1, but it can
# change a squared distance by any amount. Here is Lloyd's loop with margins. `yield` hands back
# each round as it happens.


# %%
def lazy_lloyd(X, centers):
    labels, margins = measure(X, centers)
    previous = None
    while not np.array_equal(labels, previous):
        old, previous, centers = centers, labels.copy(), kl.update(X, labels, len(centers))
        moves = np.linalg.norm(centers - old, axis=1)
        margins -= moves[labels] + moves.max()  # the worst that can have happened
        doubtful = margins <= 0
        labels[doubtful], margins[doubtful] = measure(X[doubtful], centers)
        yield centers, labels.copy(), doubtful


# %% [markdown]
# Try it on 2,000 points scattered at random over a square. They have no clusters, so the borders
# run through crowds of points, which makes it a hard test.

# %%
square = np.random.default_rng(0).random((2000, 2))
rounds = list(lazy_lloyd(square, square[:5]))
plain = list(kl.lloyd_steps(square, square[:5]))[1:]
same = [np.array_equal(rounds[i][1], step.labels) for i, step in enumerate(plain)]
print(f"The same labels as plain Lloyd in {sum(same)} rounds of {len(plain)}")

# %% [markdown]
# > **Try it.** Move from the first update to the last. Where are the points that still get
# > measured? Why is a point far from every border measured now and then?

# %%
show.who_is_measured(square, rounds)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# At first the centres leap, and most margins are used up at once. Later they creep, and the
# measured points crowd along the borders, where margins are thin.
#
# We charge for the worst case at every update, so even a wide margin runs out in the end. The point
# is measured, turns out to be safe, and is left alone for many more rounds.
#
# </details>
#
# You have been using this trick since lesson 04: `kl.kmeans` passes a compiled form of it to
# `kl.lloyd_steps`, as its `assign`.

# %% [markdown]
# ## As the table grows
#
# Take 2,000 random rows with 2 features, and ask for 8 clusters. Each panel below changes one of
# those three numbers, and shows the work of a whole run.
#
# > **Predict.** Which of $n$, $k$ and $d$ will spoil the margins?

# %%
show.growth()

# %% [markdown]
# Both axes are logarithmic, so an equal gap between the lines means an equal factor saved. More
# rows need more rounds, but the extra rounds are small adjustments, which margins make cheap.
#
# More features are what hurts. In many dimensions all distances are much alike
# ([lesson 10](10-many-dimensions.ipynb)), so every margin is thin and little is skipped. More
# clusters hurt too, since they put every point near a border. The answer stays exact all the same.

# %% [markdown]
# ## Mini-batch: do not look at every row
#
# Margins still measure every row at least once. But a poll does not ask every voter. A thousand
# random pixels say roughly where each centre should go, whether the photo has a million or a
# billion.
#
# **Mini-batch k-means** assigns one small random **batch** of rows at a time. Each centre is kept
# at the mean of all the rows that it has ever won. If it stands at 10 after nine rows and wins a
# 20, it moves a tenth of the way, to 11.


# %%
def minibatch(X, centers, batch_size, n_batches):
    rng, centers, wins = np.random.default_rng(0), centers.copy(), np.zeros(len(centers))
    for _ in range(n_batches):
        batch = X[rng.integers(len(X), size=batch_size)]
        for row, j in zip(batch, kl.assign(batch, centers), strict=True):
            wins[j] += 1
            centers[j] += (row - centers[j]) / wins[j]
    return centers


# %% [markdown]
# > **Predict.** Thirty batches of 1,000 is a thousandth of the full run's work, and most pixels are
# > never seen. Will the cost be twice as high? Ten times?

# %%
quick = minibatch(pixels, start, batch_size=1000, n_batches=30)
quick_cost = kl.wcss(pixels, kl.assign(pixels, quick), quick)
print(f"{quick_cost / full.cost - 1:.0%} above the full run's cost")

# %% [markdown]
# Only 9% higher. And since it holds one batch at a time, it works on a table too large for memory:
# read a piece, learn from it, read the next. The estimators call that `partial_fit`.
#
# A poll has a blind spot, though. Let us add five far-away rows, as a rare kind of fraud might look
# among ordinary payments, and ask the package's version for three clusters.

# %%
rng = np.random.default_rng(0)
payments = np.vstack([rng.normal(size=(100_000, 2)), rng.normal(500, 1, size=(5, 2))])
for method in (kl.kmeans, kl.minibatch_kmeans):
    fit = method(payments, 3, random_state=0)
    print(f"{method.__name__:17} sizes: {np.sort(np.bincount(fit.labels))}")

# %% [markdown]
# k-means gives the five a cluster. Mini-batch chose its start from a sample that missed them, and a
# rare visit cannot drag a centre away from thousands of earlier wins. When rare rows are the point,
# look at every row.

# %% [markdown]
# ## Bisecting: two centres at a time
#
# That was an attack on $n$. **Bisecting k-means** goes after $k$. Begin with one cluster, and split
# the cluster with the largest cost in two, by 2-means, until there are $k$. A split measures only
# that cluster's rows, against only two centres.


# %%
def bisect(X, k):
    """The rows of each cluster, and the number of distances measured."""
    groups, work = [X], 0
    while len(groups) < k:
        costs = [len(group) * group.var(axis=0).sum() for group in groups]
        rows = groups.pop(np.argmax(costs))
        halves = kl.kmeans(rows, 2, n_init=1, random_state=0)
        groups += [rows[halves.labels == 0], rows[halves.labels == 1]]
        work += len(rows) * 2 * (halves.n_iter + 1)
    return groups, work


# %% [markdown]
# A cluster's cost is its size times the sum of its columns' variances. The
# package's version is `kl.bisecting_kmeans`.
#
# > **Try it.** Raise $k$ one step at a time. Does a point ever leave its cluster for an older one,
# > on the left? On the right? Then choose the three in a row. Can bisecting find them?

# %%
in_a_row = np.random.default_rng(0).normal(np.repeat([[0, 0], [4, 1.5], [8, 3]], 200, axis=0))
show.splits({"Eight blobs": samples.eight_blobs(), "Three in a row": in_a_row})

# %% [markdown]
# <details><summary>What you should find</summary>
#
# On the left, each step cuts one cluster and leaves the rest alone, so the clusters nest like a
# family tree. On the right, k-means starts afresh for each $k$ and may regroup anything.
#
# Bisecting cannot find the three in a row. The best two clusters share the middle blob, and no
# later split joins its halves again. At $k = 3$ bisecting costs 1,749, against 1,100 for k-means.
#
# </details>

# %% [markdown]
# ## The race
#
# Back to the photo. Plain Lloyd, Lloyd with margins and mini-batch all leave from the same start,
# and your `bisect` joins them. We count the work of finding the centres; labelling every pixel
# afterwards would cost mini-batch another 4.4 million.
#
# > **Try it.** Who leads on a budget of 1 million distances? Of 50 million? Is there a batch size
# > with which mini-batch catches up with Lloyd's final cost?

# %%
show.race(pixels, start, bisect)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# On 1 million, mini-batch is within 9% while the others have yet to finish one assign. But its
# steps keep shrinking, and no batch size gets it within 6% here. Margins overtake it at about 20
# million, and finish on 43 million of plain Lloyd's 494.
#
# Bisecting spends 32 million and ends 13% above. With only 16 clusters, its case rests on the tree.
#
# </details>

# %% [markdown]
# ## k-modes: when there is no mean
#
# Not every variant is about speed. Here is how the 435 members of the US House of Representatives
# voted on 16 questions in 1984. `NaN` marks a member who took no side.

# %%
house = data.house_votes()
votes = house.drop(columns="party")
print(votes.iloc[:4, [0, 2, 3, 9]])

# %% [markdown]
# What is the mean of yes, no and absent? We could code them 0, 1 and 2. But then absent is twice as
# far from yes as no is, and one yes and one absence average out to a no. We made all of that up.
#
# These values are **categories**: the same or different, and nothing more. So let the distance
# between two rows be the number of **mismatches**, the columns in which they differ.
#
# > **Predict.** A cluster's votes on one question are yes, no, yes, absent, yes. Which value should
# > its centre take, to make the fewest mismatches?

# %% [markdown]
# Yes makes two mismatches, and either other value makes four. The best centre takes the commonest
# value, the **mode**, in each column. That is **k-modes**: the same loop, with a new pair of steps.
#
# | Method | Assign by | Update to |
# |---|---|---|
# | k-means | squared distance | the mean |
# | k-medians ([lesson 08](08-outliers.ipynb)) | Manhattan distance | the median |
# | k-modes | mismatches | the mode |
#
# In each row the update is the best centre for that distance, so neither step can raise the cost.

# %%
blocs = kl.kmodes(votes, 2, random_state=0)  # "missing" counts as one more category
show.voting_record(votes, blocs)

# %% [markdown]
# Each centre is a ballot that you can read, and the two are opposed on nearly everything.
#
# > **Predict.** k-modes never saw the party column. How well do its two blocs match the parties?

# %%
print(pd.crosstab(blocs.labels, house["party"], rownames=["cluster"]))

# %% [markdown]
# They match for 158 + 212 = 370 of the 435 members, or 85%. The misses are lopsided: 55 Democrats
# are nearer to the Republicans' ballot, and only 10 Republicans to the Democrats'. The clusters
# describe how people voted, which is not quite what they were called.

# %% [markdown]
# ## Which one, when?
#
# | You have | Use | The price |
# |---|---|---|
# | Numbers that fit in memory | `KMeans` | None: margins change no label |
# | Too many rows, or a stream | `MiniBatchKMeans` | A higher cost; rare groups get lost |
# | A large $k$, or a need for nested groups | `BisectingKMeans` | An early cut is never mended |
# | Categories | `KModes` | Every mismatch counts the same |
#
# All four are in `kmeans_lessons.estimators`, and work in a scikit-learn pipeline.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. You double both the number of rows and the number of clusters. What happens to the work of
# one plain assign?**
#
# - [ ] It doubles. :: Either change alone doubles it. Twice the rows each meet twice the centres.
# - [x] It is four times as much. :: An assign measures $n \times k$ distances.
# - [ ] It is eight times as much. :: That would be so if rows were compared with each other, making
#   $n^2$. They are compared only with centres.

# %% [markdown]
# **2. A point's margin has dropped below zero. What do we know?**
#
# - [ ] It has changed cluster. :: We charged for the worst case, which seldom happens. Most such
#   points keep their label.
# - [ ] The shortcut has made a mistake. :: It never guesses. It skips a point only while its label
#   is certain.
# - [x] Only that we must measure it. :: The guarantee has run out, and that is all.

# %% [markdown]
# **3. From the same start, which of these always ends with plain Lloyd's labels?**
#
# - [x] Lloyd with margins. :: It makes the same moves, and leaves out only distances that could not
#   matter.
# - [ ] Mini-batch, given enough batches. :: It takes another path, and can settle in another local
#   optimum.
# - [ ] Bisecting, if every split is the best possible. :: The best two clusters need not be made of
#   the best three. No later split moves an earlier border.

# %% [markdown]
# **4. A column holds bus, car or bicycle. Why not code them 1, 2 and 3, and run k-means?**
#
# - [ ] k-means cannot run on whole numbers. :: It runs without complaint, which is the danger.
# - [x] It would put the car between the other two. :: The codes invent an order and distances.
#   Number them differently and you can get different clusters.
# - [ ] That is fine, once the column has been standardised. :: Standardising changes the units, and
#   keeps the invented order.

# %% [markdown]
# ## Summary
#
# - A round of Lloyd's algorithm takes work in proportion to $n \times k \times d$.
# - **Hamerly's bounds** skip the rows whose label cannot have changed. The answer is exact, and the
#   saving is greatest with many rows and few features.
# - **Mini-batch** learns from samples. It is roughly right very soon, and blind to rare groups.
# - **Bisecting** splits one cluster at a time. Its clusters nest, and its early cuts are final.
# - **k-modes** counts mismatches and takes modes, for categories.
#
# **Practise:** [exercise set 11](../exercises/11-variants-and-scale.ipynb).
# **Next:** [12 · Customer segments](12-customer-segments.ipynb).
