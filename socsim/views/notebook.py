"""A result as a notebook shows it: plain HTML and a picture, so it needs no trust and survives export."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.views.gantt import plot_gantt
from socsim.views.report.page import data_url, render
from socsim.views.windows import opening_window


def result_html(run: Run, summary: Summary) -> str:
    with TemporaryDirectory() as folder:
        plot_gantt(run, summary, opening_window(run), path := Path(folder, "gantt.png"))
        chart = path.read_bytes()
    return render("notebook.html", summary=summary, chart=data_url(chart, "png"))
