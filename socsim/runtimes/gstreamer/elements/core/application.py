"""appsink, appsrc, and the application's thread between them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from socsim.data.files import path_from
from socsim.engine.threads import Thread, Waiting
from socsim.errors import located
from socsim.hardware.loading import Chip
from socsim.plan.costs import Priced
from socsim.plan.placement import choose_target
from socsim.runtimes.gstreamer.bases.aggregator import oldest
from socsim.runtimes.gstreamer.bases.sink import Sink
from socsim.runtimes.gstreamer.bases.source import CAPS, Source
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import ANY, Caps, Structure, intersect
from socsim.runtimes.gstreamer.elements.core.queue import LEAKS, BufferQueue
from socsim.runtimes.gstreamer.elements.core.sources import IS_LIVE
from socsim.runtimes.gstreamer.flow import Flow
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.plan.inference import Inference, network_targets
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import (
    UINT64_MAX,
    CapsProperty,
    Choice,
    Flag,
    Integer,
    Names,
    Property,
    Time,
    declare,
)

if TYPE_CHECKING:
    from collections.abc import Mapping

    from socsim.runtimes.gstreamer.pipeline import Pipeline


class AppSink(Sink):
    """Keeps buffers for the application's thread. Its `time` is that thread's work on each buffer.

    If an appsrc takes from it, the frame continues there, and this sink is not an end of the pipeline.
    """

    factories = ("appsink",)
    properties = declare(
        CapsProperty("caps", ANY, "The caps that it accepts."),
        Integer("max-buffers", 0, "It is full with this many buffers. 0 is no limit."),
        Flag("drop", False, "When it is full it drops its oldest buffer, and does not wait."),
    )
    harmless = "emit-signals wait-on-eos buffer-list"

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return self["caps"]

    def passes_buffers(self) -> bool:
        """An appsrc pushes new buffers, not those that the application pulled."""
        return False

    def prepare(self, planner: Planner) -> None:
        thread = f"{self.outputs[0].peer.element if self.outputs else self.name}:app"
        self.task = planner.task(self, self.cost(planner), thread=thread)
        if not self.outputs:
            self.add_stream(planner)
            if not self["time"]:
                self.warnings.append(_no_time(self.name, self.setting("time")))

    def flow(self, pad: Pad) -> Flow:
        return self.inflow._replace(paced=self.inflow.paced or self["sync"], clock=self.inflow.clock + 1)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.samples = BufferQueue(
            self, self.name, 1, (self["max-buffers"], 0, 0), "downstream" if self["drop"] else "no"
        )

    def threads(self) -> Iterable[Waiting[None]]:
        return [] if self.outputs else [self._consume(Thread(self.machine))]

    def render(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        return self.samples.offer(thread, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        yield from super().end(thread, pad)
        self.samples.close(thread)

    def pull(self, thread: Thread) -> Waiting[Buffer | None]:
        if buffer := (yield from self.samples.next(thread)):
            yield thread.execute(self.task, buffer.number)
        return buffer

    def _consume(self, thread: Thread) -> Waiting[None]:
        while buffer := (yield from self.pull(thread)):
            self.deliver(thread, buffer)
            buffer.release(thread)


class AppSrc(Source):
    """Pushes what the application's thread produces. Its `time` is that thread's work on each buffer.

    The thread first pulls one buffer from each appsink in `from`. The elements after the appsrc form a separate
    pipeline. Without an appsink it is a plain source.
    """

    factories = ("appsrc",)
    properties = declare(
        Names(
            "from",
            None,
            "The appsinks that it takes from: by default the only one, or those whose names end in its number.",
            socsim_only=True,
        ),
        Property(
            "model",
            "",
            "A network that the thread runs for each buffer, in addition to its `time`.",
            socsim_only=True,
        ),
        Property(
            "target",
            "",
            "The target of that network. By default, where the SoC runs networks.",
            socsim_only=True,
        ),
        CapsProperty("caps", ANY, CAPS),
        IS_LIVE,
        Flag("do-timestamp", False, "Stamp each buffer with the time at which it is pushed."),
        Flag(
            "block",
            False,
            "The application waits while its queue is full. Otherwise the queue grows without limit.",
        ),
        Integer("max-bytes", 200_000, "It is full with this many bytes. 0 is no limit.", high=UINT64_MAX),
        Integer("max-buffers", 0, "It is full with this many buffers. 0 is no limit.", high=UINT64_MAX),
        Time(
            "max-time", 0, "It is full when its buffers span this much time. 0 is no limit.", high=UINT64_MAX
        ),
        Choice("leaky-type", "none", "What it drops when it is full.", ("none", *LEAKS[1:])),
    )
    harmless = "format stream-type size duration emit-signals min-percent handle-segment-change"
    unmodelled = "min-latency max-latency"

    @property
    def live(self) -> bool:
        return bool(self["is-live"])

    @property
    def knows_its_caps(self) -> bool:  # type: ignore[override]
        return bool(self.inputs)

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return ANY

    def offered(self, pad: Pad) -> Caps:
        if not self.inputs:
            return super().offered(pad)
        # The application pushes one frame for each that it pulls, whatever the caps say.
        return intersect(self["caps"], ANY)

    def preferred(self, pad: Pad) -> Structure:
        pictures = [each.caps for each in self.inputs if each.shape.kind == "image"] or [
            each.caps for each in self.inputs
        ]
        if not pictures:
            return super().preferred(pad)
        return Structure(
            pictures[0].media,
            {
                key: pictures[0][key]
                for key in ("format", "width", "height", "framerate")
                if key in pictures[0].fields
            },
        )

    def cost(self, planner: Planner) -> Priced:
        return planner.on_cpu(
            "gst.copy", sum(each.shape.size_bytes for each in self.inputs), self.outputs[0].shape.size_bytes
        )

    def prepare(self, planner: Planner) -> None:
        if not self.inputs:
            super().prepare(planner)
            return
        self.task = planner.task(self, self.cost(planner), thread=f"{self.name}:app")
        self.network_tasks = self._plan_network(planner) if self["model"] else ()
        if not self["time"]:
            self.warnings.append(_no_time(self.name, self.setting("time")))

    def choices(self, key: str, chip: Chip) -> Sequence[Any]:
        if key != "target" or not self["model"]:
            return super().choices(key, chip)
        return network_targets(chip)

    def _plan_network(self, planner: Planner) -> tuple[int, ...]:
        with located(self.given["model"]):
            sizes = [
                (each.caps["width"], each.caps["height"])
                for each in self.inputs
                if each.shape.kind == "tensor"
            ]
            inference = Inference.of(path_from(self.folder, self["model"]), next(iter(sizes), None))
        with located(self.given.get("target", self.position)):
            self.values["target"] = choose_target(planner.soc, inference.kernel, self["target"])
        return inference.plan(planner, self, self["target"], thread=f"{self.name}:app", part="network")

    def flow(self, pad: Pad) -> Flow:
        if not self.inputs:
            return super().flow(pad)
        flow = self.inflow
        return Flow(
            self.thread, flow.source, flow.task, flow.period_ns, flow.paced, None, flow.clock, self.live
        )

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        leak = self["leaky-type"].replace("none", "no")
        max_size = (
            (self["max-buffers"], self["max-bytes"], self["max-time"])
            if self["block"] or leak != "no"
            else (0, 0, 0)
        )
        self.made = BufferQueue(self, self.name, self.outputs[0].shape.size_bytes, max_size, leak)

    def threads(self) -> Iterable[Waiting[None]]:
        if not self.inputs:
            return super().threads()
        return [self._application(Thread(self.machine)), self._hand_on(Thread(self.machine))]

    def work(self, thread: Thread, samples: Sequence[Buffer]) -> Waiting[Buffer]:
        """Return the buffer that the application produces from one buffer of each appsink."""
        output = oldest(samples)._replace(memories=(), pixels=None)
        for pad, sample in zip(self.inputs, samples, strict=True):
            self.renumber(pad, sample.number, output.number)
        for task in (*self.network_tasks, self.task):
            yield thread.execute(task, output.number)
        pictures = (each.pixels for each in samples if each.pixels and each.pixels.shape.kind == "image")
        if pixels := next(pictures, None):
            return self.painted(output, pixels.as_image(self.outputs[0].shape))
        return output

    def _application(self, thread: Thread) -> Waiting[None]:
        sinks = [
            each
            for pad in self.inputs
            if isinstance(each := self.pipeline.elements[pad.peer.element], AppSink)
        ]
        while not self.made.ended:
            samples = []
            for sink in sinks:
                if sample := (yield from sink.pull(thread)):
                    samples.append(sample)
            output = (yield from self.work(thread, samples)) if len(samples) == len(sinks) else None
            for sample in samples:
                sample.release(thread)
            if output and self["do-timestamp"] and (self.clock.live or not self.clock.awaited):
                output = output._replace(pts_ns=self.clock.running_ns)
            if output:
                yield from self.made.offer(thread, output)
            elif not samples:
                self.made.close(thread)

    def _hand_on(self, thread: Thread) -> Waiting[None]:
        while buffer := (yield from self.made.next(thread)):
            yield from self.push(thread, buffer)
        yield from self.push_end(thread)


def _no_time(name: str, setting: str) -> str:
    return f"NOT MODELLED: the application's own work at '{name}'. Give its time, as in {setting}=5ms."
