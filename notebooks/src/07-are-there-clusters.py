# %% [markdown]
# # 07 · Are there clusters at all?
#
# **If your data had no clusters, would you notice?**
#
# On the left are four tidy clusters, ready for a report. On the right is the same data with the
# colours taken off. It is 300 pairs of random numbers.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display import samples
from kmeans_lessons.display.evidence import plot_evidence
from kmeans_lessons.display.lessons import are_there_clusters as show

noise = np.random.default_rng(1).random((300, 2))
show.with_and_without_color(noise, k=4)

# %% [markdown]
# **In this lesson you will**
#
# - watch pure noise pass the tests of lesson 06;
# - build the gap statistic, which can answer "one cluster";
# - derive a published improvement to it, and test the claim;
# - weigh all the evidence with `choose_k`.
#
# *Before this:* [06 · Choosing k](06-choosing-k.ipynb). *Time:* about 60 minutes.

# %% [markdown]
# ## Noise passes the test
#
# In two dimensions you can take the colours off and look. With ten features you cannot, and must
# rely on numbers. So compare our noise with data that has real groups: 1,797 small pictures of
# handwritten digits, with a feature for each of 64 pixels.
#
# > **Predict.** Which has the better silhouette: the noise in four clusters, or the digits in ten?

# %%
from sklearn.datasets import load_digits

for name, X, k in [("noise", noise, 4), ("digits", load_digits().data, 10)]:
    labels = kl.kmeans(X, k, random_state=0).labels
    print(f"{name:7} {kl.silhouette(X, labels).mean():.2f}")

# %% [markdown]
# The noise wins easily. Cut anything into compact pieces, and most points will be nearer to their
# own piece than to the next. How much nearer depends on the number of features, so no fixed pass
# mark will do.
#
# The useful question is whether a score is better than **noise of the same size and shape** would
# get. We can find that out, because we can make as much noise as we like.

# %% [markdown]
# ## Compare with nothing
#
# A **reference set** has as many points as the data, spread evenly over the box that holds the
# data. It is what the data might have looked like with no clusters. We write $W_k^*$ for its cost.


# %%
def reference(X, rng):
    """As many points as X has, uniform in its box."""
    return rng.uniform(X.min(axis=0), X.max(axis=0), X.shape)


blobs = samples.five_blobs()
fake = reference(blobs, np.random.default_rng(0))
for k in [2, 5, 8]:
    W, W_star = (kl.kmeans(X, k, random_state=0).cost for X in [blobs, fake])
    print(f"k = {k}:  W {W:5,.0f}   W* {W_star:5,.0f}   ratio {W_star / W:.1f}")

# %% [markdown]
# Both costs fall with $k$, but their ratio does not. With five centres, the blobs are about four
# times as tight as noise, and more centres only shrink that lead.
#
# Logarithms (natural ones, as in `np.log`) turn the ratio into a difference, and we average over
# $B$ reference sets so that no single one can mislead us. That is the **gap statistic** of
# Tibshirani, Walther and Hastie (2001):
#
# $$\text{Gap}_k = \text{mean}(\log W_k^*) - \log W_k.$$


# %%
def log_costs(X):
    """log W for k = 1 to 8."""
    return np.log([fit.cost for fit in kl.sweep(X, k_max=8, random_state=0)])


rng = np.random.default_rng(0)
references = np.array([log_costs(reference(blobs, rng)) for _ in range(20)])  # B = 20 rows
show.against_references(log_costs(blobs), references)

# %% [markdown]
# ## When to stop
#
# The gap exists at $k = 1$, so "no clusters" can enter the contest. But the grey curves differ by
# chance, and so a small rise in the gap may be luck. We measure luck by the **standard error**
# $s_k$: the standard deviation of $\log W_k^*$, times $\sqrt{1 + 1/B}$ because their mean is a
# little uncertain too.
#
# Now climb from $k = 1$, and stop at the first pause: the first $k$ from which the next step gains
# no more than a standard error.

# %%
gap = references.mean(axis=0) - log_costs(blobs)
error = references.std(axis=0) * np.sqrt(1 + 1 / 20)
k = 1
while k < len(gap) and gap[k] - gap[k - 1] > error[k]:  # gap[k] belongs to k + 1 clusters
    k += 1
print("stop at k =", k)

# %% [markdown]
# `kl.gap_statistic` does all of that. It reports the first pause under the name that the R language
# gives it, `Tibs2001SEmax`.
#
# > **Predict.** What will the gap curve of our opening noise look like?

# %%
kl.gap_statistic(noise, k_max=6, random_state=0)

# %% [markdown]
# Flat, and near zero. Noise is no tighter than noise at any $k$, so the rule never leaves 1.
#
# > **Try it.** Melt three blobs, by sending more and more of their points to random places. When do
# > your eyes lose the blobs? When does the gap? Does the silhouette ever give up?

# %%
show.melting_blobs()

# %% [markdown]
# <details><summary>What you should find</summary>
#
# The gap's peak sinks steadily, but it still says 3 with 70% of the points melted, when the blobs
# are getting faint. After that it says 1. The silhouette goes on naming a number of clusters to the
# end.
#
# </details>

# %% [markdown]
# ## Make it fail
#
# The gap rests on two choices: what "no clusters" looks like, and how the curve is read. The
# reference `"pca"` turns the box to lie along the data's longest direction. The other rule on offer
# takes the highest gap instead of the first pause.
#
# > **Try it.** The gap is wrong about both of these tables. Each needs a different repair. Find the
# > repairs, and check whether each does harm to the other table.

# %%
square = np.random.default_rng(0).random((300, 2))
streak = square @ [[10, 7], [-1, 1.4]]  # noise, stretched and tilted
show.boxes_and_rules({"Eight blobs": samples.eight_blobs(), "One streak": streak})

# %% [markdown]
# <details><summary>What you should find</summary>
#
# A third centre helps the eight blobs no more than it helps noise, so the rule pauses at 2, long
# before the peak. The highest gap finds 8.
#
# The streak leaves most of its upright box empty, so it really is tighter than that noise. The
# turned box fits it, and the first pause is then at 1. But on this flat curve the highest gap is a
# matter of luck.
#
# </details>
#
# A gap says only that the data differs from the reference. Look at the curve as well as the answer.

# %% [markdown]
# ## A paper to test
#
# Khan and colleagues ([2024, *AIMS Mathematics*](https://doi.org/10.3934/math.20241222)) propose a
# remedy for each of three weaknesses of k-means: choosing $k$ (this lesson), outliers (lesson 08)
# and shapes (lesson 09). They try them on measurements from a well, as we will in lesson 14.
#
# Our copy of the paper lacks its displayed equations, tables and figures, and we could not identify
# its data. Its accuracy figures name no labels and no measure. So throughout the course we give
# those figures as its claims, beside what we measure, and keep three things apart.

# %% [markdown]
# | | The paper's | Reconstructed from its prose | Ours |
# |:--|:--|:--|:--|
# | Choosing $k$ | An exponential model for the gap | The formula, and its rate | `choose_k` |
# | Outliers | Clipping extreme values | | |
# | Shapes | A distance from neighbours' ranks | The formula | Its scale, and clustering with it |
#
# When a reconstruction falls short, the fault may be in our reading. The paper claims an accuracy
# of 93.35% for its **enhanced gap statistic** (EGS), against 52.55% for the gap. Let us build it.

# %% [markdown]
# ## Deriving EGS
#
# The paper supposes that a reference cost $W^*$ is **exponential**, like the wait for the next
# raindrop on a tile. If drops come at a **rate** of $L = 2$ a second, the mean wait is $1/L = 0.5$
# seconds. Short waits are common, and long ones rare.
#
# > **Predict.** If the rate goes up tenfold, every wait is divided by ten. What happens to the mean
# > of the waits' logarithms? And to their standard deviation?

# %%
waits = np.random.default_rng(0).exponential(size=1_000_000)  # at rate 1
for rate in [1, 10, 100]:
    logs = np.log(waits / rate)
    print(f"L = {rate:3}   mean {logs.mean():5.2f}   standard deviation {logs.std():.2f}")

# %% [markdown]
# Dividing by $L$ subtracts $\log L$ from every logarithm, which moves them all and spreads none.
# The two numbers at rate 1 are known exactly: $-\gamma$, where $\gamma = 0.577\ldots$ is Euler's
# constant, and $\pi/\sqrt6 = 1.28\ldots$ So $\log W^*$ would have mean $-\gamma - \log L$ and
# standard deviation $\pi/\sqrt6$.
#
# The paper standardises the references' log cost with these, as we did features in lesson 05.
# Subtract that mean, divide by that standard deviation (widened as for $s_k$), and take the $k$
# with the highest value:
#
# $$\text{EGS}_k =
# \frac{\text{mean}(\log W_k^*) + \gamma + \log L}{\pi/\sqrt6 \cdot \sqrt{1 + 1/B}}.$$

# %% [markdown]
# What is $L$? Our copy does not say. The real data has to come in somewhere, and a rate is one over
# a mean, so the natural reading is $L = 1/W_k$.
#
# > **Predict.** Then $\log L = -\log W_k$. Put that into the top of the fraction. Have you seen the
# > result before?

# %%
spread = np.pi / np.sqrt(6) * np.sqrt(1 + 1 / 20)
log_rate = -log_costs(blobs)
egs = (references.mean(axis=0) + np.euler_gamma + log_rate) / spread
print("EGS:               ", egs.round(2))
print("(gap + γ) / spread:", ((gap + np.euler_gamma) / spread).round(2))

# %% [markdown]
# It is the gap, shifted and shrunk by two constants, and neither can move a peak. On this reading,
# EGS is the rule "take the highest gap", whose strength and weakness you have just seen.
#
# We can also check the assumption, since we hold 20 real reference costs for $k = 5$.

# %%
print(f"standard deviation of log W*: assumed 1.28, measured {references[:, 5 - 1].std():.2f}")
show.assumed_and_measured(waits, references[:, 5 - 1])

# %% [markdown]
# A cost is a sum over hundreds of points, whose luck mostly cancels. It is nothing like one
# raindrop.

# %% [markdown]
# ## Other readings
#
# Be fair to a method before you judge it. Call our first reading `"data"`. The paper's prose also
# allows another: subtract $\log W_k$ *after* standardising, and get $L$ elsewhere. It could be one
# over the mean cost of the `"references"` at each $k$, or a `"constant"`.
#
# > **Try it.** A sound answer should not depend on how far you looked. Move `k_max` on both tables.
# > Which readings pass?

# %%
one_blob = np.random.default_rng(0).normal(size=(250, 2))
show.readings({"Five blobs": blobs, "One blob": one_blob})

# %% [markdown]
# <details><summary>What you should find</summary>
#
# `"references"` follows `k_max` on both. It standardises the references by their own mean, which
# gives much the same number at every $k$. That leaves $-\log W_k$: the lowest cost wins.
#
# `"constant"` finds the five blobs, but drifts upward on the single one, because it shrinks the
# references' curve and not the data's. Only `"data"` passes.
#
# </details>
#
# Two tables are an anecdote. To measure accuracy we need many, each with a known answer.


# %%
def made_up(k, rng):
    """200 points: k blobs in random places, which may overlap. For k = 1, uniform noise."""
    centers = rng.uniform(0, 40, (k, 2))
    return rng.normal(centers[np.arange(200) % k]) if k > 1 else rng.random((200, 2))


rng = np.random.default_rng(0)
truths = np.repeat([1, 2, 3, 5, 8], 6)
tables = [made_up(k, rng) for k in truths]
gaps = [kl.gap_statistic(X, n_references=10, n_init=3, random_state=0) for X in tables]

# %%
answers = {"gap": [result.k for result in gaps]}
for reading in ["data", "references", "constant"]:
    answers[f"EGS, {reading}"] = [kl.EnhancedGap(result, reading).k for result in gaps]
for name, ks in answers.items():
    right = ks == truths  # count the right answers; the first six tables are the noise
    print(f"{name:16} blobs {right[6:].sum():2} of 24   noise {right[:6].sum()} of 6")

# %% [markdown]
# The first reading does have a strength. It finds the blobs a little more often than the gap,
# because it never stops early. But it found clusters in all six tables of noise: with no standard
# error to hold it back, the highest bump of a flat curve wins. The other two readings are worse.
#
# Thirty tables is a small trial. On 336 harder ones, with overlaps, unequal sizes, outliers and
# stretched clusters, we measured the gap exactly right on 71% and this EGS on 54%. So we could not
# reproduce the claimed advantage.

# %% [markdown]
# ## Three judges
#
# Every criterion has a blind spot, so `kl.choose_k` consults three with different ones.
#
# The first treats each cluster as a bell-shaped heap of points, and asks how probable those heaps
# make the data. More heaps always fit better, so it charges for each number needed to describe
# them. The misfit plus the charge is the **BIC** (Bayesian information criterion), and the lowest
# wins. Uniform noise competes too, as $k = 1$. BIC is eager: it will spend three bells on one
# lopsided cluster.

# %% [markdown]
# The second is cautious. It joins BIC's clusters together again, unless there is a **valley**
# between them. Count the points in three strips, one at each centre and one halfway. The valley's
# depth is how far the middle count falls short of the smaller end, in standard errors, and it must
# be more than 1. For the difference of two counts, the standard error is about the square root of
# their sum. So the geyser's 92 against 17, below, is a depth of $75/\sqrt{92 + 17} = 7.2$.

# %%
geyser = data.old_faithful().to_numpy()
eruptions = (geyser - geyser.mean(axis=0)) / geyser.std(axis=0)
pairs = {}
for name, X in [("Old Faithful's eruptions", eruptions), ("Noise", noise)]:
    labels = kl.kmeans(X, 2, random_state=0).labels
    pairs[name] = X[labels == 0], X[labels == 1]
show.valleys(pairs)

# %% [markdown]
# The third is the gap, in the turned box. The answer is the middle one of the three votes, so the
# gap settles the matter within the range that the other two leave. The criteria of lesson 06 are
# listed as advice.
#
# > **Predict.** How will judges and advisers vote on our opening noise?

# %%
kl.choose_k(noise, random_state=0)

# %% [markdown]
# Three advisers agree on four clusters that do not exist, and the judges see through it. Now the
# penguins, for which lesson 06 shortlisted 2, 3 and 5.

# %%
measurements = data.penguins().iloc[:, :4]
birds = (measurements - measurements.mean()) / measurements.std()
plot_evidence(kl.choose_k(birds, random_state=0))

# %% [markdown]
# The whole story is there: one deep valley round the Gentoos, a shallow one between the other two
# species, and a gap that climbs on to the sexes at 5.
#
# On our 336 made-up tables, `choose_k` was exactly right on 83%: on 98% when the judges agreed, and
# 62% when they did not. So read a disagreement as a reason to look closer. On 16 real and published
# tables it had no such lead: it matched the known number of groups in 10, and the silhouette in 11.
# And $k = 1$ means only that these features show no clear groups: clusters that overlap heavily
# look like one.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. k-means converged, and its three clusters have a mean silhouette of 0.38. Does the data have
# clusters?**
#
# - [ ] It does, since the silhouette is well above zero. :: Our uniform noise did better than that.
# - [ ] It does not, since the silhouette is below 0.5. :: The digits have real groups, and scored
#   0.18.
# - [x] We cannot tell yet. :: We need to know what noise of the same size and shape would score.

# %% [markdown]
# **2. For k = 1 to 5 the gaps are 0.10, 0.50, 0.53, 0.90 and 0.70, each with a standard error of
# 0.05. Where is the first pause?**
#
# - [ ] At 1. :: The step to 2 gains 0.40, which is eight standard errors.
# - [x] At 2. :: The step to 3 gains only 0.03. The rule stops there and never sees the peak at 4,
#   which is why you should look at the curve.
# - [ ] At 3. :: The rule stays before the step that was not worth taking.
# - [ ] At 4. :: That is the highest gap, and what EGS would choose.

# %% [markdown]
# **3. You change every feature from metres to centimetres. What happens to the gap?**
#
# - [x] Nothing. :: The box grows with the data. Both costs are multiplied by 10,000, and their
#   ratio is unchanged.
# - [ ] It grows by log 10,000. :: Both logarithms grow by that much, and the gap is their
#   difference.
# - [ ] It shrinks, since the clusters are now wider. :: They are farther apart too, and the
#   reference sets are just as much wider.

# %% [markdown]
# **4. A method answers 10 when you search up to 10, and 20 when you search up to 20. What next?**
#
# - [ ] Report 20, since that search was more thorough. :: An answer at the edge of a search means
#   that the search found no peak.
# - [ ] Report 15, as a compromise. :: Both numbers came from you, so their mean says nothing about
#   the data.
# - [x] Try it on data whose k you know. :: There may be more than 20 clusters, or the method may
#   just reward low cost. A known answer tells you which.

# %% [markdown]
# ## Summary
#
# - k-means returns clusters whether or not there are any, and noise can score well.
# - The **gap statistic** compares the cost with that of **reference sets**, so it can answer 1. It
#   depends on the reference, and its rule can stop early.
# - **EGS**, as we reconstruct it, takes the highest gap. That helps when there are many clusters,
#   but it finds clusters in noise.
# - `choose_k` takes the middle vote of **BIC**, **valleys** and the gap, and tells you when they
#   disagree.
# - Test any method on data whose answer you know, including data with nothing in it.
#
# **Practise:** [exercise set 07](../exercises/07-are-there-clusters.ipynb).
# **Next:** [08 · Outliers](08-outliers.ipynb).
