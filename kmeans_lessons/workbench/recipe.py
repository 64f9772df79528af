"""The learner's choices, as a pipeline and as the code that builds the same pipeline."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from ..data.layout import unique_names
from ..estimators import KMeans, KMedians, KROMDClustering, Winsorizer

SCALINGS = {
    "standardise": StandardScaler,
    "median and IQR": RobustScaler,
    "0 to 1": MinMaxScaler,
    "none": None,
}
METHODS = {"k-means": KMeans, "k-medians": KMedians, "KROMD": KROMDClustering}
FENCES = ["none", "iqr", "zscore", "percentile"]
SEED = 0
MEDIAN_ROWS = 20_000  # k-medians sorts at every update, so it is fitted to a sample this large

Step = tuple[type, dict[str, Any]]  # a class and its arguments


@dataclass(frozen=True)
class Recipe:
    """Take `columns`, log those in `logged`, winsorize, scale and cluster, in that order."""

    columns: tuple[str, ...]
    logged: tuple[str, ...] = ()
    winsorize: str = "none"
    scaling: str = "standardise"
    method: str = "k-means"

    def complete(self, table: pd.DataFrame) -> np.ndarray:
        """For each row, whether it has a number in every chosen column."""
        return np.isfinite(table[list(self.columns)].to_numpy(float)).all(axis=1)

    def features(self, table: pd.DataFrame) -> pd.DataFrame:
        """The chosen columns of the complete rows, with logs taken."""
        X = table.loc[self.complete(table), list(self.columns)].astype(float)
        for name in self.logged:
            X[name] = logarithm(table[name])(X[name])
        return X

    def steps(self, k: int) -> list[Step]:
        """What goes into the pipeline."""
        scaler = SCALINGS[self.scaling]
        steps: list[Step] = []
        if self.winsorize != "none":
            steps.append((Winsorizer, {"method": self.winsorize}))
        if scaler:
            steps.append((scaler, {}))
        return [*steps, (METHODS[self.method], {"n_clusters": k, "random_state": SEED})]

    def pipeline(self, k: int) -> Pipeline:
        """The pipeline, not yet fitted."""
        return make_pipeline(*(kind(**arguments) for kind, arguments in self.steps(k)))

    def samples(self, n_rows: int) -> bool:
        """Whether the pipeline is fitted to a sample, and then labels every row."""
        return self.method == "k-medians" and n_rows > MEDIAN_ROWS

    def labels(self, X: pd.DataFrame, k: int) -> np.ndarray:
        """The cluster of each row of the features."""
        if self.samples(len(X)):
            return self.pipeline(k).fit(X.sample(MEDIAN_ROWS, random_state=SEED)).predict(X)
        return self.pipeline(k).fit_predict(X)

    def code(self, table: pd.DataFrame, k: int, loading: str) -> str:
        """Python that gives the same labels. `loading` makes the table; names go through repr."""
        steps, fit = self.steps(k), "fit_predict(X)"
        if self.samples(self.complete(table).sum()):
            fit = f"fit(X.sample({MEDIAN_ROWS}, random_state={SEED})).predict(X)"
        ours = sorted(kind.__name__ for kind, _ in steps if kind not in SCALINGS.values())
        theirs = [kind.__name__ for kind, _ in steps if kind in SCALINGS.values()]
        calls = ", ".join(call(kind.__name__, **arguments) for kind, arguments in steps)
        lines = [
            "import numpy as np",
            "from sklearn.pipeline import make_pipeline",
            *(f"from sklearn.preprocessing import {name}" for name in theirs),
            "from kmeans_lessons import data",
            f"from kmeans_lessons.estimators import {', '.join(ours)}",
            "",
            f"table = {loading}",
            f"X = table[{list(self.columns)!r}].astype(float)",
            "complete = np.isfinite(X).all(axis=1)",
            "X = X[complete].copy()",
            *(f"X[{n!r}] = np.{logarithm(table[n]).__name__}(X[{n!r}])" for n in self.logged),
            f"model = make_pipeline({calls})",
            f"table.loc[complete, {cluster_column(table)!r}] = model.{fit}",
        ]
        return "\n".join(lines)


def logarithm(column: pd.Series) -> np.ufunc:
    """log; or log(1 + x) if there are zeros; or arcsinh, a log with a sign, for negatives."""
    lowest = column.min()
    return np.log if lowest > 0 else np.log1p if lowest == 0 else np.arcsinh


def cluster_column(table: pd.DataFrame) -> str:
    """A name for the labels that the table does not have already."""
    return unique_names([*table.columns, "cluster"])[-1]


def call(function: str, *values: object, **options: object) -> str:
    """A function call, written out."""
    arguments = [*map(repr, values), *(f"{name}={value!r}" for name, value in options.items())]
    return f"{function}({', '.join(arguments)})"
