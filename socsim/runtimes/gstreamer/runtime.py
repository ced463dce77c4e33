"""The GStreamer runtime. Views and the importer load on first use, so that a run starts quickly."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from socsim.analysis.figures import Figures, Summary, own_figures
from socsim.analysis.run import Run
from socsim.hardware.loading import Chip
from socsim.runtimes.gstreamer.base_runtime import PipelineRuntime, joined_figures
from socsim.runtimes.gstreamer.figures import figures, print_figures
from socsim.runtimes.gstreamer.knobs import knobs
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.plan.verify import verify
from socsim.runtimes.gstreamer.soc import GStreamer
from socsim.runtimes.gstreamer.spec import Spec
from socsim.runtimes.importing import Importer
from socsim.runtimes.protocol import Export
from socsim.runtimes.tuning import Knob
from socsim.workload.loading import Workload

if TYPE_CHECKING:
    from socsim.runtimes.controls import Control
    from socsim.views.report.dataflow import Dataflow


class GStreamerRuntime(PipelineRuntime[PipelinePlan]):
    title = "GStreamer"
    Spec = Spec
    Section = GStreamer

    def verify(self, workload: Workload, chip: Chip) -> PipelinePlan:
        return verify(workload, chip)

    def figures(self, plan: PipelinePlan, run: Run) -> Figures:
        return joined_figures([figures(plan, run), super().figures(plan, run)])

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
        super().print_figures(summary)

    def elements(self) -> list[dict[str, str]]:
        from socsim.runtimes.gstreamer.views.reference import listing

        return listing()

    def importer(self) -> Importer:
        from socsim.runtimes.gstreamer.importer import GStreamerImporter

        return GStreamerImporter()

    def exports(self, plan: PipelinePlan) -> list[Export]:
        from socsim.runtimes.gstreamer.views.launch_script import launch_script

        return [Export("launch", "launch.sh", launch_script(plan))]
