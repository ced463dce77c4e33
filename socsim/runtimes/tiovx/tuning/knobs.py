"""The knobs of OpenVX graphs: each graph's depth, each pool's buffers and each node's target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from socsim.engine.trace import PoolLog, Trace
from socsim.hardware.loading import Chip
from socsim.plan.model import Capacity
from socsim.runtimes.tiovx.plan.depth import least_depth
from socsim.runtimes.tiovx.plan.model import GraphPlan, TiovxPlan
from socsim.runtimes.tiovx.soc import Tiovx
from socsim.runtimes.tiovx.spec import Spec
from socsim.runtimes.tiovx.tuning.moves import target_values
from socsim.runtimes.tuning import Choice, Count
from socsim.workload.loading import Workload


def counts(plan: TiovxPlan) -> Iterator[Count]:
    limits = plan.tiovx.limits
    for graph in plan.graphs:
        is_fixed = graph.host.loop == "process"
        yield Count(
            plan.spec.setting(graph.name, "depth"),
            Capacity(graph.name, "depth"),
            graph.depth,
            low=least_depth(plan, graph),
            high=1 if is_fixed else limits.depth,
            wording="depth {0} to {1} in {2}" if plan.graphs[1:] else "depth {0} to {1}",
            subject=f"'{graph.name}'",
        )
        for name, each in graph.objects.items():
            if each.free_buffers:
                yield Count(
                    plan.spec.setting(graph.name, f"data.{name}.buffers"),
                    Capacity(graph.name, "buffers", name),
                    each.buffers,
                    low=min(each.least_buffers + each.kept_by_others, limits.buffers),
                    high=1 if is_fixed and not each.is_shared else limits.buffers,
                    wording="{0} to {1} buffers on {2}",
                    subject=plan.quoted(graph, name),
                    bytes_each=each.shape.size_bytes * each.items,
                    always_matters=_has_untouched_home(graph, name),
                )


def targets(plan: TiovxPlan) -> Iterator[Choice]:
    for graph, (_, _, declared) in zip(plan.graphs, plan.spec.each_graph(), strict=True):
        for name, spec in declared.nodes.items():
            parts = graph.parts(name)
            node, tasks = parts[0], [plan.tasks[part.task] for part in parts]
            yield Choice(
                plan.spec.setting(graph.name, f"nodes.{name}.target"),
                target_values(plan, spec, node.kernel, tasks),
                "move {2} from {0} to {1}",
                plan.quoted(graph, name),
                node.task,
            )


def preemption_delays(plan: TiovxPlan, target_knobs: Sequence[Choice]) -> Iterator[Choice]:
    """Offer to let a network yield between its layers. Without that, a lower priority only orders the queue."""
    soc, by_task = plan.chip.soc, {each.task: each for each in target_knobs}
    for graph, (_, _, declared) in zip(plan.graphs, plan.spec.each_graph(), strict=True):
        for name, spec in declared.nodes.items():
            choice = by_task[task := graph.parts(name)[0].task]
            if plan.tasks[task].network and spec.max_pre_empt_delay_ns is None:
                engines = [soc.targets[each].engine for each in choice.values if each in soc.targets]
                if any(engines.count(each) > 1 and soc.engines[each].preemption for each in engines):
                    setting = plan.spec.setting(graph.name, f"nodes.{name}.max_pre_empt_delay")
                    wording = "let {2} yield between its layers"
                    yield Choice(setting, (None, "0ms"), wording, choice.subject, only_enables=True)


def smallest_settings(workload: Workload, chip: Chip) -> dict[str, Any]:
    """Give each object one buffer, and each graph a depth that shows whether it pipelines."""
    spec, settings = workload.spec, {}
    assert isinstance(spec, Spec)
    for name, _, graph in spec.each_graph():
        settings[spec.setting(name, "depth")] = min(2, chip.section(Tiovx).limits.depth)
        own = (each for each, declared in graph.data.items() if not declared.shared_from)
        settings |= {spec.setting(name, f"data.{each}.buffers"): 1 for each in own}
    return settings


def shortages(plan: TiovxPlan, trace: Trace) -> set[Capacity]:
    """Return what the run was short of. A graph parameter's pool counts only if a node had to wait for the host."""
    short_of = trace.shortages()
    for graph in plan.graphs:
        # A graph without a host loop of its own starts to stream once it is deeper than 1.
        if graph.host.loop == "process":
            short_of.add(Capacity(graph.name, "depth"))
        for log in trace.pools:
            if (
                log.graph == graph.name
                and log.name in graph.host.queues
                and not _was_enqueued_late(graph, log, trace)
            ):
                short_of.discard(Capacity(graph.name, "buffers", log.name))
    return short_of


def _has_untouched_home(graph: GraphPlan, name: str) -> bool:
    """Whether no node uses the delay slot that owns the pool. The delay still ages a buffer in that slot."""
    refs = (ref for node in graph.nodes.values() for ref in (*node.inputs, *node.outputs) if ref.name == name)
    return all(ref.age != graph.objects[name].home for ref in refs)


def _was_enqueued_late(graph: GraphPlan, log: PoolLog, trace: Trace) -> bool:
    """Whether a node was ever ready for a graph parameter's buffer before the host had enqueued it."""
    if trace.slices:  # a long run keeps only its first rows
        return True
    users = [
        task
        for name, node in graph.nodes.items()
        for task in (node.task, node.task if node.skip is None else node.skip)
        if any(ref.name == log.name for ref in (*node.inputs, *node.outputs))
        or (name in graph.heads and log.name == graph.host.queues[0])  # the first one also starts a frame
    ]
    rows = trace.executions()
    enqueued_ns = np.frombuffer(log.returned_ns, np.int64)
    reused = (rows["frame"] >= graph.objects[log.name].free_buffers) & (rows["frame"] < len(enqueued_ns))
    rows = rows[reused & np.isin(rows["task"], users)]
    return bool((enqueued_ns[rows["frame"]] >= rows["ready_ns"]).any())
