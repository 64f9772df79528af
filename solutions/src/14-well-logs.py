# %% [markdown]
# # Exercises 14 · Capstone: well logs
#
# First you turn the labels of [the lesson](../notebooks/14-well-logs.ipynb) into something that a
# geologist could use, and find out how far to trust a claim of "accuracy". Then comes a study of
# your own.

# %%
import numpy as np
import pandas as pd

import kmeans_lessons as kl
from kmeans_lessons import data, study
from kmeans_lessons.practice import check, hint, progress

logs = data.well_logs().set_index("depth_ft")
well_labels = kl.kmeans(study.prepare(logs), 3, random_state=0).labels

# %% [markdown] exercise="formations"
# ## Find the bug
#
# `tops` holds the depths at which formations begin, shallowest first. This function should number
# the formation of each depth. According to it, the whole well below the first top is Wolfcamp A.
# Mend it.


# %% tags=["answer"]
### BEGIN SOLUTION
def formations(depths, tops):
    """0 above the first top, 1 from the first top down to just above the second, and so on."""
    return (depths[:, np.newaxis] >= tops).sum(axis=1)


### END SOLUTION

# %% [markdown] tags=["solution"]
# The loop stopped at the *first* top above each depth, and we need the last. Deleting `break` is
# enough. It is also just the number of tops that a depth has reached, which is what we count here.
# A mistake in the labels that you score against spoils every comparison, so test them as carefully
# as the method.

# %% [markdown] exercise="beds"
# ## From labels to beds
#
# A **bed** is an unbroken run of rows with the same label. Each row stands for `step` feet of rock.
# Return a `(label, thickness in feet)` pair for each bed, from the top down. For labels
# `[2, 2, 0, 2]` and a step of 0.5, that is `[(2, 1.0), (0, 0.5), (2, 0.5)]`.


# %% tags=["answer"]
def beds(labels, step):
    """Each run of equal labels, with its thickness."""
    ### BEGIN SOLUTION
    found = []
    for label in labels:
        if found and found[-1][0] == label:
            found[-1][1] += step
        else:
            found.append([label, step])
    return found
    ### END SOLUTION


# %% tags=["solution"]
thickness = np.array([feet for _, feet in beds(well_labels, 0.5)])
print(f"{len(thickness)} beds, median {np.median(thickness)} ft, thickest {thickness.max()} ft")

# %% [markdown] tags=["solution"]
# Opening a bed at its first row means that nothing is left to do when the loop ends. Code that
# records a bed at its last row usually loses the final one.

# %% [markdown] exercise="smooth_labels"
# ## Let the neighbours vote
#
# k-means ignores the order of the rows, but rock comes in layers. Give each row the commonest
# *original* label among itself and the `reach` rows on either side (fewer at the ends). If several
# labels tie for commonest, the row keeps its own. Return a new array.


# %% tags=["answer"]
def smooth_labels(labels, reach):
    """Each label replaced by the winner of a vote in its window."""
    ### BEGIN SOLUTION
    result = labels.copy()
    for i in range(len(labels)):
        votes = np.bincount(labels[max(0, i - reach) : i + reach + 1])
        winners = np.flatnonzero(votes == votes.max())
        if len(winners) == 1:
            result[i] = winners[0]
    return result
    ### END SOLUTION


# %% tags=["solution"]
for reach in [0, 2, 10]:
    print(f"reach {reach:2}: {len(beds(smooth_labels(well_labels, reach), 0.5))} beds")

# %% [markdown] tags=["solution"]
# Reading from one array and writing to another keeps a changed label from spreading down the well.
# Leaving ties alone keeps the result independent of how the clusters are numbered. A wide window
# gives a tidier picture, but it erases thin beds that are really there.

# %% [markdown] exercise="matched_accuracy"
# ## What could "accuracy" mean?
#
# The paper never says. Here is one common meaning. Pair each cluster with a *different* true class,
# in the way that gets the most rows right, and return the share of rows that are right. Both arrays
# use all the numbers from 0 to $k - 1$, and $k$ is at most 4.


# %% tags=["answer"]
def matched_accuracy(truth, labels):
    """The share of rows that are right, under the best one-to-one pairing."""
    ### BEGIN SOLUTION
    from itertools import permutations

    pairings = permutations(range(truth.max() + 1))
    return max(np.mean(np.take(pairing, labels) == truth) for pairing in pairings)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# With $k \le 4$ there are at most 24 pairings, so we try them all. Taking the largest overlap first
# can fail: with overlaps `[[3, 2], [2, 0]]` it gets 3 rows right, and the other pairing gets 4. For
# large $k$, SciPy's `linear_sum_assignment` finds the best pairing without listing them.

# %% [markdown] exercise="empty_boast"
# ## Ninety per cent, and useless
#
# Invent true classes and cluster labels for 20 rows, so that the matched accuracy is at least 90%
# while the ARI is 0 or less. Each list must use both 0 and 1. Answer in the form `[truth, labels]`.

# %% tags=["answer"]
### BEGIN SOLUTION
empty_boast = [[1] + [0] * 19, [0] * 19 + [1]]
### END SOLUTION

# %% [markdown] tags=["solution"]
# Nineteen rows are shale and one is coal. The clustering misses the coal, singles out a piece of
# shale, and is right about 18 rows of 20. When one class dominates, calling nearly everything by
# its name scores well. ARI subtracts what such a guess would get, which is why we use it.

# %% [markdown] exercise="depths_that_move"
# ## Did counting twice matter?
#
# The lesson's table holds density twice and resistivity three times. Drop `density_porosity_frac`,
# `medium_resistivity_ohmm` and `shallow_resistivity_ohmm`. Prepare and cluster what is left just as
# the set-up cell does. How many depths end up in a different cluster from the one that they have in
# `well_labels`?

# %% tags=["answer"]
### BEGIN SOLUTION
repeats = ["density_porosity_frac", "medium_resistivity_ohmm", "shallow_resistivity_ohmm"]
leaner = kl.kmeans(study.prepare(logs.drop(columns=repeats)), 3, random_state=0).labels
overlaps = pd.crosstab(well_labels, leaner)
depths_that_move = len(logs) - overlaps.max(axis=1).sum()
print(depths_that_move, "of", len(logs))
### END SOLUTION

# %% [markdown] tags=["solution"]
# About 4% move, so the three kinds of rock do not depend on the repeats. That was worth finding
# out. A choice that you cannot justify is harmless if the result survives making it the other way.

# %% [markdown] exercise="project"
# ## Your own study
#
# Choose a table that you care about, or one from `data` that you have not yet explored this way.
# Find its clusters, or show that it has none. Along the way, test one claim: for example, that
# winsorizing helps, or that KROMD beats plain k-means.
#
# Add as many code cells below as you need, and write a report of about 500 words in the answer
# cell. "It did not work, and here is how I know" can earn full marks. If your data is in a file,
# hand in the notebook with its outputs, so that your reader can see them.

# %% [markdown] tags=["answer"]
# There is no single answer, and lesson 14 is a worked example. In outline, a strong report on its
# well would say:
#
# - **Question.** Can the logs of one Texas well be reduced to a few kinds of rock? The tops are
#   held back as a check.
# - **Preparation.** All 11 logs, with no gaps. They are standardised because their units differ,
#   and winsorized because four extreme depths otherwise take a cluster.
# - **How many.** The criteria say 2, 3 or "more than we tried", so the rock is far from even noise
#   but has no sharp number of kinds. Three is stable and can be named.
# - **The claim.** Given the same rows and the same $k$, KROMD matches the formations hardly better
#   than plain k-means, by ARI.
# - **Robustness.** Dropping the repeated logs moves about 4% of the depths.
# - **Meaning.** Limestone, shale and resistive shale, with their medians and a depth track.
# - **Limits.** One well, no rock samples, and formations are not rock types.
#
# Weak reports tend to show a coloured scatter plot as proof of clusters, or to try many settings
# and report only the best.
