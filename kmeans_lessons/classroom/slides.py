"""Divide a lesson into slides that fit a 1280 x 720 projector, as standard slide metadata.

Every cell either starts a slide or is a fragment, so one key reveals the cells in order and no
question appears with its answer. (jupyterlab-deck hides a cell of type "-", and its arrows skip
subslides.) Heights are in pixels, as measured in a deck with `slide_style.json`.
"""

import re
from base64 import b64decode
from io import BytesIO
from itertools import pairwise
from math import ceil, inf

from nbformat import NotebookNode
from PIL import Image

SLIDE, NEARLY_EMPTY = 695, 120
LINE, PARAGRAPH_GAP, TITLE, HEADING, FORMULA, ROW = 25, 17, 88, 58, 80, 30
CODE_LINE, TEXT_LINE, PLAYER, CONTROLS = 21, 20, 410, 38
LETTERS_A_LINE = 118
FOLD = re.compile(r"<details.*?</summary>(.*?)</details>", re.DOTALL)


def divide_into_slides(notebook: NotebookNode) -> None:
    """Choose the least awkward places for new slides. A source's own `slideshow` is kept."""
    cells = notebook.cells
    heights = [(_height(cell, False), _height(cell, True)) for cell in cells]
    breaks = [0, *(_break_cost(before, after) for before, after in pairwise(cells))]
    best: list[tuple[float, list[int]]] = [(0, [])]  # for the first i cells: cost, slide starts
    for end in range(1, len(cells) + 1):
        options = [
            (cost + breaks[i] + _slide_cost(cells[i:end], heights[i:end]), [*starts, i])
            for i, (cost, starts) in enumerate(best)
        ]
        best.append(min(options))
    for number, cell in enumerate(cells):
        kind = "slide" if number in best[-1][1] else "fragment"
        cell.metadata.setdefault("slideshow", {"slide_type": kind})


def _slide_cost(cells: list[NotebookNode], heights: list[tuple[int, int]]) -> float:
    """How awkward these cells are as one slide, with their answers folded and unfolded."""
    folded, unfolded = map(sum, zip(*heights, strict=True))
    if len(cells) > 1 and folded > SLIDE:
        return inf
    spare = max(1 - unfolded / SLIDE, 0) ** 2  # squared, so that spare room is shared out
    overflow = 1 + (unfolded - SLIDE) / 100 if unfolded > SLIDE else 0
    headings = sum(map(_has_heading, cells[1:]))
    return spare + overflow + 1.2 * headings + 1.5 * (folded < NEARLY_EMPTY)


def _break_cost(before: NotebookNode, after: NotebookNode) -> float:
    """How awkward it is to start a new slide between these two cells."""
    if _has_heading(before) and _height(before, False) < NEARLY_EMPTY:
        return 2
    if after.source.startswith("> **Predict"):  # it asks about what is on show
        return 0.7
    if before.cell_type == "markdown" and after.cell_type == "code":
        return 3 if "**Try it" in before.source else 0.3
    return 0


def _has_heading(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and cell.source.startswith(("# ", "## "))


def _height(cell: NotebookNode, unfolded: bool) -> int:
    if cell.cell_type == "code":
        return CODE_LINE * (len(cell.source.splitlines()) + 1) + sum(map(_output, cell.outputs))
    folds = len(FOLD.findall(cell.source))
    text = FOLD.sub(r"\1" if unfolded else "", cell.source)
    text = re.sub(r"\]\(.*?\)|[*`]|\\[a-zA-Z]+", "", text)  # links, emphasis and LaTeX shrink
    paragraphs = [part.strip() for part in text.split("\n\n") if part.strip()]
    return (ROW + PARAGRAPH_GAP * unfolded) * folds + sum(map(_paragraph, paragraphs))


def _paragraph(text: str) -> int:
    if text.startswith("#"):
        return TITLE if text.startswith("# ") else HEADING
    if text.startswith("$$"):
        return FORMULA
    if text.startswith("|"):
        return ROW * text.count("\n") + PARAGRAPH_GAP
    items = re.split(r"\n(?=- |\d\. )", text)
    width = LETTERS_A_LINE - 12 * text.startswith((">", "- "))  # these are indented
    return LINE * sum(ceil(len(item) / width) for item in items) + PARAGRAPH_GAP


def _output(output: NotebookNode) -> int:
    data = output.get("data", {})
    html = data.get("text/html", "")
    if "km-player" in html:
        return PLAYER
    for mime in {"image/png", "image/jpeg"} & set(data):
        width, height = Image.open(BytesIO(b64decode(data[mime]))).size
        shown = output.metadata.get(mime, {}).get("width", width)
        return height * shown // width + 8 + CONTROLS * ("get its controls" in html)
    if "<tr" in html:
        return ROW * html.count("<tr")
    text = output.get("text") or data.get("text/markdown") or data.get("text/plain", "")
    return TEXT_LINE * len(text.splitlines())
