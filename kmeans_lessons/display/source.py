"""Show the package's real source in a lesson."""

import inspect
from collections.abc import Callable
from typing import Any

from IPython.display import Markdown


def show_source(*functions: Callable[..., Any]) -> Markdown:
    """The functions exactly as they stand in their files, with syntax colouring."""
    source = "\n\n".join(inspect.getsource(function) for function in functions)
    return _Source(f"```python\n{source}```")


class _Source(Markdown):
    def __repr__(self) -> str:
        return str(self.data)
