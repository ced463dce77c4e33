"""A graph's life cycle: verify, allocate, and the create, control and delete messages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import simpy

from socsim.data.units import NS_PER_MS
from socsim.engine.jobs import CallbackJob
from socsim.engine.threads import Waiting
from socsim.engine.trace import INPUT, Trace
from socsim.plan.model import Step, Task
from socsim.runtimes.tiovx.plan.model import GraphPlan, TiovxPlan
from socsim.runtimes.tiovx.scheduler.graph import Graph

PHASES = ("verify", "allocate", "create", "control", "delete")


def with_lifecycle(plan: TiovxPlan, phases: Iterable[str] = PHASES) -> TiovxPlan:
    """Return the plan with a task for each step of those phases, named like `create flow`."""
    tasks = [task for phase in phases for graph in plan.graphs for task in _phase_tasks(plan, graph, phase)]
    return replace(plan, tasks=(*plan.tasks, *tasks))


def phase_of(task: Task) -> str | None:
    return task.name.partition(" ")[0] if task.role == "setup" else None


def send(
    graph: Graph, phase: str, cause: int, name: str | None = None, serve: Callable[[], None] | None = None
) -> Waiting[int]:
    """Run a phase, or its step for one node, and return the last row. The host waits for each answer.

    `serve` is called on the target, between two of its jobs.
    """
    for index, task in enumerate(graph.machine.plan.tasks):
        is_chosen = name is None or task.name == f"{phase} {name}"
        if is_chosen and (task.graph, phase_of(task)) == (graph.plan.name, phase):
            cause = yield _round_trip(graph, index, cause, serve)
    return cause


def startup_figures(plan: TiovxPlan, trace: Trace) -> dict[str, Any] | None:
    """Return the host's time in each phase, with its waits for answers. None if the run had no start-up."""
    phases = [phase_of(task) for task in plan.tasks]
    if "verify" not in phases:
        return None
    rows, tiovx = trace.executions(), plan.tiovx
    spent_ns = dict.fromkeys(PHASES, 0)
    for row in rows[[bool(phases[task]) for task in rows["task"]]]:
        is_remote = plan.tasks[row["task"]].target != plan.host_target
        answer_ns = row["message_ns"] + (tiovx.notice_ns if is_remote else 0)
        spent_ns[str(phases[row["task"]])] += int(row["end_ns"] - row["ready_ns"] + answer_ns)
    origins = {task.origin for task in plan.tasks if task.role == "setup"}
    return {f"{phase}_ms": time_ns / NS_PER_MS for phase, time_ns in spent_ns.items()} | {
        "origin": next(kind for kind in ("assumed", "given", "fitted", "documented") if kind in origins),
        "shared_memory_bytes": tiovx.shared_memory_bytes,
    }


def _phase_tasks(plan: TiovxPlan, graph: GraphPlan, phase: str) -> Iterator[Task]:
    soc = plan.chip.soc
    host, each_ns = plan.host_target, getattr(plan.tiovx.startup, f"{phase}_ns")
    if phase == "verify":
        steps = [(graph.name, host, len(graph.nodes))]
    elif phase == "allocate":
        steps = [
            (name, host, each.items * (each.buffers + each.slots - 1)) for name, each in graph.objects.items()
        ]
    else:
        placed = ((name, plan.tasks[node.task].placed_on) for name, node in graph.nodes.items())
        steps = [(name, target if target in soc.targets else host, 1) for name, target in placed]
    origin = plan.chip.origins.get(("tiovx", "startup", phase))
    for name, target, count in steps:
        step = Step(soc.targets[target].core, max(each_ns * count, 1))
        yield Task(
            graph.name,
            f"{phase} {name}",
            target,
            (step,),
            role="setup",
            origin=origin.kind if origin else "assumed",
        )


def _round_trip(graph: Graph, task: int, cause: int, serve: Callable[[], None] | None) -> simpy.Event:
    machine, host = graph.machine, graph.host
    target, answered = machine.works[task].target, machine.env.event()

    def answer(now_ns: int, row: int) -> None:
        if serve:
            serve()
        if target is host:
            answered.succeed(row)
        else:
            graph.notify_host(lambda _, last: answered.succeed(last), None, target, now_ns, row)

    job = CallbackJob(machine.works[task], answer)
    job.ready_ns = machine.now_ns
    job.post(INPUT, cause, target.message_ns[host.index], job.ready_ns)
    machine.dispatcher.dispatch(job.ready_ns)
    return answered
