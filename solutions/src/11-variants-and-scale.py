# %% [markdown]
# # Exercises 11 · Variants and scale
#
# You will decide which distances can be skipped, learn from a batch, write k-modes, and set a trap
# for bisecting. Everything you need is in [the lesson](../notebooks/11-variants-and-scale.ipynb),
# but try with it closed.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="rows_in_doubt"
# ## Who must be measured?
#
# An update moves centre 0 by 0.5, centre 1 by 1 and centre 2 by 2. Here is what we knew before it.
# Which rows might now have a different nearest centre? Give their names as a list, such as
# `["A", "B"]`.
#
# | | A | B | C | D |
# |---|:-:|:-:|:-:|:-:|
# | label | 0 | 0 | 1 | 1 |
# | distance to its own centre | 1 | 4 | 0.5 | 9 |
# | distance to the next nearest | 4 | 6 | 1.25 | 12.25 |

# %% tags=["answer"]
### BEGIN SOLUTION
rows_in_doubt = ["B", "C"]
### END SOLUTION

# %% [markdown] tags=["solution"]
# The margins are 3, 2, 0.75 and 3.25. Cluster 0 is charged 0.5 + 2 and cluster 1 is charged 1 + 2,
# which leaves 0.5, −0.5, −2.25 and 0.25. So C, the row nearest to its centre, is in doubt, while D,
# the farthest, is safe. What counts is the lead over the runner-up.

# %% [markdown] exercise="shrink_margins"
# ## Find two bugs
#
# This should charge each row for its own centre's move, and for the longest move of any centre. It
# runs, and the fits that use it look plausible, but now and then they keep a wrong label. Mend both
# bugs.


# %% tags=["answer"]
### BEGIN SOLUTION
def shrink_margins(margins, labels, old, new):
    """Each row's margin after the centres move from `old` to `new`."""
    moves = np.sqrt(((new - old) ** 2).sum(axis=1))
    return margins - moves[labels] - moves.max()


### END SOLUTION

# %% [markdown] tags=["solution"]
# A move of 0.1 has a square of 0.01, so squared moves undercharge just when the run is settling
# down. And the average move says nothing about the one centre that is coming for your point.
# Neither bug raises an error. That is why a shortcut is tested against the plain version, label for
# label.

# %% [markdown] exercise="safe_radii"
# ## A second shortcut
#
# A point that is close enough to a centre must belong to it, and we need not measure to the others.
# For each centre, return the largest radius for which that is certain: every point nearer than the
# radius has this centre as its nearest. There are at least two centres.


# %% tags=["answer"]
def safe_radii(centers):
    """One radius for each centre."""
    ### BEGIN SOLUTION
    apart = np.linalg.norm(centers[:, np.newaxis] - centers, axis=2)
    np.fill_diagonal(apart, np.inf)
    return apart.min(axis=1) / 2
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Every border lies halfway to another centre, so the nearest border is half the distance to the
# nearest other centre. This takes $k^2$ distances, however many rows there are. Hamerly's full
# method uses this test as well as the margins.

# %% [markdown] exercise="learn_batch"
# ## Learn from one batch
#
# Centre `j` is the mean of the `wins[j]` rows that it has won so far. Those rows are gone. Label
# the whole batch with `kl.assign`, then return new `centers, wins`, with each centre at the mean of
# all its rows, old and new. A centre that wins nothing stays put. Leave the arguments unchanged.
# For a challenge, do it with no loop over the rows.


# %% tags=["answer"]
def learn_batch(batch, centers, wins):
    """The centres and their numbers of wins after one more batch."""
    ### BEGIN SOLUTION
    labels = kl.assign(batch, centers)
    totals = wins + np.bincount(labels, minlength=len(centers))
    moved = centers.copy()
    for j in np.unique(labels):
        moved[j] = (wins[j] * centers[j] + batch[labels == j].sum(axis=0)) / totals[j]
    return moved, totals
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# A mean times its count gives back the sum, so $k$ centres and $k$ counts are all the memory that a
# stream needs. Looping over `np.unique(labels)` visits only the centres that won something, and so
# never divides by zero. A centre with no earlier wins forgets its start completely.

# %% [markdown] exercise="mismatch_labels"
# ## Assign, with words
#
# `X` and `centers` are arrays of words such as `"bus"` and `"tram"`: how each person travelled on
# each day. Label each row with the centre that it differs from in the fewest columns. In a tie, the
# lowest label wins.


# %% tags=["answer"]
def mismatch_labels(X, centers):
    """One label for each row of X."""
    ### BEGIN SOLUTION
    differs = X[:, np.newaxis, :] != centers
    return differs.sum(axis=2).argmin(axis=1)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# This is the `assign` of set 02, with `!=` in place of a squared difference. Ties were rare there.
# Here a distance can only be a whole number from 0 to $d$, so they happen all the time.

# %% [markdown] exercise="kmodes"
# ## Write k-modes
#
# Run k-modes from these centres until no label changes, and return `centers, labels`. Assign as in
# the last exercise. The update gives a centre its cluster's commonest word in each column; of
# equally common words, the first in the alphabet. No cluster will become empty.


# %% tags=["answer"]
def kmodes(X, centers):
    """The final table of modes, and each row's label."""

    ### BEGIN SOLUTION
    def mode(column):
        words, counts = np.unique(column, return_counts=True)
        return words[counts.argmax()]

    previous = None
    while True:
        labels = (X[:, np.newaxis, :] != centers).sum(axis=2).argmin(axis=1)
        if np.array_equal(labels, previous):
            return centers, labels
        clusters = [X[labels == j] for j in range(len(centers))]
        centers = np.array([[mode(column) for column in rows.T] for rows in clusters])
        previous = labels
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Mismatches add up column by column, so each column can be settled alone, and the commonest word
# leaves the fewest. The result may be a week that nobody had, just as a mean need not be a point.
# `np.unique` sorts and `argmax` takes the first of equals, which is the rule for ties.

# %% [markdown] exercise="torn_members"
# ## Labelled by a technicality
#
# `ballots` holds the lesson's two modes. How many of the 435 members are exactly as far from one as
# from the other, so that only the rule for ties gave them a cluster?

# %% tags=["answer"]
table = data.house_votes().drop(columns="party").fillna("absent").to_numpy()
ballots = kl.kmodes(table, 2, random_state=0).centers
### BEGIN SOLUTION
to_first, to_second = ((table != ballot).sum(axis=1) for ballot in ballots)
torn_members = (to_first == to_second).sum()
print(f"torn: {torn_members}; the ballots differ on {(ballots[0] != ballots[1]).sum()} questions")
### END SOLUTION

# %% [markdown] tags=["solution"]
# All 16 go to cluster 0, for no better reason than its number. Renumber the centres and they would
# all change sides. With categories, look at the distances before you trust one row's label.

# %% [markdown] exercise="bad_first_cut"
# ## Fool bisecting
#
# Choose 4 to 6 different numbers, as points on a line. We make the best possible cut into two, then
# the best possible cut of the costlier piece. Make the result cost at least **three times** as much
# as the best three clusters. Give a flat list.

# %% tags=["answer"]
### BEGIN SOLUTION
bad_first_cut = [0, 1, 9, 12, 20, 21]
### END SOLUTION

# %% tags=["solution"]
line = np.reshape(bad_first_cut, (-1, 1))
for method in (kl.bisecting_kmeans, kl.kmeans):
    fit = method(line, 3, n_init=50, random_state=0)
    print(f"{method.__name__:17} labels {fit.labels}   cost {fit.cost:.1f}")

# %% [markdown] tags=["solution"]
# The best two clusters are the two halves, which parts 9 from 12 for good. One half is then tidied
# up, and the other keeps its stray. Each cut was the best available: choosing well at every step is
# not the same as choosing well. Running Lloyd's algorithm from bisecting's centres often repairs
# the damage, but gives up the nesting.

# %% [markdown] exercise="faster_plan"
# ## The cluster that vanished
#
# Ten million sensor readings include about 100 faulty ones, far from the rest. Plain k-means gave
# those a cluster of their own. To save time a colleague made two changes at once, Hamerly's bounds
# and mini-batches of 1,000, and that cluster has gone. Which change is to blame, and why? How would
# you check?

# %% [markdown] tags=["answer"]
# The bounds are innocent: they skip only distances that cannot change a label. Suspect the batches.
# One reading in 100,000 is faulty, so only about one batch in a hundred holds any, and the sample
# that chose the start very probably held none. With no centre near them, the faulty rows go to a
# centre with thousands of wins, and hardly move it. To rule out a merely unlucky start, run both
# methods with several seeds, or run with the bounds alone from the original start, which must bring
# the cluster back.
