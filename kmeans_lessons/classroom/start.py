"""Give a learner their own copy of the course, and open it."""

import shutil
from pathlib import Path

PARTS = ["notebooks/*.ipynb", "exercises/*.ipynb", "docs/*.md", "docs/images/*"]
FIRST_LESSON = "notebooks/00-start-here.ipynb"
LARGEST_UPLOAD = 200_000_000  # bytes; by default Jupyter drops a widget's upload over 10 MB, unsaid


def course_root() -> Path:
    """Where the originals are: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "course" if (package / "course").is_dir() else package.parent


def copy_course(target: Path, with_solutions: bool = False) -> list[Path]:
    """Copy the files that `target` lacks, and return them. What is there is never touched."""
    root, added = course_root(), []
    if with_solutions and not (root / "solutions").is_dir():
        raise ValueError("The solutions come only with a clone of the project. Install from one.")
    parts = [*PARTS, "solutions/*.ipynb"] if with_solutions else PARTS
    for original in sorted(path for part in parts for path in root.glob(part)):
        copy = target / original.relative_to(root)
        if not (copy.exists() or copy.is_symlink()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            partial = copy.with_name(f".{copy.name}.partial")  # an interruption leaves no stub
            shutil.copyfile(original, partial)
            added.append(partial.replace(copy))
    return added


def open_course(folder: Path, jupyter_options: list[str]) -> None:
    """Run JupyterLab in `folder`, at the first lesson, with its own token and address."""
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
            "--ContentsManager.pre_save_hook=kmeans_lessons.classroom.stills.on_save",
            f"--ServerApp.tornado_settings={ {'websocket_max_message_size': LARGEST_UPLOAD} }",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            *jupyter_options,
        ]
    )
