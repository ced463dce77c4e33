"""Charts of loads: their means in the steady state, and engine loads, DDR traffic and buffers over time."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.analysis.series import buffers_in_use, ddr_traffic, running_total
from socsim.data.units import NS_PER_MS
from socsim.engine.trace import Window
from socsim.views.gantt import ROW_IN, WIDTH_IN, add_gantt_legend, draw_gantt, headline
from socsim.views.letters import short
from socsim.views.style import LINE_COLOURS, WAIT_COLOURS, add_title, chart, checked_axes, plain_text
from socsim.views.windows import opening_window

_BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
_MAX_LINES = 8
_MAX_POOLS = 24


def write_resources(run: Run, summary: Summary, path: Path) -> Path:
    """Draw the loads over time, under the Gantt chart and on its time axis."""
    window = opening_window(run)
    heights_in = [0.3 + ROW_IN * len(run.target_loads), *_panel_heights_in(run)]
    with chart(path, WIDTH_IN + 1.5, sum(heights_in) + 2) as figure:
        gantt, *panels = figure.subplots(len(heights_in), sharex=True, height_ratios=heights_in)
        draw_gantt(gantt, run, window)
        gantt.set_title(headline(summary))
        _draw_over_time(panels, run, window)
        add_gantt_legend(figure, [gantt])
    return path


def plot_loads(run: Run, summary: Summary) -> Figure:
    """Draw the mean loads, and beneath them the same panels as in `write_resources`."""
    groups = _load_groups(run)
    means_in, heights_in = 0.8 + 0.22 * max(map(len, groups.values())), _panel_heights_in(run)
    with chart(None, WIDTH_IN, means_in + sum(heights_in) + 2) as figure:
        add_title(figure, headline(summary))
        above, below = figure.subfigures(2, squeeze=False, height_ratios=[means_in, sum(heights_in) + 1.2])[
            :, 0
        ]
        left, right = above.subplots(1, 2)
        for axes, (title, loads) in zip((left, right), groups.items(), strict=True):
            _draw_means(axes, {title: loads})
            axes.set_title(title)
        panels = below.subplots(len(heights_in), sharex=True, height_ratios=heights_in)
        _draw_over_time(panels, run, opening_window(run))
    return figure


def plot_loads_onto(axes: Axes, run: Run) -> Figure:
    """Draw the mean loads in a user's figure, and return that figure."""
    with plain_text(checked_axes(axes)):
        _draw_means(axes, _load_groups(run))
        axes.legend(loc="best")
    return axes.figure.figure  # the Axes may be in a subfigure


def _load_groups(run: Run) -> dict[str, dict[str, float]]:
    engines = dict(run.engine_loads)
    if math.isfinite(run.plan.chip.soc.ddr.usable_mb_s):
        engines["DDR"] = run.ddr_load
    return {"Targets": run.target_loads, "Engines and DDR": engines}


def _panel_heights_in(run: Run) -> list[float]:
    pools = min(len(run.trace.pools), _MAX_POOLS)
    return [1.7, 1.7, 0.2 + 0.38 * pools] if pools else [1.7, 1.7]


def _draw_means(axes: Axes, groups: Mapping[str, Mapping[str, float]]) -> None:
    names: list[str] = []
    for label, loads in groups.items():
        lines = range(len(names), len(names) + len(loads))
        names += map(short, loads)
        if loads:
            bars = axes.barh(lines, [100 * load for load in loads.values()], height=0.7, label=label)
            axes.bar_label(bars, [f"{load:.0%}" for load in loads.values()], padding=3)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="load in the steady state (%)", xlim=(0, 110), ylim=(max(len(names), 1) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)


def _draw_over_time(panels: Sequence[Axes], run: Run, window: Window) -> None:
    for axes, draw in zip(panels, (_draw_engine_loads, _draw_ddr, _draw_buffers), strict=False):
        draw(axes, run, window)
        axes.grid(axis="x")
    panels[-1].set(xlabel="time (ms)", xlim=(window[0] / NS_PER_MS, window[1] / NS_PER_MS))


def _draw_engine_loads(axes: Axes, run: Run, window: Window) -> None:
    period_ns = max(each.period_ns for each in run.frames.values())
    time_ns = np.linspace(*window, 600)
    spans = run.spans[run.spans["start_ns"] < window[1]]
    busiest = sorted(run.engine_loads, key=lambda name: -run.engine_loads[name])[:_MAX_LINES]
    for name in busiest:
        own = spans[spans["engine"] == run.trace.engines.index(name)]
        (running,) = running_total(own["start_ns"], own["end_ns"], window)
        busy_ns = running.integral_at(time_ns) - running.integral_at(time_ns - period_ns)
        share = busy_ns / period_ns / run.plan.chip.soc.engines[name].cores
        axes.plot(time_ns / NS_PER_MS, 100 * share, label=f" {short(name, 18)}  {run.engine_loads[name]:.0%}")
    axes.set(title="Load of each engine (moving mean over one frame period)", ylabel="%", ylim=(0, 105))
    if busiest:
        axes.legend(title="steady state", alignment="left", **_BESIDE)


def _draw_ddr(axes: Axes, run: Run, window: Window) -> None:
    read, write = ddr_traffic(run, window)
    time_ms, total_mb_s = read.time_ns / NS_PER_MS, read.value + write.value
    axes.stairs(
        total_mb_s,
        time_ms,
        fill=True,
        color=LINE_COLOURS[1],
        label=f"write, mean {run.ddr_mb_s[1]:,.0f}",
    )
    axes.stairs(
        read.value,
        time_ms,
        fill=True,
        color=LINE_COLOURS[0],
        label=f"read, mean {run.ddr_mb_s[0]:,.0f}",
    )
    usable_mb_s, peak_mb_s = run.plan.chip.soc.ddr.usable_mb_s, read._replace(value=total_mb_s).peak()
    title = f"DDR traffic, of {usable_mb_s:,.0f} MB/s usable" if math.isfinite(usable_mb_s) else "DDR traffic"
    if usable_mb_s < 2 * peak_mb_s:
        axes.axhline(usable_mb_s, color="black", linestyle="--", linewidth=0.8, label="usable")
        peak_mb_s = usable_mb_s
    axes.set(title=title, ylabel="MB/s", ylim=(0, 1.08 * peak_mb_s or 1))
    axes.legend(**_BESIDE)


def _draw_buffers(axes: Axes, run: Run, window: Window) -> None:
    pools = run.trace.pools[:_MAX_POOLS]
    for line, pool in enumerate(pools):
        time_ns, in_use = buffers_in_use(pool, window)
        inside = np.append(np.diff(time_ns) > 0, True)
        time_ms, share, floor = time_ns[inside] / NS_PER_MS, in_use[inside[:-1]] / pool.buffers, line + 0.4
        axes.axhspan(floor - 0.8, floor, color="#f3f3f3", zorder=0)
        for heights, colour, label in (
            (share, LINE_COLOURS[4], "some free"),
            (share >= 1, WAIT_COLOURS["buffer"], "none free"),
        ):
            axes.stairs(
                floor - 0.8 * heights,
                time_ms,
                baseline=floor,
                fill=True,
                color=colour,
                label=None if line else label,
            )
    several = len({pool.graph for pool in pools}) > 1
    names = [f"{pool.graph}: {pool.name}" if several else pool.name for pool in pools]
    labels = [f"{short(name)} ({pool.buffers})" for name, pool in zip(names, pools, strict=True)]
    axes.set_yticks(range(len(pools)), labels)
    title = "Buffers in use (the pool's size is in brackets)"
    if len(pools) < len(run.trace.pools):
        title += f" (the first {len(pools)} of {len(run.trace.pools)} pools)"
    axes.set(title=title, ylim=(len(pools) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.legend(**_BESIDE)
