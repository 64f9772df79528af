# %% [markdown]
# # Exercises 10 · Many dimensions and text
#
# You will measure the curse of dimensionality, write TF-IDF and PCA, and then catch PCA throwing
# the clusters away. They follow [the lesson](../notebooks/10-many-dimensions.ipynb).

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons.practice import check, hint, progress

# %% [markdown] exercise="two_texts"
# ## Two texts by hand
#
# Two texts have the word counts (3, 4, 0) and (0, 8, 6). Rescale each row to length 1, with no
# other weights. What is the **squared** distance between them?

# %% tags=["answer"]
### BEGIN SOLUTION
two_texts = 0.72
### END SOLUTION

# %% [markdown] tags=["solution"]
# The lengths are 5 and 10, so the rows become (0.6, 0.8, 0) and (0, 0.8, 0.6). The squared
# differences add up to 0.36 + 0 + 0.36 = 0.72. Or use the cosine similarity, 0.64: then 2 − 2 ×
# 0.64 gives the same. That one text is twice as long has dropped out.

# %% [markdown] exercise="distance_contrast"
# ## Measure the curse
#
# For each row of `X`, divide its distance to the farthest other row by its distance to the nearest
# other row. Return the mean of these ratios. No two rows are equal.


# %% tags=["answer"]
def distance_contrast(X):
    """One number: near 1 when all distances are alike."""
    ### BEGIN SOLUTION
    distances = np.sort(np.sqrt(kl.squared_distances(X, X)), axis=1)
    return np.mean(distances[:, -1] / distances[:, 1])
    ### END SOLUTION


# %% tags=["solution"]
rng = np.random.default_rng(0)
sheet = rng.random((200, 2)) @ rng.normal(size=(2, 1000))
print(f"1,000 unrelated columns:   {distance_contrast(rng.random((200, 1000))):.1f}")
print(f"1,000 blends of just two: {distance_contrast(sheet):.1f}")

# %% [markdown] tags=["solution"]
# After sorting, place 0 is the point itself, so the nearest other is in place 1. Both tables above
# have 1,000 columns, but the second is a flat sheet tilted in that space, and keeps its contrast.
# What counts is how many independent ways the rows vary.

# %% [markdown] exercise="tf_idf"
# ## Write TF-IDF
#
# `counts` has a row for each of $n$ texts and a column for each word. If a word occurs in $t$ of
# the texts, multiply its column by scikit-learn's weight,
#
# $$\ln\frac{1 + n}{1 + t} + 1,$$
#
# where `np.log` is $\ln$. Then rescale each row to length 1. A text that had only stop words is a
# row of zeros, and should stay so.


# %% tags=["answer"]
def tf_idf(counts):
    """A table of weights, of the same shape as counts."""
    ### BEGIN SOLUTION
    texts_with_word = (counts > 0).sum(axis=0)
    weights = counts * (np.log((1 + len(counts)) / (1 + texts_with_word)) + 1)
    lengths = np.linalg.norm(weights, axis=1, keepdims=True)
    return weights / np.where(lengths == 0, 1, lengths)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Rarity is about how many texts hold a word. One used fifty times in a single text is still rare,
# and says a great deal about that text. The rescaling must come last, or the weights would undo it.
# Empty rows are no fantasy: two of the lesson's 3,000 definitions have no words left.

# %% [markdown] exercise="most_similar"
# ## Find the bug
#
# The rows of `X` have length 1, and each centre is a mean of such rows. This function should give
# each text the centre with the highest cosine similarity, which depends only on direction. But
# tight clusters keep stealing texts from loose ones. Mend it.


# %% tags=["answer"]
### BEGIN SOLUTION
def most_similar(X, centers):
    """For each row of X, the number of the centre with the highest cosine similarity."""
    directions = centers / np.linalg.norm(centers, axis=1, keepdims=True)
    return (X @ directions.T).argmax(axis=1)


### END SOLUTION

# %% [markdown] tags=["solution"]
# A mean of rows of length 1 is shorter than 1, and the more they disagree the shorter it is. So a
# tight cluster has a long centre, which wins dot products unfairly. Rescaling the centres after
# every update gives a variant called *spherical k-means*.

# %% [markdown] exercise="telling_words"
# ## Better names for clusters
#
# In the lesson, words such as "having" and "usually" got into the clusters' names, although they
# are common everywhere. Score each column of the array `T` by its mean in cluster `j`, minus its
# mean in all the other rows. Return the numbers of the three highest columns, best first.


# %% tags=["answer"]
def telling_words(T, labels, j):
    """The three columns that most set cluster j apart."""
    ### BEGIN SOLUTION
    lead = T[labels == j].mean(axis=0) - T[labels != j].mean(axis=0)
    return np.argsort(-lead)[:3]
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The centre says what a cluster contains, and the difference says what makes it special. Use means,
# since totals would mostly compare the sizes of the two sides. Subtracting the mean of the whole
# table gives the same order: that mean lies between the two, so every difference just shrinks by
# the same factor.

# %% [markdown] exercise="principal_scores"
# ## Write PCA
#
# For any table `A`, the call `U, s, Vt = np.linalg.svd(A)` finds directions of length 1. They are
# the rows of `Vt`, starting with the one along which the rows of `A` reach farthest **from zero**.
# Use it to return each point's position along the first `m` principal components, measured from the
# mean. A component may point either way.


# %% tags=["answer"]
def principal_scores(X, m):
    """A table of n rows and m columns."""
    ### BEGIN SOLUTION
    centered = X - X.mean(axis=0)
    directions = np.linalg.svd(centered, full_matrices=False).Vh[:m]
    return centered @ directions.T
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Once the mean is at zero, "farthest from zero" means "most spread". Skip that step, and the first
# direction mostly points at the mean. That is why the lesson printed the text's components from
# number 1, and passed over number 0. Keeping every component only turns the cloud, which changes no
# distance. All of PCA's effect on k-means comes from what you drop.

# %% [markdown] exercise="lost_by_pca"
# ## Make PCA lose the clusters
#
# Give 4, 6 or 8 points as `[[x, y], ...]`. The first half are one group, and the second half
# another. With both features, your groups must be the one best clustering for $k = 2$. Reduced to
# the first principal component, some other split must cost strictly less.

# %% tags=["answer"]
### BEGIN SOLUTION
lost_by_pca = [[-13, 10], [0, 10], [13, 10], [-13, -10], [0, -10], [13, -10]]
### END SOLUTION

# %% [markdown] tags=["solution"]
# The sum of squares is 676 across and 600 up, so PCA keeps $x$, where the two rows lie exactly on
# top of each other. Yet k-means prefers to cut between the rows. That removes all of the 600, while
# an upright cut removes only 507 of the 676. PCA looks for spread and k-means for gaps. Keeping a
# few more components than you think you need is cheap insurance.

# %% [markdown] exercise="survey_advice"
# ## Review a plan
#
# A colleague has a 768-column embedding of each of 5,000 survey answers. They write: "k-means
# cannot work above 100 dimensions, so I mapped the answers to two with t-SNE. I got 14 tidy
# islands, which proves that there are 14 kinds of complaint." Say what is wrong with each half, and
# what you would do.

# %% [markdown] tags=["answer"]
# The number of columns is no barrier: k-means found the penguins in 1,004 when each held a clue,
# and an embedding's columns are made to hold clues. And the islands prove nothing, because t-SNE
# breaks even a uniform scatter into clumps, whose number depends on the perplexity. I would rescale
# the rows and cluster the embedding itself, perhaps after PCA, and use the map only to look at the
# result. Then I would see whether the groups survive other seeds and samples, and read some answers
# from each.
