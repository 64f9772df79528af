"""Make what an instructor hands out or uploads: the steps of `kmeans-lessons export`."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..practice.catalog import set_numbers
from .assignment import Assignment
from .gradescope import write_autograder
from .handouts import write_handouts
from .seed import assignment_seed
from .start import copy_course, course_root

README = """\
# k-means lessons

Install the course as your instructor says, run `kmeans-lessons start .` in this folder, and open
a lesson in `notebooks/` or an exercise set in `exercises/`.

Before you hand in an exercise set, choose Kernel > Restart Kernel and Run All Cells, and save.
Hand in the `.ipynb` file. It will be run from top to bottom, on inputs that you have not seen.
"""


def export(
    kinds: list[str], number: str | None, out: Path, seed_file: Path | None, isolated: bool
) -> Iterator[Path]:
    """Write each kind of thing into `out`, for one assignment or all, and yield its path."""
    sets = [Assignment(n) for n in ([number] if number else set_numbers())]
    only, suffix = (sets[0].number, f"-{sets[0].number}") if number else ("", "")
    bundle, handouts = out / f"kmeans-course{suffix}.zip", out / f"handouts{suffix}"
    autograders = {out / f"gradescope-{assignment.number}.zip": assignment for assignment in sets}
    wanted = {"bundle": [bundle], "handouts": [handouts], "gradescope": list(autograders)}
    if taken := [path for kind in kinds for path in wanted[kind] if path.exists()]:
        raise ValueError(f"{taken[0]} already exists. Remove it, or choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".") as name:  # nothing appears half made
        staging = Path(name)
        if "bundle" in kinds:
            _write_bundle(staging / "bundle" / "kmeans-course", only)
            yield _zipped(staging / "bundle").replace(bundle)
        if "handouts" in kinds:
            lessons = sorted(course_root().glob(f"notebooks/{only}*.ipynb"))
            write_handouts(lessons, staging / "handouts")
            yield (staging / "handouts").replace(handouts)
        if "gradescope" in kinds:
            for path, assignment in autograders.items():
                seed = assignment_seed(assignment.number, seed_file)
                write_autograder(staging / path.stem, assignment, seed, isolated)
                archive = _zipped(staging / path.stem)
                archive.chmod(0o600)  # it holds a seed
                yield archive.replace(path)


def _write_bundle(folder: Path, only: str) -> None:
    for path in copy_course(folder):
        if path.suffix == ".ipynb" and not path.name.startswith(("00", only)):
            path.unlink()
    for name in "exercises.md", "grading.md", "teaching.md":  # for instructors: they show answers
        (folder / "docs" / name).unlink(missing_ok=True)
    (folder / "README.md").write_text(README, encoding="utf-8")


def _zipped(folder: Path) -> Path:
    return Path(shutil.make_archive(str(folder), "zip", folder))
