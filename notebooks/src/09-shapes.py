# %% [markdown]
# # 09 · Shapes
#
# **You see two moons at a glance. Can we redraw them so that k-means sees them too?**
#
# k-means can only cut along straight lines. So we will leave it alone, and move the points instead.
# The middle panel holds the same 300 points in new coordinates, where each moon is one knot.

# %%
import numpy as np
from sklearn.metrics import adjusted_rand_score

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display.lessons import shapes as show

moons, which_moon = show.moons()
show.there_and_back(moons, which_moon)

# %% [markdown]
# **In this lesson you will**
#
# - meet three shapes that defeat k-means, and mend one by whitening;
# - link near neighbours, and let the links pull each cluster into a knot;
# - measure distance in ranks, with ROD and the paper's KROMD;
# - bury the shapes in noise, and compare with DBSCAN and HDBSCAN.
#
# *Before this:* [07 · Are there clusters at all?](07-are-there-clusters.ipynb) and
# [08 · Outliers](08-outliers.ipynb). *Time:* about 60 minutes.

# %% [markdown]
# ## Three ways to be the wrong shape
#
# Each of these made-up tables has two plain groups and no outliers. We give k-means the right $k$
# and ten starts.

# %%
show.three_failures()

# %% [markdown]
# > **Predict.** Is this bad luck with the starts? Which has the lower cost: the true groups, or
# > what k-means found?

# %%
for shape in (show.stretched, show.unequal, show.rings):
    X, truth = shape()
    true_cost = kl.wcss(X, truth, kl.update(X, truth, 2))
    found = kl.kmeans(X, 2, random_state=0).cost
    print(f"{shape.__name__:10} true groups {true_cost:5,.0f}   k-means {found:5,.0f}")

# %% [markdown]
# k-means wins every time. It searched well, but its cost rewards round clusters of similar width.
# More starts would only find the wrong answer more surely.

# %% [markdown]
# ## Turn and stretch
#
# **Principal component analysis** (PCA) turns the table so that its first column runs along the
# direction of greatest spread, the second along the greatest spread at right angles to that, and so
# on. **Whitening** does PCA and then standardises the new columns, so that the cloud is equally
# wide in every direction.
#
# > **Predict.** Will either of them rescue the stretched groups?

# %%
from sklearn.decomposition import PCA

stretched, which_group = show.stretched()
turned = PCA().fit_transform(stretched)
whitened = turned / turned.std(axis=0)
show.kmeans_on({"As given": stretched, "PCA": turned, "Whitened": whitened}, which_group)

# %% [markdown]
# PCA alone changes nothing: turning a table moves no point nearer to any other. Whitening shrinks
# the long direction until the gap is the cheapest place to cut. It works here because both groups
# are stretched the same way.
#
# But turning and stretching keep straight lines straight. No straight line separates the moons or
# the rings, before or after. We need something that bends.

# %% [markdown]
# ## Follow the neighbours
#
# The two tips of a moon are far apart. Your eye joins them because it can walk from one to the
# other in small steps. So let us trust only small distances, and link two points that are a
# distance $\delta$ (delta) apart with the weight
#
# $$w = e^{-\delta^2/u^2}.$$
#
# This is the **Gaussian kernel**. Its **bandwidth** $u$ says what counts as near: $w$ is 1 at
# distance 0, about 0.37 at distance $u$, and 0.0001 at $3u$.

# %%
weights = np.exp(-kl.squared_distances(moons, moons) / 0.1**2)
show.links(moons, weights)

# %% [markdown]
# Points joined by links make a **graph**. Now play a game on it. In each round, every point moves
# to the weighted average of the points that it is linked to. One round is one matrix product (`@`),
# and `matrix_power` repeats it.
#
# > **Predict.** Where will the points be after thousands of rounds?

# %%
shares = weights / weights.sum(axis=1, keepdims=True)  # each row adds up to 1
after = {rounds: np.linalg.matrix_power(shares, rounds) @ moons for rounds in (1, 300, 30_000)}
show.huddling(after, which_moon)

# %% [markdown]
# Differences within a moon are averaged away. The difference *between* the moons survives, since
# almost no weight crosses the gap. Any numbers that we gave the points would end the same way:
# nearly constant on each cluster.
#
# The patterns of numbers that fade most slowly are called the leading **eigenvectors** of the
# graph, and linear algebra finds them with no rounds at all. Take $k$ of them as new coordinates,
# and you have an **embedding**. Run k-means on that, and you have **spectral clustering**.


# %%
def embed(weights, k):
    """The graph's k slowest patterns, with each point's row scaled to length one."""
    totals = weights.sum(axis=1)
    balanced = weights / np.sqrt(np.outer(totals, totals))  # like shares, but symmetric
    patterns = np.linalg.eigh(balanced).eigenvectors[:, -k:]  # the slowest come last
    return patterns / np.linalg.norm(patterns, axis=1, keepdims=True)


def score(X, truth, k=2):
    """How well k-means on X recovers the true groups."""
    return f"ARI {adjusted_rand_score(truth, kl.kmeans(X, k, random_state=0).labels):5.2f}"


# %% [markdown]
# A row's direction is what tells its cluster, so we gave every row length one. That puts the points
# on a circle, or on a sphere if $k$ is larger. There is one catch: we chose the bandwidth 0.1 by
# eye.

# %%
for bandwidth in (0.1, 0.3, 1.0):
    kernel = np.exp(-kl.squared_distances(moons, moons) / bandwidth**2)
    print(f"bandwidth {bandwidth}: {score(embed(kernel, 2), which_moon)}")

# %% [markdown]
# ## Distance in ranks
#
# What counts as near? A mile is next door in the countryside, and a long way in a city. "My third
# nearest neighbour" means the same in both. So write $R_a(b)$ for the **rank** of $b$ among $a$'s
# neighbours: 0 for $a$ itself, 1 for its nearest, and so on. Like the paper, we now use Manhattan
# distance.

# %%
five = np.array([[0, 0], [1, 0], [1, 2], [5, 3], [6, 5]])  # A, B, C, D, E
show.five_points(five)

# %% [markdown]
# > **Predict.** B is C's nearest neighbour. Is C also B's? The table has a row for each point's
# > ranks.

# %%
print(kl.neighbor_ranks(five))  # row a, column b

# %% [markdown]
# It is not: $R_C(B) = 1$, but $R_B(C) = 2$. A fair distance must ask both sides.
#
# The **rank order distance** (ROD) asks whether two points have the same friends. Walk down B's
# list as far as C, and add up the ranks that C gives to B, A and C: $1 + 2 + 0 = 3$. Walk down C's
# list as far as B, and add up B's ranks for C and B: $2 + 0 = 2$. Then divide by the smaller of
# their ranks for each other: $(3 + 2) / 1 = 5$.

# %% [markdown]
# The paper's **KROMD**, the kernelised rank order Manhattan distance, keeps just the two ranks, and
# brings the kernel back so that real gaps still count:
#
# $$\text{KROMD}(a, b) = \big(R_a(b) + R_b(a)\big)\; e^{\,\delta^2/u^2}$$
#
# We give each pair its own bandwidth, $u^2 = s_a s_b$. A point's **local scale** $s$ is the
# distance to its 7th nearest neighbour: small in a crowd, large in the countryside. With only five
# points, use the 2nd. Then $s_B = 2$, $s_C = 3$ and $\delta = 2$, which gives $3\,e^{4/6}$.

# %%
print(f"ROD   from B to C: {kl.rank_order_distance(five)[1, 2]:.2f}")
print(f"KROMD from B to C: {kl.kromd(five, scale_neighbor=2)[1, 2]:.2f}")
print(f"KROMD from A to D: {kl.kromd(five, scale_neighbor=2)[0, 3]:.2f}")

# %% [markdown]
# Across a gap, KROMD explodes. Note the sign: we *divide* by the kernel. The paper's prose reads as
# multiplying, which would make the farthest pairs the closest. The local scales are our addition,
# and so is the route from here to a sphere, which the paper does not spell out.
#
# KROMD between different points is at least 2, so $(2 / \text{KROMD})^2$ makes a weight between 0
# and 1. Feed that to your `embed`. There is no bandwidth to guess, in any units.

# %%
for unit in (1, 1000):
    distances = kl.kromd(moons * unit)
    np.fill_diagonal(distances, np.inf)  # no link from a point to itself
    print(f"moons × {unit:4}: {score(embed((2 / distances) ** 2, 2), which_moon)}")

# %% [markdown]
# The estimator `KROMDClustering` follows this recipe, but links each point to only 15 neighbours,
# so it needs no $n \times n$ table. Below, each point slides from its old place to its embedded
# one, and k-means runs afresh wherever you stop.
#
# > **Try it.** How far must the moons travel before k-means gets them right? Try the other shapes.
# > Then, at 100%, change the number of neighbours that each point is linked to. How carefully must
# > it be chosen?

# %%
show.morph()

# %% [markdown]
# <details><summary>What you should find</summary>
#
# The moons are right from 45%, long before they become knots. The rings need 65%, since one must
# first climb out of the other.
#
# With only 3 links, every chance gap looks like a border, and the moons and the stretched groups
# break in the wrong place. From 7 to 63 the scores do not change. A count of neighbours is far
# easier to choose than a bandwidth.
#
# </details>

# %% [markdown]
# ## Bridges of noise
#
# A method that follows small steps has a weakness: stray points are stepping stones. Local scales
# make it worse, since a lonely stray counts distant points as near. So `KROMDClustering` adds one
# idea of ours, **damping**. A link is weakened if either end has a larger local scale than the
# median point: twice the scale, a sixteenth of the weight. No point is thrown away.

# %% [markdown]
# Two other methods are built on crowding alone. **DBSCAN** calls a point crowded if enough others
# lie within a fixed radius, joins crowded points that are within that radius of each other, and
# labels whatever is out of their reach as noise. **HDBSCAN** tries every radius, and keeps the
# clusters that last longest. Both are in `sklearn.cluster`, and neither is told $k$.
#
# > **Try it.** The rings have 600 points, and only those are scored. How many strays does it take
# > to break each method? What can DBSCAN and HDBSCAN say, in grey, that KROMD cannot?

# %%
show.add_noise()

# %% [markdown]
# <details><summary>What you should find</summary>
#
# KROMD breaks at 200 strays without damping, and at 400 with it. DBSCAN breaks at
# 250, when the strays join both rings into one cluster. HDBSCAN is still above 0.9 at 600, though
# we helped it by asking for clusters of at least 150 points.
#
# Grey means "in no cluster". Like k-means, KROMD must put every stray somewhere. If you have much
# noise and do not know $k$, try HDBSCAN first.
#
# </details>

# %% [markdown]
# ## Real shapes
#
# Moons are toys. Here are the penguins with all four measurements, and 1,797 handwritten digits
# with one column for each of their 64 pixels.

# %%
from sklearn.datasets import load_digits
from sklearn.preprocessing import scale  # standardises each column

penguins = data.penguins()
real = {
    "penguins": (scale(penguins.iloc[:, :4]), penguins["species"], 3),
    "digits": (*load_digits(return_X_y=True), 10),
}
for name, (X, truth, k) in real.items():
    sphere = kl.spherical_embedding(X, k)
    print(f"{name:9} k-means: {score(X, truth, k)}   embedded first: {score(sphere, truth, k)}")

# %% [markdown]
# Both gain handsomely: real groups are seldom round. The price is that the
# centres now live on the sphere. You can no longer read one as a typical penguin.

# %% [markdown]
# Which ingredient earns its keep? On 24 public sets of shapes, the mean ARI is 0.49 for k-means and
# 0.89 for `KROMDClustering`. Take out the ranks and keep the rest, and it is still 0.86. The graph
# does most of the work.

# %% [markdown]
# ## Make it fail
#
# The graph knows only who is near whom. Where two lines cross, nothing tells it to go straight on.
# And the embedding pulls points into $k$ knots whether or not there is anything to find.

# %%
show.two_warnings()

# %% [markdown]
# Those peaks and gaps came from uniform noise. This matters for the paper's pipeline: winsorize,
# scale, embed, choose $k$ by EGS, run k-means. The embedding needs $k$ before EGS has chosen it,
# and EGS would then be judging clumps that we made ourselves.
#
# The way out is lesson 07's own rule: treat the reference sets exactly as you treat the data.
# `kl.kromd_gap` embeds afresh for each $k$, and embeds the noise too.

# %%
from kmeans_lessons.estimators import KROMDClustering

rings, which_ring = show.rings()
Z = scale(kl.winsorize(rings))
circular = kl.enhanced_gap_statistic(kl.spherical_embedding(Z, 4), k_max=8, random_state=0).k
k = kl.EnhancedGap(kl.kromd_gap(Z, k_max=8, random_state=0)).k
labels = KROMDClustering(k, random_state=0).fit_predict(Z)
print(f"EGS on an embedding made for a guess of 4: k = {circular}")
print(f"EGS with embedded references: k = {k}, ARI {adjusted_rand_score(which_ring, labels):.2f}")

# %% [markdown]
# On one fixed embedding, EGS ran to the end of its search. With embedded references it finds the
# two rings, and that is the whole pipeline. It still seldom answers 1, so it is no test of whether
# clusters exist. [Lesson 14](14-well-logs.ipynb) puts it to work on a real well.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. k-means slices your two rings in half. What could separate them?**
#
# - [ ] A thousand more starts. :: The slices cost less than the rings do, and two centres always
#   give one straight border.
# - [ ] Whitening first. :: A turned and stretched ring is still inside the other one.
# - [x] New coordinates from a neighbour graph. :: Each ring is well linked along its length and
#   barely linked to the other, so each becomes a knot.

# %% [markdown]
# **2. You run PCA, keep every column, and run k-means from the same starting rows. What changes?**
#
# - [x] No label changes. :: PCA shifts and turns the table, which keeps every distance. It matters
#   only if you then drop or rescale columns.
# - [ ] The clusters become round. :: They are turned, but keep their shape. Rescaling is
#   whitening's job.
# - [ ] The first column now counts for more. :: It holds more of the spread, but that direction
#   counted just as much before it was a column.

# %% [markdown]
# **3. A stray's nearest neighbour is a point at the edge of a dense cluster. Is their KROMD
# small?**
#
# - [ ] Yes, a nearest neighbour has rank 1. :: That is the stray's side of the story. KROMD adds
#   both ranks.
# - [ ] It depends on the units of the table. :: Multiply the whole table by 1,000 and the ranks
#   stay, while distances and local scales grow together.
# - [x] No, the edge point has the stray far down its list. :: It has a whole cluster of nearer
#   neighbours, and a small local scale too.

# %% [markdown]
# **4. You embed your data for `k = 3`, and see three clumps. What have you learnt?**
#
# - [ ] The data has three clusters. :: Asking for four would probably have shown you four.
# - [x] Little, until you embed noise too. :: The embedding makes clumps out of anything. Only
#   clumps tighter than those of embedded noise are evidence.
# - [ ] The data has clusters, though perhaps not three. :: Even uniform noise came out in clumps
#   above.

# %% [markdown]
# ## Summary
#
# - k-means prefers round clusters of similar width. More starts cannot change that.
# - PCA only turns. Whitening mends a shared stretch, but no curve.
# - Spectral clustering links near neighbours, and runs k-means on the graph's slowest patterns.
# - KROMD judges nearness by ranks and local scales, and damping stops noise from building bridges.
#   DBSCAN and HDBSCAN can also call a point noise.
# - An embedding makes anything look clustered. Compare it with embedded noise.
#
# **Practise:** [exercise set 09](../exercises/09-shapes.ipynb).
# **Next:** [10 · Many dimensions and text](10-many-dimensions.ipynb).
