"""A verified pipeline."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from socsim.plan.model import Plan
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import GRAPH, PoolPlan, StreamEnd
from socsim.runtimes.gstreamer.launch.description import Description
from socsim.runtimes.gstreamer.pads import Pad


class ClockPlan(NamedTuple):
    live: bool
    latency_ns: int


@dataclass(frozen=True)
class PipelinePlan(Plan):
    description: Description  # with the queues that `queue-before` adds
    elements: Mapping[str, Element]  # in topological order
    pools: Mapping[Pad, PoolPlan]
    clocks: tuple[ClockPlan, ...]
    ends: tuple[StreamEnd, ...]  # one for each stream
    fastest_period_ns: int  # of the sources that have no end of their own
    shared: Mapping[type, Any]  # as in the planner
    task_pads: tuple[Pad, ...]  # for each task, the pad whose buffer numbers its executions carry

    has_branches: ClassVar[bool] = True

    def inferred(self) -> list[dict[str, Any]]:
        return [
            {
                "graph": GRAPH,
                "name": str(pad),
                "shape": str(pad.caps),
                "items": 1,
                "buffers": self.pools[pad].size.buffers if pad in self.pools else 0,
                "bytes_each": pad.shape.size_bytes,
            }
            for element in self.elements.values()
            for pad in element.outputs
        ]
