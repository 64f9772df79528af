"""KROMD clustering beside its peers: accuracy, noise, a sparse cluster, memory and choosing k.

    python benchmarks/shapes.py [FOLDER] [--only shapes noise sparse memory k]

FOLDER holds labelled sets as CSV files with a header, the label last, and 0 for noise (fitted but
not scored). Needs `pip install genieclust`; the memory figure needs Linux.
"""

import argparse
import resource
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from genieclust import Genie
from sklearn.cluster import HDBSCAN, SpectralClustering
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import kmeans_lessons as kl
from kmeans_lessons.estimators import KMeans, KROMDClustering, Winsorizer
from kmeans_lessons.rank_order import log_kromd_of

Labelled = tuple[str, np.ndarray, np.ndarray]


class NoRanks(KROMDClustering):
    """The same method with every rank sum set to 2, which leaves only the kernel."""

    def fit(self, X: np.ndarray, y: None = None) -> KROMDClustering:
        with patch("kmeans_lessons.graph.log_kromd_of", lambda _, *rest: log_kromd_of(2, *rest)):
            return super().fit(X)


SEEDS = range(1000, 1010)  # none of these was used while the method was being designed
METHODS: dict[str, Callable] = {
    "KROMD": lambda k: KROMDClustering(k, random_state=0),
    "no damping": lambda k: KROMDClustering(k, damping=0, random_state=0),
    "no ranks": lambda k: NoRanks(k, random_state=0),
    "Genie": lambda k: Genie(k),
    "spectral": lambda k: SpectralClustering(k, affinity="nearest_neighbors", random_state=0),
    "HDBSCAN": lambda k: HDBSCAN(copy=True),
    "k-means": lambda k: KMeans(k, random_state=0),
}


def read_sets(folder: Path) -> Iterator[Labelled]:
    for path in sorted(folder.glob("*.csv")):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        yield path.stem, table[:, :-1], table[:, -1].astype(int)


def noisy_sets(seed: int) -> Iterator[Labelled]:
    """800 points in a shape and 200 scattered uniformly over its box."""
    blobs, labels = make_blobs(800, centers=[[-9, -5.5], [-4.5, 0], [2, 0.5]], random_state=seed)
    shapes = {
        "moons": make_moons(800, noise=0.06, random_state=seed),
        "circles": make_circles(800, noise=0.05, factor=0.5, random_state=seed),
        "stretched": (blobs @ [[0.6, -0.6], [-0.4, 0.8]], labels),
    }
    for name, (X, y) in shapes.items():
        noise = np.random.default_rng(seed).uniform(X.min(axis=0), X.max(axis=0), (200, 2))
        yield name, np.vstack([X, noise]), np.append(y + 1, [0] * 200)


def count_clusters(y: np.ndarray) -> int:
    return len(set(y) - {0})


def accuracy(sets: list[Labelled]) -> pd.DataFrame:
    """Each method's ARI on each set, given the true k."""

    def score(method: Callable, X: np.ndarray, y: np.ndarray) -> float:
        return adjusted_rand_score(y[y > 0], method(count_clusters(y)).fit_predict(X)[y > 0])

    rows = [{name: score(method, X, y) for name, method in METHODS.items()} for _, X, y in sets]
    return pd.DataFrame(rows, index=[name for name, _, _ in sets])


def shapes(sets: list[Labelled]) -> pd.DataFrame:
    """ARI on the folder's sets. The design saw the 1st, 3rd, 5th... and none of the others."""
    table = accuracy(sets)
    parts = {"development half": table[::2], "held-out half": table[1::2], "all": table}
    means = pd.DataFrame({f"MEAN, {name}": part.mean() for name, part in parts.items()})
    return pd.concat([table, means.T])


def noise() -> pd.DataFrame:
    """Mean ARI with 20% uniform noise, ten draws of each shape."""
    table = accuracy([labelled for seed in SEEDS for labelled in noisy_sets(seed)])
    return pd.concat([table.groupby(level=0).mean(), table.mean().to_frame("MEAN").T])


def sparse() -> pd.Series:
    """In how many of ten draws a distant sparse 30 beside two of 500 is one cluster on its own."""
    kept = pd.Series(0, index=list(METHODS))
    for seed in SEEDS:
        centers = [[0, 0], [7, 0], [4, 25]]
        X, y = make_blobs([500, 500, 30], centers=centers, cluster_std=[1, 1, 3], random_state=seed)
        for name, method in METHODS.items():
            labels = method(3).fit_predict(X)
            kept[name] += any(np.array_equal(labels == j, y == 2) for j in set(labels) - {-1})
    return kept


def peak_megabytes(columns: int) -> int:
    X, _ = make_blobs(100_000, columns, centers=8, cluster_std=4, random_state=0)
    KROMDClustering(8, random_state=0).fit(X).predict(X)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def memory() -> pd.Series:
    """Peak MB of a whole fresh process that fits and predicts 100,000 rows."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        return pd.Series({f"{d} columns": pool.submit(peak_megabytes, d).result() for d in (2, 13)})


def ways_to_choose(X: np.ndarray) -> dict[str, int]:
    """The paper's pipeline, with EGS placed in three different ways."""
    Z = make_pipeline(Winsorizer(), StandardScaler()).fit_transform(X)
    quick = {"n_references": 10, "random_state": 0, "progress": iter}
    sphere = kl.spherical_embedding(Z, 4, random_state=0)
    return {
        "on one embedding": kl.enhanced_gap_statistic(sphere, n_init=3, **quick).k,
        "before embedding": kl.enhanced_gap_statistic(Z, n_init=3, **quick).k,
        "kromd_gap": kl.EnhancedGap(kl.kromd_gap(Z, **quick)).k,
    }


def choosing(sets: list[Labelled]) -> pd.DataFrame:
    """How often the pipeline finds the true k, searching up to 10."""
    rng = np.random.default_rng(SEEDS[0])
    blank = [draw(size=(400, d)) for draw in (rng.uniform, rng.normal) for d in (2, 3, 5)]
    groups = {
        "held-out half, k <= 10": [one for one in sets[1::2] if count_clusters(one[2]) <= 10],
        "20% noise": [one for seed in SEEDS[:3] for one in noisy_sets(seed)],
        "no clusters": [("", X, np.ones(len(X))) for X in blank],
    }
    rows = [
        {"group": name, "sets": 1}
        | {way: k == count_clusters(y) for way, k in ways_to_choose(X).items()}
        for name, group in groups.items()
        for _, X, y in group
    ]
    return pd.DataFrame(rows).groupby("group").sum()


def main() -> None:
    parts = ["shapes", "noise", "sparse", "memory", "k"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    sets = list(read_sets(options.folder)) if options.folder else []
    if options.folder and not sets:
        parser.error(f"there are no CSV files in {options.folder}")
    warnings.filterwarnings("ignore", "Graph is not fully connected")
    for name, measure in zip(parts, [shapes, noise, sparse, memory, choosing], strict=True):
        if name in options.only and (sets or name != "shapes"):
            table = measure(sets) if name in ("shapes", "k") else measure()
            print(f"{measure.__doc__}\n{table.round(3).to_string()}\n", flush=True)


if __name__ == "__main__":
    main()
