# %% [markdown]
# # 14 · Capstone: well logs
#
# **Can we read the layers of rock two kilometres down, and do the paper's three remedies help?**
#
# After a well is drilled, instruments are drawn up it on a cable. Each records one property of the
# rock, every half foot, and its record is a **log**. Here are four logs of a real well in west
# Texas.

# %%
import numpy as np
import pandas as pd

import kmeans_lessons as kl
from kmeans_lessons import data, study
from kmeans_lessons.display.lessons import well_logs as show

logs = data.well_logs().set_index("depth_ft")
tops = data.well_tops()
show.tracks(logs, tops)

# %% [markdown]
# **In this lesson you will**
#
# - take one real table from first look to named clusters;
# - redo the study of Khan and colleagues (2024): outliers, five transforms, six ways to choose $k$;
# - switch each stage on and off, to see which ones earn their place;
# - set each of the paper's claims beside what you measured.
#
# *Before this:* lessons [07](07-are-there-clusters.ipynb), [08](08-outliers.ipynb) and
# [09](09-shapes.ipynb). *Time:* about 60 minutes.

# %% [markdown]
# ## Meet the rock
#
# Each depth is a point, and each log is a feature. You need only this much geology:
#
# | Log | Measures | Tends to be |
# |:--|:--|:--|
# | Gamma ray | Natural radioactivity | High in shale (hardened mud), low in limestone |
# | Resistivity (three) | Resistance to current | Low with salt water; high with oil, or no pores |
# | Density; porosity (two) | Weight; room between the grains | Dense where pores are few |
# | Sonic | Time for sound to cross a foot | Short in hard rock |
# | Photoelectric | Absorption of gamma rays | Higher in limestone than in shale |
# | Spontaneous potential; caliper | Natural voltage; width of the hole | Affected by drilling |

# %% [markdown]
# The dotted lines are **formation tops**: the depths at which the named layers Wolfcamp A to D
# begin. They came with the data. We keep them, and the depth itself, away from the algorithm, so
# that they can check it later.
#
# The paper's well had 2,435 depths and 13 logs. Ours is a different well of much the same size.
# Like the paper, we begin with a table of statistics. **Skew** is large when one tail is long, and
# **kurtosis** when there are extreme values. Both are 0 for a bell curve.
#
# > **Predict.** Look again at the opening picture, and at its axes. Which kind of log will have the
# > wildest numbers?

# %%
logs.agg(["count", "mean", "std", "median", "max", "skew", "kurt"]).T.round(2)

# %% [markdown]
# Resistivity. The medium reading is usually about 23 ohm-metres, and once reaches 20,000. So round
# a number is probably the instrument's limit, and not the rock's.
#
# Notice also that bulk density and density porosity have opposite skews, 0.51 each way. That is
# suspicious.

# %%
print(f"correlation: {logs['bulk_density_g_cm3'].corr(logs['density_porosity_frac']):.3f}")

# %% [markdown]
# A **correlation** of −1 means that one column is a straight-line function of the other. This
# porosity was calculated from the density, so k-means will hear that measurement twice, and
# resistivity three times. We keep every log, as the paper did, but remember that choosing columns
# is already choosing what "alike" means.

# %% [markdown]
# ## Stage one: outliers
#
# We count the values beyond the IQR fences of lesson 08, winsorize, and count again.

# %%
clipped = kl.winsorize(logs)
counts = pd.DataFrame({"before": kl.count_outliers(logs), "after": kl.count_outliers(clipped)})
show.outlier_counts(counts)

# %% [markdown]
# Resistivity has the most, as in the paper's well, and none is left afterwards. But that is no
# triumph. Clipping leaves the quartiles where they were, so it *must* leave nothing beyond the
# fences. We should ask what was clipped.
#
# > **Try it.** Errors would be scattered at random. Look at gamma ray, then at deep resistivity.
# > Are the clipped values scattered?

# %%
show.what_was_clipped(logs, tops)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# They come in runs. Gamma ray's low outliers are thin beds, probably of limestone. Nearly all of
# resistivity's lie in one formation, Wolfcamp A. Most of these outliers are real rock, and after
# clipping much of that formation has one flat value.
#
# </details>
#
# > **Predict.** We standardise, and ask for five clusters, one for each stretch between the tops.
# > What will the cluster sizes be like without winsorizing?

# %%
Z = study.prepare(logs)  # winsorize, then standardise
unclipped = study.prepare(logs, clip=False)  # only standardise
for name, X in [("as measured", unclipped), ("winsorized", Z)]:
    print(f"{name:12}", np.sort(np.bincount(kl.kmeans(X, 5, random_state=0).labels)))

# %% [markdown]
# Without it, a whole cluster is spent on four depths: two feet of a 1,220-foot well. Winsorizing
# gives that centre back.

# %% [markdown]
# ## Stage two: shapes
#
# The paper compares five ways to make clusters rounder. You met them in lesson 09, and
# `study.METHODS` holds each as a function from a table and $k$ to labels. Here PCA keeps only the
# directions that hold 90% of the variance, and ROD chooses the neighbours for spectral clustering.
# (The paper calls whitening "KNN".)

# %% [markdown]
# To score them we need labels. The formations are a rough guide at best, since one formation holds
# beds of several kinds of rock. So we add three real tables whose labels are sure (penguins, wines
# and iris flowers, three kinds of each), and one made-up table of curved clusters.

# %%
from sklearn.datasets import load_iris, load_wine

formation = np.searchsorted(tops["top_ft"], logs.index, side="right")  # 0 above A, 1 in A, ...
penguins = data.penguins()
labelled = {
    "well": (logs, formation),
    "penguins": (penguins.iloc[:, :4], penguins["species"]),
    "wine": load_wine(return_X_y=True),
    "iris": load_iris(return_X_y=True),
    "moons": show.labelled_moons(),
}

# %% [markdown]
# Each method gets the same winsorized, standardised table and the true $k$. The score is the ARI of
# lesson 05: 1 for a perfect match, and about 0 for chance.
#
# > **Predict.** The paper ranks KROMD first by a wide margin. On how many of the five tables will
# > it win?

# %%
from sklearn.metrics import adjusted_rand_score


def scores(table, truth):
    X, k = study.prepare(table), len(set(truth))
    return {name: adjusted_rand_score(truth, run(X, k)) for name, run in study.METHODS.items()}


show.score_table(pd.DataFrame({name: scores(*pair) for name, pair in labelled.items()}))

# %% [markdown]
# It wins on the penguins, by a whisker, and ties on the moons. On iris it comes last. The three
# methods that link neighbours are perfect on the curved clusters, which is what they are for.
# Elsewhere there is no safe bet: whitening is the best on the well and much the worst on wine.

# %% [markdown]
# ## Stage three: how many clusters?
#
# The paper tries six criteria: the four of lesson 06, the gap, and its own EGS.
#
# > **Predict.** They all read the same ten fits. How many different answers will they give?

# %%
show.six_ways(study.six_opinions(Z))

# %% [markdown]
# Two say 2 and two say 3. The gap and EGS climb to the edge of the search, which is no answer at
# all: the well is tighter than noise at every $k$, and each new centre finds a little more detail.
#
# Which should we trust? Again we turn to tables whose answer is known.


# %%
def votes(table, truth):
    opinions = study.six_opinions(study.prepare(table))
    chosen = {name: vote for name, (curve, vote) in opinions.items()}
    return {"true k": len(set(truth)), **chosen}


pd.DataFrame({name: votes(*labelled[name]) for name in ["penguins", "wine", "iris"]}).T

# %% [markdown]
# The humble elbow is right three times, and EGS never. (EGS takes its curve's highest point, while
# the gap stops where the climb first stalls.) Three small tables prove little, and all have the
# same answer, but they give no reason to trust EGS on the well.

# %% [markdown]
# The paper's own pipeline chooses $k$ *after* KROMD. In our reconstruction that is circular, since
# the embedding is built for a particular $k$. `kl.kromd_gap` breaks the circle: it embeds afresh
# for each $k$, and puts the reference sets through the same treatment. Here is the whole pipeline,
# which chooses $k$ on every third depth to save time.

# %%
Z = study.prepare(logs)  # winsorize and standardise
k = kl.EnhancedGap(kl.kromd_gap(Z[::3], n_references=4, random_state=0)).k  # KROMD and EGS
print("k =", k, "  sizes:", np.bincount(study.kromd(Z, k)))  # k-means on the embedding

# %% [markdown]
# It says 2, and its smaller cluster is mostly Wolfcamp A. So our candidates are 2 and 3. When
# criteria disagree, ask which clusters come back from another sample, as in lesson 06.

# %%
from kmeans_lessons.estimators import KMeans

for k in range(2, 7):
    cluster = KMeans(k, random_state=0).fit_predict
    weakest = kl.stability(Z, cluster(Z), cluster, random_state=0).by_cluster.min()
    print(f"k = {k}: the least stable cluster scores {weakest:.2f}")

# %% [markdown]
# Two and three come back almost exactly. Five, the number of stretches between the tops, does not.
# We take three: it is nearly as stable as two, and says more.

# %% [markdown]
# ## Back down the well
#
# Now paint each depth with its cluster's colour, beside the logs. The algorithm saw 2,441 rows in
# no particular order, so any layers that appear are the rock's doing.

# %%
labels = kl.kmeans(Z, 3, random_state=0).labels
show.tracks(logs, tops, labels)

# %% [markdown]
# > **Predict.** One cluster is almost confined to a single formation. Another makes thin stripes
# > all the way down. From the table of logs at the start, what rock might each be?

# %%
logs.groupby(labels).median().T.round(2)

# %% [markdown]
# - Cluster 0 has low gamma ray, high density and few pores: thin beds of **limestone**.
# - Cluster 1 has high gamma ray and low resistivity: ordinary **shale**.
# - Cluster 2 has nearly as much gamma ray, but eight times the resistivity: a **resistive
#   shale**, which is how oil-bearing rock can look. It lies almost wholly in Wolfcamp A.
#
# These names are our reading, and a geologist would test them on rock samples. They also explain
# the low ARI. The clusters are kinds of rock, the formations are chapters of its history, and B, C
# and D are all shale with limestone stripes.

# %% [markdown]
# ## Switch each stage on and off
#
# > **Try it.** Keep $k = 3$, and watch the block in Wolfcamp A. Try each method. Then go back to
# > plain k-means, and turn off one stage at a time, and then both. Which matters more here: the
# > method, or the preparation?

# %%
show.stages(logs, tops)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# The preparation. All six methods find the block, and all but whitening find at least half of the
# limestone. Without winsorizing, the block is lost and a cluster goes to four depths. Without
# standardising, the block is blurred. With neither, two clusters hold five depths between them, and
# the third holds the rest of the well.
#
# </details>

# %% [markdown]
# ## The claims, and what we measured
#
# | The paper claims, for its own well | We measured |
# |:--|:--|
# | Winsorizing deals with outliers | **Holds here.** It freed a centre, though it cut real rock |
# | KROMD handles curved clusters | **Holds.** ARI 1.00 on the moons, against 0.51 without it |
# | KROMD is best: 83%, against 49–67% | **Not here.** Second on our well; top on 2 tables of 5 |
# | KROMD is fastest | **In part.** In our benchmark it beats spectral and ROD, not the other two |
# | EGS picks $k$ best: 93.35% | **Not here.** It missed the true $k$ on all three tables |
# | The elbow is the worst: 27.86% | **Not here.** It was right on all three |
# | EGS is eight times as fast as the gap | **Not as we read it.** It needs exactly the same fits |

# %% [markdown]
# One well is one well, so we ran the same comparisons on 30 North Sea wells whose rock types were
# labelled by geologists. The [full results](../docs/wells.md) tell much the same story. No
# transform reliably beats plain k-means, winsorizing helps about as many wells as it hurts, and EGS
# alone never finds the number of rock types.
#
# Be as fair to the paper as you would want a reader to be to you. We used other data, a named score
# where it names none, and our reconstruction of its formulas. We have not shown that its figures
# are wrong. We have shown that you should not expect them on your own table without checking, and
# you now know how to check.

# %% [markdown]
# ## Your own well
#
# Put the path of a LAS, CSV or Excel file between the quotes, and run the cell. It needs a depth
# column and two or more logs. Read the list of logs that it chose: some columns, such as the
# drilling speed `ROP`, say more about the rig than the rock. Name your own in `my_logs`. For any
# other kind of table, use [the workbench](15-your-own-data.ipynb).

# %%
my_file = ""  # such as "my-well.las"
my_logs = None  # or a list, such as ["GR", "RDEP", "RHOB", "NPHI"]; the first three are drawn
show.stages(data.read_well(my_file, my_logs)) if my_file else print("No file is named yet.")

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. After winsorizing, no log has any outliers. What does that show?**
#
# - [ ] The clipped values were errors. :: Most were real rock, in runs many feet thick.
# - [x] Only that the clipping ran. :: The fences do not move, and everything beyond them was put on
#   them. A check that cannot fail is no evidence.
# - [ ] The clusters will now match the rock better. :: That needs labels to measure. On the North
#   Sea wells it helped some and hurt others.

# %% [markdown]
# **2. You add depth as a feature, and the clusters match the formations better. Is it a better map
# of rock types?**
#
# - [ ] It is, because the ARI rose. :: The formations are defined by depth, so we would have handed
#   over part of the answer.
# - [ ] It is, because it removes thin stripes, which are noise. :: The stripes show in gamma ray,
#   density and sonic at once. They are thin beds.
# - [x] It is not: the same rock at two depths now looks different. :: Use depth if you want zones,
#   and leave it out if you want kinds of rock.

# %% [markdown]
# **3. Our clusters score an ARI of about 0.2 against the formations. What follows?**
#
# - [x] They are a different grouping from the formations. :: Whether that is a fault depends on
#   what you wanted. Each formation holds several kinds of rock.
# - [ ] About 20% of the depths are in the right cluster. :: ARI is not a share of points. It
#   measures agreement over pairs, with chance set to 0.
# - [ ] k-means needed more restarts. :: The same three clusters come back from sample after sample.
#   The search is not the trouble.

# %% [markdown]
# **4. A new method claims "93% accuracy". What do you ask first?**
#
# - [ ] Whether it is faster as well. :: Speed matters only once you know that the answers are good.
# - [ ] Whether its formula is more advanced. :: EGS has more symbols than the gap, and peaks at the
#   same k.
# - [x] Against which labels, and by which measure? :: Clustering has no accuracy until someone
#   supplies the right answers and a way to compare.

# %% [markdown]
# ## Summary
#
# - Look at the table first. It showed us a column counted twice, and values at an instrument's
#   limit.
# - Outliers can be the very thing that you are looking for. Clip them if they steal centres, and
#   look at what you clipped.
# - No transform and no criterion for $k$ wins everywhere. Compare them on data whose labels you
#   know.
# - Trust clusters that are stable, that agree with something you held back, and that you can name.
#
# That was the last lesson. You began by dragging two centres across a geyser's eruptions, and you
# can now take a published method apart and test it.
#
# **Practise:** [exercise set 14](../exercises/14-well-logs.ipynb), which ends with a project.
# **Next:** [15 · Your own data](15-your-own-data.ipynb).
