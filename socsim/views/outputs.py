"""Everything that `socsim run --out` writes."""

from __future__ import annotations

import json
from pathlib import Path

import pandas as pd

from socsim.analysis.run import Run
from socsim.data.files import file_stem, write_csv, write_text
from socsim.data.pictures import write_picture
from socsim.views.gantt import plot_gantt
from socsim.views.perfetto import write_perfetto
from socsim.views.report import write_report
from socsim.views.report.run_page import Shown
from socsim.views.resources import write_resources
from socsim.views.vcd import write_vcd
from socsim.views.windows import opening_window


def write_outputs(shown: Shown, timeline: pd.DataFrame, folder: Path) -> list[Path]:
    run, summary = shown.run, shown.summary
    pictures = write_pictures(run, folder / "pictures")  # first, as this fails if they would replace inputs
    written = shown.runtime.write_views(run.plan, run, summary, folder)
    plot_gantt(run, summary, opening_window(run), gantt := folder / "gantt.png")
    return [
        write_report(shown, folder / "report.html", written),
        write_text(folder / "summary.json", json.dumps(summary, indent=2) + "\n"),
        write_csv(folder / "timeline.csv", timeline),
        gantt,
        write_resources(run, summary, folder / "resources.png"),
        *written,
        write_perfetto(run, folder / "trace.pftrace"),
        write_vcd(run, folder / "trace.vcd"),
        *pictures,
    ]


def write_pictures(run: Run, folder: Path) -> list[Path]:
    """Write the images that go into the graphs and come out of them, as PNG files."""
    contents = run.trace.contents
    several = len({graph for graph, _ in contents}) > 1
    written = []
    for (graph, name), each in contents.items():
        if not each.shown or each.shape.kind not in ("image", "pyramid"):
            continue
        stem = f"{file_stem(graph)}.{file_stem(name)}" if several else file_stem(name)
        for frame, items in each.frames.items():
            for item, value in enumerate(items):
                own_stem = f"{stem}.{item}" if len(items) > 1 else stem
                path = folder / f"{own_stem}_{frame:04}.png"
                written.append(write_picture(path, value, each.shape))
    return written
