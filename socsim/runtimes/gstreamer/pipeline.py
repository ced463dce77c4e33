"""A running pipeline."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from types import GeneratorType
from typing import Any

from socsim.engine.machine import Guest, Machine
from socsim.engine.threads import Thread, Waiting
from socsim.errors import DeadlockError, listed
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.clock import Clock
from socsim.runtimes.gstreamer.element import Chain, Element
from socsim.runtimes.gstreamer.flow import GRAPH
from socsim.runtimes.gstreamer.losses import StreamLosses
from socsim.runtimes.gstreamer.numbering import Numbering
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.records import Records


class Pipeline(Guest):
    """The elements of one run, with their pools and clocks."""

    def __init__(self, plan: PipelinePlan, machine: Machine) -> None:
        self.plan, self.machine = plan, machine
        self.clocks = [Clock(machine, *each) for each in plan.clocks]
        self.pools = {
            pad: machine.pool(GRAPH, each.name, each.size.buffers, each.buffer_bytes)
            for pad, each in plan.pools.items()
        }
        self.unfinished: dict[str, None] = {}  # the sinks whose streams have not ended
        self.losses = [StreamLosses(plan, stream) for stream in range(len(plan.streams))]
        self.records = machine.trace.details = Records()
        self.shared: dict[type, Any] = {}  # the shared state of one vendor's elements, by its class
        self.numbering = Numbering(plan, machine.trace, is_recorded=not machine.summary_only)
        machine.trace.renumber, machine.trace.counters = self.numbering.frames, self.numbering.counters
        self.elements = {name: copy.copy(each) for name, each in plan.elements.items()}
        self.chains = {pad: _chain_of(each) for each in self.elements.values() for pad in each.inputs}
        for element in self.elements.values():
            element.start(self)
        for element in self.elements.values():
            for body in element.threads():
                machine.env.process(trampoline(body))

    def lose(self, element: Element, sources: Sequence[int] = ()) -> None:
        """Count a lost buffer. For a batch, `sources` has the source of each frame."""
        self.records.dropped_by[element.name] += 1
        for stream in element.streams:
            source = self.plan.ends[stream].source
            count = sources.count(source) if sources and source is not None else 1
            if count and (missed := self.losses[stream].add(element, count)):
                self.machine.trace.streams[stream].lose(self.machine.now_ns, missed)

    def upstream_of(self, element: Element) -> list[Element]:
        """Return the upstream elements that are in the same pipeline."""
        found, waiting = {}, [element]
        while waiting:
            for pad in waiting.pop().inputs:
                if pad.peer.element not in found and pad.flow.clock == element.inflow.clock:
                    found[pad.peer.element] = self.elements[pad.peer.element]
                    waiting.append(found[pad.peer.element])
        return list(found.values())

    def finish(self) -> None:
        for element in self.elements.values():
            element.finish()
        if self.unfinished:
            raise DeadlockError(f"the run is deadlocked: {self._why_stuck()}")
        if not any(log.delivered for log in self.machine.trace.streams):
            raise DeadlockError("no sink got a frame. Check the sources' num-buffers, and what drops frames.")

    def _why_stuck(self) -> str:
        waits = [text for element in self.elements.values() if (text := element.stuck())]
        waits += [
            f"all {each.size.buffers} buffers of '{each.name}' are held"
            for pad, each in self.plan.pools.items()
            if self.pools[pad].waiting
        ]
        details = f" ({'; '.join(waits[:6])})" if waits else ""
        for clock in self.clocks:
            if clock.awaited and clock.held:
                return (
                    f"the pipeline never prerolls. A first buffer waits in {_quoted(clock.held)} until every sink "
                    f"has one, and none reaches {_quoted(list(clock.awaited))}{details}. "
                    "Start each branch of a tee with a queue, or set async=false on the sinks."
                )
        return (
            f"nothing more reaches {_quoted(list(self.unfinished))}{details}. "
            "Give the pool more buffers, or start each branch with a queue."
        )


def trampoline(body: Waiting[None]) -> Waiting[None]:
    """Run a thread on an explicit call stack: a push yields the generator that it calls.

    With `yield from`, each wake-up would pass through all upstream elements. A long chain of them would take
    quadratic time and overflow Python's stack.
    """
    callers: list[Any] = []
    call: Any = body
    value = None
    while True:
        try:
            waited_for = call.send(value)
        except StopIteration:
            if not callers:
                return
            call, value = callers.pop(), None
            continue
        if type(waited_for) is GeneratorType:
            callers.append(call)
            call, value = waited_for, None
        else:
            value = yield waited_for


def _chain_of(element: Element) -> Chain:
    if (task := element.added_task) is None:
        return element.chain

    def timed(thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        yield thread.execute(task, buffer.number)
        yield from element.chain(thread, pad, buffer)

    return timed


def _quoted(names: list[str]) -> str:
    return listed(list(dict.fromkeys(names)))
