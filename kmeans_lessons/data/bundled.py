"""The course's real data sets. Their credits and licences are in `files/NOTICE.txt`."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

FILES = Path(__file__).with_name("files")


def old_faithful() -> pd.DataFrame:
    """272 eruptions of a geyser: how long each lasted, and the wait for the next."""
    return pd.read_csv(FILES / "old_faithful.csv.gz")


def penguins() -> pd.DataFrame:
    """342 Antarctic penguins: four measurements, then species, island and sex."""
    return pd.read_csv(FILES / "penguins.csv.gz")


def well_logs() -> pd.DataFrame:
    """Depth and eleven logs, read every half foot down 1,220 feet of a well in Texas."""
    return pd.read_csv(FILES / "well_logs.csv.gz")


def well_tops() -> pd.DataFrame:
    """The depths at which that well enters each of the four Wolfcamp formations."""
    return pd.read_csv(FILES / "well_tops.csv.gz")


def purchases() -> pd.DataFrame:
    """69,659 purchases by 23,570 customers of an online music shop, over 18 months."""
    return pd.read_csv(FILES / "purchases.csv.gz", parse_dates=["date"])


def house_votes() -> pd.DataFrame:
    """435 members of the 1984 US House: 16 votes (yes, no or missing), then their party."""
    return pd.read_csv(FILES / "house_votes.csv.gz")


def shuttle() -> pd.DataFrame:
    """58,000 records from a space shuttle: nine readings, then the state that it was in."""
    return pd.read_csv(FILES / "shuttle.csv.gz")


def glosses() -> pd.DataFrame:
    """3,000 dictionary definitions, 500 on each of six topics."""
    return pd.read_csv(FILES / "glosses.csv.gz", keep_default_na=False)


def photo(name: str = "china") -> NDArray[np.uint8]:
    """A photograph, "china" or "flower": 427 x 640 pixels of red, green and blue from 0 to 255."""
    from sklearn.datasets import load_sample_image  # slow to import, and only needed here

    if name not in ("china", "flower"):
        raise ValueError(f"The photographs are 'china' and 'flower', not {name!r}.")
    return load_sample_image(f"{name}.jpg").copy()
