"""Divide a lesson into slides that fit a 1280 x 720 projector, as standard slide metadata."""

import re
from math import ceil

from nbformat import NotebookNode

SLIDE, LINE, CODE_LINE, PICTURE, GAP = 640, 27, 20, 430, 22  # heights in pixels
LETTERS_A_LINE = 125


def divide_into_slides(notebook: NotebookNode) -> None:
    """A heading starts a slide, and a cell that would overflow it starts a subslide.
    A cell whose source gives its own `slideshow` keeps it."""
    used = 0
    for cell in notebook.cells:
        kind = "subslide" if used + _height(cell) > SLIDE else "-"
        if cell.cell_type == "markdown" and re.match("#{1,2} ", cell.source):
            kind = "slide"
        kind = cell.metadata.setdefault("slideshow", {"slide_type": kind})["slide_type"]
        if kind not in ("skip", "notes"):
            used = _height(cell) + (0 if kind in ("slide", "subslide") else used)


def _height(cell: NotebookNode) -> int:
    if cell.cell_type == "code":
        return GAP + CODE_LINE * len(cell.source.splitlines()) + sum(map(_output, cell.outputs))
    blocks = re.split(r"\n\n|\n(?=[-|<]|\d\.)", cell.source)
    lines = sum(ceil(len(block) / LETTERS_A_LINE) for block in blocks if block != "</details>")
    return GAP + LINE * (lines + cell.source.count("$$") + cell.source.startswith("#"))


def _output(output: NotebookNode) -> int:
    data = output.get("data", {})
    if any(mime.startswith("image/") for mime in data):
        return PICTURE
    lines = len(output.get("text", data.get("text/plain", "")).splitlines())
    return lines * (LINE if "text/html" in data else CODE_LINE)
