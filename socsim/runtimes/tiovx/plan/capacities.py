"""Check the graphs' cameras, displays and codec streams against what the chip supports."""

from __future__ import annotations

from collections.abc import Iterator

from socsim.plan import capacities
from socsim.plan.refusals import Refusal
from socsim.runtimes.tiovx.plan.model import GraphPlan, NodePlan, TiovxPlan


def capacity_refusals(plan: TiovxPlan) -> Iterator[Refusal]:
    soc, sensors, screens, streams = plan.chip.soc, [], [], []
    for graph in plan.graphs:
        for node in graph.nodes.values():
            task, kernel = plan.tasks[node.task], node.kernel and node.kernel.name
            name = f"{graph.name}.{node.declared}" if plan.graphs[1:] else node.declared
            shapes = [graph.objects[ref.name].shape for ref in (*node.inputs, *node.outputs)]
            if task.pace and shapes and shapes[0].kind == "image":
                if kernel == "capture":
                    sensors.append(_sensor(graph, node, name, task.pace.period_ns))
                elif kernel == "display":
                    screens.append(capacities.Screen(name, shapes[0], task.pace.period_ns))
            streams.append((task.target, node.replicas or 1))
            yield from capacities.line_refusals(
                soc, task.target, shapes[: len(node.inputs)], f"the node '{name}'"
            )
    yield from capacities.camera_refusals(soc, sensors)
    yield from capacities.display_refusals(soc, screens)
    yield from capacities.codec_refusals(soc, streams)


def _sensor(graph: GraphPlan, node: NodePlan, name: str, period_ns: int) -> capacities.Sensor:
    assert node.call
    frames, params = graph.objects[node.outputs[0].name], node.call.params
    source = frames.feed and frames.feed.spec.source
    bits = params["bits"] or (source.bits if source else None)
    return capacities.Sensor(name, frames.shape, period_ns, frames.items, bits, params["lanes"])
