"""All the graphs of a workload, on one machine."""

from __future__ import annotations

from collections.abc import Hashable

import simpy

from socsim.engine.machine import Guest, Machine
from socsim.engine.moment import Moment
from socsim.engine.threads import Waiting
from socsim.engine.trace import NO_ROW
from socsim.errors import DeadlockError
from socsim.runtimes.tiovx.plan.model import TiovxPlan
from socsim.runtimes.tiovx.scheduler.graph import Graph
from socsim.runtimes.tiovx.scheduler.host import HostThread, start_host
from socsim.runtimes.tiovx.scheduler.lifecycle import send
from socsim.runtimes.tiovx.scheduler.log import log_executions, log_plan
from socsim.runtimes.tiovx.scheduler.pixels import Pixels


class Context(Guest):
    def __init__(self, plan: TiovxPlan, machine: Machine) -> None:
        self.plan, self.machine, host = plan, machine, machine.target(plan.host_target)
        for target in machine.targets.values():
            target.capacity = plan.tiovx.limits.target_queue
        self.graphs = [Graph(machine, each, host, plan.tiovx.notice_ns) for each in plan.graphs]
        self.threads: list[HostThread] = []
        self.pixels: list[Pixels] = []
        by_name = {graph.plan.name: graph for graph in self.graphs}
        for borrower in (each for graph in self.graphs for each in graph.borrowers.values()):
            borrower.lender = by_name[borrower.link.source_graph].lenders[borrower.link.source]
            borrower.lender.borrowers.append(borrower)
        if machine.pixel_frames:
            objects = [each for graph in plan.graphs for each in graph.objects.values()]
            frame_bytes = sum(each.shape.size_bytes * each.items for each in objects)
            machine.reserve_pixels(min(machine.pixel_frames, plan.frames) * frame_bytes)
            readers = [graph for graph in self.graphs if graph.borrowers]
            for graph in self.graphs:
                self.pixels.append(Pixels(graph, machine.pixel_frames, readers if graph.lenders else ()))
                graph.on_start = self.pixels[-1].run

    def start(self) -> None:
        """Start the host's loops of the workload. A Python program is its own host."""
        if not self.machine.summary_only:
            log_plan(self.plan)
        if self.plan.startup:
            self.machine.env.process(self._life_cycle())
        else:
            self._start_hosts(NO_ROW)

    def state(self, now: Moment) -> Hashable | None:
        if self.plan.startup:
            return None
        if any(
            each.started + 2 * (each.requested - each.completed + 2) > each.frames for each in self.graphs
        ):
            return None  # the end of the run would reach into a cycle
        return now.states(*self.threads, *self.graphs)

    def finish(self) -> None:
        trace = self.machine.trace
        if not self.machine.summary_only:
            log_executions(self.plan, trace)
        for pixels in self.pixels:
            pixels.delete_all()
        lines = []
        for graph in self.graphs:
            trace.needs |= graph.needs()
            if graph.completed < graph.frames and not trace.stopped_early:
                lines.append(
                    f"graph '{graph.plan.name}' has finished {graph.completed} of {graph.frames} frames"
                )
                if waits := graph.waits():
                    lines += [
                        *waits,
                        "More buffers for these objects, or the eager host loop, may end the deadlock.",
                    ]
        if lines:
            raise DeadlockError("\n  ".join([f"{self.plan.workload.name} is deadlocked:", *lines]))

    def _start_hosts(self, cause: int) -> None:
        self.threads = [thread for graph in self.graphs for thread in start_host(graph, cause)]
        self.machine.dispatcher.dispatch(self.machine.now_ns)

    def _life_cycle(self) -> Waiting[None]:
        """Run start-up, the frames and deletion. The frames run as they do without start-up, only later."""
        cause, targets = NO_ROW, self.plan.chip.soc.targets
        for graph in self.graphs:
            for phase in ("verify", "allocate", "create"):
                cause = yield from send(graph, phase, cause)
            for name, node in graph.plan.nodes.items():
                # An accelerator or a device gets its settings by a control message.
                target = targets.get(self.plan.tasks[node.task].placed_on)
                if (target and target.driver) or (node.kernel and node.kernel.control):
                    cause = yield from send(graph, "control", cause, name)
        ended = self._all_frames_done()
        self._start_hosts(cause)
        cause = yield ended
        for graph in self.graphs:
            cause = yield from send(graph, "delete", cause)

    def _all_frames_done(self) -> simpy.Event:
        ended = self.machine.env.event()

        def check(_: int, cause: int) -> None:
            if not ended.triggered and all(graph.completed == graph.frames for graph in self.graphs):
                ended.succeed(cause)

        for graph in self.graphs:
            graph.on_end.append(check)
        return ended
