# %% [markdown]
# # 10 · Many dimensions and text
#
# **Both of these tables have 1,004 features. Why does k-means fail on only one?**
#
# Each holds the penguins' four measurements and a thousand more columns. We plot just two of the
# features, and colour the birds by the clusters found in all of them.

# %%
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score as ari

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display.lessons import many_dimensions as show

penguins = data.penguins()
show.two_wide_tables(penguins)

# %% [markdown]
# **In this lesson you will**
#
# - watch distances lose their meaning, and find out what is really to blame;
# - rescue hidden clusters by reducing the table first;
# - turn 3,000 texts into points, and group them by topic;
# - learn what embeddings and UMAP add, and when to doubt them.
#
# *Before this:* [05 · Scaling and scikit-learn](05-scaling-and-scikit-learn.ipynb). It helps to
# have met PCA in [09 · Shapes](09-shapes.ipynb). *Time:* about 55 minutes.

# %% [markdown]
# ## Everyone is equally far away
#
# Each feature is one **dimension** of the space that the points live in. A small image has
# hundreds, and a text can have thousands. Our feel for distance comes from two or three, so let us
# test it.
#
# > **Predict.** Scatter 200 points at random in a square, and stand on one. The farthest is many
# > times as far away as the nearest. How many times as far will it be with 1,000 features?

# %%
for d in [2, 10, 100, 1000]:
    me, *others = np.random.default_rng(0).random((200, d))
    far = np.linalg.norm(others - me, axis=1)  # the length of each row
    print(f"d = {d:4}   nearest {far.min():5.2f}   farthest {far.max():5.2f}", end="   ")
    print(f"ratio {far.max() / far.min():4.1f}")

# %% [markdown]
# Your nearest neighbour is barely nearer than the farthest stranger.
#
# Think of dice. One die can easily show six times as much as another. But roll a hundred, and the
# total is nearly always between 300 and 400, because highs and lows cancel. A squared distance is
# such a total, with one roll for each feature.
#
# > **Try it.** Here are the distances between all the pairs. How many features does it take for 95%
# > of them to lie within about a tenth of the average?

# %%
show.distances()

# %% [markdown]
# <details><summary>What you should find</summary>
#
# Between 100 and 300. The average distance grows like $\sqrt{d}$, while the spread around it stays
# much the same. So a hundred times the features makes the heap ten times narrower.
#
# </details>
#
# This is **distance concentration**, one of several troubles known as the *curse of
# dimensionality*. It sounds fatal for a method that asks only "which centre is nearest?"

# %% [markdown]
# ## Is it the dimensions?
#
# Those points had no clusters to find. Let us try some that do: the penguins, standardised.
#
# > **Predict.** We make 1,000 features by writing out each of the four columns 250 times. What
# > happens to the ARI?

# %%
from sklearn.preprocessing import StandardScaler


def score(X, truth):
    """How well k-means recovers the known groups."""
    return ari(truth, kl.kmeans(X, len(set(truth)), random_state=0).labels)


four, species = penguins.iloc[:, :4], penguins["species"]  # iloc picks columns by number
Z = StandardScaler().fit_transform(four)
print(f"4 features {score(Z, species):.2f}   1,000 features {score(np.tile(Z, 250), species):.2f}")

# %% [markdown]
# Nothing. Every squared distance is 250 times what it was, so every comparison comes out the same.
# The number of columns cannot be the culprit.
#
# The dice cancelled because each roll was unrelated to the others. So now add a thousand columns of
# **noise**: random numbers that have nothing to do with the birds.

# %%
noise = np.random.default_rng(0).normal(size=(1000, len(Z))).T
print(f"with noise {score(np.hstack([Z, noise]), species):z.2f}")  # z: never print -0.00

# %% [markdown]
# That is the left-hand table from the top of the page. The four real columns are still there,
# untouched, and k-means can no longer hear them.
#
# > **Try it.** Add columns, and watch the two heaps of distances. When do they merge? Then, with
# > 1,000 columns, turn up the echo: that share of each new column's variance now repeats a real
# > measurement. How much echo brings the species back?

# %%
show.drown(Z, species)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# With 300 noise columns the heaps are almost one, and the ARI is down to 0.13. Yet at 1,000 columns
# an echo of just 4% brings it back to 0.81. Each such column is still 96% noise. The right-hand
# table at the top of the page had an echo of 10%.
#
# </details>

# %% [markdown]
# Here is why. Being of different species adds a fixed amount to a pair's squared distance. Each of
# $m$ noise columns adds a random amount, and the wobble in their total grows like $\sqrt{m}$.
# Sooner or later the wobble is larger than the difference.
#
# With an echo, each column also adds a little to the difference. That grows like $m$, and outruns
# $\sqrt{m}$. **Many dimensions hurt when they are noise.** A thousand weak clues that agree are a
# strong clue.

# %% [markdown]
# ## Reduce first
#
# If you know which columns are noise, drop them. If not, look for the directions in which the
# points spread most, since gaps between clusters add to the spread. **Principal component
# analysis** (PCA) turns the table so that its columns run along these directions, the *components*,
# widest first. To **reduce** the table, keep only the first few.
#
# Here are three clear blobs in two features, hidden among 998 of noise.

# %%
from sklearn.decomposition import PCA

hidden, truth = show.three_blobs()
pca = PCA(10, svd_solver="full").fit(hidden)
reduced = pca.transform(hidden)
show.components(pca, reduced, truth)

# %% [markdown]
# Two components stand above a flat floor of noise. Keep those two, and cluster.
#
# > **Predict.** We also try standardising before the PCA. Will that do better still?

# %%
levelled = PCA(2, svd_solver="full").fit_transform(StandardScaler().fit_transform(hidden))
print(f"all 1,000 features    {score(hidden, truth):z.2f}")
print(f"two components        {score(reduced[:, :2], truth):z.2f}")
print(f"standardise, then two {score(levelled, truth):z.2f}")

# %% [markdown]
# PCA lifts the ARI from 0.58 to 0.90, and standardising loses the blobs altogether. Their two
# columns stood out only by being wider than the rest, and we levelled them.
#
# PCA knows nothing about clusters. It keeps what is wide, whether that is one loud column or many
# quiet ones that move together. When the groups differ in some narrow direction, it throws them
# away.

# %% [markdown]
# ## Texts as points
#
# Now for a table that is wide by nature. To make a text into a point, give every word a column, and
# count. This is a **bag of words**: it forgets their order.

# %%
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

texts = ["small fish", "small city", "small fish, small fish, small fish"]
counter = CountVectorizer().fit(texts)
counts = counter.transform(texts).toarray()
pd.DataFrame(counts, index=texts, columns=counter.get_feature_names_out())

# %% [markdown]
# > **Predict.** Which text is nearer to "small fish": the one about a city, or the one about fish?

# %% [markdown]
# The city is at squared distance $1 + 1 + 0 = 2$, and the fish at $0 + 4 + 4 = 8$. So the city
# wins: distance is measuring how long a text is. Also, "small" is in every text, so sharing it
# means little.
#
# **TF-IDF** mends both. It multiplies each count (the *term frequency*) by a weight that is larger
# for rarer words (the *inverse document frequency*). Then it rescales each row to length 1.

# %%
weights = TfidfVectorizer().fit_transform(texts).toarray()
pd.DataFrame(weights, index=texts, columns=counter.get_feature_names_out()).round(2)

# %% [markdown]
# The two fish texts are now one point. Only the direction of a row is left, and for rows $a$ and
# $b$ of length 1,
#
# $$\lVert a - b \rVert^2 = 2 - 2\,(a \cdot b).$$
#
# The dot product $a \cdot b$ multiplies the rows column by column and adds up. It is called their
# **cosine similarity**: 1 for the same mix of words, and 0 for no word in common. So nearest now
# means most similar.

# %% [markdown]
# ## Grouping 3,000 definitions
#
# These come from WordNet, a dictionary made at Princeton. There are 500 on each of six topics:
# animal, body, food, place, plant and substance. k-means will see only the definitions.

# %%
glosses = data.glosses()
topic = glosses["topic"]
for row in glosses.loc[[8, 12, 16]].itertuples():
    print(f"{row.topic:7} {row.word}: {row.definition}")

# %% [markdown]
# We drop **stop words**, such as "the" and "of", and any word that is in fewer than three
# definitions. The table is nearly all zeros, so scikit-learn keeps it **sparse**, storing only the
# other entries. Its `KMeans` accepts sparse tables, which ours does not.

# %%
from sklearn.cluster import KMeans

vectorizer = TfidfVectorizer(stop_words="english", min_df=3)
T = vectorizer.fit_transform(glosses["definition"])
words = vectorizer.get_feature_names_out()
labels = KMeans(6, n_init=10, random_state=0).fit_predict(T)
print(f"{len(words):,} features   ARI {ari(topic, labels):.2f}   sizes {np.bincount(labels)}")

# %% [markdown]
# One cluster has swallowed most of the dictionary. To see why, count the pairs of definitions that
# share a word. (`T @ T.T` holds every dot product, and `nnz` counts those that are not zero.)

# %%
print(f"words in a definition: {T.nnz / T.shape[0]:.0f}")
print(f"pairs that share a word: {(T @ T.T).nnz / T.shape[0] ** 2:.0%}")

# %% [markdown]
# The other 92% of pairs have a dot product of 0, which puts them at the same distance, $\sqrt{2}$.
# To this table, "a port city" is as far from "a coastal town" as from "a sweet sauce".
#
# But "city" and "town" keep the same company, words such as "port" and "river". Columns that move
# together are just what a reduction finds. For text we use the **singular value decomposition**
# (SVD). It is PCA without first subtracting the column means, a step that would fill in all the
# zeros.

# %%
from sklearn.decomposition import TruncatedSVD

svd = TruncatedSVD(200, random_state=0).fit(T)
themes = svd.transform(T)
for number in [1, 2, 3]:  # component 0 mostly points at the mean
    print(f"component {number}:", *words[np.argsort(-svd.components_[number])[:6]])

# %% [markdown]
# Each component is a blend of words, something like a theme. A definition is now described by how
# much of each theme it has.
#
# > **Try it.** Does reducing to 20 components cure the giant cluster? Tick the box, and look again.
# > Then find the range of components that works. Which two topics does k-means confuse most?

# %%
show.topics(themes, T, words, topic)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# Reducing alone does nothing: the ARI is 0.07. With the box ticked it jumps to 0.37, and anything
# from 10 to 50 components does about as well. Too few blur the topics, and at 200 the gain is gone.
# Animals and plants share a cluster, because both are defined by words such as "genus" and "small".
# The groups are useful, and far from perfect.
#
# </details>

# %% [markdown]
# Why does the box matter so much? A definition made of unusual words loses most of its length in
# the SVD. All such rows huddle near zero, whatever they are about, and make one big cluster.
# Rescaling sends each back out in its own direction.
#
# Here is the whole recipe, trying some definitions that it has never seen. Put in your own. (We
# chose 20 components with the true topics in view, so our ARI is a little flattering. With no
# topics to peek at, try several numbers and read the clusters.)

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

reader = make_pipeline(
    TfidfVectorizer(stop_words="english", min_df=3),
    TruncatedSVD(20, random_state=0),
    Normalizer(),  # rescales each row to length 1
    KMeans(6, n_init=10, random_state=0),
).fit(glosses["definition"])
names = show.top_words(T, words, reader[-1].labels_)

# %%
new = ["a port city", "a coastal town", "a sweet sauce", "a bone of the skull", "not a city at all"]
for text, label in zip(new, reader.predict(new), strict=True):
    print(f"{text:20} -> {names[label]}")

# %% [markdown]
# The city and the town land together, without a word in common. So does "not a city at all". A bag
# of words cannot read.

# %% [markdown]
# ## Embeddings and maps
#
# An **embedding** gives things new coordinates, in which similar ones lie near each other. We have
# just made one from 3,000 short texts. A language model makes one from billions of words, and takes
# account of their order. If you have one, put it in place of our first two steps, and keep the last
# two. Its several hundred columns need not worry you, since they are clues and not noise.

# %% [markdown]
# **UMAP** and its older cousin **t-SNE** reduce in another way. They draw a map, usually in two
# dimensions, that keeps each point beside its nearest neighbours and lets long distances go. UMAP
# is a separate package, `umap-learn`, so we try t-SNE. Its `perplexity` is roughly how many
# neighbours count.
#
# > **Predict.** We map 400 handwritten digits, and 400 points scattered evenly through a cube.
# > Which map will show islands?

# %%
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE

digits, digit = (part[:400] for part in load_digits(return_X_y=True))
scatter = np.random.default_rng(0).random((400, 3))
tsne = TSNE(perplexity=5, max_iter=500, random_state=0)
show.maps(tsne.fit_transform(digits), digit, tsne.fit_transform(scatter))

# %% [markdown]
# The digits fall into clean islands, although the map was never told their values. But the even
# scatter has broken into clumps too, and those are the map's own invention.
#
# So a map can help you to find groups, and is no evidence that they exist. The sizes of its islands
# and the gaps between them mean little. Try other settings, and check any cluster against the
# original rows: read the texts, or look at the images.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. Five standardised features give clear clusters. Which addition is likeliest to ruin them?**
#
# - [ ] A hundred exact copies of each of the five. :: Every distance grows by the same factor, so
#   the clusters stay as they were.
# - [x] Three hundred unrelated measurements. :: Each adds a random amount to every distance, and
#   nothing to the difference between the groups.
# - [ ] A thousand rough re-measurements of the five. :: Their errors cancel and their echoes add
#   up. It is the widest table here, and it works.

# %% [markdown]
# **2. Two components hold 95% of a table's variance. Is it safe to cluster on those two?**
#
# - [ ] Yes, they hold 95% of the cluster structure. :: Variance is spread of any kind. One useless
#   column in large units could hold 95% by itself.
# - [ ] Yes, PCA picks the directions that separate clusters. :: It never sees any clusters. It
#   picks the widest directions.
# - [x] Not necessarily. :: Think of two long, thin groups lying side by side. The direction that
#   parts them is the narrow one.

# %% [markdown]
# **3. Two TF-IDF rows of length 1 have no word in common. How far apart are they?**
#
# - [x] The square root of 2. :: Their dot product is 0, so the squared distance is 2, whatever the
#   words are.
# - [ ] It depends on how close their meanings are. :: TF-IDF gives "city" and "town" unrelated
#   columns. It takes an SVD or an embedding to link them.
# - [ ] It depends on how long the texts were. :: Rescaling the rows removed that.

# %% [markdown]
# **4. A t-SNE map of your customers shows twelve islands. What do you know?**
#
# - [ ] There are twelve kinds of customer. :: The even scatter had islands too, and another
#   perplexity would give another number.
# - [x] Near neighbours on the map are probably alike. :: That is what the map tries to keep.
#   Whether the gaps are real must be checked in the table.
# - [ ] The two farthest islands are the least alike. :: Long distances are what the map gives up.

# %% [markdown]
# ## Summary
#
# - With many unrelated features, all distances become nearly equal.
# - The harm comes from noise columns. Many columns that each carry a clue are a help.
# - PCA and the SVD keep the widest directions, which are often, but not always, where the clusters
#   are.
# - For text: TF-IDF, reduce, rescale the rows, cluster, and read each cluster's top words.
# - Maps such as t-SNE and UMAP reveal groups, and can also invent them.
#
# **Practise:** [exercise set 10](../exercises/10-many-dimensions.ipynb).
# **Next:** [11 · Variants and scale](11-variants-and-scale.ipynb).
