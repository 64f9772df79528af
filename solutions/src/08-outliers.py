# %% [markdown]
# # Exercises 08 · Outliers
#
# You will build the fences, mend a pipeline, make a z-score that cannot be masked, and work out
# exactly when a stray captures a centre. They follow [lesson 08](../notebooks/08-outliers.ipynb).

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="fence_posts"
# ## Fences by hand
#
# Nine deliveries took 12, 4, 7, 40, 8, 2, 13, 9 and 5 days. With no code, find the fences of the
# IQR rule, as `[lower, upper]`. Find the quartiles as NumPy does: with nine values, each falls
# exactly on one of them.

# %% tags=["answer"]
### BEGIN SOLUTION
fence_posts = [-5.5, 22.5]
### END SOLUTION

# %% [markdown] tags=["solution"]
# In order they are 2, 4, **5**, 7, 8, 9, **12**, 13, 40. The IQR is 7, so each fence is 10.5 beyond
# its quartile. The size of the 40 never entered the sum. Nor does the rule know that a delivery
# cannot take $-5.5$ days.

# %% [markdown] exercise="winsorize"
# ## Write `winsorize`
#
# Return a new table of the same shape as `X`, with each value that lies beyond its column's IQR
# fences moved onto the fence. Use NumPy's default quartiles. Assume that no value is missing and
# that no IQR is zero.


# %% tags=["answer"]
def winsorize(X):
    """X with each column clipped to its own fences."""
    ### BEGIN SOLUTION
    first, third = np.percentile(X, [25, 75], axis=0)
    reach = 1.5 * (third - first)
    return np.clip(X, first - reach, third + reach)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# With `axis=0` each quartile is a row of $d$ numbers, and `np.clip` lines those up with the
# columns. Without it, grams and millimetres would share one pair of fences. `np.clip` also makes a
# new array of floats, so the caller's table is safe and a fence at 14.5 keeps its half.

# %% [markdown] exercise="prepare_rows"
# ## Find the bug
#
# This should do to `new` what a pipeline of `Winsorizer` and `StandardScaler` would, after being
# fitted on `old`. But when `old` has one wild value, that column of the result is nearly constant,
# and k-means ignores it. Mend the function.


# %% tags=["answer"]
### BEGIN SOLUTION
def prepare_rows(old, new):
    """The new rows, winsorized and then standardised with what was learnt from the old ones."""
    q1, q3 = np.percentile(old, [25, 75], axis=0)
    lower, upper = q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1)
    old, new = np.clip(old, lower, upper), np.clip(new, lower, upper)
    return (new - old.mean(axis=0)) / old.std(axis=0)


### END SOLUTION

# %% [markdown] tags=["solution"]
# The mean and standard deviation came from the old rows *before* clipping, so the wild value still
# stretched the ruler. It is the lesson's "scale, then winsorize" in disguise. In a pipeline, each
# step learns from the output of the step before.

# %% [markdown] exercise="robust_scores"
# ## A z-score that cannot be masked
#
# Rebuild the z-score from medians. Measure each value from the median instead of the mean. In place
# of the standard deviation, divide by 1.4826 times the **MAD**, which is the median of all the
# values' distances from the median. Return one signed score for each value in a flat array.


# %% tags=["answer"]
def robust_scores(values):
    """How far each value lies above the median, on a ruler that outliers cannot stretch."""
    ### BEGIN SOLUTION
    offsets = values - np.median(values)
    return offsets / (1.4826 * np.median(np.abs(offsets)))
    ### END SOLUTION


# %% tags=["solution"]
print(robust_scores(np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 500])).round(1))

# %% [markdown] tags=["solution"]
# The 500 that hid at $z = 3$ now scores 133. The factor 1.4826 makes the ruler agree with the
# standard deviation on bell-shaped data, so "beyond 3" keeps its meaning. Outliers must make up
# half of the column before they can stretch the MAD without limit. For the IQR, a quarter at one
# end is enough.

# %% [markdown] exercise="medians_round"
# ## One round of k-medians
#
# Assign each row of `X` to a centre, then update the centres, both as k-medians does. Return the
# table of new centres. There will be no ties and no empty cluster.


# %% tags=["answer"]
def medians_round(X, centers):
    """The centres after one assign and one update."""
    ### BEGIN SOLUTION
    owner = np.abs(X[:, np.newaxis] - centers).sum(axis=2).argmin(axis=1)
    return np.array([np.median(X[owner == j], axis=0) for j in range(len(centers))])
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# A Manhattan cost is a sum over columns, so each column can be minimised by itself, and in one
# column the best place is the median. The result need not be a data point: the median of (0, 0),
# (1, 5) and (5, 1) is (1, 1).

# %% [markdown] exercise="rows_at_risk"
# ## What would removal cost?
#
# Suppose that you removed every row of the well that has any value beyond its IQR fences. How many
# rows would go? How many would go if you first took logarithms of the three resistivity columns?
# Answer `[before, after]`. You may use the package.

# %% tags=["answer"]
well = data.well_logs().drop(columns="depth_ft")
resistivity = [name for name in well.columns if "resistivity" in name]
### BEGIN SOLUTION
logged = well.copy()
logged[resistivity] = np.log(well[resistivity])
rows_at_risk = [int(kl.is_outlier(table).any(axis=1).sum()) for table in (well, logged)]
print(rows_at_risk, [int(kl.count_outliers(table).sum()) for table in (well, logged)])
### END SOLUTION

# %% [markdown] tags=["solution"]
# The second pair counts values. There are 1,655 flags in only 614 rows, so they come in bunches: at
# one depth, several instruments report something odd together. That points to unusual rock, not to
# slips. And a change of scale alone rescues 249 rows on balance. Being an outlier depends on the
# ruler.

# %% [markdown] exercise="masked_million"
# ## Hide a million
#
# Give a flat list of **45** numbers. At least 40 must lie between 0 and 10, and at least one must
# be a million or more. Yet no value may have a z-score beyond $\pm 3$.

# %% tags=["answer"]
### BEGIN SOLUTION
masked_million = [5] * 40 + [1_000_000] * 5
### END SOLUTION

# %% [markdown] tags=["solution"]
# If $m$ of $n$ values share one far place and the rest are close together, each of the $m$ has
# $z = \sqrt{(n - m)/m}$. The distance has cancelled out. Here that is $\sqrt{40/5} = 2.83$, while
# four outliers would score 3.2. So a broken sensor that is stuck for over a tenth of the time is
# invisible to the z-score rule.

# %% [markdown] exercise="capture_points"
# ## The price of a centre
#
# On a line there are 50 points at 0, 50 points at 10, and one stray at $x > 10$. We want $k = 2$.
# Beyond what $x$ does the *lowest-cost* clustering give the stray a centre of its own? Answer for
# both methods, as `[k_means, k_medians]`, to within 0.5. A pencil is quicker than a search.

# %% tags=["answer"]
### BEGIN SOLUTION
capture_points = [60.5, 510]
### END SOLUTION

# %% [markdown] tags=["solution"]
# Let $D = x - 10$. If the stray sits alone, the groups merge, and each of 100 points is 5 from a
# centre at 5.
#
# | | Stray joins the group at 10 | Stray alone | Equal when |
# |---|:-:|:-:|:-:|
# | k-means | $\frac{50}{51} D^2$ | $100 \times 5^2$ | $D = 50.5$ |
# | k-medians | $D$ | $100 \times 5$ | $D = 500$ |
#
# With a hundred times as many points, k-means would hold out only ten times as far, and k-medians a
# hundred times. Neither holds out for ever.

# %% [markdown] exercise="clip_everything"
# ## Should the bank winsorize?
#
# A bank clusters card payments by amount and hour of day, and investigates any payment that is far
# from every centre. A colleague proposes to winsorize all the data as it arrives, "because k-means
# is sensitive to outliers, and then there will be none left". Give two things that are wrong with
# this, and a better plan.

# %% [markdown] tags=["answer"]
# First, the bank is looking for outliers. After clipping, £90,000 looks the same as any payment on
# the fence, so the most suspicious rows are no longer far from a centre. Second, some outliers will
# be left: fences see one column at a time, and an ordinary amount at an ordinary hour can still be
# a strange pair. The colleague is right that wild payments should not place the centres. So fit the
# scaler and k-means on winsorized rows, but keep the raw values, and measure each payment's
# distance from those.
