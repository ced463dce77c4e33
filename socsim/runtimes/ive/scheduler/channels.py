"""Run a workload: a thread for each channel runs the nodes in order, frame after frame."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Sequence

import simpy

from socsim.engine.devices import Camera
from socsim.engine.machine import Guest, Machine
from socsim.engine.moment import Moment
from socsim.engine.threads import Thread, Waiting
from socsim.engine.trace import INPUT, TARGET, Cycle
from socsim.errors import located
from socsim.runtimes.ive.plan.model import GRAPH, IvePlan, NodePlan
from socsim.runtimes.ive.scheduler.accesses import Access
from socsim.runtimes.ive.scheduler.buffers import Buffer
from socsim.runtimes.ive.scheduler.calls import Caller
from socsim.runtimes.ive.scheduler.driver import Driver
from socsim.runtimes.ive.scheduler.pixels import Pixels
from socsim.workload.nodes import Ref

BoundNode = tuple[NodePlan, Access]  # a node, with its buffers in one frame


class Program(Guest):
    """The channels, and what they share."""

    def __init__(self, plan: IvePlan, machine: Machine) -> None:
        self.plan, self.machine = plan, machine
        self.driver, self.pixels, self.cpu = Driver(machine, plan), Pixels(plan, machine), CpuLock(machine)
        self.frames = plan.frames  # that each channel runs
        self.overtakes = 0  # how often a channel ended a frame that another had not yet begun
        self.channels = [Channel(self, Caller(self.driver, index)) for index in range(plan.channels)]
        self._callers = [each.caller for each in self.channels]
        for each in self.channels:
            machine.env.process(each.run())

    def frame_ended(self, frame: int) -> None:
        for each in self._callers:
            if each.frame < frame:
                self.overtakes += 1
                return

    def state(self, now: Moment) -> Hashable | None:
        if any(each.frame == self.frames for each in self._callers):
            return None
        if self.machine.env.peek() == now.now_ns:
            # A thread may be about to wake, which no part shows. So return a state that matches no other.
            return now.now_ns
        # These counts only grow, so a cycle holds no fault and no overtake. Faults are counted over the whole run.
        # After an overtake, a channel may end early, and the others then lose fewer frames than the cycle says.
        faults = sum(map(len, self.driver.records.faults.values()))
        overtakes = self.overtakes if self.plan.cameras else 0
        return faults, overtakes, now.states(self.driver, *self.channels)

    def skip_cycles(self, cycle: Cycle) -> bool:
        """Skip whole cycles, and keep the last frames.

        The proc page counts the whole run, and the end differs from the cycle, as the channels finish one by one.
        """
        frames_left = max(self.frames - 1 - max(each.frame for each in self._callers), 0)
        cycle_frames = len(cycle.pictures[0])
        self.driver.records.skipped_cycles = skipped = frames_left // cycle_frames
        self.frames -= skipped * cycle_frames
        return True


class CpuLock:
    """A thread keeps the CPU until it waits, so the tasks that it creates one after another stay together."""

    def __init__(self, machine: Machine) -> None:
        self.env = machine.env
        self.waiting: deque[tuple[Thread, simpy.Event]] = deque()
        self.holder: Thread | None = None

    def acquire(self, thread: Thread) -> Waiting[None]:
        if self.holder not in (None, thread):
            self.waiting.append((thread, turn := self.env.event()))
            thread.cause, thread.reason = (yield turn), TARGET
        self.holder = thread

    def release(self, thread: Thread) -> None:
        if self.holder is thread:
            self.holder = None
            if self.waiting:
                self.holder, turn = self.waiting.popleft()
                turn.succeed(thread.cause)

    def place_of(self, thread: Thread) -> int | None:
        """Return how many threads get the CPU before this one. None if it neither holds nor wants the CPU."""
        threads = [self.holder, *(each for each, _ in self.waiting)]
        return threads.index(thread) if thread in threads else None


class Channel:
    def __init__(self, program: Program, caller: Caller) -> None:
        plan, pixels = program.plan, program.pixels
        self.program, self.plan, self.caller = program, plan, caller
        self.pixels, self.cpu = pixels, program.cpu
        self.node: NodePlan | None = None  # the one that it is calling. None while it waits for its camera
        self.born_ns = 0  # of its frame
        self.slots = {
            name: [Buffer(each.layout) for _ in range(each.slots)] for name, each in plan.objects.items()
        }
        for name, each in plan.objects.items():
            if each.feed.spec.value is not None and pixels.frames:
                for buffer in self.slots[name]:
                    buffer.in_ddr = each.feed.value(0)

    def run(self) -> Waiting[None]:
        plan, caller, machine = self.plan, self.caller, self.caller.machine
        fed = [name for name, each in plan.objects.items() if each.fed]
        in_use = machine.trace.reason("buffers", fed[0]) if plan.cameras else INPUT
        calls: list[BoundNode] = []
        changing = [index for index, node in enumerate(plan.nodes) if self._changes_buffers(node)]
        with located(plan.workload.document.place("nodes")):
            while (frame := caller.frame) < self.program.frames:
                self.node = None
                number, self.born_ns = (
                    (yield from self._capture(frame, in_use)) if plan.cameras else (frame, machine.now_ns)
                )
                for name in fed:
                    self._feed(name, frame)
                if frame == 0:
                    self._fill_with_first_pictures()
                if frame <= self.pixels.frames:  # the first frame without pixels binds for all the rest
                    calls = [self._bind(node) for node in plan.nodes]
                else:
                    for index in changing:
                        calls[index] = self._bind(plan.nodes[index])
                yield from self._call_all(calls)
                self.cpu.release(caller.thread)
                caller.end_frame(number, self.born_ns)
                self.program.frame_ended(frame)

    def state(self, now: Moment) -> Hashable:
        """The node, the task that it creates and what the thread waits for give its position in the program."""
        caller, frame = self.caller, self.caller.frame
        position = frame - now.frames[GRAPH], self.node and self.node.operation.name, caller.creating
        buffers = [
            slots[(frame - age) % len(slots)].state()
            for slots in self.slots.values()
            for age in range(len(slots))
        ]
        waits = caller.thread.state(now), self.cpu.place_of(caller.thread)
        return position, waits, self.born_ns - now.now_ns, *buffers

    def _capture(self, frame: int, in_use: int) -> Waiting[tuple[int, int]]:
        """Return the frame's tick and start. With one buffer, the camera waits until the thread is done with it."""
        thread, task = self.caller.thread, self.plan.cameras[self.caller.channel]
        camera = thread.machine.works[task].device
        assert isinstance(camera, Camera)
        if frame and not camera.pace.spare_buffers:
            thread.reason = in_use
        yield thread.execute(task, frame)
        return camera.taken or 0, camera.born_ns(camera.taken or 0)

    def _feed(self, name: str, frame: int) -> None:
        each, value = self.plan.objects[name], self.pixels.fed(name, frame, self.caller.channel)
        if each.feed.spec.value is None:
            # A new buffer, so that a task of the frame before keeps its own picture.
            buffer = self.slots[name][frame % each.slots] = Buffer(each.layout)
            buffer.in_ddr = value

    def _fill_with_first_pictures(self) -> None:
        for name, each in self.plan.objects.items():
            if each.starts_as and (picture := self.slots[each.starts_as][0].in_ddr) is not None:
                if isinstance(picture, list) and len(each.layout.shape.array_dims()) == 1:
                    picture = picture[0]
                for buffer in self.slots[name][1 if each.fed else 0 :]:
                    buffer.in_ddr = picture

    def _call_all(self, calls: list[BoundNode]) -> Waiting[None]:
        caller, thread, cpu, poll_ns = self.caller, self.caller.thread, self.cpu, self.plan.poll_ns
        for node, access in calls:
            self.node, operation = node, node.operation
            if operation.on_engine:
                if cpu.holder is not thread:
                    yield from cpu.acquire(thread)
                handle = yield from caller.create(access, node.instant)
                if node.queried:
                    cpu.release(thread)
                    while not (yield from caller.query(handle, block=poll_ns is None)):
                        yield from caller.sleep(poll_ns or 0)
                continue
            cpu.release(thread)
            if node.flushed:
                yield from caller.flush(operation, self._buffers(node.flushed))
            else:
                yield from caller.work(access)

    def _changes_buffers(self, node: NodePlan) -> bool:
        """Whether the node has other buffers from one frame to the next."""
        objects = (self.plan.objects[ref.name] for ref in (*node.inputs, *node.outputs))
        return any(each.fed or each.slots > 1 for each in objects)

    def _bind(self, node: NodePlan) -> BoundNode:
        frame = self.caller.frame
        compute = (
            self.pixels.compute(node, frame, self.caller.channel) if frame < self.pixels.frames else None
        )
        return node, Access(node.operation, self._buffers(node.inputs), self._buffers(node.outputs), compute)

    def _buffers(self, refs: Sequence[Ref]) -> list[Buffer]:
        frame, slots = self.caller.frame, self.slots
        return [slots[name][(frame - age) % len(slots[name])] for name, age in refs]
