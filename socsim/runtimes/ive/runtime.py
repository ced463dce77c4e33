"""The IVE runtime. Views load on first use, so that a run starts quickly."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from socsim.analysis.figures import Figures, Summary, own_figures
from socsim.analysis.run import Run
from socsim.engine.machine import Guest, Machine
from socsim.hardware.loading import Chip
from socsim.runtimes.importing import Importer
from socsim.runtimes.ive.figures import figures
from socsim.runtimes.ive.plan.model import IvePlan
from socsim.runtimes.ive.plan.program import verify
from socsim.runtimes.ive.scheduler.channels import Program
from socsim.runtimes.ive.soc import Ive
from socsim.runtimes.ive.spec import Spec
from socsim.runtimes.ive.views.text import print_figures
from socsim.runtimes.protocol import Runtime
from socsim.runtimes.tuning import Knob, Ranking
from socsim.workload.loading import Workload

if TYPE_CHECKING:
    from socsim.runtimes.controls import Control
    from socsim.views.report.dataflow import Dataflow


class IveRuntime(Runtime[IvePlan]):
    title = "IVE"
    Spec = Spec
    Section = Ive

    def verify(self, workload: Workload, chip: Chip) -> IvePlan:
        return verify(workload, chip)

    def start(self, plan: IvePlan, machine: Machine) -> Guest:
        return Program(plan, machine)

    def figures(self, plan: IvePlan, run: Run) -> Figures:
        return figures(plan, run)

    def knobs(self, plan: IvePlan) -> list[Knob]:
        query = Ranking("query", ("last", "each"), same_job=True)
        return [query, Ranking("buffers", (1, 2, 3), same_job=True)] if plan.cameras else [query]

    def controls(self, plan: IvePlan) -> Iterable[Control]:
        from socsim.runtimes.ive.controls import controls

        return controls(plan)

    def importer(self) -> Importer:
        from socsim.runtimes.ive.importer import ProcImporter

        return ProcImporter()

    def add_boxes(self, plan: IvePlan, flow: Dataflow) -> None:
        from socsim.runtimes.ive.views.dataflow import add_boxes

        add_boxes(plan, flow)

    def print_figures(self, summary: Summary) -> None:
        print_figures(own_figures(summary))

    def write_views(self, plan: IvePlan, run: Run, summary: Summary, folder: Path) -> list[Path]:
        from socsim.runtimes.ive.views.overlays import write_overlays
        from socsim.runtimes.ive.views.tasks import write_frame, write_tasks

        tasks, frame = write_tasks(run, folder / "tasks.csv"), write_frame(run, folder / "frame.png")
        return [tasks, frame, *write_overlays(run, folder / "pictures")]
