# %% [markdown]
# # Exercises 05 · Scaling and scikit-learn
#
# You will put new rows on an old ruler, find out which features drive a clustering, make the ARI
# fast, and build a table that standardising ruins. They follow
# [the lesson](../notebooks/05-scaling-and-scikit-learn.ipynb).

# %%
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="six_birds"
# ## An ARI by hand
#
# With no code, find the ARI between these species and clusters, to two decimal places.
#
# | bird | 0 | 1 | 2 | 3 | 4 | 5 |
# |---|:-:|:-:|:-:|:-:|:-:|:-:|
# | species | Adelie | Adelie | Adelie | Gentoo | Gentoo | Gentoo |
# | cluster | 2 | 2 | 0 | 0 | 1 | 1 |

# %% tags=["answer"]
### BEGIN SOLUTION
six_birds = (2 - 1.2) / (4.5 - 1.2)
### END SOLUTION

# %% [markdown] tags=["solution"]
# The species make 3 + 3 = 6 pairs, and the clusters make 3. They share (0, 1) and (4, 5). Of 15
# pairs in all, luck would share 6 × 3 / 15 = 1.2, and perfect is (6 + 3) / 2 = 4.5. So the ARI is
# 0.24. Five of the six birds are "matched", yet most of the true pairs have been parted.

# %% [markdown] exercise="scale_like"
# ## Write the scaler
#
# Return the rows of `new`, standardised by the means and sds of the columns of `old`. Both are
# arrays. If a column of `old` never varies, subtract its mean and do not divide. Use NumPy, not
# `StandardScaler`.


# %% tags=["answer"]
def scale_like(old, new):
    """The new rows, measured with the old rows' ruler."""
    ### BEGIN SOLUTION
    mean, sd = old.mean(axis=0), old.std(axis=0)
    return (new - mean) / np.where(sd == 0, 1, sd)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The first line is the scaler's `fit`, and the second is what it does to every row after that. The
# result need not have mean 0: if the new birds are heavy, it should say so. A constant column would
# give 0 / 0, and one `nan` in a row spoils all of that row's distances.

# %% [markdown] exercise="label_arrivals"
# ## Find the bug
#
# A colleague fitted k-means to standardised rows. To label new ones, they convert the centres back
# to the original units, and the conversion is correct. Yet the labels disagree with their
# pipeline's `predict`. Mend the function.


# %% tags=["answer"]
### BEGIN SOLUTION
def label_arrivals(new, centers, mean, sd):
    """Label raw rows, given centres that were fitted to rows standardised by this mean and sd."""
    standardized = (new - mean) / sd
    return kl.assign(standardized, centers)


### END SOLUTION

# %% [markdown] tags=["solution"]
# Rows and centres were in the same units, but those were the raw units, in which the big numbers
# shout. Scaling changes which centre is *nearest*. Convert centres back in order to read them, and
# measure distances on the scale that you fitted.

# %% [markdown] exercise="between_shares"
# ## Which features made these clusters?
#
# Imagine replacing every row of `X` by the mean of its cluster. Each column keeps some of its
# variance: all of it if the clusters explain that feature perfectly, and none if they ignore it.
# Return the share that each column keeps. The labels run from 0 with no gaps, and every column
# varies.


# %% tags=["answer"]
def between_shares(X, labels):
    """One number from 0 to 1 for each column of X."""
    ### BEGIN SOLUTION
    centers = kl.update(X, labels, labels.max() + 1)
    return centers[labels].var(axis=0) / X.var(axis=0)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# `centers[labels]` repeats each centre once for each of its rows, so large clusters count for more.
# What is lost is the spread within clusters: that feature's part of the WCSS, over $n$. This is the
# blue part of the lesson's bars. It needs no true kinds, so use it on any clustering. If one share
# is near 1 and the rest are low, you have only sliced one column.

# %% [markdown] exercise="better_without"
# ## Less can be more
#
# With all four measurements standardised, the penguins' ARI was 0.79. Leave out each measurement in
# turn, standardise the other three, and cluster with `kl.kmeans` and $k = 3$. Give a list of the
# names of the columns whose removal **raises** the ARI. Then think about why.

# %% tags=["answer"]
penguins = data.penguins()
four, species = penguins.iloc[:, :4], penguins["species"]
### BEGIN SOLUTION
scores = pd.Series(dtype=float)
for name in four.columns:
    Z = StandardScaler().fit_transform(four.drop(columns=name))
    scores[name] = adjusted_rand_score(species, kl.kmeans(Z, 3, random_state=0).labels)
    print(f"without {name:18} ARI {scores[name]:.2f}")
better_without = list(scores.index[scores > 0.79])
### END SOLUTION

# %% tags=["solution"]
penguins.pivot_table("body_mass_g", "species", "sex").round()

# %% [markdown] tags=["solution"]
# Flippers and mass both measure size, so with both in the table, size has two votes. Adelies and
# Chinstraps are about the same size, while males are much larger than females. So those votes pull
# k-means towards dividing the birds by sex. That is real structure, but not what we were scoring.
# Standardising gives each *column* an equal say, and choosing the columns is still your job.

# %% [markdown] exercise="quick_ari"
# ## An ARI for 30,000 points
#
# The lesson's `ari` lists the pairs, and 30,000 points make 450 million of them. Get the same
# number without listing any. Both arguments are arrays of labels. You may use `pd.crosstab`, but
# not scikit-learn's scores.


# %% tags=["answer"]
def quick_ari(first, second):
    """The adjusted Rand index, from counts alone."""

    ### BEGIN SOLUTION
    def pairs_in(sizes):
        return np.sum(sizes * (sizes - 1) / 2)

    table = pd.crosstab(first, second).to_numpy()
    a, b = pairs_in(table.sum(axis=1)), pairs_in(table.sum(axis=0))
    luck = a * b / pairs_in(len(first))
    return (pairs_in(table) - luck) / ((a + b) / 2 - luck)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# A group of $m$ points holds $m(m - 1)/2$ pairs. The row totals are the first clustering's groups,
# and the column totals the second's. Two points are together in both just when they share a cell.
# Renaming clusters only shuffles rows or columns, which is why the ARI cannot notice it.

# %% [markdown] exercise="spoiled_by_scaling"
# ## Make standardising fail
#
# Give four points A, B, C and D, as `[[x, y], ...]`. As they stand, the one best clustering with
# $k = 2$ must be AB | CD. After standardising, some other split must cost strictly less.

# %% tags=["answer"]
### BEGIN SOLUTION
spoiled_by_scaling = [[0, 0], [2, 1], [10, 0], [12, 1]]
### END SOLUTION

# %% [markdown] tags=["solution"]
# Raw, AB | CD costs 5 and AC | BD costs 100. Standardised, each column has a total of 4 to explain.
# AC | BD explains all of $y$ and a little of $x$, and costs 3.85. AB | CD explains only most of
# $x$, and costs 4.15. A plain rectangle would give a tie. The moral is practical: a yes/no column
# splits perfectly, so once standardised it often takes over a clustering.

# %% [markdown] exercise="lucky_seed"
# ## The lucky seed
#
# On the four standardised measurements, one start of scikit-learn's `KMeans` ends at cost 379 with
# ARI 0.79. Another ends at cost 381 with ARI 0.91. A colleague says: "The cheaper run must have a
# bug. I will try 100 seeds, keep the highest ARI, and report that k-means finds the species with
# ARI 0.91." Reply in a few sentences.

# %% [markdown] tags=["answer"]
# There is no bug. k-means lowers the WCSS and has never heard of species, so a slightly dearer
# clustering can match them better. Picking the seed by ARI uses the answers to do the clustering.
# On a table with no species column you could not make that choice, so 0.91 overstates the method.
# Keep the lowest cost of many starts, and report its 0.79. It is also worth saying that two
# different clusterings cost nearly the same: one border is poorly defined.
