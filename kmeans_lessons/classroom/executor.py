"""Run one notebook and try its answers. What kills the process costs only its own cell."""

from pathlib import Path
from typing import Self

from ..practice.running import Trial
from .session import Crashed, Limits, Session, Stopped

MOST_RESTARTS = 5  # while running cells
LONG_CELLS = 6  # a notebook has time for this many cells that reach the limit
ANSWER_CELLS = 3  # an answer is tried on many inputs, so it has as long as this many cells


class Executor:
    """A notebook that has been run. After a crash it is run again, without the cell to blame."""

    def __init__(
        self, code: dict[int, str], ids: list[str], limits: Limits, private: list[Path]
    ) -> None:
        self.code, self.ids, self.limits, self.private = dict(code), ids, limits, private
        self.session: Session | None = None
        self.errors: dict[int, str] = {}  # by cell number
        self.stopped: dict[int, str] = {}
        self.restarts, self.has_crashed = 0, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.session:
            self.session.close()
        self.session = None

    def run_answer(self, id: str, age: int, trial: Trial) -> str:
        """The untrusted report on an answer. Raises Stopped if it breaks a limit."""
        session = self._running()
        try:
            return session.ask(ANSWER_CELLS * self.limits.cpu_seconds, "run_answer", id, age, trial)
        except Stopped as reason:
            if self._is_forgiven(reason):
                return self.run_answer(id, age, trial)
            raise

    def _is_forgiven(self, reason: Stopped) -> bool:
        """End the session. A first crash is tried again, as the machine may have caused it."""
        self.__exit__()
        is_first_crash = isinstance(reason, Crashed) and not self.has_crashed
        self.has_crashed |= is_first_crash
        return is_first_crash

    def _running(self) -> Session:
        while not self.session:
            self.session = Session(self.ids, self.limits, self.private)
            self._run_cells(self.session)
        return self.session

    def _run_cells(self, session: Session) -> None:
        limit = self.limits.cpu_seconds
        for number, source in self.code.items():
            # With its time used up, a notebook can still define its remaining answers.
            seconds = limit if session.spent < LONG_CELLS * limit else limit / 20
            try:
                if session.spent > 2 * LONG_CELLS * limit:
                    raise Stopped("was not run, as the notebook had used up its time")
                error = session.ask(seconds, "run_cell", source)[:500]
            except Stopped as reason:
                if not self._is_forgiven(reason):
                    self.stopped[number] = str(reason)
                    self._leave_out(number, session.spent > 2 * LONG_CELLS * limit)
                return
            if session.was_interrupted:
                self.stopped[number] = f"was stopped after {seconds:g} seconds"
            elif error:
                self.errors[number] = error

    def _leave_out(self, number: int, is_out_of_time: bool) -> None:
        self.restarts += 1
        del self.code[number]
        if is_out_of_time or self.restarts >= MOST_RESTARTS:
            self.stopped[number] += "; no later cell was run"
            self.code = {n: source for n, source in self.code.items() if n < number}
        if self.restarts > MOST_RESTARTS:  # it fails in a new place each time
            self.code = {}
