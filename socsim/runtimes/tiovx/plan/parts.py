"""A replicated node with several targets becomes one node on each, as in TI's multi-camera applications."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from socsim.errors import VerifyError, located
from socsim.hardware.soc import AND, Soc
from socsim.runtimes.tiovx.plan.wiring import Wiring
from socsim.runtimes.tiovx.soc import TiovxLimits
from socsim.runtimes.tiovx.spec import NodeSpec


class Part(NamedTuple):
    """A node as TIOVX sees it. A workload node with one target has exactly one part."""

    name: str
    declared: str  # the node of the workload
    spec: NodeSpec  # with its own target, and its share of the replicas, the time and the traffic
    replicas: range | None  # which replicas it runs, if the node has several parts

    def touches(self, other: Part) -> bool:
        """Whether the two parts work on any item in common."""
        if self.replicas is None or other.replicas is None:
            return True
        return self.replicas.start < other.replicas.stop and other.replicas.start < self.replicas.stop


class Parts:
    """A graph's nodes as TIOVX sees them. A part depends only on the parts that write its own items."""

    def __init__(self, wiring: Wiring, soc: Soc) -> None:
        self.wiring = wiring
        self._by_node: dict[str, list[Part]] = {}
        for name, node in wiring.graph.nodes.items():
            with located(wiring.place("nodes", name, "target")):
                self._by_node[name] = _split(name, node, soc)
        self.all = [part for own in self._by_node.values() for part in own]  # in the order of creation
        for part in self.all:
            if part.replicas and part.name in wiring.graph.nodes:
                cause = f"'{part.name}' is also the name of a part of '{part.declared}'"
                raise VerifyError(cause, "Rename it", wiring.place("nodes", part.name))
        self.successors = self._part_edges(wiring.successors)
        self.predecessors = self._part_edges(wiring.predecessors)
        self.heads = tuple(part.name for part in reversed(self.all) if not self.predecessors[part.name])

    def check_limits(self, limits: TiovxLimits) -> None:
        check = self.wiring.check
        self.wiring.check_limits(limits)
        check(len(self.heads), limits, "heads", "head nodes", "nodes")
        check(sum(not after for after in self.successors.values()), limits, "leaves", "leaf nodes", "nodes")
        for part in self.all:
            for limit, edges in (("successors", self.successors), ("predecessors", self.predecessors)):
                check(len(edges[part.name]), limits, limit, limit, "nodes", part.declared)

    def _part_edges(self, edges: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {
            part.name: tuple(
                other.name
                for name in edges[part.declared]
                for other in self._by_node[name]
                if part.touches(other)
            )
            for part in self.all
        }


def _split(name: str, node: NodeSpec, soc: Soc) -> list[Part]:
    """Split a node into one part per target, each with consecutive replicas. The first targets take the remainder."""
    if not node.target or AND not in node.target or soc.has_target(node.target):
        return [Part(name, name, node, None)]
    targets = [soc.target_name(each.strip()) for each in node.target.split(AND)]
    if len(set(targets)) < len(targets):
        raise VerifyError("a target is named twice", "Name each once")
    if node.period_ns or node.kernel in ("capture", "display"):
        raise VerifyError("a node with a period has one target", "Use a node for each, or keep one target")
    if not node.replicate:
        raise VerifyError(
            f"'{name}' runs once a frame, so it cannot be split over {len(targets)} targets",
            "Keep one target, or add 'replicate'",
        )
    # With fewer cameras, as in a sweep, the last targets stay idle.
    targets = targets[: node.replicate]
    if len(targets) == 1:
        return [Part(name, name, node.model_copy(update={"target": targets[0]}), None)]
    each, left_over = divmod(node.replicate, len(targets))
    parts, first = [], 0
    for index, target in enumerate(targets):
        own = range(first, first + each + (1 if index < left_over else 0))
        first = own.stop
        label = f"{own[0]}-{own[-1]}" if own[1:] else str(own[0])
        parts.append(Part(f"{name}[{label}]", name, _share(node, target, len(own)), own))
    return parts


def _share(node: NodeSpec, target: str, replicas: int) -> NodeSpec:
    share = replicas / (node.replicate or 1)
    traffic = node.ddr and node.ddr.model_copy(
        update={side: round(size * share) for side, size in node.ddr if size is not None}
    )
    return node.model_copy(
        update={
            "target": target,
            "replicate": replicas,
            "time": node.time and node.time.times(share),
            "cycles": node.cycles and node.cycles * share,
            "ddr": traffic,
        }
    )
