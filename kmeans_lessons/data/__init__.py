"""The course's data sets, and the reader for a learner's own file."""

from .bundled import (
    glosses,
    house_votes,
    old_faithful,
    penguins,
    photo,
    purchases,
    shuttle,
    well_logs,
    well_tops,
)
from .reading import read_table

__all__ = [
    "glosses",
    "house_votes",
    "old_faithful",
    "penguins",
    "photo",
    "purchases",
    "read_table",
    "shuttle",
    "well_logs",
    "well_tops",
]
