"""Make notebooks/, solutions/ and exercises/ from notebooks/src and solutions/src."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from ..practice.quiz import render_quiz
from .blanks import blank, prepare
from .slides import divide_into_slides
from .stills import WIDGET_VIEW, keep_stills

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
METADATA = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
COMPARE_OUTPUT = "nbval-check-output"
LARGEST = 1_000_000  # bytes


def build(root: Path, only: list[str]) -> Iterator[Path]:
    """Run each source and write its notebooks, yielding their paths."""
    for source in sources(root, only):
        notebook = read_source(source)
        _run(notebook, source)
        if source.parts[-3] == "notebooks":
            divide_into_slides(notebook)
        for path, product in _products(source, notebook).items():
            text = nbformat.writes(product) + "\n"
            if (size := len(text.encode())) > LARGEST:
                raise ValueError(f"{path.name} would be {size:,} bytes; the limit is {LARGEST:,}.")
            path.write_text(text, encoding="utf-8", newline="\n")
            yield path


def drifted(root: Path, only: list[str]) -> list[Path]:
    """The notebooks that are missing, or differ from their source, or have none.
    Nothing is run: comparing outputs is nbval's job."""
    wanted: dict[Path, NotebookNode] = {}
    for source in sources(root, only):
        wanted |= _products(source, read_source(source))
    folders = [] if only else ["notebooks", "solutions", "exercises"]
    found = [path for folder in folders for path in (root / folder).glob("*.ipynb")]
    return sorted(
        path
        for path in {*wanted, *found}
        if not (path in wanted and path.exists())
        or _authored(nbformat.read(path, 4), wanted[path]) != _authored(wanted[path], wanted[path])
    )


def sources(root: Path, only: list[str]) -> list[Path]:
    """The sources whose name (`02`) or path (`solutions/02`) starts with one of `only`, or all."""
    every = [path for f in ("notebooks", "solutions") for path in (root / f).glob("src/*.py")]
    if not every:
        raise ValueError(f"{root} has no notebooks/src. Run `build` at the top of a checkout.")
    starts = tuple(only or [""])
    chosen = [
        path
        for path in sorted(every)
        if path.name.startswith(starts) or f"{path.parts[-3]}/{path.name}".startswith(starts)
    ]
    if not chosen:
        raise ValueError(f"No source's name starts with {' or '.join(only)}.")
    return chosen


def read_source(source: Path) -> NotebookNode:
    """A source as a notebook that has not been run, the same every time."""
    notebook = jupytext.read(source, fmt="py:percent")
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA), 5
    for cell in notebook.cells:
        cell.metadata.pop("lines_to_next_cell", None)
        if cell.cell_type == "markdown":
            cell.source = render_quiz(cell.source)
    return _numbered(prepare(notebook) if source.parts[-3] == "solutions" else notebook)


def _numbered(notebook: NotebookNode) -> NotebookNode:
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    return notebook


def _products(source: Path, notebook: NotebookNode) -> dict[Path, NotebookNode]:
    folder, name = source.parents[1], source.stem + ".ipynb"
    products = {folder / name: notebook}
    if folder.name == "solutions":
        products[folder.parent / "exercises" / name] = _numbered(blank(read_source(source)))
    return products


def _run(notebook: NotebookNode, source: Path) -> None:
    """Fill in the outputs, and mark those that are only text for nbval to compare."""
    client = NotebookClient(
        notebook,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR", "--InteractiveShell.colors=nocolor"],
        resources={"metadata": {"path": source.parents[1]}},
    )
    try:
        client.execute(env={**os.environ, "TQDM_DISABLE": "1"})  # a bar is a timing
    except CellExecutionError as error:
        raise ValueError(f"{source.name} failed.\n{error}") from None
    notebook.metadata = nbformat.from_dict(METADATA)
    keep_stills(notebook)
    for cell in notebook.cells:
        outputs = cell.get("outputs", [])
        kinds = {kind for out in outputs for kind in out.get("data") or [out.get("name")]}
        if kinds & {"stderr", WIDGET_VIEW}:
            raise ValueError(
                f"In {source.name}, this cell gave a warning or a widget with no picture:\n"
                f"{cell.source}\n{''.join(out.get('text', '') for out in outputs)}"
            )
        tags = cell.metadata.get("tags", [])
        is_text = outputs and "data:image/" not in str(outputs)  # pixels vary between systems
        if is_text and "nbval-ignore-output" not in tags:
            cell.metadata["tags"] = [*tags, COMPARE_OUTPUT]


def _authored(notebook: NotebookNode, source: NotebookNode) -> list[Any]:
    """What the source decides about each cell, leaving out what running it adds."""
    cells = []
    for number, cell in enumerate(notebook.cells):
        tags = [tag for tag in cell.metadata.get("tags", []) if tag != COMPARE_OUTPUT]
        metadata = {**cell.metadata, "tags": tags}
        if not any("slideshow" in twin.metadata for twin in source.cells[number : number + 1]):
            metadata.pop("slideshow", None)
        cells.append((cell.id, cell.cell_type, cell.source, metadata))
    return cells
