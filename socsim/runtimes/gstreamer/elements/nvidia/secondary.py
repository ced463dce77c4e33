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
    Sighting,
    Visit,
    float32_size,
)
from socsim.runtimes.gstreamer.elements.nvidia.history import Entry, History
from socsim.runtimes.gstreamer.elements.nvidia.inference import Batch, Instance
from socsim.runtimes.gstreamer.elements.nvidia.model import GiePlan
from socsim.runtimes.gstreamer.elements.nvidia.properties import DETECTOR, Secondary
from socsim.runtimes.gstreamer.elements.nvidia.session import Session


class SecondaryGie(Instance):
    def __init__(self, element: Element, session: Session, gie: GiePlan, parent: SecondaryGie | None) -> None:
        super().__init__(element, session, gie)
        assert isinstance(gie.spec, Secondary)
        self.spec, self.seed, self.parent = gie.spec, self.machine.seed, parent
        self.classify = session.pictures.classify if session.pictures else None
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
            sightings = history.sightings(frame, boxes)
            visit.sightings += sightings
            for sighting in sightings:
                box = sighting.box
                if (entry := entries.get(box.id)) is not None:
                    entry.seen_frame = number
                    if asynchronous:
                        sighting.label = entry.cached
                    if not (sighting.wanted and history.is_due(entry, box, number)):
                        if classifies and not asynchronous:
                            batch = batch or (yield from self.open_batch(thread, buffer))
                            batch.skipped.append((sighting, entry))
                        continue
                elif asynchronous and box.id is None:
                    sighting.wanted = False
                if not sighting.wanted:
                    continue
                if box.id is not None:
                    entry = entries[box.id] = entry or Entry(seen_frame=number)
                    entry.inferred_frame, entry.inferred_area, entry.in_flight = number, box.area, True
                batch = batch or (yield from self.open_batch(thread, buffer))
                sighting.batch = visit.batches
                batch.crops.append((sighting, entry))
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
        for sighting, entry in batch.skipped:
            sighting.label = entry.cached

    def _store_results(self, batch: Batch) -> None:
        computed = self.classify(self.gie, [each for each, _ in batch.crops]) if self.classify else {}
        classifies, now_ns = self.gie.classifies, self.machine.now_ns
        for index, (sighting, entry) in enumerate(batch.crops):
            frame = sighting.frame.number
            text = computed[index] if index in computed else self._answer(sighting)
            sighting.result = Label(text, frame) if text and classifies else None
            sighting.parsed_ns = now_ns
            if not self.gie.asynchronous:
                sighting.label = sighting.result
            if entry:
                entry.cached = sighting.result
                entry.in_flight = entry.in_flight and entry.inferred_frame != frame

    def _answer(self, sighting: Sighting) -> str | None:
        """Whether a crop is unsure depends on the crop alone, so that two settings compare like with like."""
        if self.spec.unsure:
            crop = (
                self.seed,
                self.gie.name,
                sighting.frame.source,
                sighting.frame.number,
                sighting.box.thing,
            )
            if (
                int.from_bytes(blake2b(repr(crop).encode(), digest_size=4).digest())
                < self.spec.unsure * 2**32
            ):
                return None
        return sighting.box.answer

    def _boxes(self, buffer: InputBuffer, frame: Frame) -> Sequence[Box]:
        if self.parent:
            return self.parent.found(buffer, frame)
        return frame.boxes if frame.is_tracked else [box._replace(id=None) for box in frame.boxes]

    def found(self, buffer: InputBuffer, frame: Frame) -> list[Box]:
        """A secondary detector finds one untracked box in the middle of each object that it works on."""
        if self.spec.network_type not in (DETECTOR, 3):
            return []
        share, margin = self.spec.finds, (1 - self.spec.finds) / 2
        sightings = buffer.visits[self.gie.name].sightings
        return [
            Box(
                box.thing,
                None,
                0,
                self.gie.unique_id,
                box.left + margin * box.width,
                box.top + margin * box.height,
                *float32_size(share * box.width, share * box.height),
                box.name,
            )
            for box in (each.box for each in sightings if each.wanted and each.frame is frame)
        ]
