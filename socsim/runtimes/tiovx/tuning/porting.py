"""Moves a workload's nodes to a chip that may lack some of their targets."""

from __future__ import annotations

import re

from socsim.hardware.soc import AND, Soc, spelling
from socsim.runtimes.tiovx.spec import NodeSpec, Spec


def ported_targets(spec: Spec, soc: Soc) -> dict[str, str | None]:
    """Return settings that move each node whose target is missing to one of the same kind, or to the SoC's default."""
    settings = {}
    for graph, _, declared in spec.each_graph():
        for name, node in declared.nodes.items():
            if node.target and (target := _ported(node, node.target, soc)) != node.target:
                settings[spec.setting(graph, f"nodes.{name}.target")] = target
    return settings


def _ported(node: NodeSpec, given: str, soc: Soc) -> str | None:
    names = [each.strip() for each in given.split(AND)]
    if soc.has_target(given) or all(map(soc.has_target, names)):
        return given
    if kept := [each for each in names if soc.has_target(each)]:
        return AND.join(kept)
    alike = (name for name in soc.targets if _kind(name) == _kind(names[0]))
    # A node without a kernel needs a target. It keeps its own, and verify then says that the chip lacks it.
    return next(alike, None if node.kernel else given)


def _kind(target: str) -> str:
    """Return a target's name without digits, which is the same for VPAC2_MSC1 and VPAC_MSC2."""
    return re.sub(r"\d", "", spelling(target))
