"""From a learner's own file to explained clusters. Widgets stay in `panel` and `controls`."""

from .panel import Workbench

__all__ = ["Workbench"]
