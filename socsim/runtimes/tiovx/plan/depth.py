"""The lowest depth that TIOVX gives a graph."""

from __future__ import annotations

from socsim.runtimes.tiovx.plan.model import GraphPlan, TiovxPlan


def least_depth(plan: TiovxPlan, graph: GraphPlan) -> int:
    """TIOVX gives a graph one instance for each buffer that its camera needs to start."""
    has_camera = any(node.kernel and node.kernel.name == "capture" for node in graph.nodes.values())
    if graph.host.loop == "process" or not has_camera:
        return 1
    return min(plan.tiovx.camera_depth, plan.tiovx.limits.depth)


def depth_notes(plan: TiovxPlan) -> list[str]:
    return [
        f"On a board '{graph.name}' has a depth of {least}, as TIOVX raises the depth of a graph with a camera. "
        f"These figures are for {graph.depth}."
        for graph in plan.graphs
        if graph.depth < (least := least_depth(plan, graph))
    ]
