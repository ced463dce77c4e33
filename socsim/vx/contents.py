"""Pixels for a graph whose data objects belong to the host."""

from __future__ import annotations

from collections.abc import Mapping

from socsim.data import limits
from socsim.data.shapes import Value
from socsim.engine.pools import Buffer
from socsim.runtimes.tiovx.scheduler.graph import Graph
from socsim.runtimes.tiovx.scheduler.jobs import NodeJob
from socsim.runtimes.tiovx.scheduler.pixels import Pixels
from socsim.vx.objects import Data
from socsim.workload.nodes import Ref

KEPT_FRAMES = 4  # for the Result; the host reads later frames from its own objects


class HostPixels(Pixels):
    """Without pipelining, nodes work directly on the host's objects, so the host decides when a delay ages.

    With pipelining, they work on the buffers that the scheduler gives them, as in a workload file's run.
    """

    def __init__(self, graph: Graph, held: Mapping[Ref, Data]) -> None:
        super().__init__(graph, limits.MAX_FRAMES)
        self.held, self.pipelined = held, graph.plan.host.loop != "process"

    def run(self, job: NodeJob) -> None:
        super().run(job)
        if job.frame >= KEPT_FRAMES:
            self.forget(job.node, job.frame)

    def read(self, ref: Ref, buffer: Buffer | None, frame: int) -> list[Value]:
        items = (buffer if buffer and self.pipelined else self.held[ref]._buffer).items
        if ref.name in self.written:
            return items or self._fed(ref.name, -1)
        items = items or self._fed(ref.name, frame - ref.age if "source" in self.held[ref]._keys else -1)
        if not ref.age:
            self.contents[ref.name].frames[frame] = items
        return items

    def write(self, ref: Ref, buffer: Buffer | None, frame: int, items: list[Value]) -> None:
        super().write(ref, buffer, frame, items)
        if ref.name not in self.graph.plan.host.queues:
            self.held[ref]._buffer.items = items
