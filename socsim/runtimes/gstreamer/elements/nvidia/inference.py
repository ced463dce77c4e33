"""nvinfer: its three threads, its two queues, its pools, and its CUDA streams."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from simpy import Event

from socsim.engine import pools
from socsim.engine.queues import Queue
from socsim.engine.threads import Thread, Waiting, by_clock
from socsim.engine.trace import INPUT, NO_ROW
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.nvidia.buffers import Box, InputBuffer, ObjectRecord, Visit, batch_of
from socsim.runtimes.gstreamer.elements.nvidia.context import Context
from socsim.runtimes.gstreamer.elements.nvidia.costs import InferenceCosts
from socsim.runtimes.gstreamer.elements.nvidia.history import Entry
from socsim.runtimes.gstreamer.elements.nvidia.model import CONVERSION_BUFFERS, GiePlan
from socsim.runtimes.gstreamer.flow import GRAPH

_OUTPUT_SETS_ADDED = 6
_MAX_MEMORY_SHARE = 0.99
_JOBS_OF_A_BATCH = 4  # scaling, normalisation, the network and the copy


class Batch:
    """Up to `batch-size` images for one run of the network. A batch with no images only carries cached labels."""

    # Set as it goes through the threads.
    output_set: pools.Buffer
    scaled: Event
    normalised: Event
    consumed: Event  # the network has read the input tensor
    copied: Event

    def __init__(self, number: int, conversion: pools.Buffer) -> None:
        self.number, self.conversion = number, conversion  # the number is that of its input buffer
        self.images = 0
        self.source_pixels = 0.0
        self.crops: list[tuple[ObjectRecord, Entry | None]] = []
        self.skipped: list[tuple[ObjectRecord, Entry]] = []


class Instance:
    """A running nvinfer. A subclass builds batches from each input buffer, and takes in their results.

    As in nvinfer, a buffer in a queue is a marker: the output thread pushes it when it gets there.
    """

    def __init__(self, element: Element, context: Context, gie: GiePlan) -> None:
        self.element, self.context, self.gie, self.name = element, context, gie, gie.name
        self.machine = machine = element.machine
        self.env, self.release, self.figures = machine.env, context.setup.release, context.setup.figures
        self.costs = InferenceCosts(context.setup.chip, gie)
        self.input_queue: Queue[Batch | Buffer | None] = Queue(machine)  # None ends the stream
        self.process_queue: Queue[Batch | Buffer | None] = Queue(machine)
        self.to_normalise: Queue[Batch] = Queue(machine)
        self.to_infer: Queue[Batch] = Queue(machine)
        awaited = f"the network of '{gie.name}' to read its previous input"
        self.input_read = by_clock(reason=machine.trace.reason("target", "", awaited))
        size = gie.batch_size
        self.conversions = machine.pool(
            GRAPH, f"{gie.name}.conversion", CONVERSION_BUFFERS, size * gie.conversion_bytes
        )
        self.output_sets = machine.pool(GRAPH, f"{gie.name}.output", gie.output_sets, size * gie.output_bytes)

    def threads(self) -> Iterable[Waiting[None]]:
        return [
            each(Thread(self.machine))
            for each in (self._input, self._output, self._normalising, self._inferring)
        ]

    def chain(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        batch = batch_of(buffer)
        visit = batch.visits[self.name] = Visit(thread.ready_ns)
        yield from self.walk(thread, batch, visit)
        batch.jobs += _JOBS_OF_A_BATCH * visit.batches
        if self.gie.asynchronous:
            yield from self._leave(thread, buffer)
        else:
            self.input_queue.add(buffer, thread.wakeup)

    def end(self, thread: Thread) -> Waiting[None]:
        if self.gie.asynchronous:
            yield from self.element.push_end(thread)
        else:
            self.input_queue.add(None, thread.wakeup)

    def walk(self, thread: Thread, buffer: InputBuffer, visit: Visit) -> Waiting[None]:
        raise NotImplementedError

    def take_results(self, batch: Batch) -> None:
        """Called on the output thread, after parsing."""

    def open_batch(self, thread: Thread, buffer: InputBuffer) -> Waiting[Batch]:
        return Batch(buffer.number, (yield from thread.take(self.conversions)))

    def send(self, thread: Thread, batch: Batch, visit: Visit) -> Waiting[None]:
        if batch.images:
            visit.batches += 1
            visit.images += batch.images
            steps = self.costs.scale(batch.images, batch.source_pixels)
            batch.scaled = thread.submit(self.gie.tasks.scale, batch.number, steps)
            if self.release <= 6.0:
                yield from thread.wait(batch.scaled)
        else:
            thread.give(self.conversions, batch.conversion)
        self.input_queue.add(batch, thread.wakeup)

    def _leave(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        batch_of(buffer).visits[self.name].left_ns = self.machine.now_ns
        return self.element.push(thread, buffer)

    def _input(self, thread: Thread) -> Waiting[None]:
        env = self.env
        while True:
            item = yield from self.input_queue.get(thread)
            if isinstance(item, Batch) and item.images:
                yield from thread.wait(item.scaled)
                item.normalised, item.consumed, item.copied = Event(env), Event(env), Event(env)
                self.to_normalise.add(item, thread.wakeup)
                if not self._may_have_output_set():
                    self.context.run_log.dropped_batches += 1
                    item.consumed.succeed(thread.wakeup)
                    continue
                item.output_set = yield from thread.take(self.output_sets)
                self.to_infer.add(item, thread.wakeup)
            self.process_queue.add(item, thread.wakeup)

    def _may_have_output_set(self) -> bool:
        """From DeepStream 6.3, the pool grows instead of making the thread wait, until memory is full."""
        if self.output_sets.free or self.release < 6.3 or not self.gie.spec.auto_inc_mem:
            return True
        used_bytes = self.machine.plan.memory_bytes + self.machine.trace.grown_bytes()
        if used_bytes >= _MAX_MEMORY_SHARE * self.figures.memory_bytes:
            return False
        self.output_sets.grow(_OUTPUT_SETS_ADDED)
        return True

    def _normalising(self, thread: Thread) -> Waiting[None]:
        """There is one input tensor, so a batch must wait until the network has consumed the one before."""
        while True:
            batch = yield from self.to_normalise.get(thread)
            yield thread.execute(self.gie.tasks.normalise, batch.number, self.costs.normalise(batch.images))
            thread.give(self.conversions, batch.conversion)
            batch.normalised.succeed(thread.wakeup)
            yield from thread.wait(batch.consumed)

    def _inferring(self, thread: Thread) -> Waiting[None]:
        while True:
            batch = yield from self.to_infer.get(thread)
            yield from thread.wait(batch.normalised)
            steps = self.costs.infer(batch.images)
            reading_ns = self.costs.input_read_ns(batch.images)
            self.env.timeout(reading_ns, self.input_read).callbacks.append(batch.consumed.trigger)
            yield thread.execute(self.gie.tasks.infer, batch.number, steps)
            copied = thread.submit(self.gie.tasks.copy, batch.number, self.costs.copy(batch.images))
            copied.callbacks.append(partial(self._copied, batch))

    def _copied(self, batch: Batch, copied: Event) -> None:
        wakeup: Any = copied.value
        if latency_ns := self.gie.spec.network.latency_ns:
            self.env.timeout(latency_ns, by_clock(wakeup[1])).callbacks.append(batch.copied.trigger)
        else:
            batch.copied.succeed(wakeup)

    def _output(self, thread: Thread) -> Waiting[None]:
        parsed = NO_ROW
        while True:
            item = yield from self.process_queue.get(thread)
            if item is None:
                yield from self.element.push_end(thread)
                return
            if isinstance(item, Buffer):
                if batch_of(item).visits[self.name].images:  # its input is the parsing of its last batch
                    thread.after, thread.reason = max(parsed, thread.after), INPUT
                thread.ready_ns = self.machine.now_ns
                yield from self._leave(thread, item)
                continue
            if item.images:
                yield from thread.wait(item.copied)
                yield thread.execute(self.gie.tasks.parse, item.number, self.costs.parse(item.images))
                thread.give(self.output_sets, item.output_set)
                parsed = thread.after
            self.take_results(item)


class PrimaryGie(Instance):
    """nvinfer on whole frames. Its interval counts input buffers, not each source's frames."""

    def walk(self, thread: Thread, buffer: InputBuffer, visit: Visit) -> Waiting[None]:
        yield thread.execute(self.gie.tasks.walk, buffer.number, self.costs.walk(len(buffer.frames)))
        if buffer.number % (self.gie.spec.interval + 1):
            return
        buffer.detected = True
        width, height = self.gie.frame_size
        for frame in buffer.frames:
            found = (
                frame.scene
                if self.gie.unique_id == self.context.setup.scene_gie
                else self._as_own(frame.scene)
            )
            frame.boxes = [*frame.boxes, *found] if frame.boxes else found
        for first in range(0, len(buffer.frames), self.gie.batch_size):
            batch = yield from self.open_batch(thread, buffer)
            batch.images = min(self.gie.batch_size, len(buffer.frames) - first)
            batch.source_pixels = batch.images * width * height
            yield from self.send(thread, batch, visit)

    def _as_own(self, scene: Sequence[Box]) -> list[Box]:
        """Every primary finds the same objects."""
        return [box._replace(gie=self.gie.unique_id) for box in scene]
