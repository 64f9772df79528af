"""Follow a recipe: weigh the evidence about k, find the clusters, and test them."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..choosing import Choice, choose_k
from ..inputs import Floats, Labels, as_points
from ..progress import Progress
from ..stability import stability
from .recipe import MEDIAN_ROWS, SEED, Recipe, cluster_column

SAMPLE_ROWS = 5000  # enough to draw, and to test stability on
RESAMPLES = 10


@dataclass(frozen=True, eq=False)
class Clusters:
    """A label for each complete row, each cluster's stability, and what the reader should know."""

    labels: Labels
    stability: pd.Series
    notes: list[str]


class Analysis:
    """One table under one recipe."""

    def __init__(self, table: pd.DataFrame, recipe: Recipe) -> None:
        self.table, self.recipe = table, recipe
        if not recipe.columns:
            raise ValueError("Tick at least one column of numbers.")
        self.complete, self.X = recipe.complete(table), recipe.features(table)
        if len(self.X) < 3:
            raise ValueError(
                f"Only {len(self.X)} row(s) have a number in every ticked column, which is too "
                "few. Untick the columns with the most gaps."
            )
        if flat := self.X.columns[self.X.min() == self.X.max()].tolist():
            message = f"In the complete rows {flat} never change(s), and so can have no effect."
            warnings.warn(message, stacklevel=2)
        preparation = recipe.pipeline(k=2)[:-1]
        self.prepared: Floats = as_points(
            preparation.fit_transform(self.X) if len(preparation) else self.X
        )
        self.sample = np.sort(np.random.default_rng(SEED).permutation(len(self.X))[:SAMPLE_ROWS])

    def evidence(self, k_max: int = 10, progress: Progress = iter) -> Choice:
        """What `choose_k` makes of the prepared table."""
        return choose_k(self.prepared, k_max, random_state=SEED, progress=progress)

    def clusters(self, k: int, progress: Progress = iter) -> Clusters:
        """Label every complete row, then see which clusters come back from half of the rows."""
        labels, rows = self.recipe.labels(self.X, k), self.sample
        refit, scores, notes = self.recipe.pipeline(k).fit_predict, {}, self._sampling()
        with warnings.catch_warnings(action="ignore"):  # each would repeat the first fit's
            try:
                test = stability(self.X.iloc[rows], labels[rows], refit, RESAMPLES, SEED, progress)
                scores = dict(zip(test.clusters, test.by_cluster, strict=True))
            except ValueError:
                notes.append("Stability is untested: half of the rows are too few for this k.")
        return Clusters(labels, pd.Series(scores, dtype=float).reindex(np.unique(labels)), notes)

    def profile(self, labels: Labels, quantile: float = 0.5) -> pd.DataFrame:
        """A quantile of each column in each cluster, in the units of the file."""
        original = self.table.loc[self.complete, list(self.recipe.columns)].astype(float)
        return original.groupby(labels).quantile(quantile)

    def labelled(self, labels: Labels) -> pd.DataFrame:
        """The whole table with a cluster column, which is empty in a row with gaps."""
        column = pd.array([pd.NA] * len(self.table), dtype="Int64")
        column[self.complete] = labels
        table = self.table.copy()
        table[cluster_column(table)] = column
        return table

    def _sampling(self) -> list[str]:
        n_rows, notes = len(self.X), []
        landmarks = getattr(self.recipe.pipeline(k=2)[-1], "max_rows", n_rows)
        if self.recipe.samples(n_rows) or landmarks < n_rows:
            fitted = MEDIAN_ROWS if self.recipe.samples(n_rows) else landmarks
            notes.append(f"{self.recipe.method} is fitted to a sample of {fitted:,} rows.")
        if n_rows > SAMPLE_ROWS:
            notes.append(
                f"All {n_rows:,} complete rows are labelled and profiled. The scatter plot and "
                f"the stability test use a random {SAMPLE_ROWS:,} of them."
            )
        return notes
