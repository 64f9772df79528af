# %% [markdown]
# # Exercises 13 · Colours, anomalies, features
#
# You will mend the alarm that was fooled in
# [the lesson](../notebooks/13-colours-anomalies-features.ipynb), test a classifier fairly, and take
# the bands out of the sky.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="picture_bits"
# ## Count the bits
#
# A picture of 100 × 60 pixels is quantised to 20 colours. Each pixel's label takes the same whole
# number of bits, as few as possible, and a palette colour takes 24. How many bits do you need to
# store the picture?

# %% tags=["answer"]
### BEGIN SOLUTION
picture_bits = 100 * 60 * 5 + 20 * 24
### END SOLUTION

# %% [markdown] tags=["solution"]
# Four bits cover 16 colours and five cover 32, so the labels take 30,000 bits, and the palette 480.
# Twelve more colours would cost only 288 bits more. That is why palettes come in powers of two.

# %% [markdown] exercise="nearest_color"
# ## Find the bug
#
# This function passed its author's tests, which used arrays of floats. On a real photograph it
# paints confetti. There, both arguments have the type `uint8`. Mend it, without the package's
# `assign` or `squared_distances`.


# %% tags=["answer"]
### BEGIN SOLUTION
def nearest_color(pixels, palette):
    """The number of each pixel's nearest palette colour."""
    differences = pixels[:, np.newaxis].astype(float) - palette
    return (differences**2).sum(axis=2).argmin(axis=1)


### END SOLUTION

# %% [markdown] tags=["solution"]
# A `uint8` holds 0 to 255, and wraps round like a clock: 10 − 20 is 246, and 16² is 0. NumPy gives
# no warning for arrays. Convert *before* the subtraction, since afterwards the damage is done.

# %% [markdown] exercise="pair_auc"
# ## Write the AUC
#
# `scores` is an array of numbers, and `is_anomaly` an array of True and False. Over every pair of
# one anomaly and one normal row, return the share in which the anomaly scores higher. A tie counts
# as half.


# %% tags=["answer"]
def pair_auc(scores, is_anomaly):
    """The chance that an anomaly outscores a normal row."""
    ### BEGIN SOLUTION
    anomalies, normal = scores[is_anomaly, np.newaxis], scores[~is_anomaly]
    return np.mean(anomalies > normal) + np.mean(anomalies == normal) / 2
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# A column against a row makes a table of every pair. The half is what gives 0.5 to a useless score
# that is the same for everyone. Only the order of the scores matters, so squared distances have the
# same AUC as plain ones. Nor does it matter how rare anomalies are, so a high AUC can still mean
# that most alarms are false.

# %% [markdown] exercise="trusted_scores"
# ## Mend the alarm
#
# Anomalies in the fit win centres, but their clusters are usually small. You are given a fit's
# `centers`, and the `labels` of the rows that it was fitted to. Score each row of `new` by its
# distance to the nearest centre whose cluster has **at least** `smallest` rows. There is always
# one.


# %% tags=["answer"]
def trusted_scores(new, centers, labels, smallest):
    """One anomaly score for each new row."""
    ### BEGIN SOLUTION
    trusted = centers[np.bincount(labels, minlength=len(centers)) >= smallest]
    return np.sqrt(kl.squared_distances(new, trusted).min(axis=1))
    ### END SOLUTION


# %% [markdown]
# Here is the lesson's careless fit. Once your function passes, call
# `shuttle_auc(trusted_scores, 10)` in a new cell. Which values of `smallest` work? Could you have
# chosen one without the answers?

# %%
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from kmeans_lessons import data

shuttle = data.shuttle().query("state != 'High'")
past, new = train_test_split(shuttle, train_size=10_000, test_size=10_000, random_state=0)
scaler = StandardScaler().fit(past.iloc[:, :9])
fit = kl.kmeans(scaler.transform(past.iloc[:, :9]), 16, n_init=3, random_state=0)
print("sizes:", np.sort(np.bincount(fit.labels)))


def shuttle_auc(score, smallest):
    scores = score(scaler.transform(new.iloc[:, :9]), fit.centers, fit.labels, smallest)
    return roc_auc_score(new["state"] != "Rad Flow", scores)


# %% tags=["solution"]
for smallest in [1, 10, 100, 300]:
    print(f"smallest {smallest:3}   AUC {shuttle_auc(trusted_scores, smallest):.2f}")

# %% [markdown] tags=["solution"]
# Dropping the tiny clusters is not enough. Most of these anomalies are one state, repeated hundreds
# of times, and the alarm recovers only once their clusters go too. So `smallest` is an assumption:
# "nothing this common is a fault". It must come from what you know of the machine. Set it too high,
# and rare but healthy states will ring the alarm.

# %% [markdown] exercise="named_accuracy"
# ## A classifier made of centres
#
# Name each centre after the commonest kind among the **training** rows nearest to it. Then give
# each test row the name of its nearest centre, and return the share that you get right. Kinds are
# whole numbers from 0. Every centre has training rows, and there are no ties.


# %% tags=["answer"]
def named_accuracy(centers, train, train_kinds, test, test_kinds):
    """The share of the test rows that are classified correctly."""
    ### BEGIN SOLUTION
    labels = kl.assign(train, centers)
    names = np.array([np.bincount(train_kinds[labels == j]).argmax() for j in range(len(centers))])
    return np.mean(names[kl.assign(test, centers)] == test_kinds)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# `test_kinds` appears once, in the last comparison, and that is the mark of a fair test. Naming the
# clusters from the test rows gives lesson 05's `matched`, which reaches 100% if you use enough
# centres. Notice that `names[labels]` is painting by numbers again, with kinds for colours.

# %% [markdown] exercise="dither"
# ## Take the bands out of the sky
#
# With only the grey levels 0 and 100, a row of 30s is painted all 0. **Dithering** does better on
# average. Go from left to right. Each pixel wants its own value, plus whatever the pixel before it
# wanted and did not get (which may be negative). Paint it the level nearest to that.
#
# So 30, 30, 30, 30 wants 30, 60, −10, 20, and is painted 0, 100, 0, 0. Return the painted values.
# There are no ties.


# %% tags=["answer"]
def dither(values, levels):
    """One of the levels for each value."""
    ### BEGIN SOLUTION
    painted, owed = [], 0
    for value in values:
        wanted = value + owed
        painted.append(levels[np.abs(levels - wanted).argmin()])
        owed = wanted - painted[-1]
    return painted
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The painted total never drifts far from the true total, so from a distance the shade is right. Yet
# the squared error has gone *up*: from 3,600 to 7,600 in the example. Nearest-centre is the best
# rule for the WCSS, but an eye averages neighbouring pixels, and the WCSS knows nothing of
# neighbours.

# %% [markdown] exercise="squared_landmarks"
# ## A saving that costs everything
#
# To save time, a colleague gives the linear classifier the **squared** distances to the centres. On
# the two moons, it now does no better with 100 centres than with 4. Explain why. What shapes can
# its border take?

# %% [markdown] tags=["answer"]
# For a centre at $(a, b)$, the squared distance is $(x^2 + y^2) - 2ax - 2by + (a^2 + b^2)$. Every
# centre gives a blend of the same four things: $x^2 + y^2$, $x$, $y$ and 1. A weighted sum of any
# number of them is one more such blend, so the border is a circle, or a straight line if the
# weights add up to zero. A handful of centres can already make every blend, and more add nothing.
# The square root cannot be multiplied out like this, which is why each plain distance is a new
# feature.
