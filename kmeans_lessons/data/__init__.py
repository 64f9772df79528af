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
from .photos import read_photo
from .reading import read_table
from .transactions import read_purchases
from .wells import read_well

__all__ = [
    "glosses",
    "house_votes",
    "old_faithful",
    "penguins",
    "photo",
    "purchases",
    "read_photo",
    "read_purchases",
    "read_table",
    "read_well",
    "shuttle",
    "well_logs",
    "well_tops",
]
