"""Quizzes. Each answer unfolds to its explanation, so they need no kernel and no JavaScript.

A lesson's source writes a question in a Markdown cell, and an answer as a list item:

    - [ ] A tempting answer. :: Why it is wrong.
    - [x] The right answer. :: Why it is right.
"""

import re
from html import escape

ANSWER = re.compile(r"^- \[([ x])\] (.+(?:\n  .+)*)\n?", re.MULTILINE)


def render_quiz(markdown: str) -> str:
    """The cell with its answers folded, and with room below any fold that it already had."""
    marks = [mark for mark, _ in ANSWER.findall(markdown)]
    if marks and (len(marks) < 2 or marks.count("x") != 1):
        raise ValueError(f"A question needs several answers, just one marked [x]:\n{markdown}")
    spaced = markdown.replace("<details>", '<details style="margin-bottom:1em">')
    return ANSWER.sub(_fold, spaced)


def _fold(match: re.Match[str]) -> str:
    answer, _, explanation = " ".join(match[2].split()).partition(" :: ")
    if not explanation:
        raise ValueError(f"This answer has no explanation after ' :: ':\n{answer}")
    summary = re.sub("`(.+?)`", r"<code>\1</code>", escape(answer, quote=False))
    verdict = "✓ Right." if match[1] == "x" else "✗ Not quite."
    return (
        f'<details style="margin-bottom:0.4em"><summary>{summary}</summary>\n\n'
        f"> **{verdict}** {explanation}\n\n</details>\n"
    )
