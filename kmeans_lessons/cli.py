"""The `kmeans-lessons` command."""

import argparse
import sys
from io import TextIOWrapper
from pathlib import Path

from .classroom.commands import add_commands
from .classroom.start import copy_course, open_course


def main(argv: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    parser = argparse.ArgumentParser(prog="kmeans-lessons", description="A course on k-means.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser(
        "start",
        help="copy the course to a folder and open it in JupyterLab",
        epilog="Other options, written as --port=8890, are passed on to JupyterLab.",
    )
    start.add_argument("folder", nargs="?", type=Path, default="kmeans-course", metavar="DIR")
    start.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    start.add_argument("--with-solutions", action="store_true", help="copy worked solutions too")
    start.set_defaults(run=_start)

    build = commands.add_parser("build", help="regenerate the notebooks from their sources")
    build.add_argument("only", nargs="*", metavar="NAME", help="such as 02 or solutions/02")
    build.add_argument("--check", action="store_true", help="only list those that have drifted")
    build.set_defaults(run=_build)

    add_commands(commands)
    args, others = parser.parse_known_args(argv)
    if others and (args.run is not _start or args.copy_only):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    args.jupyter_options = others
    if isinstance(sys.stdout, TextIOWrapper):  # on Windows, a pipe cannot take every name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return args.run(args)
    except (ValueError, OSError) as error:
        print(f"kmeans-lessons: {error}", file=sys.stderr)
        return 1


def _start(args: argparse.Namespace) -> int:
    folder = args.folder.expanduser()
    added = copy_course(folder, args.with_solutions)
    print(f"Added {len(added)} file(s) to {folder.resolve()}. Nothing already there was changed.")
    if not args.copy_only:
        open_course(folder, args.jupyter_options)
    return 0


def _build(args: argparse.Namespace) -> int:
    from .classroom.build import build, drifted

    root = Path.cwd()
    if not args.check:
        for path in build(root, args.only):
            print(f"Built {path.relative_to(root)}")
        return 0
    stale = drifted(root, args.only)
    for path in stale:
        print(f"{path.relative_to(root)} does not match its source.")
    print("Run `kmeans-lessons build`." if stale else "Every notebook matches its source.")
    return 1 if stale else 0
