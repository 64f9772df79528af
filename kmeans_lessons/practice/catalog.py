"""Find the exercises: each file `sets/setNN.py` holds a list named EXERCISES."""

from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from .exercise import Exercise

SETS = Path(__file__).parent / "sets"


def set_numbers() -> list[str]:
    """The number of every set, such as "02"."""
    return sorted(path.stem.removeprefix("set") for path in SETS.glob("set*.py"))


def exercise_set(number: str | int) -> list[Exercise]:
    """A set's exercises, in the order of its notebook."""
    number = str(number).zfill(2)
    if number not in set_numbers():
        raise ValueError(f"There is no set {number}. The sets are {', '.join(set_numbers())}.")
    return import_module(f"{__package__}.sets.set{number}").EXERCISES


def find(id: str) -> Exercise:
    """The exercise with this id. Only the sets that mention it are loaded."""
    if not isinstance(id, str):
        raise TypeError('Name the exercise first, in quotes, as in check("assign", assign).')
    for number in set_numbers():
        if id in (SETS / f"set{number}.py").read_text(encoding="utf-8"):
            for exercise in exercise_set(number):
                if exercise.id == id:
                    return exercise
    ids = [exercise.id for number in set_numbers() for exercise in exercise_set(number)]
    guess = "".join(f" Did you mean {near!r}?" for near in get_close_matches(id, ids, n=1))
    raise ValueError(f"There is no exercise called {id!r}.{guess}")
