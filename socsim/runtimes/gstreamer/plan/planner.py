"""What an element prepares itself with: the chip's prices, and the plan's tasks, pools and streams."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from socsim.errors import VerifyError, located
from socsim.hardware.loading import Chip
from socsim.kernels.declaration import Call, Kernel
from socsim.plan.capacities import Screen, Sensor
from socsim.plan.costs import Price, Priced, joined, price_measured, price_work, timing_on, work_on
from socsim.plan.model import Pace, Step, Stream, Task
from socsim.plan.refusals import Refusal
from socsim.runtimes.gstreamer.flow import GRAPH, BatchedSource, PoolPlan, PoolSize, StreamEnd
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.soc import GStreamer

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.element import Element

_MAX_THREADS = 16  # for one frame


class Planner:
    def __init__(self, chip: Chip, folder: Path, elements: Mapping[str, Element]) -> None:
        self.chip, self.soc, self.folder, self.elements = chip, chip.soc, folder, elements
        self.cpu_target = self.soc.target_name(chip.section(GStreamer).cpu)
        self.cpu = self.soc.targets[self.cpu_target].engine
        self.tasks: list[Task] = []
        self.streams: list[Stream] = []
        self.ends: list[StreamEnd] = []
        self.batched: dict[Pad, int] = {}  # by a muxer's input, the number of its BatchedSource
        self.shared: dict[type, Any] = {}  # what the elements of one family have in common, by its class
        self.pools: dict[Pad, PoolPlan] = {}
        self.timed: set[str] = set()  # the elements whose `time` has been used
        self.read_mb_s = self.write_mb_s = 0.0  # that cameras and displays move all the time
        self.refusals: list[Refusal] = []
        self.instances: list[tuple[Kernel, str, int]] = []  # of OpenVX nodes: kernel, target and channels
        self.sensors: list[Sensor] = []  # on the chip's own camera ports
        self.screens: list[Screen] = []  # each on a pipe of its display controller
        self.other_bytes = 0  # of memory outside the pools

    def task(
        self,
        element: Element,
        priced: Priced,
        target: str = "",
        *,
        part: str = "",
        thread: str = "",
        pace: Pace | None = None,
    ) -> int:
        """Work that the element's thread does, or waits for on one of the SoC's targets.

        The element's measured `time` replaces the price, but for that of a named `part` of its work.
        """
        thread = thread or element.thread
        if element["time"] and not part:
            self.timed.add(element.name)
            read_bytes = sum(step.read_bytes for step in priced.steps)
            write_bytes = sum(step.write_bytes for step in priced.steps)
            with located(element.given["time"]):
                on = target if target in self.soc.targets else self.cpu_target
                priced = price_measured(
                    self.soc, on, timing_on(self.chip, element["time"]), read_bytes, write_bytes
                )
        name = f"{element.name}.{part}" if part else element.name
        self.tasks.append(
            Task(
                GRAPH,
                name,
                target or thread,
                priced.steps,
                priced.durations_ns,
                pace,
                role="sleep" if pace else "node",
                origin=priced.origin,
                cost_key=priced.cost_key,
                network=priced.network,
                thread=thread if target else "",
            )
        )
        return len(self.tasks) - 1

    def on_cpu(self, name: str, read_bytes: int = 0, write_bytes: int = 0, **units: float) -> Priced:
        """By one entry of the CPU's price list, such as `gst.convert`."""
        price = Price(self.chip, self.cpu, name, *units)
        return Priced(joined([price.step(read_bytes, write_bytes, **units)]), None, price.origin, name)

    def on_target(self, target: str, kernel: Kernel, call: Call, copies: int = 1) -> Priced:
        """As an OpenVX node is priced."""
        kernel, passes = work_on(self.soc, target, kernel, call)
        return price_work(self.chip, target, kernel, passes * copies)

    def on_cores(self, priced: Priced, threads: int) -> Priced:
        """Work of the CPU, shared evenly among that many cores. 0 is all."""
        cores, whole = self.soc.engines[self.cpu].cores, priced.steps[0]
        threads = min(threads or cores, cores, _MAX_THREADS)
        amounts = (
            max(whole.duration_ns // threads, 1),
            whole.read_bytes // threads,
            whole.write_bytes // threads,
        )
        return priced._replace(
            steps=tuple(Step(whole.engine, *amounts, index > 0) for index in range(threads))
        )

    def sleeping(self, time_ns: int) -> Priced:
        """It holds the thread, and no core."""
        return Priced((Step(None, max(time_ns, 1)),), None, "given")

    def pool(self, pad: Pad, size: PoolSize, buffer_bytes: int | None = None) -> None:
        """The element's `new_buffer` for this pad then waits for one of a fixed number."""
        if size.buffers < 1:
            raise VerifyError(f"the pool of {pad} has no buffers", "Give it at least one")
        alone = len(self.elements[pad.element].outputs) == 1 and not pad.template.is_sink
        size_bytes = pad.shape.size_bytes if buffer_bytes is None else buffer_bytes
        self.pools[pad] = PoolPlan(pad.element if alone else str(pad), size, size_bytes)

    def offered_pool(self, pad: Pad) -> PoolSize | None:
        """The allocation query: the pool that the first element after this output offers for its buffers."""
        while True:
            element = self.elements[pad.peer.element]
            if offer := element.offer_pool(pad.peer):
                return offer
            if not element.passes_buffers() or len(element.outputs) != 1:
                return None
            pad = element.outputs[0]

    def use_offered_pool(self, pad: Pad) -> None:
        """Most of GStreamer's own elements write straight into such a pool."""
        if offer := self.offered_pool(pad):
            self.pool(pad, offer)

    def stream(self, element: Element, paced: bool, source: BatchedSource | None = None) -> int:
        """The pictures that a sink gets: all of them, or those of one source."""
        flow = element.inflow
        name, task, period_ns = source[1:4] if source else (flow.source, flow.task, flow.period_ns)
        self.streams.append(Stream(GRAPH, name, period_ns if paced else 0, task))
        self.ends.append(StreamEnd(element.name, period_ns, source.number if source else None))
        return len(self.streams) - 1


def in_turn(parts: Sequence[Priced]) -> Priced:
    """Several prices as that of one task."""
    origins = [part.origin for part in parts]
    steps = joined([step for part in parts for step in part.steps])
    return Priced(steps, None, "assumed" if "assumed" in origins else origins[0], parts[0].cost_key)
