"""nvstreammux, the legacy one and the new one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar

from socsim.data.documents import Document, Tree
from socsim.data.files import path_from
from socsim.data.inputs import note_input
from socsim.data.units import NS_PER_S, format_time
from socsim.engine.threads import Thread, Waiting
from socsim.plan.costs import Price
from socsim.runtimes.gstreamer.buffers import Buffer, Memory
from socsim.runtimes.gstreamer.caps import Caps
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.nvidia import properties as settings
from socsim.runtimes.gstreamer.elements.nvidia.batcher import Batcher
from socsim.runtimes.gstreamer.elements.nvidia.buffers import Frame, InputBuffer
from socsim.runtimes.gstreamer.elements.nvidia.context import context_of
from socsim.runtimes.gstreamer.elements.nvidia.costs import Scaling, Steps
from socsim.runtimes.gstreamer.elements.nvidia.files.config import read_config
from socsim.runtimes.gstreamer.elements.nvidia.files.muxer import read_muxer
from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import read_tracks
from socsim.runtimes.gstreamer.elements.nvidia.model import frame_bytes
from socsim.runtimes.gstreamer.elements.nvidia.properties import MAX_BATCH, MAX_IN_VIEW, Traffic
from socsim.runtimes.gstreamer.elements.nvidia.scenes import SceneSource
from socsim.runtimes.gstreamer.elements.nvidia.setup import (
    ANY_VIDEO,
    COMPUTE_HW,
    NVMM,
    Setup,
    setup_of,
    size_of,
    varying_task,
)
from socsim.runtimes.gstreamer.flow import BatchedSource, Flow, PoolSize
from socsim.runtimes.gstreamer.pads import Pad, PadTemplate, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import INT_MAX, Choice, Flag, Integer, Property, Real, Time, declare

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

MIN_BUFFERS = 4
_OBJECTS = Real(
    "objects",
    6,
    "The mean number of objects in view, in generated traffic.",
    0,
    MAX_IN_VIEW,
    socsim_only=True,
)
_TRACKS = Property(
    "tracks", "", "A file or a folder of boxes, which replaces the generated traffic.", socsim_only=True
)


class StreamMux(Element):
    """Takes frames from its sources by round robin, and pushes a batch when it is full or at the timeout.

    Each source that has not ended has an equal share of the batch. So a slow or dead source limits all the others to
    one batch per timeout.
    """

    factories: ClassVar[tuple[str, ...]] = ("nvstreammux",)
    pads: ClassVar[tuple[PadTemplate, ...]] = (sink_pad("sink_%u", ANY_VIDEO), src_pad(caps=NVMM))
    properties = declare(
        Integer(
            "batch-size",
            0,
            "The frames in a full batch. By default, the number of its sources.",
            0,
            MAX_BATCH,
        ),
        Time(
            "batched-push-timeout",
            -1,
            "It starts at a batch's first frame. -1 waits for ever.",
            -1,
            INT_MAX,
            unit="us",
        ),
        Integer(
            "width",
            0,
            "The width of its output frames. The new muxer has no size, and scales nothing.",
            0,
            16384,
        ),
        Integer("height", 0, "The height of its output frames.", 0, 16384),
        Integer(
            "buffer-pool-size",
            MIN_BUFFERS,
            "The number of batches that can be in the pipeline at once.",
            1,
            1024,
        ),
        Flag("live-source", False, "A batch takes at most one frame of each source."),
        Choice("compute-hw", "Default", "The engine that scales the frames.", COMPUTE_HW),
        Property("config-file-path", "", "The new muxer's configuration file."),
        _OBJECTS,
        _TRACKS,
    )
    harmless = "gpu-id nvbuf-memory-type enable-padding interpolation-method attach-sys-ts *-eos frame-* async-process"
    unmodelled = "sync-inputs max-latency num-surfaces-per-frame cache-buffer* sort-batch align-*"
    converts = ("width", "height", "framerate", "features")
    own_thread = True

    # The short form sets these.
    given_spec: settings.Muxer | None = None
    scene_sources: Sequence[SceneSource] = ()
    task_name = ""

    def offered(self, pad: Pad) -> Caps:
        width, height = self["width"], self["height"]
        first = self.carried(self.inputs[0].caps).with_fields({"framerate": self.inputs[0].rate_fps})
        size = (width, height) if width and height else size_of(self.inputs[0])
        return (first.with_fields({"width": size[0], "height": size[1]}),)

    def passes_buffers(self) -> bool:
        return False

    def prepare(self, planner: Planner) -> None:
        setup, output = setup_of(self, planner), self.outputs[0]
        self.spec = self.given_spec or self._read_spec(planner)
        spec = self.spec
        self.sources = self.plan_sources(setup, planner)
        self.batch_size = spec.batch_size or len(self.sources)
        self.timeout_ns = spec.timeout_ns
        if spec.new:
            self.timeout_ns = spec.timeout_ns or round(NS_PER_S / spec.overall_min_fps)
            self.batch_size = len(self.sources) if spec.adaptive_batching else self.batch_size
        self.price, scaling = (
            Price(planner.chip, "CPU", "mux", "frame"),
            Scaling(planner.chip, spec.compute_hw),
        )
        size = size_of(output)
        self.scalings = {
            pad: scaling.step(math.prod(size_of(pad)), math.prod(size), frame_bytes(size))
            for pad in self.inputs
            if size_of(pad) != size and not spec.new
        }
        self.task = varying_task(planner, self.task_name or self.name, self.thread, self.price.origin, "mux")
        if setup.driver_task is None:
            origin = Price(planner.chip, "CPU", "driver", "frame", "job").origin
            setup.driver_task = varying_task(planner, "drivers", "drivers", origin, "driver")
            setup.program_bytes += setup.figures.process_bytes
            planner.other_bytes += setup.figures.process_bytes
        # The new muxer has no pool: a batch holds its sources' own buffers.
        count, size_bytes = (
            (1024, 0) if spec.new else (spec.buffer_pool_size, self.batch_size * frame_bytes(size))
        )
        setting = "" if spec.new else self.setting("buffer-pool-size")
        planner.pool(output, PoolSize(count, setting, 2, 16), size_bytes)
        self._add_notes()

    def plan_sources(self, setup: Setup, planner: Planner) -> tuple[BatchedSource, ...]:
        """Return a source for each input. Frames that come from a demuxer keep their original source."""
        sources = []
        for index, pad in enumerate(self.inputs):
            flow = pad.flow
            if len(flow.batched) == 1:
                sources.append(flow.batched[0])
            else:
                sources.append(
                    BatchedSource(
                        len(setup.scene_sources), flow.source, flow.task, flow.period_ns, flow.paced
                    )
                )
                setup.scene_sources.append(
                    self.scene_sources[index] if self.scene_sources else self._scene_source(index, planner)
                )
            planner.batched[pad] = sources[-1].number
        return tuple(sources)

    def flow(self, pad: Pad) -> Flow:
        period_ns = min(each.period_ns for each in self.sources) * self.batch_size // len(self.sources)
        return super().flow(pad)._replace(period_ns=max(period_ns, 1), batched=self.sources)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.context, self.pool = context_of(pipeline), pipeline.pools[self.outputs[0]]
        self.batcher = Batcher(
            self.machine,
            self.spec,
            dict(zip(self.inputs, self.sources, strict=False)),
            self.batch_size,
            self.timeout_ns,
        )
        self.pushed = self.pushed_ns = 0
        self.steps = cache(lambda frames: self.price.step(frame=frames))

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._stream(Thread(self.machine))]

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        """A source with no pool of its own waits here, as it would for a decoder's surfaces."""
        queue = self.batcher.waiting[pad]
        queue.capacity = math.inf if buffer.memories else MIN_BUFFERS
        yield from queue.put(thread, buffer)
        self.batcher.changed.wake(thread.wakeup)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        self.batcher.ended.add(pad)
        self.batcher.changed.wake(thread.wakeup)
        yield from ()

    def finish(self) -> None:
        self.context.run_log.lives.close()
        self.pipeline.records.keep(self.context.run_log)

    def stuck(self) -> str:
        missing = self.batcher.missing() if self.batcher.taken else []
        return f"'{self.name}' waits for '{missing[0].name}'" if missing else ""

    def send(self, thread: Thread, frames: list[Frame], like: Buffer, scalings: Steps = ()) -> Waiting[None]:
        """Push a batch. `like` gives its time stamp and its memories, of which the first is from the muxer's pool."""
        number, self.pushed = self.pushed, self.pushed + 1
        run_log, place = self.context.run_log, like.memories[0]
        run_log.batched_frames, run_log.batch_room = (
            run_log.batched_frames + len(frames),
            run_log.batch_room + self.batch_size,
        )
        yield thread.execute(self.task, number, (self.steps(len(frames)), *scalings))
        batch = InputBuffer(number, frames, self.context.deliver, jobs=len(scalings))
        place.on_release = partial(self._return, batch)
        self.pushed_ns = self.machine.now_ns
        yield from self.push(thread, like._replace(number=number, batch=batch))

    def _stream(self, thread: Thread) -> Waiting[None]:
        while (yield from self.batcher.has_more(thread)):
            memories = [Memory(self.pool, (yield from thread.take(self.pool)))]
            if self.spec.new and self.spec.max_fps_control:
                due_ns = self.pushed_ns + round(NS_PER_S / self.spec.overall_max_fps)
                yield from thread.sleep(due_ns - self.machine.now_ns)
            taken = yield from self.batcher.collect(thread, self.pushed_ns)
            for pad, buffer in taken:
                self.renumber(pad, buffer.number, self.pushed)
            if self.spec.new:
                memories += (memory for _, buffer in taken for memory in buffer.memories)
            newest = max((buffer for _, buffer in taken), key=lambda buffer: buffer.pts_ns)
            like = Buffer(0, *newest[1:3], min(buffer.born_ns for _, buffer in taken), tuple(memories))
            scalings = tuple(self.scalings[pad] for pad, _ in taken if pad in self.scalings)
            yield from self.send(thread, [self._frame(pad, buffer) for pad, buffer in taken], like, scalings)
        yield from self.push_end(thread)

    def _frame(self, pad: Pad, buffer: Buffer) -> Frame:
        if isinstance(buffer.batch, InputBuffer) and len(pad.flow.batched) == 1:
            return replace(buffer.batch.frames[0])
        return self.context.frame(self.batcher.sources[pad].number, buffer)

    def _return(self, batch: InputBuffer, thread: Thread, place: Memory) -> None:
        """The buffer returns to the pool only when the drivers are done with it, so a busy CPU stalls the muxer."""
        done = self.context.run_drivers(thread, batch)
        done.callbacks.append(partial(self._free, place))

    def _free(self, place: Memory, done: Any) -> None:
        cause, _, _ = done.value
        self.pipeline.numbering.assign(cause, self.outputs[0])
        self.pool.put(place.slot, None, self.machine.now_ns, cause)

    def _read_spec(self, planner: Planner) -> settings.Muxer:
        tree: Tree = {}
        if self["config-file-path"] or not (self["width"] and self["height"]):
            self.notes.append(f"'{self.name}' is assumed to be the new muxer: it has a file or no size.")
            path = path_from(planner.folder, self["config-file-path"])
            if self["config-file-path"] and not path.is_file():
                note_input(path)
                self.warnings.append(
                    f"ASSUMED: '{self.name}' has the new muxer's defaults, as its file {self['config-file-path']} "
                    "is not there. Copy it to the workload's folder."
                )
            tree = read_muxer(read_config(path) if path.is_file() else None).tree
        tree |= {key: self[key] for key in ("batch-size", "buffer-pool-size", "live-source") if self[key]}
        if self["batched-push-timeout"] >= 0:
            tree["batched-push-timeout"] = f"{self['batched-push-timeout']}us"
        tree["compute-hw"] = COMPUTE_HW.index(self["compute-hw"])
        return Document(tree, str(self.position)).validate(settings.Muxer, tree)

    def _scene_source(self, index: int, planner: Planner) -> SceneSource:
        flow, traffic = self.inputs[index].flow, Traffic(objects=self["objects"])
        tracks = read_tracks(path_from(planner.folder, self["tracks"])) if self["tracks"] else (None,)
        return SceneSource(
            flow.source, flow.period_ns, size_of(self.outputs[0]), traffic, tracks[index % len(tracks)]
        )

    def _add_notes(self) -> None:
        periods_ns = [each.period_ns for each in self.sources if each.paced]
        is_mixed = (
            periods_ns and max(periods_ns) > 1.02 * min(periods_ns) and self.batch_size >= len(self.sources)
        )
        if is_mixed and (self.timeout_ns is None or self.timeout_ns > 1.02 * min(periods_ns)):
            self.notes.append(
                "The sources' rates differ, and each batch waits for the slowest until the timeout. For every "
                f"source to keep its rate, set batched-push-timeout to {format_time(min(periods_ns))} or less."
            )
        if self.spec.live_source and self.batch_size > len(self.sources) and not self.spec.new:
            self.notes.append(
                "With live-source, a batch for more frames than there are sources is never full."
            )
