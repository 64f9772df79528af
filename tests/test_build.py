"""Building notebooks from their sources."""

import json

import pytest

from kmeans_lessons.cli import main
from kmeans_lessons.practice.quiz import render_quiz

SOURCE = """# %% [markdown]
# # A title

# %%
print(6 * 7)

# %%
from kmeans_lessons.display import Explorer, plot_clusters, slider

Explorer(lambda x: plot_clusters([[0, 0], [x, 1]]), x=slider("x", 1, 3, 2))
"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "notebooks/src/01-one.py"
    path.parent.mkdir(parents=True)
    path.write_text(SOURCE)
    return path


def test_a_build_is_repeatable_and_drift_is_noticed(source, capsys):
    notebook = source.parents[1] / "01-one.ipynb"
    assert main(["build", "--check"]) == 1
    assert main(["build"]) == 0
    first = notebook.read_bytes()
    _, text, widget = json.loads(first)["cells"]
    assert text["outputs"][0]["text"] == ["42\n"]
    assert text["metadata"]["tags"] == ["nbval-check-output"]
    assert set(widget["outputs"][0]["data"]) == {"image/png", "text/html", "text/plain"}
    assert main(["build", "01"]) == 0
    assert notebook.read_bytes() == first
    assert main(["build", "--check"]) == 0

    source.write_text(SOURCE.replace("6 * 7", "7 * 6"))
    assert main(["build", "--check"]) == 1
    source.write_text(SOURCE)
    notebook.with_name("02-orphan.ipynb").write_bytes(first)
    capsys.readouterr()
    assert main(["build", "--check"]) == 1
    assert "02-orphan" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "message"),
    [("1 / 0", "ZeroDivisionError"), ("import warnings; warnings.warn('hm')", "gave a warning")],
)
def test_a_faulty_source_writes_nothing(source, capsys, code, message):
    source.write_text(f"# %%\n{code}\n")
    assert main(["build"]) == 1
    assert message in capsys.readouterr().err
    assert not list(source.parents[1].glob("*.ipynb"))


def test_a_quiz_folds_each_answer():
    page = render_quiz("Which?\n\n- [ ] `a < b` :: Not\n  so.\n- [x] c :: Just so.")
    assert "<summary><code>a &lt; b</code></summary>\n\n> **✗ Not quite.** Not so." in page
    assert "<summary>c</summary>\n\n> **✓ Right.** Just so." in page


@pytest.mark.parametrize("answers", ["- [ ] a :: b\n- [ ] c :: d", "- [x] a :: b\n- [ ] c"])
def test_a_quiz_needs_one_right_answer_and_every_explanation(answers):
    with pytest.raises(ValueError, match="answer"):
        render_quiz(answers)
