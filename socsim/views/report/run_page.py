"""The report of one run."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Protocol

from socsim.analysis.figures import Summary, own_figures
from socsim.analysis.latency import latency_parts
from socsim.analysis.run import Run
from socsim.analysis.series import ddr_traffic
from socsim.data.files import write_text
from socsim.views import commands
from socsim.views.cells import PART_NAMES
from socsim.views.excerpt import Excerpt
from socsim.views.networks import describe, network_figures
from socsim.views.ranges import range_sentences
from socsim.views.report import diagram, origins, timeline
from socsim.views.report.dataflow import Dataflow
from socsim.views.report.page import data_url, render
from socsim.views.report.pictures import frame_of, picture_strips
from socsim.views.report.recipe import Recipe, recipe_of
from socsim.views.report.tables import tables_of


class RuntimeViews(Protocol):
    """The part of a runtime that the report uses."""

    title: str

    def add_boxes(self, plan: Any, flow: Dataflow) -> None: ...

    def write_views(self, plan: Any, run: Run, summary: Summary, folder: Path) -> list[Path]: ...


class Shown(NamedTuple):
    """A run, with all that its report needs."""

    run: Run
    summary: Summary
    runtime: RuntimeViews
    advice: dict[str, Any] | None = None
    command: Sequence[str] = ()  # as the user gave it; by default it is made from the workload's settings


def write_report(shown: Shown, path: Path, views: Sequence[Path] | None = None) -> Path:
    """`views` are the files of the runtime's own `write_views`, if they have been drawn already."""
    return write_text(path, report_html(shown, views))


def report_html(shown: Shown, views: Sequence[Path] | None = None) -> str:
    description = shown.run.plan.workload.spec.description
    return render("run.html", description=description, recipe=run_recipe(shown), **run_parts(shown, views))


def run_recipe(shown: Shown) -> Recipe:
    workload = shown.run.plan.workload
    command = shown.command or [
        *commands.run_command(workload),
        *commands.seed_and_plugin_options(shown.run.seed),
    ]
    return recipe_of(command, workload)


def run_parts(shown: Shown, views: Sequence[Path] | None = None) -> dict[str, Any]:
    """Return the values that the templates in run/ show."""
    run, summary = shown.run, shown.summary
    excerpt = Excerpt(run, timeline.MAX_EXECUTIONS)
    read, write = ddr_traffic(run, run.detailed(run.window_ns))
    return {
        "summary": {**summary, "advice": shown.advice},
        "diagrams": {name: diagram.diagram(dataflow(shown, name)) for name in summary["graphs"]},
        "latency_parts": {name: latency_parts(run, name) for name in summary["graphs"]},
        "part_names": PART_NAMES,
        "range_sentences": range_sentences(shown.advice) if shown.advice else [],
        "max_boxes": diagram.MAX_BOXES,
        "timeline": timeline.timeline_data(excerpt),
        "cut_note": excerpt.cut_note,
        "pool_count": len(run.trace.pools),
        "peak_mb_s": read._replace(value=read.value + write.value).peak(),
        "networks": network_figures(run.plan),
        "describe_network": describe,
        "runtime_name": shown.runtime.title,
        "runtime_tables": list(tables_of(own_figures(summary) | {"start-up": summary.get("startup")})),
        **_pictures(shown, excerpt, views),
        "set_options": commands.set_options,
        "meanings": origins.MEANINGS,
        "node_origins": origins.node_origins(excerpt),
        "soc_sources": origins.soc_sources(excerpt),
    }


def dataflow(shown: Shown, graph: str) -> Dataflow:
    flow = Dataflow(shown.run.plan, graph, shown.summary["graphs"][graph])
    shown.runtime.add_boxes(shown.run.plan, flow)
    return flow


def _pictures(shown: Shown, excerpt: Excerpt, views: Sequence[Path] | None) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        if views is None:
            views = shown.runtime.write_views(shown.run.plan, shown.run, shown.summary, Path(folder))
        files = [view for view in views if view.suffix == ".png"]
        strips, count = picture_strips(excerpt, files)
        charts = {file.stem: data_url(file.read_bytes(), "png") for file in files if frame_of(file) is None}
    return {"runtime_charts": charts, "strips": strips, "picture_count": count}
