"""The plain-text table with which a result shows itself."""

from collections.abc import Iterable, Mapping


def text_table(columns: Mapping[str, Iterable[str]]) -> str:
    """The columns side by side under their names, aligned on the right."""
    cells = [[name, *column] for name, column in columns.items()]
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in cells]
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def curves_table(curves: Mapping[str, Iterable[float]], votes: Mapping[str, int]) -> str:
    """One row for each k from 1, with a star where a curve has its vote."""
    columns = {
        f"{name} ": [
            ("-" if value != value else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3f}")
            + ("*" if votes.get(name) == k else " ")
            for k, value in enumerate(curve, start=1)
        ]
        for name, curve in curves.items()
    }
    ks = range(1, max(map(len, columns.values())) + 1)
    return text_table({"k": map(str, ks), **columns})
