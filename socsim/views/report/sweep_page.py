"""The report of a sweep: its points, and then the fastest of them in full."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from socsim.data.files import write_text
from socsim.views import commands
from socsim.views.figure_names import is_share, name_of
from socsim.views.report.page import render
from socsim.views.report.recipe import recipe_of
from socsim.views.report.run_page import Shown, run_parts
from socsim.views.style import LINE_COLOURS
from socsim.workload.loading import Workload, broad_first

if TYPE_CHECKING:
    import pandas as pd

MAX_POINTS = 20_000
_MAX_REASONS = 10
_TEXTS = ("status", "bottleneck", "reason")
# The points that the verdict names, each with its sort keys.
_TITLES = {
    "Fastest": ["fps", "memory_bytes", "latency_ms"],
    "Lowest latency": ["latency_ms", "fps", "memory_bytes"],
    "Least memory": ["memory_bytes", "fps", "latency_ms"],
}


class Pick(NamedTuple):
    titles: list[str]
    point: Any  # its index on the page
    figures: Any
    settings: dict[str, Any]

    @property
    def text(self) -> str:
        return ", ".join(f"{name}={commands.as_typed(value)}" for name, value in self.settings.items())


def write_sweep_report(
    table: pd.DataFrame,
    varied: Iterable[str],
    workload: Workload,
    show: Callable[[dict[str, Any]], Shown],
    path: Path,
    seed: int = 0,
    plugins: Sequence[Path] = (),
    command: Sequence[str] = (),
) -> Path:
    """`show` simulates one point. `seed`, `plugins` and `command` are those of the sweep."""
    settings, table = list(varied), table.reset_index(drop=True)
    titles = _titles(table)
    shown = _sampled(table, list(titles))
    picks = [
        Pick(
            own,
            shown.index.get_loc(row),
            table.loc[row],
            {name: _values(table[name])[row] for name in settings},
        )
        for row, own in titles.items()
    ]
    failed = table[table["status"] != "ok"]
    reasons = failed.groupby(["status", "reason"], sort=False).size()
    point_command = commands.run_command(workload, settings) + commands.seed_and_plugin_options(seed, plugins)
    page = render(
        "sweep.html",
        name=workload.name,
        soc="" if "soc" in settings else Path(workload.spec.soc or "").stem,
        description=workload.spec.description,
        recipe=recipe_of(command, workload),
        counts={
            "all": len(table),
            "failed": len(failed),
            "front": int(table["pareto"].sum()),
            "shown": len(shown),
        },
        fps_range=(table["fps"].min(), table["fps"].max()),
        picks=picks,
        reasons=sorted(reasons.items(), key=lambda each: -each[1])[:_MAX_REASONS],
        more_reasons=max(len(reasons) - _MAX_REASONS, 0),
        sweep={"command": point_command, "colours": LINE_COLOURS, **_columns(shown, settings)},
        **(run_parts(show(picks[0].settings)) if picks else {}),
    )
    return write_text(path, page)


def _titles(table: pd.DataFrame) -> dict[int, list[str]]:
    """Return the titles that each winning row has."""
    front = table[table["pareto"]].round({"fps": 2, "latency_ms": 2})
    titles: dict[int, list[str]] = {}
    for title, keys in _TITLES.items() if len(front) else ():
        ordered = front.sort_values(keys, ascending=[key != "fps" for key in keys], kind="stable")
        titles.setdefault(ordered.index[0], []).append(title)
    return titles


def _sampled(table: pd.DataFrame, kept: list[int]) -> pd.DataFrame:
    """Choose at most MAX_POINTS: those to keep, the Pareto front up to half of the limit, then a random sample."""
    shuffled = np.random.default_rng(0).permutation(len(table))
    front = shuffled[table["pareto"].to_numpy()[shuffled]][: MAX_POINTS // 2]
    return table.iloc[sorted(list(dict.fromkeys([*kept, *front, *shuffled]))[:MAX_POINTS])]


def _columns(table: pd.DataFrame, settings: list[str]) -> dict[str, Any]:
    order = broad_first(settings)
    in_ms = [f"{name}_ms" for name in settings]  # these columns only repeat a setting
    figures = [name for name in table.select_dtypes("number") if name not in (*settings, *in_ms)]
    return {
        "settings": [_setting(name, table[name]) | {"rank": order.index(name)} for name in settings],
        "figures": [_figure(str(name), table[name]) for name in figures],
        "unsettled": np.flatnonzero(table["settled"].eq(False)).tolist() if "settled" in table else [],
        "front": table["pareto"].astype(int).tolist(),
        **{name: _coded(each if isinstance(each, str) else "" for each in table[name]) for name in _TEXTS},
    }


def _values(column: pd.Series) -> list[Any]:
    """Return the values as they were given. A table turns 1 beside 2.5 into 1.0, and None into NaN."""
    return [
        (None if np.isnan(each) else int(each) if each.is_integer() else each)
        if isinstance(each, float)
        else each
        for each in column.tolist()
    ]


def _setting(name: str, column: pd.Series) -> dict[str, Any]:
    values = _values(column)
    distinct = {repr(value): value for value in values}.values()
    return {
        "name": name,
        "codes": _coded(map(repr, values))["codes"],
        "texts": [commands.as_typed(value) for value in distinct],
        "options": [commands.set_option(name, value) for value in distinct],
    }


def _figure(name: str, column: pd.Series) -> dict[str, Any]:
    scale, unit = (1e-6, " (MB)") if name.endswith("_bytes") else (100, " (%)") if is_share(name) else (1, "")
    numbers = column.astype(float) * scale
    return {
        "name": name,
        "label": name_of(name) + unit,
        "values": [float(f"{each:.7g}") if np.isfinite(each) else None for each in numbers.tolist()],
    }


def _coded(texts: Iterable[str]) -> dict[str, Any]:
    """Dictionary encoding: each different text once, and for each point the index of its text."""
    index: dict[str, int] = {}
    codes = [index.setdefault(text, len(index)) for text in texts]
    return {"texts": list(index), "codes": codes}
