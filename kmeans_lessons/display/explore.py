"""Controls above a picture that is redrawn when they move."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import ipywidgets as widgets

from .picture import UNDER_A_STILL, Picture, styled

WHOLE_LABEL = {"description_width": "initial"}


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> widgets.Widget:
    """A slider of whole numbers, or of decimals if `step` is a float."""
    kind = widgets.FloatSlider if isinstance(step, float) else widgets.IntSlider
    return kind(value, min=low, max=high, step=step, **_slider_look(label))


def stops(label: str, options: list[int], value: int) -> widgets.SelectionSlider:
    """A slider that stops only at these values, such as 1, 10 and 100."""
    return widgets.SelectionSlider(options=options, value=value, **_slider_look(label))


def _slider_look(label: str) -> dict[str, Any]:
    layout = {"width": f"{17 + len(label) / 2}em"}
    return {"description": label, "style": WHOLE_LABEL, "layout": layout}


def choice(label: str, options: Iterable[Any], value: Any = None) -> widgets.Dropdown:
    """A menu, which starts at its first option unless told otherwise."""
    menu = widgets.Dropdown(
        options=options, description=label, style=WHOLE_LABEL, layout={"width": "auto"}
    )
    if value is not None:
        menu.value = value
    return menu


def switch(label: str, value: bool = False) -> widgets.Checkbox:
    """A tick box."""
    return widgets.Checkbox(value, description=label, indent=False, layout={"width": "auto"})


def control_bar(
    controls: Iterable[widgets.Widget], moved: Callable[[Any], None], status: widgets.HTML
) -> widgets.HBox:
    """The controls in a row that wraps, then the status. Each calls `moved` when it changes."""
    controls, status.layout.max_width = list(controls), "100%"  # so that a long error wraps
    for control in controls:
        control.observe(moved, "value")
        control.layout.margin = "2px 18px 2px 0"
    return widgets.HBox([*controls, status], layout={"flex_flow": "row wrap"})


def alert(error: str) -> str:
    """An error as HTML, or nothing if there is none."""
    return error and f'<b role="alert" style="color:var(--jp-error-color1)">{escape(error)}</b>'


class Explorer(widgets.VBox):
    """Shows `draw(**values of the controls)`. With no kernel, the first picture stands in."""

    def __init__(self, draw: Callable[..., Picture], **controls: widgets.Widget) -> None:
        self.draw, self.controls = styled(draw), controls
        self.picture, self.error = self.draw(**self.values()), ""
        self.image = widgets.HTML(self.picture.html)
        self.status = widgets.HTML(layout={"min_width": "5em"})
        super().__init__([control_bar(controls.values(), self.redraw, self.status), self.image])

    def values(self) -> dict[str, Any]:
        """Where each control stands."""
        return {name: control.value for name, control in self.controls.items()}

    def redraw(self, _change: object = None) -> None:
        """Draw again. An error is shown here, since Jupyter would send it to a hidden log."""
        self.status.value = '<span role="status">Working…</span>'
        try:
            self.picture, self.error = self.draw(**self.values()), ""
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}"
        self.image.value = self.picture.html
        self.status.value = alert(self.error)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still, metadata = self.picture._repr_mimebundle_()
        still["text/html"] += UNDER_A_STILL
        return super()._repr_mimebundle_(**options) | still, metadata
