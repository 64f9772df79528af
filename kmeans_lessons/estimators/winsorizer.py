"""`winsorize` as a scikit-learn transformer."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags

from ..inputs import Floats
from ..outliers import fences
from .base import read


class Winsorizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Learn each column's fences in `fit`, and clip any later rows to those same fences."""

    def __init__(self, method: str = "iqr", *, limit: float | None = None) -> None:
        self.method = method
        self.limit = limit

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Find `lower_`, `upper_`, and which columns are `left_alone_`. `y` is ignored."""
        points = read(self, X, fitting=True, allow_nan=True)
        fence = fences(X if hasattr(X, "columns") else points, self.method, self.limit)
        self.lower_, self.upper_, self.left_alone_ = fence.lower, fence.upper, fence.left_alone
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Move each value beyond a fence onto the fence. NaN stays."""
        return read(self, X, fitting=False, allow_nan=True).clip(self.lower_, self.upper_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
