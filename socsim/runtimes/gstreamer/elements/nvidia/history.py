"""nvinfer's object history, and the rules for when a secondary infers an object."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from socsim.runtimes.gstreamer.elements.nvidia.buffers import Box, Frame, Label, ObjectRecord
from socsim.runtimes.gstreamer.elements.nvidia.properties import CLASSIFIER, DETECTOR, NEVER, Secondary

MIN_SIDE_PX = 16
GROWTH = 1.2
CLEAN_UP_FRAMES = 1800
FORGET_AFTER_FRAMES = 150


@dataclass(slots=True)
class Entry:
    inferred_frame: int = 0
    inferred_area: float = 0
    seen_frame: int = 0
    in_flight: bool = False
    cached: Label | None = None


@dataclass(slots=True)
class SourceHistory:
    entries: dict[int | None, Entry] = field(default_factory=dict)  # by the tracker's id; never None
    seen_frame: int = 0
    cleaned_frame: int = 0


class History:
    def __init__(self, spec: Secondary, release: float) -> None:
        self.waits_for_result = release < 5
        self.size_limits = (
            max(spec.input_object_min_width, MIN_SIDE_PX),
            spec.input_object_max_width or math.inf,
            max(spec.input_object_min_height, MIN_SIDE_PX),
            spec.input_object_max_height or math.inf,
        )
        self.gie, self.class_ids = spec.operate_on_gie_id, spec.operate_on_class_ids
        self.interval, self.network_type = spec.secondary_reinfer_interval, spec.network_type
        self.sources: defaultdict[int, SourceHistory] = defaultdict(SourceHistory)
        self.buffers = 0  # input buffers since the last clean-up

    def operates_on(self, box: Box) -> bool:
        return (self.gie < 0 or self.gie == box.gie) and (
            not self.class_ids or box.class_id in self.class_ids
        )

    def records(self, frame: Frame, boxes: Sequence[Box]) -> list[ObjectRecord]:
        """Apply the filters to each box. This repeats `operates_on`, as a call for each box would be slow."""
        gie, class_ids = self.gie, self.class_ids
        min_width, max_width, min_height, max_height = self.size_limits
        return [
            ObjectRecord(
                frame,
                box,
                min_width <= box.width <= max_width
                and min_height <= box.height <= max_height
                and (gie < 0 or gie == box.gie)
                and (not class_ids or box.class_id in class_ids),
            )
            for box in boxes
        ]

    def is_due(self, entry: Entry, box: Box, frame: int) -> bool:
        """Return True if an object that has been inferred before must be inferred again."""
        if entry.in_flight and self.waits_for_result:
            return False
        interval = self.interval
        overdue = not 0 <= frame - entry.inferred_frame <= interval  # nvinfer's difference is unsigned
        if self.network_type == CLASSIFIER:
            return overdue or entry.inferred_area * GROWTH < box.area
        return overdue or interval == NEVER or self.network_type != DETECTOR

    def end_buffer(self) -> None:
        self.buffers += 1
        if self.buffers <= CLEAN_UP_FRAMES:
            return
        self.buffers = 0
        for source in self.sources.values():
            if source.seen_frame - source.cleaned_frame >= CLEAN_UP_FRAMES:
                source.cleaned_frame = source.seen_frame
                source.entries = {
                    id: entry
                    for id, entry in source.entries.items()
                    if entry.in_flight or source.seen_frame - entry.seen_frame <= FORGET_AFTER_FRAMES
                }
