# %% [markdown]
# # 04 · Starting well
#
# **How do you put one centre in each cluster, before you know where the clusters are?**
#
# These eight blobs could hardly be clearer. Yet from eight random points, Lloyd's algorithm usually
# gets them wrong. The loop is the same on both sides below. Only the start differs.

# %%
import numpy as np
from sklearn.datasets import load_digits

import kmeans_lessons as kl
from kmeans_lessons.display import playground, samples
from kmeans_lessons.display.lessons import starting_well as show

blobs = samples.eight_blobs()
show.two_starts(blobs, kl.random_centers(blobs, 8, 1), kl.kmeans_plus_plus(blobs, 8, 1))

# %% [markdown]
# **In this lesson you will**
#
# - work out why random starts fail so often;
# - invent k-means++, by mending a simpler idea;
# - compare 200 starts of each kind, and decide how many restarts to pay for;
# - tell a bad start from a bad question.
#
# *Before this:* [03 · Why it stops](03-why-it-stops.ipynb). *Time:* about 50 minutes.

# %% [markdown]
# ## The trouble with luck
#
# Choosing the starting centres is called **seeding**. (The *seed* is still just the number that
# fixes the random choices.) So far we have seeded with $k$ random points.
#
# > **Predict.** There are eight equal blobs, and we pick eight points at random. What is the chance
# > of getting one from each blob: about 1 in 4, 1 in 40, or 1 in 400?

# %% [markdown]
# The first pick can land anywhere. The second must miss one blob, which has a chance of about 7/8.
# The third must miss two, and so on, until the last has just one blob left to hit.

# %%
chance = np.prod([free / 8 for free in range(8, 0, -1)])
print(f"1 in {1 / chance:.0f}")

# %% [markdown]
# Lloyd's algorithm repairs some of the other starts, as centres drift into blobs that nobody has
# claimed. To see how many, we run 200 starts to the end. We count a run as a success if it comes
# within 1% of the lowest cost that any of them reaches.


# %%
def final_costs(X, k, seeding):
    """Where each of 200 runs ends."""
    runs = [list(kl.lloyd_steps(X, seeding(X, k, seed))) for seed in range(200)]
    return np.array([steps[-1].cost for steps in runs])


costs = {"random": final_costs(blobs, 8, kl.random_centers)}
good_enough = 1.01 * costs["random"].min()
print(f"successes: {np.mean(costs['random'] < good_enough):.1%}")

# %% [markdown]
# Three runs in four end in a trap.

# %% [markdown]
# ## First idea: go as far as you can
#
# Random starts fail when two centres land close together. So let us keep them apart. Call a point's
# distance to the nearest centre chosen so far its $D$. Pick the first centre at random, and after
# that always take the point with the largest $D$.


# %%
def d_squared(X, centers):
    """Each point's squared distance to the nearest of these centres."""
    return kl.squared_distances(X, centers).min(axis=1)


def farthest_first(X, k, seed):
    centers = [X[np.random.default_rng(seed).integers(len(X))]]
    while len(centers) < k:
        centers.append(X[d_squared(X, centers).argmax()])
    return np.array(centers)


print(f"successes: {np.mean(final_costs(blobs, 8, farthest_first) < good_enough):.0%}")

# %% [markdown]
# It looks as if we have solved the problem.
#
# > **Predict.** Real tables have stray values. We add just three stray points to the 320. Where
# > will `farthest_first` put its centres?

# %%
with_strays = np.vstack([blobs, [[-14, 18], [46, -6], [45, 22]]])
show.start_and_end(with_strays, farthest_first(with_strays, 8, seed=0))

# %% [markdown]
# The farthest points are, of course, the strays. Each gets a centre of its own and keeps it, which
# leaves five centres for eight blobs.
#
# Random seeding listens only to where the points are *many*. Farthest-first listens only to where
# they are *far*. We want both.

# %% [markdown]
# ## k-means++: hold a lottery
#
# Give every point $D^2$ tickets, and draw the next centre. A far point holds many tickets, but a
# whole unclaimed blob usually holds more than one stray does. This is **k-means++**, published by
# David Arthur and Sergei Vassilvitskii in 2007.
#
# > **Predict.** The points are 0, 1, 2 and 5, and the first centre is at 0. What is the chance that
# > 5 is drawn next?

# %%
tickets = d_squared([[0], [1], [2], [5]], centers=[[0]])
print("tickets:", tickets, "  chances:", (tickets / tickets.sum()).round(2))

# %% [markdown]
# It is 25 in 30: likely, but not certain. A point that is already a centre has no tickets, so it
# cannot be drawn twice.
#
# Why square? $D^2$ is exactly what the point now adds to the WCSS. Each part of the data gets a
# chance equal to its share of the cost. In code, only one step of `farthest_first` changes.


# %%
def plus_plus(X, k, seed):
    rng = np.random.default_rng(seed)
    centers = [X[rng.integers(len(X))]]
    while len(centers) < k:
        tickets = d_squared(X, centers)
        centers.append(rng.choice(X, p=tickets / tickets.sum()))
    return np.array(centers)


# %% [markdown]
# > **Try it.** A dot's area shows its chance of being drawn next. Add centres one at a time. What
# > happens to a blob when a centre lands in it? Is the next centre always the farthest point? With
# > seven centres placed, try several seeds: how safe is the last draw?

# %%
show.lottery(blobs, plus_plus)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# A blob that gets a centre all but vanishes from the lottery. The winner is seldom the very
# farthest point. And the last draw is the riskiest: the seven claimed blobs each hold only a few
# tickets, but together they hold from 18% to 59% of them, depending on the seed.
#
# </details>
#
# There is a cheap way to make each draw safer. Draw a few candidates, and keep the one that lowers
# the cost most. This is **greedy** k-means++. The package has both forms.


# %%
def greedy(X, k, seed):
    return kl.kmeans_plus_plus(X, k, seed, n_candidates=4)


costs["k-means++"] = final_costs(blobs, 8, kl.kmeans_plus_plus)
costs["greedy k-means++"] = final_costs(blobs, 8, greedy)
show.where_runs_end(costs, good_enough)

# %% [markdown]
# The costs come in clumps: all eight blobs found, one pair merged, two pairs merged. Better seeding
# moves runs into the leftmost clump. It does not move them all.
#
# And the strays? Farthest-first always falls for them. The plain lottery often does, and the greedy
# one seldom.

# %%
strays = with_strays[-3:]
for seeding in [farthest_first, plus_plus, greedy]:
    fooled = [d_squared(strays, seeding(with_strays, 8, seed)).min() == 0 for seed in range(200)]
    print(f"{seeding.__name__:14} puts a centre on a stray in {sum(fooled):3} starts of 200")

# %% [markdown]
# > **Try it.** Play a few seeds with each choice of **Seeding**. Besides the final cost, compare
# > how far the centres have to travel, and how many steps they take.

# %%
playground({"Eight blobs": blobs, "With three strays": with_strays}, k=8, seeding="k-means++")

# %% [markdown]
# <details><summary>What you should find</summary>
#
# When k-means++ puts one centre in each blob, an update or two finishes the job. Random starts have
# farther to go and take more steps, so careful seeding wins back some of the time that it costs.
#
# </details>

# %% [markdown]
# ## If in doubt, start again
#
# We cannot tell a good start by looking at it, but we can tell a better ending: it has the lower
# cost. So run several starts and keep the best. These are **restarts**. If one start succeeds with
# chance $p$, then $r$ starts all fail with chance $(1 - p)^r$.
#
# > **Try it.** How many starts does each kind of seeding need before it fails less than once in
# > 100?

# %%
show.restarts({name: np.mean(ends < good_enough) for name, ends in costs.items()})

# %% [markdown]
# <details><summary>What you should find</summary>
#
# Random seeding needs 16 starts, k-means++ needs 5, and its greedy form needs 2. More clusters mean
# more chances to go wrong, so harder tables need more.
#
# </details>
#
# `kl.kmeans` puts all this together: greedy k-means++, ten starts, and the best one kept. It runs
# compiled code, so the very first call on your computer takes a few seconds. `init` names the
# seeding and `n_init` is the number of starts. Give it a seed, as `random_state`, to get the same
# answer each time.

# %%
kl.kmeans(blobs, 8, random_state=0)

# %% [markdown]
# ## On real data
#
# Our blobs were far apart, which is where k-means++ shines. Now take 1,797 handwritten digits. Each
# is an 8 × 8 image, so it is a point with 64 features, and a centre is an image too.
#
# > **Predict.** With $k = 10$, how much will k-means++ gain over random seeding here?

# %%
digits = load_digits().data
for init, n_init in [("random", 1), ("k-means++", 1), ("k-means++", 10)]:
    ends = [kl.kmeans(digits, 10, init, n_init, random_state=seed).cost for seed in range(30)]
    print(f"{init:10} best of {n_init:2}:  median {np.median(ends):,.0f}  worst {max(ends):,.0f}")

# %% [markdown]
# One k-means++ start does no better than a random one. These clusters overlap, so there is no far,
# unclaimed blob for the lottery to find. Restarts still help: they protect you from the worst
# endings. Here are the centres of the best of ten starts.

# %%
show.as_images(kl.kmeans(digits, 10, random_state=0).centers)

# %% [markdown]
# The centres are recognisable, although the algorithm has never heard of digits. But where is the
# 8? One smudged centre holds about a hundred 1s and a hundred 8s. Is that a bad start too?

# %% [markdown]
# ## When the start is not to blame
#
# There is a way to find out whenever you know the answer that you wanted: work out its cost. Take a
# wide group of 600 points and, well clear of it, a tight group of 20.
#
# > **Predict.** One run of k-means, with $k = 2$, fails to separate them. Will 100 restarts put it
# > right?

# %%
X, truth = show.large_and_small()
found = kl.kmeans(X, 2, n_init=100, random_state=0)
show.wanted_and_found(X, truth, found.labels)

# %% [markdown]
# The answer that we wanted costs *more* than the one that k-means found. The search worked. It is
# the WCSS that prefers to halve the large group, and more restarts only find that answer more
# surely. The digits tell the same story:

# %%
true_digit = load_digits().target
print(f"the true digits {kl.wcss(digits, true_digit, kl.update(digits, true_digit, 10)):,.0f}")
print(f"k-means         {kl.kmeans(digits, 10, random_state=0).cost:,.0f}")

# %% [markdown]
# So there are two ways to get a bad result. If the clustering that you want has a *lower* cost, the
# search failed: restart. If it has a *higher* cost, you asked the wrong question, and must change
# the features, $k$ or the method. The rest of the course is about asking better questions.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. One centre is chosen. A stray lies at distance 30 from it, and a blob of 100 points at
# distance 10. Where is k-means++ likelier to put the next?**
#
# - [ ] On the stray, since it takes the farthest point. :: That is farthest-first. k-means++ only
#   favours far points, and here the stray holds 900 tickets of 10,900.
# - [x] In the blob. :: The blob holds 100 × 10² = 10,000 tickets, and the stray 30² = 900.
# - [ ] On the stray, since 30² is more than 10². :: The stray beats any one point of the blob, but
#   all hundred are in the draw.

# %% [markdown]
# **2. Ten restarts give you ten clusterings. Which do you keep?**
#
# - [ ] The one that converged soonest. :: A run can fall into a bad local optimum in one step.
# - [ ] The average of their centres. :: Centre 0 of one run has nothing to do with centre 0 of
#   another. Their average may be in no cluster at all.
# - [ ] The one that came up most often. :: A common local optimum can still be a poor one.
# - [x] The one with the lowest WCSS. :: They share the data and $k$, so their costs can be
#   compared.

# %% [markdown]
# **3. k-means ends at cost 500. The grouping that you hoped for has cost 620. What next?**
#
# - [x] Rethink the features, k or the method. :: The search has already beaten your grouping. It is
#   the cost that disagrees with you.
# - [ ] Use many more restarts. :: They can only lower the cost that you keep, and your grouping's
#   is higher.
# - [ ] Switch to k-means++, which finds the optimum. :: It makes a good ending likelier, never
#   certain. And your grouping is not the optimum.

# %% [markdown]
# ## Summary
#
# - Random seeding often puts two centres in one cluster. Farthest-first chases strays.
# - k-means++ draws each centre with a chance proportional to $D^2$.
# - Restarts keep the lowest cost of several runs. `kl.kmeans` uses ten greedy k-means++ starts.
# - If the answer that you want costs more than the one that you got, no start will save you.
#
# **Practise:** [exercise set 04](../exercises/04-starting-well.ipynb).
# **Next:** [05 · Scaling and scikit-learn](05-scaling-and-scikit-learn.ipynb).
