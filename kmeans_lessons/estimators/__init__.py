"""The algorithms in scikit-learn's clothes, for pipelines. No algorithm lives here."""

from .kmeans import KMeans

__all__ = ["KMeans"]
