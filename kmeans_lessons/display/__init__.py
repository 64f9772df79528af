"""Pictures and widgets for notebooks."""

from . import samples
from .challenge import challenge
from .explore import Explorer, choice, slider, switch
from .player import player
from .playground import playground
from .plots import plot_clusters
from .source import show_source

__all__ = [
    "Explorer",
    "challenge",
    "choice",
    "player",
    "playground",
    "plot_clusters",
    "samples",
    "show_source",
    "slider",
    "switch",
]
