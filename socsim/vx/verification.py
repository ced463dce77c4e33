"""Verify a context's graphs, put them on a machine, and create and delete their nodes."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from socsim.errors import InputError
from socsim.runtimes.tiovx.plan.model import TiovxPlan
from socsim.runtimes.tiovx.scheduler.log import log_plan
from socsim.simulation.verify import verify
from socsim.vx.contents import HostPixels
from socsim.vx.events import watch
from socsim.vx.objects import check_pixel_bytes
from socsim.vx.runner import Runner
from socsim.vx.saving import with_contents

if TYPE_CHECKING:
    from socsim.vx.context import Context
    from socsim.vx.graph import Graph

_PLANNED_FRAMES = 5_000  # the real number is not known yet; times that vary repeat after this many


def check_idle(context: Context, graph: Graph) -> None:
    if context._runner and graph._is_verified and context._runner.is_running(graph.name):
        raise InputError(f"'{graph.name}' is running, so it cannot be changed", "Call its wait() first")


def verified(context: Context, graph: Graph) -> Runner:
    """Verify the graph if needed. All graphs share one machine, so a change to one builds a new machine for all."""
    if context._runner:
        context._runner.check_not_in_callback()
    if context._runner and context._runner.failed:
        context.release()
    if context._runner and graph._is_verified:
        return context._runner
    kept = [each for each in context._graphs.values() if each._is_verified]
    for other in kept:
        queued = any(data._queued for each in other._parameters.values() for data in each._objects)
        if queued or (context._runner and context._runner.is_running(other.name)):
            cause = f"'{graph.name}' cannot be verified while '{other.name}' is running or holds buffers"
            raise InputError(cause, "Build all the graphs before you start any")
    try:  # include the other graphs if they verify, so that they can start while this one runs
        plan = plan_of(context, [each for each in context._graphs.values() if each._nodes or each is graph])
    except InputError:
        plan = plan_of(context, [each for each in context._graphs.values() if each in kept or each is graph])
    return _start(context, plan)


def plan_of(context: Context, graphs: list[Graph]) -> TiovxPlan:
    workload = context._workload({each.name: with_contents(each, None) for each in graphs})
    plan = verify(workload, frames=_PLANNED_FRAMES)
    assert isinstance(plan, TiovxPlan)
    return plan


def _start(context: Context, plan: TiovxPlan) -> Runner:
    log_plan(plan)
    for graph in context._graphs.values():
        if not graph._is_verified:
            delete(context, graph)
    old, runner = context._runner, Runner(plan, context._seed, context._startup)
    context._earlier_ns += old.machine.now_ns if old else 0
    context._runner, runner.failed = runner, True  # until every user kernel's `create` has succeeded
    for name in runner.graphs:
        graph = context._graphs[name]
        attach(context, graph, runner, old if graph._is_verified else None)
        if context._startup and not graph._is_verified:
            runner.run_phases(name, "verify", "allocate", "create")
        graph._is_verified = True
    runner.failed = False
    return runner


def attach(context: Context, graph: Graph, runner: Runner, old: Runner | None) -> None:
    """Give the running graph the host's objects. The nodes of an unchanged graph keep their states."""
    running, objects = runner.graphs[graph.name], graph._objects()
    for ref, each in objects.items():
        each._shape = running.plan.objects[ref.name].shape
        if each._virtual_in:
            each._buffer.items = None
    for delay in graph._aged:
        if not (graph._is_pipelined() and delay[0]._ref in running.slots):
            running.on_complete.append(delay._rotate)
    watch(graph, runner)
    runner.before_start[graph.name] = partial(_fill_delays, graph, runner)
    if context._pixels:
        size_bytes = sum(each.shape.size_bytes * each.items for each in running.plan.objects.values())
        check_pixel_bytes(size_bytes, f"the objects of '{graph.name}'")
        pixels = runner.pixels[graph.name] = HostPixels(running, objects)
        pixels.states = old.pixels[graph.name].states if old else {}
        running.on_start = pixels.run
        for node in running.plan.nodes.values():
            pixels.create(node)


def delete(context: Context, graph: Graph) -> None:
    """Delete a graph's nodes, and return its buffers to the host."""
    for parameter in graph._parameters.values():
        for each in parameter._objects:
            each._queued = False
    if not (runner := context._runner) or graph.name in runner.deleted or graph.name not in runner.graphs:
        return
    runner.deleted.add(graph.name)
    if context._startup and not runner.failed:
        runner.run_phases(graph.name, "delete")
    running = runner.graphs[graph.name]
    running.on_start = None
    if pixels := runner.pixels.get(graph.name):
        pixels.delete_all()


def _fill_delays(graph: Graph, runner: Runner) -> None:
    """A pipeline's delays start with what the host has put in their slots."""
    objects = graph._objects()
    for ref, running in runner.graphs[graph.name].slots.items():
        slot, pool, parameter = objects[ref], running.pool, graph._parameters.get(ref.name)
        if slot._delay and pool.free and parameter:
            pool.free[0], slot._queued = slot._buffer, True
        elif slot._delay and pool.free:
            pool.free[0].items = slot._buffer.items
