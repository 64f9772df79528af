"""The parts that the workbench is built from."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ..data.columns import review
from ..display.explore import WHOLE_LABEL, alert, switch
from . import report


class Status(widgets.HTML):
    """Progress while a step works; then its warnings, or the error that stopped it."""

    error = ""

    @contextmanager
    def working(self, task: str) -> Iterator[list[str]]:
        """Show that the block is running. Sentences added to the list are shown after it."""
        self.task, self.error, said = task, "", list[str]()
        self._show("")
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                yield said
            except Exception as error:  # Jupyter would send it to a hidden log
                self.error = str(error) or type(error).__name__
        said += [str(warning.message) for warning in caught]
        self.value = report.paragraphs(dict.fromkeys(said))
        if self.error:
            self.value = report.PARAGRAPH.format(alert(self.error))

    def count(self, rounds: range) -> Iterator[int]:
        """Move the bar along as a loop goes round."""
        for done, number in enumerate(rounds):
            self._show(f'value="{done}" max="{len(rounds)}"')
            yield number
        self._show("")

    def _show(self, amount: str) -> None:
        self.value = f'<span role="status"><progress {amount}></progress> {self.task}…</span>'


class ColumnPicker(widgets.GridBox):
    """A line for each column: whether to use it, whether to log it, and the advice."""

    def __init__(self, table: pd.DataFrame, changed: Any) -> None:
        self.uses, self.logs, cells = {}, {}, []
        for advice in review(table):
            use, log = switch("use", advice.use), switch("log")
            use.disabled = not advice.usable
            widgets.dlink((use, "value"), (log, "disabled"), lambda used: not used)
            for box in use, log:
                box.observe(changed, "value")
            self.uses[advice.name], self.logs[advice.name] = use, log
            name = f"<b>{escape(report.title(table, advice.name))}</b>"
            remark = escape(advice.remark) + f" · <i>{advice.gaps:,} gaps</i>" * bool(advice.gaps)
            cells += [use, log, widgets.HTML(name), widgets.HTML(remark)]
        layout = {"grid_template_columns": "4.5em 4.5em fit-content(30em) 1fr", "grid_gap": "0 1em"}
        super().__init__(cells, layout=layout)

    def chosen(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The columns to use, and those of them to log."""
        used = tuple(name for name, box in self.uses.items() if box.value)
        return used, tuple(name for name in used if self.logs[name].value)


def text_box(label: str, value: str, hint: str) -> widgets.Text:
    """A line to type in."""
    return widgets.Text(value, description=label, placeholder=hint, style=WHOLE_LABEL)


def button(label: str, action: Any) -> widgets.Button:
    """A button that calls `action`."""
    control = widgets.Button(description=label, button_style="primary", layout={"width": "9em"})
    control.on_click(action)
    return control


def bar(*controls: widgets.Widget) -> widgets.HBox:
    """Controls side by side."""
    return widgets.HBox(controls, layout={"flex_flow": "row wrap", "grid_gap": "4px 14px"})


def step(title: str, *parts: widgets.Widget) -> widgets.VBox:
    """Parts under a heading."""
    heading = f'<h3 style="margin:.8em 0 .2em;border-bottom:1px solid #8886">{title}</h3>'
    return widgets.VBox([widgets.HTML(heading), *parts])
