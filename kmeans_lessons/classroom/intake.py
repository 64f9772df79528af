"""Work out who handed in which files. A zip is read where it is, and never unpacked."""

import os
import posixpath
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

LARGEST_FILE = 50_000_000  # bytes
LARGEST_ARCHIVE = 2_000_000_000  # bytes, unpacked
MOST_FILES = 20_000

# Each takes the first match in a path, since the student chooses what comes after it.
MOODLE = re.compile(r"(?:[^/]*/)*?(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+[_/]")
CANVAS = re.compile(
    r"(?P<name>[^ ]*?)_?(?P<late>LATE_)?(?:(?<=_)(?P<id>[1-9]\d*)|(?P<anon>anon_[A-Za-z0-9]+))"
    r"_(?:(?P<attachment>[1-9]\d*)_|(?:text|link)\.html$)"
)


@dataclass(frozen=True)
class Upload:
    """One file, not yet read."""

    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        """The file's contents, or a ValueError that says why they cannot be had."""
        try:
            with self.open() as file:
                contents = file.read(LARGEST_FILE + 1)
        except Exception as error:  # a damaged or encrypted zip entry fails in many ways
            raise ValueError(f"could not be read ({error})") from None
        if len(contents) > LARGEST_FILE:
            raise ValueError(f"is larger than {LARGEST_FILE // 10**6} MB")
        return contents


@dataclass
class Submission:
    """Everything from one student. `system` and `id` say who they are in a gradebook."""

    student: str
    system: str = ""
    id: str = ""
    late: bool = False
    uploads: list[Upload] = field(default_factory=list)


@contextmanager
def collect(source: Path, handed_out: str, skip: set[Path]) -> Iterator[list[Submission]]:
    """The submissions in a folder or zip, given the stem of the notebook that was handed out."""
    if source.is_dir():
        yield _by_student(source, list(_in_folder(source, skip)), handed_out)
    elif source.suffix.lower() == ".ipynb" and source.is_file():
        upload = Upload(PurePosixPath(source.name), lambda: source.open("rb"))
        yield _by_student(source, [upload], handed_out)
    else:
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a folder, a notebook or a whole zip.") from None
        with archive:
            yield _by_student(source, list(_in_archive(archive)), handed_out)


def _in_folder(folder: Path, skip: set[Path]) -> Iterator[Upload]:
    folder, count = folder.resolve(), 0
    for parent, children, names in os.walk(folder):
        here = Path(parent)
        children[:] = [name for name in children if not _ignored(here / name, skip)]
        for path in (here / name for name in names if not _ignored(here / name, skip)):
            if (count := count + 1) > MOST_FILES:
                raise ValueError(f"{folder} holds more than {MOST_FILES:,} files.")
            name = os.fsencode(path.relative_to(folder).as_posix()).decode(
                errors="backslashreplace"
            )
            yield Upload(PurePosixPath(name), partial(_open_plain_file, path))


def _ignored(path: Path, skip: set[Path]) -> bool:
    return path in skip or _is_litter(path.name) or os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def _open_plain_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # a link could lead to the solutions
        raise OSError("it is a link, or not an ordinary file")
    return path.open("rb")


def _in_archive(archive: zipfile.ZipFile) -> Iterator[Upload]:
    entries = archive.infolist()
    if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > LARGEST_ARCHIVE:
        raise ValueError(
            f"Refused {archive.filename}: it is too large. The limits are {MOST_FILES:,} files "
            f"and {LARGEST_ARCHIVE // 10**9} GB unpacked."
        )
    for entry in entries:
        name = entry.filename
        if not entry.flag_bits & 0x800:  # many programs write UTF-8 and do not say so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        path = PureWindowsPath(name)  # which splits at both kinds of slash
        if path.anchor or ".." in path.parts:
            raise ValueError(f"Refused {archive.filename}: it holds the unsafe path {name!r}.")
        if not (name.endswith(("/", "\\")) or any(map(_is_litter, path.parts))):
            # zipfile puts no bound on what one block of the other methods expands to
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError(f"Refused {archive.filename}: zip it again with plain Deflate.")
            yield Upload(PurePosixPath(*path.parts), partial(archive.open, entry))


def _by_student(source: Path, uploads: list[Upload], handed_out: str) -> list[Submission]:
    if not uploads:
        raise ValueError(f"There are no submissions in {source}.")
    uploads.sort(key=lambda upload: upload.path)
    owners = _owners([upload.path for upload in uploads], handed_out)
    submissions: dict[str, Submission] = {}
    for upload, owner in zip(uploads, owners, strict=True):
        owner.student = unicodedata.normalize("NFC", owner.student)
        submissions.setdefault(owner.student, owner).uploads.append(upload)
    return sorted(submissions.values(), key=lambda submission: submission.student.casefold())


def _owners(paths: list[PurePosixPath], handed_out: str) -> Iterator[Submission]:
    """Whose each file is: as Moodle names it, as Canvas does, or by its folder or stem."""
    prefixes = Counter(match[0] for path in paths if (match := CANVAS.match(path.name)))
    stems = Counter(stem for _, stem in {(path.parent, path.stem) for path in paths})
    folders = {path.parent for path in paths if path.stem.startswith(handed_out)}
    folders -= {PurePosixPath(), PurePosixPath(posixpath.commonpath([p.parent for p in paths]))}
    for path in paths:
        canvas = CANVAS.match(path.name)
        if moodle := MOODLE.match(path.as_posix()):
            yield Submission(f"{moodle['name']}_{moodle['id']}", "Moodle", moodle["id"])
        elif canvas and prefixes[canvas[0]] == 1:  # Canvas gives no two files the same numbers
            student = canvas["anon"] or f"{canvas['name']}_{canvas['id']}"
            yield Submission(student, "Canvas", canvas["id"] or student, bool(canvas["late"]))
        elif folder := next((parent for parent in path.parents if parent in folders), None):
            is_unique = sum(other.name == folder.name for other in folders) == 1
            yield Submission(folder.name if is_unique else folder.as_posix())
        else:
            yield Submission(path.stem if stems[path.stem] == 1 else str(path.with_suffix("")))
