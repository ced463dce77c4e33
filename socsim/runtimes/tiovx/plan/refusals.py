"""What stock TIOVX would refuse in a plan: kernels on the wrong targets, and counts above its build-time limits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from socsim.hardware.loading import Chip
from socsim.kernels.declaration import Call, Kernel
from socsim.kernels.vpac.layout import mosaic_jobs
from socsim.plan.refusals import Refusal, call_refusals, instance_refusals, target_refusals
from socsim.runtimes.tiovx.plan.capacities import capacity_refusals
from socsim.runtimes.tiovx.plan.model import GraphPlan, NodePlan, TiovxPlan

# The rules that a workload can meet by using fewer buffers.
BUFFER_RULES = tuple(f"tiovx.limits.{limit}" for limit in ("images", "raw_images", "pyramids", "arrays"))


class _Use(NamedTuple):
    limit: str
    used: int
    what: str


def refusals(plan: TiovxPlan) -> tuple[Refusal, ...]:
    nodes = [(graph, node) for graph in plan.graphs for node in graph.nodes.values()]
    instances = [
        (node.kernel, plan.tasks[node.task].placed_on, node.replicas or 1) for _, node in nodes if node.kernel
    ]
    return (
        *capacity_refusals(plan),
        *(each for graph, node in nodes for each in node_refusals(plan, graph, node)),
        *instance_refusals(plan.chip.soc, instances),
        *_past_limits(plan, _context_uses(plan)),
        *(each for graph in plan.graphs for each in _past_limits(plan, _graph_uses(plan, graph))),
    )


def node_refusals(plan: TiovxPlan, graph: GraphPlan, node: NodePlan) -> list[Refusal]:
    subject = f"the node {plan.quoted(graph, node.declared)}"
    found = _past_limits(plan, _node_uses(graph, node, subject))
    if node.kernel and node.call:
        setting = plan.spec.setting(graph.name, f"nodes.{node.declared}.target")
        target = plan.tasks[node.task].placed_on
        found += _kernel_refusals(plan.chip, node.kernel, node.call, target, subject, setting)
    return found


@lru_cache(maxsize=256)
def _kernel_refusals(
    chip: Chip, kernel: Kernel, call: Call, target: str, subject: str, setting: str
) -> tuple[Refusal, ...]:
    soc = chip.soc
    return *target_refusals(soc, kernel, target, subject, setting), *call_refusals(soc, kernel, call, subject)


def _past_limits(plan: TiovxPlan, uses: Iterator[_Use]) -> list[Refusal]:
    limits = plan.tiovx.limits
    return [
        Refusal(
            f"{count} {what}",
            f"tiovx.limits.{limit}",
            f"TIOVX allows {most} on {plan.chip.soc.name}",
            f"Use fewer, or, if your TIOVX is built for more, raise the setting soc.tiovx.limits.{limit}",
        )
        for limit, count, what in uses
        if (most := getattr(limits, limit)) is not None and count > most
    ]


def _node_uses(graph: GraphPlan, node: NodePlan, subject: str) -> Iterator[_Use]:
    yield _Use("node_parameters", len(node.inputs) + len(node.outputs), f"parameters of {subject}")
    yield _Use("replicas", node.replicas or 1, f"replicas of {subject}")
    if not (node.kernel and node.call):
        return
    if node.kernel.name == "capture":
        cameras = sum(graph.objects[ref.name].items for ref in node.outputs)
        yield _Use("cameras", cameras, f"cameras of {subject}")
    if node.kernel.name == "vpac.mosaic":
        yield _Use("mosaic_inputs", len(node.inputs), f"inputs of {subject}")
        yield _Use(
            "mosaic_windows", len(mosaic_jobs(node.call, node.call.outputs[0])), f"windows of {subject}"
        )


def _graph_uses(plan: TiovxPlan, graph: GraphPlan) -> Iterator[_Use]:
    """TIOVX gives a queue to every output that is read or is in a delay, unless the host queues it."""
    nodes = graph.nodes.values()
    read = {ref for node in nodes for ref in node.inputs}
    pooled = [
        ref
        for node in nodes
        for ref in node.outputs
        if (ref in read or graph.objects[ref.name].slots > 1) and ref.name not in graph.host.queues
    ]
    shared = {name for name, each in graph.objects.items() if each.is_shared}
    yield _Use(
        "graph_parameters", len({*shared, *graph.host.queues}), f"parameters of the graph '{graph.name}'"
    )
    yield _Use("queues", len(pooled), f"buffer queues in the graph '{graph.name}'")
    older_slots = sum(each.slots - 1 for each in graph.objects.values() if each.free_buffers)
    yield _Use("queues", older_slots, f"queues for delay slots in the graph '{graph.name}'")
    for name, each in graph.objects.items():
        yield _Use("array_items", each.items, f"items in {plan.quoted(graph, name)}")


def _context_uses(plan: TiovxPlan) -> Iterator[_Use]:
    """Each count is a lower bound, because a real program has objects that the workload does not describe."""
    nodes = [node for graph in plan.graphs for node in graph.nodes.values()]
    yield _Use("nodes", len(nodes), "nodes")
    served: Counter[str] = Counter()
    for node in nodes:
        if target := plan.chip.soc.targets.get(plan.tasks[node.task].placed_on):
            served[target.core] += node.replicas or 1
    for core, count in served.items():
        yield _Use("core_nodes", count, f"nodes and replicas on the core {core}")
    objects = sum(map(_objects, plan.graphs), Counter[str]())
    for limit, count in objects.items():
        yield _Use(limit, count, f"{limit.replace('_', ' ')}, counting every buffer")


def _objects(graph: GraphPlan) -> Counter[str]:
    isps = (node for node in graph.nodes.values() if node.kernel and node.kernel.name == "vpac.viss")
    raw = {node.inputs[0].name for node in isps}
    counts: Counter[str] = Counter()
    for name, each in graph.objects.items():
        copies = each.buffers + each.slots - 1
        if each.items > 1:
            counts["arrays"] += copies
        if each.shape.kind == "pyramid":
            counts["pyramids"] += copies * each.items
        if each.shape.kind in ("image", "pyramid"):
            counts["raw_images" if name in raw else "images"] += (
                copies * each.items * (each.shape.levels or 1)
            )
    return counts
