# %% [markdown]
# # 06 · Choosing k
#
# **If nobody had told you, how many kinds of penguin would you find?**
#
# So far we have asked for three clusters because we knew of three species. Real data comes with no
# such hint, and k-means will cut it into as many pieces as you like. Here it has used all four
# measurements, and we draw two of them. Which $k$ is right?

# %%
import numpy as np
from sklearn.preprocessing import StandardScaler

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display import samples
from kmeans_lessons.display.lessons import choosing_k as show

penguins = data.penguins()
birds = StandardScaler().fit_transform(penguins.iloc[:, :4])  # all four measurements
show.three_answers(penguins, birds)

# %% [markdown]
# **In this lesson you will**
#
# - see why the cost cannot choose $k$, and what its elbow can do;
# - work out a silhouette by hand, and learn to read a silhouette plot;
# - test whether clusters come back in another sample;
# - find that the penguins have more than one right answer.
#
# *Before this:* [05 · Scaling and scikit-learn](05-scaling-and-scikit-learn.ipynb).
# *Time:* about 55 minutes.

# %% [markdown]
# ## The cost cannot choose
#
# Test a method where you know the answer before you trust it where you do not. So we leave the
# penguins for a while, and take five made-up blobs. Fitting every $k$ in turn is called a
# **sweep**, and we write $W_k$ for the WCSS with $k$ clusters.
#
# > **Predict.** We chose between starts by taking the lowest cost. Which $k$, from 1 to 10, will
# > have the lowest cost here?

# %%
blobs = samples.five_blobs()
costs = [kl.kmeans(blobs, k, random_state=0).cost for k in range(1, 11)]
print([round(cost) for cost in costs])

# %% [markdown]
# Ten wins, and eleven would beat it. Take any clustering and put one more centre on top of some
# point. That point's cost drops to zero and no other point is worse off. So the best cost always
# falls as $k$ grows, until every point has its own centre and the cost is 0.
#
# The cost can compare two fits with the same $k$. To compare different $k$, look at how fast it
# falls.

# %%
show.cost_curve(blobs, costs)

# %% [markdown]
# ## The elbow
#
# The fifth centre separates two real blobs and saves 1,105. The sixth can only cut a blob in half,
# and saves 45. The bend where the savings dry up is called the **elbow**.
#
# To find it without eyes, stretch a string from the first point of the curve to the last. Then take
# the $k$ that hangs farthest below the string.


# %%
def elbow(costs):
    """The k whose cost is farthest below the straight line from the first cost to the last."""
    string = np.linspace(costs[0], costs[-1], len(costs))
    return 1 + np.argmax(string - costs)


print("yours:", elbow(costs), "  the package's:", kl.elbow(costs))

# %% [markdown]
# Three, for five plain blobs! The first savings are so large that they dwarf the bend at 5.
#
# > **Try it.** Change only the largest $k$ tried. How many different elbows can you get from the
# > five blobs? Then switch to the single blob. Does the method notice that there is nothing to
# > find?

# %%
one_blob = np.random.default_rng(0).normal(size=(250, 2))
show.elbows({"Five blobs": blobs, "One blob": one_blob})

# %% [markdown]
# <details><summary>What you should find</summary>
#
# The five blobs give 2, 3, 4 or 5, depending on where the sweep stops, which has nothing to do with
# the data. The single blob has a smooth curve with no bend, and the method names an elbow all the
# same.
#
# </details>
#
# Always look at the curve. A sharp bend with a flat run after it is good evidence. Many real curves
# have none, and then the honest reading is "no elbow".

# %% [markdown]
# ## The silhouette
#
# The cost asks only whether clusters are tight. We also want them to be apart. So ask each point:
# how much nearer are you to your own cluster than to the next best?
#
# Here are four points on a line, in two clusters. Stand at 6.

# %%
points = np.array([[0], [2], [6], [10]])
labels = np.array([0, 0, 1, 1])
show.four_points(points, labels)

# %% [markdown]
# Your mean distance to the rest of your own cluster is $a = 4$. Your mean distance to the other
# cluster is $b = (6 + 4)/2 = 5$. Home is nearer by 1 part in 5, so your **silhouette** is 0.2:
#
# $$s = \frac{b - a}{\max(a, b)}.$$
#
# With several other clusters, $b$ is the smallest of their mean distances. A silhouette near 1
# means well inside a cluster, near 0 on a border, and below 0 nearer to the neighbours.
#
# > **Predict.** Which of the four points has the highest silhouette? Work it out.


# %%
def silhouette_of(i, X, labels):
    """The silhouette of point i."""
    distances = np.linalg.norm(X - X[i], axis=1)
    home = labels == labels[i]
    a = distances[home].sum() / (home.sum() - 1)  # the point itself does not count
    b = min(distances[labels == j].mean() for j in set(labels[~home]))
    return (b - a) / max(a, b)


print("yours:        ", np.round([silhouette_of(i, points, labels) for i in range(4)], 2))
print("the package's:", kl.silhouette(points, labels).round(2))

# %% [markdown]
# The point at 0 wins, with $a = 2$ and $b = 8$. (A point that is alone in its cluster has no $a$,
# and by convention scores 0.)
#
# The mean silhouette scores a whole clustering, and unlike the cost it can get worse as $k$ grows.
# A **silhouette plot** shows more: one thin bar for each point, sorted within its cluster.
#
# > **Try it.** At $k = 4$ one cluster is really two, and at $k = 6$ two are really one. Can you
# > find the culprits from the bars alone? Then try the moons. Which $k$ scores best?

# %%
show.linked_plots({"Five blobs": blobs, "Two moons": samples.moons()})

# %% [markdown]
# <details><summary>What you should find</summary>
#
# At 4, the merged cluster is twice as thick as the others and much shorter, because its $a$ is
# large. At 6, the halves of the split blob are thin and short, because their $b$ is small. At 5
# every cluster is long, and the mean peaks at 0.74.
#
# The moons score best with seven or eight clusters. The silhouette likes compact lumps, just as
# k-means does, so it cannot warn you that k-means is the wrong tool.
#
# </details>

# %% [markdown]
# ## Two quicker scores
#
# The silhouette needs the distance between every pair of points, which is slow for a million rows.
# Two other scores need only the centres.
#
# Our four points have centres at 1 and 8, which are 7 apart. Call the mean distance from a
# cluster's points to its centre its radius: here 1 and 2. The pair's overlap is $(1 + 2)/7 = 0.43$.
# The **Davies-Bouldin** index finds each cluster's worst overlap with another, and averages those.
# Lower is better.

# %% [markdown]
# The **Calinski-Harabasz** index reuses the cost. One centre for our four points costs $W_1 = 59$,
# and two cost $W_2 = 10$. It divides the saving by what is left, with an allowance for the number
# of centres, so higher is better:
#
# $$\frac{(W_1 - W_k)/(k - 1)}{W_k/(n - k)} = \frac{49/1}{10/2} = 9.8.$$

# %%
print(f"Davies-Bouldin    {kl.davies_bouldin(points, labels):.2f}")
print(f"Calinski-Harabasz {kl.calinski_harabasz(points, labels):.2f}")

# %% [markdown]
# `kl.sweep` returns a list of fits, from $k = 1$ up, so that all four criteria can judge the same
# fits. On the blobs, the three scores get it right.

# %%
show.four_criteria(blobs, kl.sweep(blobs, k_max=10, random_state=0))

# %% [markdown]
# > **Predict.** Now the penguins, with their three species. How will the four criteria vote?

# %%
fits = kl.sweep(birds, k_max=10, random_state=0)
show.four_criteria(birds, fits)

# %% [markdown]
# ## Make it fail
#
# All three scores say two. Before calling that a mistake, let us see what makes a score merge
# groups.
#
# > **Try it.** The two blobs on the left never move. Slide the third away from them. Does that
# > change the silhouette's opinion of the pair?

# %%
show.drifting_blob()

# %% [markdown]
# <details><summary>What you should find</summary>
#
# From a distance of 18 on, it prefers two clusters. Merging the pair makes their $a$ larger, but
# their $b$ becomes the long way to the third blob, which soon matters more.
#
# </details>
#
# When there are groups within groups, the silhouette tends to report the outer ones. Two towns look
# like one from far enough away. So a vote for 2 is a reason to look inside each of the two.

# %% [markdown]
# ## Stability
#
# Here is a different kind of evidence. Had we caught other penguins, would we have found the same
# clusters? We cannot sail back, but we can cluster a random half of the rows, again and again.
# First the blobs, with the right $k$ and a wrong one.

# %%
show.wandering_centers(blobs, [5, 7])

# %% [markdown]
# Five centres always land on the same spots. With seven, chance decides which blobs are cut and in
# which direction.
#
# To put a number on it, look only at the rows in one half. Match each old cluster with the new
# cluster most like it, and divide the number of rows that are in both by the number in either. A
# cluster's **stability** is that fraction, averaged over many halves.

# %%
old, new = {"A", "B", "C", "D"}, {"B", "C", "D", "E"}
print(len(old & new), "in both,", len(old | new), "in either:", len(old & new) / len(old | new))

# %% [markdown]
# `kl.stability` does this 20 times. It takes the clustering method as a function from rows to
# labels, such as an estimator's `fit_predict`, so it works for any method. We list each cluster's
# stability, weakest first.
#
# > **Predict.** Will the penguins' clusters simply get less stable as $k$ grows?

# %%
from kmeans_lessons.estimators import KMeans

for k in range(2, 9):
    method = KMeans(k, random_state=0).fit_predict
    result = kl.stability(birds, fits[k - 1].labels, method, random_state=0)
    print(f"k = {k}:", *[f"{value:.2f}" for value in sorted(result.by_cluster)])

# %% [markdown]
# Two clusters come back every time, and three nearly so. Four are shakier. Then stability
# *recovers*: at five, every cluster is above 0.9. Look back, and you will see that
# Calinski-Harabasz had a small bump there too.
#
# Stability can rule a $k$ out, but cannot prove one right. One cluster is always perfectly stable,
# and a cut across the middle of a long, even cloud is nearly so.

# %% [markdown]
# ## Ask what the clusters are
#
# Our shortlist is 2, 3 and 5. No formula will get us further, so we turn to what is known about the
# birds. The biologists recorded the species of each, and the sex of all but nine.

# %%
show.who_is_where(fits[2 - 1].labels, penguins)

# %% [markdown]
# Two clusters are the Gentoos and everyone else, without one error. The scores were right: this is
# the widest division in the data, and the other two species are the pair of towns. Three clusters
# come close to the species, as you saw in lesson 05.
#
# > **Predict.** There are only three species. What could five clusters be?

# %%
show.who_is_where(fits[5 - 1].labels, penguins)

# %% [markdown]
# Male and female Gentoos, male and female Adelies, and the Chinstraps. Males are larger, and
# k-means found that without being told that penguins have sexes.
#
# So all three pictures at the top of this lesson are right. Which you want depends on the job: two
# sizes of nest box, three species to count, or five groups to compare. Often the job all but sets
# $k$. A shop that can run four campaigns has no use for eleven kinds of customer.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. The WCSS is 410 with four clusters and 350 with five. What does that show?**
#
# - [ ] Five clusters describe the data better. :: The cost falls with every extra centre, even when
#   that centre cuts a real group in half.
# - [x] Almost nothing on its own. :: A fall was certain. What matters is how it compares with the
#   falls before and after it.
# - [ ] The run with four was stuck in a local optimum. :: Even the best four centres cost more than
#   the best five.

# %% [markdown]
# **2. A point's mean distance is 2 to the rest of its cluster, 8 to a second cluster and 32 to a
# third. What is its silhouette?**
#
# - [ ] 0.9 :: That averages the two other clusters, for $b = 20$. Only the nearest one counts.
# - [ ] 3 :: That divides by $a$. Dividing by the larger of $a$ and $b$ keeps the score within ±1.
# - [x] 0.75 :: $a = 2$ and $b = 8$, so it is $(8 - 2)/8$.
# - [ ] −0.75 :: That is $a - b$. This point is nearer to home, so its score is positive.

# %% [markdown]
# **3. Your cost curve falls smoothly, with no bend. `kl.elbow` returns 4. What should you report?**
#
# - [x] That there is no clear elbow. :: Some point always hangs farthest below the string. That
#   does not make it a bend.
# - [ ] Four clusters, since an automatic rule is objective. :: It is repeatable, but its answer can
#   change with the largest $k$ that you happened to try.
# - [ ] Nothing yet: a longer sweep will bring out the elbow. :: It is worth a look, but there need
#   not be an elbow at all. A single blob has none.

# %% [markdown]
# **4. The silhouette prefers 2. A colleague needs 5 groups, and those 5 are stable and make sense.
# Who is right?**
#
# - [ ] The silhouette, because it measures the data. :: It measures one thing, and favours the
#   widest division. Finer groups can be just as real.
# - [ ] Neither: when evidence conflicts, there are no clusters. :: The evidence conflicted for the
#   penguins, whose groups are real at both levels.
# - [x] Both may be. :: Groups can lie within groups. The purpose picks the level.

# %% [markdown]
# ## Summary
#
# - The best cost always falls as $k$ grows. An **elbow** is evidence when it is sharp, and there
#   may be none.
# - The **silhouette**, **Davies-Bouldin** and **Calinski-Harabasz** weigh tightness against
#   separation. They favour compact clusters and wide divisions.
# - **Stability** asks whether a cluster comes back in another sample.
# - Use these to make a shortlist. Then look at the clusters, and choose for your purpose.
#
# None of the three scores can be worked out for $k = 1$. So what do they say about data that has no
# clusters?
#
# **Practise:** [exercise set 06](../exercises/06-choosing-k.ipynb).
# **Next:** [07 · Are there clusters at all?](07-are-there-clusters.ipynb)
