"""A learner's checks, hints and progress, remembered until the kernel restarts."""

from collections import Counter
from html import escape
from secrets import randbits
from typing import Any

from .catalog import exercise_set, find, set_numbers
from .exercise import Exercise, Written
from .running import run
from .verdict import Note, Verdict, prose

SEED = randbits(32)  # fresh inputs for each session, which keep still while you hunt a bug
verdicts: dict[str, Verdict] = {}
hints_shown: Counter[str] = Counter()


def check(id: str, answer: Any, seed: int = SEED) -> Verdict:
    """Try your answer to an exercise. The result has `.passed` and `.message`."""
    exercise = find(id)
    verdicts[id] = exercise.judge(seed, run(answer, exercise.trial(seed)))
    return verdicts[id]


def hint(id: str) -> Note:
    """One more hint each time that you ask."""
    hints = find(id).hints
    hints_shown[id] += 1
    shown = [(f"Hint {i} of {len(hints)}.", text) for i, text in enumerate(hints, start=1)]
    shown = shown[: hints_shown[id]]
    last = "Run this again for another." if len(shown) < len(hints) else "That is the last hint."
    return Note(
        "\n".join([*(f"{title} {text}" for title, text in shown), last]),
        "".join(f"<b>{title}</b> {prose(text)}<br>" for title, text in shown) + f"<i>{last}</i>",
    )


def progress(number: str | int | None = None) -> Note:
    """How far you are through a set, such as "02"; by default, each set that you have begun."""
    sets = [exercise_set(n) for n in (set_numbers() if number is None else [number])]
    if number is None:
        sets = [exercises for exercises in sets if any(e.id in verdicts for e in exercises)]
    rows = [(e.id, str(e.points), _status(e)) for exercises in sets for e in exercises]
    checked = [e for exercises in sets for e in exercises if not isinstance(e, Written)]
    passed = [e for e in checked if verdicts.get(e.id)]
    title = (
        f"{len(passed)} of {len(checked)} checks passed, for {sum(e.points for e in passed)} "
        f"of {sum(e.points for e in checked)} points."
    )
    rows.insert(0, ("Exercise", "Points", "Last check"))
    cell = '<td style="text-align:left">{}</td>'
    table = "".join(f"<tr>{''.join(cell.format(escape(c)) for c in row)}</tr>" for row in rows)
    return Note(
        "\n".join([title, *(f"{id:24} {points:>6}  {status}" for id, points, status in rows)]),
        f'<b>{title}</b><table style="margin:0.5em 0 0">{table}</table>',
    )


def _status(exercise: Exercise) -> str:
    if isinstance(exercise, Written):
        return "✎ Written: a person marks it."
    verdict = verdicts.get(exercise.id)
    return "○ Not checked in this session." if verdict is None else verdict.heading
