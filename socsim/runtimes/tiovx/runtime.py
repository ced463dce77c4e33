"""The TIOVX runtime. Views, bounds and the importer load on first use, so that a run starts quickly."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from socsim.analysis.figures import Figures, Summary
from socsim.analysis.run import Run
from socsim.engine.machine import Guest, Machine
from socsim.hardware.loading import Chip
from socsim.plan.model import Capacity
from socsim.runtimes.importing import Importer
from socsim.runtimes.protocol import Export, Runtime
from socsim.runtimes.tiovx.plan.depth import depth_notes
from socsim.runtimes.tiovx.plan.graphs import verify
from socsim.runtimes.tiovx.plan.model import TiovxPlan
from socsim.runtimes.tiovx.plan.refusals import refusals
from socsim.runtimes.tiovx.scheduler.context import Context
from socsim.runtimes.tiovx.scheduler.lifecycle import startup_figures, with_lifecycle
from socsim.runtimes.tiovx.soc import Tiovx
from socsim.runtimes.tiovx.spec import Spec
from socsim.runtimes.tiovx.tuning import knobs
from socsim.runtimes.tiovx.tuning.porting import ported_targets
from socsim.runtimes.tuning import Bounds, Choice, Count, Goal, Knob
from socsim.workload.loading import Workload

if TYPE_CHECKING:
    from socsim.runtimes.controls import Control
    from socsim.views.report.dataflow import Dataflow


class TiovxRuntime(Runtime[TiovxPlan]):
    title = "TIOVX"
    Spec = Spec
    Section = Tiovx

    def verify(self, workload: Workload, chip: Chip) -> TiovxPlan:
        plan = verify(workload, chip)
        return replace(plan, refusals=refusals(plan), notes=(*plan.notes, *depth_notes(plan)))

    def start(self, plan: TiovxPlan, machine: Machine) -> Guest:
        context = Context(plan, machine)
        context.start()
        return context

    def figures(self, plan: TiovxPlan, run: Run) -> Figures:
        figures = Figures({"graphs": {each.name: {"depth": each.depth} for each in plan.graphs}})
        if startup := startup_figures(plan, run.trace):
            figures.keys["startup"] = startup
        return figures

    def with_startup(self, plan: TiovxPlan) -> TiovxPlan:
        return replace(with_lifecycle(plan), startup=True)

    def knobs(self, plan: TiovxPlan) -> list[Knob]:
        targets = list(knobs.targets(plan))
        return [*knobs.counts(plan), *targets, *knobs.preemption_delays(plan, targets)]

    def controls(self, plan: TiovxPlan) -> Iterable[Control]:
        from socsim.runtimes.tiovx.tuning.controls import controls

        return controls(plan)

    def smallest_settings(self, workload: Workload, chip: Chip) -> dict[str, Any]:
        return knobs.smallest_settings(workload, chip)

    def ported(self, workload: Workload, chip: Chip) -> dict[str, Any]:
        assert isinstance(workload.spec, Spec)
        return ported_targets(workload.spec, chip.soc)

    def bounds(
        self, plan: TiovxPlan, counts: Sequence[Count], choices: Sequence[Choice], goal: Goal
    ) -> Bounds:
        from socsim.runtimes.tiovx.tuning.bounds import GraphBounds

        return GraphBounds(plan, counts, choices, goal)

    def shortages(self, plan: TiovxPlan, run: Run) -> set[Capacity]:
        return knobs.shortages(plan, run.trace)

    def add_boxes(self, plan: TiovxPlan, flow: Dataflow) -> None:
        from socsim.runtimes.tiovx.views.dataflow import add_boxes

        add_boxes(plan, flow)

    def write_views(self, plan: TiovxPlan, run: Run, summary: Summary, folder: Path) -> list[Path]:
        if "startup" not in summary:
            return []
        from socsim.runtimes.tiovx.views.startup import write_startup

        return [write_startup(run, summary["startup"], folder / "startup.png")]

    def exports(self, plan: TiovxPlan) -> list[Export]:
        from socsim.runtimes.tiovx.export.c_settings import c_settings

        return [Export("c", "settings.c", c_settings(plan))]

    def importer(self) -> Importer:
        from socsim.runtimes.tiovx.importer import TiovxImporter

        return TiovxImporter()
