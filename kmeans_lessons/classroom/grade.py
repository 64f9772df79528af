"""Grade a whole class: the steps of `kmeans-lessons grade`, in order."""

import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from joblib import cpu_count
from tqdm import tqdm

from ..inputs import as_count
from .assignment import Assignment
from .files import back_up, digest, save
from .gradebooks import Gradebook
from .grades import Grade, combine, grades_csv, unused
from .intake import Submission, collect
from .marks import GRADER_ERROR, Marker, Result
from .reports import write_pages
from .sandbox import require_isolation
from .seed import assignment_seed, default_seed_file
from .session import Limits, cancelled, students_environment
from .written import SHEET, add_rows, read_entries

PRIVATE = ".private"  # in the output folder: the seed, and every result so far


def grade(
    submissions: Path,
    number: str,
    out: Path,
    limits: Limits = Limits(),  # noqa: B008
    jobs: int | None = None,
    seed_file: Path | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
) -> int:
    """Write grades, feedback and reports to `out`, and return an exit status."""
    assignment, jobs = Assignment(number), as_count(cpu_count() if jobs is None else jobs, "--jobs")
    if limits.isolated:
        require_isolation()
    else:
        print("Warning: submissions are running with no isolation.", file=sys.stderr)
    if submissions.resolve() == out.resolve():
        raise ValueError("Choose an --out that is not the folder of submissions itself.")
    book = Gradebook(gradebook, column) if gradebook else None
    own = {path.resolve() for path in (out, seed_file or default_seed_file(), gradebook) if path}
    with collect(submissions, assignment.blank.stem, skip=own) as batch:
        seed = _claim(out, assignment, seed_file)
        read_entries(out, assignment)  # a typing slip is better found now than after the wait
        private = [*own, submissions.resolve()]
        marker = Marker(assignment, seed, limits, private, out / PRIVATE / "results")
        try:
            results = list(zip(batch, _mark_all(marker, batch, jobs), strict=True))
        except KeyboardInterrupt:
            print("Interrupted. Run the same command again to carry on.", file=sys.stderr)
            return 130
    grades = _publish(assignment, results, out, book)
    return 1 if any(grade.status == GRADER_ERROR for grade in grades) else 0


def _claim(out: Path, assignment: Assignment, seed_file: Path | None) -> int:
    """Tie the folder to one assignment and one seed, which then travels with it."""
    record = out / PRIVATE / "assignment.json"
    if record.exists():
        kept = json.loads(record.read_bytes())
        if kept["number"] != assignment.number:
            raise ValueError(
                f"{out} holds the grades of set {kept['number']}. Choose another --out."
            )
        if not seed_file:
            return kept["seed"]
    elif taken := [name for name in ("feedback", "report.html") if (out / name).exists()]:
        raise ValueError(f"{out / taken[0]} was not written by this command. Choose another --out.")
    seed = assignment_seed(assignment.number, seed_file)
    save(record, json.dumps({"number": assignment.number, "seed": seed}))
    if not (out / PRIVATE / ".gitignore").exists():
        save(out / PRIVATE / ".gitignore", "*\n")
    return seed


def _mark_all(marker: Marker, batch: list[Submission], jobs: int) -> list[Result]:
    """Each thread does little but wait for one student's process."""
    progress = tqdm(total=len(batch), desc="Grading", unit=" students")
    with progress, students_environment(), ThreadPoolExecutor(jobs) as pool:
        try:
            futures = [pool.submit(marker.mark, submission) for submission in batch]
            for _ in as_completed(futures):
                progress.update()
        except KeyboardInterrupt:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
    return [future.result() for future in futures]


def _publish(
    assignment: Assignment,
    results: list[tuple[Submission, Result]],
    out: Path,
    book: Gradebook | None,
) -> list[Grade]:
    entries = read_entries(out, assignment)
    grades = combine(assignment, results, entries)
    scored = [grade for grade in grades if grade.score is not None]
    add_rows(out, assignment, {grade.student: grade.result.written for grade in scored})
    notices = _replace(out / "grades.csv", grades_csv(assignment, grades))
    notices += [
        f"The mark in {entry.place} is kept but not used: it matches no graded student."
        for entry in unused(assignment, grades, entries)
    ]
    if book:
        path = out / f"{book.system.lower()}-import.csv"
        notices += [f"{path}: " + "\n  ".join(book.fill(assignment, grades))]
        notices += _replace(path, book.sheet.text())
    else:
        notices += [
            f"{path.name} is from an earlier run. Pass --gradebook to bring it up to date."
            for path in out.glob("*-import.csv")
        ]
    write_pages(assignment, grades, notices, out)

    counts = Counter(grade.status for grade in grades)
    print(
        f"{len(grades)} students: " + ", ".join(f"{n} {what}" for what, n in counts.items()) + "."
    )
    if waiting := sum(e.id not in grade.points for e in assignment.written for grade in scored):
        print(f"{waiting} written answer(s) to mark, in {out / SHEET}.")
    for line in [*notices, f"Grades are in {out / 'grades.csv'}. Open {out / 'report.html'}."]:
        print("".join(c if c.isprintable() or c == "\n" else "?" for c in line))
    return grades


def _replace(path: Path, text: str) -> list[str]:
    """Write a table, keeping a copy of the old one if someone has typed in it."""
    written = path.parent / PRIVATE / f"{path.name}.digest"
    last = written.read_text(encoding="utf-8") if written.exists() else ""
    notices = []
    if path.exists() and digest(path.read_bytes()) not in (last, digest(text)):
        notices = [
            f"{path.name} had been edited, and is kept as {back_up(path)}. Marks go in {SHEET}."
        ]
    save(path, text)
    save(written, digest(text))
    return notices
