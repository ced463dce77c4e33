"""The jobs that follow each change: first the run, and then its advice, which takes longer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from socsim.explore.advice import explain
from socsim.explore.comparison import compared_figures
from socsim.explore.points import Row, figures
from socsim.explore.showing import shown
from socsim.simulation.loading import runtime_of
from socsim.simulation.result import run_of, simulate
from socsim.views.report.page import json_text, render
from socsim.views.report.run_page import run_parts
from socsim.web.panel import Field, panel_fields
from socsim.web.scenario import Scenario
from socsim.web.workers import Send
from socsim.workload.loading import history_of


@dataclass(frozen=True)
class LiveRun:
    """A run, as the server keeps it."""

    scenario: Scenario  # it holds the workload's text, so it gives this run even after the file is edited
    title: str
    runtime: str
    report_html: str
    timeline_json: str
    graphs: int
    row: Row
    compared: list[Row]
    fields: dict[str, list[Field]]
    moved: dict[str, Any]  # the settings that take nodes off the targets that the chosen SoC lacks
    command: list[str]


class Exports(NamedTuple):
    names: list[str]  # of the runtime's own files


class Advised(NamedTuple):
    report_html: str


def run_job(scenario: Scenario, send: Send) -> None:
    with scenario.opened() as (base, workload):
        result = simulate(workload, seed=scenario.seed)
        parts = run_parts(shown(result), views=[])
    summary, (loaded, settings) = result.summary(), history_of(workload)
    given = scenario.options | scenario.settings
    run = LiveRun(
        scenario=replace(scenario, source=loaded.document),
        title=f"{summary['workload']} on {summary['soc']}",
        runtime=parts["runtime_name"],
        report_html=render("live/report.html", live=True, **parts),
        timeline_json=json_text(parts["timeline"]),
        graphs=len(summary["graphs"]),
        row=figures(summary),
        compared=compared_figures(result),
        fields=panel_fields(run_of(result).plan, summary, base.spec.soc),
        moved={name: value for name, value in settings.items() if (name, value) not in given.items()},
        command=scenario.command(workload, from_anywhere=True),
    )
    send(run)


def advice_job(scenario: Scenario, send: Send) -> None:
    with scenario.opened() as (_, workload):
        result = simulate(workload, seed=scenario.seed)
        send(Exports([each.file_name for each in runtime_of(workload).exports(run_of(result).plan)]))
        parts = run_parts(shown(result, explain(result, scenario.seed)))
    send(Advised(render("live/report.html", live=True, **parts)))
