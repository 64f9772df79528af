"""Lessons as web pages that need no network: formulas are MathML, and the players replay."""

import mimetypes
import re
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from .stills import keep_stills

# JupyterLab's look, less the scripts that nbconvert would fetch, in a column fit for reading.
TEMPLATE = """
{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block jupyter_widgets %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}<style>
  :root { --jp-content-font-size1: 16px; --jp-code-font-size: 14px; }
  main { max-width: 62rem; margin: auto; }
  math { font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", "Noto Sans Math",
    "DejaVu Math TeX Gyre", math; }
  math[display="block"] { margin: 1em 0; overflow: auto hidden; padding: 0.2em 0; }
  summary { cursor: pointer; margin: 0.3em 0; }
  @media print { details::details-content { content-visibility: visible; } }
</style>{% endblock %}
"""


def write_handouts(notebooks: list[Path], out: Path) -> list[Path]:
    """Write a self-contained page for each notebook into `out`, and an index. Return the paths."""
    pages = {path.resolve(): f"{path.stem}.html" for path in notebooks}
    targets = [out / name for name in [*pages.values(), "index.html"]]
    if len(set(targets)) < len(targets):
        raise ValueError("Each notebook needs a name of its own, and none may be called index.")
    if taken := [target for target in targets if target.exists()]:
        raise ValueError(f"{taken[0]} already exists. Remove it, or choose another folder.")
    out.mkdir(parents=True, exist_ok=True)
    exporter = _Exporter(
        raw_template=TEMPLATE, exclude_input_prompt=True, exclude_output_prompt=True
    )
    contents = []
    for path, name in pages.items():
        page = _page(exporter, nbformat.read(path, 4), path.stem)
        _make_self_contained(page, path.parent, pages)
        (out / name).write_text(str(page), encoding="utf-8")
        contents.append(f'<li><a href="{escape(name)}">{escape(page.head.title.text)}</a></li>')
    listing = nbformat.v4.new_markdown_cell(f"# Handouts\n\n<ul>{''.join(contents)}</ul>")
    index = _page(exporter, nbformat.v4.new_notebook(cells=[listing]), "index")
    targets[-1].write_text(str(index), encoding="utf-8")
    return targets


def _formula(latex: str, display: str) -> str:
    latex = re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", latex)  # which latex2mathml lacks
    return convert(latex, display=display)


class _MathML(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return _formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


class _Exporter(HTMLExporter):
    def markdown2html(self, source: str) -> str:
        return MarkdownWithMath(_MathML(escape=False, anchor_link_text="")).render(source)


def _page(exporter: HTMLExporter, notebook: NotebookNode, name: str) -> Any:
    """The notebook as a page, named after its first heading."""
    keep_stills(notebook)
    notebook.metadata.pop("widgets", None)
    page: Any = BeautifulSoup(exporter.from_notebook_node(notebook)[0], "html.parser")
    page.head.title.string = page.h1.text if page.h1 else name
    return page


def _make_self_contained(page: Any, folder: Path, pages: dict[Path, str]) -> None:
    """Embed local images, and point links at other handouts. A link to any other file is text."""
    for tag, attribute in [("a", "href"), ("img", "src")]:
        for element in page.select(f"{tag}[{attribute}]"):
            url = urlsplit(element[attribute])
            if url.scheme or url.netloc or not url.path:
                continue
            file = (folder / unquote(url.path)).resolve()
            if tag == "img":
                kind, _ = mimetypes.guess_type(file)
                element["src"] = f"data:{kind};base64,{b64encode(file.read_bytes()).decode()}"
            elif file in pages:
                element["href"] = url._replace(path=pages[file]).geturl()
            else:
                element.unwrap()
