"""A Gradescope autograder: the files that go in its zip, and the program that they run."""

import json
import shutil
import sys
from importlib.metadata import requires, version
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

from .assignment import Assignment
from .intake import Submission, collect
from .marks import GRADED, GRADER_ERROR, REVIEW, Marker, Result
from .sandbox import PACKAGE, require_isolation
from .seed import derived
from .session import Limits, students_environment

SETUP = """\
#!/usr/bin/env bash
# Gradescope runs this once, to build its image. uv fetches Python if the image's is too old.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"
[ -f requirements.txt ] || cd source
if ! python3 -m pip --version; then apt-get update && apt-get install -y python3-pip; fi
python3 -m pip install --quiet --target tools uv
tools/bin/uv venv --python {python} venv
tools/bin/uv pip install --python venv/bin/python --compile-bytecode -r requirements.txt
venv/bin/python -m kmeans_lessons.classroom.warm  # compile now, and not for each student
"""
RUN = """\
#!/usr/bin/env bash
# Gradescope runs this in /autograder, which holds source/, submission/ and results/.
PYTHONPATH="$PWD/source" exec source/venv/bin/python -P -m kmeans_lessons.classroom.gradescope
"""
LINUX_ONLY = {"sys_platform": "linux", "extra": ""}


def write_autograder(folder: Path, assignment: Assignment, seed: int, isolated: bool) -> None:
    """Fill `folder` with this copy of the package, the blank notebook, a seed and two scripts."""
    shutil.copytree(
        PACKAGE, folder / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__", "course")
    )
    shutil.copy(assignment.blank, folder)
    settings = {"notebook": assignment.blank.name, "seed": seed, "isolated": isolated}
    files = {
        "setup.sh": SETUP.format(python="{}.{}".format(*sys.version_info)),
        "run_autograder": RUN,
        "requirements.txt": "".join(f"{line}\n" for line in _requirements()),
        "settings.json": json.dumps(settings),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
        (folder / name).chmod(0o755 if text.startswith("#!") else 0o600)


def _requirements() -> list[str]:
    """The versions installed here, so that a notebook runs on Gradescope as it does for you."""
    needs = [Requirement(line) for line in requires("kmeans-lessons") or []]
    return [
        f"{need.name}{need.specifier}" if need.marker else f"{need.name}=={version(need.name)}"
        for need in needs
        if not need.marker or need.marker.evaluate(LINUX_ONLY)
    ]


def autograde(root: Path) -> int:
    """Mark root/submission into root/results/results.json. A failure writes no score at all."""
    (report := root / "results" / "results.json").unlink(missing_ok=True)
    settings = json.loads((root / "source" / "settings.json").read_bytes())
    assignment = Assignment(settings["notebook"], root / "source" / settings["notebook"])
    limits = Limits(isolated=settings["isolated"])
    if limits.isolated:
        require_isolation()
    with (
        collect(root / "submission", assignment.blank.stem, set()) as batch,
        students_environment(),
    ):
        student = Submission("", uploads=[upload for one in batch for upload in one.uploads])
        # Students see their feedback and submit again, so each new file meets new inputs.
        seed = derived(str(settings["seed"]).encode(), _contents(student))
        result = Marker(assignment, seed, limits, [root]).mark(student)
    if result.status == GRADER_ERROR:
        raise ValueError(" ".join(result.notes))
    report.parent.mkdir(exist_ok=True)
    report.write_text(json.dumps(_results(assignment, result), indent=1), encoding="utf-8")
    return 0


def _contents(student: Submission) -> bytes:
    parts = []
    for upload in student.uploads:
        try:
            parts.append(derived(b"", upload.read()))
        except ValueError:
            continue
    return repr(parts).encode()


def _results(assignment: Assignment, result: Result) -> dict[str, Any]:
    tests: list[dict[str, Any]] = [
        {
            "name": assignment.heading(id),
            "score": assignment.points[id] * verdict.passed,
            "max_score": assignment.points[id],
            "output": verdict.message,
            "output_format": "text",
            "visibility": "visible",
        }
        for id, verdict in result.verdicts.items()
    ]
    lines = result.notes + result.errors
    if result.status not in (GRADED, REVIEW):
        lines.append(f"Nothing could be marked. Submit your copy of {assignment.blank.name}.")
    elif assignment.written:
        lines.append("Written answers are marked by a person, and are not in this score.")
    score = sum(test["score"] for test in tests)
    return {"score": score, "output": "\n".join(lines), "output_format": "text", "tests": tests}


if __name__ == "__main__":
    try:
        sys.exit(autograde(Path.cwd()))
    except (ValueError, OSError) as error:
        sys.exit(f"No score was written. {error}")
