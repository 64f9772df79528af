# %% [markdown]
# # k-means, step by step
#
# Two rules, taken in turn, can find the groups in a table that nobody has labelled. In this course
# you write those rules, watch them work, break them, and mend them. You need basic Python and a
# little NumPy.
#
# **Choose a route.** *One lecture:* 02, then the first half of 04. *A short course:* 01 to 08,
# then 12. *All of it:* in order, at about an hour a lesson. Each lesson links to exercises that
# check your answers.
#
# | The algorithm | Using it well | Beyond round blobs | At work |
# |:--|:--|:--|:--|
# | [01 · What is clustering?](01-what-is-clustering.ipynb) | [05 · Scaling and scikit-learn](05-scaling-and-scikit-learn.ipynb) | [09 · Shapes](09-shapes.ipynb) | [12 · Customer segments](12-customer-segments.ipynb) |
# | [02 · Lloyd's algorithm](02-lloyds-algorithm.ipynb) | [06 · Choosing k](06-choosing-k.ipynb) | [10 · Many dimensions and text](10-many-dimensions.ipynb) | [13 · Colours, anomalies, features](13-colours-anomalies-features.ipynb) |
# | [03 · Why it stops](03-why-it-stops.ipynb) | [07 · Are there clusters at all?](07-are-there-clusters.ipynb) | [11 · Variants and scale](11-variants-and-scale.ipynb) | [14 · Capstone: well logs](14-well-logs.ipynb) |
# | [04 · Starting well](04-starting-well.ipynb) | [08 · Outliers](08-outliers.ipynb) | | [15 · Your own data](15-your-own-data.ipynb) |
#
# Keep these to hand: the [cheat sheet](../docs/cheat-sheet.md), the [glossary](../docs/glossary.md)
# and the [package's functions](../docs/api.md). Lecturers: see the repository's `docs/teaching.md`.
#
# **Try it now.** Click the code below and press Shift+Enter. Then press **Play**, under the
# picture, and watch three crosses find the groups among 342 penguins. In any lesson, *Run ▸ Run All
# Cells* brings the pictures to life.

# %%
from kmeans_lessons import data
from kmeans_lessons.display import player

penguins = data.penguins()[["flipper_length_mm", "bill_length_mm"]]
player(penguins, centers=[[175, 35], [180, 55], [190, 40]])
