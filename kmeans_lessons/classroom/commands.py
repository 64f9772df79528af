"""The arguments of `kmeans-lessons grade` and `kmeans-lessons export`."""

from argparse import Namespace, _SubParsersAction
from pathlib import Path

EXPORTS = ["bundle", "handouts", "gradescope"]


def add_commands(subparsers: _SubParsersAction) -> None:
    """Add `grade` and `export`. Each imports what it needs only when it runs."""
    grade = subparsers.add_parser("grade", help="mark a folder or zip of submitted notebooks")
    grade.set_defaults(run=_grade)
    add = grade.add_argument
    add("submissions", type=Path, help="a folder, or a Canvas or Moodle zip as downloaded")
    add("--assignment", required=True, metavar="NN", help="the exercise set, such as 02")
    add("--out", required=True, type=Path, metavar="DIR", help="where grades and feedback go")
    add("--gradebook", type=Path, metavar="CSV", help="a Canvas or Moodle export to fill in")
    add("--column", metavar="TITLE", help="the gradebook's column for this assignment")
    add("--jobs", type=int, metavar="N", help="submissions at a time (default: one for each core)")
    add("--cpu-seconds", type=float, default=10, metavar="S", help="for each cell (default: 10)")
    add("--memory-mb", type=int, default=2000, metavar="MB", help="for each submission (2000)")

    export = subparsers.add_parser("export", help="make things to hand out or upload")
    export.set_defaults(run=_export)
    add = export.add_argument
    add("what", nargs="?", choices=EXPORTS, help="default: all three")
    add("--assignment", metavar="NN", help="only this lesson and exercise set (default: all)")
    add("--out", type=Path, default=Path("export"), metavar="DIR", help="default: ./export")

    for add in grade.add_argument, export.add_argument:
        add("--seed-file", type=Path, metavar="FILE", help="a private seed shared with colleagues")
        add(
            "--no-isolation",
            action="store_true",
            help="let submissions run with full access to the grading machine's files and network",
        )


def _grade(args: Namespace) -> int:
    from .session import Limits, students_environment, warm_context

    limits = Limits(args.cpu_seconds, args.memory_mb, isolated=not args.no_isolation)
    if not args.out.exists():  # there is work to come: warm up on one core, and import on another
        with students_environment():
            warm_context()
    from .grade import grade

    return grade(
        args.submissions,
        args.assignment,
        args.out,
        limits,
        args.jobs,
        args.seed_file,
        args.gradebook,
        args.column,
    )


def _export(args: Namespace) -> int:
    from .export import export

    kinds = [args.what] if args.what else EXPORTS
    for path in export(kinds, args.assignment, args.out, args.seed_file, not args.no_isolation):
        print(f"Wrote {path}")
    return 0
