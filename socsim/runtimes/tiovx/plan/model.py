"""A verified set of OpenVX graphs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from socsim.data.shapes import Shape
from socsim.kernels.declaration import Call, Kernel
from socsim.plan.feeds import Feed
from socsim.plan.model import Capacity, Jitter, Plan, Writer
from socsim.runtimes.tiovx.soc import Tiovx
from socsim.runtimes.tiovx.spec import Spec
from socsim.workload.nodes import Ref


@dataclass(frozen=True)
class Link:
    """The object `name` of `graph` is the object `source` of `source_graph`."""

    graph: str
    name: str
    source_graph: str
    source: str
    every: int
    newest: bool
    waits: bool  # each frame waits for a new picture; otherwise it reads the latest one
    is_shown: bool  # a display shows it, and keeps it until the next picture

    @property
    def keeps_one(self) -> bool:
        """Whether the reader returns a buffer only when it gets the next one."""
        return self.is_shown or not self.waits

    def __str__(self) -> str:
        return f"{self.source_graph}.{self.source}"


@dataclass(frozen=True)
class ObjectPlan:
    name: str
    shape: Shape
    items: int
    slots: int
    home: int  # the slot that is written, by a node or by the host
    buffers: int  # allocated for that slot
    free_buffers: int  # of those, how many circulate; 0 if the object has no pool
    held_by_display: bool
    least_buffers: int  # with fewer, a camera's or a display's driver would not run on a board
    feed: Feed | None  # for an input, or a camera's output
    kept_by_others: int = 0  # how many of its buffers other graphs may hold at all times
    is_shared: bool = False  # another graph reads it, or it belongs to another graph

    @property
    def memory_bytes(self) -> int:
        return self.shape.size_bytes * self.items * (self.buffers + self.slots - 1)


@dataclass(frozen=True)
class NodePlan:
    name: str
    task: int
    kernel: Kernel | None
    call: Call | None
    replicas: int | None
    inputs: tuple[Ref, ...]
    outputs: tuple[Ref, ...]
    successors: tuple[str, ...]
    declared: str  # the workload's node, of which this may be one part
    items: range | None = None  # for such a part: the items of the object arrays that it works on
    skip: int | None = None  # the task that runs in the frames that the node skips


@dataclass(frozen=True)
class HostPlan:
    loop: str
    queues: tuple[str, ...]
    work: int | None  # the task of each loop's work
    sleep: int | None  # the task that fills up `min_period_ns`
    min_period_ns: int


@dataclass(frozen=True)
class GraphPlan:
    name: str
    depth: int
    objects: dict[str, ObjectPlan]
    nodes: dict[str, NodePlan]  # in the order of creation
    heads: tuple[str, ...]  # in the order of posting
    host: HostPlan
    links: tuple[Link, ...] = ()  # the objects that it reads from other graphs

    def parts(self, declared: str) -> list[NodePlan]:
        return [node for node in self.nodes.values() if node.declared == declared]


@dataclass(frozen=True)
class TiovxPlan(Plan):
    graphs: tuple[GraphPlan, ...]
    startup: bool = False  # the run includes start-up and shut-down

    @property
    def tiovx(self) -> Tiovx:
        return self.chip.section(Tiovx)

    @property
    def spec(self) -> Spec:
        assert isinstance(self.workload.spec, Spec)
        return self.workload.spec

    @property
    def host_target(self) -> str:
        return self.chip.soc.target_name(self.tiovx.host)

    def quoted(self, graph: GraphPlan, name: str) -> str:
        """Return a node's or an object's name for a message, with its graph if there are several."""
        return f"'{graph.name}.{name}'" if len(self.graphs) > 1 else f"'{name}'"

    def owned(self, graph: GraphPlan, name: str) -> ObjectPlan:
        """Return an object's plan from the graph that owns its buffers."""
        for link in graph.links:
            if link.name == name:
                return next(each for each in self.graphs if each.name == link.source_graph).objects[
                    link.source
                ]
        return graph.objects[name]

    def min_period_ns(self, graph: str) -> int:
        """A target runs one node at a time, so a frame takes at least its busiest target's fixed times."""
        busy_ns: Counter[str] = Counter()
        for task in self.tasks:
            if (task.graph, task.role, task.every) != (graph, "node", 1) or isinstance(
                task.durations_ns, Jitter
            ):
                continue
            steps_ns = sum(step.duration_ns for step in task.steps if not step.alongside)
            busy_ns[task.target] += min(task.durations_ns or (steps_ns,))
        return max(busy_ns.values(), default=0)

    def capacities(self) -> dict[Capacity, int]:
        pools = {
            Capacity(graph.name, "buffers", name): each.buffers
            for graph in self.graphs
            for name, each in graph.objects.items()
            if each.free_buffers
        }
        return {Capacity(graph.name, "depth"): graph.depth for graph in self.graphs} | pools

    def all_but_capacities(self) -> Hashable:
        graphs = [
            (
                graph.host,
                graph.links,
                *((node.inputs, node.outputs) for node in graph.nodes.values()),
                *(
                    (
                        name,
                        each.shape,
                        each.items,
                        each.slots,
                        each.buffers - each.free_buffers,
                        each.held_by_display,
                    )
                    for name, each in graph.objects.items()
                    if each.free_buffers
                ),
            )
            for graph in self.graphs
        ]
        traffic_mb_s = self.constant_read_mb_s, self.constant_write_mb_s
        run = self.workload.name, self.spec.seed, self.frames
        return *run, self.chip, self.tasks, traffic_mb_s, self.notes, *graphs

    def writers(self) -> dict[tuple[str, str], Writer]:
        return {
            (graph.name, ref.name): Writer(
                node.name, node.task, node.kernel, [each.name for each in node.inputs]
            )
            for graph in self.graphs
            for node in graph.nodes.values()
            for ref in node.outputs
        }

    def inferred(self) -> list[dict[str, Any]]:
        return [
            {
                "graph": graph.name,
                "data": name,
                "shape": str(each.shape),
                "items": each.items,
                "buffers": each.buffers,
                "memory_bytes": each.memory_bytes,
            }
            for graph in self.graphs
            for name, each in graph.objects.items()
        ]
