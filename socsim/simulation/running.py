"""The one place where a machine is built and its clock is run."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from simpy.core import EmptySchedule

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.analysis.summary import summarise
from socsim.data import limits
from socsim.engine.aggregation import Aggregator, OnAggregate
from socsim.engine.jobs import Job
from socsim.engine.machine import Guest, Machine
from socsim.engine.repeats import find_cycle
from socsim.engine.threads import Answer, Waiting
from socsim.plan.model import Capacity, Plan
from socsim.simulation.loading import runtime_of

_DETAIL_PER_AGGREGATION = 15  # events between two aggregations: the detailed executions divided by this


def run_plan(
    plan: Plan,
    seed: int,
    pixel_frames: int = 0,
    summary_only: bool = False,
    phase: int = 0,
    on_aggregate: OnAggregate | None = None,
) -> Run:
    """Run a plan once. With `summary_only`, the run stops once it repeats, and keeps little detail."""
    machine = Machine(plan, seed, pixel_frames, phase, summary_only=summary_only)
    guest = runtime_of(plan.workload).start(plan, machine)
    machine.dispatcher.dispatch(0)
    trace = machine.trace
    trace.cycle = find_cycle(machine, guest)
    if summary_only and trace.cycle and _rest_is_known(machine):
        _finish_running_jobs(machine)
        trace.stopped_early = True
        if guest.skip_cycles(trace.cycle):
            machine.env.run()
    else:
        _run_to_the_end(
            machine,
            limits.MAX_DETAILED_EXECUTIONS if summary_only else plan.detailed_executions,
            on_aggregate,
        )
    _close(machine, guest)
    return Run(plan, trace, seed)


def summary_of(run: Run) -> Summary:
    return summarise(run, runtime_of(run.plan.workload).figures(run.plan, run))


class SteppedMachine:
    """A machine whose clock moves as the user's own program calls it."""

    def __init__(self, plan: Plan, seed: int = 0) -> None:
        self.machine = Machine(plan, seed)

    def call(self, waiting: Waiting[Answer]) -> Answer:
        """Run until a thread's call returns."""
        process = self.machine.env.process(waiting)
        process.defused = True  # its error is raised here, and must not be raised again by the next call
        answer: Any = self.machine.env.run(process)
        return answer

    def run_until(self, done: Callable[[], bool]) -> bool:
        """Run until `done`. Return False if no event is left before that."""
        env = self.machine.env
        while not done() and env.peek() < math.inf:
            env.step()
        return done()


def _rest_is_known(machine: Machine) -> bool:
    """Whether the cycle gives all figures. After one graph has finished, the others may lose fewer frames."""
    if any(machine.plan.workload.spec.deadline_of(stream.graph) for stream in machine.plan.streams):
        return False  # misses are counted over the whole run
    if not all(stream.share for stream in machine.plan.streams):
        return False  # the number of its pictures is not known in advance
    lost = any(len(log.losses()) for log in machine.trace.streams)
    return not lost or len({stream.graph for stream in machine.plan.streams}) == 1


def _finish_running_jobs(machine: Machine) -> None:
    """Run until the jobs that are running now have their rows."""
    running = [
        (each, each.freed_by)
        for each in machine.targets.values()
        if each.busy and isinstance(each.serving, Job)
    ]
    for target, freed_by in running:
        while target.freed_by == freed_by:
            machine.env.step()


def _run_to_the_end(machine: Machine, detailed_executions: int, on_aggregate: OnAggregate | None) -> None:
    env = machine.env
    aggregator, step, events = None, env.step, max(detailed_executions // _DETAIL_PER_AGGREGATION, 1)
    while env.peek() < math.inf:
        if aggregator is None and machine.trace.rows >= detailed_executions:
            aggregator = Aggregator(machine, on_aggregate)
        with suppress(EmptySchedule):
            for _ in range(events):
                step()
        if aggregator:
            aggregator.aggregate()


def _close(machine: Machine, guest: Guest) -> None:
    for pool in machine.pools:
        if pool.log and pool.ran_out:
            machine.trace.needs[Capacity(pool.log.graph, "buffers", pool.log.name)] = math.inf
    guest.finish()
