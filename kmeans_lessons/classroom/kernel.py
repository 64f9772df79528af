"""The student's process: it runs cells, and calls answers. It is never told what is right."""

import io
import os
import random
import signal
import sys
import tempfile
import traceback
import warnings
from collections import defaultdict
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .. import practice
from ..practice.running import Trial, run
from .sandbox import confine

READY = "ready"


class Shell(InteractiveShell):
    """IPython with nobody watching. A statement that fails does not cancel those after it,
    so a line that works only on the student's own computer costs no marks."""

    error = ""

    async def run_code(self, *args: Any, **kwargs: Any) -> bool:
        await super().run_code(*args, **kwargs)
        return False

    def showtraceback(self, *_args: Any, **_kwargs: Any) -> None:
        """Keep the cell's first error, unless it only says that an exercise is blank."""
        error = sys.exception()
        if self.error or error is None or isinstance(error, NotImplementedError):
            return
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_globals is self.user_global_ns]
        line = lines[0] if lines else getattr(error, "lineno", None)
        text = traceback.format_exception_only(error)[-1].strip()
        self.error = f"line {line}: {text}" if line else text

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, *_args: Any) -> None:
        """Shell commands, `%pip` among them, do nothing."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"


class Discard(io.TextIOBase):
    """Output that goes nowhere."""

    def write(self, text: str) -> int:
        return len(text)


class Kernel:
    """One notebook's variables, and every answer that it has offered for each exercise."""

    def __init__(self, ids: list[str]) -> None:
        self.shell = quiet_shell()
        self.named: dict[str, list[Any]] = {name: [] for name in ids}
        self.checked: dict[str, list[Any]] = defaultdict(list)
        vars(practice).update(check=self.check, hint=_nothing, progress=_nothing)

    def check(self, id: str, answer: Any = ..., *_args: Any, **_kwargs: Any) -> SimpleNamespace:
        """Stands in for `practice.check`, and notes an answer that may go by another name."""
        self.checked[id] = [answer]
        return SimpleNamespace(passed=True, message="")

    def run_cell(self, source: str) -> str:
        """Run a cell, and return its first error, if any."""
        self.shell.error = ""
        self.shell.run_cell(source, silent=True)
        for name, answers in self.named.items():
            answer = self.shell.user_ns.get(name, ...)
            is_imported = str(getattr(answer, "__module__", "")).startswith("kmeans_lessons")
            if answer is not ... and not (answers and (answer is answers[-1] or is_imported)):
                answers.append(answer)
        return self.shell.error[:500]

    def run_answer(self, name: str, age: int, trial: Trial) -> str:
        """Report on the newest answer if `age` is 0, the one before if 1; "" if there is none."""
        answers = [*self.checked[name], *self.named[name]] or [...]
        _fix_randomness()
        return run(answers[-1 - age], trial) if age < len(answers) else ""


@cache
def quiet_shell() -> Shell:
    """The one shell of this process, which keeps no history and draws nothing."""
    config = Config({"HistoryManager": {"enabled": False}})
    with tempfile.TemporaryDirectory() as profile:  # and not the instructor's own
        shell = Shell.instance(config=config, ipython_dir=profile)
    vars(shell.display_formatter)["format"] = lambda *_args, **_kwargs: ({}, {})
    for magic in "timeit", "debug", "pdb", "pip", "conda":
        shell.register_magic_function(_nothing, "line_cell", magic)
    return shell


def serve(
    grader: Connection, ids: list[str], scratch: Path, confinement: dict[str, Any] | None
) -> None:
    """Settle in, then answer the grader's requests until it ends this process."""
    try:
        from . import warm  # noqa: F401  (the fork server has done this already, if there is one)

        kernel = Kernel(ids)
        _move_to(scratch, grader)
        if confinement:
            confine(scratch, **confinement)
            Path(np.__file__).read_bytes()  # if libraries are out of reach, no student is to blame
    except Exception as error:
        grader.send_bytes(f"{type(error).__name__}: {error}".encode())
        return
    grader.send_bytes(READY.encode())
    while True:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # an interruption that comes too late
        method, *arguments = grader.recv()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        grader.send_bytes(getattr(kernel, method)(*arguments).encode(errors="replace"))


def _move_to(scratch: Path, grader: Connection) -> None:
    """Leave the instructor's terminal, folder and open files behind."""
    os.chdir(scratch)
    tempfile.tempdir = str(scratch)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "IPYTHONDIR"], str(scratch)))
    sys.argv[:], sys.dont_write_bytecode = ["notebook"], True
    sys.path.append(str(scratch))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), Discard(), Discard()
    if os.name == "posix":
        os.setsid()
        os.closerange(3, grader.fileno())
        os.closerange(grader.fileno() + 1, 2**16)
    warnings.simplefilter("ignore")
    _fix_randomness()


def _fix_randomness() -> None:
    """Even a generator that was given no seed draws the same numbers in a regrade."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def _nothing(*_args: Any, **_kwargs: Any) -> None:
    pass
