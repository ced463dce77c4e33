"""Verify each graph in OpenVX's order: edges, shapes, targets, buffers."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from socsim.data import limits
from socsim.data.units import format_bytes
from socsim.data.validation import KeyPath
from socsim.errors import InputError, VerifyError, located, suggest
from socsim.hardware.loading import Chip
from socsim.plan.model import Stream, Task
from socsim.runtimes.tiovx.plan.inference import Inference
from socsim.runtimes.tiovx.plan.model import GraphPlan, HostPlan, NodePlan, ObjectPlan, TiovxPlan
from socsim.runtimes.tiovx.plan.parts import Part, Parts
from socsim.runtimes.tiovx.plan.pools import plan_object
from socsim.runtimes.tiovx.plan.priorities import with_preemption
from socsim.runtimes.tiovx.plan.sharing import Sharing
from socsim.runtimes.tiovx.plan.tasks import (
    constant_mb_s,
    host_thread,
    host_work,
    node_task,
    skip_task,
    with_separate_waits,
)
from socsim.runtimes.tiovx.plan.wiring import Wiring
from socsim.runtimes.tiovx.soc import Tiovx
from socsim.runtimes.tiovx.spec import GraphSpec, Spec
from socsim.workload.loading import Workload
from socsim.workload.spec import BaseSpec

_FRAMES_PER_INSTANCE = 5  # the steady state leaves out a fifth at each end, which must cover fill and drain


def verify(workload: Workload, chip: Chip) -> TiovxPlan:
    spec, place = workload.spec, workload.document.place
    assert isinstance(spec, Spec)
    own_keys = (key for key in GraphSpec.model_fields if key not in BaseSpec.model_fields)
    if spec.graphs and (stray := [key for key in own_keys if key in spec.model_fields_set]):
        raise InputError(
            f"'{stray[0]}' cannot be used together with 'graphs'",
            "Move it into one of the graphs",
            place(stray[0]),
        )
    with located(place("nodes")):
        count = sum(len(graph.nodes) for _, _, graph in spec.each_graph())
        limits.check(count, limits.MAX_NODES, "the number of nodes", "Split the workload")
    planner = _Planner(workload, chip, spec)
    graphs = tuple(planner.graph(name) for name, _, _ in spec.each_graph())
    cameras = [
        node.task
        for graph in graphs
        for node in graph.nodes.values()
        if node.kernel and node.kernel.name == "capture"
    ]
    return TiovxPlan(
        workload=workload,
        chip=chip,
        frames=spec.frames,
        tasks=tuple(with_separate_waits(planner.tasks, cameras, chip.soc.target_name(planner.tiovx.host))),
        streams=tuple(planner.sharing.paced(planner.streams)),
        constant_read_mb_s=spec.background.read_mb_s + sum(read for read, _ in planner.traffic),
        constant_write_mb_s=spec.background.write_mb_s + sum(write for _, write in planner.traffic),
        memory_bytes=planner.allocate(graphs),
        notes=(*dict.fromkeys(planner.notes), *_too_few_frames(graphs, spec.frames)),
        graphs=graphs,
    )


def _too_few_frames(graphs: tuple[GraphPlan, ...], frames: int) -> list[str]:
    deepest = max(graph.depth for graph in graphs)
    enough = _FRAMES_PER_INSTANCE * deepest
    if deepest == 1 or frames >= enough:
        return []
    return [f"{frames} frames are too few for a steady state at this depth. Use at least {enough}."]


class _Planner:
    """Gathers what the graphs share: tasks, streams and notes."""

    def __init__(self, workload: Workload, chip: Chip, spec: Spec) -> None:
        self.document, self.chip, self.tiovx = workload.document, chip, chip.section(Tiovx)
        self.tasks: list[Task] = []
        self.traffic: list[tuple[float, float]] = []
        self.streams: list[Stream] = []
        self.notes: list[str] = []
        with located(chip.document.place("tiovx", "host")):
            chip.soc.target_name(self.tiovx.host)
        wirings = {name: self._wiring(at, graph) for name, at, graph in spec.each_graph()}
        self.loops = {name: self._loop(wiring) for name, wiring in wirings.items()}
        self.parts = {name: Parts(wiring, chip.soc) for name, wiring in wirings.items()}
        for parts in self.parts.values():
            parts.check_limits(self.tiovx.limits)
        self.all_nodes = [part.spec for parts in self.parts.values() for part in parts.all]
        self.sharing = Sharing(wirings, self.document.folder)

    def graph(self, name: str) -> GraphPlan:
        inference, loop, parts = self.sharing.inferences[name], self.loops[name], self.parts[name]
        depth = self._depth(name, inference.wiring, loop)
        objects = {
            each: plan_object(each, inference, loop, self.tiovx, self.notes, self.sharing.lent(name, each))
            for each in inference.wiring.data
        }
        index = {part.name: len(self.tasks) + offset for offset, part in enumerate(parts.all)}
        for part in parts.all:
            task = self._task(name, part, inference.for_part(part.declared, part.spec), objects)
            after = tuple(index[each] for each in parts.predecessors[part.name])
            whole = part.declared if part.replicas else ""
            self.tasks.append(
                replace(task, name=part.name, after=after, every=part.spec.every, part_of=whole)
            )
        nodes = {part.name: self._node(name, part, index[part.name]) for part in parts.all}
        if not any(stream.graph == name for stream in self.streams):
            self.streams.append(Stream(name, name, 0, index[parts.heads[0]]))
        links = tuple(link for link in self.sharing.links if link.graph == name)
        return GraphPlan(name, depth, objects, nodes, parts.heads, self._host(name, inference, loop), links)

    def _wiring(self, at: KeyPath, spec: GraphSpec) -> Wiring:
        place = partial(self.document.place, *at)
        if not spec.nodes:
            fix = "Add one under 'nodes', as in: work: {time: 6ms, target: DSP1}"
            raise InputError("the graph has no nodes", fix, place("nodes"))
        return Wiring(spec, place)

    def _task(self, graph: str, part: Part, inference: Inference, objects: dict[str, ObjectPlan]) -> Task:
        node, declared = part.declared, part.spec
        task = node_task(graph, node, inference, objects, self.chip, self.all_nodes)
        task = with_preemption(task, node, inference, self.chip, self.notes)
        if task.network and task.network.fallbacks:
            self.notes.append(task.network.fallback_note())
        if declared.time and not declared.ddr and inference.is_kernel(node, "nn.infer"):
            self.notes.append(
                f"'{node}' has a measured time, so its DDR traffic is only that of its inputs and outputs. "
                "A network also moves its weights and layers: give the node its 'ddr'."
            )
        if declared.target and (asked := self.chip.soc.target_name(declared.target)) != task.target:
            self.notes.append(
                f"{asked} does not have the kernel '{declared.kernel}', so '{node}' falls back to {task.target}."
            )
        if task.pace and declared.every > 1:
            place = inference.wiring.place("nodes", node, "every")
            raise VerifyError("a node with a period cannot skip frames", "Give it a longer period", place)
        if (pace := task.pace) and pace.kind == "source":
            task = replace(task, pace=replace(pace, stream=len(self.streams)))
            self.streams.append(Stream(graph, node, pace.period_ns, len(self.tasks)))
        self.traffic.append(constant_mb_s(node, inference))
        return task

    def _node(self, graph: str, part: Part, task: int) -> NodePlan:
        inference, node = self.sharing.inferences[graph], part.declared
        return NodePlan(
            part.name,
            task,
            inference.kernels.get(node),
            inference.calls.get(node),
            part.spec.replicate,
            inference.wiring.inputs[node],
            inference.wiring.outputs[node],
            self.parts[graph].successors[part.name],
            node,
            part.replicas,
            self._add(skip_task(self.tasks[task], self.chip.soc) if part.spec.every > 1 else None),
        )

    def allocate(self, graphs: tuple[GraphPlan, ...]) -> int:
        """Return the bytes of all buffers. Raises if they do not fit in the shared region."""
        sizes = [(each.memory_bytes, each.name) for graph in graphs for each in graph.objects.values()]
        total_bytes, region_bytes = sum(size for size, _ in sizes), self.tiovx.shared_memory_bytes
        if region_bytes is not None and total_bytes > region_bytes:
            largest = ", ".join(
                f"'{name}' {format_bytes(size)}" for size, name in sorted(sizes, reverse=True)[:3]
            )
            raise VerifyError(
                f"the buffers need {format_bytes(total_bytes)} ({total_bytes} bytes), and the shared region has "
                f"{format_bytes(region_bytes)} ({region_bytes} bytes). The largest: {largest}",
                "Use fewer or smaller buffers, or raise the setting soc.tiovx.shared_memory",
                self.document.place("data"),
            )
        return total_bytes

    def _loop(self, wiring: Wiring) -> str:
        """Check the host's settings, and return the name of its loop."""
        host = wiring.graph.host
        for key, names in (("queues", host.queues), ("fills", host.fills)):
            for index, name in enumerate(names):
                with located(wiring.place("host", key)):
                    _check_parameter(wiring, name, names[:index])
        busy = host.work_ns or host.fills or host.min_period_ns
        loop = host.loop
        if loop is None and host.queues:
            loop = "lockstep"
        elif loop is None:
            loop = "process" if busy or wiring.graph.depth == 1 else "stream"
        with located(wiring.place("host", "loop")):
            if loop in ("lockstep", "eager") and not host.queues:
                raise VerifyError(
                    f"the {loop} loop has no queues", "List the graph parameters in host.queues"
                )
            if loop == "stream" and (host.queues or busy):
                raise VerifyError(
                    "a streaming graph runs without the host",
                    "Use the lockstep loop, or remove the other keys",
                )
        return loop

    def _depth(self, graph: str, wiring: Wiring, loop: str) -> int:
        depth = wiring.graph.depth
        if depth == "auto":
            depth = min(wiring.longest_path(), self.tiovx.limits.depth)
        wiring.check(depth, self.tiovx.limits, "depth", "graph instances (depth)", "depth")
        own = [spec for name, spec in wiring.data.items() if not self.sharing.lent(graph, name)]
        if loop == "process" and (depth > 1 or any(spec.buffers != 1 for spec in own)):
            self.notes.append(
                "The process loop runs one frame at a time, so depth and buffers have no effect. "
                "To pipeline, list the graph parameters in host.queues and use the lockstep loop."
            )
        return 1 if loop == "process" else depth

    def _host(self, graph: str, inference: Inference, loop: str) -> HostPlan:
        host = inference.wiring.graph.host
        work = self._add(host_work(graph, inference, self.chip))
        sleep = self._add(
            Task(graph, "host sleep", host_thread(graph), (), role="sleep") if host.min_period_ns else None
        )
        return HostPlan(loop, () if loop == "process" else host.queues, work, sleep, host.min_period_ns or 0)

    def _add(self, task: Task | None) -> int | None:
        if task is None:
            return None
        self.tasks.append(task)
        return len(self.tasks) - 1


def _check_parameter(wiring: Wiring, name: str, earlier: tuple[str, ...]) -> None:
    if name not in wiring.data:
        raise VerifyError(f"there is no data object '{name}'", suggest(name, wiring.data))
    if name in earlier:
        raise VerifyError(f"'{name}' is listed twice", "List it once")
    if wiring.data[name].virtual:
        raise VerifyError(
            f"'{name}' is virtual, so the host cannot touch it", "Remove 'virtual' from its declaration"
        )
    if not wiring.users(name):
        raise VerifyError(
            f"no node uses the graph parameter '{name}'", "Give it to a node, or remove it from the list"
        )
