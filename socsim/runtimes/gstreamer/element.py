"""What every element is: a declaration, a part of the plan, and one function for a buffer."""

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
    """By itself it passes buffers on.

    Verify makes one, and calls `prepare`. Each run works on a shallow copy, so all that changes is made in `start`.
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
    thread_name = ""  # in place of the usual one, where a program builds the pipeline
    obeys_qos = False  # so `earliest_ns` is kept up to date

    # Set by verify, before `prepare`.
    inflow: Flow  # of all its inputs together; a source has none
    thread: str  # in which it works
    # And after it.
    streams: frozenset[int] = frozenset()  # of the sinks that its buffers reach
    added_task: int | None = None  # for a `time` that it has no task of its own for

    # Planning.

    def prepare(self, planner: Planner) -> None:
        """Add its tasks and pools, and raise VerifyError for what the chip cannot do. Those before it are prepared."""

    def flow(self, pad: Pad) -> Flow:
        """Of an output. An element that holds buffers for a time adds that with `Flow.delayed`."""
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
        """What comes out lies in the memory that came in. It may be asked before `prepare`."""
        return True

    def offer_pool(self, pad: Pad) -> PoolSize | None:
        """For the element before this input to fill. It is asked before `prepare`."""
        return None

    def pool_size(self, key: str, pad: Pad | None = None, memory: str = "") -> PoolSize:
        """From a property of its own, or of a pad. Tune turns it within the property's range."""
        declared = {each.name: each for each in pad.template.properties} if pad else self.all_properties()
        count = declared[key]
        assert isinstance(count, Integer)
        setting = self.setting(f"{pad.name}::{key}" if pad else key)
        return PoolSize((pad or self)[key], setting, count.low, count.high, memory)

    def choices(self, key: str, chip: Chip) -> Sequence[Any]:
        """The values of a property that do the same job on this chip, for tune and the advice."""
        return self.all_properties()[key].tune

    def knobs(self) -> Iterable[Knob]:
        """Those beside its pools and its `choices`."""
        return ()

    def setting(self, key: str) -> str:
        return f"elements.{self.name}.{key}"

    # Running.

    def start(self, pipeline: Pipeline) -> None:
        self.pipeline, self.machine = pipeline, pipeline.machine
        self.clock = pipeline.clocks[self.inflow.clock if self.inputs else 0]
        self.earliest_ns = -1  # by a sink's last QoS event, earlier time stamps are too late
        self._open_inputs = len(self.inputs)

    def threads(self) -> Iterable[Waiting[None]]:
        """Those that it has of its own."""
        return ()

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        """Take a buffer, in the thread that pushes it."""
        return self.push(thread, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        """Take the end of an input's stream."""
        self._open_inputs -= 1
        if not self._open_inputs:
            yield from self.push_end(thread)

    def on_qos(self, pts_ns: int, late_ns: int) -> None:
        self.earliest_ns = pts_ns + late_ns

    def finish(self) -> None:
        """The clock has stopped."""

    def stuck(self) -> str:
        """In a deadlock: what it waits for, if that helps to explain it."""
        return ""

    def push(self, thread: Thread, buffer: Buffer, pad: Pad | None = None) -> Waiting[None]:
        """Through an output: by default the first. It returns when the elements after it are done with the call."""
        peer = (pad or self.outputs[0]).peer
        call: Any = self.pipeline.chains[peer](thread, peer, buffer)
        yield call  # see `pipeline.trampoline`

    def push_end(self, thread: Thread, pad: Pad | None = None) -> Waiting[None]:
        """Through one output: by default through all."""
        for each in [pad] if pad else self.outputs:
            call: Any = self.pipeline.elements[each.peer.element].end(thread, each.peer)
            yield call

    def new_buffer(self, thread: Thread, pad: Pad, like: Buffer) -> Waiting[Buffer]:
        """With the stamps and the meta of another. If the pad has a pool, it waits for one of that."""
        if (pool := self.pipeline.pools.get(pad)) is None:
            return like._replace(memories=(), pixels=None)
        slot = yield from thread.take(pool)
        return like._replace(memories=(Memory(pool, slot),), pixels=None)

    def renumber(self, pad: Pad, number: int, output_number: int, output: Pad | None = None) -> None:
        """An element that numbers its output anew calls this for each input buffer that goes into an output buffer."""
        self.pipeline.numbering.add(pad, number, output or self.outputs[0], output_number)

    def drop(self, thread: Thread, buffer: Buffer) -> None:
        """A frame that the sinks after it should have got. One that is left out on purpose is only released."""
        buffer.release(thread)
        if buffer.batch:
            self.pipeline.lose(self, [frame.source for frame in buffer.batch.frames])
        else:
            self.count_loss()

    def count_loss(self) -> None:
        self.pipeline.lose(self)

    def painted(self, buffer: Buffer, pixels: Pixels, pad: Pad | None = None) -> Buffer:
        """The buffer with these pixels, which the run's result then holds under the element's or the pad's name."""
        if buffer.number < self.machine.pixel_frames:
            key = GRAPH, str(pad) if pad and self.outputs[1:] else self.name
            shown = not (self.inputs and self.outputs)
            contents = self.machine.trace.contents.setdefault(key, Contents(pixels.shape, shown))
            self.machine.reserve_pixels(pixels.shape.size_bytes)
            contents.frames[buffer.number] = [pixels.value]
        return buffer._replace(pixels=pixels)
