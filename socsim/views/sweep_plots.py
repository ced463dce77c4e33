"""Everything that `socsim sweep --out` writes: the table, and the plots that fit it."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from socsim.data.files import write_csv
from socsim.views.report import write_sweep_report
from socsim.views.report.run_page import Shown
from socsim.views.style import LINE_COLOURS, WAIT_COLOURS, chart, short
from socsim.workload.loading import Workload

# Each figure's label, its scale, and whether more is better.
_FIGURES = {
    "fps": ("frames a second", 1, True),
    "latency_ms": ("latency (ms)", 1, False),
    "memory_bytes": ("memory (MB)", 1e-6, False),
}
_MAX_TICKS = 12
_MAX_LABELLED_CELLS = 12  # along one side
_MAX_LISTED = 14


def write_sweep_outputs(
    table: pd.DataFrame,
    workload: Workload,
    show: Callable[[dict[str, Any]], Shown],
    folder: Path,
    seed: int = 0,
    plugins: Sequence[Path] = (),
) -> list[Path]:
    """Lines for one setting, heat maps for two, the best of each value for more, and the Pareto front."""
    counts = {"memory_bytes": "Int64", "dropped_frames": "Int64"}
    written = [write_csv(folder / "sweep.csv", table.astype(counts))]
    settings = list(table.columns[: list(table.columns).index("status")])
    written.append(write_sweep_report(table, settings, workload, show, folder / "report.html", seed, plugins))
    if (table["status"] == "ok").any():
        # Lists and mappings are values too, and only text can be grouped.
        table = table.assign(**{name: table[name].map(str) for name in settings})
        varied = [name for name in settings if table[name].nunique() > 1] or settings[:1]
        soc = "" if "soc" in settings else f" on {Path(workload.spec.soc or '').stem}"
        title = f"{short(workload.name, 60)}{soc}, {len(table):,} points"
        plot = _write_heat_maps if len(varied) == 2 else _write_lines
        written += [
            plot(table, varied, title, folder / "sweep.png"),
            _write_front(table, varied, title, folder / "pareto.png"),
        ]
    return written


def _write_lines(table: pd.DataFrame, varied: list[str], title: str, path: Path) -> Path:
    several = len(varied) > 1
    with chart(path, 1 + (3.4 * min(len(varied), 12) if several else 7), 7) as figure:
        panels = figure.subplots(len(_FIGURES), len(varied), sharex="col", sharey="row", squeeze=False)
        for column, setting in zip(panels.T, varied, strict=True):
            groups = table.groupby(setting, sort=False)
            places, joined = _along(column[-1], setting, list(table[setting].unique()))
            failed = groups["fps"].count().to_numpy() == 0
            for axes, (name, (label, scale, more)) in zip(column, _FIGURES.items(), strict=True):
                low, high = (groups[name].agg(end).to_numpy(float) * scale for end in ("min", "max"))
                marker = "o" if len(places) <= 60 else ""
                axes.plot(places, high if more else low, marker=marker, linestyle="-" if joined else "")
                if several:
                    axes.vlines(places, low, high, alpha=0.25, linewidth=min(6, 120 / len(places)))
                axes.plot(
                    places[failed],
                    np.zeros(failed.sum()),
                    "x",
                    color=WAIT_COLOURS["buffer"],
                    clip_on=False,
                    in_layout=False,
                )
                axes.set_ylim(0, 1.1 * table[name].max() * scale or 1)
                axes.set_ylabel(label)
                axes.grid()
                axes.label_outer()
        notes = ["dots: the best over the other settings; bars: the range"] * several
        notes += ["crosses: no point runs" if several else f"crosses: {_failures(table)}"] * any(
            (table.groupby(setting)["fps"].count() == 0).any() for setting in varied
        )
        figure.suptitle(title + (f"\n{'; '.join(notes)}" if notes else ""), x=0.01, ha="left", size=10)
    return path


def _along(axes: Axes, setting: str, values: list[str]) -> tuple[Any, bool]:
    """Label an axis, and give each value's place on it. Numbers with one unit are to scale, and joined up."""
    parts = pd.Series(values).str.extract(r"^(-?\d+\.?\d*(?:e[-+]?\d+)?) ?([^\W\d]*)$")
    if parts[0].isna().any() or parts[1].nunique() > 1:
        _name_ticks(axes.xaxis, values)
        axes.set(xlabel=short(setting, 50), xlim=(-0.5, len(values) - 0.5))
        return np.arange(len(values)), False
    places = parts[0].to_numpy(float)
    axes.xaxis.set_major_locator(
        MaxNLocator("auto", steps=[1, 2, 5, 10], integer=bool((places % 1 == 0).all()))
    )
    axes.set_xlabel(short(setting, 50) + f" ({parts[1][0]})" * bool(parts[1][0]))
    steps = np.diff(places)
    return places, bool((steps > 0).all() or (steps < 0).all())


def _name_ticks(axis: Any, values: list[str]) -> None:
    places = range(0, len(values), -(-len(values) // _MAX_TICKS))
    labels = [short(values[place], 20) for place in places]
    slanted = axis.axis_name == "x" and sum(map(len, labels)) > 36
    axis.set_ticks(places, labels, **({"rotation": 35, "ha": "right"} if slanted else {}))


def _failures(table: pd.DataFrame) -> str:
    return " or ".join(table["status"][table["status"] != "ok"].unique()).replace("_", " ")


def _write_heat_maps(table: pd.DataFrame, varied: list[str], title: str, path: Path) -> Path:
    across, up = (list(table[setting].unique()) for setting in varied)
    with chart(path, 14, 4.6) as figure:
        for axes, (name, (label, scale, more)) in zip(figure.subplots(1, 3), _FIGURES.items(), strict=True):
            cells = table.pivot_table(name, varied[1], varied[0], dropna=False, sort=False)
            numbers = cells.reindex(index=up, columns=across).to_numpy(float) * scale
            low, high = np.nanmin(numbers), np.nanmax(numbers)
            pad = max(0.05 * high - (high - low), 0) or 1e-9  # so that noise does not fill the whole scale
            image = axes.imshow(
                numbers,
                "viridis" if more else "viridis_r",
                aspect="auto",
                origin="lower",
                interpolation="none",
            )
            image.set_clim(*((low - pad, high) if more else (low, high + pad)))
            if max(numbers.shape) <= _MAX_LABELLED_CELLS:
                for (y, x), number in np.ndenumerate(numbers):
                    dark = sum(image.to_rgba(np.array([number]))[0][:2]) < 0.85 and not np.isnan(number)
                    text = (
                        "\u00d7" if np.isnan(number) else f"{number:.{int(number < 100) + int(number < 1)}f}"
                    )
                    axes.text(
                        x, y, text, ha="center", va="center", size=7.5, color="white" if dark else "black"
                    )
            else:
                figure.colorbar(image)
            _name_ticks(axes.xaxis, across)
            _name_ticks(axes.yaxis, up)
            axes.set(title=label, xlabel=short(varied[0], 50), ylabel=short(varied[1], 50))
        blank = f"; white: {_failures(table)}" * bool(_failures(table))
        figure.suptitle(f"{title} (yellow is better{blank})", x=0.01, ha="left", size=10)
    return path


def _write_front(table: pd.DataFrame, varied: list[str], title: str, path: Path) -> Path:
    table = table.assign(memory_mb=table["memory_bytes"] / 1e6).round({"fps": 3, "latency_ms": 3})
    front = table[table["pareto"]].drop_duplicates(list(_FIGURES)).sort_values(["memory_mb", "fps"])
    listed = front.iloc[np.unique(np.linspace(0, len(front) - 1, _MAX_LISTED).round().astype(int))]
    with chart(path, 15, 5.6) as figure:
        *panels, key = figure.subplots(1, 3, width_ratios=[1, 1, 1.3])
        for axes, name, label in zip(
            panels, ("memory_mb", "latency_ms"), ("memory (MB)", "latency (ms)"), strict=True
        ):
            axes.plot(table[name], table["fps"], ".", color="#bbbbbb", label="beaten by another point")
            axes.plot(front[name], front["fps"], "o", color=LINE_COLOURS[1], label="Pareto front")
            axes.update_datalim([(0, 0)])
            axes.margins(0.08)
            axes.set(xlabel=label, ylabel="frames a second")
            axes.set(xlim=(0, None), ylim=(0, None))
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
        figure.suptitle(f"{title}: the Pareto front of fps, latency and memory", x=0.01, ha="left", size=10)
    return path


def _number_points(axes: Axes, points: Any) -> None:
    """Points that all but coincide share one label."""
    near = 0.04 * np.array([axes.get_xlim()[1], axes.get_ylim()[1]])
    groups: dict[int, list[str]] = {}
    for index, point in enumerate(points):
        first = next((other for other in groups if (abs(points[other] - point) < near).all()), index)
        groups.setdefault(first, []).append(str(index + 1))
    for first, numbers in groups.items():
        axes.annotate(
            ",".join(numbers), points[first], (-4, 4), textcoords="offset points", ha="right", size=8
        )
