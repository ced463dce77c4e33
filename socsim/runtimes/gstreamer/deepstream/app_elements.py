"""Elements for the work that deepstream-app does in its own code, and for the short form's scripts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from socsim.engine.threads import Signal, Thread, Waiting
from socsim.plan.costs import Priced
from socsim.plan.model import Step
from socsim.runtimes.gstreamer.bases.source import Source
from socsim.runtimes.gstreamer.bases.transform import Transform
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.deepstream.parts import ScriptedFrame
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.queue import BufferQueue
from socsim.runtimes.gstreamer.elements.nvidia.buffers import Box, Frame, float32_size
from socsim.runtimes.gstreamer.elements.nvidia.drawing import JetsonDisplay
from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import UNTRACKED_ID
from socsim.runtimes.gstreamer.elements.nvidia.muxer import StreamMux
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup, varying_task
from socsim.runtimes.gstreamer.flow import BatchedSource, Flow
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.pipeline import Pipeline
from socsim.runtimes.gstreamer.plan.planner import Planner

_POLL_NS = 1_000_000


class Join(Element):
    """Holds each batch of its first input until every secondary has released it. It polls each millisecond."""

    pads = (sink_pad("sink_%u"), src_pad())
    own_thread = True

    def flow(self, pad: Pad) -> Flow:
        return self.inputs[0].flow._replace(thread=self.thread)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.held, self.released = BufferQueue(self, "", 1, (0, 0, 0)), Signal(self.machine.env)
        self.branches_done = Counter[int]()  # by batch

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._stream(Thread(self.machine))]

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if pad is self.inputs[0]:
            yield from self.held.offer(thread, buffer)
            return
        buffer.release(thread)
        self.branches_done[buffer.number] += 1
        if self.branches_done[buffer.number] == len(self.inputs) - 1:
            self.released.wake(thread.wakeup)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        if pad is self.inputs[0]:
            self.held.close(thread)
        yield from ()

    def _stream(self, thread: Thread) -> Waiting[None]:
        while buffer := (yield from self.held.next(thread)):
            since_ns = self.machine.now_ns
            while self.branches_done[buffer.number] < len(self.inputs) - 1:
                yield from thread.wait(self.released.event())
            del self.branches_done[buffer.number]
            yield from thread.sleep((since_ns - self.machine.now_ns) % _POLL_NS)
            yield from self.push(thread, buffer)
        yield from self.push_end(thread)


class AppWork(Transform):
    """The application's own work on each buffer."""

    in_place = True
    time_ns: int

    def prepare(self, planner: Planner) -> None:
        self.task = planner.task(self, Priced((Step(planner.cpu, self.time_ns),), None, "given"))


class Canvas(JetsonDisplay):
    """The GPU draws each picture, without waiting for a vertical sync."""

    @property
    def has_screen(self) -> bool:
        return False


class Script(Source):
    """Produces an empty buffer in each period. The muxer fills it with the frames that the script lists."""

    buffers: Mapping[int, Sequence[ScriptedFrame]]

    def prepare(self, planner: Planner) -> None:
        self.task = varying_task(planner, "decode", "NVDEC", "documented")

    def flow(self, pad: Pad) -> Flow:
        return super().flow(pad)._replace(paced=True)

    def count(self, frames: int, fastest_period_ns: int) -> int:
        return frames

    def _stream(self, thread: Thread) -> Waiting[None]:
        for number in range(self.frames):
            due_ns = self.outputs[0].stamp_ns(number)
            yield from thread.sleep(due_ns - self.machine.now_ns, self.reason)
            yield from self.push(
                thread, self.stamped(number, due_ns)._replace(meta=self.buffers.get(number, ()))
            )
        yield from self.push_end(thread)


class ScriptedMux(StreamMux):
    """Forms the batches that a script lists. A batch that is not listed has one empty frame of source 0."""

    def plan_sources(self, setup: Setup, planner: Planner) -> tuple[BatchedSource, ...]:
        setup.scene_sources += self.scene_sources
        return tuple(
            BatchedSource(number, each.name, self.inflow.task, self.inflow.period_ns, True)
            for number, each in enumerate(self.scene_sources)
        )

    def threads(self) -> Iterable[Waiting[None]]:
        return ()

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        like = yield from self.new_buffer(thread, self.outputs[0], buffer)
        frames = [_scripted(each, buffer.born_ns, self.context.setup.scene_gie or 1) for each in buffer.meta]
        yield from self.send(thread, frames or [Frame(0, buffer.number, buffer.born_ns, (), False)], like)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        return self.push_end(thread)


def _scripted(frame: ScriptedFrame, born_ns: int, primary_id: int) -> Frame:
    boxes = [
        Box(
            id := None if each.id == UNTRACKED_ID else each.id,
            id,
            each.class_id,
            primary_id if each.gie is None else each.gie,
            each.left,
            each.top,
            *float32_size(each.w, each.h),
            each.name,
            each.result,
        )
        for each in frame.objects
    ]
    return Frame(frame.source, frame.frame, born_ns, boxes, frame.last)
