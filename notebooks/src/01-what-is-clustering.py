# %% [markdown]
# # 01 · What is clustering?
#
# **You can see two groups in this picture. How would you tell a computer what you see?**
#
# Each dot is an eruption of Old Faithful, a geyser in Yellowstone: how long it lasted, and how long
# people then waited for the next. Nobody has marked any dot as one kind or another.

# %%
import numpy as np

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display import challenge
from kmeans_lessons.display.lessons import what_is_clustering as show

geyser = data.old_faithful()
show.eruptions(geyser)

# %% [markdown]
# **In this lesson you will**
#
# - turn "these belong together" into a number that a computer can make small;
# - place centres by hand, and try to beat the algorithm;
# - tell k-means from its namesake, k-nearest neighbours;
# - learn when k-means is the right tool.
#
# *Before this:* basic Python and a little NumPy. *Time:* about 45 minutes. Run each cell with
# Shift+Enter.

# %% [markdown]
# ## A table with no answers in it
#
# The computer never sees the picture. It sees a table. Each row is a **point**, here an eruption,
# and each column is a **feature**, something measured about every point. We write $n$ for the
# number of points and $d$ for the number of features. Here $n = 272$ and $d = 2$.

# %%
geyser.head()

# %% [markdown]
# If a third column said "short" or "long", we could learn to predict it. That is *supervised*
# learning, where examples come with their answers. We have no such column, and must invent it.
#
# That is **clustering**: dividing points into groups, called **clusters**, so that the points in a
# group are alike. The number of the cluster that a point lands in is its **label**.
#
# Your eyes did this at a glance. But eyes give out at three features, and a table of customers or
# of rock measurements may have dozens. We need a rule.

# %% [markdown]
# ## Alike means near
#
# Call two points alike when the straight line between them is short. Pythagoras gives its length:
# take the difference in each feature, square, add up, and take the root. It works for any $d$. From
# (1, 1) to (4, 5) the differences are 3 and 4, so the **distance** is $\sqrt{9 + 16} = 5$.

# %%
a, b = np.array([1, 1]), np.array([4, 5])
print(np.sqrt(((a - b) ** 2).sum()))

# %% [markdown]
# There is a catch. Eruptions differ by a minute or two and waits by tens of minutes, so the wait
# would drown out the eruption. To give both a say, we **standardise**: from each column subtract
# its mean, then divide by its standard deviation (sd), the usual measure of spread. A value of 1
# now means "one sd above average". [Lesson 05](05-scaling-and-scikit-learn.ipynb) is about this
# choice.

# %%
X = (geyser - geyser.mean()) / geyser.std(ddof=0)  # ddof=0: the same sd as NumPy's
X.columns = ["eruption (sd from the mean)", "wait (sd from the mean)"]
X.head(3).round(2)

# %% [markdown]
# ## A score for a clustering
#
# Here is the idea behind k-means. Choose $k$ places, called **centres**, to stand for all the data.
# Each point belongs to its nearest centre. The centres are good if the points are close to them.
#
# Try it with four points on a line, and $k = 2$ centres, at 1 and 9:
#
# | point | nearest centre | distance | squared |
# |--:|--:|--:|--:|
# | 0 | 1 | 1 | 1 |
# | 2 | 1 | 1 | 1 |
# | 7 | 9 | 2 | 4 |
# | 12 | 9 | 3 | 9 |

# %% [markdown]
# The last column adds up to 15. That total is the **within-cluster sum of squares**, or **WCSS**.
# We will often call it the **cost**, since lower is better. With $x_i$ for point $i$, $c_i$ for its
# label, $\mu_j$ for centre $j$, and $\lVert a - b \rVert$ for the distance from $a$ to $b$:
#
# $$\text{WCSS} = \sum_{i=1}^{n} \lVert x_i - \mu_{c_i} \rVert^2$$
#
# The $\sum$ says "add up over all the points", and $\mu_{c_i}$ is point $i$'s own centre. Squaring
# makes one miss of 4 cost more than four misses of 1. It also makes the best centre for a cluster
# easy to find, as you are about to see.


# %%
def cost(points, centers):
    """Add up each point's squared distance to its nearest centre."""
    total = 0
    for point in points:
        total += min(((point - center) ** 2).sum() for center in centers)
    return total


line = np.array([[0], [2], [7], [12]])  # four points, with one feature each
print(cost(line, [[1], [9]]))

# %% [markdown]
# > **Predict.** Can you beat 15 by moving the centre at 9? Choose a new place for it before you run
# > the next cell.

# %%
for place in [8, 9, 9.5, 10, 12]:
    print(f"centres at 1 and {place:<3}  cost {cost(line, [[1], [place]])}")

# %% [markdown]
# The best place is 9.5, the mean of 7 and 12. The best centres are always the means of their
# clusters (lesson 03 proves it), and there are $k$ of them: hence the name.
#
# **The k-means problem:** given the points and a number $k$, find the $k$ centres with the lowest
# WCSS.

# %% [markdown]
# ## Beat the algorithm
#
# Now it is your turn, on the geyser. The line from each point to its centre is the distance that
# gets squared.
#
# > **Try it.** Drag the two centres, the crosses, to get the lowest cost that you can. Then press
# > **Reveal the answer**. How close did you get? Does a centre do best on top of a point?

# %%
challenge(X, k=2)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# The algorithm scores 79.6, and with care you can get within 1% of that. Each centre does best at
# the mean, the balance point of its group, whether or not an eruption happens to be there.
#
# </details>
#
# That was easy because you could see the answer. Here is a harder round.
#
# > **Try it.** You have five centres for the same two groups. Which group deserves three of them?
# > Try it both ways.

# %%
challenge(X, k=5)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# The larger group, at the top right, deserves three: that can reach 34.3, and the other way only
# 38.4. Notice that you can reach an arrangement where every small move makes things worse, although
# carrying a centre to the other group would help. The algorithm can get stuck in just this way, so
# the game gives it 30 tries.
#
# </details>
#
# Notice too that five centres cost less than two, although the geyser has not gained three new
# kinds of eruption. The cost compares clusterings with the same $k$. It cannot choose $k$ for you.

# %% [markdown]
# ## What the centres tell you
#
# The next lesson opens up the algorithm. For now we borrow it, and ask for the average eruption in
# each cluster, back in minutes. (`groupby` splits a table's rows by their labels.)

# %%
start = kl.random_centers(X, k=2, random_state=0)
result = list(kl.lloyd_steps(X, start))[-1]  # run the algorithm, and keep its last step
geyser.groupby(result.labels).mean().round(1)

# %% [markdown]
# We have boiled 272 rows down to advice that a visitor can use: after a two-minute eruption, come
# back in about 55 minutes; after one of four minutes or more, you have about 80.
#
# Which cluster is called 0 and which 1 is an accident. The algorithm finds the groups, and giving
# them names such as "short" and "long" is your job.

# %% [markdown]
# ## It is not k-nearest neighbours
#
# Another method has a confusingly similar name. **k-nearest neighbours** is supervised: it labels a
# new point by a vote among the $k$ nearest points *whose labels are already known*.
#
# > **Try it.** The star is a new eruption, with no label yet. Move $k$ from 1 to 6. What does $k$
# > count on the left, and what on the right? Which side would have nothing to go on if we took the
# > given colours away?

# %%
show.two_meanings_of_k(X, given_labels=geyser["eruption_min"] > 3)

# %% [markdown]
# <details><summary>What you should find</summary>
#
# On the left, $k$ counts clusters, and the colours are the method's *output*. On the right, $k$
# counts voters, and there are always two colours because they are its *input*: we gave it labels,
# by calling an eruption long if it lasted over three minutes. Without them the star would have
# nobody to ask. An even $k$ can tie, which leaves the star white.
#
# </details>

# %% [markdown]
# ## Make it fail
#
# > **Predict.** We ask k-means for three clusters in points scattered evenly over a square, where
# > there are none. Will it refuse, warn us, or answer?

# %%
show.three_tables()

# %% [markdown]
# It answers, and the answer looks tidy. k-means returns $k$ clusters whatever you give it, so its
# output is no evidence that clusters exist. And on the right it cuts through two rings that any
# child could separate, because a ring is not a crowd around a centre.
#
# | k-means suits | Look further when |
# |---|---|
# | Numbers on comparable scales | You have categories (lesson 11), or mixed units (05) |
# | Compact groups of similar spread | Groups are long or curved (09), or have wild values (08) |
# | A known $k$, such as 16 colours | You must find $k$ (06), or doubt there are groups (07) |

# %% [markdown]
# Within those limits it is fast, simple and very widely used. You will use it to sort customers
# into segments, group texts by topic, reduce a photograph to a few colours, flag faulty sensor
# readings and look for the layers of rock in an oil well.

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it to see why.

# %% [markdown]
# **1. What must you give k-means?**
#
# - [ ] Some points whose labels are known. :: That is what k-nearest neighbours needs. k-means
#   makes up its own labels.
# - [x] The points, and the number of clusters. :: It gives back the centres and a label for each
#   point.
# - [ ] Only the points: it works out how many groups there are. :: It makes as many clusters as you
#   ask for, even five for a geyser with two kinds of eruption.

# %% [markdown]
# **2. The points are 0, 4 and 10, and the centres are 1 and 10. What is the WCSS?**
#
# - [ ] 4 :: That adds the distances 1, 3 and 0. Square each one first.
# - [ ] 16 :: That squares the total. Square each distance, and then add.
# - [x] 10 :: The distances to the nearest centres are 1, 3 and 0, and 1 + 9 + 0 = 10.
# - [ ] 227 :: That measures every point against both centres. Only the nearest counts.

# %% [markdown]
# **3. You ask for four clusters of customers, and get four neat groups. What have you learned?**
#
# - [x] A way to summarise the customers by four averages. :: That may be useful in itself. Whether
#   there are real gaps between the groups is a separate question, for lesson 07.
# - [ ] That there are four kinds of customer. :: The even scatter gave neat groups too. You got
#   four because you asked for four.
# - [ ] That cluster 3 is more like cluster 2 than like cluster 0. :: Labels are only names. Shuffle
#   them and you have the same clustering.

# %% [markdown]
# ## Summary
#
# - Clustering groups points that come with no labels.
# - k-means describes the data by $k$ centres, and each point belongs to the nearest.
# - Its cost is the WCSS: the squared distances from the points to their centres, added up.
# - It always gives an answer. Whether the answer means anything is for you to find out.
#
# You moved the centres by eye. Next, two rules that move them for you.
#
# **Practise:** [exercise set 01](../exercises/01-what-is-clustering.ipynb).
# **Next:** [02 · Lloyd's algorithm](02-lloyds-algorithm.ipynb).
