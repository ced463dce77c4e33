"""nvinfer on objects: which are inferred, and which label each carries."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import blake2b

from socsim.engine.threads import Thread, Waiting
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.nvidia.buffers import (
    Box,
    Frame,
    InputBuffer,
    Label,
    ObjectRecord,
    Visit,
    float32_size,
)
from socsim.runtimes.gstreamer.elements.nvidia.context import Context
from socsim.runtimes.gstreamer.elements.nvidia.history import Entry, History
from socsim.runtimes.gstreamer.elements.nvidia.inference import Batch, Instance
from socsim.runtimes.gstreamer.elements.nvidia.model import GiePlan
from socsim.runtimes.gstreamer.elements.nvidia.properties import DETECTOR, Secondary


class SecondaryGie(Instance):
    def __init__(self, element: Element, context: Context, gie: GiePlan, parent: SecondaryGie | None) -> None:
        super().__init__(element, context, gie)
        assert isinstance(gie.spec, Secondary)
        self.spec, self.seed, self.parent = gie.spec, self.machine.seed, parent
        self.classify = context.pictures.classify if context.pictures else None
        self.history = History(gie.spec, self.release)

    def walk(self, thread: Thread, buffer: InputBuffer, visit: Visit) -> Waiting[None]:
        history, asynchronous, classifies = self.history, self.gie.asynchronous, self.gie.classifies
        listed = [(frame, self._boxes(buffer, frame)) for frame in buffer.frames]
        objects = sum(len(boxes) for _, boxes in listed)
        yield thread.execute(self.gie.tasks.walk, buffer.number, self.costs.walk(objects))
        batch: Batch | None = None
        for frame, boxes in listed:
            source, number = history.sources[frame.source], frame.number
            source.seen_frame, entries = number, source.entries
            records = history.records(frame, boxes)
            visit.records += records
            for record in records:
                box = record.box
                if (entry := entries.get(box.id)) is not None:
                    entry.seen_frame = number
                    if asynchronous:
                        record.label = entry.cached
                    if not (record.passed and history.is_due(entry, box, number)):
                        if classifies and not asynchronous:
                            batch = batch or (yield from self.open_batch(thread, buffer))
                            batch.skipped.append((record, entry))
                        continue
                elif asynchronous and box.id is None:
                    record.passed = False
                if not record.passed:
                    continue
                if box.id is not None:
                    entry = entries[box.id] = entry or Entry(seen_frame=number)
                    entry.inferred_frame, entry.inferred_area, entry.in_flight = number, box.area, True
                batch = batch or (yield from self.open_batch(thread, buffer))
                record.batch = visit.batches
                batch.crops.append((record, entry))
                batch.images += 1
                batch.source_pixels += box.area
                if batch.images == self.gie.batch_size:
                    yield from self.send(thread, batch, visit)
                    batch = None
            if frame.last:
                source.entries = {}
        if batch:
            yield from self.send(thread, batch, visit)
        history.end_buffer()

    def take_results(self, batch: Batch) -> None:
        """The newest result replaces the cached one, even when it is empty."""
        if batch.crops:
            self._store_results(batch)
        for record, entry in batch.skipped:
            record.label = entry.cached

    def _store_results(self, batch: Batch) -> None:
        computed = self.classify(self.gie, [each for each, _ in batch.crops]) if self.classify else {}
        classifies, now_ns = self.gie.classifies, self.machine.now_ns
        for index, (record, entry) in enumerate(batch.crops):
            frame = record.frame.number
            text = computed[index] if index in computed else self._answer(record)
            record.result = Label(text, frame) if text and classifies else None
            record.parsed_ns = now_ns
            if not self.gie.asynchronous:
                record.label = record.result
            if entry:
                entry.cached = record.result
                entry.in_flight = entry.in_flight and entry.inferred_frame != frame

    def _answer(self, record: ObjectRecord) -> str | None:
        """Return a crop's label. A hash of the crop decides if it is unsure, so all settings get the same results."""
        if self.spec.unsure:
            crop = (
                self.seed,
                self.gie.name,
                record.frame.source,
                record.frame.number,
                record.box.true_id,
            )
            if (
                int.from_bytes(blake2b(repr(crop).encode(), digest_size=4).digest())
                < self.spec.unsure * 2**32
            ):
                return None
        return record.box.answer

    def _boxes(self, buffer: InputBuffer, frame: Frame) -> Sequence[Box]:
        if self.parent:
            return self.parent.found(buffer, frame)
        return frame.boxes if frame.is_tracked else [box._replace(id=None) for box in frame.boxes]

    def found(self, buffer: InputBuffer, frame: Frame) -> list[Box]:
        """A secondary detector finds one untracked box in the middle of each object that it works on."""
        if self.spec.network_type not in (DETECTOR, 3):
            return []
        share, margin = self.spec.finds, (1 - self.spec.finds) / 2
        records = buffer.visits[self.gie.name].records
        return [
            Box(
                box.true_id,
                None,
                0,
                self.gie.unique_id,
                box.left + margin * box.width,
                box.top + margin * box.height,
                *float32_size(share * box.width, share * box.height),
                box.name,
            )
            for box in (each.box for each in records if each.passed and each.frame is frame)
        ]
