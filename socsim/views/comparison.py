"""What `socsim compare --out` shows: two Gantt charts on one time axis, and a page."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.data.files import write_text
from socsim.views.cells import comparison_cells
from socsim.views.gantt import ROW_IN, WIDTH_IN, add_gantt_legend, draw_gantt, headline
from socsim.views.letters import short
from socsim.views.report.page import data_url, render
from socsim.views.report.recipe import recipe_of
from socsim.views.style import chart
from socsim.views.windows import opening_window

_MAX_BARS = 4000


def write_comparison(
    runs: list[Run],
    summaries: list[Summary],
    labels: list[str],
    rows: list[dict[str, Any]],
    command: Sequence[str],
    folder: Path,
) -> list[Path]:
    picture = _write_charts(runs, summaries, labels, folder / "compare.png")
    page = render(
        "compare.html",
        description="",
        recipe=recipe_of(command, *(run.plan.workload for run in runs)),
        summaries=summaries,
        labels=labels,
        rows=[comparison_cells(row) for row in rows],
        chart=data_url(picture.read_bytes(), "png"),
    )
    return [picture, write_text(folder / "report.html", page)]


def _write_charts(runs: list[Run], summaries: list[Summary], labels: list[str], path: Path) -> Path:
    end_ns = max(opening_window(run)[1] for run in runs)
    # Shorten the window if a much faster run would have too many bars in it.
    end_ns = min([end_ns, *(int(run.rows["end_ns"][_MAX_BARS]) for run in runs if len(run.rows) > _MAX_BARS)])
    heights = [len(run.target_loads) for run in runs]
    with chart(path, WIDTH_IN, 2.4 + ROW_IN * sum(heights)) as figure:
        panels = figure.subplots(len(runs), 1, sharex=True, height_ratios=heights)
        for axes, summary, run, label in zip(panels, summaries, runs, labels, strict=True):
            draw_gantt(axes, run, (0, end_ns))
            axes.set_title(f"{short(label, 150)}\n{headline(summary)}")
            axes.tick_params(labelbottom=True)
        panels[-1].set_xlabel("time (ms)")
        add_gantt_legend(figure, panels)
    return path
