"""Practice in a notebook: `check` an answer, ask for a `hint`, see your `progress`."""

from .session import check, hint, progress

__all__ = ["check", "hint", "progress"]
