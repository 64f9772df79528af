# %% [markdown]
# # Exercises 09 · Shapes
#
# You will write whitening and KROMD from nothing, mend an embedding, and find the core of DBSCAN
# for yourself. They follow [lesson 09](../notebooks/09-shapes.ipynb).

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="lonely_ranks"
# ## Ranks by hand
#
# Five points lie on a line: P at 0, Q at 2, R at 3, S at 7 and T at 15. With no code, find
# $R_S(T)$, $R_T(S)$ and the rank order distance between S and T. Give the three as a list, in that
# order.

# %% tags=["answer"]
### BEGIN SOLUTION
lonely_ranks = [4, 1, 14]
### END SOLUTION

# %% [markdown] tags=["solution"]
# S's list is S, R, Q, P, T, and T's is T, S, R, Q, P. Going down S's list as far as T, T's ranks
# add up to $1 + 2 + 3 + 4 + 0 = 10$. Going down T's list as far as S, S's ranks add up to
# $4 + 0 = 4$. Divide 14 by the smaller rank, 1. S is T's nearest neighbour, but S prefers everyone
# else. Such a one-sided friendship is the mark of a stray.

# %% [markdown] exercise="whiten"
# ## Write `whiten`
#
# Return `X` moved, turned and stretched so that every column has mean 0 and standard deviation 1,
# and the cloud has no slant left. Do not use scikit-learn. The line that you are given finds PCA's
# directions, one in each column. For any table `T`, `T @ directions` says how far each row reaches
# along each of them.


# %% tags=["answer"]
def whiten(X):
    """The same points, as a cloud that is equally wide in every direction."""
    directions = np.linalg.eigh(np.cov(X.T)).eigenvectors
    ### BEGIN SOLUTION
    along = (X - X.mean(axis=0)) @ directions
    return along / along.std(axis=0)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The order matters. Standardising alone stretches only along the axes, so a slanted cigar stays a
# slanted cigar. Once it has been turned to lie along an axis, the same step makes it round.
# Whitening has a cost: a thin direction that holds only noise is blown up to full width too.

# %% [markdown] exercise="ranks"
# ## Write `ranks`
#
# Return the $n \times n$ table with $R_a(b)$ in row $a$, column $b$, by Manhattan distance. A
# point's own rank is 0. Tied points share the lowest rank, so distances of 0, 2, 2 and 5 give ranks
# 0, 1, 1 and 3.


# %% tags=["answer"]
def ranks(X):
    """Each point's rank among each point's neighbours."""
    ### BEGIN SOLUTION
    table = np.abs(X[:, np.newaxis] - X).sum(axis=2)
    return np.array([[(row < entry).sum() for entry in row] for row in table])
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# A rank is the number of points that are strictly nearer, and that one sentence settles both the
# zero and the ties. The popular `argsort().argsort()` breaks ties by row number, so shuffling the
# table would change the distances.

# %% [markdown] exercise="kromd"
# ## Write `kromd`
#
# Return the $n \times n$ table of
#
# $$\text{KROMD}(a, b) = \big(R_a(b) + R_b(a)\big)\; e^{\,\delta^2 / (s_a s_b)}$$
#
# where $\delta$ is the Manhattan distance from $a$ to $b$, and $s_a$ is the distance from $a$ to
# its `scale_neighbor`-th nearest other point. No two rows are equal. You may call
# `kl.neighbor_ranks`.


# %% tags=["answer"]
def kromd(X, scale_neighbor):
    """The KROMD between every pair of rows."""
    ### BEGIN SOLUTION
    delta = np.abs(X[:, np.newaxis] - X).sum(axis=2)
    s = np.sort(delta, axis=1)[:, scale_neighbor]
    R = kl.neighbor_ranks(X)
    return (R + R.T) * np.exp(delta**2 / np.outer(s, s))
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Column 0 of the sorted distances is each point's zero distance to itself, so column
# `scale_neighbor` is the one that we want. On real data the exponential soon overflows: points 27
# local scales apart are already beyond the largest float. That is why the package works with the
# logarithm.

# %% [markdown] exercise="to_sphere"
# ## Find two bugs
#
# This embedding runs without complaint, but k-means finds nothing in its output. It has **two**
# bugs. Mend them without looking back at the lesson. An eigenvector's *eigenvalue* is the fraction
# of that pattern which survives one round of averaging.


# %% tags=["answer"]
### BEGIN SOLUTION
def to_sphere(weights, k):
    """The graph's k slowest patterns, with each point's row scaled to length one."""
    totals = weights.sum(axis=1)
    balanced = weights / np.sqrt(np.outer(totals, totals))
    patterns = np.linalg.eigh(balanced).eigenvectors[:, -k:]
    return patterns / np.linalg.norm(patterns, axis=1, keepdims=True)


### END SOLUTION

# %% [markdown] tags=["solution"]
# `eigh` lists the smallest eigenvalues first, so `[:, :k]` took the patterns that differ most
# between linked points. And `axis=0` scaled the columns, which already had length one. Scaling the
# rows matters because a weakly linked point has a short row. Its *direction* says which cluster it
# is in.

# %% [markdown] exercise="islands"
# ## Island hopping
#
# You may hop between two points if their straight-line distance is less than `radius`. Return one
# label for each point, so that two points share a label exactly when some chain of hops joins them.
# Any numbering will do. Use only Python and NumPy.


# %% tags=["answer"]
def islands(X, radius):
    """A label for each row: which island it is on."""
    ### BEGIN SOLUTION
    island = np.arange(len(X))
    for a, b in np.argwhere(np.linalg.norm(X[:, np.newaxis] - X, axis=2) < radius):
        island[island == island[b]] = island[a]
    return island
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Every point starts as its own island, and each link merges two *whole* islands, so the order of
# the links does not matter. This is DBSCAN with its test for crowding switched off. It follows any
# shape, but one line of strays is enough to join two clusters. DBSCAN therefore lets only crowded
# points pass a chain on.

# %% [markdown] exercise="best_friends"
# ## Can you trust a link?
#
# Call two penguins best friends if each is the other's nearest neighbour in `Z`, by Manhattan
# distance. How many such pairs are there, and how many of those pairs mix two species? Answer
# `[pairs, mixed]`. You may use the package.

# %% tags=["answer"]
penguins = data.penguins()
measured, species = penguins.iloc[:, :4].to_numpy(float), penguins["species"].to_numpy()
Z = (measured - measured.mean(axis=0)) / measured.std(axis=0)
### BEGIN SOLUTION
R = kl.neighbor_ranks(Z)
one, other = np.nonzero(np.triu(R + R.T == 2))
best_friends = [len(one), int((species[one] != species[other]).sum())]
print(best_friends)
### END SOLUTION

# %% [markdown] tags=["solution"]
# All but 2 of the 84 pairs are of one species. That is the bet behind every method in this lesson:
# small distances can be trusted even where large ones mislead.

# %% [markdown] exercise="farther_friend"
# ## Farther, but closer
#
# Choose 3 to 6 different numbers, as points on a line. Arrange that the first one's nearest
# neighbour by KROMD, with `scale_neighbor=2`, is **not** its nearest by ordinary distance. Give a
# flat list.

# %% tags=["answer"]
### BEGIN SOLUTION
farther_friend = [0, 4, 4.1, 4.2, -5]
### END SOLUTION

# %% tags=["solution"]
from_first = kl.kromd(np.reshape(farther_friend, (-1, 1)), scale_neighbor=2)[0]
print(f"KROMD from 0 to 4: {from_first[1]:,.0f}   from 0 to -5: {from_first[4]:.1f}")

# %% [markdown] tags=["solution"]
# The point at 4 is nearer, but it lives in a crowd with a local scale of 0.2. Seen from there, 0 is
# twenty scales away. The loner at $-5$ has a scale of 9 and ranks 0 first. So KROMD keeps sparse
# points with sparse points, which lets a thin cluster survive beside a dense one.

# %% [markdown] exercise="perfect_silhouette"
# ## Too good to be true?
#
# A colleague embeds 500 customers with `kl.spherical_embedding(X, 5)`, and runs k-means on the
# result. The silhouette there climbs steeply as far as $k = 5$, where it is twice what the original
# table gave. "So there are five segments, and KROMD has revealed them." What is wrong with the
# argument, and what would you ask to see?

# %% [markdown] tags=["answer"]
# The five was put in by hand. An embedding made for five clusters pulls the points towards five
# directions, so a climb as far as five is what we should expect. The height proves little either:
# linked points are drawn together whatever the data, so even uniform noise scores far better after
# embedding. I would ask for the same steps on reference sets with no clusters, with a fresh
# embedding for each $k$, as `kl.kromd_gap` does. Only the amount by which the customers beat the
# noise is evidence.

# %% tags=["solution"]
nothing = np.random.default_rng(0).random((500, 4))
for name, table in [("pure noise", nothing), ("embedded", kl.spherical_embedding(nothing, 5))]:
    five_groups = kl.kmeans(table, 5, random_state=0).labels
    print(f"{name:10} silhouette {kl.silhouette(table, five_groups).mean():.2f}")

# %% [markdown] tags=["solution"]
# Uniform noise doubles its silhouette in just the same way.
