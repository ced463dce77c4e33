"""Utilisation, DDR bandwidth and buffer occupancy, under the Gantt chart and on its time axis."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.analysis.series import buffers_in_use, ddr_traffic, running_total
from socsim.data.units import NS_PER_MS
from socsim.engine.trace import Window
from socsim.views.gantt import ROW_IN, WIDTH_IN, draw_gantt, gantt_legend, headline, opening_window
from socsim.views.style import LINE_COLOURS, WAIT_COLOURS, chart, short

_BESIDE = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
_MAX_LINES = 8
_MAX_POOLS = 24


def write_resources(run: Run, summary: Summary, path: Path) -> Path:
    window = opening_window(run)
    pools = min(len(run.trace.pools), _MAX_POOLS)
    heights_in = [0.3 + ROW_IN * len(run.target_loads), 1.7, 1.7] + [0.2 + 0.38 * pools] * bool(pools)
    with chart(path, WIDTH_IN + 1.5, sum(heights_in) + 2) as figure:
        panels = figure.subplots(len(heights_in), sharex=True, height_ratios=heights_in)
        draw_gantt(panels[0], run, window)
        panels[0].set_title(headline(summary))
        for axes, draw in zip(panels[1:], (_draw_utilisation, _draw_ddr, _draw_buffers), strict=False):
            draw(axes, run, window)
            axes.grid(axis="x")
        panels[-1].set_xlabel("time (ms)")
        figure.legend(handles=gantt_legend(run), loc="outside lower center", ncols=5)
    return path


def _draw_utilisation(axes: Axes, run: Run, window: Window) -> None:
    period_ns = max(each.period_ns for each in run.frames.values())
    time_ns = np.linspace(*window, 600)
    spans = run.spans[run.spans["start_ns"] < window[1]]
    busiest = sorted(run.engine_loads, key=lambda name: -run.engine_loads[name])[:_MAX_LINES]
    for name in busiest:
        own = spans[spans["engine"] == run.trace.engines.index(name)]
        (running,) = running_total(own["start_ns"], own["end_ns"], window)
        busy_ns = np.concatenate([[0], (np.diff(running.time_ns) * running.value).cumsum()])
        lately_ns = np.interp(time_ns, running.time_ns, busy_ns) - np.interp(
            time_ns - period_ns, running.time_ns, busy_ns
        )
        share = lately_ns / period_ns / run.plan.chip.soc.engines[name].cores
        axes.plot(time_ns / NS_PER_MS, 100 * share, label=f" {short(name, 18)}  {run.engine_loads[name]:.0%}")
    axes.set(title="Utilisation of each engine, over the last frame period", ylabel="%", ylim=(0, 105))
    if busiest:
        axes.legend(**_BESIDE)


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
    owner = len({pool.graph for pool in pools}) > 1
    axes.set_yticks(
        range(len(pools)),
        [f"{short(f'{pool.graph}: ' * owner + pool.name)} ({pool.buffers})" for pool in pools],
    )
    axes.set(title="Buffers in use, of each pool's count", ylim=(len(pools) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.legend(**_BESIDE)
