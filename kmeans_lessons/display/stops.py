"""A slider for values that are not evenly spaced."""

import ipywidgets as widgets

from .explore import WHOLE_LABEL


def stops(label: str, options: list[int], value: int) -> widgets.SelectionSlider:
    """A slider that stops only at these values, such as 1, 10 and 100."""
    layout = {"width": f"{17 + len(label) / 2}em"}
    return widgets.SelectionSlider(
        options=options, value=value, description=label, style=WHOLE_LABEL, layout=layout
    )
