"""Pictures and widgets for notebooks."""

from .explore import Explorer, choice, slider, switch
from .plots import plot_clusters
from .source import show_source

__all__ = ["Explorer", "choice", "plot_clusters", "show_source", "slider", "switch"]
