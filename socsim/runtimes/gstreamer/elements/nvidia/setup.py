"""What NVIDIA's elements share about the plan, during verification and during a run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from socsim.errors import VerifyError
from socsim.hardware.loading import Chip
from socsim.plan.model import Task
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.nvidia.model import GiePlan
from socsim.runtimes.gstreamer.elements.nvidia.properties import Secondary
from socsim.runtimes.gstreamer.elements.nvidia.scenes import SceneSource
from socsim.runtimes.gstreamer.elements.nvidia.soc import DeepStream
from socsim.runtimes.gstreamer.flow import GRAPH
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.plan.planner import Planner

NVMM = "video/x-raw(memory:NVMM)"
# The real elements need NVMM memory. socsim accepts any, because a bin may hide the converter to NVMM.
ANY_VIDEO = "video/x-raw(ANY)"

COMPUTE_HW = ("Default", "GPU", "VIC")

Place = Callable[..., str]  # gives the place of an element's key in the user's files


@dataclass
class Setup:
    chip: Chip
    release: float  # of DeepStream
    scene_sources: list[SceneSource] = field(default_factory=list)  # by the number of their source
    gies: list[GiePlan] = field(default_factory=list)
    places: dict[str, Place] = field(default_factory=dict)  # by nvinfer instance
    class_ids: dict[str, int] = field(default_factory=dict)  # by the class names in track files
    scene_gie: int | None = None  # the id of the first primary, which the scenes' boxes carry
    decode_task: int | None = None  # one for all the sources, which may be hundreds
    driver_task: int | None = None
    program_bytes: int = 0  # memory other than buffers: the process and its networks

    @property
    def figures(self) -> DeepStream:
        return self.chip.section(DeepStream)

    @property
    def secondaries(self) -> list[GiePlan]:
        return [gie for gie in self.gies if isinstance(gie.spec, Secondary)]


def setup_of(element: Element, planner: Planner) -> Setup:
    chip = planner.chip
    if DeepStream.KEY not in chip.runtimes:
        raise VerifyError(
            f"{element.factory} is NVIDIA's, and {chip.soc.name} is not a Jetson", "Choose a Jetson"
        )
    if Setup not in planner.shared:
        planner.shared[Setup] = Setup(chip, chip.section(DeepStream).release)
    setup: Setup = planner.shared[Setup]
    return setup


def size_of(pad: Pad) -> tuple[int, int]:
    return pad.caps["width"], pad.caps["height"]


def require_batches(element: Element) -> None:
    if not element.inflow.batched:
        raise VerifyError(
            f"'{element.name}' takes batches, and gets single frames", "Put an nvstreammux before it"
        )


def varying_task(planner: Planner, name: str, target: str, origin: str, cost_key: str = "") -> int:
    """Add a task whose steps depend on each buffer's contents."""
    planner.tasks.append(Task(GRAPH, name, target, (), origin=origin, cost_key=cost_key))
    return len(planner.tasks) - 1
