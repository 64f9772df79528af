# %% [markdown]
# # Exercises 06 · Choosing k
#
# You will write a better elbow, the silhouette and the heart of a stability test, and then catch
# the silhouette disagreeing with a perfect k-means fit. Close
# [the lesson](../notebooks/06-choosing-k.ipynb) first.

# %%
import numpy as np
from sklearn.preprocessing import StandardScaler

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="one_silhouette"
# ## A silhouette by hand
#
# Seven points on a line form three clusters: {1, 3}, {7, 9, 11} and {21, 25}. With no code, find
# the silhouette $(b - a)/\max(a, b)$ of the point at 7.

# %% tags=["answer"]
### BEGIN SOLUTION
one_silhouette = 0.4
### END SOLUTION

# %% [markdown] tags=["solution"]
# Its companions are 2 and 4 away, so $a = 3$. The left cluster is $(6 + 4)/2 = 5$ away on average
# and the right one 16, so $b = 5$. That gives $(5 - 3)/5$. The right cluster plays no part: you
# could move it a mile farther, and this point would be no better placed.

# %% [markdown] exercise="sharpest_bend"
# ## A better elbow
#
# The lesson's string changed its answer with the length of the sweep. Here is a rule that looks
# only at neighbours. The $k$th centre saves $W_{k-1} - W_k$. Divide that by what the next centre
# saves, and return the $k$ with the largest ratio.
#
# `costs` is an array of $W_1, W_2, \ldots$, each lower than the last. For 100, 40, 20, 18, 17 the
# savings are 60, 20, 2, 1, and the answer is 3.


# %% tags=["answer"]
def sharpest_bend(costs):
    """The k whose saving is the largest multiple of the next saving."""
    ### BEGIN SOLUTION
    saved = costs[:-1] - costs[1:]  # saved[0] is the second centre's saving
    return 2 + np.argmax(saved[:-1] / saved[1:])
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# On the lesson's five blobs, the fifth centre saves about 25 times as much as the sixth, however
# long the sweep. The price is nerves: one poor fit can make a late saving tiny by accident, and
# dividing by it makes a huge ratio. The rule can never answer 1, either.

# %% [markdown] exercise="silhouette"
# ## Write `silhouette`
#
# Return the silhouette of every point. `labels` is an array of whole numbers from 0, with at least
# two clusters. A point that is alone in its cluster scores 0. Use no ready-made silhouette.


# %% tags=["answer"]
def silhouette(X, labels):
    """One value from -1 to 1 for each row of X."""
    ### BEGIN SOLUTION
    sizes, scores = np.bincount(labels), np.zeros(len(X))
    for i, own in enumerate(labels):
        if sizes[own] > 1:
            totals = np.bincount(labels, weights=np.linalg.norm(X - X[i], axis=1))
            a = totals[own] / (sizes[own] - 1)
            b = np.delete(totals / sizes, own).min()
            scores[i] = (b - a) / max(a, b)
    return scores
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# With weights, `bincount` adds up the distances cluster by cluster. One row of distances at a time
# is all that we hold: the whole table for 100,000 points would take 80 GB.
#
# Why 0 for a lone point? With $a = 0$ it would score a perfect 1, and the best clustering would
# give every point a cluster of its own.

# %% [markdown] exercise="davies_bouldin"
# ## Find the bug
#
# This Davies-Bouldin index gives plausible numbers. But renumber the clusters and it can change,
# which no score should. Mend it.


# %% tags=["answer"]
### BEGIN SOLUTION
def davies_bouldin(X, labels):
    """The mean, over the clusters, of each one's worst overlap with another."""
    clusters = [X[labels == j] for j in range(labels.max() + 1)]
    centers = [points.mean(axis=0) for points in clusters]
    radii = [np.linalg.norm(points - points.mean(axis=0), axis=1).mean() for points in clusters]
    worst = np.zeros(len(clusters))
    for i in range(len(clusters)):
        for j in range(i):
            overlap = (radii[i] + radii[j]) / np.linalg.norm(centers[i] - centers[j])
            worst[i] = max(worst[i], overlap)
            worst[j] = max(worst[j], overlap)
    return worst.mean()


### END SOLUTION

# %% [markdown] tags=["solution"]
# Visiting each pair once is fine, but both clusters must hear the result. Before, each knew only of
# those with lower numbers, and cluster 0 knew of none. Shuffling the label numbers is a cheap test
# for any code that takes labels.

# %% [markdown] exercise="best_matches"
# ## Did the cluster come back?
#
# `old` and `new` are two arrays of labels for the same points, perhaps with different numbers of
# clusters. For each old cluster in order, return its score against the new cluster that matches it
# best: the number of points in both, divided by the number in either.


# %% tags=["answer"]
def best_matches(old, new):
    """One score from 0 to 1 for each old cluster."""

    ### BEGIN SOLUTION
    def score(i, j):
        return ((old == i) & (new == j)).sum() / ((old == i) | (new == j)).sum()

    return [max(score(i, j) for j in np.unique(new)) for i in np.unique(old)]
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# This fraction is the Jaccard index. It punishes both ways of going wrong: a cluster that splits in
# half scores 0.5, and so does one that merges with another of its size. `kl.stability` averages it
# over many resamples.

# %% [markdown] exercise="inner_silhouettes"
# ## Look inside
#
# The silhouette split the penguins in two. Take each of those clusters as a table of its own,
# without standardising again, and split it in two with `kl.kmeans`. Give the mean silhouette within
# each table, to two decimals, as `[smaller cluster, larger cluster]`.
#
# One of them holds two species, and the other only one. Guess first: which will split more cleanly?

# %% tags=["answer"]
birds = StandardScaler().fit_transform(data.penguins().iloc[:, :4])
labels = kl.kmeans(birds, 2, random_state=0).labels
### BEGIN SOLUTION
parts = sorted([birds[labels == 0], birds[labels == 1]], key=len)
inner_silhouettes = [
    kl.silhouette(part, kl.kmeans(part, 2, random_state=0).labels).mean() for part in parts
]
print(np.round(inner_silhouettes, 2))
### END SOLUTION

# %% [markdown] tags=["solution"]
# The 123 Gentoos, all one species, split more cleanly (0.44) than the Adelies and Chinstraps do
# (0.38). The Gentoos divide by sex. In the other table, sex and species pull in different
# directions and blur each other. A score measures geometry, and cannot know which differences you
# care about.

# %% [markdown] exercise="misfit_line"
# ## A misfit in a perfect fit
#
# After k-means, every point is with its nearest centre. Surely no silhouette can then be negative?
# Show that one can. Give a flat list of 3 to 8 different numbers, as points on a line, whose
# **best possible** two clusters leave some point with a silhouette below 0.

# %% tags=["answer"]
### BEGIN SOLUTION
misfit_line = [0, 1, 2, 3, 10, 16, 22]
### END SOLUTION

# %% [markdown] tags=["solution"]
# The centres are 1.5 and 16, so the point at 10 is with its nearest: 6 away, against 8.5. But that
# centre is near partly because the point itself pulls on it. Its two companions are 9 away on
# average, and the other cluster only 8.5, so its silhouette is −0.06. A few negative values at the
# edge of a wide cluster do not mean that the fit went wrong.

# %% [markdown] exercise="higher_silhouette"
# ## Is higher better?
#
# A colleague clusters the penguins' four measurements with $k = 3$, twice. In raw millimetres and
# grams the mean silhouette is 0.58. Standardised, it is 0.45. "So we should not standardise." Does
# that follow? Explain where the higher score comes from, and how you would decide.

# %% [markdown] tags=["answer"]
# It does not. The two scores use different distances, so they are marks from different exams.
# Unscaled, body mass in grams swamps the rest, and the data is in effect a line. Any line cut into
# pieces scores well: evenly spaced points in three clusters get about 0.59. Silhouettes can compare
# clusterings of one table, and not two tables. I would ask which features should count, look at
# what the clusters mean, and check against known labels if there are any. Here the ARI with species
# is 0.32 raw and 0.79 standardised.
