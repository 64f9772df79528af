"""What the workbench shows. Every name and cell from the file is escaped on its way here."""

from collections.abc import Iterable
from html import escape

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.decomposition import PCA

from ..choosing import Choice
from ..data.columns import rounded
from ..display.picture import Picture, figure, styled
from ..display.plots import draw_points
from ..display.style import color, literal, marker
from .analysis import RESAMPLES, Analysis, Clusters

STABLE = 0.75  # the usual rule of thumb for a mean Jaccard overlap
MOST_DRAWN = 12  # columns in the profile picture
PARAGRAPH = '<p style="line-height:1.45;margin:.3em 0;max-width:62em">{}</p>'


def paragraphs(lines: Iterable[str]) -> str:
    """Plain sentences."""
    return "".join(PARAGRAPH.format(escape(line)) for line in lines)


def grid(rows: Iterable[Iterable[str]]) -> str:
    """A table of HTML cells, whose first row is its header."""
    head, *body = rows
    cell = '<{0} style="padding:3px 12px;text-align:right;white-space:nowrap">{1}</{0}>'.format
    line = '<tr style="border-bottom:1px solid #8884">{}</tr>'.format
    lines = [line("".join(cell("th", html) for html in head))]
    lines += [line("".join(cell("td", html) for html in row)) for row in body]
    table = f'<table style="border-collapse:collapse;line-height:1.3">{"".join(lines)}</table>'
    return f'<div class="mathjax_ignore" style="overflow-x:auto">{table}</div>'


def preview(table: pd.DataFrame) -> str:
    """The size of the table, what the reader decided, and the first rows."""
    size = f"{len(table):,} rows and {table.shape[1]} columns. Check that these look right:"
    rows = [table.columns, *table.head(3).astype(object).fillna("").to_numpy()]
    cells = [[escape(_short(cell)) for cell in row] for row in rows]
    return paragraphs([*table.attrs.get("notes", []), size]) + grid(cells)


def rows_used(complete: np.ndarray) -> str:
    """How many rows the ticked columns leave."""
    if complete.all():
        return paragraphs([f"All {len(complete):,} rows have a number in every ticked column."])
    used = f"{complete.sum():,} rows will be clustered. {(~complete).sum():,} have a gap in a"
    return paragraphs([f"{used} ticked column: they stay in the table, with no cluster."])


def listing(code: str) -> str:
    """The code, ready to copy."""
    style = "line-height:1.4;white-space:pre-wrap;padding:.8em;background:#8882;user-select:all"
    lead = paragraphs(["This code gives the same clusters. Click it to select it."])
    return f'{lead}<pre style="{style}">{escape(code)}</pre>'


def reading_of(choice: Choice, method: str) -> list[str]:
    """What to do about the evidence."""
    lines = []
    if choice.k == 1:
        lines.append(
            "No clusters here, and that is a result. Outliers or irrelevant columns can hide "
            "groups, so check the recipe. You can still raise k, to cut the cloud into slices."
        )
    if method == "KROMD":
        lines.append("This evidence looks for compact clusters. It may miscount curved ones.")
    return lines


def cautions(clusters: Clusters, choice: Choice) -> list[str]:
    """Reasons not to trust these clusters."""
    shares = pd.Series(clusters.labels).value_counts(normalize=True, sort=False).sort_index()
    lines = ["The evidence found no clusters: these may be slices of one cloud."] * (choice.k == 1)
    if weak := clusters.stability.index[clusters.stability < STABLE].tolist():
        lines.append(f"Cluster(s) {weak} did not reliably come back from half of the rows.")
    if tiny := shares.index[shares < 0.01].tolist():
        lines.append(f"Cluster(s) {tiny} hold under 1% of the rows. Try log, or winsorize.")
    return lines


def profiles(analysis: Analysis, clusters: Clusters) -> str:
    """Each cluster's size and stability, and its quartiles in the units of the file."""
    low, middle, high = (analysis.profile(clusters.labels, q) for q in (0.25, 0.5, 0.75))
    sizes = np.bincount(clusters.labels)[middle.index]
    rows = [
        ["", *(f'<span style="color:{color(j)}">■</span> cluster {j}' for j in middle.index)],
        ["rows", *(f"{size:,} ({size / sizes.sum():.1%})" for size in sizes)],
        ["stability", *(f"{s:.2f}" if s >= 0 else "untested" for s in clusters.stability)],
    ]
    for name in middle:
        quartiles = np.vectorize(rounded)([middle[name], low[name], high[name]]).T
        cells = ["<b>{}</b><br><small>{} to {}</small>".format(*three) for three in quartiles]
        rows.append([escape(title(analysis.table, name)), *cells])
    key = (
        "Each cell has the median, above the range of the middle half, in your file's own units. "
        f"Stability is a cluster's mean overlap with its best match in {RESAMPLES} refits to half "
        f"of the rows: 1 is perfect, and below {STABLE} is doubtful."
    )
    return grid(rows) + paragraphs([key])


def title(table: pd.DataFrame, name: str) -> str:
    """A column's name, with its unit if the file gave one."""
    unit = table.attrs.get("units", {}).get(name)
    return f"{name} ({unit})" if unit else name


@styled
def picture(analysis: Analysis, clusters: Clusters) -> Picture:
    """The clusters from the best angle, beside what sets each apart."""
    fig, (left, right) = figure(2, height=4.2)
    _draw_scatter(left, analysis, clusters.labels)
    _draw_ranks(right, analysis, clusters.labels)
    sizes = ", ".join(f"{size:,}" for size in np.bincount(clusters.labels))
    return Picture(fig, f"Clusters of {sizes} rows, and where their medians rank in each column.")


def _draw_scatter(ax: Axes, analysis: Analysis, labels: np.ndarray) -> None:
    points = analysis.prepared[analysis.sample]
    names = [f"{_short(name)}, prepared" for name in analysis.recipe.columns]
    if len(names) == 1:
        points, names = np.column_stack([points, analysis.sample]), [*names, "row"]
    elif len(names) > 2:
        view = PCA(2, random_state=0).fit(points)
        points, shares = view.transform(points), view.explained_variance_ratio_
        names = [f"component {i + 1} ({shares[i]:.0%} of the variance)" for i in range(2)]
    draw_points(ax, pd.DataFrame(points, columns=names), labels[analysis.sample])
    ax.set_title("The prepared rows" + ", flattened by PCA" * (analysis.X.shape[1] > 2))


def _draw_ranks(ax: Axes, analysis: Analysis, labels: np.ndarray) -> None:
    ranks = 100 * analysis.X.rank(pct=True).groupby(labels).median()
    telling = ranks.std().nlargest(MOST_DRAWN).index
    for i, (j, rank) in enumerate(ranks[telling].iterrows()):
        heights = np.arange(len(telling)) + 0.4 * (i / len(ranks) - 0.4)  # ties stay visible
        ax.scatter(rank, heights, s=60, color=color(j), marker=marker(j), label=j, clip_on=False)
    ax.set_yticks(range(len(telling)), [literal(_short(name)) for name in telling])
    ax.set(xlim=(0, 100), ylim=(len(telling) - 0.5, -0.5), axisbelow=True)
    ax.set(xlabel="cluster's median (percentile of all rows)", title="What sets them apart")
    ax.grid(axis="y", alpha=0.4)
    columns = 1 + len(ranks) // 13
    ax.legend(
        title="cluster", loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, handletextpad=0
    )


def _short(cell: object) -> str:
    text = " ".join(str(cell).split())
    return text if len(text) <= 26 else f"{text[:14]}…{text[-11:]}"
