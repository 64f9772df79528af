# %% [markdown]
# # Exercises 02 · Lloyd's algorithm
#
# You will run the algorithm with a pencil, write every part of it, mend a broken copy, and then
# make it as slow as you can. Close [the lesson](../notebooks/02-lloyds-algorithm.ipynb) first: what
# you can write without it is what you know.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="first_labels"
# ## Assign by hand
#
# Centre 0 is at (0, 0), centre 1 at (8, 3) and centre 2 at (2, 9). With no code, find the label of
# each point, and give the five labels as a list, A's first.
#
# | A | B | C | D | E |
# |:-:|:-:|:-:|:-:|:-:|
# | (1, 2) | (5, 0) | (4, 6) | (7, 7) | (0, 4) |

# %% tags=["answer"]
### BEGIN SOLUTION
first_labels = [0, 1, 2, 1, 0]
### END SOLUTION

# %% [markdown] tags=["solution"]
# The squared distances, with the smallest in bold:
#
# | | A | B | C | D | E |
# |---|--:|--:|--:|--:|--:|
# | centre 0 | **5** | 25 | 52 | 98 | **16** |
# | centre 1 | 50 | **18** | 25 | **17** | 65 |
# | centre 2 | 50 | 90 | **13** | 29 | 29 |
#
# B is the one to watch. Walking along grid lines it is 5 from centre 0 and 6 from centre 1, but in
# a straight line centre 1 is nearer.

# %% [markdown] exercise="first_centers"
# ## Update by hand
#
# Here are five other points, already labelled. Where does the update put the two centres? Answer in
# the form `[[x0, y0], [x1, y1]]`.
#
# | | P | Q | R | S | T |
# |---|:-:|:-:|:-:|:-:|:-:|
# | point | (1, 1) | (6, 7) | (2, 5) | (9, 4) | (6, 0) |
# | label | 0 | 1 | 0 | 1 | 0 |

# %% tags=["answer"]
### BEGIN SOLUTION
first_centers = [[3, 2], [7.5, 5.5]]
### END SOLUTION

# %% [markdown] tags=["solution"]
# Cluster 0 is P, R and T, whose coordinates add up to (9, 6); divide by 3. Cluster 1 is Q and S, so
# its centre is halfway between them. You were not told the old centres, and did not need them.

# %% [markdown] exercise="assign"
# ## Write `assign`
#
# `X` is an array with a row for each point, and `centers` has a row for each centre. Return each
# point's label: the row number of its nearest centre. It must work for any number of features.
# Loops are fine, and so is NumPy, but `kl.assign` is not.


# %% tags=["answer"]
def assign(X, centers):
    """One label for each row of X."""
    ### BEGIN SOLUTION
    differences = X[:, np.newaxis, :] - centers  # n x k x d
    return (differences**2).sum(axis=2).argmin(axis=1)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The new axis makes NumPy pair every point with every centre. Adding over the features leaves an
# $n \times k$ table, and `argmin(axis=1)` picks a column in each row. A loop over the points is
# just as right, and on large data it needs far less memory than these $n \times k \times d$
# numbers.

# %% [markdown] exercise="update"
# ## Write `update`
#
# Return a table of `k` rows, in which row `j` is the mean of the points labelled `j`. Assume that
# every cluster has a point: set 03 deals with those that have none.


# %% tags=["answer"]
def update(X, labels, k):
    """One centre for each of the k clusters."""
    ### BEGIN SOLUTION
    centers = np.zeros((k, X.shape[1]))
    for j in range(k):
        centers[j] = X[labels == j].mean(axis=0)
    return centers
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# `axis=0` is the axis that disappears: the rows merge, and one number is left for each column. Note
# that `np.zeros` holds floats. Had we begun with `X[:k].copy()`, a table of integers would have
# given integer centres, and NumPy would have cut off their fractions without a word.

# %% [markdown] exercise="wcss"
# ## Write `wcss`
#
# Return the cost of these labels with these centres. Take both as they come: in the middle of a run
# a label need not name the nearest centre, and a centre need not be a mean.


# %% tags=["answer"]
def wcss(X, labels, centers):
    """The within-cluster sum of squares, as one number."""
    ### BEGIN SOLUTION
    own_center = centers[labels]
    return ((X - own_center) ** 2).sum()
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Indexing by an array of labels copies out each point's centre, giving a table of the same shape as
# `X`. A squared distance is a sum over features and the cost is a sum over points, so one `sum`
# over the whole table does both.

# %% [markdown] exercise="lloyd"
# ## Write the loop, with a brake
#
# Run Lloyd's algorithm until no label changes, or until you have made `max_updates` updates (always
# 1 or more). Return `centers, labels`. However the loop ends, they must belong together: each label
# names the nearest of the centres that you return. Use `kl.assign` and `kl.update`, or your own.


# %% tags=["answer"]
def lloyd(X, centers, max_updates):
    """The last centres, and the labels that they give the points."""
    ### BEGIN SOLUTION
    labels = kl.assign(X, centers)
    for _ in range(max_updates):
        centers = kl.update(X, labels, len(centers))
        before, labels = labels, kl.assign(X, centers)
        if np.array_equal(labels, before):
            break
    return centers, labels
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The natural order, assign and then update, leaves the labels one step behind whenever the limit
# cuts in. You would not notice on a run that converges. Ending each round with an assign keeps the
# pair in step at every exit.

# %% [markdown] exercise="count_updates"
# ## Find the bug
#
# This function raises no error, and it reports wonderful news: every run converges after one
# update. Find out why, and mend it. One small change is enough.


# %% tags=["answer"]
### BEGIN SOLUTION
def count_updates(X, centers):
    """How many updates Lloyd's algorithm makes, counting the one after which no label changes."""
    labels = kl.assign(X, centers)
    for updates in range(1, 1000):
        previous = labels.copy()
        centers = kl.update(X, labels, len(centers))
        for i, point in enumerate(X):
            labels[i] = ((centers - point) ** 2).sum(axis=1).argmin()
        if np.array_equal(labels, previous):
            return updates
    raise RuntimeError("The run did not converge.")


### END SOLUTION

# %% [markdown] tags=["solution"]
# `previous = labels` gave one array two names. The inner loop overwrote it, and the test compared
# it with itself. The loop in the last exercise needed no copy because `kl.assign` makes a new
# array.

# %% [markdown] exercise="restless_penguins"
# ## Who cannot settle?
#
# Here is the lesson's run on the penguins. Each of its `steps` has `.labels`. How many penguins
# change cluster **more than once** between the first step and the last?

# %% tags=["answer"]
penguins = data.penguins()[["flipper_length_mm", "bill_length_mm"]]
steps = list(kl.lloyd_steps(penguins, [[175, 35], [180, 55], [190, 40]]))
### BEGIN SOLUTION
history = np.array([step.labels for step in steps])
changes = (history[1:] != history[:-1]).sum(axis=0)
print("penguins with 0, 1, 2 and 3 changes:", np.bincount(changes))
restless_penguins = (changes > 1).sum()
### END SOLUTION

# %% [markdown] tags=["solution"]
# Even from this poor start, 149 of the 342 birds never change and only 17 change more than once.
# Most of the distances that the algorithm works out just confirm a label. Lesson 11 saves time by
# skipping them.

# %% [markdown] exercise="slow_line"
# ## Make it crawl
#
# Choose at most **8** different numbers, as points on a line. We run the algorithm with $k = 2$,
# starting with the centres on your two smallest numbers. Make it need **6 updates or more**,
# counting the last, after which no label changes. Evenly spaced numbers will not do. Give a flat
# list.

# %% tags=["answer"]
### BEGIN SOLUTION
slow_line = [0, 2, 4, 5, 6, 8, 18]
### END SOLUTION

# %% tags=["solution"]
line = np.reshape(slow_line, (-1, 1))
for step in kl.lloyd_steps(line, line[:2]):
    print(f"border at {step.centers.mean():5.1f}   labels {step.labels}")

# %% [markdown] tags=["solution"]
# It is a row of dominoes. When a point crosses to the left cluster, it becomes that cluster's
# largest member and stops being the other's smallest. Both means move right, so the border does
# too, just far enough to take one more point. Real runs often end in such a crawl, with a few
# labels changing in each round.

# %% [markdown] exercise="no_islands"
# ## Can a cluster be split in two?
#
# A run has converged. Points A and B are in the same cluster, and a third point M lies on the
# straight line between them. Can M be in a different cluster? Give an example, or explain why there
# is none.

# %% [markdown] tags=["answer"]
# No, whatever the start and whatever $k$ is. Take A and B's centre and any rival centre. The places
# equally far from both form a straight border, and A and B are on their own centre's side of it. A
# straight path that crosses a straight border cannot cross back, so M is on that side too. This
# holds for every rival, so M has the same nearest centre. That is why k-means can never return a
# ring with another cluster inside it.
