"""The Gantt chart: a row for each target, a colour for each frame, and the waits beneath."""

from __future__ import annotations

import textwrap
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.analysis.series import loss_times_ns
from socsim.data.shapes import Array
from socsim.data.units import NS_PER_MS, format_bytes
from socsim.engine.trace import Window
from socsim.views.style import FRAME_COLOURS, WAIT_COLOURS, chart, short

WIDTH_IN = 13
ROW_IN = 0.52
_FRAMES_SHOWN = 9
_MAX_BARS = 1500
_WAIT_LANES = 4
_CHARACTERS_ACROSS = 215  # of the labels' font, in the whole width


def write_gantt(run: Run, summary: Summary, path: Path) -> Path:
    with chart(path, WIDTH_IN, 1.7 + ROW_IN * len(run.target_loads)) as figure:
        axes = figure.subplots()
        draw_gantt(axes, run, opening_window(run))
        axes.set_title(headline(summary))
        axes.set_xlabel("time (ms)")
        figure.legend(handles=gantt_legend(run), loc="outside lower center", ncols=5)
    return path


def headline(summary: Summary) -> str:
    graphs = summary["graphs"]
    lines = [
        f"{short(summary['workload'], 60)} on {summary['soc']}, {format_bytes(summary['memory_bytes'])} of buffers"
    ]
    for name, each in list(graphs.items())[:4]:
        figures = f"{each['fps']:.1f} fps, latency {each['latency_ms']['mean']:.1f} ms. "
        figures += each["bottleneck"]["sentence"]
        lines.append(textwrap.fill(f"{short(name)}: " * (len(graphs) > 1) + figures, 160, max_lines=2))
    return "\n".join(lines)


def opening_window(run: Run) -> Window:
    """From the start until the pipeline is full and a few more frames are through."""
    ends_ns = [each.end_ns[min(_FRAMES_SHOWN, len(each.end_ns)) - 1] for each in run.frames.values()]
    return 0, int(min(max(ends_ns), run.rows["end_ns"][:_MAX_BARS][-1]))


def draw_gantt(axes: Axes, run: Run, window: Window) -> None:
    tasks, targets = run.plan.tasks, list(run.target_loads)
    shown = (run.rows["end_ns"] > window[0]) & (run.rows["ready_ns"] < window[1])
    rows = run.rows[shown]
    lines = np.array([targets.index(task.target) for task in tasks])[rows["task"]]
    _draw_held_threads(axes, run, rows, window)
    start_ms, width_ms = rows["start_ns"] / NS_PER_MS, (rows["end_ns"] - rows["start_ns"]) / NS_PER_MS
    idle = np.array([bool(task.pace) or task.role == "sleep" for task in tasks])[rows["task"]]
    colours = np.array(FRAME_COLOURS)[rows["frame"] % len(FRAME_COLOURS)]
    colours[np.array([task.role == "setup" for task in tasks])[rows["task"]]] = "#dddddd"
    for line in range(len(targets)):
        for waits, style in (
            (False, {"edgecolor": "#333333"}),
            (True, {"edgecolor": "#888888", "alpha": 0.4}),
        ):
            own = (lines == line) & (idle == waits)
            bars = list(zip(start_ms[own], width_ms[own], strict=True))
            axes.broken_barh(bars, (line - 0.36, 0.52), facecolors=colours[own], linewidth=0.4, **style)
    _label_bars(axes, run, rows, lines, window)
    _draw_waits(axes, rows, run.wait_for_target_ns[shown], lines)
    for task, ticks_ns in loss_times_ns(run, window[1], _MAX_BARS).items():
        line = targets.index(tasks[task].target)
        axes.plot(
            np.array(ticks_ns) / NS_PER_MS, [line - 0.4] * len(ticks_ns), "x", color=WAIT_COLOURS["buffer"]
        )
    axes.set_yticks(range(len(targets)), [_row_label(run, target) for target in targets])
    axes.set(xlim=(window[0] / NS_PER_MS, window[1] / NS_PER_MS), ylim=(len(targets) - 0.45, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def _draw_held_threads(axes: Axes, run: Run, rows: Array, window: Window) -> None:
    """A thread that waits for work on another target shows that work too, but paler."""
    targets = list(run.target_loads)
    lines = np.array([targets.index(task.thread) if task.thread else -1 for task in run.plan.tasks])[
        rows["task"]
    ]
    rows, lines = rows[lines >= 0], lines[lines >= 0]
    for line in np.unique(lines).tolist():
        own = rows[lines == line]
        bars = list(
            zip(own["start_ns"] / NS_PER_MS, (own["end_ns"] - own["start_ns"]) / NS_PER_MS, strict=True)
        )
        colours = np.array(FRAME_COLOURS)[own["frame"] % len(FRAME_COLOURS)]
        axes.broken_barh(
            bars, (line - 0.36, 0.52), facecolors=colours, linewidth=0.4, edgecolor="#888888", alpha=0.4
        )
    _label_bars(axes, run, rows, lines, window)


def gantt_legend(run: Run) -> list[Patch | Line2D]:
    handles: list[Patch | Line2D] = [
        Patch(
            facecolor=FRAME_COLOURS[0],
            edgecolor="#333333",
            linewidth=0.4,
            label="running (colour and number: the frame)",
        ),
        *(
            Line2D([], [], color=colour, label=f"waiting for a {what}")
            for what, colour in WAIT_COLOURS.items()
        ),
    ]
    pale = {
        "a sensor, vertical sync or timer": any(task.pace or task.role == "sleep" for task in run.plan.tasks),
        "work elsewhere": any(task.thread for task in run.plan.tasks),
    }
    if awaited := ", or for ".join(what for what, is_shown in pale.items() if is_shown):
        handles.append(Patch(facecolor=FRAME_COLOURS[0], alpha=0.4, label=f"waiting for {awaited}"))
    if any(len(log.losses()) for log in run.trace.streams):
        handles.append(
            Line2D([], [], marker="x", linestyle="", color=WAIT_COLOURS["buffer"], label="dropped frame")
        )
    return handles


def _row_label(run: Run, target: str) -> str:
    names = dict.fromkeys(
        task.name for task in run.plan.tasks if task.target == target and task.role != "setup"
    )
    return f"{short(target)}  {run.target_loads[target]:.0%}\n{short(', '.join(names))}"


def _label_bars(axes: Axes, run: Run, rows: Array, lines: Array, window: Window) -> None:
    """The name and the frame where both fit, and else the frame alone."""
    for row, line in zip(rows, lines, strict=True):
        begin_ns, end_ns = max(row["start_ns"], window[0]), min(row["end_ns"], window[1])
        room = (end_ns - begin_ns) / (window[1] - window[0]) * _CHARACTERS_ACROSS
        task = run.plan.tasks[row["task"]]
        for text in (
            [task.name] if task.role == "setup" else [f"{task.name} {row['frame']}", str(row["frame"])]
        ):
            if len(text) + 0.3 <= room:
                axes.text(
                    (begin_ns + end_ns) / 2 / NS_PER_MS,
                    line - 0.09,
                    text,
                    ha="center",
                    va="center",
                    fontsize=7,
                )
                break


def _draw_waits(axes: Axes, rows: Array, for_target_ns: Array, lines: Array) -> None:
    """A line under the row, from when the job was ready to when it started. Overlapping ones are stacked."""
    segments: dict[str, list[list[tuple[float, float]]]] = {"buffer": [], "target": []}
    busy_until_ns = np.zeros((lines.max(initial=0) + 1, _WAIT_LANES), np.int64)
    for index in rows["ready_ns"].argsort(kind="stable"):
        row, lanes = rows[index], busy_until_ns[lines[index]]
        if not (row["blocked_ns"] or for_target_ns[index]):
            continue
        lane = int(np.maximum(lanes, row["ready_ns"] - 1).argmin())
        lanes[lane] = row["start_ns"]
        height = lines[index] + 0.24 + 0.09 * lane
        queued_ns = row["start_ns"] - for_target_ns[index]
        for what, span_ns in (
            ("buffer", (queued_ns - row["blocked_ns"], queued_ns)),
            ("target", (queued_ns, row["start_ns"])),
        ):
            segments[what].append([(time_ns / NS_PER_MS, height) for time_ns in span_ns])
    for what, colour in WAIT_COLOURS.items():
        axes.add_collection(LineCollection(segments[what], colors=colour, linewidths=1.3))
