"""The instructor's private seed, from which every test input is drawn."""

import secrets
from pathlib import Path

from platformdirs import user_data_path

from .files import digest, save


def default_seed_file() -> Path:
    """Where this user's seed is kept: outside any checkout, and readable by nobody else."""
    return user_data_path("kmeans-lessons") / "seed"


def assignment_seed(number: str, seed_file: Path | None) -> int:
    """One assignment's seed, which tells nothing about another's."""
    if not seed_file:
        seed_file = default_seed_file()
        if not seed_file.exists():
            save(seed_file, secrets.token_hex(32) + "\n")
    if not (secret := seed_file.read_bytes().strip()):
        raise ValueError(f"{seed_file} is empty. Put any long, secret text in it.")
    return derived(secret, number.encode())


def derived(secret: bytes, purpose: bytes) -> int:
    """A seed that cannot be worked out without the secret."""
    return int(digest(secret + b"\n" + purpose, 32), 16)
