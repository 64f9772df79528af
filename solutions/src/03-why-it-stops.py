# %% [markdown]
# # Exercises 03 · Why it stops
#
# [The lesson](../notebooks/03-why-it-stops.ipynb) proved that the algorithm stops. Here you put the
# proof to work, mend the cases that it skipped, and find the true optimum by force. You may use
# `kl.assign`, `kl.update` and `kl.wcss`, unless an exercise says otherwise.

# %%
from itertools import product

import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="misplaced_cost"
# ## The price of a misplaced centre
#
# A cluster has 20 points, with mean (3, 4). With its centre at that mean it costs 50. What does it
# cost with its centre at (0, 0)? You do not need to see the points.

# %% tags=["answer"]
### BEGIN SOLUTION
misplaced_cost = 50 + 20 * (3**2 + 4**2)
### END SOLUTION

# %% [markdown] tags=["solution"]
# The spread of 50 stays, and each of the 20 points adds the squared miss, 25. A cluster's size,
# mean and spread are all that you ever need to know to price a centre.

# %% [markdown] exercise="possible_runs"
# ## Could this be a real run?
#
# Four programs print the WCSS after each full round of update and assign. Which could be a correct
# Lloyd's algorithm, on some data? The numbers are exact. Answer with a list of four, each `True` or
# `False`.
#
# 1. 90, 41, 42, 38
# 2. 90, 89.9, 89.8, 12
# 3. 90, 41, 41, 38
# 4. 90, 41, 41

# %% tags=["answer"]
### BEGIN SOLUTION
possible_runs = [False, True, False, True]
### END SOLUTION

# %% [markdown] tags=["solution"]
# The first rises. The third is subtler: a round that leaves the cost at 41 has moved no centre, so
# the run is over and 38 can never follow. The second is fine, since a centre can creep for a while
# and then reach a whole new group. The fourth has simply converged.

# %% [markdown] exercise="is_stuck"
# ## Recognise a local optimum
#
# You are given labels but no centres. Return `True` if Lloyd's algorithm would stay at these
# labels, and `False` if it would move on. Every cluster has a point, and there are no ties.


# %% tags=["answer"]
def is_stuck(X, labels, k):
    """Whether neither half-step can improve these labels."""
    ### BEGIN SOLUTION
    means = kl.update(X, labels, k)
    return np.array_equal(kl.assign(X, means), labels)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# One round settles it: if the labels' own means hand the same labels back, every later round will
# too. To confirm a *local* optimum is that cheap. No such quick test is known for the global one.

# %% [markdown] exercise="merge_penalty"
# ## The price of a merger
#
# One cluster has `m` points and mean `mean_a`. Another has `n` points and mean `mean_b`. Each has
# its centre at its mean. They merge, and share one centre in the best place. By how much does the
# WCSS rise? The means are arrays, and again you do not need the points.


# %% tags=["answer"]
def merge_penalty(m, mean_a, n, mean_b):
    """The rise in cost when two clusters become one."""
    ### BEGIN SOLUTION
    shared = (m * mean_a + n * mean_b) / (m + n)
    return m * ((mean_a - shared) ** 2).sum() + n * ((mean_b - shared) ** 2).sum()
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Both spreads stay as they were, so the rise is just two fines. A little algebra tidies them into
# $\frac{mn}{m+n}\lVert \bar{a} - \bar{b} \rVert^2$. That fraction is less than the smaller size, so
# swallowing a small cluster is cheap unless it is very far away. This is why k-means will often
# ignore a small group in order to split a large one.

# %% [markdown] exercise="safe_update"
# ## Rescue an empty cluster
#
# Write an update that copes when one of the `k` labels is unused (never more than one). You are not
# given the old centres, so find the point that is farthest from the mean of its own cluster, and
# move it to the empty cluster. Return all `k` means as they are **after** that move. Do not use
# `kl.update`.


# %% tags=["answer"]
def safe_update(X, labels, k):
    """k centres, even if a cluster has no points."""
    ### BEGIN SOLUTION
    labels = labels.copy()
    for j in range(k):
        if j not in labels:
            own_mean = np.array([X[labels == label].mean(axis=0) for label in labels])
            labels[((X - own_mean) ** 2).sum(axis=1).argmax()] = j
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Mend the labels first, and the plain update does the rest. The copy protects the caller's labels.
# Could the move empty another cluster? A point that is alone sits on its own mean, so it is never
# the farthest while any point is paying something.

# %% [markdown] exercise="final_labels"
# ## Find the bug
#
# This function worked on map positions in metres. Given the same places in kilometres, it stopped
# at labels that were still changing. Mend it so that it reaches convergence on any data, in any
# units.


# %% tags=["answer"]
### BEGIN SOLUTION
def final_labels(X, centers):
    """The labels at which Lloyd's algorithm converges."""
    labels = kl.assign(X, centers)
    while True:
        centers = kl.update(X, labels, len(centers))
        before, labels = labels, kl.assign(X, centers)
        if np.array_equal(before, labels):
            return labels


### END SOLUTION

# %% [markdown] tags=["solution"]
# Dividing the coordinates by 1,000 divides every cost by a million, so a fall of 0.001 is no longer
# small. Stopping at a small *percentage* fall cures that, but is fooled when one wide cluster makes
# up nearly all of the cost. Labels have no units, and the proof promises that they settle. So wait
# for them.

# %% [markdown] exercise="lowest_cost"
# ## Try everything
#
# For a tiny table, return the global optimum: the lowest WCSS of all the ways to divide its rows
# into `k` clusters. `product`, imported above, will list the labellings for you.


# %% tags=["answer"]
def lowest_cost(X, k):
    """The lowest WCSS of any labelling."""
    ### BEGIN SOLUTION
    costs = []
    for labels in product(range(k), repeat=len(X)):
        if len(set(labels)) == k:
            costs.append(kl.wcss(X, labels, kl.update(X, labels, k)))
    return min(costs)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# There are infinitely many places for the centres, but we need not search them: for given labels
# the means are best. That leaves $k^n$ labellings. With $k = 3$ each extra point triples the work,
# so if 10 points take a second, 30 will take over a century.

# %% [markdown] exercise="different_endings"
# ## How many ways can it end?
#
# Here are the final steps of 100 runs on the penguins. Each has `.labels`, `.centers` and `.cost`.
# How many **different clusterings** are among them? Two are the same if they put the same penguins
# together.

# %% tags=["answer"]
penguins = data.penguins()[["flipper_length_mm", "bill_length_mm"]].to_numpy()
starts = [kl.random_centers(penguins, 3, seed) for seed in range(100)]
endings = [list(kl.lloyd_steps(penguins, start))[-1] for start in starts]
### BEGIN SOLUTION
groupings = {frozenset(tuple(end.labels == j) for j in range(3)) for end in endings}
different_endings = len(groupings)
print(different_endings, "clusterings, at costs", sorted({round(end.cost, 1) for end in endings}))
### END SOLUTION

# %% [markdown] tags=["solution"]
# There are 22 different lists of labels, but most are renumberings of one another. Describing an
# ending as an unordered set of clusters leaves five. Counting different costs is a good shortcut,
# if you keep enough digits: the best two differ by less than one part in 10,000.

# %% [markdown] exercise="squeezed_out"
# ## Empty a cluster from a fair start
#
# In the lesson we emptied a cluster by starting its centre far away. If every centre starts on a
# point, each cluster has at least that point. Can one still lose them all?
#
# It can. Choose up to **10** numbers as points on a line, and **3** of them as the start, so that
# some later assign leaves a cluster empty. Answer in the form
# `{"points": [1, 2, 4, 8], "start": [1, 2, 8]}`.

# %% tags=["answer"]
### BEGIN SOLUTION
squeezed_out = {"points": [0, 8, 9, 17, 18, 19], "start": [0, 17, 19]}
### END SOLUTION

# %% [markdown] tags=["solution"]
# The first assign gives the middle centre 9, 17 and 18. Their mean is 14.7, where there is nothing.
# Meanwhile 8 has drawn the left centre in to 4. Now 9 prefers the left centre, 17 and 18 prefer the
# right one at 19, and the middle is empty. So a good start does not excuse a program from having a
# rule for this.

# %% [markdown] exercise="half_updates"
# ## A cautious update
#
# A friend changes the update so that each centre moves only **halfway** to its cluster's mean, and
# stops the run when no centre moves. In exact arithmetic, can the cost ever rise? Must the run
# stop? Say which step of the lesson's proof no longer holds.

# %% [markdown] tags=["answer"]
# The cost cannot rise. The assign is unchanged, and halving a centre's miss cuts its fine to a
# quarter. But the run need not stop: a centre at 8 with its mean at 0 goes to 4, 2, 1 and so on,
# and never arrives. The proof fails at its first step. The centres are no longer the means, so the
# labels alone do not decide the cost, and one labelling can come back for ever at a slightly lower
# cost each time.
