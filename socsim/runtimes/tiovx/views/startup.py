"""A Gantt chart of a run's start-up and shut-down, and a bar of the shared region as it fills."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from socsim.analysis.run import Run
from socsim.data.units import NS_PER_MS, format_bytes
from socsim.engine.trace import Window
from socsim.runtimes.tiovx.plan.model import TiovxPlan
from socsim.runtimes.tiovx.scheduler.lifecycle import phase_of
from socsim.views.bars import BarLabel
from socsim.views.gantt import ROW_IN, WIDTH_IN, draw_gantt
from socsim.views.letters import short
from socsim.views.style import FRAME_COLOURS, chart


def write_startup(run: Run, figures: dict[str, Any], path: Path) -> Path:
    phases = [phase_of(run.plan.tasks[task]) for task in run.rows["task"]]
    deleted = run.rows[[phase == "delete" for phase in phases]]
    first_ns = int(run.rows["ready_ns"][[phase is None for phase in phases]].min())
    spent = ", ".join(f"{key[:-3]} {figures[key]:.2f} ms" for key in figures if key.endswith("_ms"))
    windows = {f"Start-up: {spent} (the times are {figures['origin']})": (0, first_ns * 21 // 20)}
    if len(deleted):
        begin_ns, end_ns = int(deleted["ready_ns"].min()), int(deleted["end_ns"].max())
        margin_ns = (end_ns - begin_ns) // 10 + 1
        windows["Shut-down"] = (begin_ns - margin_ns, end_ns + margin_ns)
    heights_in = [0.8 + ROW_IN * len(run.target_loads)] * len(windows) + [0.5]
    with chart(path, WIDTH_IN, sum(heights_in) + 1.5) as figure:
        *panels, memory = figure.subplots(len(heights_in), height_ratios=heights_in)
        for axes, (title, window) in zip(panels, windows.items(), strict=True):
            draw_gantt(axes, run, window)
            axes.set(title=title, xlabel="time (ms)")
            _name_phases(axes, run, phases, window)
        _draw_region(memory, run, figures["shared_memory_bytes"])
    return path


def _name_phases(axes: Axes, run: Run, phases: list[str | None], window: Window) -> None:
    """Draw a labelled band for each phase, because many of its bars are too short for a label."""
    stretches = itertools.groupby(zip(phases, run.rows, strict=True), key=lambda each: each[0])
    for index, (phase, pairs) in enumerate(stretches):
        rows = [row for _, row in pairs] if phase else []
        if rows and window[0] <= rows[0]["ready_ns"] < window[1]:
            begin_ms, end_ms = rows[0]["ready_ns"] / NS_PER_MS, rows[-1]["end_ns"] / NS_PER_MS
            axes.axvspan(begin_ms, end_ms, color=FRAME_COLOURS[index % 2], alpha=0.12, linewidth=0, zorder=0)
            axes.text((begin_ms + end_ms) / 2, -0.62, str(phase), ha="center", va="bottom", fontweight="bold")
    axes.set_ylim(top=-1.1)


def _draw_region(axes: Axes, run: Run, region_bytes: int | None) -> None:
    """Draw the objects in the order of allocation."""
    assert isinstance(run.plan, TiovxPlan)
    total_bytes, left_bytes = max(run.plan.memory_bytes, 1), 0
    for index, each in enumerate(each for graph in run.plan.graphs for each in graph.objects.values()):
        colour = FRAME_COLOURS[index % len(FRAME_COLOURS)]
        axes.barh(
            0,
            each.memory_bytes / 1e6,
            left=left_bytes / 1e6,
            color=colour,
            edgecolor="#333333",
            linewidth=0.4,
        )
        texts = [f"{short(each.name)} {format_bytes(each.memory_bytes)}", short(each.name)]
        axes.add_artist(BarLabel((left_bytes / 1e6, (left_bytes + each.memory_bytes) / 1e6), 0, texts))
        left_bytes += each.memory_bytes
    share = f" of {format_bytes(region_bytes)} ({total_bytes / region_bytes:.1%})" if region_bytes else ""
    axes.set(xlim=(0, total_bytes / 1e6), yticks=[], xlabel="MB")
    axes.set_title(f"Allocated from the shared region: {format_bytes(run.plan.memory_bytes)}{share}")
