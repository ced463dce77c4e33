"""A pipelined graph, and the queues of its parameters."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Hashable

import numpy as np

from socsim.engine.devices import Camera
from socsim.engine.machine import Machine
from socsim.engine.moment import Moment
from socsim.engine.pools import Buffer, Pool, ShownBuffer
from socsim.engine.targets import Notice, Target, Wake
from socsim.engine.trace import DEPTH, INPUT
from socsim.plan.model import Capacity
from socsim.runtimes.tiovx.plan.model import GraphPlan
from socsim.runtimes.tiovx.scheduler.jobs import Instance, NodeJob
from socsim.runtimes.tiovx.scheduler.pools import Slot, make_slots
from socsim.runtimes.tiovx.scheduler.sharing import Borrower, Lender
from socsim.workload.nodes import Ref


class Parameter:
    """A graph parameter: the host enqueues buffers into its pool, and dequeues them from `done`."""

    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name
        self.done: deque[Buffer] = deque()
        self.wake: Wake | None = None  # the host thread that sleeps on it
        self.on_done: Wake | None = None  # called for each buffer that is done
        self.pool: Pool

    def enqueue(self, buffer: Buffer, now_ns: int, cause: int) -> None:
        graph = self.graph
        self.pool.put(buffer, graph.host, now_ns, cause)
        if self is graph.parameters[0]:
            graph.request(self.pool.reason, now_ns, cause)

    def put_done(self, buffer: Buffer, sender: Target | None, now_ns: int, cause: int) -> None:
        self.done.append(buffer)
        self.graph.notify_host(self._notify, self.identity, sender, now_ns, cause)

    def identity(self, now: Moment) -> Hashable:
        return self.graph.plan.name, self.name

    def state(self, now: Moment) -> Hashable:
        return len(self.done), self.wake is None

    def _notify(self, now_ns: int, cause: int) -> None:
        if self.on_done:
            self.on_done(now_ns, cause)
        if wake := self.wake:
            self.wake = None
            wake(now_ns, cause)


class Graph:
    def __init__(self, machine: Machine, plan: GraphPlan, host: Target, notice_ns: int) -> None:
        self.machine, self.plan, self.host, self.notice_ns = machine, plan, host, notice_ns
        self.depth, self.frames = plan.depth, machine.plan.frames
        self.requested = self.started = self.completed = 0
        self.peak_demand = 0  # the most instances that were needed at once
        self.on_start: Callable[[NodeJob], None] | None = None  # called for each job that has its buffers
        self.on_complete: list[Wake] = []
        self.on_end: list[Wake] = []  # called when its last frame is done
        self.lenders: dict[str, Lender] = {}
        self.borrowers: dict[str, Borrower] = {}
        self._skip_period = math.lcm(*(machine.plan.tasks[node.task].every for node in plan.nodes.values()))
        streams = zip(machine.plan.streams, machine.trace.streams, strict=True)
        self.logs = [(index, log) for index, (stream, log) in enumerate(streams) if stream.graph == plan.name]
        self.cameras = {each.pace.stream: each for each in machine.devices if isinstance(each, Camera)}
        own = (self.cameras.get(stream) for stream, _ in self.logs)
        self.sensors = [camera for camera in own if camera and camera.pace.lines_ns]
        self.parameters = [Parameter(self, name) for name in plan.host.queues]
        self.read = {ref for node in plan.nodes.values() for ref in node.inputs}
        self.slots: dict[Ref, Slot] = {}
        self.shown_buffers: list[ShownBuffer] = []
        self._make_slots()
        self._make_borrowers()
        self.instances = [Instance(self) for _ in range(plan.depth)]
        for index, instance in enumerate(self.instances):
            for name, job in instance.jobs.items():
                job.previous = self.instances[index - 1].jobs[name]

    def request(self, reason: int, now_ns: int, cause: int) -> None:
        """Ask for one run. It starts as soon as an instance is free."""
        self.requested += 1
        if self.requested - self.completed > self.peak_demand:
            self.peak_demand = self.requested - self.completed
        self.start_if_due(reason, now_ns, cause)

    def notify_host(
        self,
        handle: Wake,
        subject: Callable[[Moment], Hashable] | None,
        sender: Target | None,
        now_ns: int,
        cause: int,
    ) -> None:
        delay_ns = self.notice_ns if sender is None else self.notice_ns + self.host.message_ns[sender.index]
        Notice(self.host, handle, subject).post(INPUT, cause, delay_ns, now_ns)

    def complete(self, now_ns: int, cause: int) -> None:
        self.completed += 1
        is_last = self.completed == self.frames
        self.start_if_due(DEPTH, now_ns, cause)
        for wake in self.on_complete:
            wake(now_ns, cause)
        if is_last:
            self._end(now_ns, cause)

    def start_if_due(self, reason: int, now_ns: int, cause: int) -> None:
        frame = self.started
        if frame >= self.requested or frame >= self.completed + self.depth or frame >= self.frames:
            return
        if self.borrowers and not all(each.is_ready for each in self.borrowers.values()):
            return
        self.started += 1
        self.instances[frame % self.depth].start(frame, reason, cause, now_ns)
        if self.borrowers:
            self.end_if_starved(now_ns, cause)

    def end_if_starved(self, now_ns: int, cause: int) -> None:
        """End the graph if the graph that feeds it has ended. After its last frame, it returns all that it borrowed."""
        borrowers = self.borrowers.values()
        if self.started < self.frames and any(
            not each.is_ready and each.lender.has_ended for each in borrowers
        ):
            self.frames = self.started
            if self.completed == self.frames:
                self._end(now_ns, cause)
        for each in borrowers:
            if not each.wants_more:
                each.clear(now_ns, cause)

    def state(self, now: Moment) -> Hashable:
        in_flight = (self.instances[frame % self.depth] for frame in range(self.completed, self.started))
        counts = (
            count - now.frames[self.plan.name] for count in (self.requested, self.started, self.completed)
        )
        sharing = now.states(*self.lenders.values(), *self.borrowers.values())
        turn = self.started % self._skip_period
        return *counts, turn, sharing, now.states(*in_flight, *self.parameters, *self.shown_buffers)

    def buffer_count(self, name: str) -> int:
        """Return how many buffers of an object circulate in this graph."""
        each = self.plan.objects[name]
        return each.free_buffers or self.depth + each.held_by_display

    def needs(self) -> dict[Capacity, float]:
        """Return the depth and buffers that the run needed. Infinite for what ran out, and for the host's queues."""
        name, wanted = self.plan.name, self._instances_wanted()
        needs = {Capacity(name, "depth"): math.inf if wanted > self.depth else wanted}
        for slot in self.slots.values():
            if not (log := slot.pool.log):
                continue
            need = math.inf
            if not (self.machine.trace.slices or slot.pool.ran_out or log.name in self.plan.host.queues):
                # Of a buffer taken and one returned at the same instant, count both as out.
                out = np.arange(len(log.taken_ns)) + 1 - np.searchsorted(log.returned_ns, log.taken_ns)
                need = int(out.max(initial=1)) + log.out_at_start
            needs[Capacity(name, "buffers", log.name)] = need
        return needs

    def waits(self) -> list[str]:
        """Describe who waits for what, for the message of a deadlock."""
        lines = [
            f"node '{job.node.name}' (frame {job.frame}, on {job.target.name}) waits for a buffer of '{ref}'"
            for ref, slot in self.slots.items()
            for job in slot.pool.waiting
            if isinstance(job, NodeJob)
        ]
        for name in (parameter.name for parameter in self.parameters if parameter.wake):
            is_shown = self.plan.objects[name].held_by_display
            held = ", which the display holds until the next frame comes" if is_shown else ""
            if self.plan.objects[name].kept_by_others:
                held = ", which another graph keeps until the next frame comes"
            lines.append(f"the host waits to dequeue '{name}'{held}")
        for each in self.borrowers.values():
            if not each.is_ready:
                lines.append(f"its next frame waits for a picture of '{each.link}'")
            elif each.link.waits:
                lines.append(
                    f"it holds {len(each.offered)} of the buffers of '{each.link}' for frames to come"
                )
        return lines

    def _instances_wanted(self) -> float:
        if any(name in self.plan.host.queues for name in self.borrowers):
            return math.inf  # the host has a token for each instance
        if self.plan.host.loop == "stream":
            return min(
                (each.peak_demand for each in self.borrowers.values() if each.link.waits), default=math.inf
            )
        return self.peak_demand

    def _end(self, now_ns: int, cause: int) -> None:
        for each in self.borrowers.values():
            each.clear(now_ns, cause)
        for lender in self.lenders.values():
            for borrower in lender.borrowers:
                borrower.graph.end_if_starved(now_ns, cause)
        for wake in self.on_end:
            wake(now_ns, cause)

    def _make_borrowers(self) -> None:
        parameters = {parameter.name: parameter for parameter in self.parameters}
        for link in self.plan.links:
            parameter = parameters.get(link.name)
            borrower = self.borrowers[link.name] = Borrower(
                self, link, parameter.put_done if parameter else None
            )
            if parameter:
                parameter.pool = borrower
            slot = self.slots[Ref(link.name)] = Slot(borrower, borrower.release)
            if self.plan.objects[link.name].held_by_display:
                self._show(slot)

    def _show(self, slot: Slot) -> None:
        self.shown_buffers.append(ShownBuffer(slot.release))
        slot.release = self.shown_buffers[-1].swap

    def _make_slots(self) -> None:
        touched = self.read.union(*(node.outputs for node in self.plan.nodes.values()))
        parameters = {parameter.name: parameter for parameter in self.parameters}
        for name, each in self.plan.objects.items():
            if not each.free_buffers:
                continue
            parameter = parameters.get(name)
            self.slots |= make_slots(
                self.machine, self.plan.name, each, touched, parameter.put_done if parameter else None
            )
            home = self.slots[Ref(name, each.home)]
            if parameter:
                parameter.pool = home.pool
            if each.is_shared:
                self.lenders[name] = Lender(self, name, home.release)
                home.release = self.lenders[name].lend
            if each.held_by_display:
                self._show(home)
