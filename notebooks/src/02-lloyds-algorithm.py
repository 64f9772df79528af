# %% [markdown]
# # 02 · Lloyd's algorithm
#
# **How can three badly placed centres find their own way to the groups?**
#
# Here are 342 penguins from Antarctica, with their flippers and bills measured in millimetres. We
# drop three centres at the far left, where they are of little use. Nobody moves them by hand, yet
# they end up as you see on the right.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display import player, playground, samples, show_source
from kmeans_lessons.display.lessons import lloyds_algorithm as show

penguins = data.penguins()[["flipper_length_mm", "bill_length_mm"]]
bad_start = [[175, 35], [180, 55], [190, 40]]
show.before_and_after(penguins, bad_start)

# %% [markdown]
# **In this lesson you will**
#
# - run the algorithm by hand on five points;
# - write it in about a dozen lines of Python;
# - watch your own code cluster the penguins, half a step at a time;
# - see why the borders between clusters are always straight.
#
# *Before this:* [01 · What is clustering?](01-what-is-clustering.ipynb) *Time:* about 50 minutes.

# %% [markdown]
# ## Two easy problems
#
# We want centres and labels that make the cost, the WCSS, small. Finding both at once is hard. But
# suppose that someone hands you one of them:
#
# - Given the centres, the labels are easy. **Assign** each point to its nearest centre.
# - Given the labels, the centres are easy. **Update** each centre to the mean of its points.
#
# Each problem needs the other's answer. Stuart Lloyd's way out, in 1957, was to guess the centres
# and then take turns. That is **Lloyd's algorithm**, and it is what people mean by "running
# k-means". The guess is the **start**. An assign or an update is a **half-step**, and one of each
# makes a **round**.

# %% [markdown]
# ## By hand
#
# Five points are enough to see everything. Have a pencil ready.

# %%
points = np.array([[1, 1], [1, 3], [4, 2], [10, 1], [10, 3]])  # A, B, C, D, E
start = np.array([[0, 2], [5, 2]])  # centre 0, centre 1
show.five_points(points, start)

# %% [markdown]
# > **Predict.** Which centre is nearest to each point? If each centre then moves to the mean of its
# > points, where does it land?

# %% [markdown]
# Take C, at (4, 2). Its squared distance to centre 0 is $4^2 + 0^2 = 16$, and to centre 1 it is
# $1^2 + 0^2 = 1$. We can skip the square root, since the nearest centre is the same either way. Do
# the other four, then check your table: a row for each point, a column for each centre.

# %%
print(kl.squared_distances(points, start))

# %% [markdown]
# The smaller number in each row wins. A and B go to centre 0, and C, D and E go to centre 1.
#
# Now update. A mean of points is taken one coordinate at a time, so centre 0 moves to (1, 2), and
# centre 1 moves to
#
# $$\left(\frac{4 + 10 + 10}{3},\ \frac{2 + 1 + 3}{3}\right) = (8, 2).$$
#
# > **Predict.** No point has moved, but the centres have. Is every point still with its nearest
# > centre?

# %%
show.half_steps(points, start)

# %% [markdown]
# D and E pulled centre 1 away, and C was left nearer to centre 0. So C changes sides, both means
# change, and we update again.
#
# One more assign would change no label. The same labels give the same means, which give the same
# labels, for ever. The run has **converged**, and we stop.
#
# Look at the final centres, (2, 2) and (10, 2). Neither is one of the five points. A centre is an
# average, and the average penguin need not exist.

# %% [markdown]
# ## In code
#
# The code can read just like the English. The points are the rows of a NumPy array `X`, and
# `centers` has a row for each of the $k$ centres. First, one point's nearest centre. `argmin` gives
# the position of the smallest value, and on a tie it gives the first.


# %%
def nearest(point, centers):
    """The number of the centre that is nearest to this point."""
    return np.argmin([((point - center) ** 2).sum() for center in centers])


def assign(X, centers):
    """Label each point with its nearest centre."""
    return np.array([nearest(point, centers) for point in X])


print(assign(points, start))

# %% [markdown]
# Those are the labels that you found by hand. Next, `X[labels == j]` picks out the rows of cluster
# `j`, and `mean(axis=0)` averages them down each column.


# %%
def update(X, labels, k):
    """Put each centre at the mean of its points."""
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])


print(update(points, assign(points, start), 2))

# %% [markdown]
# All that remains is to take turns until no label changes.


# %%
def lloyd(X, centers):
    """Update and assign in turn, until no label changes."""
    labels = assign(X, centers)
    while True:
        centers = update(X, labels, len(centers))
        previous, labels = labels, assign(X, centers)
        if np.array_equal(labels, previous):
            return centers, labels


centers, labels = lloyd(points, start)
print("centres", centers.tolist(), "  labels", labels)

# %% [markdown]
# That is the whole algorithm, and nothing in it cares that our points have two features. In
# symbols, with $x_i$ for a point, $c_i$ for its label and $\mu_j$ for a centre:
#
# $$\text{assign:}\quad c_i = \arg\min_j \lVert x_i - \mu_j \rVert^2 \qquad\qquad
# \text{update:}\quad \mu_j = \text{the mean of the } x_i \text{ with } c_i = j$$

# %% [markdown]
# ## Watch it run
#
# The player below calls the `assign` and `update` that you have just defined. Each press of
# **Step** does one half-step, and **Play** runs to the end.
#
# > **Try it.** Press **Step** again and again. Before each press, say what will change: the colours
# > or the centres. How much of the work is done after three updates? Then drag a centre somewhere
# > else and press **Play**.

# %%
player(penguins, bad_start, assign=assign, update=update)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# An assign changes only colours, and an update moves only centres. Both push the cost down. By
# *Assign 4*, after three updates, it has gone from 121,254 to 16,035, which is 98% of the whole
# fall. The last four updates settle the fate of a few penguins on the borders.
#
# </details>
#
# The player runs whatever you give it, mistakes included. Change `mean` to `max` in `update`, run
# that cell and the player again, and see what happens to the cost. Then change it back.

# %% [markdown]
# ## Every centre has a territory
#
# The tinted regions that appear as the player runs are **Voronoi cells**. A centre's cell is all
# the places that are nearer to it than to any other centre. To assign a point is to ask whose cell
# it is in.
#
# > **Try it.** Use the sliders to swing centre 1 round centre 0, and to move it in and out. Where
# > does the border cross the dotted line that joins them, and at what angle? Add a third centre.
# > Can you bend a border?

# %%
show.territories()

# %% [markdown]
# <details><summary>What you should find</summary>
#
# The border crosses the dotted line halfway, at a right angle, because it is made of the places
# that are equally far from both centres. A third centre adds more straight borders, which meet at a
# corner. None ever bends.
#
# </details>
#
# So k-means can only cut the data into pieces with straight edges. And the border is halfway even
# when one cluster is huge and its neighbour is tiny. Keep both facts in mind: they explain most of
# the failures in this course.

# %% [markdown]
# ## The package's version
#
# From here on we use `kmeans_lessons`, which we imported as `kl`. Its `assign` works like yours,
# except that it measures from one centre to all the points at once, which NumPy does much faster
# than a loop over points. The `as_...` calls only check the input, and notes such as `: ArrayLike`
# say what kind of value is meant.

# %%
show_source(kl.squared_distances, kl.assign)

# %% [markdown]
# Its loop, `kl.lloyd_steps`, hands you the whole run, which `list` collects. There is one item for
# each assign, with its `.centers`, `.labels` and `.cost`. These are the costs that you saw in the
# player. (`np.bincount` counts the points with each label.)

# %%
steps = list(kl.lloyd_steps(penguins, bad_start))
for updates, step in enumerate(steps):
    print(f"updates: {updates}   cost: {step.cost:7,.0f}   sizes: {np.bincount(step.labels)}")

# %% [markdown]
# > **Predict.** These penguins belong to three species, which the algorithm was never told. How
# > closely will its three clusters match them?

# %%
show.against_species(steps[-1].labels, data.penguins()["species"])

# %% [markdown]
# Each cluster is mostly one species. Name each cluster after its commonest species, and 111 + 54 +
# 122 = 287 of the 342 birds get the right name. That is 84%, from two measurements and two rules.
# [Lesson 05](05-scaling-and-scikit-learn.ipynb) looks into the rest.

# %% [markdown]
# ## Make it fail
#
# So far a bad start has done no harm. Is that always so? In the next player the start is $k$ points
# chosen at random. The **seed** is the number that fixes those random choices: the same seed always
# gives the same start.
#
# > **Try it.** Keep the five blobs, $k = 5$ and random starts. Move **Seed** from 0 to 5, pressing
# > **Play** each time, and note the final costs. Do they all end in the same place? Then try the
# > two moons with $k = 2$. Can any seed separate them?

# %%
tables = {"Five blobs": samples.five_blobs(), "Two moons": samples.moons(), "Penguins": penguins}
playground(tables, k=5)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# Four of the seeds find the five blobs, at a cost of 494. Seeds 3 and 4 converge with two centres
# sharing one blob, while another centre is stretched over two, at three times the cost. A better
# start would cure that.
#
# No start cures the moons. With two centres there is one straight border, and no straight line
# separates them.
#
# </details>
#
# So k-means can fail in two ways. Lessons 03 and 04 deal with unlucky starts, and lesson 09 with
# awkward shapes.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. A cluster holds the points (0, 0), (1, 0) and (8, 0). Where does the update put its centre?**
#
# - [ ] At (1, 0), the middle point. :: That is the median. A centre goes to the mean, and need not
#   be one of the points.
# - [x] At (3, 0). :: The mean of 0, 1 and 8 is 3, although no point is there.
# - [ ] At (4, 0), halfway between the ends. :: Every point pulls on the mean, not only the outer
#   two.
# - [ ] It depends on where the centre was before. :: The update looks only at the points and their
#   labels. Our `update` is not even given the old centres.

# %% [markdown]
# **2. What changes during an assign?**
#
# - [ ] The points move towards their centres. :: The points are the data. They never move.
# - [ ] Each centre takes an equal share of the points. :: Nothing balances the sizes. Our first
#   assign gave one centre 321 of the 342 penguins.
# - [x] Only the labels. :: The centres stand still while each point picks the nearest.

# %% [markdown]
# **3. A run has converged. What would ten more rounds do?**
#
# - [x] Nothing at all. :: The same labels give the same means, and the same means give the same
#   labels.
# - [ ] Lower the cost a little more. :: The algorithm does not creep towards its answer. Once no
#   label changes, it has arrived exactly.
# - [ ] Perhaps escape to a better clustering. :: Only the start is random. The loop has no way to
#   jump, even from a poor clustering.

# %% [markdown]
# **4. Centre 0 is at 0 and has a thousand points. Centre 1 is at 10 and has three. Which takes a
# point at 6?**
#
# - [ ] Centre 0, because it has far more points. :: A cluster's size gives it no extra reach. Only
#   the distance to its centre counts.
# - [ ] Whichever has a point nearest to 6. :: Points are compared with centres, never with each
#   other.
# - [x] Centre 1. :: The border is halfway, at 5, whatever the clusters hold.

# %% [markdown]
# ## Summary
#
# - Lloyd's algorithm takes turns: **assign** each point to its nearest centre, then **update** each
#   centre to the mean of its points.
# - It has converged when an assign changes no label.
# - Each centre owns a Voronoi cell, whose borders are straight and halfway between centres.
# - Where it ends depends on where it starts.
#
# We wrote `while True` and trusted the loop to end. The next lesson earns that trust.
#
# **Practise:** [exercise set 02](../exercises/02-lloyds-algorithm.ipynb).
# **Next:** [03 · Why it stops](03-why-it-stops.ipynb).
