"""All that a set's file needs to define its exercises. See docs/exercises.md."""

from .exercise import Project, Value, Written, within
from .functions import ANY_KMEANS, Function
from .odds import RandomFunction
from .plain import close, same_clusters, same_rows
from .verdict import Mistake

__all__ = [
    "ANY_KMEANS",
    "Function",
    "Mistake",
    "Project",
    "RandomFunction",
    "Value",
    "Written",
    "close",
    "same_clusters",
    "same_rows",
    "within",
]
