# %% [markdown]
# # 13 · Colours, anomalies, features
#
# **What use is k-means when you are not looking for clusters at all?**
#
# The copy on the right is painted with just 16 colours, chosen by k-means. The photograph has no 16
# natural groups of colour, and it does not matter. (Photo: danielbuechele on Flickr, CC BY 2.0.)

# %%
import numpy as np

from kmeans_lessons import data
from kmeans_lessons.display.lessons import colours_anomalies_features as show
from kmeans_lessons.estimators import KMeans

photo = data.photo("china")
show.sixteen_colours(photo)

# %% [markdown]
# **In this lesson you will**
#
# - compress a photograph, and then one of your own;
# - build an alarm for a space shuttle's sensors, and see it fooled;
# - teach a straight-line classifier to follow curves.
#
# *Before this:* [05 · Scaling and scikit-learn](05-scaling-and-scikit-learn.ipynb). *Time:* about
# 55 minutes.

# %% [markdown]
# ## Three questions for a set of centres
#
# Whether or not there are clusters, a low cost means that most points have a centre close by. So
# $k$ centres are a small sketch of where the data lives. Here is a sketch with centres at 1 and 11,
# and three new points. `transform` gives the distance from each point to each centre.

# %%
sketch = KMeans(2, init=[[1], [11]]).fit([[0], [2], [10], [12]])
distances = sketch.transform([[2], [9], [40]])
print(distances)

# %% [markdown]
# Each of today's three tools reads this table in a different way.
#
# | Ask | For 2, 9 and 40 | Use it to |
# |---|---|---|
# | *Which* centre is nearest? | 0, 1, 1 | compress: let the centre stand for the point |
# | *How far* is the nearest? | 1, 2, 29 | raise an alarm: 40 is like nothing we have seen |
# | How far is *each* centre? | the whole row | describe the point to another model |

# %% [markdown]
# ## A pixel is a point
#
# A pixel is three numbers from 0 to 255: its levels of red, green and blue. Forget where each pixel
# sits, and a photograph is a table with three features. They share a unit, so we do not
# standardise.

# %%
pixels = photo.reshape(-1, 3)  # -1 means "as many rows as it takes"
print(photo.shape, "->", pixels.shape, "  first pixel:", pixels[0])

# %% [markdown]
# The centres of this table are colours too. They make a **palette**, and replacing each pixel by
# its nearest palette colour is **colour quantisation**. The WCSS is the total squared error of the
# copy, so for once the cost is just what we want to make small.
#
# A few thousand pixels are enough to choose the palette. We fit on a sample, and `predict` the
# rest.


# %%
def quantize(photo, k):
    """A palette of at most k colours, and each pixel's number in it."""
    pixels = photo.reshape(-1, 3)
    sample = np.random.default_rng(0).choice(pixels, 5000)
    k = min(k, len(np.unique(sample, axis=0)))  # a drawing may have fewer than k colours
    model = KMeans(k, n_init=3, random_state=0).fit(sample)
    palette = model.cluster_centers_.round().astype(np.uint8)  # whole numbers from 0 to 255
    return palette, model.predict(pixels).reshape(photo.shape[:2])


# %% [markdown]
# It is painting by numbers: `palette[labels]` looks up every pixel's colour, and gives the copy.
#
# > **Try it.** Raise $k$, and watch the typical error (the root of the mean squared error) fall.
# > Where do new centres go? Which still looks wrong at 16 colours: the busy trees, or the plain
# > sky? When does the tower get its red back?

# %%
show.palettes(photo, quantize)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# Centres go where the pixels are many, along the line from dark to light. Errors hide in the busy
# trees, but the smooth sky breaks into bands. Red pixels are few, so the tower is still brown at 16
# colours and gets its red at 32.
#
# </details>
#
# > **Predict.** A pixel takes 24 bits: 8 for each level. With 16 colours, how many times smaller is
# > the picture?

# %%
before = len(pixels) * 24
after = len(pixels) * 4 + 16 * 24  # 4 bits can count to 16; then add the palette itself
print(f"{before / 8000:.0f} kB -> {after / 8000:.0f} kB, {before / after:.1f} times smaller")

# %% [markdown]
# GIF images are stored in this way, as a palette and a number for each pixel. The same trick
# shrinks any rows of numbers, under the name **vector quantisation**. Lloyd invented his algorithm
# for such a job: choosing the few signal levels to send down a telephone line.

# %% [markdown]
# ## Your own photo
#
# Upload a JPEG or PNG, or type its path and press Enter. We turn it upright and shrink it to 640
# pixels, and your file is not changed. An upload goes only to the computer that runs this notebook,
# but the picture shown here may be saved with it.
#
# Uploads can be up to 200 MB if you began with `kmeans-lessons start`. Otherwise Jupyter silently
# drops any over 10 MB, so use the path.

# %% [markdown]
# > **Try it.** How few colours does your photo need before you can tell what it is? Find a small,
# > vivid detail. At what $k$ does it get a colour of its own?

# %%
show.your_photo(quantize)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# Two or four colours are often enough to recognise a scene, since light and dark carry the shapes.
# Small details come late. The cost counts every pixel equally, so a slightly better shade for a
# large background is worth more than the right colour for someone's eyes. (The flower:
# danielbuechele on Flickr, CC BY 2.0.)
#
# </details>

# %% [markdown]
# In your own code, `data.read_photo("holiday.jpg")` gives an array that is ready for `quantize`.

# %% [markdown]
# ## Far from every centre
#
# An **anomaly** is a row that is unlike the usual ones: a failing pump, a stolen card, an ostrich
# among the penguins. You cannot list all the ways to be strange. But you can sketch what is normal,
# and use the distance to the nearest centre as an **anomaly score**.
#
# Each row here is nine readings from a space shuttle. We call its usual state, "Rad Flow", normal,
# and five rare states anomalies. A second common state, "High", is left out.

# %%
shuttle = data.shuttle().query("state != 'High'")
readings = shuttle.drop(columns="state").to_numpy()
rare = (shuttle["state"] != "Rad Flow").to_numpy()
print(f"{len(readings):,} rows, {rare.mean():.0%} of them anomalies")

# %% [markdown]
# An alarm must work on rows that it has never seen. So we draw 10,000 rows to play the past, and
# keep 10,000 others **held out**: they take no part in any fit, and serve only to test it. To begin
# with, we fit on the past's normal rows alone. (`~` turns True into False.)

# %%
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

past, new, past_rare, new_rare = train_test_split(
    readings, rare, train_size=10_000, test_size=10_000, random_state=0
)
normal = past[~past_rare]

# %% [markdown]
# The alarm also needs a **threshold**, the score above which it rings. We choose the score that 99%
# of the normal past stays under, so we expect a false alarm on about one normal row in 100.


# %%
def detector(rows, k):
    """Centres that sketch these rows, on a standardised scale."""
    return make_pipeline(StandardScaler(), KMeans(k, n_init=3, random_state=0)).fit(rows)


clean = detector(normal, 16)
threshold = np.quantile(clean.transform(normal).min(axis=1), 0.99)
scores = clean.transform(new).min(axis=1)
show.alarm(scores, new_rare, threshold)

# %% [markdown]
# To judge the scores without choosing a threshold, pick one anomaly and one normal row at random.
# The chance that the anomaly scores higher is called the **AUC**. It is 1 for a perfect score, and
# 0.5 for a coin toss.

# %%
from sklearn.metrics import roc_auc_score

rings = scores > threshold
print(f"anomalies caught {rings[new_rare].mean():.1%}   false alarms {rings[~new_rare].mean():.1%}")
print(f"AUC {roc_auc_score(new_rare, scores):.3f}")

# %% [markdown]
# ## Make it fail
#
# That is nearly perfect, from a model that has never seen an anomaly. But we had help: someone told
# us which past rows were normal. Often nobody knows.
#
# > **Predict.** We fit on the whole past, 7% anomalies and all. Will the AUC be about 0.95, 0.8, or
# > worse?

# %%
careless = detector(past, 16)
print(f"AUC {roc_auc_score(new_rare, careless.transform(new).min(axis=1)):.2f}")

# %% [markdown]
# Worse than a coin toss. And k-means has done nothing wrong: far-off rows are costly, so it gives
# them centres. An anomaly with a centre beside it looks perfectly normal.
#
# > **Try it.** Keep all the anomalies in, and lower $k$. Which $k$ is the hardest to fool? Then go
# > back to 16. How few anomalies does it take to capture a centre?

# %%
show.contaminate(detector, normal, past[past_rare], new, new_rare)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# $k = 1$ still reaches 0.99, since it has no centre to spare. At $k = 16$ the anomalies hold seven
# centres. Just 30 of them, among more than 9,000 normal rows, are enough to capture two.
#
# </details>
#
# So fit on rows that you trust, if you have any. If not, keep $k$ small, and look at the rows in
# small or remote clusters as well as those with high scores. Always try $k = 1$ first. On this
# table, plain distance from the mean was nearly all that we needed.

# %% [markdown]
# ## Distances as features
#
# Our last job is supervised. A **classifier** learns from labelled rows to label new ones. The
# simplest kind is **linear**: it multiplies each feature by a weight, adds up, and answers by
# whether the total is above zero. In two features its border is a straight line, so it cannot part
# two *moons*: crescents of points that hook into each other.
#
# Now put k-means in front of it. In the middle of a pipeline, `KMeans` passes on its `transform`,
# so the classifier sees $k$ distances instead of the original features.

# %%
from sklearn.linear_model import RidgeClassifier


def classifier(k):
    """A linear classifier that sees only the distances to k centres."""
    return make_pipeline(KMeans(k, n_init=3, random_state=0), RidgeClassifier(alpha=0.01))


# %% [markdown]
# The centres act as landmarks, and the classifier can learn rules such as "near this one and far
# from that one". (`alpha` sets how firmly it holds its weights down.)
#
# > **Try it.** How many landmarks does the border need to follow the moons? Go on to $k = 100$, one
# > for each point. Do the two scores tell the same story?

# %%
show.borders(classifier)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# About ten. After that the score on the training points climbs to 100%, while the held-out score
# stays near 89%. The extra wiggles only memorise these particular points, which is called
# **overfitting**.
#
# </details>
#
# Now for real data: the handwritten digits, with half held out. The pipeline fits k-means on the
# training half alone, which keeps the test fair.
#
# > **Predict.** There are ten digits. Is $k = 10$ the best choice?

# %%
from sklearn.datasets import load_digits

images, digit = load_digits(return_X_y=True)
train, test, train_digit, test_digit = train_test_split(
    images, digit, test_size=0.5, random_state=0
)
models = {"64 pixels": RidgeClassifier(alpha=0.01)}
for k in [10, 30, 100, 300]:
    models[f"{k} distances"] = classifier(k)
for name, model in models.items():
    print(f"{name:14} {model.fit(train, train_digit).score(test, test_digit):.1%} right, held out")

# %% [markdown]
# Ten distances are worse than the raw pixels. People write a 7 in several ways, and each way needs
# its landmark. With 100 of them, the same classifier makes about a third as many mistakes as it did
# on pixels. Here $k$ is no longer a number of groups. It is a budget for detail.
#
# Before we celebrate, we should try a rival with no k-means in it. This one copies the label of the
# nearest training image.

# %%
from sklearn.neighbors import KNeighborsClassifier

rival = KNeighborsClassifier(1).fit(train, train_digit)
print(f"nearest image  {rival.score(test, test_digit):.1%} right, held out")

# %% [markdown]
# It scores 98.2%, by keeping all 898 training images. Our pipeline comes close with 100 centres.
# That is k-means' real gift in all three jobs: a few centres do nearly the work of the whole table.
#
# One caution. If you try many values of $k$ and keep the best, the held-out rows have helped you to
# choose, and their score is a little too kind. Report the score on rows that you have not yet
# touched.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. You go from 16 colours to 256. What happens to the bits needed for each pixel?**
#
# - [ ] They grow 16 times. :: The palette does, but it is stored once. A pixel needs only its
#   number.
# - [x] They double. :: Four bits count to 16, and eight bits count to 256.
# - [ ] They stay at 24. :: That is the cost of a full colour. We store a label, and look the colour
#   up.

# %% [markdown]
# **2. The same fault has occurred 500 times, unnoticed, in the rows that you fit. With many
# centres, how will it score next time?**
#
# - [ ] High, because it is far from the normal rows. :: The score measures distance to the nearest
#   centre, and nothing makes that centre a normal one.
# - [ ] High, because its cluster is small. :: The score ignores sizes. Looking at them is a useful
#   second check.
# - [x] Low. :: Five hundred far-off rows will have won a centre. The score finds what is new, which
#   need not be what is bad.

# %% [markdown]
# **3. Your alarm catches every anomaly and rings for 1% of normal rows. One row in 1,000 is an
# anomaly. It rings. How likely is a real one?**
#
# - [x] About 1 in 11. :: In 1,000 rows it rings for the one anomaly, and for about ten normal rows.
# - [ ] About 99 in 100. :: That is how often a normal row is left in peace. Normal rows are so many
#   that their 1% outnumbers the anomalies.
# - [ ] Certain. :: Catching every anomaly says nothing about what else it catches.

# %% [markdown]
# **4. Why not give the linear classifier each row's label, 0 to 99, as one feature?**
#
# - [ ] It would leak the answers. :: k-means never sees the answers. Its labels come from the
#   features.
# - [x] Label numbers have no order. :: A weight would treat cluster 50 as halfway between 49 and
#   51. Use the distances, or a column of 0s and 1s for each cluster.
# - [ ] New rows have no label. :: `predict` gives them one.

# %% [markdown]
# ## Summary
#
# - The centres are a sketch of the data, and useful even when it has no clusters.
# - Replacing rows by their centres compresses them, and the WCSS is the error.
# - Distance to the nearest centre finds anomalies, unless they were in the fit and won centres.
# - Distances to all the centres let a linear model follow curves.
# - Choose $k$ by how well the job gets done, on held-out rows and against a simple rival.
#
# **Practise:** [exercise set 13](../exercises/13-colours-anomalies-features.ipynb).
# **Next:** [14 · Capstone: well logs](14-well-logs.ipynb).
