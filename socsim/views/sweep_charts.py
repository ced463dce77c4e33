"""The charts of a sweep: its figures against its settings, and its Pareto front."""

from __future__ import annotations

import math
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from socsim.data.shapes import Array
from socsim.errors import counted
from socsim.views.letters import short
from socsim.views.style import LINE_COLOURS, WAIT_COLOURS, add_title, chart


class _Quantity(NamedTuple):
    label: str
    scale: float
    more_is_better: bool


_FIGURES = {
    "fps": _Quantity("frame rate (fps)", 1, True),
    "latency_ms": _Quantity("latency (ms)", 1, False),
    "memory_bytes": _Quantity("memory (MB)", 1e-6, False),
}
_MAX_TICKS = 12
_MAX_LABELLED_CELLS = 12  # along one side
_MAX_LISTED_POINTS = 14
_MAX_MARKERS = 60


def settings_of(table: pd.DataFrame) -> list[str]:
    """The columns before `status` are the varied settings."""
    return list(table.columns[: list(table.columns).index("status")])


def plot_settings(table: pd.DataFrame, subject: str = "", path: Path | None = None) -> Figure:
    """Draw lines for one varied setting, heat maps for two, and for more the best figures at each value."""
    table, varied, title = _prepared(table, subject)
    plot = _plot_heat_maps if len(varied) == 2 else _plot_lines
    return plot(table, varied, title, path)


def _prepared(table: pd.DataFrame, subject: str) -> tuple[pd.DataFrame, list[str], str]:
    """Return the table with its settings as text, the settings that vary in it, and a title."""
    settings = settings_of(table)
    # A value may be a list or a mapping, and those cannot be grouped.
    table = table.assign(**{name: table[name].map(str) for name in settings})
    varied = [name for name in settings if table[name].nunique() > 1] or settings[:1]
    fixed = [f"{name}={short(table[name].iloc[0])}" for name in settings if name not in varied]
    return table, varied, ", ".join(filter(None, [subject, *fixed, counted(len(table), "point")]))


def _plot_lines(table: pd.DataFrame, varied: list[str], title: str, path: Path | None) -> Figure:
    several = len(varied) > 1
    with chart(path, 1 + (3.4 * min(len(varied), 12) if several else 7), 7) as figure:
        panels = figure.subplots(len(_FIGURES), len(varied), sharex="col", sharey="row", squeeze=False)
        for column, setting in zip(panels.T, varied, strict=True):
            values, amounts, unit = _values_of(table[setting])
            places = _label_axis(column[-1], setting, values, amounts, unit)
            groups = table.groupby(setting)
            failed = places[groups["fps"].count()[values].to_numpy() == 0]
            style: dict[str, Any] = {
                "marker": "o" if len(places) <= _MAX_MARKERS or amounts is None else "",
                "linestyle": "" if amounts is None else "-",
            }
            for axes, (name, (label, scale, more_is_better)) in zip(column, _FIGURES.items(), strict=True):
                low, high = (groups[name].agg(end)[values].to_numpy(float) * scale for end in ("min", "max"))
                axes.plot(places, high if more_is_better else low, **style)
                if several:
                    axes.vlines(places, low, high, alpha=0.25, linewidth=min(6, 120 / len(places)))
                if len(failed):
                    axes.plot(failed, 0 * failed, "x", color=WAIT_COLOURS["buffer"], clip_on=False)
                axes.set(ylim=(0, 1.1 * table[name].max() * scale or 1), ylabel=label)
                axes.grid()
                axes.label_outer()
        if several:
            title += "\nA dot is the best figure over the other settings, and a bar is the range."
        if any((table.groupby(setting)["fps"].count() == 0).any() for setting in varied):
            title += f"\nA cross marks a value that cannot run ({_failures(table)})."
        add_title(figure, title)
    return figure


def _values_of(column: pd.Series) -> tuple[list[str], Array | None, str]:
    """Return a setting's values. Numbers that share a unit are sorted, and come with their amounts and unit."""
    values = pd.Series(column.unique())
    parts = values.str.extract(r"^(-?\d+\.?\d*(?:e[-+]?\d+)?) ?([^\W\d]*)$")
    if parts[0].isna().any() or parts[1].nunique() > 1:
        return list(values), None, ""
    amounts = parts[0].to_numpy(float)
    order = amounts.argsort(kind="stable")
    return list(values.iloc[order]), amounts[order], parts[1][0]


def _label_axis(axes: Axes, setting: str, values: list[str], amounts: Array | None, unit: str) -> Array:
    """Label the x axis, and return each value's place on it."""
    axes.set_xlabel(f"{short(setting, 50)} ({unit})" if unit else short(setting, 50))
    if amounts is None:
        _name_ticks(axes.xaxis, values)
        axes.set_xlim(-0.5, len(values) - 0.5)
        return np.arange(len(values))
    are_whole = bool((amounts % 1 == 0).all())
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=are_whole, min_n_ticks=1))
    return amounts


def _name_ticks(axis: Any, values: list[str]) -> None:
    places = range(0, len(values), math.ceil(len(values) / _MAX_TICKS))
    labels = [short(values[place], 20) for place in places]
    slanted = axis.axis_name == "x" and sum(map(len, labels)) > 36
    axis.set_ticks(places, labels, **({"rotation": 35, "ha": "right"} if slanted else {}))


def _failures(table: pd.DataFrame) -> str:
    return " or ".join(table["status"][table["status"] != "ok"].unique()).replace("_", " ")


def _plot_heat_maps(table: pd.DataFrame, varied: list[str], title: str, path: Path | None) -> Figure:
    across, up = (_values_of(table[setting])[0] for setting in varied)
    failed = set(table.loc[table["status"] != "ok", varied].itertuples(index=False, name=None))
    with chart(path, 14, 4.6) as figure:
        for axes, (name, quantity) in zip(figure.subplots(1, 3), _FIGURES.items(), strict=True):
            cells = table.pivot_table(name, varied[1], varied[0], dropna=False)
            numbers = cells.reindex(index=up, columns=across).to_numpy(float) * quantity.scale
            image = _draw_heat_map(axes, numbers, quantity.more_is_better)
            if max(numbers.shape) > _MAX_LABELLED_CELLS:
                figure.colorbar(image)
            else:
                for (y, x), number in np.ndenumerate(numbers):
                    if not np.isnan(number) or (across[x], up[y]) in failed:
                        _label_cell(axes, image, x, y, number)
            _name_ticks(axes.xaxis, across)
            _name_ticks(axes.yaxis, up)
            axes.set(title=quantity.label, xlabel=short(varied[0], 50), ylabel=short(varied[1], 50))
        title += ". Yellow is better."
        if failed:
            title += f" A point that cannot run ({_failures(table)}) has no colour."
        add_title(figure, title)
    return figure


def _draw_heat_map(axes: Axes, numbers: Array, more_is_better: bool) -> AxesImage:
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    pad = max(0.05 * high - (high - low), 0) or 1e-9  # so that noise does not fill the whole scale
    colours, low, high = ("viridis", low - pad, high) if more_is_better else ("viridis_r", low, high + pad)
    return axes.imshow(
        numbers, colours, vmin=low, vmax=high, aspect="auto", origin="lower", interpolation="none"
    )


def _label_cell(axes: Axes, image: AxesImage, x: int, y: int, number: float) -> None:
    if np.isnan(number):
        text, is_dark = "\u00d7", False
    else:
        decimals = 2 if number < 1 else 1 if number < 100 else 0
        text, is_dark = f"{number:.{decimals}f}", sum(image.to_rgba(np.array([number]))[0][:2]) < 0.85
    axes.text(x, y, text, ha="center", va="center", size=7.5, color="white" if is_dark else "black")


def plot_front(table: pd.DataFrame, subject: str = "", path: Path | None = None) -> Figure:
    """Draw the frame rate against memory and against latency, and list some points of the front."""
    table, varied, title = _prepared(table, subject)
    table = table.assign(memory_mb=table["memory_bytes"] / 1e6).round({"fps": 3, "latency_ms": 3})
    front = table[table["pareto"]].drop_duplicates(list(_FIGURES)).sort_values(["memory_mb", "fps"])
    listed = front.iloc[np.unique(np.linspace(0, len(front) - 1, _MAX_LISTED_POINTS).round().astype(int))]
    with chart(path, 15, 5.6) as figure:
        *panels, key = figure.subplots(1, 3, width_ratios=[1, 1, 1.3])
        labels = {"memory_mb": _FIGURES["memory_bytes"].label, "latency_ms": _FIGURES["latency_ms"].label}
        for axes, (name, label) in zip(panels, labels.items(), strict=True):
            axes.plot(table[name], table["fps"], ".", color="#bbbbbb", label="other points")
            axes.plot(front[name], front["fps"], "o", color=LINE_COLOURS[1], label="Pareto front")
            axes.update_datalim([(0, 0)])
            axes.margins(0.08)
            axes.set(xlabel=label, ylabel=_FIGURES["fps"].label, xlim=(0, None), ylim=(0, None))
            axes.grid()
            _number_points(axes, listed[[name, "fps"]].to_numpy(float))
        panels[0].legend(loc="lower right")
        lines = (
            f"{number}.  {row['fps']:.1f} fps, {row['latency_ms']:.1f} ms, {row['memory_mb']:.1f} MB\n      "
            + textwrap.shorten(
                ", ".join(f"{name}={short(row[name])}" for name in varied), 85, placeholder=" \u2026"
            )
            for number, (_, row) in enumerate(listed.iterrows(), 1)
        )
        key.text(0, 1, "\n".join(lines), va="top", size=8, linespacing=1.35, in_layout=False)
        key.set_axis_off()
        add_title(figure, f"{title}: the Pareto front of frame rate, latency and memory")
    return figure


def _number_points(axes: Axes, points: Array) -> None:
    """Points that are very close share one label."""
    near = 0.04 * np.array([axes.get_xlim()[1], axes.get_ylim()[1]])
    groups: dict[int, list[str]] = {}
    for index, point in enumerate(points):
        first = next((other for other in groups if (abs(points[other] - point) < near).all()), index)
        groups.setdefault(first, []).append(str(index + 1))
    for first, numbers in groups.items():
        axes.annotate(
            ",".join(numbers), points[first], (-4, 4), textcoords="offset points", ha="right", size=8
        )
