"""Time each feature beside its peer, in one run, and check that their results agree.

    python benchmarks/speed.py                     every row
    python benchmarks/speed.py fit silhouette      only these groups (see --help)
    python benchmarks/speed.py fit --only photo    only the rows whose name holds a word
    python benchmarks/speed.py --held-out          other inputs, which the code was not tuned on

It needs `pip install kmodes faiss-cpu`. A time is the median of several calls after a warm-up,
and a ratio is the peer's time over ours. Set OMP_NUM_THREADS=1 to give everyone one core.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import numpy as np
from sklearn import cluster, datasets, decomposition, metrics, mixture
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_info

import kmeans_lessons as kl
from kmeans_lessons import data, estimators
from kmeans_lessons.inputs import Floats


@dataclass
class Race:
    """Our call, the peers' calls (the fastest counts), and a verdict on the two results."""

    name: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    target: float
    compare: Callable[[Any, Any], str]
    aside: Callable[[], str] | None = None


Races = Iterator[Race]

# ---------------------------------------------------------------- inputs


def blobs(n: int, d: int, groups: int, apart: float, seed: int = 0) -> Floats:
    """Overlapping bells of unit width, whose middles are typically `apart` from one another."""
    rng = np.random.default_rng(seed)
    middles = rng.normal(size=(groups, d)) * apart / np.sqrt(2 * d)
    return middles[rng.integers(groups, size=n)] + rng.normal(size=(n, d))


def pixels(name: str) -> Floats:
    return data.photo(name).reshape(-1, 3).astype(float)


def logs() -> Floats:
    return np.ascontiguousarray(scale(data.well_logs().drop(columns="depth_ft")))


def tables(held_out: bool) -> Iterator[tuple[str, Floats, int]]:
    """A name, X and k for each fit, smallest first."""
    if held_out:
        found = [
            ("penguins", scale(data.penguins().iloc[:, :4]), 3),
            ("well logs", logs(), 6),
            ("tumours", scale(datasets.load_breast_cancer().data), 12),
            ("flower photo", pixels("flower"), 32),
            ("uniform noise", np.random.default_rng(1).random((100_000, 8)), 20),
            ("blobs", blobs(30_000, 128, 60, 8, seed=1), 40),
        ]
    else:
        found = [
            ("blobs", blobs(300, 2, 4, 5), 4),
            ("blobs", blobs(2435, 13, 8, 5), 8),
            ("digits", datasets.load_digits().data, 10),
            ("china photo", pixels("china"), 16),
            ("blobs", blobs(200_000, 16, 32, 7), 32),
            ("blobs", blobs(20_000, 384, 50, 12), 50),
        ]
    for name, X, k in found:
        yield f"{name} {len(X):,}x{X.shape[1]} k={k}", np.ascontiguousarray(X), k


# ---------------------------------------------------------------- verdicts


def verdict(holds: Any, agreement: str) -> str:
    return agreement if holds else f"DIFFERENT (expected: {agreement})"


def same_labels(ours: Any, theirs: Any) -> str:
    same = np.array_equal(ours.labels_, theirs.labels_)
    return verdict(same and np.isclose(ours.inertia_, theirs.inertia_), "same labels and WCSS")


def cost_ratio(ours: list[Any], theirs: list[Any]) -> str:
    """Random starts differ between libraries, so compare the mean cost over several seeds."""
    costs = [
        np.mean([m.cost_ if hasattr(m, "cost_") else m.inertia_ for m in models])
        for models in (ours, theirs)
    ]
    return f"cost {costs[0] / costs[1]:.3f} of the peer's"


def fits(model: Callable[..., Any], X: Any, seeds: int, *args: Any, **options: Any) -> Callable:
    return lambda: [model(*args, **options, random_state=seed).fit(X) for seed in range(seeds)]


# ---------------------------------------------------------------- races


def fit(held_out: bool) -> Races:
    """KMeans.fit from the same centres to convergence."""
    for name, X, k in tables(held_out):
        # A nudge breaks the exact ties of whole-number data, which scikit-learn leaves to rounding.
        nudge = np.random.default_rng(0).normal(0, 1e-3, (k, X.shape[1]))
        start = kl.random_centers(X, k, random_state=0) + nudge
        settings = {"n_clusters": k, "init": start, "n_init": 1, "max_iter": 2000}
        ours = partial(estimators.KMeans(**settings).fit, X)
        peers = {
            algorithm: partial(cluster.KMeans(**settings, tol=0, algorithm=algorithm).fit, X)
            for algorithm in ("lloyd", "elkan")
        }
        aside = partial(faiss_fit, X, start, ours) if X.size > 500_000 else None
        yield Race(name, ours, peers, 2 if X.shape[1] <= 64 else 1, same_labels, aside)


def faiss_fit(X: Floats, start: Floats, ours: Callable[[], Any]) -> str:
    """faiss on every row, from the same start, for as many updates as we needed."""
    import faiss

    model, points = ours(), X.astype(np.float32)
    peer = faiss.Kmeans(X.shape[1], len(start), niter=model.n_iter_, max_points_per_centroid=len(X))
    seconds, _ = timed(lambda: peer.train(points, init_centroids=start.astype(np.float32)))
    cost = kl.wcss(X, kl.assign(X, peer.centroids), peer.centroids)
    return f"faiss (float32) {seconds * 1000:,.0f} ms, WCSS {cost / model.inertia_:.4f} of ours"


def default(held_out: bool) -> Races:
    """A default fit, with seeding and ten starts. scikit-learn keeps its early stop."""
    for name, X, k in tables(held_out):
        seeds = 1 if X.size > 500_000 else 5
        peers = {"scikit-learn": fits(cluster.KMeans, X, seeds, k, n_init=10)}
        yield Race(name, fits(estimators.KMeans, X, seeds, k), peers, 2, cost_ratio)


def silhouette(held_out: bool) -> Races:
    """One silhouette for each row."""
    tuned = [blobs(2435, 13, 8, 5), blobs(20_000, 8, 8, 5)]
    for X in [logs(), blobs(10_000, 30, 12, 6, seed=1)] if held_out else tuned:
        labels = kl.kmeans(X, 8, random_state=0).labels
        yield Race(
            f"{len(X):,}x{X.shape[1]}",
            partial(kl.silhouette, X, labels),
            {"scikit-learn": partial(metrics.silhouette_samples, X, labels)},
            4,
            lambda ours, theirs: verdict(np.allclose(ours, theirs, atol=1e-7), "same values"),
        )


def their_gap(X: Floats, n_references: int, reference_starts: int) -> tuple[Floats, list[Any]]:
    """The gap for k = 1 to 10 by scikit-learn's KMeans, and the fits to X."""

    def sweep(points: Floats, n_init: int) -> list[Any]:
        return [cluster.KMeans(k, n_init=n_init, random_state=0).fit(points) for k in range(1, 11)]

    rng, models = np.random.default_rng(0), sweep(X, 10)
    noise = (rng.uniform(X.min(axis=0), X.max(axis=0), X.shape) for _ in range(n_references))
    sweeps = [models, *(sweep(points, reference_starts) for points in noise)]
    log_costs = np.log([[model.inertia_ for model in row] for row in sweeps])
    return log_costs[1:].mean(axis=0) - log_costs[0], models


def their_evidence(X: Floats) -> Floats:
    """What choose_k works out: the gap in the PCA box, three scores, and three brief mixtures."""
    X = decomposition.PCA().fit_transform(X)
    gaps, models = their_gap(X, 10, 3)
    for model in models[1:]:
        metrics.silhouette_score(X, model.labels_)
        metrics.davies_bouldin_score(X, model.labels_)
        metrics.calinski_harabasz_score(X, model.labels_)
    for model, shape in product(models, ["spherical", "tied", "full"]):
        start = {"means_init": model.cluster_centers_, "init_params": "random_from_data"}
        bells = mixture.GaussianMixture(
            model.n_clusters, covariance_type=shape, max_iter=5, **start
        )
        bells.fit(X).bic(X)
    return gaps


def gap_difference(ours: Floats, theirs: Floats) -> str:
    largest = np.abs(ours - theirs).max()
    return verdict(largest < 0.05, f"gaps within {min(largest, 0.05):.3f}")


def gap(held_out: bool) -> Races:
    """gap_statistic and choose_k, beside the same sweeps on scikit-learn."""
    X = logs() if held_out else blobs(2435, 13, 8, 5)
    yield Race(
        f"gap_statistic {len(X):,}x{X.shape[1]}",
        lambda: kl.gap_statistic(X, random_state=0, progress=iter).gap,
        {"scikit-learn": lambda: their_gap(X, 20, 10)[0]},
        4,
        gap_difference,
    )
    yield Race(
        f"choose_k {len(X):,}x{X.shape[1]}",
        lambda: kl.choose_k(X, random_state=0, progress=iter).gap.gap,
        {"scikit-learn": partial(their_evidence, X)},
        4,
        gap_difference,
    )


def kromd(held_out: bool) -> Races:
    """KROMDClustering, beside spectral clustering on nearest neighbours."""
    moons = datasets.make_moons(30_000 if held_out else 50_000, noise=0.08, random_state=held_out)
    for X, k in [(logs(), 6) if held_out else (blobs(2435, 13, 8, 5), 8), (moons[0], 2)]:
        peer = cluster.SpectralClustering(k, affinity="nearest_neighbors", random_state=0)
        yield Race(
            f"{len(X):,}x{X.shape[1]} k={k}",
            partial(estimators.KROMDClustering(k, random_state=0).fit_predict, X),
            {"spectral": partial(peer.fit_predict, X)},
            2,
            lambda ours, theirs: (
                f"ARI {metrics.adjusted_rand_score(ours, theirs):.2f} between them"
            ),
        )


def modes(held_out: bool) -> Races:
    """KModes on strings, ten starts each. The peer is told "missing" as a word."""
    from kmodes.kmodes import KModes

    votes = data.house_votes().drop(columns="party").fillna("missing").to_numpy()
    shape = (3000, 25, 7, 9, 1) if held_out else (5000, 10, 5, 6)
    letters = np.array(list("abcde"))[np.digitize(blobs(*shape), [-1.5, -0.5, 0.5, 1.5])]
    for name, X, k in [("votes", votes, 4 if held_out else 2), ("letters", letters, shape[2])]:
        peers = {"kmodes": fits(KModes, X, 1, k, init="Huang", n_init=10)}
        name = f"{name} {len(X):,}x{X.shape[1]} k={k}"
        yield Race(name, fits(estimators.KModes, X, 1, k), peers, 5, cost_ratio)


def variant(kind: str, held_out: bool) -> Races:
    for name, X, k in tables(held_out):
        peers = {"scikit-learn": fits(getattr(cluster, kind), X, 3, k)}
        yield Race(name, fits(getattr(estimators, kind), X, 3, k), peers, 1, cost_ratio)


def minibatch(held_out: bool) -> Races:
    """MiniBatchKMeans, three seeds, each library with its defaults."""
    return variant("MiniBatchKMeans", held_out)


def bisecting(held_out: bool) -> Races:
    """BisectingKMeans, three seeds, each library with its defaults."""
    return variant("BisectingKMeans", held_out)


def predict(held_out: bool) -> Races:
    """KMeans.predict with the same centres."""
    for name, X, k in tables(held_out):
        ours = estimators.KMeans(k, n_init=1, random_state=0).fit(X[:5000])
        theirs = cluster.KMeans(k, n_init=1).fit(X[:5000])
        theirs.cluster_centers_ = ours.cluster_centers_
        yield Race(
            name,
            partial(ours.predict, X),
            {"scikit-learn": partial(theirs.predict, X)},
            1,
            lambda ours, theirs: verdict(np.array_equal(ours, theirs), "same labels"),
        )


# ---------------------------------------------------------------- measurements with no peer


def scaling() -> None:
    """Time and memory from 100,000 to 1,000,000 rows (16 columns, k=32, seeding, 20 updates)."""
    print("| Rows | ms | ns a row | Peak MB beyond X | Bytes a row |\n|---|---|---|---|---|")
    for n in (100_000, 300_000, 1_000_000):
        call = partial(kl.kmeans, blobs(n, 16, 32, 4), 32, n_init=1, max_iter=20, random_state=0)
        seconds, _ = timed(call)
        tracemalloc.start()
        call()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print_row(n, seconds * 1e3, seconds * 1e9 / n, peak / 1e6, peak / n)


def cold() -> None:
    """A new process's first kl.kmeans, imports included, with and without a compile cache."""
    script = "import kmeans_lessons as kl; kl.kmeans([[0, 1], [2, 3], [9, 9]], 2)"
    print("| Compile cache | ms |\n|---|---|")
    with tempfile.TemporaryDirectory() as cache:
        for state in ("empty", "warm"):
            began = time.perf_counter()
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", script], env=environment, check=True)
            print_row(state, (time.perf_counter() - began) * 1e3)


def player() -> None:
    """The player, from slider to paint in a real browser."""
    sys.stdout.flush()
    subprocess.run([sys.executable, Path(__file__).with_name("player.py")], check=True)


# ---------------------------------------------------------------- the command

RACES = [fit, default, silhouette, gap, kromd, modes, minibatch, bisecting, predict]
ALONE = [scaling, cold, player]
clock = time.perf_counter


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The median time of at least three calls, and the result. A very long call runs once."""
    time.sleep(0.2)  # let the last library's threads stop spinning
    seconds: list[float] = []
    while sum(seconds) < 0.5 or (len(seconds) < 4 and sum(seconds) < 8):
        began = clock()
        result = call()
        seconds.append(clock() - began)
    return median(seconds[1:] or seconds), result  # the first call is the warm-up


def print_row(*cells: Any) -> None:
    def text(cell: Any) -> str:
        return cell if isinstance(cell, str) else f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"

    print("|", " | ".join(map(text, cells)), "|", flush=True)


def run(races: Races, only: str) -> bool:
    """Print a table of races, and say whether all the results agreed."""
    print("| Input | Ours, ms | Peer | Peer, ms | Ratio | Target | Results |\n" + "|---" * 7 + "|")
    ratios, agreed = [], True
    for race in (race for race in races if only in race.name):
        seconds, ours = timed(race.ours)
        times = {peer: timed(call) for peer, call in race.peers.items()}
        peer = min(times, key=lambda name: times[name][0])
        ratios.append(times[peer][0] / seconds)
        results = race.compare(ours, times[peer][1]) + (f"; {race.aside()}" if race.aside else "")
        target = f"{race.target}" + ("" if ratios[-1] >= race.target else ", missed")
        print_row(race.name, seconds * 1e3, peer, times[peer][0] * 1e3, ratios[-1], target, results)
        agreed &= "DIFFERENT" not in results
    if len(ratios) > 1:
        print(f"\nGeometric mean of the ratios: {geometric_mean(ratios):.2f}")
    return agreed


def main() -> None:
    global clock
    groups = {group.__name__: group for group in [*RACES, *ALONE]}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("groups", nargs="*", help=" ".join(groups))
    parser.add_argument("--only", default="", metavar="WORD")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(groups):
        parser.error(f"no group is called {unknown.pop()!r}; choose from {', '.join(groups)}")
    clock = time.process_time if options.cpu else clock
    warnings.filterwarnings("ignore", "Labels were still|Graph is not fully|Best performing")

    print(platform.platform(), "with", os.cpu_count(), "cores")
    print(", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "scikit-learn")))
    blas = next(library for library in threadpool_info() if library["user_api"] == "blas")
    print(blas["internal_api"], blas.get("architecture"), "on", blas["num_threads"], "thread(s)")
    kl.silhouette([[0], [1], [5]], kl.kmeans([[0], [1], [5]], 2).labels)  # load the compiled code
    agreed = True
    for name in options.groups or groups:
        print(f"\n### {groups[name].__doc__}\n")
        if groups[name] in RACES:
            agreed &= run(groups[name](options.held_out), options.only)
        else:
            groups[name]()
    sys.exit(0 if agreed else "Some results differ from the peer's.")


if __name__ == "__main__":
    main()
