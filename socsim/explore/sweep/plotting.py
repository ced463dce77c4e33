"""`plot_sweep`: a figure from the table of a sweep."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from socsim.errors import InputError, suggest
from socsim.explore.sweep.pareto import FIGURES, on_front

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_ROW_NUMBERS = re.compile(r"index|level_0|Unnamed: \d+")  # columns that `reset_index` and `to_csv` add


def plot_sweep(table: pd.DataFrame, kind: Literal["settings", "pareto"] = "settings") -> Figure:
    """Draw a sweep's table, or some of its rows, in a new figure.

    `settings` draws fps, latency and memory against the settings that vary. `pareto` draws the Pareto front of
    the rows given.
    """
    from socsim.views.sweep_charts import plot_front, plot_settings, settings_of

    plots = {"settings": plot_settings, "pareto": plot_front}
    if kind not in plots:
        raise InputError(f"there is no kind of plot {kind!r}", suggest(str(kind), plots))
    table = _checked(table)
    if not settings_of(table):
        raise InputError(
            "the table has no settings", "Keep the columns of the varied settings before 'status'"
        )
    table = table.assign(pareto=on_front(table[list(FIGURES)].to_dict("records")))
    return plots[kind](table)


def _checked(table: object) -> pd.DataFrame:
    import pandas as pd

    if not isinstance(table, pd.DataFrame):
        fix = "Give the DataFrame from socsim.sweep, or from pandas.read_csv('sweep.csv')"
        raise InputError(f"the table is of type {type(table).__name__}", fix)
    table = table.reset_index(drop=not any(table.index.names))
    table = table[[name for name in table.columns if not _ROW_NUMBERS.fullmatch(str(name))]]
    for name in ("status", *FIGURES):
        if name not in table:
            raise InputError(
                f"the table has no column '{name}'", "Keep all the columns that socsim.sweep gives"
            )
    try:
        table = table.astype(dict.fromkeys(FIGURES, float))
    except (TypeError, ValueError):
        raise InputError(f"one of the columns {', '.join(FIGURES)} holds text", "Give numbers") from None
    if table.empty:
        raise InputError("the table has no rows", "Check your filter")
    if table[list(FIGURES)].dropna().empty:
        raise InputError("no point in the table could run", "Its column 'reason' says why")
    return table
