"""The algorithms in scikit-learn's clothes, for pipelines. No algorithm lives here."""

from .kmeans import KMeans
from .kromd import KROMDClustering
from .variants import BisectingKMeans, KMedians, KModes, MiniBatchKMeans
from .winsorizer import Winsorizer

__all__ = [
    "BisectingKMeans",
    "KMeans",
    "KMedians",
    "KModes",
    "KROMDClustering",
    "MiniBatchKMeans",
    "Winsorizer",
]
