# %% [markdown]
# # 15 · Your own data
#
# **Are there clusters in your file, and what are they?**
#
# The workbench takes a table through the steps of this course, and then hands you the code. It
# starts on the penguins. Press *Upload* to give it a CSV, TSV, Excel or LAS file of your own, or
# type a file's name and press *Read*. Your file goes only to the computer that runs this notebook.

# %%
from kmeans_lessons.workbench import Workbench

bench = Workbench()
bench

# %% [markdown]
# ## What to ask at each step
#
# - **The file.** Is each row one of the things that you want to group? Orders are not customers
#   ([lesson 12](12-customer-segments.ipynb)).
# - **Use.** Should two rows count as alike because they agree on this column? An irrelevant one
#   blurs the rest ([lesson 10](10-many-dimensions.ipynb)).
# - **Log.** Do ratios matter more than differences, as they do with money and counts?
# - **Winsorize.** Are the extreme values faults, or the very thing that you are looking for
#   ([lesson 08](08-outliers.ipynb))?
# - **Scale.** Are the columns in different units? If they share one, try *none* as well
#   ([lesson 05](05-scaling-and-scikit-learn.ipynb)).
# - **Method.** k-means suits compact groups, k-medians resists outliers, and KROMD follows curves
#   ([lesson 09](09-shapes.ipynb)).
# - **The evidence.** Do the judges agree? Could the answer be 1
#   ([lesson 07](07-are-there-clusters.ipynb))?
# - **The clusters.** Is each one stable? Can you say in a sentence what sets it apart?
#
# Change the recipe a little and look again. Believe the clusters that survive. If you try twenty
# recipes and report the prettiest, say so.

# %% [markdown]
# ## Practise on the penguins
#
# > **Try it.** Set *scale* to *none* and press *Find clusters*. What happens to the three clusters?
# > Then standardise again, and untick every column but `body_mass_g`. Why is the verdict the same?
#
# <details><summary>What you should find</summary>
#
# Both times the verdict is k = 1. Body mass spans thousands of grams, and the other columns a few
# dozen millimetres, so without scaling it is the only column that counts. And by mass alone the
# species run together. "No clusters" is a statement about your recipe, as well as your data.
#
# </details>

# %% [markdown]
# ## If your file will not read
#
# The reader copes with semicolons, decimal commas, titles above the header and much else, and says
# what it decided. When a file could mean two things, it stops and asks. Is `1.234` a little over
# one, or a little over a thousand? Type the answer that its message offers, such as `decimal=','`,
# into the *options* box, and press *Read* again.
#
# Files may be up to 100 MB. Unless you opened it with `kmeans-lessons start`, Jupyter drops an
# *Upload* of more than 10 MB without a word, so drag a larger file into its file list, and type the
# name.

# %% [markdown]
# ## Carry on in code
#
# `bench.labelled` is your whole table with its cluster column, and `bench.code` is the code from
# step 5. Here are the last three rows. Run this cell again whenever you have new clusters.

# %%
bench.labelled.tail(3)

# %% [markdown]
# A column that you left out makes a good test. If the clusters differ in something that they were
# never shown, they have caught something about your rows. For the penguins, try
# `bench.labelled.value_counts(["cluster", "species"])`.
#
# That is the end of the course. [Back to the map](00-start-here.ipynb).
