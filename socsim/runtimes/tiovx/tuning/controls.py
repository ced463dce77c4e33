"""What the live page can change in OpenVX graphs."""

from __future__ import annotations

from collections.abc import Iterator

from socsim.runtimes.controls import TARGETS, TIMES, Control, count_controls, time_control
from socsim.runtimes.tiovx.plan.model import TiovxPlan
from socsim.runtimes.tiovx.tuning.knobs import counts
from socsim.runtimes.tiovx.tuning.moves import legal_targets, target_values


def controls(plan: TiovxPlan) -> Iterator[Control]:
    yield from count_controls(counts(plan))
    for graph, (_, _, declared) in zip(plan.graphs, plan.spec.each_graph(), strict=True):
        prefix = f"{graph.name}: " if plan.graphs[1:] else ""
        for name, spec in declared.nodes.items():
            parts = graph.parts(name)
            kernel, tasks = parts[0].kernel, [plan.tasks[part.task] for part in parts]
            label, path = prefix + name, plan.spec.setting(graph.name, f"nodes.{name}")
            targets = (
                *target_values(plan, spec, kernel, tasks),
                *legal_targets(plan, spec, kernel, tasks[0]),
            )
            if len(choices := tuple(dict.fromkeys(targets))) > 1:
                yield Control(TARGETS, label, f"{path}.target", choices[0], choices)
            if pace := tasks[0].pace:
                yield Control(TIMES, f"{label}, period", f"{path}.period", default_ns=pace.period_ns)
            else:
                yield time_control(label, f"{path}.time", plan, (graph.name, name))
        host = plan.spec.setting(graph.name, "host")
        yield Control(TIMES, f"{prefix}host work", f"{host}.work")
