# %% [markdown]
# # Exercises 01 · What is clustering?
#
# You will score clusterings by hand and in code, solve the k-means problem exactly on a line, and
# catch the cost disagreeing with your eyes. The ideas are all in
# [the lesson](../notebooks/01-what-is-clustering.ipynb), and the hints supply any NumPy that you
# lack.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="right_tool"
# ## Which tool?
#
# For each job, would you use k-means (`"means"`), k-nearest neighbours (`"neighbours"`) or
# `"neither"`? Give a list of four of those words, each in its quotes.
#
# 1. You have 500 measured mushrooms, each named by an expert, and must name a new one.
# 2. You have the measurements of 10,000 people, and can afford to make four T-shirt sizes.
# 3. You have survey scores, and must show that people really do fall into separate types.
# 4. You have 2,000 addresses, and want places for three depots that are close to them on the whole.

# %% tags=["answer"]
### BEGIN SOLUTION
right_tool = ["neighbours", "means", "neither", "means"]
### END SOLUTION

# %% [markdown] tags=["solution"]
# Only the mushrooms come with labels. The shirts and the depots ask for a few places to stand for
# many points, which k-means gives you even when there are no natural groups. For that very reason
# it cannot do the third job: it would divide the people up whether or not they fall into types.

# %% [markdown] exercise="cost_by_hand"
# ## The cost, by hand
#
# The points are (0, 0), (2, 1), (5, 5) and (9, 4). The centres are (1, 1) and (6, 5). With no code,
# what is the WCSS?

# %% tags=["answer"]
### BEGIN SOLUTION
cost_by_hand = 2 + 1 + 1 + 10
### END SOLUTION

# %% [markdown] tags=["solution"]
# The first two points go to (1, 1) and pay 2 and 1. The others go to (6, 5) and pay 1 and
# $3^2 + 1^2 = 10$. One point pays 10 of the 14: squaring lets the worst miss dominate.

# %% [markdown] exercise="distance"
# ## How far apart?
#
# `a` and `b` are two points, as NumPy arrays of the same length. Return the length of the straight
# line between them, for any number of features.


# %% tags=["answer"]
def distance(a, b):
    """The straight-line distance from a to b."""
    ### BEGIN SOLUTION
    return np.sqrt(np.sum((a - b) ** 2))
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Read it from the inside out: differences, squares, sum, root. Nothing in it mentions the number of
# features, so it works as well for 64 as for 2. NumPy has it ready-made as `np.linalg.norm(a - b)`.

# %% [markdown] exercise="total_cost"
# ## Find the bug
#
# This function is right for a single point, but with more points its answer is often too low. Find
# out why, and mend it.


# %% tags=["answer"]
### BEGIN SOLUTION
def total_cost(X, centers):
    """The WCSS: each point's squared distance to its nearest centre, added up."""
    total = 0.0
    for point in X:
        nearest = np.inf
        for center in centers:
            nearest = min(nearest, ((point - center) ** 2).sum())
        total += nearest
    return total


### END SOLUTION

# %% [markdown] tags=["solution"]
# `nearest` was set once, before the first point, so each later point could borrow an earlier
# point's good luck. Every point needs a fresh search. Beware of any bug that lowers the cost: it
# looks like success, so nobody goes looking for it.

# %% [markdown] exercise="in_original_units"
# ## Back to minutes
#
# A visitor has no use for "wait 0.7 sd above average". The array `X` is in its original units.
# Someone standardised it, with NumPy's `mean` and `std` of each column, and found `centers` there.
# Return those centres in the original units.


# %% tags=["answer"]
def in_original_units(centers, X):
    """The same centres, in the units of X."""
    ### BEGIN SOLUTION
    return X.mean(axis=0) + centers * X.std(axis=0)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Solve $z = (x - \text{mean}) / \text{sd}$ for $x$. Each column has its own mean and sd, which is
# what `axis=0` gives, and NumPy applies that row of numbers to every centre.

# %% [markdown] exercise="neighbors_vote"
# ## Write the namesake
#
# The surest way never to confuse the two methods is to write the other one. Each row of `X` has a
# known label, 0 or 1, in the array `given`. Return the label that is commoner among the `k` rows
# nearest to `point`. `k` is odd, so there is always a winner.


# %% tags=["answer"]
def neighbors_vote(X, given, point, k):
    """The label that k-nearest neighbours gives to a new point."""
    ### BEGIN SOLUTION
    nearest_first = np.argsort(((X - point) ** 2).sum(axis=1))
    votes_for_one = given[nearest_first[:k]].sum()
    return 1 if votes_for_one > k / 2 else 0
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# `argsort` gives row numbers, which lets the labels follow their points. Notice what is missing:
# there are no centres and no cost. And without `given` there would be nothing to count.

# %% [markdown] exercise="cost_removed"
# ## What is the second centre worth?
#
# Here is the standardised geyser, with the lesson's two centres. Their cost is `result.cost`. Work
# out the lowest cost that **one** centre could have. What share of that cost do two centres remove?
# Give a fraction between 0 and 1, to two decimal places or more.

# %% tags=["answer"]
geyser = data.old_faithful().to_numpy()
X = (geyser - geyser.mean(axis=0)) / geyser.std(axis=0)
start = kl.random_centers(X, k=2, random_state=0)
result = list(kl.lloyd_steps(X, start))[-1]
### BEGIN SOLUTION
one_center = ((X - X.mean(axis=0)) ** 2).sum()
cost_removed = 1 - result.cost / one_center
print(f"from {one_center:.1f} to {result.cost:.1f}: {cost_removed:.3f} removed")
### END SOLUTION

# %% [markdown] tags=["solution"]
# The best single centre is the mean. You could have foreseen its cost: in a standardised column the
# squares average 1, so the total is $n \times d = 272 \times 2 = 544$. Saying only "short" or
# "long" about each eruption accounts for 85% of that.

# %% [markdown] exercise="best_cut"
# ## Solve it exactly
#
# With one feature and $k = 2$, you can be sure of finding the very best clustering, and quickly.
# `values` is a flat array of three or more different numbers, in no special order. Return the
# lowest WCSS that any two centres can achieve. Think first: what must the two clusters look like?


# %% tags=["answer"]
def best_cut(values):
    """The lowest possible cost with two centres on a line."""

    ### BEGIN SOLUTION
    def spread(part):
        return ((part - part.mean()) ** 2).sum()

    ordered = np.sort(values)
    return min(spread(ordered[:m]) + spread(ordered[m:]) for m in range(1, len(ordered)))
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Each value goes to its nearer centre, so the clusters are "below the midpoint" and "above it".
# Sorted values have only $n - 1$ places to cut, and for each cut the best centres are the two
# means. So we can try them all. With two features there is no one order to sort by, and we shall
# need another idea.

# %% [markdown] exercise="not_at_the_gap"
# ## Make the cost disagree with your eyes
#
# Asked to split numbers in two, you would cut at the widest gap. Give a list of up to **30**
# numbers whose widest gap is **at least ten times** as wide as any other, but whose lowest-cost cut
# is somewhere else.

# %% tags=["answer"]
### BEGIN SOLUTION
not_at_the_gap = [*range(20), 29]
### END SOLUTION

# %% [markdown] tags=["solution"]
# Cutting at the gap makes the loner free, but leaves twenty points sharing one centre, at a cost of
# 665. Cutting the crowd between 10 and 11 costs only 346. The WCSS would rather help many points a
# little than one point a lot. It knows nothing about gaps.

# %% [markdown] exercise="five_is_better"
# ## Answer your manager
#
# "With two clusters the cost was 900, and with five it was 310. So our customers really come in
# five types." In three or four sentences, say what is wrong with this, and what evidence would
# persuade you.

# %% [markdown] tags=["answer"]
# More centres always bring the best cost down, even for an even scatter with no types in it: keep
# the old centres, put a new one on any point that was paying something, and that point now pays
# nothing. With a centre for every customer the cost would be zero, and we would have learned
# nothing. I would want to see gaps between the five groups, or a fall in cost much larger than the
# same five centres achieve on data with no groups. Failing that, five may still be a handy summary,
# if we can treat each group differently.
