"""A verified IVE program."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from socsim.data.units import format_bytes
from socsim.kernels.declaration import Call, Kernel
from socsim.plan.feeds import Feed
from socsim.plan.model import Plan, Writer
from socsim.plan.refusals import Refusal
from socsim.runtimes.ive.plan.layout import Layout
from socsim.runtimes.ive.soc import Ive
from socsim.workload.nodes import Ref

GRAPH = "main"  # all the channels together


class DriverTasks(NamedTuple):
    """The plan's tasks for the driver's own work."""

    create: int
    query: int
    wake: int
    interrupt: int


@dataclass(frozen=True)
class Operation:
    """One call of the program, bound and priced."""

    name: str
    on_engine: bool
    tasks: tuple[int, ...]  # indices of the plan's tasks; only a pyramid has several
    operators: tuple[str, ...] = ()  # the operator that the proc page counts for each task
    kernel: Kernel | None = None
    call: Call | None = None
    refusals: tuple[Refusal, ...] = ()


@dataclass(frozen=True)
class NodePlan:
    operation: Operation
    inputs: tuple[Ref, ...] = ()
    outputs: tuple[Ref, ...] = ()
    flushed: tuple[Ref, ...] = ()
    instant: bool = False
    queried: bool = False


@dataclass(frozen=True)
class ObjectPlan:
    layout: Layout
    slots: int
    buffers: int  # the slots, or all of a camera's
    feed: Feed
    fed: bool  # it arrives in DDR with each frame: no call of the program writes it
    starts_as: str | None = None


@dataclass(frozen=True)
class IvePlan(Plan):
    driver: DriverTasks
    objects: dict[str, ObjectPlan]
    nodes: tuple[NodePlan, ...] = ()
    channels: int = 1
    cameras: tuple[int, ...] = ()  # for each channel, the task that waits for its frame
    poll_ns: int | None = None

    @property
    def queue_tasks(self) -> int:
        return self.chip.section(Ive).queue_tasks

    def writers(self) -> dict[tuple[str, str], Writer]:
        return {
            (GRAPH, ref.name): Writer(
                call.name, call.tasks[0], call.kernel, [each.name for each in node.inputs]
            )
            for node, call in ((node, node.operation) for node in self.nodes)
            for ref in node.outputs
        }

    def inferred(self) -> list[dict[str, Any]]:
        return [
            {
                "data": name,
                "shape": str(each.layout.shape),
                "stride": each.layout.stride_px or "",
                "cached": "yes" if each.layout.cached else "",
                "buffers": each.buffers * self.channels,
                "each": format_bytes(each.layout.size_bytes),
            }
            for name, each in self.objects.items()
        ]
