"""The course's look. A cluster has a colour and a shape, so that colour is never the only cue."""

from typing import Any

from cycler import cycler

# Okabe and Ito's colour-blind-safe palette with a darker yellow, then three of Paul Tol's.
COLORS = [
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9",
    "#D55E00", "#B8A800", "#882255", "#44AA99", "#6655CC",
]  # fmt: skip
MARKERS = ["o", "s", "^", "D", "v", "P", "<", "h", ">"]
INK, GREY, PALE = "#222222", "#7A7A7A", "#DDDDDD"

STYLE: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.prop_cycle": cycler(color=COLORS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 12.5,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.w_pad": 0.07,
    "figure.facecolor": "white",  # a white card reads the same in every theme
    "font.size": 11.5,
    "legend.fontsize": 10.5,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "text.color": INK,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
}


def color(label: int) -> str:
    """The colour of a cluster. A negative label means noise, and is grey."""
    return GREY if label < 0 else COLORS[label % len(COLORS)]


def marker(label: int) -> str:
    """The shape of a cluster's points."""
    return "." if label < 0 else MARKERS[label % len(MARKERS)]


def literal(text: object) -> str:
    """Text for a plot that stays text, even between two dollar signs."""
    return str(text).replace("$", r"\$")
