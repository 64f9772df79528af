"""Handouts stand alone. tests/browser opens one with the network refused."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from kmeans_lessons.classroom.handouts import write_handouts


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_formulas_links_and_images(tmp_path):
    texts = {
        "a": "# Één & <b>two</b>\n\n$a<b$ and `$code$`\n\n$$\\sum_i x_i$$\n\n![A dot](dot.png)\n\n"
        "[next](b.ipynb#Part) [set](../exercises/b.ipynb) [web](https://example.org/b.ipynb)",
        "b": "<details><summary>Why?</summary>\n\n> Because $k$.\n\n</details>",
    }
    (tmp_path / "dot.png").write_bytes(b"dot")
    notebooks = [tmp_path / f"{name}.ipynb" for name in texts]
    for path, text in zip(notebooks, texts.values(), strict=True):
        nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), path)

    a, b, index = map(read, write_handouts(notebooks, tmp_path / "out"))
    assert [math.text for math in a.select("math")] == ["a<b", "∑ixi"]
    assert a.code.text == "$code$"
    assert (a.img["alt"], a.img["src"]) == ("A dot", "data:image/png;base64,ZG90")
    assert [link["href"] for link in a.select("p a")] == [
        "b.html#Part",
        "https://example.org/b.ipynb",
    ]
    assert b.select("details blockquote math")
    assert [link.text for link in index.select("li a")] == ["Één & two", "b"]
    with pytest.raises(ValueError, match="already exists"):
        write_handouts(notebooks, tmp_path / "out")


def test_every_lesson_converts_whole(tmp_path, request):
    lessons = sorted(request.config.rootpath.glob("notebooks/*.ipynb"))
    for path in write_handouts(lessons, tmp_path):
        page = read(path)
        assert not page.select("script[src], link[href], img:not([src^='data:'])"), path.name
        assert not page.select("img[alt^='No description']"), path.name
        untranslated = [math.text for math in page.select("math") if "\\" in math.text]
        assert untranslated == [], path.name
