"""Pictures and controls."""

import matplotlib
import pandas as pd

from kmeans_lessons.display import Explorer, plot_clusters, slider


def test_an_error_in_a_callback_is_shown_and_then_cleared():
    def draw(x):
        if x == 3:
            raise ValueError("<b>three</b>")
        return plot_clusters([[0, 0], [x, 1]])

    explorer = Explorer(draw, x=slider("x", 1, 3, 1))
    first = explorer.image.value
    explorer.controls["x"].value = 3
    assert "ValueError: &lt;b&gt;three" in explorer.status.value
    explorer.controls["x"].value = 2
    assert explorer.status.value == ""
    assert explorer.image.value != first


def test_names_stay_text_and_the_learners_style_is_untouched():
    table = pd.DataFrame([[0, 0], [1, 1]], columns=[r"$\nonsense{$", "y"])
    with matplotlib.rc_context({"font.size": 30}):
        picture = plot_clusters(table, [0, 1], title='"><script>')
        assert matplotlib.rcParams["font.size"] == 30
    assert "<script>" not in picture.html
    assert picture.bytes == plot_clusters(table, [0, 1], title='"><script>').bytes
