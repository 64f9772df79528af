"""What a check says, as text and as HTML."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

GREEN, ORANGE, BLUE, GREY = "#009E73", "#D55E00", "#0072B2", "#8A8A8A"


@dataclass(frozen=True, eq=False)
class Mistake:
    """A way to go wrong: a short name, advice that does not give the answer, and the wrong
    answer itself (a value or a function) by which to recognise it."""

    name: str
    advice: str
    answer: Any = None


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. `mistake` is a short name, or empty if it is not a known one."""

    passed: bool
    advice: str
    mistake: str = ""
    evidence: str = ""
    attempted: bool = True
    picture: Callable[[], str] | None = None  # drawn only when it is shown

    @property
    def heading(self) -> str:
        """The verdict in a few words."""
        if self.passed:
            return "✓ Correct."
        if not self.attempted:
            return "○ Exercise not attempted."
        return f"✗ Not yet: {self.mistake}." if self.mistake else "✗ Not yet."

    @property
    def message(self) -> str:
        """All of the feedback as plain text."""
        return f"{self.heading} {self.advice}".strip() + f"\n\n{self.evidence}".rstrip()

    def html(self, picture: bool = True) -> str:
        """All of the feedback as HTML, in which the learner's text stays text."""
        body = f"<b>{escape(self.heading)}</b> {prose(self.advice)}"
        if self.evidence:
            style = "white-space:pre-wrap;word-break:normal;margin:0.6em 0 0;background:none"
            body += f'<pre style="{style}">{escape(self.evidence)}</pre>'
        if picture and self.picture:
            body += f'<div style="margin-top:0.6em">{self.picture()}</div>'
        return card(body, GREEN if self.passed else ORANGE if self.attempted else GREY)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return self.html()


@dataclass(frozen=True, repr=False)
class Note:
    """Something to show a learner, in both forms."""

    message: str
    body: str

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return card(self.body, BLUE)


def prose(text: str) -> str:
    """Text as HTML, with `code` between backticks."""
    return re.sub("`(.+?)`", r"<code>\1</code>", escape(text))


def card(body: str, color: str) -> str:
    """A block with a coloured edge, which takes its other colours from the theme."""
    style = f"border-left:4px solid {color};padding:0.4em 0.9em;line-height:1.5"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'
