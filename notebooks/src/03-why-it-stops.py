# %% [markdown]
# # 03 · Why it stops
#
# **Must Lloyd's algorithm stop? And when it does, has it found the best answer?**
#
# Here are twelve runs on the same five blobs, each from its own random start. Every cost falls, and
# every run ends. But they do not end at the same height.

# %%
from itertools import product

import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display import player, samples, show_source
from kmeans_lessons.display.lessons import why_it_stops as show

blobs = samples.five_blobs()
runs = [list(kl.lloyd_steps(blobs, kl.random_centers(blobs, 5, seed))) for seed in range(12)]
show.falling_costs(blobs, runs)

# %% [markdown]
# **In this lesson you will**
#
# - prove that neither half-step can raise the cost;
# - find out why the centre is a mean, and why the distances are squared;
# - see why "it keeps falling" is not enough, and finish the proof;
# - trap the algorithm in an answer as bad as you like.
#
# *Before this:* [02 · Lloyd's algorithm](02-lloyds-algorithm.ipynb). *Time:* about 50 minutes.

# %% [markdown]
# ## Assigning cannot hurt
#
# The cost has one term for each point: its squared distance to its own centre.
#
# $$\text{WCSS} = \sum_{i=1}^{n} \lVert x_i - \mu_{c_i} \rVert^2$$
#
# During an assign the centres stand still, and each point chooses the nearest. Its old centre is
# among the choices, so its term can only shrink or stay the same. No point's choice affects
# another's term. So the total cannot rise.
#
# That was the easy half.

# %% [markdown]
# ## Updating cannot hurt
#
# During an update the labels stand still, so we can look at one cluster by itself. Take a cluster
# of three points on a line: 0, 1 and 8.
#
# > **Try it.** Slide the centre until the cost is lowest. Where is it? How much do you pay for
# > being 1 away from that place, and for being 2 away? Then turn the squaring off, and look again.

# %%
cluster = np.array([0, 1, 8])
show.slide_the_centre(cluster)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# The bowl is lowest at 3, the mean, where the cost is 38. Being 1 away adds 3, and being 2 away
# adds 12: the number of points, times the miss squared. Without squaring, the lowest place is 1:
# the middle point, or median.
#
# </details>
#
# That pattern is exact. For $m$ points with mean $\bar{x}$, and a centre at any place $\mu$,
#
# $$\sum_i \lVert x_i - \mu \rVert^2 \;=\; \sum_i \lVert x_i - \bar{x} \rVert^2 \;+\;
# m\,\lVert \bar{x} - \mu \rVert^2 .$$

# %% [markdown]
# The first part is the cluster's own spread, which no centre can remove. The second is a fine for
# being away from the mean. The update sets the fine to zero, so **if a centre moves at all, the
# cost falls**.
#
# <details><summary>Why the equation holds</summary>
#
# Write $x_i - \mu$ as $(x_i - \bar{x}) + (\bar{x} - \mu)$, square it, and add over the points. You
# get the two parts above, and a cross term $2\,(\bar{x} - \mu) \cdot \sum_i (x_i - \bar{x})$. That
# last sum is zero, because the points balance about their mean.
#
# </details>
#
# Let us test it where we cannot picture it: 50 points with 7 features, and a centre placed at
# random.

# %%
rng = np.random.default_rng(0)
points, center = rng.normal(size=(50, 7)), rng.normal(size=7)
mean = points.mean(axis=0)

spread, fine = ((points - mean) ** 2).sum(), len(points) * ((mean - center) ** 2).sum()
print(f"cost {((points - center) ** 2).sum():.4f}   spread + fine {spread + fine:.4f}")

# %% [markdown]
# > **Predict.** Suppose that we prefer plain distances to squared ones, and keep the rest of the
# > algorithm. The centre of 0, 1 and 8 is at 1, and the update moves it to the mean. Does our new
# > cost fall?

# %%
print("before:", np.abs(cluster - 1).sum(), "  after:", np.abs(cluster - cluster.mean()).sum())

# %% [markdown]
# It rises, from 8 to 10. The mean and the squared distance are a matched pair, and you cannot swap
# one without the other. Plain distance along a line is matched with the median, which will give us
# k-medians in [lesson 08](08-outliers.ipynb).

# %% [markdown]
# ## Falling is not stopping
#
# So the cost never rises, and it cannot go below zero. It is tempting to end the proof there.
#
# > **Predict.** A number keeps falling and never goes below zero. Must it stop?

# %%
print([1 / 2**step for step in range(8)], "and so on, for ever")

# %% [markdown]
# We need one more fact: there are only so many ways to label the points.
#
# 1. After an update, the centres are the clusters' means. So the labels alone decide the cost.
# 2. If an update moves no centre, the next assign changes no label, and the run ends.
# 3. Otherwise the cost has strictly fallen, so no earlier labelling can ever come back.
# 4. With $k$ choices for each of $n$ points, there are only $k^n$ labellings. The run cannot visit
#    one twice, so it ends.
#
# > **Predict.** For 342 penguins and $k = 3$, the limit $3^{342}$ has 164 digits. How many updates
# > does a run really take?

# %%
penguins = data.penguins()[["flipper_length_mm", "bill_length_mm"]]
starts = [kl.random_centers(penguins, 3, seed) for seed in range(200)]
updates = [len(list(kl.lloyd_steps(penguins, start))) - 1 for start in starts]
print(f"fewest {min(updates)}, median {np.median(updates):.0f}, most {max(updates)}")

# %% [markdown]
# The proof promises only that we finish eventually. In practice a small table takes a handful of
# updates, and a large one tens or hundreds. Programs still set a limit, `max_iter`, to be safe.

# %% [markdown]
# ## Stopping is not winning
#
# Nothing in that proof says that the last labelling is the best. Take the four corners of a
# rectangle, 4 wide and 2 high. With $k = 2$ there are so few labellings that we can try them all.
# Swapping the two names changes nothing, so we give the first corner label 0, and `product` lists
# the choices for the rest. `kl.update` is the package's update, and `kl.wcss` is the cost.

# %%
corners = np.array([[0, 0], [0, 2], [4, 0], [4, 2]])
for rest in list(product([0, 1], repeat=3))[1:]:  # skip 0, 0, 0: that is one cluster
    labels = np.array([0, *rest])
    centers = kl.update(corners, labels, 2)
    stuck = np.array_equal(kl.assign(corners, centers), labels)
    cost = kl.wcss(corners, labels, centers)
    print(labels, f"cost {cost:4.1f}", "<- stops here" if stuck else "")

# %% [markdown]
# The algorithm can stop at left and right, with cost 4. But it can also stop at top and bottom,
# with cost 16. There too, every point is with its nearest centre, and every centre is at its mean.
#
# A place where neither half-step can help is a **local optimum**. The best of all is the **global
# optimum**.
#
# > **Try it.** Widen the rectangle. Does the top-and-bottom answer ever come unstuck? How many
# > times worse than the best can it get?

# %%
show.rectangle()

# %% [markdown]
# <details><summary>What you should find</summary>
#
# It never comes unstuck: each corner is always a little nearer to the centre of its own long side.
# Its cost is the width squared, while the best stays at 4. At width 12 it is 36 times worse, and
# there is no limit.
#
# </details>
#
# Why not always try every labelling? Just 60 points can be split in two in over $10^{17}$ ways. No
# known method finds the global optimum quickly for every table, so we live with local ones.

# %% [markdown]
# ## Trap it yourself
#
# The rectangle is a special case, built to make a point. But ordinary data has traps too.
#
# > **Try it.** Press **Play**: this start reaches the best cost, 494. Now drag the centres so that
# > the run ends above 1,500. Can you do it by moving only one?

# %%
player(blobs, [[-1, 1], [2, 6], [7, 4], [14, 7], [17, 2]])

# %% [markdown]
# <details><summary>What you should find</summary>
#
# One is enough. Carry the top right centre into the bottom left blob. Two centres then share that
# blob, while one is left to serve both blobs on the right.
#
# </details>
#
# Why does the spare centre not go where it is needed? A centre feels only the points in its own
# cell. It has no idea that points far away are badly served.

# %% [markdown]
# ## A centre with no points
#
# Our proof skipped a case. Here the third centre is so far away that no point chooses it.
#
# > **Predict.** What will the `update` that we wrote in lesson 02 do?

# %%
line, far_start = np.array([[0], [2], [10], [11]]), [[0], [10], [100]]
print("points in each cluster:", np.bincount(kl.assign(line, far_start), minlength=3))

# %% [markdown]
# It would take the mean of no points, which is 0 / 0. NumPy calls that `nan`, "not a number", and
# it ruins every later step. Leaving the centre at 100 is little better: you asked for three
# clusters, and would get two.
#
# Our rule is that **an empty cluster takes the point that is farthest from its own centre**. Here
# that is the point at 2. Its term in the cost drops to zero, so the proof still stands.

# %%
for step in kl.lloyd_steps(line, far_start):
    print(f"labels {step.labels}   cost {step.cost}   centres {step.centers.tolist()}")

# %% [markdown]
# Here is the package's loop. Start reading at the blank line: it is your `lloyd` from lesson 02,
# with the limit `max_iter`, and our rule as `refill_empty`. `yield` hands one step to the caller,
# and carries on from there when asked for the next.

# %%
show_source(kl.lloyd_steps)

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. A friend's k-means prints the costs 90, 41, 44, 38 in one run. What do you tell them?**
#
# - [ ] It is climbing out of a local optimum. :: Lloyd's algorithm never climbs. That is exactly
#   why it gets stuck.
# - [ ] They had an unlucky start. :: A start decides where the cost ends. From any start, it never
#   rises on the way.
# - [x] There is a bug. :: Neither half-step can raise the WCSS. Perhaps they print unsquared
#   distances, or start afresh for each number.

# %% [markdown]
# **2. The cost never rises and is never negative. What else does the proof of stopping need?**
#
# - [x] There are finitely many labellings. :: A falling cost cannot return to a labelling, so the
#   run must run out of them.
# - [ ] Nothing else. :: The numbers 1, 1/2, 1/4, … never rise, are never negative, and never stop.
# - [ ] The data must have real clusters. :: The proof never mentions them. It stops on pure noise
#   too.

# %% [markdown]
# **3. A run converges with cost 1,561. What do you know about the global optimum?**
#
# - [ ] It is 1,561. :: Converged means that neither half-step helps. On our blobs, a run that stops
#   at 1,561 is far from the best.
# - [x] It is 1,561 or less. :: And that is all. The rectangle shows that it could be less by any
#   factor.
# - [ ] A larger `max_iter` would reach it. :: The run has converged. More rounds change nothing.

# %% [markdown]
# **4. Why does the update use the mean?**
#
# - [ ] The mean is the best centre for any distance. :: For the plain distances from 0, 1 and 8,
#   the median costs 8 and the mean costs 10.
# - [ ] It is a quick approximation to the best centre. :: It is exact. Any other place pays a fine
#   of $m$ times its squared distance from the mean.
# - [x] It has the lowest sum of squared distances. :: So the update and the assign are both
#   lowering the same cost.

# %% [markdown]
# ## Summary
#
# - An assign gives the best labels for the centres. An update gives the best centres for the
#   labels.
# - The mean is best because the distances are squared.
# - The run ends because the cost keeps falling *and* there are finitely many labellings.
# - It ends at a local optimum, which can be far worse than the global one.
# - An empty cluster takes the worst-served point.
#
# The start decides everything, so the next lesson is about choosing one.
#
# **Practise:** [exercise set 03](../exercises/03-why-it-stops.ipynb).
# **Next:** [04 · Starting well](04-starting-well.ipynb).
