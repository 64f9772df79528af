"""Use every core for jobs that are independent, such as restarts.

We take as many threads as NumPy's linear algebra may, so OMP_NUM_THREADS and threadpoolctl
limit both. No thread outlives its `with` block, which keeps a later fork safe.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial
from importlib import import_module
from typing import Any, NamedTuple

from threadpoolctl import ThreadpoolController

_this_thread = threading.local()


class Threads(NamedTuple):
    """A `map` that keeps the order of its items, and the number of threads behind it."""

    map: Callable[..., Iterator]
    number: int

    def split(self, job: Callable, *arguments: Any) -> list:
        """Call job(*arguments, n_parts, part) for each part. Waking a thread takes a while, so
        the caller does the first part itself."""
        others = self.map(partial(job, *arguments, self.number), range(1, self.number))
        return [job(*arguments, self.number, 0), *others]


ONE_THREAD = Threads(map, 1)


@cache
def _linear_algebra() -> ThreadpoolController:
    import_module("scipy.linalg")  # the library that Numba multiplies matrices with
    return ThreadpoolController().select(user_api="blas")


def serial_linear_algebra() -> AbstractContextManager:
    """Keep matrix routines on one thread, where their own threads would only get in the way."""
    return _linear_algebra().limit(limits=1)


def thread_count() -> int:
    """How many threads a job may use. One that already runs beside others gets no more."""
    if hasattr(_this_thread, "abandoned"):
        return 1
    limits = [library.num_threads for library in _linear_algebra().lib_controllers]
    return min(limits or [os.cpu_count() or 1])


@contextmanager
def side_by_side(worthwhile: bool = True) -> Iterator[Threads]:
    """Provide threads to share work among; or just this one, if more are not worthwhile."""
    count = thread_count() if worthwhile else 1
    if count == 1:
        yield ONE_THREAD
        return
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(count, "kmeans", setattr, (_this_thread, "abandoned", abandoned))
    with serial_linear_algebra():
        try:
            yield Threads(pool.map, count)
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)


def stop_if_abandoned() -> None:
    """Ctrl-C reaches only the main thread, so long loops call this to learn of it."""
    if hasattr(_this_thread, "abandoned") and _this_thread.abandoned.is_set():
        raise CancelledError
