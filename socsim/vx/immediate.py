"""Immediate mode: one kernel as a graph of its own, verified, run once and released."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from socsim.errors import InputError
from socsim.plan.model import Task
from socsim.simulation.result import Result
from socsim.vx.graph import Graph
from socsim.vx.objects import Data, checked_objects
from socsim.vx.runner import Runner
from socsim.vx.verification import attach, plan_of

if TYPE_CHECKING:
    from socsim.vx.context import Context


def call_once(
    context: Context,
    kernel: str | Callable[..., Any],
    inputs: Data | Sequence[Data],
    outputs: Data | Sequence[Data],
    keys: Mapping[str, Any],
) -> tuple[Result, int]:
    """Return the result, and how long the host waited. The call gets its own machine, apart from the graphs'."""
    reads, writes = checked_objects(inputs, context), checked_objects(outputs, context)
    for each in (*reads, *writes):
        each._check_access()
    graph = Graph(context, "main")
    graph.node(kernel, [_as_input(each, writes) for each in reads], writes, **keys)
    runner = Runner(plan_of(context, [graph]), context._seed, context._startup)
    (node,) = runner.plan.graphs[0].nodes.values()
    _check_engines_are_free(context, runner.plan.tasks[node.task])
    attach(context, graph, runner, None)
    runner.run_phases(graph.name, "verify", "allocate", "create")
    runner.schedule(graph.name)
    runner.wait(graph.name)
    runner.run_phases(graph.name, "delete")
    if pixels := runner.pixels.get(graph.name):
        pixels.delete(node)
    for each in writes:
        each._immediate_valid = each.shape.valid
    return runner.result(), runner.machine.now_ns


def _as_input(data: Data, writes: list[Data]) -> Data:
    """Return a copy with the current contents and valid region, so that a call may overwrite its input."""
    name = data.name.replace("@", " ") + (" before" if data in writes else "")
    copy = Data(data._context, name, data._keys | {"delay": None, "valid": data.shape.valid})
    copy._buffer.items = data._buffer.items
    return copy


def _check_engines_are_free(context: Context, task: Task) -> None:
    if not (runner := context._runner):
        return
    engine = context._soc.targets[task.target].engine
    for other in runner.plan.tasks:
        is_busy = other.role == "node" and runner.is_running(other.graph)
        if is_busy and any(step.engine == engine for step in other.steps):
            cause = f"an immediate call cannot share {engine} with '{other.graph}', which is running"
            raise InputError(cause, "Wait for that graph, use another target, or make the call a graph too")
