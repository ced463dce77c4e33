"""The host's loops, which enqueue and dequeue buffers, and ask for runs."""

from __future__ import annotations

from collections.abc import Hashable

from socsim.engine.jobs import CallbackJob
from socsim.engine.moment import Moment
from socsim.engine.pools import Buffer
from socsim.engine.trace import DEPTH, HOST
from socsim.plan.model import Step
from socsim.runtimes.tiovx.scheduler.graph import Graph, Parameter


class HostThread:
    """The thread dequeues one buffer from each of its parameters in order, works, and enqueues them all again.

    With no parameters it is the process loop: it waits for the whole graph instead.
    """

    def __init__(self, graph: Graph, parameters: list[Parameter], works: bool) -> None:
        self.graph, self.parameters = graph, parameters
        host = graph.plan.host
        self.work, self.sleep = (host.work, host.sleep) if works else (None, None)
        self.jobs = {  # it runs one at a time, so each is used again
            task: CallbackJob(graph.machine.works[task], then)
            for task, then in ((self.work, self._sleep), (self.sleep, self._next_pass))
            if task is not None
        }
        self.taken: list[Buffer] = []
        self.frame = graph.requested  # the frame that the next pass of the loop asks for
        self.enqueued_ns = graph.machine.now_ns
        self.asleep_ns: int | None = None  # since when it has waited for a buffer

    def state(self, now: Moment) -> Hashable:
        enqueued_ns = self.sleep is not None and self.enqueued_ns - now.now_ns
        asleep_ns = None if self.asleep_ns is None else self.asleep_ns - now.now_ns
        return len(self.taken), self.frame - now.frames[self.graph.plan.name], enqueued_ns, asleep_ns

    def collect(self, now_ns: int, cause: int) -> None:
        taken, parameters = self.taken, self.parameters
        while True:
            while len(taken) < len(parameters):
                parameter = parameters[len(taken)]
                if not parameter.done:
                    parameter.wake = self.collect
                    self.asleep_ns = now_ns if self.asleep_ns is None else self.asleep_ns
                    return
                if self.asleep_ns is not None:
                    parameter.pool.waited(self.asleep_ns, now_ns)
                    self.asleep_ns = None
                taken.append(parameter.done.popleft())
            if self.work is not None or self.sleep is not None or not self.parameters:
                self._work(now_ns, cause)
                return
            self._enqueue_all(now_ns, cause)

    def _work(self, now_ns: int, cause: int) -> None:
        if self.work is None or self.frame >= self.graph.frames:
            self._sleep(now_ns, cause)
        else:
            reason = self.parameters[0].pool.reason if self.parameters else DEPTH
            self._post(self.jobs[self.work], reason, now_ns, cause)

    def _sleep(self, now_ns: int, cause: int) -> None:
        left_ns = self.enqueued_ns + self.graph.plan.host.min_period_ns - now_ns
        if self.sleep is not None and left_ns > 0:
            self.jobs[self.sleep].steps = (Step(None, left_ns),)
            self._post(self.jobs[self.sleep], HOST, now_ns, cause)
        else:
            self._next_pass(now_ns, cause)

    def _post(self, job: CallbackJob, reason: int, now_ns: int, cause: int) -> None:
        job.frame, job.ready_ns = self.frame, now_ns
        job.post(reason, cause, 0, now_ns)
        job.dispatcher.dispatch(now_ns)

    def _next_pass(self, now_ns: int, cause: int) -> None:
        self._enqueue_all(now_ns, cause)
        if self.parameters:
            self.collect(now_ns, cause)
        else:
            self.graph.request(DEPTH, now_ns, cause)

    def _enqueue_all(self, now_ns: int, cause: int) -> None:
        self.frame += 1
        self.enqueued_ns = now_ns
        for parameter in self.parameters:
            parameter.enqueue(self.taken.pop(0), now_ns, cause)


def start_host(graph: Graph, cause: int) -> list[HostThread]:
    loop, parameters, now_ns = graph.plan.host.loop, graph.parameters, graph.machine.now_ns
    if loop == "stream":
        graph.on_complete.append(lambda now_ns, cause: graph.request(DEPTH, now_ns, cause))
        for _ in range(graph.depth):
            graph.request(DEPTH, now_ns, cause)
        return []
    if loop == "process":
        graph.request(DEPTH, now_ns, cause)
        thread = HostThread(graph, [], works=True)
        graph.on_complete.append(thread.collect)
        return [thread]
    counts = [graph.buffer_count(parameter.name) for parameter in parameters]
    for turn in range(max(counts)):
        for parameter, count in zip(parameters, counts, strict=True):
            if turn < count:
                parameter.enqueue(Buffer(), now_ns, cause)
    groups = [parameters] if loop == "lockstep" else [[parameter] for parameter in parameters]
    threads = [HostThread(graph, group, works=not index) for index, group in enumerate(groups)]
    for thread in threads:
        thread.collect(now_ns, cause)
    return threads
