"""A board's timeline and the simulated one, on one axis."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from socsim.analysis.run import Run
from socsim.analysis.steady import Frames
from socsim.data.shapes import Array
from socsim.data.units import NS_PER_MS
from socsim.runtimes.tiovx.importer.model import Timeline
from socsim.views.bars import BarLabel
from socsim.views.gantt import WIDTH_IN
from socsim.views.letters import short
from socsim.views.style import FRAME_COLOURS, chart

_ROW_IN = 0.62
_FRAMES_SHOWN = 7
_MAX_BARS = 200  # of one node
_LANES: dict[str, tuple[float, dict[str, Any]]] = {
    "measured (upper)": (-0.41, {"edgecolor": "#222222", "linewidth": 0.7}),
    "simulated (lower)": (
        0.03,
        {"edgecolor": "#222222", "linewidth": 0.7, "linestyle": (0, (2, 1.5)), "alpha": 0.6},
    ),
}
_LANE_HEIGHT = 0.38

Logged = Mapping[str, tuple[Timeline, Frames]]  # by graph


class Bars(NamedTuple):
    """One node's executions, frame by frame."""

    node: str
    target: str
    start_ns: Array
    end_ns: Array


def write_timelines(run: Run, logged: Logged, path: Path) -> Path:
    begin_ns = max(int(frames.start_ns[max(frames.first, 0)]) for _, frames in logged.values())
    length_ns = _FRAMES_SHOWN * max(frames.period_ns for _, frames in logged.values())
    lanes = aligned(run, logged, begin_ns)
    targets = list(dict.fromkeys(bars.target for bars in lanes[0]))
    with chart(path, WIDTH_IN, 1.5 + 0.15 * len(logged) + _ROW_IN * len(targets)) as figure:
        axes = figure.subplots()
        for lane, own in zip(_LANES, lanes, strict=True):
            for bars in own:
                _draw(axes, bars, targets.index(bars.target), lane, length_ns)
        nodes = [", ".join(bars.node for bars in lanes[0] if bars.target == target) for target in targets]
        axes.set_yticks(
            range(len(targets)), [f"{short(a)}\n{short(b)}" for a, b in zip(targets, nodes, strict=True)]
        )
        axes.set(xlim=(0, length_ns / NS_PER_MS), ylim=(len(targets) - 0.45, -0.55))
        axes.set_xlabel(
            "time (ms). Each graph's two timelines are aligned at the start of its first frame in view."
        )
        axes.set_title(_title(run, logged))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        handles = [
            Patch(facecolor=FRAME_COLOURS[0], label=lane, **style) for lane, (_, style) in _LANES.items()
        ]
        figure.legend(handles=handles, loc="outside lower center", ncols=2)
    return path


def aligned(run: Run, logged: Logged, begin_ns: int) -> tuple[list[Bars], list[Bars]]:
    """Return the measured and the simulated executions, with times counted from `begin_ns` on the board."""
    measured, simulated = [], []
    for index, task in enumerate(run.plan.tasks):
        if task.graph not in logged or task.role != "node":
            continue
        timeline, frames = logged[task.graph]
        if task.name not in timeline.start_ns:
            continue
        frame = min(int(frames.start_ns.searchsorted(begin_ns)), len(frames.start_ns) - 1)
        shift_ns = frames.start_ns[frame] - begin_ns - run.frames[task.graph].start_ns[frame]
        rows = run.rows[run.rows["task"] == index]
        start_ns, end_ns = timeline.start_ns[task.name], timeline.end_ns[task.name]
        measured.append(Bars(task.name, task.target, start_ns - begin_ns, end_ns - begin_ns))
        simulated.append(Bars(task.name, task.target, rows["start_ns"] + shift_ns, rows["end_ns"] + shift_ns))
    return measured, simulated


def _draw(axes: Axes, bars: Bars, line: int, lane: str, length_ns: float) -> None:
    offset, style = _LANES[lane]
    frames = np.flatnonzero((bars.end_ns > 0) & (bars.start_ns < length_ns))[:_MAX_BARS]
    start_ms, end_ms = (
        np.clip(each[frames], 0, length_ns) / NS_PER_MS for each in (bars.start_ns, bars.end_ns)
    )
    colours = np.array(FRAME_COLOURS)[frames % len(FRAME_COLOURS)]
    spans = list(zip(start_ms, end_ms - start_ms, strict=True))
    axes.broken_barh(spans, (line + offset, _LANE_HEIGHT), facecolors=colours, **style)
    for frame, (left_ms, width_ms) in zip(frames, spans, strict=True):
        texts = [f"{bars.node} {frame}", str(frame)]
        axes.add_artist(BarLabel((left_ms, left_ms + width_ms), line + offset + _LANE_HEIGHT / 2, texts))


def _title(run: Run, logged: Logged) -> str:
    lines = [
        f"{short(run.plan.workload.name, 60)}: the event log beside the simulation on {run.plan.chip.soc.name}"
    ]
    for graph, (_, measured) in list(logged.items())[:4]:
        simulated = run.frames[graph]
        prefix = f"{short(graph)}: " if len(logged) > 1 else ""
        lines.append(
            f"{prefix}period {measured.period_ns / NS_PER_MS:.2f} ms measured, "
            f"{simulated.period_ns / NS_PER_MS:.2f} ms simulated; "
            f"latency {measured.latency_ns.mean() / NS_PER_MS:.2f} ms measured, "
            f"{simulated.latency_ns.mean() / NS_PER_MS:.2f} ms simulated"
        )
    return "\n".join(lines)
