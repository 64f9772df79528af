# %% [markdown]
# # Exercises 07 · Are there clusters at all?
#
# You will write the gap statistic and EGS, try another idea of "no clusters", and hide obvious
# blobs from the gap. Close [the lesson](../notebooks/07-are-there-clusters.ipynb) first. All
# logarithms are natural ones, as in `np.log`.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="one_gap"
# ## A gap by hand
#
# With three centres, your data costs 20. Two reference sets cost 40 and 160. What is the gap at
# $k = 3$? Give two decimals, or an expression with `np.log`.

# %% tags=["answer"]
### BEGIN SOLUTION
one_gap = (np.log(40) + np.log(160)) / 2 - np.log(20)
### END SOLUTION

# %% [markdown] tags=["solution"]
# The references cost 2 and 8 times as much as the data. The mean of $\log 2$ and $\log 8$ is
# $\log 4 = 1.39$. You can read any gap this way: `np.exp(gap)` says how many times tighter than
# noise the data is.

# %% [markdown] exercise="first_pause"
# ## Read the curve
#
# The arrays `gap` and `error` have a value for each $k$ from 1. Return the first $k$ from which the
# step to $k + 1$ gains no more than the standard error at $k + 1$. If there is none, return the
# last $k$.


# %% tags=["answer"]
def first_pause(gap, error):
    """The k at which the climb stops."""
    ### BEGIN SOLUTION
    for k in range(1, len(gap)):
        here, ahead = gap[k - 1], gap[k]
        if ahead - here <= error[k]:
            return k
    return len(gap)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The rule puts the burden of proof on the extra cluster, which is why it is good at answering 1. If
# it reaches the last line, it has run out of curve and found nothing. The package then tells you to
# raise `k_max`.

# %% [markdown] exercise="gap_curve"
# ## Write the gap statistic
#
# Return the gap for each $k$ from 1 to `k_max`, using 50 reference sets that are uniform in the box
# round `X`. Use `kl.kmeans` or `kl.sweep` for the fits, but no ready-made gap. Any seed will do,
# since the check allows for chance.


# %% tags=["answer"]
def gap_curve(X, k_max):
    """One gap for each k."""
    ### BEGIN SOLUTION
    rng = np.random.default_rng(0)

    def log_costs(table):
        return np.log([kl.kmeans(table, k, random_state=rng).cost for k in range(1, k_max + 1)])

    low, high = X.min(axis=0), X.max(axis=0)
    references = [log_costs(rng.uniform(low, high, X.shape)) for _ in range(50)]
    return np.mean(references, axis=0) - log_costs(X)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# A reference must match the data in everything but clusters: the number of rows, and the range of
# each column. One helper serves both, so they get the same treatment. Count the work, too: 51
# tables, `k_max` fits each and ten starts a fit. This is why a fast k-means matters.

# %% [markdown] exercise="egs"
# ## Write EGS
#
# `costs` holds $W_k$ for each $k$. `reference_costs` holds $W_k^*$, with a row for each of the $B$
# reference sets. If $W^*$ is exponential with rate $L$, then $\log W^*$ has mean $-\gamma - \log L$
# and standard deviation $\pi/\sqrt6$.
#
# For each $k$, standardise the references' mean logarithm with those two. Take $L = 1/W_k$, and
# widen the standard deviation by a factor of $\sqrt{1 + 1/B}$. NumPy has $\gamma$ as
# `np.euler_gamma`.


# %% tags=["answer"]
def egs(costs, reference_costs):
    """One value of EGS for each k."""
    ### BEGIN SOLUTION
    expected = -np.euler_gamma - np.log(1 / costs)
    widened = np.pi / np.sqrt(6) * np.sqrt(1 + 1 / len(reference_costs))
    return (np.log(reference_costs).mean(axis=0) - expected) / widened
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Notice what the function never looks at: how much the references differ from one another. The
# gap's rule measures that, and uses it to ignore small bumps. EGS puts a constant in its place, so
# on a flat curve any bump can win.

# %% [markdown] exercise="shuffled_reference"
# ## Find the bug
#
# Here is another idea of "no clusters": keep each column's values, but shuffle them so that the
# columns have nothing to do with one another. With this function as the reference, though, every
# table gets a gap of zero, even the five blobs. Mend it.


# %% tags=["answer"]
### BEGIN SOLUTION
def shuffled_reference(X, seed):
    """A table with the same values in each column as X, but no link between the columns."""
    rng = np.random.default_rng(seed)
    columns = [X[rng.permutation(len(X)), j] for j in range(X.shape[1])]
    return np.column_stack(columns)


### END SOLUTION

# %% [markdown] tags=["solution"]
# One order for all the columns only reorders the rows, and the same points have the same cost. Each
# column needs an order of its own.
#
# This reference keeps a lopsided column lopsided, which the box does not. It has its own blind
# spot: two blobs that differ in just one feature survive the shuffle, so it cannot see them.

# %% [markdown] exercise="telling_feature"
# ## One ruler
#
# Suppose that you could take only one measurement from each penguin. Run `kl.gap_statistic` on each
# column alone. For which does it find more than one cluster? Give the column's name.

# %% tags=["answer"]
measurements = data.penguins().iloc[:, :4]
### BEGIN SOLUTION
found = {name: kl.gap_statistic(measurements[[name]], 4, random_state=0) for name in measurements}
for name, result in found.items():
    print(f"{name:18} k = {result.k}   gaps {result.gap.round(1)}")
telling_feature = max(found, key=lambda name: found[name].k)
### END SOLUTION

# %% [markdown] tags=["solution"]
# Only flipper length, where the Gentoos stand apart. Yet the four columns together hold clear
# groups. Clusters can overlap in every single feature and still be far apart, so "no clusters in
# these histograms" proves little.
#
# Notice too that every gap is well above zero at $k = 1$. A heap is tighter than an even spread, so
# it is the rise of the curve that shows clusters, and not its height.

# %% [markdown] exercise="hidden_blobs"
# ## Hide in plain sight
#
# Choose 2 to 5 centres in the plane, each at least 10 from every other, as `[[x, y], ...]`. We put
# a blob of 40 points with standard deviation 1 round each, so that nobody could miss them. Make
# `kl.gap_statistic` answer **1**. The check draws your gap curve.

# %% tags=["answer"]
### BEGIN SOLUTION
hidden_blobs = [[0, 0], [10, 0], [20, 0]]
### END SOLUTION

# %% [markdown] tags=["solution"]
# Three in a row are enough. Without the blobs' own spread, one centre costs $100 + 0 + 100 = 200$
# for every three points, and two cost $25 + 25 + 0 = 50$. That is a quarter, exactly what two
# centres achieve on an even line. So the first step gains nothing over noise, and the rule stops
# just short of a huge peak at 3.

# %% [markdown] exercise="fair_trial"
# ## Design a fair trial
#
# Someone announces a new way to choose $k$, "95% accurate on our customer data". You have its code
# and an afternoon. What would you ask its author, and what experiment would you run?

# %% [markdown] tags=["answer"]
# I would ask: 95% of what? One table has one $k$, and customers come with no true labels, so what
# was counted as right? Then I would make a few hundred fresh tables whose $k$ I know, varying $k$,
# the number of features, the overlap, the sizes and the shapes, and including uniform noise and
# single blobs. I would run the new method, the gap and the silhouette on the same tables with no
# tuning, and report how often each is exactly right, for each kind of table. Last, I would change
# `k_max` and the seed, to see whether the answers move with them.
