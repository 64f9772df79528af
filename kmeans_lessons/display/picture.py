"""A finished figure with its alt text, which shows itself in a notebook."""

from base64 import b64encode
from collections.abc import Callable
from functools import wraps
from html import escape
from io import BytesIO
from typing import Any, ParamSpec

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .style import STYLE

Arguments = ParamSpec("Arguments")
PIXELS_AN_INCH = 90  # on the page
SHARPNESS = 1.5  # pixels drawn for each one on the page
UNDER_A_STILL = "<p><small><i>Run this cell to get its controls.</i></small></p>"


def figure(columns: int = 1, rows: int = 1, height: float = 3.8, **options: Any) -> Any:
    """A figure and its axes, as from `plt.subplots`, sized to fit a page and a slide."""
    width = options.pop("width", 6.4 if columns == 1 else 9.6)
    fig = Figure(figsize=(width, height), dpi=PIXELS_AN_INCH * SHARPNESS)
    return fig, fig.subplots(rows, columns, **options)


class Picture:
    """A figure, drawn once. A `photo` keeps all its colours; a chart needs only 256."""

    def __init__(self, figure: Figure, alt: str, photo: bool = False) -> None:
        canvas, file = FigureCanvasAgg(figure), BytesIO()
        canvas.draw()
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        if photo:
            image.save(file, "jpeg", quality=82)
        else:
            image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "png")
        self.alt, self.bytes = alt, file.getvalue()
        self.mime = "image/jpeg" if photo else "image/png"
        self.width = round(figure.get_figwidth() * PIXELS_AN_INCH)

    @property
    def base64(self) -> str:
        """The image file as text."""
        return b64encode(self.bytes).decode()

    @property
    def html(self) -> str:
        """An image tag. JupyterLab gives alt text to no other kind of output."""
        return (
            f'<img src="data:{self.mime};base64,{self.base64}" alt="{escape(self.alt)}" '
            f'width="{self.width}" style="max-width:100%;height:auto">'
        )

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data = {"text/plain": self.alt, self.mime: self.base64, "text/html": self.html}
        return data, {self.mime: {"alt": self.alt, "width": self.width}}

    def __repr__(self) -> str:
        return self.alt


def styled(draw: Callable[Arguments, Picture]) -> Callable[Arguments, Picture]:
    """Draw in the course's style, leaving the learner's own matplotlib settings alone."""

    @wraps(draw)
    def draw_in_style(*args: Arguments.args, **options: Arguments.kwargs) -> Picture:
        with matplotlib.style.context(STYLE, after_reset=True):
            return draw(*args, **options)

    return draw_in_style
