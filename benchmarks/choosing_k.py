"""How often each way of choosing k finds the true k, on freshly drawn sets.

    python benchmarks/choosing_k.py [--seed 100] [--draws 2] [--data FOLDER]

FOLDER, if given, holds `gap/` (R's clusGap results and their inputs) and `shapes/`.
"""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group
from sklearn import datasets
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale
from tqdm import tqdm

from kmeans_lessons import data
from kmeans_lessons.choosing import choose_k
from kmeans_lessons.egs import READINGS, EnhancedGap
from kmeans_lessons.elbow import sweep
from kmeans_lessons.gap import gap_statistic, log_costs
from kmeans_lessons.inputs import Floats

N, K_MAX = 400, 12
MIXTURES = ["equal", "sizes", "outliers", "stretched"]
CONVEX = (
    "fcps_hepta fcps_twodiamonds graves_dense graves_line other_iris5 sipu_a1 "
    "wut_mk1 wut_mk3 wut_x2 wut_z1 wut_z3"
)
Case = tuple[dict, Floats]  # what is known about a set, and its points


def mixture(kind: str, d: int, k: int, apart: float, rng: np.random.Generator) -> Floats:
    """About N points in k clusters of standard deviation 1, the closest two `apart` apart."""
    centers = rng.normal(size=(k, d))
    centers *= apart / pdist(centers).min()
    shares = np.geomspace(1, 8 if kind == "sizes" else 1, k)
    clusters = []
    for center, size in zip(centers, np.round(N * shares / shares.sum()).astype(int), strict=True):
        points = rng.normal(size=(size, d))
        if kind == "stretched":
            points = points * np.geomspace(0.5, 2, d) @ ortho_group.rvs(d, random_state=rng)
        elif kind == "skewed":
            points = rng.gamma(2, np.sqrt(1 / 2), (size, d))
        elif kind == "heavy tails":
            points = rng.standard_t(4, (size, d)) / np.sqrt(2)
        elif kind == "boxes":
            points = rng.uniform(0, np.sqrt(12), (size, d))
        clusters.append(center + points)
    X = np.vstack(clusters)
    margin = np.ptp(X, axis=0) / 2
    strays = rng.uniform(X.min(axis=0) - margin, X.max(axis=0) + margin, (N // 50, d))
    return np.vstack([X, strays]) if kind == "outliers" else X


def gaussian_cases(rng: np.random.Generator) -> Iterator[Case]:
    """144 mixtures, and 24 sets with no clusters."""
    for kind, d, k, apart in product(MIXTURES, [2, 5, 10], [2, 3, 5, 8], [3, 4.5, 7]):
        yield {"kind": kind, "truth": k, "apart": apart}, mixture(kind, d, k, apart, rng)
    for draw, d, _ in product([rng.random, rng.standard_normal], [2, 5, 10], range(4)):
        yield {"kind": "no clusters", "truth": 1}, draw((N, d))


def other_cases(rng: np.random.Generator) -> Iterator[Case]:
    """Clusters that are not bell-shaped, and single crowds of the same shapes."""
    for kind, d in product(["skewed", "heavy tails", "boxes"], [2, 5, 10]):
        for k, apart in product([2, 3, 5, 8], [4.5, 7]):
            yield {"kind": kind, "truth": k}, mixture(kind, d, k, apart, rng)
    for d, _ in product([2, 5, 10], range(2)):
        for crowd in [rng.gamma(2, size=(N, d)), rng.standard_t(4, (N, d)), rng.random((N, d))]:
            yield {"kind": "no clusters", "truth": 1}, crowd @ rng.normal(size=(d, d))


def every_answer(X: Floats, k_max: int) -> dict:
    """The k that each method gives."""
    choice = choose_k(X, k_max, random_state=0, progress=iter)
    gap = gap_statistic(X, k_max, random_state=0, progress=iter)
    votes = choice.votes
    clustered = (gap.gap - 2 * gap.standard_error > gap.gap[0]).any()
    median = sorted([votes["silhouette"], votes["Calinski-Harabasz"], gap.k])[1]
    bics = [GaussianMixture(k, random_state=0).fit(X).bic(X) for k in range(1, k_max + 1)]
    return {
        "agree": choice.agree,
        "choose_k": choice.k,
        **{name: vote for name, vote in votes.items() if name != "gap"},
        "gap, PCA box": votes["gap"],
        "gap": gap.k,
        **{f"EGS, {reading}": EnhancedGap(gap, reading).k for reading in READINGS},
        "median of three": median if clustered else 1,
        "GaussianMixture": int(np.argmin(bics)) + 1,
    }


def report(title: str, cases: list[Case]) -> None:
    """Print the percentage of sets on which each method is exactly right."""
    known = pd.DataFrame([facts for facts, _ in cases])
    answers = pd.DataFrame([every_answer(X, K_MAX) for _, X in tqdm(cases, disable=None)])
    agree = answers.pop("agree")
    right = answers.eq(known.pop("truth"), axis=0) * 100
    groups = [right.groupby(known[column], sort=False).mean().T for column in known]
    table = pd.concat([right.mean().rename("all"), *groups], axis=1)
    table["says k_max"] = answers.eq(K_MAX).mean() * 100
    print(
        f"\n{title}: % exactly right on {len(cases)} sets\n{table.round().astype(int).to_string()}"
    )
    together, apart = right["choose_k"][agree].mean(), right["choose_k"][~agree].mean()
    print(f"The judges agree on {agree.mean():.0%} of the sets.")
    print(f"choose_k is right on {together:.0f}% of those, and {apart:.0f}% of the rest.")


def many_blobs(rng: np.random.Generator) -> None:
    """Fifteen clear blobs, with room to find them and without."""
    sets = [mixture("equal", d, 15, 7, rng) for d in [2, 5, 10] for _ in range(10)]
    found = sum(choose_k(X, 20, random_state=0).k == 15 for X in sets)
    by_gap = sum(gap_statistic(X, 20, random_state=0).k == 15 for X in sets)
    warned = sum(choose_k(X, 10, random_state=0).hit_k_max for X in sets)
    print(
        f"\n15 blobs, {len(sets)} sets. With k_max=20, choose_k finds {found} and the gap {by_gap}."
    )
    print(f"With k_max=10, choose_k says that it hit k_max on {warned}.")


def labelled_sets(folder: Path | None) -> None:
    """Every answer on real and published sets. Their classes need not be clusters."""
    sets = {
        "Old Faithful": (scale(data.old_faithful()), 2),
        "penguins": (scale(data.penguins().iloc[:, :4]), 3),
        "iris": (datasets.load_iris().data, 3),
        "wine": (scale(datasets.load_wine().data), 3),
        "breast cancer": (scale(datasets.load_breast_cancer().data), 2),
    }
    for name in CONVEX.split() if folder else []:
        table = pd.read_csv(f"{folder}/shapes/{name}.csv")
        sets[name] = table.drop(columns="label").to_numpy(), table["label"].max()
    rows = {
        name: {"classes": k} | every_answer(X, max(K_MAX, k + 5)) for name, (X, k) in sets.items()
    }
    table = pd.DataFrame(rows).T.drop(columns="agree")
    table.loc["matches"] = table.eq(table["classes"], axis=0).sum()
    print(f"\n{table.to_string()}")


def against_r(folder: Path) -> None:
    """The largest differences from cluster::clusGap, whose logW is log(WCSS / 2)."""
    print("\nLargest difference from R at B=500, k = 1 to 8")
    results = pd.read_csv(folder / "gap/r_clusgap.csv").query("`d.power` == 2")
    for (name, space), r in results.groupby(["data", "space"]):
        X = pd.read_csv(folder / f"gap/{name}.csv")
        reference = "box" if space == "original" else "pca"
        gap = gap_statistic(X, len(r), 500, reference, n_init=25, random_state=0, progress=iter)
        log_w = log_costs(sweep(X, len(r), n_init=1000, random_state=0)) - np.log(2)
        print(
            f"{name:8}{reference}  log W {np.abs(log_w - r['logW']).max():.1e}"
            f"  gap {np.abs(gap.gap - r['gap']).max():.3f}"
            f"  standard error {np.abs(gap.standard_error - r['SE.sim']).max():.3f}  k = {gap.k}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--draws", type=int, default=2, help="how many times to draw every set")
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    for title, cases in [("Gaussian mixtures", gaussian_cases), ("Other shapes", other_cases)]:
        report(title, [case for _ in range(options.draws) for case in cases(rng)])
    many_blobs(rng)
    labelled_sets(options.data)
    if options.data:
        against_r(options.data)
