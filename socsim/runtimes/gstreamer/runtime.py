"""The GStreamer runtime. Views and the importer load on first use, so that a run starts quickly."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from socsim.analysis.figures import Figures, Summary, own_figures
from socsim.analysis.run import Run
from socsim.engine.machine import Guest, Machine
from socsim.hardware.loading import Chip
from socsim.runtimes.gstreamer.elements.nvidia.results import reporting
from socsim.runtimes.gstreamer.elements.nvidia.results.figures import deepstream_figures
from socsim.runtimes.gstreamer.figures import figures, print_figures
from socsim.runtimes.gstreamer.knobs import knobs
from socsim.runtimes.gstreamer.pipeline import Pipeline
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.plan.verify import verify
from socsim.runtimes.gstreamer.soc import GStreamer
from socsim.runtimes.gstreamer.spec import Spec
from socsim.runtimes.importing import Importer
from socsim.runtimes.protocol import Runtime
from socsim.runtimes.tuning import Knob
from socsim.workload.loading import Workload

if TYPE_CHECKING:
    import pandas as pd

    from socsim.runtimes.controls import Control
    from socsim.views.report.dataflow import Dataflow


class GStreamerRuntime(Runtime[PipelinePlan]):
    title = "GStreamer"
    Spec = Spec
    Section = GStreamer

    def verify(self, workload: Workload, chip: Chip) -> PipelinePlan:
        return verify(workload, chip)

    def start(self, plan: PipelinePlan, machine: Machine) -> Guest:
        return Pipeline(plan, machine)

    def figures(self, plan: PipelinePlan, run: Run) -> Figures:
        own = figures(plan, run)
        if not reporting.has_batches(plan):
            return own
        more = deepstream_figures(plan, run)
        return Figures({**own.keys, **more.keys}, own.warnings, more.notes)

    def tables(self, plan: PipelinePlan, run: Run) -> Mapping[str, Callable[[], pd.DataFrame]]:
        return reporting.tables(plan, run)

    def write_views(self, plan: PipelinePlan, run: Run, summary: Summary, folder: Path) -> list[Path]:
        return reporting.write_views(plan, run, summary, folder)

    def knobs(self, plan: PipelinePlan) -> list[Knob]:
        return knobs(plan)

    def controls(self, plan: PipelinePlan) -> Iterable[Control]:
        from socsim.runtimes.gstreamer.controls import controls

        return controls(plan)

    def add_boxes(self, plan: PipelinePlan, flow: Dataflow) -> None:
        from socsim.runtimes.gstreamer.views.dataflow import add_boxes

        add_boxes(plan, flow)

    def print_figures(self, summary: Summary) -> None:
        print_figures(own_figures(summary))
        reporting.print_batches(summary)

    def elements(self) -> list[dict[str, str]]:
        from socsim.runtimes.gstreamer.views.reference import listing

        return listing()

    def importer(self) -> Importer:
        from socsim.runtimes.gstreamer.importer import GStreamerImporter

        return GStreamerImporter()

    def exports(self, plan: PipelinePlan) -> dict[str, str]:
        from socsim.runtimes.gstreamer.views.launch_script import launch_script

        return {"launch.sh": launch_script(plan)}
