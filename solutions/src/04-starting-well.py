# %% [markdown]
# # Exercises 04 · Starting well
#
# You will build all that `kl.kmeans` adds to Lloyd's loop: the lottery, its greedy form, and
# restarts. Try it with [the lesson](../notebooks/04-starting-well.ipynb) closed.
# `kl.squared_distances(X, centers)` is yours to use throughout.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="third_center_odds"
# ## Count the tickets
#
# The points are 0, 1, 3, 8 and 10. k-means++ has chosen 0 and then 10. What is each point's chance
# of being the third centre? Give a list of five numbers. A fraction such as `1 / 3` is fine.

# %% tags=["answer"]
### BEGIN SOLUTION
third_center_odds = [0, 1 / 14, 9 / 14, 4 / 14, 0]
### END SOLUTION

# %% [markdown] tags=["solution"]
# The distances to the nearer centre are 0, 1, 3, 2 and 0, so the tickets are 0, 1, 9, 4 and 0,
# which make 14. The farthest point is the favourite, and it still loses five draws in fourteen.

# %% [markdown] exercise="restarts_needed"
# ## How many starts?
#
# One start succeeds with chance `p`, which is between 0 and 1. Return the fewest independent starts
# for which the chance that **all** of them fail is at most `risk`.


# %% tags=["answer"]
def restarts_needed(p, risk):
    """The fewest starts that bring the chance of failure down to `risk`."""
    ### BEGIN SOLUTION
    starts = 1
    while (1 - p) ** starts > risk:
        starts += 1
    return starts
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# With logarithms, it is $\log(\text{risk}) / \log(1 - p)$, rounded up. Safety is cheap: at
# $p = 0.5$, seven starts bring the risk under 1% and ten under 0.1%. A low $p$ is dear: at
# $p = 0.05$ you need 90 starts to get under 1%. That is the case for better seeding.

# %% [markdown] exercise="draw_chances"
# ## The lottery
#
# Some `centers` have been chosen. Return each row of `X`'s chance of being the next, under
# k-means++.


# %% tags=["answer"]
def draw_chances(X, centers):
    """One chance for each point, adding up to 1."""
    ### BEGIN SOLUTION
    d_squared = kl.squared_distances(X, centers).min(axis=1)
    return d_squared / d_squared.sum()
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The divisor is the WCSS of the centres so far, so a point's chance is its share of the present
# cost. The `min` is what makes a claimed blob drop out of the draw: one nearby centre is enough,
# however far the others are.

# %% [markdown] exercise="kmeans_plus_plus"
# ## Write k-means++
#
# Return a table of `k` rows of `X`. Draw the first with equal chances, and each later one by the
# lottery (the plain form, not the greedy one). Take every random number from `rng`. One result
# cannot show whether a lottery is fair, so the check runs yours with hundreds of seeds and counts.


# %% tags=["answer"]
def kmeans_plus_plus(X, k, random_state=None):
    """k starting centres."""
    rng = np.random.default_rng(random_state)
    ### BEGIN SOLUTION
    rows = [rng.integers(len(X))]
    for _ in range(k - 1):
        tickets = kl.squared_distances(X, X[rows]).min(axis=1)
        rows.append(rng.choice(len(X), p=tickets / tickets.sum()))
    return X[rows]
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Nothing is needed to stop a point being drawn twice, since a centre holds no tickets. This version
# measures to every old centre again in each round. The package keeps each point's $D^2$ and
# compares it with the newest centre only, which gives the same odds for about the work of one
# assign.

# %% [markdown] exercise="random_starts"
# ## Find two bugs
#
# A colleague says that restarts are useless: the best of 100 is never better than the first. Here
# is how they make their starts. One bug explains their complaint. When you have mended it, look for
# a second.


# %% tags=["answer"]
### BEGIN SOLUTION
def random_starts(X, k, n_starts, seed):
    """A list of random starts, each made of k different rows of X."""
    rng = np.random.default_rng(seed)
    starts = []
    for _ in range(n_starts):
        rows = rng.choice(len(X), size=k, replace=False)
        starts.append(X[rows])
    return starts


### END SOLUTION

# %% [markdown] tags=["solution"]
# A new generator with the same seed repeats the same numbers, so all 100 starts were one start.
# Seed once, outside the loop. And `rng.integers` can give the same row twice. Two centres then
# coincide, and one of them begins with an empty cluster.

# %% [markdown] exercise="best_of_starts"
# ## Keep the best
#
# `starts` is a list of arrays of centres. `list(kl.lloyd_steps(X, start))` gives the steps of the
# run from one of them. Run them all, and return the final labels of the best run. Any numbering of
# the clusters will do.


# %% tags=["answer"]
def best_of_starts(X, starts):
    """The labels of the best of several runs."""
    ### BEGIN SOLUTION
    endings = [list(kl.lloyd_steps(X, start))[-1] for start in starts]
    return min(endings, key=lambda ending: ending.cost).labels
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# It is tempting to save time by running only the start with the lowest cost. But a cheap start may
# already be in a trap, while a dear one has only to slide a little way. Only the endings can be
# compared.

# %% [markdown] exercise="greedy_choice"
# ## Be greedy
#
# The lottery has drawn a few `candidates`, given as row numbers of `X`. Return the row number of
# the one that, added to the array `centers` as one more row, gives the lowest cost. Every point
# goes to its nearest centre, and no centre moves.


# %% tags=["answer"]
def greedy_choice(X, centers, candidates):
    """The row number of the most useful candidate."""
    ### BEGIN SOLUTION
    now = kl.squared_distances(X, centers).min(axis=1)
    offers = kl.squared_distances(X, X[candidates])  # a column for each candidate
    costs = np.minimum(now[:, np.newaxis], offers).sum(axis=0)
    return candidates[costs.argmin()]
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Each point keeps what it pays now, unless the candidate makes it a better offer. A stray can save
# only its own cost, while a candidate inside an unclaimed blob saves something for every neighbour.
# So the greedy form is even harder to fool with strays than the plain lottery is.

# %% [markdown] exercise="species_premium"
# ## Would more restarts find the species?
#
# Here are the penguins, with each bird's species as a label from 0 to 2, and the best of 100
# starts. Find the cost of the clustering that follows the species exactly, with its best centres.
# Divide it by `found.cost`, and give that ratio to two decimal places or more. Then answer the
# title's question for yourself.

# %% tags=["answer"]
birds = data.penguins()
X = birds[["flipper_length_mm", "bill_length_mm"]].to_numpy()
_, species = np.unique(birds["species"], return_inverse=True)
found = kl.kmeans(X, 3, n_init=100, random_state=0)
### BEGIN SOLUTION
species_cost = kl.wcss(X, species, kl.update(X, species, 3))
species_premium = species_cost / found.cost
print(f"{species_cost:,.0f} / {found.cost:,.0f} = {species_premium:.2f}")
### END SOLUTION

# %% [markdown] tags=["solution"]
# The true species cost 27% more than what k-means found, so no number of restarts would ever keep
# them. The search has done its job. To come closer to the species we must change the question, and
# lesson 05 does that by changing the features' scales.

# %% [markdown] exercise="farthest_fooled"
# ## Fool farthest-first every time
#
# With $k = 2$, farthest-first picks any point and then the point farthest from it. Give a list of
# up to **30** numbers (repeats are allowed) on which, **whichever point it picks first**, Lloyd's
# algorithm then ends at **3 or more** times the lowest possible cost.

# %% tags=["answer"]
### BEGIN SOLUTION
farthest_fooled = [0] * 10 + [10] * 10 + [21]
### END SOLUTION

# %% [markdown] tags=["solution"]
# The stray at 21 is the farthest point from both crowds, so it always gets a centre. The crowds
# share the other, which settles at 5, for a cost of 500. A centre for each crowd costs only 110.
# Restarts cannot help a method that always makes the same mistake. From a centre at 0, k-means++
# would give the other crowd 1,000 tickets against the stray's 441.

# %% [markdown] exercise="ten_agree"
# ## Ten out of ten
#
# "All ten of my starts ended at the same cost. So that is the global optimum, and these are the
# true clusters." Reply to both claims. Include a number: if a better ending is reached by one start
# in ten, how often would ten starts all miss it?

# %% [markdown] tags=["answer"]
# Agreement shows that this ending is easy to reach, and not that it is the lowest. If a better one
# is reached by one start in ten, ten starts all miss it with chance $0.9^{10}$, about 35%, and a
# rarer one would nearly always be missed. The second claim fails even if the first is true. The
# global optimum is only the clustering that the WCSS likes best, and the WCSS will halve a large
# group, or carve up pure noise, just as consistently.
