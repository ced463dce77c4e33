"""The files that the page hands to the browser. The server writes none of them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from socsim.data.files import file_stem
from socsim.data.yaml_writing import yaml_of
from socsim.errors import InputError, suggest
from socsim.explore.advice import explain
from socsim.explore.rewrite import edited
from socsim.explore.showing import shown
from socsim.simulation.loading import runtime_of
from socsim.simulation.result import simulate
from socsim.simulation.verify import verify
from socsim.views.report.run_page import report_html
from socsim.web.scenario import Scenario
from socsim.web.workers import Send
from socsim.workload.loading import Workload


class Download(NamedTuple):
    name: str
    text: str
    note: str = ""


def export_job(scenario: Scenario, what: str, send: Send) -> None:
    with scenario.opened() as (_, workload):
        if what == "workload":
            send(_workload_file(workload))
        elif what == "report":
            result = simulate(workload, seed=scenario.seed)
            page = report_html(shown(result, explain(result, scenario.seed), scenario.command(workload)))
            send(Download(f"{file_stem(workload.name)}.html", page))
        else:
            texts = {each.file_name: each.text for each in runtime_of(workload).exports(verify(workload))}
            if what not in texts:
                raise InputError(
                    f"there is no export '{what}'", suggest(what, ["workload", "report", *texts])
                )
            send(Download(what, texts[what]))


def _workload_file(workload: Workload) -> Download:
    document = workload.document
    # The browser chooses the folder, so only absolute paths are sure to lead to the same files.
    tree = workload.seen_from(Path(document.folder.anchor))
    text = edited(document.text or "", tree)
    notes = []
    if text is None:
        notes.append("The file's comments and layout could not be kept.")
    if tree != workload.to_dict():
        notes.append("Its paths are now absolute, so that it runs from any folder.")
    return Download(Path(document.name).name, text or yaml_of(tree), " ".join(notes))
