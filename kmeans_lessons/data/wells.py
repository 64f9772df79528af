"""A learner's own well, as logs indexed by depth."""

from os import PathLike

import pandas as pd

from .columns import review
from .reading import read_table

DEPTH_NAMES = r"(?i)^(dept|md$|tvd)"


def read_well(path: str | PathLike[str], logs: list[str] | None = None) -> pd.DataFrame:
    """The depths at which every log has a value. Prints what was left out.

    Unless `logs` names them, the logs are the columns that `review` would use, if they are at least
    half full and have over a dozen different values (fewer suggests a setting or a code).
    """
    table = read_table(path)
    depths = table.select_dtypes("number").filter(regex=DEPTH_NAMES).columns
    if depths.empty:
        raise ValueError(
            f"No column of numbers is called DEPTH, DEPT, MD or TVD. There are: {', '.join(table)}."
        )
    table = table.dropna(subset=depths[0]).set_index(depths[0])
    if not (table.index.is_monotonic_increasing or table.index.is_monotonic_decreasing):
        raise ValueError(
            f"{depths[0]} goes both up and down. If the file holds several wells, save each apart; "
            "otherwise sort it by depth."
        )
    numbers = table.select_dtypes("number").drop(columns=depths[1:])
    if logs is None:
        measured = numbers.loc[:, (numbers.nunique() > 12) & (numbers.notna().mean() >= 0.5)]
        logs = [advice.name for advice in review(measured) if advice.use]
    if len(logs) < 2 or not set(logs) <= set(numbers):
        raise ValueError(f"Name two or more of {list(numbers)} with logs=[...], not {logs}.")
    complete = numbers[logs].dropna().sort_index()
    if len(complete) < 30:
        raise ValueError(f"Only {len(complete)} depths have all of {logs}. Name fewer with logs=.")
    unused = ", ".join(table.columns.difference(logs)) or "none"
    print(f"Using {len(complete):,} of {len(table):,} depths. Logs: {', '.join(logs)}.")
    print(f"Columns left out: {unused}. To choose others, pass logs=[...].")
    return complete
