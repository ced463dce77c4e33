"""Run the verified graphs on the simulated machine. Time passes only while the host waits or works."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from socsim.analysis.run import Run
from socsim.data import limits
from socsim.engine.pools import Buffer
from socsim.engine.targets import Wake
from socsim.engine.threads import Thread
from socsim.engine.trace import DEPTH, INPUT, NO_ROW
from socsim.errors import DeadlockError, InputError, located
from socsim.hardware.soc import AND
from socsim.plan.model import Step, Task
from socsim.runtimes.tiovx.plan.model import NodePlan, TiovxPlan
from socsim.runtimes.tiovx.plan.tasks import HOST_THREAD
from socsim.runtimes.tiovx.scheduler.context import Context
from socsim.runtimes.tiovx.scheduler.graph import Parameter
from socsim.runtimes.tiovx.scheduler.jobs import NodeJob
from socsim.runtimes.tiovx.scheduler.lifecycle import PHASES, send, with_lifecycle
from socsim.runtimes.tiovx.scheduler.log import log_executions
from socsim.runtimes.tiovx.scheduler.pixels import Pixels
from socsim.simulation.result import Result
from socsim.simulation.running import SteppedMachine


class Runner:
    def __init__(self, plan: TiovxPlan, seed: int, startup: bool) -> None:
        plan = with_lifecycle(plan, PHASES if startup else ["control"])
        work = Task(plan.graphs[0].name, "host work", HOST_THREAD, (), role="host")
        self.plan = replace(plan, tasks=(*plan.tasks, work))
        self.session = SteppedMachine(self.plan, seed)
        self.machine = self.session.machine
        self.context = Context(self.plan, self.machine)
        self.host = Thread(self.machine)  # the user's program
        self.graphs = {graph.plan.name: graph for graph in self.context.graphs}
        self.pixels: dict[str, Pixels] = {}
        self.before_start: dict[str, Callable[[], None]] = {}  # called before a graph's first frame
        self.deleted: set[str] = set()
        self.failed = False  # a kernel raised an error in the middle of a job
        self.in_callback: tuple[str, str] | None = None  # the graph and the node whose callback is running
        self._awaits_event = False
        self._logged_bytes = 0
        for graph in self.graphs.values():
            graph.frames = limits.MAX_FRAMES

    def is_running(self, graph: str) -> bool:
        return not self.failed and self.graphs[graph].requested > self.graphs[graph].completed

    def target_of(self, graph: str, node: str) -> str:
        return AND.join(self.plan.tasks[part.task].placed_on for part in self.graphs[graph].plan.parts(node))

    def run_phases(self, graph: str, *phases: str) -> None:
        with self._running():
            for phase in phases:
                self._send(graph, phase)

    def schedule(self, graph: str) -> None:
        self._begin(graph)
        with self._running():
            self.graphs[graph].request(DEPTH, self.machine.now_ns, self.host.cause)

    def enqueue(self, graph: str, name: str, buffer: Buffer) -> None:
        self._begin(graph)
        with self._running():
            self._parameter(graph, name).enqueue(buffer, self.machine.now_ns, self.host.cause)

    def dequeue(self, graph: str, name: str) -> Buffer:
        parameter = self._parameter(graph, name)
        while not parameter.done:
            parameter.wake = self._wake_host
            self._run_until(lambda: parameter.wake is None, f"dequeue '{name}'")
        return parameter.done.popleft()

    def wait(self, graph: str) -> None:
        self.graphs[graph].on_complete.append(self._wake_host)
        self._run_until(lambda: not self.is_running(graph), f"finish '{graph}'")
        self.graphs[graph].on_complete.remove(self._wake_host)

    def wait_for_event(self, has_event: Callable[[], bool]) -> None:
        self._awaits_event = True
        try:
            self._run_until(has_event, "get an event")
        finally:
            self._awaits_event = False

    def wake_for_event(self, cause: int) -> None:
        if self._awaits_event:
            self._wake_host(0, cause)

    def watch_node(self, graph: str, node: str, on_end: Wake) -> None:
        for part in self.graphs[graph].plan.parts(node):
            for instance in self.graphs[graph].instances:
                instance.jobs[part.name].on_reported = on_end

    def check_not_in_callback(self) -> None:
        if self.in_callback:
            cause = f"the callback of '{self.in_callback[1]}' cannot run a graph or let time pass"
            raise InputError(cause, "Register an event on the node, and do it after wait_event()")

    def work(self, time_ns: int) -> None:
        frame = self.context.graphs[0].requested
        with self._running():
            self.session.call(
                self.host.wait(self.host.submit(len(self.plan.tasks) - 1, frame, [Step(None, time_ns)]))
            )

    def sleep(self, time_ns: int) -> None:
        with self._running():
            self.session.call(self.host.sleep(time_ns))

    def control(self, graph: str, name: str, command: str, values: Mapping[str, Any]) -> Any:
        parts = self.graphs[graph].plan.parts(name)
        answers = [answer for part in parts for answer in self._control(graph, part, command, values)]
        return answers if parts[0].replicas else next(iter(answers), None)

    def _control(self, graph: str, node: NodePlan, command: str, values: Mapping[str, Any]) -> list[Any]:
        pixels = self.pixels.get(graph)
        if node.kernel and node.kernel.targets and not node.kernel.control:
            raise InputError(f"the kernel '{node.kernel.name}' takes no commands", "Declare it with control=")
        answers: list[Any] = []

        def serve() -> None:
            if pixels and node.kernel and (control := node.kernel.control):
                answers.extend(_attempt(control, state, command, values) for state in pixels.create(node))

        with self._running():
            self._send(graph, "control", node.name, serve)
        for answer in answers:
            if isinstance(answer, InputError) and pixels:
                with located(pixels.place(node)):
                    raise answer
        return answers

    def result(self) -> Result:
        """Return the result of the finished frames. The trace is copied: a log cannot grow while numpy views it."""
        ran = {name: graph for name, graph in self.graphs.items() if graph.completed}
        if not ran:
            raise InputError("no frame has finished since the last verify", "Process a graph, or wait for it")
        contents = self.machine.trace.contents
        kept = {key: replace(each, frames=dict(each.frames)) for key, each in contents.items()}
        trace = copy.deepcopy(self.machine.trace, {id(contents): kept})
        worked = (trace.executions()["task"] == len(self.plan.tasks) - 1).any()
        frames = max(graph.completed for graph in ran.values())
        plan = replace(
            self.plan,
            workload=self.plan.workload.with_settings({"frames": frames}),
            frames=frames,
            tasks=self.plan.tasks if worked else self.plan.tasks[:-1],
            graphs=tuple(graph.plan for graph in ran.values()),
        )
        return Result(Run(plan, trace))

    def _wake_host(self, _: int, cause: int) -> None:
        self.host.woken_by((cause, NO_ROW, INPUT))

    def _send(
        self, graph: str, phase: str, node: str | None = None, serve: Callable[[], None] | None = None
    ) -> None:
        self._wake_host(0, self.session.call(send(self.graphs[graph], phase, self.host.cause, node, serve)))

    def _parameter(self, graph: str, name: str) -> Parameter:
        return next(each for each in self.graphs[graph].parameters if each.name == name)

    def _begin(self, graph: str) -> None:
        limits.check(self.graphs[graph].requested + 1, limits.MAX_FRAMES, "the number of frames", "Run fewer")
        if prepare := self.before_start.pop(graph, None):
            prepare()

    def _run_until(self, done: Callable[[], bool], goal: str) -> None:
        with self._running():
            is_done = self.session.run_until(done)
        if not is_done:
            raise self._deadlock(goal)

    @contextmanager
    def _running(self) -> Iterator[None]:
        self.check_not_in_callback()
        try:
            yield
            self.machine.dispatcher.dispatch(self.machine.now_ns)
        except BaseException:
            self.failed = True
            raise
        log_executions(self.plan, self.machine.trace, self._logged_bytes)
        self._logged_bytes = len(self.machine.trace.execution_log)

    def _deadlock(self, goal: str) -> DeadlockError:
        lines = [f"the host waits to {goal}, and that can never happen:"]
        for name, graph in self.graphs.items():
            lines.append(f"'{name}' has finished {graph.completed} of the {graph.requested} requested frames")
            lines += [
                f"node '{job.node.name}' (frame {job.frame}) waits for a buffer of '{ref}'"
                + (": enqueue one" if ref.name in graph.plan.host.queues else "")
                for ref, slot in graph.slots.items()
                for job in slot.pool.waiting
                if isinstance(job, NodeJob)
            ]
            lines += [
                f"its next frame waits for a picture of '{each.link}': run '{each.link.source_graph}'"
                for each in graph.borrowers.values()
                if self.is_running(name) and not each.is_ready
            ]
            lines += [
                f"it holds {len(each.offered)} of the buffers of '{each.link}' for its next frames: run it"
                for each in graph.borrowers.values()
                if each.offered and each.link.waits
            ]
            if graph.parameters and not self.is_running(name):
                lines.append(f"a frame starts when '{graph.parameters[0].name}' is enqueued")
            for parameter in graph.parameters:
                if parameter.wake and graph.plan.objects[parameter.name].held_by_display:
                    lines.append(f"the display holds '{parameter.name}' until the next frame comes")
                parameter.wake = None
        return DeadlockError("\n  ".join(lines))


def _attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """Return an InputError as the answer, because a refused command must not stop the graph."""
    try:
        return function(*arguments)
    except InputError as error:
        return error
