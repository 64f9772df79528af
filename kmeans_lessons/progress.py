"""A progress bar that appears only if a run turns out to be long."""

from collections.abc import Callable, Iterable

Progress = Callable[[range], Iterable[int]]  # wraps the rounds of a loop; `iter` shows nothing


def progress_bar(rounds: range) -> Iterable[int]:
    """Count through the rounds, showing a bar once they have taken two seconds."""
    from tqdm import tqdm  # as text: a saved widget would reopen as an error

    return tqdm(rounds, delay=2, leave=False, unit="round")
