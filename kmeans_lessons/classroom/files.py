"""Write files so that nothing is lost: whole or not at all, and with a copy of a person's work."""

import os
import tempfile
from hashlib import sha256
from pathlib import Path


def save(path: Path, contents: str | bytes) -> None:
    """Write a file that only its owner can read, in one step that cannot be half done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
        file.write(contents.encode(errors="replace") if isinstance(contents, str) else contents)
        file.flush()
        os.fsync(file.fileno())
    try:
        Path(file.name).replace(path)
    except OSError as error:
        Path(file.name).unlink()
        raise OSError(f"Cannot write {path} ({error.strerror}). Is it open elsewhere?") from None


def back_up(path: Path) -> Path:
    """Keep this version of a file in the `backups` folder beside it."""
    contents = path.read_bytes()
    copy = path.parent / "backups" / f"{path.stem}-{digest(contents)}{path.suffix}"
    if not copy.exists():
        save(copy, contents)
    return copy


def digest(contents: str | bytes, length: int = 10) -> str:
    """A short name that stands for these contents."""
    return sha256(contents.encode() if isinstance(contents, str) else contents).hexdigest()[:length]
