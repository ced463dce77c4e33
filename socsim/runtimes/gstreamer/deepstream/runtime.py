"""The runtime for DeepStream's short form, which runs like any other GStreamer pipeline."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from socsim.hardware.loading import Chip
from socsim.runtimes.gstreamer.base_runtime import PipelineRuntime
from socsim.runtimes.gstreamer.deepstream.plan import DeepStreamPlan, verify
from socsim.runtimes.gstreamer.deepstream.spec import Spec
from socsim.runtimes.gstreamer.elements.nvidia.properties import NEVER, Primary, Secondary
from socsim.runtimes.gstreamer.elements.nvidia.soc import DeepStream
from socsim.runtimes.importing import Importer
from socsim.runtimes.tuning import Knob, Ranking
from socsim.workload.loading import Workload

if TYPE_CHECKING:
    from socsim.runtimes.controls import Control
    from socsim.views.report.dataflow import Dataflow


class DeepStreamRuntime(PipelineRuntime[DeepStreamPlan]):
    title = "DeepStream"
    Spec = Spec
    Section = DeepStream

    def verify(self, workload: Workload, chip: Chip) -> DeepStreamPlan:
        return verify(workload, chip)

    def knobs(self, plan: DeepStreamPlan) -> list[Knob]:
        """In order of priority: keep every stream, every detection, fresh labels, and labels on their own frame."""
        spec = plan.workload.spec
        assert isinstance(spec, Spec)
        knobs: list[Knob] = (
            []
            if spec.script
            else [Ranking("streams", tuple(range(spec.stream_count(), 0, -1)), present=spec.stream_count())]
        )
        networks = [each.spec for each in spec.networks()]
        if primaries := [each for each in networks if isinstance(each, Primary)]:
            knobs.append(Ranking("interval", _from(primaries[0].interval, 1, 2, 4)))
        if own := [each for each in networks if isinstance(each, Secondary)]:
            intervals = _from(min(each.secondary_reinfer_interval for each in own), 5, 30, NEVER)
            knobs += [
                Ranking("reinfer", tuple("never" if each == NEVER else each for each in intervals)),
                Ranking("async", (False, True)),
                Ranking("batch", _from(own[0].batch_size, 8, 32), same_job=True),
            ]
        return knobs

    def controls(self, plan: DeepStreamPlan) -> Iterable[Control]:
        from socsim.runtimes.gstreamer.deepstream.controls import controls

        return controls(plan)

    def add_boxes(self, plan: DeepStreamPlan, flow: Dataflow) -> None:
        from socsim.runtimes.gstreamer.deepstream.dataflow import add_boxes

        add_boxes(plan, flow)

    def importer(self) -> Importer:
        from socsim.runtimes.gstreamer.deepstream.importer import DeepStreamImporter

        return DeepStreamImporter()


def _from(own: int, *larger: int) -> tuple[int, ...]:
    return own, *(value for value in larger if value > own)
