"""The messages of TIOVX's debug zones. They are made from the plan and the trace, so they do not slow the run."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from socsim.data.units import NS_PER_MS, format_bytes
from socsim.data.zones import log, zones_on
from socsim.engine.trace import EXECUTION, Trace
from socsim.plan.model import Plan
from socsim.runtimes.tiovx.plan.model import GraphPlan, ObjectPlan, TiovxPlan

_OF_THE_RUN = {"node", "target", "perf"}


def log_plan(plan: TiovxPlan) -> None:
    """Log what verify decided."""
    on = zones_on()
    for note in plan.notes if "warning" in on else ():
        log("warning", note)
    if on - {"error", "warning"}:
        for zone, message in _plan_messages(plan):
            log(zone, message)


def log_executions(plan: Plan, trace: Trace, since_bytes: int = 0) -> None:
    """Log each execution after the first `since_bytes` of the trace's log."""
    if not (on := zones_on() & _OF_THE_RUN):
        return
    for row in np.frombuffer(trace.execution_log[since_bytes:], EXECUTION):
        task = plan.tasks[row["task"]]
        ready_ms, start_ms, end_ms = (row[key] / NS_PER_MS for key in ("ready_ns", "start_ns", "end_ns"))
        what = f"'{task.name}'" if task.role == "setup" else f"'{task.name}' of frame {row['frame']}"
        if "target" in on:
            log("target", f"{task.target} served {what} from {start_ms:.3f} to {end_ms:.3f} ms")
        if task.role == "node" and "node" in on:
            reason = " ".join(trace.reasons[row["reason"]]).strip()
            log(
                "node",
                f"{what} was ready at {ready_ms:.3f} ms, last waited for {reason}, and ended at {end_ms:.3f} ms",
            )
        if task.role == "node" and "perf" in on:
            log("perf", f"{what} took {(end_ms - start_ms) * 1000:.0f} us on {task.target}")


def _plan_messages(plan: TiovxPlan) -> Iterator[tuple[str, str]]:
    soc = plan.chip.soc
    yield (
        "info",
        f"{plan.workload.name} verifies on {soc.name}, with {format_bytes(plan.memory_bytes)} of buffers",
    )
    yield "context", f"{soc.name} has the targets {', '.join(soc.targets)}, in order of priority"
    for target in dict.fromkeys(task.target for task in plan.tasks if task.target in soc.targets):
        yield "osal", f"the task of {target} runs on {soc.targets[target].core}"
    for graph in plan.graphs:
        yield from _graph_messages(plan, graph)


def _graph_messages(plan: Plan, graph: GraphPlan) -> Iterator[tuple[str, str]]:
    yield "graph", f"'{graph.name}' is verified: depth {graph.depth}, heads {', '.join(graph.heads)}"
    for name, node in graph.nodes.items():
        if node.kernel:
            yield "kernel", f"'{name}' runs {node.kernel.name} on {plan.tasks[node.task].target}"
        for verb, refs in (("reads", node.inputs), ("writes", node.outputs)):
            yield from (("parameter", f"'{name}' {verb} '{ref}'") for ref in refs)
    for index, name in enumerate(graph.host.queues):
        yield "parameter", f"'{name}' is parameter {index} of '{graph.name}'"
    for name, each in graph.objects.items():
        items = f", {each.items} items" if each.items > 1 else ""
        yield _zone_of(each), f"'{name}' is {each.shape}{items}"
        yield (
            "reference",
            f"'{name}' takes {format_bytes(each.memory_bytes)}, with a buffer count of {each.buffers}",
        )
        if each.slots > 1:
            yield "delay", f"'{name}' has {each.slots} slots"


def _zone_of(each: ObjectPlan) -> str:
    return "image" if each.shape.kind in ("image", "pyramid") else "array" if each.shape.dims else "scalar"
