"""The Gantt chart: a row for each target, a colour for each frame, and the waits beneath."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from socsim.analysis.figures import Summary
from socsim.analysis.run import Detail, Run, wait_for_target_ns
from socsim.analysis.series import loss_times_ns, running_total
from socsim.data.shapes import Array
from socsim.data.units import NS_PER_MS, format_bytes
from socsim.engine.trace import Window
from socsim.views.bars import BarLabel, draw_bars
from socsim.views.letters import short
from socsim.views.pauses import pauses_of
from socsim.views.style import FRAME_COLOURS, WAIT_COLOURS, chart, checked_axes, plain_text

WIDTH_IN = 13
ROW_IN = 0.52
_BAR_TOP, _BAR_HEIGHT = -0.36, 0.52  # in rows, from the middle of the row
_MAX_BARS = 3000  # of one row; a row with more shows its load
_MAX_OUTLINED_BARS = 250  # of one row; more outlines would hide the colours
_MAX_DROPS = 100_000  # of one stream
_MIN_LABELLED_SHARE = 1 / 300  # of the window
_MIN_PAUSE_SHARE = 1 / 2000  # of the window; shorter pauses cannot be seen, and get no legend entry
_TWO_LINES_PT = 21  # the height of a row that has room for its nodes' names
_LOAD_BINS = 500
_WAIT_LANES = 4
_SETUP_COLOUR = "#dddddd"


def plot_gantt(
    run: Run, summary: Summary, window: Window, path: Path | None = None, detail: Detail | None = None
) -> Axes:
    """Draw the chart in a figure of its own, and save that if there is a path."""
    with chart(path, WIDTH_IN, 1.7 + ROW_IN * len(run.target_loads)) as figure:
        axes = figure.subplots()
        draw_gantt(axes, run, window, detail)
        axes.set(title=headline(summary), xlabel="time (ms)")
        add_gantt_legend(figure, [axes])
    return axes


def plot_gantt_onto(axes: Axes, run: Run, window: Window, detail: Detail) -> Axes:
    """Draw the chart in a user's figure. The title and the legend are left to the user."""
    with plain_text(checked_axes(axes)):
        draw_gantt(axes, run, window, detail)
        axes.set_xlabel(axes.get_xlabel() or "time (ms)")
    return axes


def headline(summary: Summary) -> str:
    graphs, memory = summary["graphs"], format_bytes(summary["memory_bytes"])
    lines = [f"{short(summary['workload'], 60)} on {summary['soc']}, {memory} of buffers"]
    for name, each in list(graphs.items())[:4]:
        line = f"{each['fps']:.1f} fps, latency {each['latency_ms']['mean']:.1f} ms. "
        line += each["bottleneck"]["sentence"]
        if len(graphs) > 1:
            line = f"{short(name)}: {line}"
        lines.append(textwrap.fill(line, 150, max_lines=2))
    return "\n".join(lines)


def add_gantt_legend(figure: Figure, charts: Iterable[Axes]) -> None:
    """Put one legend for all the charts at the foot of the figure."""
    handles = {
        label: handle
        for axes in charts
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(list(handles.values()), list(handles), loc="outside lower center", ncols=4)


def draw_gantt(axes: Axes, run: Run, window: Window, detail: Detail | None = None) -> None:
    """`detail` is for a window that the trace no longer has: the run's own rows, and then later ones."""
    tasks, targets = run.plan.tasks, list(run.target_loads)
    rows, spans = detail or Detail(run.rows, run.spans)
    if run.trace.renumber:
        rows = rows.copy()
        rows["frame"][: len(run.rows)] = run.trace.frames(run.rows)
    rows = rows[(rows["end_ns"] > window[0]) & (rows["ready_ns"] < window[1])]
    own_line = np.array([targets.index(task.target) for task in tasks])[rows["task"]]
    # A thread that waits for work on another target shows that work too. The other rows have the line -1.
    thread_line = np.array([targets.index(task.thread) if task.thread else -1 for task in tasks])[
        rows["task"]
    ]
    counts = np.bincount(np.append(own_line, thread_line[thread_line >= 0]), minlength=len(targets))
    crowded = np.flatnonzero(counts > _MAX_BARS)
    outlines = np.where(counts > _MAX_OUTLINED_BARS, 0, 0.4)

    own, held = ~np.isin(own_line, crowded), ~np.isin(thread_line, [-1, *crowded])
    is_idle = np.array([bool(task.pace) or task.role == "sleep" for task in tasks])[rows["task"]]
    _draw_work(axes, run, rows[own & ~is_idle], own_line[own & ~is_idle], outlines, window)
    _draw_pauses(axes, rows[own & ~is_idle], spans, own_line[own & ~is_idle], window)
    pale_rows = np.concatenate([rows[own & is_idle], rows[held]])
    pale_lines = np.concatenate([own_line[own & is_idle], thread_line[held]])
    _draw_pale_bars(axes, run, pale_rows, pale_lines, outlines, window)
    is_load = np.array([task.role != "sleep" for task in tasks])[rows["task"]]
    for line in crowded.tolist():
        label = "load (too many bars to draw)" if line == crowded[0] else None
        _draw_load(axes, rows[((own_line == line) & is_load) | (thread_line == line)], line, window, label)
    _draw_waits(axes, rows[own], own_line[own])
    _draw_drops(axes, run, window)

    _label_rows(axes, run)
    axes.set(xlim=(window[0] / NS_PER_MS, window[1] / NS_PER_MS), ylim=(len(targets) - 0.45, -0.6))
    axes.xaxis.set_major_formatter("{x:,.12g}")  # a late window would otherwise be labelled with an offset
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    axes.set_axisbelow(True)


def _draw_work(axes: Axes, run: Run, rows: Array, lines: Array, outlines: Array, window: Window) -> None:
    colours = _colours(run, rows)
    is_grey = colours == _SETUP_COLOUR
    for own, label in (
        (~is_grey, "running (colour and number: the frame)"),
        (is_grey, "work outside the frames"),
    ):
        draw_bars(
            axes,
            rows["start_ns"][own],
            rows["end_ns"][own],
            lines[own] + _BAR_TOP,
            _BAR_HEIGHT,
            facecolors=colours[own],
            edgecolors="#333333",
            linewidths=outlines[lines[own]],
            label=label,
        )
    _label_bars(axes, run, rows, lines, window)


def _draw_pauses(axes: Axes, rows: Array, spans: Array, lines: Array, window: Window) -> None:
    """Hatch the parts of the bars in which the engine does other work."""
    pauses = pauses_of(rows, spans[spans["end_ns"] > window[0]])
    longest_ns = (pauses["end_ns"] - pauses["start_ns"]).max(initial=0)
    is_visible = longest_ns > _MIN_PAUSE_SHARE * (window[1] - window[0])
    draw_bars(
        axes,
        pauses["start_ns"],
        pauses["end_ns"],
        lines[pauses["row"]] + _BAR_TOP + 0.01,
        _BAR_HEIGHT - 0.02,
        facecolors="white",
        edgecolors="#bbbbbb",
        linewidths=0,
        hatch="/////",
        label="preempted, or waiting for its engine" if is_visible else None,
    )


def _draw_pale_bars(axes: Axes, run: Run, rows: Array, lines: Array, outlines: Array, window: Window) -> None:
    draw_bars(
        axes,
        rows["start_ns"],
        rows["end_ns"],
        lines + _BAR_TOP,
        _BAR_HEIGHT,
        facecolors=_colours(run, rows),
        edgecolors="#888888",
        linewidths=outlines[lines],
        alpha=0.4,
        label="blocked on a sensor, vertical sync, timer or another target",
    )
    _label_bars(axes, run, rows, lines, window)


def _colours(run: Run, rows: Array) -> Array:
    is_setup = np.array([task.role == "setup" for task in run.plan.tasks])[rows["task"]] | (rows["frame"] < 0)
    return np.where(is_setup, _SETUP_COLOUR, np.array(FRAME_COLOURS)[rows["frame"] % len(FRAME_COLOURS)])


def _label_bars(axes: Axes, run: Run, rows: Array, lines: Array, window: Window) -> None:
    """Write the name and the frame where both fit, and else the frame alone."""
    shown_ns = np.minimum(rows["end_ns"], window[1]) - np.maximum(rows["start_ns"], window[0])
    is_wide = shown_ns > _MIN_LABELLED_SHARE * (window[1] - window[0])
    for row, line in zip(rows[is_wide], lines[is_wide], strict=True):
        task, frame = run.plan.tasks[row["task"]], row["frame"]
        texts = [task.name] if task.role == "setup" or frame < 0 else [f"{task.name} {frame}", str(frame)]
        axes.add_artist(
            BarLabel((row["start_ns"] / NS_PER_MS, row["end_ns"] / NS_PER_MS), line - 0.09, texts)
        )


def _draw_load(axes: Axes, rows: Array, line: int, window: Window, label: str | None) -> None:
    (running,) = running_total(rows["start_ns"], rows["end_ns"], window)
    edges_ns = np.linspace(*window, _LOAD_BINS + 1)
    load = np.diff(running.integral_at(edges_ns)) / np.diff(edges_ns)
    floor = line + _BAR_TOP + _BAR_HEIGHT
    axes.stairs(
        floor - _BAR_HEIGHT * load,
        edges_ns / NS_PER_MS,
        baseline=floor,
        fill=True,
        color="#999999",
        label=label,
    )


def _draw_waits(axes: Axes, rows: Array, lines: Array) -> None:
    """Draw a line under the row, from when the job was ready to when it started. Overlapping ones are stacked."""
    segments: dict[str, list[list[tuple[float, float]]]] = {"buffer": [], "target": []}
    for_target_ns = wait_for_target_ns(rows)
    busy_until_ns = np.zeros((lines.max(initial=0) + 1, _WAIT_LANES), np.int64)
    for index in rows["ready_ns"].argsort(kind="stable"):
        row, lanes = rows[index], busy_until_ns[lines[index]]
        if not (row["blocked_ns"] or for_target_ns[index]):
            continue
        lane = int(np.maximum(lanes, row["ready_ns"] - 1).argmin())
        lanes[lane] = row["start_ns"]
        height = lines[index] + 0.24 + 0.09 * lane
        queued_ns = row["start_ns"] - for_target_ns[index]
        for what, since_ns, until_ns in (
            ("buffer", queued_ns - row["blocked_ns"], queued_ns),
            ("target", queued_ns, row["start_ns"]),
        ):
            if until_ns > since_ns:
                segments[what].append([(since_ns / NS_PER_MS, height), (until_ns / NS_PER_MS, height)])
    for what, colour in WAIT_COLOURS.items():
        if segments[what]:
            label = f"waiting for a {what}"
            axes.add_collection(LineCollection(segments[what], colors=colour, linewidths=1.3, label=label))


def _draw_drops(axes: Axes, run: Run, window: Window) -> None:
    targets = list(run.target_loads)
    marks = [
        (time_ns / NS_PER_MS, targets.index(run.plan.tasks[task].target) - 0.4)
        for task, times_ns in loss_times_ns(run, window, _MAX_DROPS).items()
        for time_ns in times_ns
    ]
    if marks:
        axes.plot(*np.transpose(marks), "x", color=WAIT_COLOURS["buffer"], label="dropped frame")


def _label_rows(axes: Axes, run: Run) -> None:
    """Name each target with its load, and its nodes too if the rows are high enough."""
    row_pt = 72 * axes.bbox.height / axes.figure.dpi / len(run.target_loads)
    labels = {target: f"{short(target)}  {load:.0%}" for target, load in run.target_loads.items()}
    if row_pt >= _TWO_LINES_PT:
        for target in labels:
            own = (task.name for task in run.plan.tasks if task.target == target and task.role != "setup")
            labels[target] += f"\n{short(', '.join(dict.fromkeys(own)))}"
    axes.set_yticks(range(len(labels)), list(labels.values()))
    if row_pt < _TWO_LINES_PT / 2:
        axes.tick_params(axis="y", labelsize=max(0.9 * row_pt, 4))
