"""The planner: elements use it to look up prices, and to add tasks, pools and streams to the plan."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from socsim.errors import VerifyError, located
from socsim.hardware.loading import Chip
from socsim.hardware.origins import least_sure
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
        self.shared: dict[type, Any] = {}  # the shared plan of one vendor's elements, by its class
        self.pools: dict[Pad, PoolPlan] = {}
        self.timed: set[str] = set()  # the elements whose `time` has been used
        self.read_mb_s = self.write_mb_s = 0.0  # the constant DDR traffic of cameras and displays
        self.refusals: list[Refusal] = []
        self.instances: list[tuple[Kernel, str, int]] = []  # of OpenVX nodes: kernel, target and channels
        self.sensors: list[Sensor] = []  # on the chip's own camera ports
        self.screens: list[Screen] = []  # each on a pipe of its display controller
        self.other_bytes = 0  # memory outside the pools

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
        """Add work that the element's thread does, or waits for on one of the SoC's targets.

        The element's measured `time` replaces the price, except for a named `part` of its work.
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
        """Price work by one entry of the CPU's price list, such as `gst.convert`."""
        price = Price(self.chip, self.cpu, name, *units)
        return Priced(joined([price.step(read_bytes, write_bytes, **units)]), None, price.origin, name)

    def on_target(self, target: str, kernel: Kernel, call: Call, copies: int = 1) -> Priced:
        """Price a kernel in the same way as an OpenVX node."""
        kernel, passes = work_on(self.soc, target, kernel, call)
        return price_work(self.chip, target, kernel, passes * copies)

    def on_cores(self, priced: Priced, threads: int) -> Priced:
        """Split CPU work evenly among this many cores. 0 means all cores."""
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
        """Price a sleep, which blocks the thread but uses no core."""
        return Priced((Step(None, max(time_ns, 1)),), None, "given")

    def pool(self, pad: Pad, size: PoolSize, buffer_bytes: int | None = None) -> None:
        """Give the pad a fixed pool. The element's `new_buffer` for this pad then waits for a free buffer."""
        if size.buffers < 1:
            raise VerifyError(f"the pool of {pad} has no buffers", "Give it at least one")
        alone = len(self.elements[pad.element].outputs) == 1 and not pad.template.is_sink
        size_bytes = pad.shape.size_bytes if buffer_bytes is None else buffer_bytes
        self.pools[pad] = PoolPlan(pad.element if alone else str(pad), size, size_bytes)

    def offered_pool(self, pad: Pad) -> PoolSize | None:
        """Answer the allocation query: return the pool that the nearest downstream element offers, if any."""
        while True:
            element = self.elements[pad.peer.element]
            if offer := element.offer_pool(pad.peer):
                return offer
            if not element.passes_buffers() or len(element.outputs) != 1:
                return None
            pad = element.outputs[0]

    def use_offered_pool(self, pad: Pad) -> None:
        """Use the pool that a downstream element offers, as most of GStreamer's own elements do."""
        if offer := self.offered_pool(pad):
            self.pool(pad, offer)

    def stream(self, element: Element, paced: bool, source: BatchedSource | None = None) -> int:
        """Add a stream for the pictures that a sink gets: all of them, or those of one source."""
        flow = element.inflow
        name, task, period_ns = source[1:4] if source else (flow.source, flow.task, flow.period_ns)
        self.streams.append(Stream(GRAPH, name, period_ns if paced else 0, task))
        self.ends.append(StreamEnd(element.name, period_ns, source.number if source else None))
        return len(self.streams) - 1


def in_turn(parts: Sequence[Priced]) -> Priced:
    """Combine several prices into that of one task, which does the parts in order."""
    steps = joined([step for part in parts for step in part.steps])
    return Priced(steps, None, least_sure(part.origin for part in parts), parts[0].cost_key)
