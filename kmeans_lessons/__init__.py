"""k-means from scratch, written to be read. Start with `lloyd.py`."""

from .fit import Clustering, kmeans
from .lloyd import Step, assign, lloyd_steps, squared_distances, update, wcss
from .seeding import kmeans_plus_plus, random_centers

__all__ = [
    "Clustering",
    "Step",
    "assign",
    "kmeans",
    "kmeans_plus_plus",
    "lloyd_steps",
    "random_centers",
    "squared_distances",
    "update",
    "wcss",
]
