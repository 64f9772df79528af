"""Lesson 14's comparisons on wells whose rock types are known.

    python benchmarks/wells.py FILE [--label LITHOLOGY] [--well WELL] [--ignore DEPTH ...]

FILE has a row for each depth. Every other numeric column is used as a log.
"""

import argparse
import time
import warnings
from pathlib import Path

import pandas as pd
from sklearn.metrics import adjusted_rand_score

import kmeans_lessons as kl
from kmeans_lessons import study
from kmeans_lessons.data import read_table

SMALLEST_CLASS = 0.02  # a rock type counts towards the true k if it has this share of the rows


def score(logs: pd.DataFrame, rocks: pd.Series) -> dict[tuple[str, str], float]:
    """One well: each method's ARI when told the true k, and each criterion's k."""
    k = int((rocks.value_counts(normalize=True) >= SMALLEST_CLASS).sum())
    Z = study.prepare(logs)
    labels = {"not winsorized": study.plain(study.prepare(logs, clip=False), k)}
    seconds = {}
    for name, method in study.METHODS.items():
        began = time.perf_counter()
        labels[name] = method(Z, k)
        seconds["seconds", name] = time.perf_counter() - began
    pipeline_k = kl.kromd_gap(Z, n_references=5, max_rows=1000, random_state=0, progress=iter).k
    labels["whole pipeline"] = study.kromd(Z, pipeline_k)
    votes = {name: vote for name, (_, vote) in study.six_opinions(Z).items()}
    votes |= {"choose_k": kl.choose_k(Z, random_state=0).k, "whole pipeline": pipeline_k}
    return {
        ("well", "rows"): len(Z),
        ("well", "k"): k,
        **{("ARI", name): adjusted_rand_score(rocks, found) for name, found in labels.items()},
        **seconds,
        **{("k", name): vote for name, vote in votes.items()},
    }


def report(results: pd.DataFrame) -> None:
    """Print every well, then the summaries."""
    ari, votes, true_k = results["ARI"], results["k"], results["well", "k"]
    change = ari.sub(ari["plain k-means"], axis=0)
    methods = {"median ARI": ari.median(), "wells better than plain": (change > 0.01).sum()}
    methods["wells worse"] = (change < -0.01).sum()
    methods["median ms"] = 1000 * results["seconds"].median()
    misses = votes.sub(true_k, axis=0)
    criteria = {"exact": (misses == 0).sum(), "within 1": (misses.abs() <= 1).sum()}
    criteria["median k"] = votes.median()
    for table in [
        results["well"].join(ari),
        pd.DataFrame(methods, ari.columns),
        pd.DataFrame(criteria),
    ]:
        print(table.round(2).to_string(), end="\n\n")
    print(f"Median true k: {true_k.median():g}. Better and worse mean by more than 0.01.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--label", default="LITHOLOGY", help="the column of rock types")
    parser.add_argument("--well", default="WELL", help="the column of well names, if there is one")
    parser.add_argument("--ignore", nargs="*", default=["DEPTH", "DEPT", "CONFIDENCE"])
    args = parser.parse_args()

    table = read_table(args.file)
    if args.label not in table:
        parser.error(f"No column is called {args.label}. There are: {', '.join(table)}.")
    warnings.filterwarnings("ignore", "Column.* left alone")
    results = {}
    for name, well in table.groupby(args.well) if args.well in table else [(args.file.name, table)]:
        logs = well.drop(columns=[args.label, args.well, *args.ignore], errors="ignore")
        logs = logs.select_dtypes("number").dropna(axis=1, how="all")
        complete = logs.notna().all(axis=1) & well[args.label].notna()
        results[name] = score(logs[complete], well[args.label][complete])
    report(pd.DataFrame(results).T)


if __name__ == "__main__":
    main()
