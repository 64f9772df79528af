"""Watch a learner's function as it runs, for endless loops and for borrowed answers."""

import sys
from collections.abc import Callable
from dis import get_instructions, opmap
from fnmatch import fnmatchcase
from functools import cache
from inspect import isfunction, ismodule, unwrap
from time import thread_time
from traceback import walk_stack
from types import FrameType
from typing import Any

LONGEST_LINE = 0.05  # seconds charged for one line, so that an import or a compiler is forgiven
JUMP_TO_ITSELF = bytes([opmap["JUMP_BACKWARD"], 1])  # `while True: pass` never starts a new line


class Stopped(BaseException):
    """Carries a problem's name and its detail past any `except Exception` of the learner's."""


class Watch:
    """Calls `function`, stopping it after `seconds` of CPU time or at a forbidden call."""

    def __init__(self, function: Callable, forbidden: tuple[str, ...], seconds: float) -> None:
        self.function, self.forbidden, self.seconds = function, forbidden, seconds
        self.home = getattr(unwrap(function), "__globals__", {})
        self.strays = _strays(function, self.home)

    def call(self, arguments: tuple, then: Callable[[Any], Any]) -> Any:
        """Give the result to `then` while still watching: a generator has not run yet."""
        self.spent, self.clock = 0.0, thread_time()
        debugger = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            return then(self.function(*arguments))
        finally:
            sys.settrace(debugger)

    def is_learners(self, frame: FrameType) -> bool:
        """Whether the learner wrote this code, and not a library."""
        module = frame.f_globals.get("__name__")
        is_home = module == "__main__" or frame.f_globals is self.home
        return is_home and not _matches(module, frame.f_code.co_qualname, self.forbidden)

    def _on_call(self, frame: FrameType, _event: str, _: Any) -> Callable | None:
        module, function = frame.f_globals.get("__name__"), frame.f_code.co_qualname
        if _matches(module, function, self.forbidden) and not _is_importing(frame):
            raise Stopped("borrowed answer", f"It calls {module}.{function}.")
        if not self.is_learners(frame):
            return None
        frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
        return self._on_line

    def _on_line(self, _frame: FrameType, _event: str, _: Any) -> Callable:
        before, self.clock = self.clock, thread_time()
        self.spent += min(self.clock - before, LONGEST_LINE)
        if self.spent > self.seconds:
            raise Stopped("endless loop", f"Stopped after {self.seconds:g} seconds.")
        return self._on_line


def _strays(function: Callable, home: dict[str, Any]) -> list[str]:
    """The notebook's variables that a function reads, often in mistake for its own."""
    steps = get_instructions(function) if isfunction(function) else ()
    names = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"} & home.keys()
    return sorted(name for name in names if not (callable(home[name]) or ismodule(home[name])))


@cache
def _matches(module: str, function: str, patterns: tuple[str, ...]) -> bool:
    """A pattern names a function, or a class or module with all that is inside it."""
    name = f"{module}.{function}."
    return "__getattr__" not in name and any(fnmatchcase(name, f"{p}.*") for p in patterns)


def _is_importing(frame: FrameType) -> bool:
    """Importing a module runs some of its code, and borrows nothing."""
    return any(f.f_code.co_name == "_find_and_load" for f, _ in walk_stack(frame))
