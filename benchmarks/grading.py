"""Grade a varied class, and part of it beside nbgrader on the same assignment.

    python benchmarks/grading.py [--students 200] [--beside 20] [--nbgrader PATH]

Each tool runs as its own command with its defaults, start-up included. nbgrader grades one
notebook at a time, so it is also run as one copy for each core, each with a share of the class.
Memory is the peak of the whole process tree, counting shared pages once (Linux only).
"""

import argparse
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import nbformat
import psutil
from joblib import cpu_count

from kmeans_lessons.classroom.assignment import Assignment

SET = Assignment("02")
SOLUTION = SET.blank.parents[1] / "solutions" / SET.blank.name
SLIPS = {
    "first_labels": [("[0, 1, 2", "[0, 0, 2")],
    "first_centers": [("[3, 2]", "[9, 6]")],
    "assign": [
        ("argmin", "argmax"),
        ("(differences**2)", "abs(differences)"),
        ("centers):", "centers)"),
    ],
    "update": [(".mean(", ".sum("), ("axis=0", ""), ("return centers", "print(centers)")],
    "wcss": [(".sum()", ".mean()"), ("return", "while True:\n        pass\n    return")],
    "lloyd": [("range(max_updates)", "range(300)")],
    "count_updates": [("labels.copy()", "labels")],
    "restless_penguins": [("changes > 1", "changes > 0")],
    "slow_line": [(", 18]", ", 9]")],
}
EXTRAS = [
    "import matplotlib.pyplot as plt\nplt.plot([1, 2, 3])\nplt.show()",
    "kl.kmeans(data.old_faithful(), 2)",
    "for i in range(10_000):\n    print(i)",
    'hint("assign")',
]


def write_class(folder: Path, size: int) -> dict[str, int]:
    """Write notebooks that are right, wrong and blank by turns, and return each one's due."""
    rng, blank, due = random.Random(0), nbformat.read(SET.blank, 4), {}
    solved = {_id(cell): cell.source for cell in nbformat.read(SOLUTION, 4).cells}
    folder.mkdir()
    for name in (f"student{number:03}" for number in range(size)):
        notebook, skill, due[name] = deepcopy(blank), rng.uniform(0.4, 1), 0
        for cell in notebook.cells:
            id = _id(cell)
            if id in SET.points and rng.random() < skill:
                cell.source = solved[id]
                due[name] += SET.points[id] * (id in SLIPS)
            elif id in SLIPS and rng.random() < 0.7:
                right, wrong = rng.choice(SLIPS[id])
                assert right in solved[id], f"The solution of {id} has changed."
                cell.source = solved[id].replace(right, wrong)
        notebook.cells.append(nbformat.v4.new_code_cell(f"# {name}\n{rng.choice(EXTRAS)}"))
        nbformat.write(notebook, folder / f"{name}.ipynb")
    return due


def _id(cell: nbformat.NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def measure(title: str, size: int, commands: list[tuple[list[str], Path]]) -> float:
    """Run the commands at once, print what they took, and return the seconds."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    running = [subprocess.Popen(command, cwd=folder, **quiet) for command, folder in commands]
    while any(process.poll() is None for process in running):
        memory = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                memory += getattr(process.memory_full_info(), "pss", 0)
        peak = max(peak, memory)
        time.sleep(0.25)
    seconds = time.perf_counter() - start
    assert not any(process.returncode for process in running), f"{title} failed."
    print(
        f"{title:32}{size:9}{seconds:9.1f}{60 * size / seconds:10.0f}{peak / 1e6:9.0f}", flush=True
    )
    return seconds


def ours(work: Path, size: int, title: str = "kmeans-lessons grade") -> float:
    """Time the grader on a class, and check every score."""
    folder, out = work / f"class{size}", work / f"out{size}"
    shutil.rmtree(folder, ignore_errors=True)
    due = write_class(folder, size)
    command = [str(Path(sys.executable).with_name("kmeans-lessons")), "grade", str(folder)]
    command += ["--assignment", SET.number, "--out", str(out), "--seed-file", str(work / "seed")]
    seconds = measure(title, size, [(command, work)])
    assert _scores(out / "grades.csv", "student") == due, "Some scores are wrong."
    return seconds


def theirs(work: Path, size: int, nbgrader: str, copies: int) -> float:
    """Time `nbgrader autograde` on the same notebooks, after its untimed set-up."""
    notebooks = sorted((work / f"class{size}").iterdir())
    courses = [work / f"course{copies}-{number}" for number in range(copies)]
    for number, course in enumerate(courses):
        places = {Path("source"): SOLUTION}
        places |= {Path("submitted", path.stem): path for path in notebooks[number::copies]}
        for place, path in places.items():
            (course / place / "set").mkdir(parents=True)
            shutil.copy(path, course / place / "set" / SOLUTION.name)
        subprocess.run([nbgrader, "generate_assignment", "set", "--quiet"], cwd=course, check=True)
    commands = [([nbgrader, "autograde", "set"], course) for course in courses]
    seconds, scores = measure(f"nbgrader autograde x {copies}", size, commands), {}
    for course in courses:
        subprocess.run([nbgrader, "export"], cwd=course, check=True, capture_output=True)
        scores |= _scores(course / "grades.csv", "student_id")
    same = scores.items() & _scores(work / f"out{size}" / "grades.csv", "student").items()
    print(f"  the same score for {len(same)} of {size}")
    return seconds


def _scores(path: Path, name: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[name]: float(row["score"]) for row in csv.DictReader(file)}


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--beside", type=int, default=20)
    parser.add_argument("--nbgrader", default=str(Path(sys.executable).with_name("nbgrader")))
    args = parser.parse_args()
    # nbgrader's kernel is the first `python` on the path.
    os.environ["PATH"] = f"{Path(args.nbgrader).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "seed").write_text("a seed for the benchmark")
        print(f"{'':32}{'students':>9}{'seconds':>9}{'a minute':>10}{'peak MB':>9}")
        ours(work, 1, "warm-up")
        seconds = ours(work, args.beside)
        for copies in dict.fromkeys([1, min(cpu_count(), args.beside)]):
            ratio = theirs(work, args.beside, args.nbgrader, copies) / seconds
            print(f"  kmeans-lessons has {ratio:.1f} times its throughput")
        if args.students > args.beside:
            ours(work, args.students)
            ours(work, args.students, "regrade, nothing changed")


if __name__ == "__main__":
    main()
