"""The base of all elements: a declaration, a part of the plan, and a chain function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from socsim.engine.threads import Thread, Waiting
from socsim.engine.trace import Contents
from socsim.hardware.loading import Chip
from socsim.runtimes.gstreamer.buffers import Buffer, Memory, Pixels
from socsim.runtimes.gstreamer.declaration import Declared
from socsim.runtimes.gstreamer.flow import GRAPH, Flow, PoolSize
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Flag, Integer, Measured, declare
from socsim.runtimes.tuning import Knob

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

Chain = Callable[[Thread, Pad, Buffer], Waiting[None]]


class Element(Declared):
    """The base class passes buffers on unchanged.

    Verification creates the element and calls `prepare`. Each run works on a shallow copy, so `start` must create all
    state that changes during a run.
    """

    properties = declare(
        Measured(
            "time", None, "Its measured time for one buffer, in place of socsim's price.", socsim_only=True
        ),
        Flag(
            "queue-before", False, "Put a queue of two buffers before each of its inputs.", socsim_only=True
        ),
    )

    own_thread = False  # it pushes from a thread of its own
    thread_name = ""  # replaces the default name if the pipeline is built in code
    interleaves_inputs = False  # each input's buffers go on one by one, and are not combined
    obeys_qos = False  # if True, sinks keep its `earliest_ns` up to date

    # Set by verify, before `prepare`.
    inflow: Flow  # all its inputs merged; a source has none
    thread: str  # the thread that it runs in
    # Set by verify, after `prepare`.
    streams: frozenset[int] = frozenset()  # the streams of the sinks that its buffers reach
    added_task: int | None = None  # the task for its `time`, if it has no task of its own

    # Planning.

    def prepare(self, planner: Planner) -> None:
        """Add its tasks and pools, and raise VerifyError for what the SoC cannot do. Upstream elements are prepared."""

    def flow(self, pad: Pad) -> Flow:
        """Describe an output's buffers. An element that holds buffers for a time adds that with `Flow.delayed`."""
        flow = self.inflow._replace(thread=self.thread)
        if self.main_input and pad.rate_fps != self.main_input.rate_fps:
            flow = flow._replace(source=self.name, period_ns=pad.period_ns, batched=())
        return flow if self.passes_buffers() else flow._replace(pool=None)

    def source_of(self, pad: Pad) -> Pad:
        """Return the input whose buffers go to this output."""
        return self.main_input or self.inputs[0]

    def pad_of(self, task: int) -> Pad:
        """Return the pad whose buffer numbers the executions of one of its tasks carry."""
        return self.outputs[0] if self.outputs and task != self.added_task else self.inputs[0]

    def passes_buffers(self) -> bool:
        """Return True if output buffers use the input's memory. This may be called before `prepare`."""
        return True

    def offer_pool(self, pad: Pad) -> PoolSize | None:
        """Return the pool that it offers to the upstream element, if any. This is called before `prepare`."""
        return None

    def pool_size(self, key: str, pad: Pad | None = None, memory: str = "") -> PoolSize:
        """Return a pool size from one of its properties or a pad's. Tune varies it within the property's range."""
        declared = {each.name: each for each in pad.template.properties} if pad else self.all_properties()
        count = declared[key]
        assert isinstance(count, Integer)
        setting = self.setting(f"{pad.name}::{key}" if pad else key)
        return PoolSize((pad or self)[key], setting, count.low, count.high, memory)

    def choices(self, key: str, chip: Chip) -> Sequence[Any]:
        """Return the values of a property that do the same job on this SoC, for tune and the advice to try."""
        return self.all_properties()[key].tune

    def knobs(self) -> Iterable[Knob]:
        """Return its knobs, other than its pools and its `choices`."""
        return ()

    def setting(self, key: str) -> str:
        return f"elements.{self.name}.{key}"

    # Running.

    def start(self, pipeline: Pipeline) -> None:
        self.pipeline, self.machine = pipeline, pipeline.machine
        self.clock = pipeline.clocks[self.inflow.clock if self.inputs else 0]
        self.earliest_ns = -1  # from a sink's last QoS event: earlier time stamps are too late
        self._open_inputs = len(self.inputs)

    def threads(self) -> Iterable[Waiting[None]]:
        """Return the bodies of its own threads."""
        return ()

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        """Process a buffer, in the thread that pushes it."""
        return self.push(thread, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        """Process the end of an input's stream (EOS)."""
        self._open_inputs -= 1
        if not self._open_inputs:
            yield from self.push_end(thread)

    def on_qos(self, pts_ns: int, late_ns: int) -> None:
        self.earliest_ns = pts_ns + late_ns

    def finish(self) -> None:
        """Called when the simulation has ended."""

    def stuck(self) -> str:
        """In a deadlock, say what it waits for, if that helps to explain the deadlock."""
        return ""

    def push(self, thread: Thread, buffer: Buffer, pad: Pad | None = None) -> Waiting[None]:
        """Push a buffer through an output, by default the first. Return when the downstream chain function returns."""
        peer = (pad or self.outputs[0]).peer
        call: Any = self.pipeline.chains[peer](thread, peer, buffer)
        yield call  # see `pipeline.trampoline`

    def push_end(self, thread: Thread, pad: Pad | None = None) -> Waiting[None]:
        """Send EOS through one output, or by default through all."""
        for each in [pad] if pad else self.outputs:
            call: Any = self.pipeline.elements[each.peer.element].end(thread, each.peer)
            yield call

    def new_buffer(self, thread: Thread, pad: Pad, like: Buffer) -> Waiting[Buffer]:
        """Return a buffer with the time stamps and metadata of `like`. If the pad has a pool, wait for its memory."""
        if (pool := self.pipeline.pools.get(pad)) is None:
            return like._replace(memories=(), pixels=None)
        slot = yield from thread.take(pool)
        return like._replace(memories=(Memory(pool, slot),), pixels=None)

    def renumber(self, pad: Pad, number: int, output_number: int, output: Pad | None = None) -> None:
        """Record that an input buffer goes into an output buffer, in an element that gives its output new numbers."""
        self.pipeline.numbering.add(pad, number, output or self.outputs[0], output_number)

    def drop(self, thread: Thread, buffer: Buffer) -> None:
        """Drop a frame that the sinks should have received. A frame that is skipped on purpose is only released."""
        buffer.release(thread)
        if buffer.batch:
            self.pipeline.lose(self, [frame.source for frame in buffer.batch.frames])
        else:
            self.count_loss()

    def count_loss(self) -> None:
        self.pipeline.lose(self)

    def painted(self, buffer: Buffer, pixels: Pixels, pad: Pad | None = None) -> Buffer:
        """Return the buffer with these pixels, and store them in the result under the element's or the pad's name."""
        if buffer.number < self.machine.pixel_frames:
            key = GRAPH, str(pad) if pad and self.outputs[1:] else self.name
            shown = not (self.inputs and self.outputs)
            contents = self.machine.trace.contents.setdefault(key, Contents(pixels.shape, shown))
            self.machine.reserve_pixels(pixels.shape.size_bytes)
            contents.frames[buffer.number] = [pixels.value]
        return buffer._replace(pixels=pixels)
