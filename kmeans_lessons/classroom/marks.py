"""Mark one student's files. All judging is done here, outside the student's process."""

import json
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from ..practice.exercise import Exercise
from ..practice.verdict import Verdict
from .assignment import Assignment, Cell, read_cells
from .executor import Executor
from .files import save
from .intake import Submission
from .sandbox import PACKAGE
from .session import Limits, Stopped

GRADED, REVIEW = "graded", "review"  # these have a score; the others never do
UNREADABLE, WRONG_ASSIGNMENT, GRADER_ERROR = "unreadable", "wrong assignment", "grader error"
MOST_NOTEBOOKS, MOST_ATTEMPTS = 5, 6


@dataclass
class Result:
    """What grading found in one file. `notes` are for a person to look into."""

    status: str
    file: str = ""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Marker:
    """Marks submissions to one assignment. With a `store`, a result is worked out only once."""

    assignment: Assignment
    seed: int
    limits: Limits
    private: list[Path]
    store: Path | None = None

    def __post_init__(self) -> None:
        course = b"".join(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
        settings = repr((self.seed, self.limits, self.assignment.cells)).encode()
        self.fingerprint = sha256(course + settings).digest()

    def mark(self, submission: Submission) -> Result:
        """The result of a student's best notebook. Nothing that goes wrong here stops a batch."""
        try:
            return self._best(submission)
        except Exception as error:
            return Result(GRADER_ERROR, notes=[f"{type(error).__name__}: {error}"[:500]])

    def _best(self, submission: Submission) -> Result:
        results, unreadable = [], []
        uploads = sorted(submission.uploads, key=lambda upload: upload.path.suffix != ".ipynb")
        for upload in uploads[:MOST_NOTEBOOKS]:
            try:
                cells = read_cells(upload.read())
            except ValueError as reason:
                unreadable.append(f"{upload.path.name} {reason}.")
            else:
                results.append(self._remembered(cells))
                results[-1].file = str(upload.path)
        if not results:
            return Result(UNREADABLE, str(uploads[0].path), notes=unreadable)
        best = max(reversed(results), key=self._merit)
        notebooks = sum(upload.path.suffix == ".ipynb" for upload in uploads)
        if (many := max(notebooks, len(results))) > 1:
            name = Path(best.file).name
            best.notes.append(f"There are {many} notebooks; {name} scored best, and counts.")
        if best.status == GRADED and best.notes:
            best.status = REVIEW
        return best

    def _merit(self, result: Result) -> tuple[int, bool, int]:
        score = sum(self.assignment.points[id] for id, v in result.verdicts.items() if v.passed)
        return score, result.status == GRADED, sum(map(bool, result.written.values()))

    def _remembered(self, cells: list[Cell]) -> Result:
        if not self.store:
            return self._result(cells)
        path = self.store / f"{sha256(self.fingerprint + repr(cells).encode()).hexdigest()}.json"
        if not path.exists():
            save(path, json.dumps(asdict(self._result(cells))))
        result = json.loads(path.read_bytes())
        verdicts = {id: Verdict(**verdict) for id, verdict in result["verdicts"].items()}
        return Result(**result | {"verdicts": verdicts})

    def _result(self, cells: list[Cell]) -> Result:
        result = Result(GRADED, written=self.assignment.written_answers(cells))
        likeness = self.assignment.likeness(cells)
        if likeness != 0:
            self._run(cells, result)
        if not likeness and not any(verdict.attempted for verdict in result.verdicts.values()):
            note = f"The notebook holds none of the exercises of set {self.assignment.number}."
            return Result(WRONG_ASSIGNMENT, notes=[note])
        if not likeness:
            result.notes.append("This is not the notebook that was handed out.")
        elif lost := [e.id for e in self.assignment.written if e.id not in result.written]:
            result.notes.append(f"The cells for {', '.join(lost)} are missing from the notebook.")
        return result

    def _run(self, cells: list[Cell], result: Result) -> None:
        code = {n: cell.source for n, cell in enumerate(cells, start=1) if cell.kind == "code"}
        ids = [exercise.id for exercise in self.assignment.automatic]
        with Executor(code, ids, self.limits, self.private) as notebook:
            for exercise in self.assignment.automatic:
                try:
                    verdict = self._newest_attempt(notebook, exercise)
                except Stopped as reason:
                    verdict = Verdict(False, f"Your answer {reason}.", "broke a limit")
                    result.notes.append(f"The answer to {exercise.id} {reason}.")
                result.verdicts[exercise.id] = replace(verdict, picture=None)
        result.notes += [f"{_name(n, code[n])} {why}." for n, why in notebook.stopped.items()][:5]
        result.errors = [f"{_name(n, code[n])}, {why}" for n, why in notebook.errors.items()][:10]

    def _newest_attempt(self, notebook: Executor, exercise: Exercise) -> Verdict:
        """A blank further down, such as a copy of the cell as handed out, hides no answer."""
        trial, verdicts = exercise.trial(self.seed), []
        for age in range(MOST_ATTEMPTS):
            if not (report := notebook.run_answer(exercise.id, age, trial)) and age:
                break
            verdicts.append(exercise.judge(self.seed, report))
            if verdicts[-1].attempted:
                return verdicts[-1]
        return verdicts[0]


def _name(number: int, source: str) -> str:
    first_line = source.strip().partition("\n")[0]
    return f"Cell {number} (`{first_line[:50]}`)"
