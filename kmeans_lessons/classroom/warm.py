"""Imported once, by the process that every student's is forked from, so that no student pays
for loading a library or for compiling. Nothing here may load an answer or start a thread."""

import gc
from contextlib import suppress
from importlib import import_module

import numpy as np
from numba.core.caching import Cache

from .. import compiled, estimators, fit, scores
from .kernel import quiet_shell
from .sandbox import SYSTEM, require_isolation

for library in "matplotlib.pyplot sklearn.cluster sklearn.decomposition sklearn.pipeline".split():  # noqa: SIM905
    import_module(library)
for part in "data", "display":
    import_module(f"..{part}", __package__)
quiet_shell()
with suppress(ValueError):
    require_isolation()  # which loads its libraries

X = np.random.default_rng(0).random((30, 2))
scores.silhouette(X, fit.kmeans(X, 2, n_init=1).labels)
estimators.KMeans(2, n_init=1).fit(X).predict(X)

# A student's process may read Numba's cache, and keeps to itself whatever else it compiles.
SYSTEM.append(str(compiled.transfer.stats.cache_path))
Cache.save_overload = lambda *_: None  # type: ignore[method-assign]
gc.freeze()  # or each fork's first collection would copy all of the memory that it shares
