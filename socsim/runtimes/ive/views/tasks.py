"""A program's tasks as a table, and one frame of them in detail."""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd

from socsim.analysis.run import Run
from socsim.data.files import write_csv
from socsim.data.units import NS_PER_MS
from socsim.runtimes.ive.plan.model import GRAPH
from socsim.runtimes.ive.scheduler.records import TaskRecord
from socsim.views.gantt import ROW_IN, WIDTH_IN, add_gantt_legend, draw_gantt
from socsim.views.style import chart


def write_tasks(run: Run, path: Path) -> Path:
    table = pd.DataFrame(run.trace.details.tasks, columns=[each.name for each in fields(TaskRecord)])
    table["task"] = [run.plan.tasks[task].name for task in table["task"]]
    for moment in ("created", "start", "end", "reported"):
        table[f"{moment}_ms"] = table.pop(f"{moment}_ns") / NS_PER_MS
    return write_csv(path, table.rename(columns={"task": "node"}).reset_index(names="handle"))


def write_frame(run: Run, path: Path) -> Path:
    """Draw one frame's tasks, which are too short to read in a chart of many frames."""
    frame = run.frames[GRAPH].first + 1
    is_call = np.array([task.role != "sleep" and not task.pace for task in run.plan.tasks])[run.rows["task"]]
    rows = run.rows[is_call & (run.rows["frame"] == frame)]
    start_ns, end_ns = int(rows["start_ns"].min()), int(rows["end_ns"].max())
    margin_ns = (end_ns - start_ns) // 40 + 1
    with chart(path, WIDTH_IN, 1.4 + ROW_IN * len(run.target_loads)) as figure:
        axes = figure.subplots()
        draw_gantt(axes, run, (start_ns - margin_ns, end_ns + margin_ns))
        axes.set(title=f"Frame {frame}, from its first call to its last", xlabel="time (ms)")
        add_gantt_legend(figure, [axes])
    return path
