"""Divide a lesson into slides that fit a 1280 x 720 projector, as standard slide metadata.

Every cell either starts a slide or is a fragment, so one key reveals the cells in order and no
question appears with its answer. (jupyterlab-deck hides a cell of type "-", and its arrows skip
subslides.) Heights are in pixels, as measured in a deck with `slide_style.json`.
"""

import re
from base64 import b64decode
from io import BytesIO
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
    best: list[tuple[float, list[int]]] = [(0, [])]  # for the first i cells: cost, slide starts
    for end in range(1, len(cells) + 1):
        options = []
        for start in range(end):
            cost, starts = best[start]
            cost += _awkwardness(cells[start:end], heights[start:end], cells[end : end + 1])
            options.append((cost, [*starts, start]))
        best.append(min(options))
    for number, cell in enumerate(cells):
        kind = "slide" if number in best[-1][1] else "fragment"
        cell.metadata.setdefault("slideshow", {"slide_type": kind})


def _awkwardness(
    slide: list[NotebookNode], heights: list[tuple[int, int]], following: list[NotebookNode]
) -> float:
    """How bad it is to make one slide of these cells."""
    folded, unfolded = map(sum, zip(*heights, strict=True))
    if len(slide) > 1 and folded > SLIDE:
        return inf
    leads_into_code = slide[-1].cell_type == "markdown" and any(
        cell.cell_type == "code" for cell in following
    )
    return (
        (1 - min(unfolded / SLIDE, 1)) ** 2  # squared, so that spare room is shared out
        + 1.5 * (folded < NEARLY_EMPTY)
        + 1.2 * sum(map(_has_heading, slide[1:]))
        + 1.0 * (unfolded > SLIDE)
        + leads_into_code * (3.0 if "**Try it" in slide[-1].source else 0.3)
    )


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
