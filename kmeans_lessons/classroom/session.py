"""The grader's side of a student's process: start it, ask it things, and hold it to its limits."""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from multiprocessing import forkserver
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from ..practice.running import LONGEST_REPORT
from .kernel import READY, serve

POLL = 0.02  # seconds between looks at the process
DISK, MOST_FILES, MOST_THREADS = 100_000_000, 1000, 64
INHERITED = ["PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "LD_LIBRARY_PATH", "XDG_CACHE_HOME"]
INHERITED += ["MPLCONFIGDIR", "NUMBA_CACHE_DIR", "LOCALAPPDATA", "TEMP", "WINDIR"]
THREAD_COUNTS = ["OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMBA_NUM", "VECLIB_MAXIMUM"]

cancelled = threading.Event()  # set to end every session at once


@dataclass(frozen=True)
class Limits:
    """What a submission may use: seconds for each cell or answer, and memory in all."""

    cpu_seconds: float = 10
    memory_mb: int = 2000
    isolated: bool = True

    def __post_init__(self) -> None:
        if not (0 < self.cpu_seconds < 1e6 and self.memory_mb > 0):
            raise ValueError("--cpu-seconds and --memory-mb must be more than zero.")


class Stopped(Exception):
    """The process can do no more. The message says why."""


class Crashed(Stopped):
    """The process ended by itself, or something outside ended it."""


@contextmanager
def students_environment() -> Iterator[None]:
    """Processes that start in here inherit none of the instructor's tokens or settings."""
    cancelled.clear()
    settings = {name: os.environ[name] for name in INHERITED if name in os.environ}
    settings |= {f"{name}_THREADS": "1" for name in THREAD_COUNTS}
    settings |= {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "PYTHONSAFEPATH": "1",  # import nothing from a working folder full of submissions
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        "JOBLIB_MULTIPROCESSING": "0",
        "TQDM_DISABLE": "1",
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the allowance
    }
    tempfile.gettempdir()  # settled now, while the instructor's TMPDIR is in view
    with patch.dict(os.environ, settings, clear=True):
        yield


def warm_context() -> Any:
    """How to start a student's process: forked from a warm one, where the platform can."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    forkserver.set_forkserver_preload([f"{__package__}.warm"])
    forkserver.ensure_running()
    return multiprocessing.get_context("forkserver")


class Session:
    """A fresh process in a scratch folder. Start it inside `students_environment`."""

    def __init__(self, ids: list[str], limits: Limits, private: list[Path]) -> None:
        context = warm_context()
        self.memory, self.spent, self.was_interrupted = limits.memory_mb * 10**6, 0.0, False
        self.isolated = limits.isolated
        self.scratch = Path(tempfile.mkdtemp(prefix="kmeans-submission-"))
        self.reader = ThreadPoolExecutor(1)
        self.pipe, far_end = context.Pipe()
        confinement = {"private": private, "memory": self.memory, "disk": DISK}
        arguments = far_end, ids, self.scratch, confinement if limits.isolated else None
        self.child = context.Process(target=serve, args=arguments, daemon=True)
        try:
            with far_end:
                self.child.start()
            self.process = psutil.Process(self.child.pid)
            if (greeting := self.pipe.recv_bytes().decode()) != READY:
                raise RuntimeError(f"The student's process could not start. {greeting}")
            self.libraries = self._memory_used()
        except BaseException:
            self.close()
            raise

    def ask(self, seconds: float, *request: Any) -> str:
        """Call a method of the kernel. It is interrupted after `seconds`, and ended soon after."""
        reply = self.reader.submit(self._exchange, request)
        self.was_interrupted, too_long = False, Stopped(f"was stopped after {seconds:g} seconds")
        with suppress(psutil.Error):  # it has just ended, or else the wait below is in vain
            for used in self._clock():
                is_done = bool(wait([reply], POLL).done)
                self._hold_to_limits(is_done)
                if is_done:
                    break
                if used > seconds + 1:
                    raise too_long
                if used > seconds and not self.was_interrupted and os.name == "posix":
                    self.was_interrupted = True
                    self.process.send_signal(signal.SIGINT)
        if cancelled.is_set():
            raise KeyboardInterrupt
        if (text := reply.result(timeout=60)) is None:
            raise too_long if self.was_interrupted else Crashed("crashed Python")
        return text

    def close(self) -> None:
        """End the process and all that it started, and remove its files."""
        if self.child.pid:
            with suppress(AttributeError, psutil.Error):
                for process in [*self.process.children(recursive=True), self.process]:
                    process.kill()
            self.child.kill()
            self.child.join()
        self.reader.shutdown()
        self.pipe.close()
        with suppress(RecursionError):
            shutil.rmtree(self.scratch, ignore_errors=True)

    def _exchange(self, request: tuple[Any, ...]) -> str | None:
        try:
            self.pipe.send(request)
            return self.pipe.recv_bytes(LONGEST_REPORT).decode(errors="replace")  # never a pickle
        except (EOFError, OSError):
            return None

    def _clock(self) -> Iterator[float]:
        """Seconds used so far: on the CPU or asleep, but not queueing on a busy machine."""
        used, before = 0.0, sum(self.process.cpu_times()[:2])
        while not cancelled.is_set():
            yield used
            now = sum(self.process.cpu_times()[:2])
            is_queueing = psutil.LINUX and self.process.status() in ("running", "disk-sleep")
            step = now - before or (0 if is_queueing else POLL)
            used, before, self.spent = used + step, now, self.spent + step

    def _memory_used(self) -> int:
        memory = self.process.memory_info()
        return memory.vms if self.isolated else memory.rss

    def _hold_to_limits(self, is_done: bool) -> None:
        """The sandbox enforces its own limit on memory, but some must be left for what follows."""
        share = (self._memory_used() - self.libraries) / self.memory
        if share > 0.9 and (is_done or not self.isolated):
            raise Stopped("used too much memory")
        if self.process.num_threads() > MOST_THREADS:
            raise Stopped("started too many threads")
        if self._is_over_disk_limit():
            raise Stopped("wrote too much")

    def _is_over_disk_limit(self) -> bool:
        if psutil.LINUX and hasattr(self.process, "io_counters"):  # counts deleted files too
            written = self.process.io_counters()
            if max(written.write_chars, written.write_bytes) > DISK:
                return True
        try:
            sizes = list(islice(_sizes(self.scratch), MOST_FILES + 1))
        except OSError:  # a folder that was made so that it cannot be counted
            return True
        return len(sizes) > MOST_FILES or sum(sizes) > DISK


def _sizes(folder: Path) -> Iterator[int]:
    """The size of everything in a folder that may be changing, and may be very deep."""
    folders = [str(folder)]
    while folders:
        with suppress(FileNotFoundError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
