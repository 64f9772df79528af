"""What nbval cannot see: each lesson's shape, its links, and its controls at other values."""

import ast
import re
from pathlib import Path

import ipywidgets as widgets
import nbformat
import numpy as np
import pytest

from kmeans_lessons.classroom.stills import WIDGET_VIEW
from kmeans_lessons.display import Explorer

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
LESSONS = [path for path in NOTEBOOKS if "01" <= path.name[:2] <= "14"]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[nse]*s/*.ipynb")]


def each(paths):
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}/{path.stem}"
    )


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def prose(path):
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))


def run_twice(path):
    """Run each cell twice, as learners do, and yield the widgets that the cells show."""
    names = {}
    for cell in cells(path, "code"):
        *body, last = ast.parse(cell.source).body
        if isinstance(last, ast.Expr):
            last = ast.parse(f"shown = {ast.unparse(last)}").body[0]
        code = compile(ast.Module([*body, last], []), path.name, "exec")
        exec(code, names)
        if isinstance(shown := names.pop("shown", None), widgets.Widget):
            yield shown
        elif not any("text/html" in output.get("data", {}) for output in cell.outputs):
            exec(code, names)


def parts(widget):
    yield widget
    for child in getattr(widget, "children", []):
        yield from parts(child)


def settings(control):
    """Every option of a menu or a tick box; up to six stops of a slider, both ends included."""
    if isinstance(control, widgets.Checkbox | widgets.ToggleButton):
        return "value", [False, True]
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider):
        stops = np.linspace(0, (control.max - control.min) / control.step, 6).round()
        return "value", (control.min + control.step * np.unique(stops)).tolist()
    if isinstance(getattr(control, "index", None), int):
        return "index", range(len(control.options))
    return "value", []


@each(LESSONS)
def test_every_control_works_through_its_range(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = 0
    for shown, widget in enumerate(run_twice(path), 1):
        for control in parts(widget):
            trait, values = settings(control)
            start, pictures = getattr(control, trait, None), set()
            for value in [*values, start] if values else []:
                setattr(control, trait, value)
                errors = [part.error for part in parts(widget) if getattr(part, "error", "")]
                assert not errors, f"widget {shown}, {control.description} = {value}"
                pictures.add(getattr(widget, "picture", None) and widget.picture.bytes)
            if values and isinstance(widget, Explorer):
                assert len(pictures) > 1, f"in widget {shown}, {control.description} does nothing"
    assert shown >= 2


@each(LESSONS)
def test_a_lesson_has_its_parts(path):
    text = prose(path)
    assert text.startswith(f"# {path.name[:2]} · ")
    for part in ["In this lesson you will", "**Predict.**", "## Quiz", "## Summary", "**Next:**"]:
        assert part in text
    assert f"(../exercises/{path.name})" in text
    assert text.count("**Try it.**") >= 2
    assert text.count("**✓ ") >= 3


@each(NOTEBOOKS)
def test_a_notebook_reads_with_no_kernel_and_has_slides(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    assert all("slideshow" in cell.metadata for cell in notebook.cells)
    outputs = [out.get("data", {}) for cell in cells(path, "code") for out in cell.outputs]
    assert not any(WIDGET_VIEW in data for data in outputs)
    pictures = [data for data in outputs if {"image/png", "image/jpeg"} & set(data)]
    assert pictures
    assert all(re.search(r'alt="[^"]{20}', data["text/html"]) for data in pictures)


@each(sorted(PAGES))
def test_no_link_is_dead(path):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+)[^)]*\)", prose(path))
    assert [link for link in links if not (path.parent / link).exists()] == []
