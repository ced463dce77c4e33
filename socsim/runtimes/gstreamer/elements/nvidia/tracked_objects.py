"""The tracker's state: it gives ids to the detector's boxes, and boxes to the frames that the detector skips."""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import dataclass

from socsim.runtimes.gstreamer.elements.nvidia.buffers import Box, Frame, InputBuffer
from socsim.runtimes.gstreamer.elements.nvidia.presets import PRESETS
from socsim.runtimes.gstreamer.elements.nvidia.properties import Tracker

_NEW_IDS_FROM = 2**64  # above any id that a file can hold
_REMEMBERED_FRAMES = 1800  # a lost object is forgotten after this, to bound memory
_CLEAN_UP_FRAMES = 64


@dataclass(slots=True)
class _TrackedObject:
    id: int | None
    gie: int
    first_frame: int
    last_frame: int  # on which it was detected


class TrackedObjects:
    """An ideal tracker: it never confuses two objects, because it knows the ground truth."""

    def __init__(self, spec: Tracker) -> None:
        self.spec, self.follows = spec, PRESETS[spec.kind].follows
        self.objects: defaultdict[int, dict[int, _TrackedObject]] = defaultdict(dict)  # by source and object
        self.last_inferred: dict[int, int] = {}  # by source: the last frame that the detector saw
        self.new_ids = itertools.count(_NEW_IDS_FROM)

    def track(self, batch: InputBuffer) -> None:
        for frame in batch.frames:
            frame.boxes = self._matched(frame) if batch.detected else self._predicted(frame)
            frame.is_tracked = True
            if frame.last:
                self.objects[frame.source].clear()

    def _matched(self, frame: Frame) -> list[Box]:
        objects, number = self.objects[frame.source], frame.number
        max_age, probation = self.spec.max_shadow_tracking_age, self.spec.probation_age
        memory_frames = _REMEMBERED_FRAMES + (max_age or 0)
        previous, self.last_inferred[frame.source] = self.last_inferred.get(frame.source, number), number
        reported = []
        for box in frame.boxes:
            if (true_id := box.true_id) is None:
                reported.append(box)
                continue
            tracked = objects.get(true_id)
            if tracked is None or previous - tracked.last_frame > memory_frames:
                tracked = objects[true_id] = _TrackedObject(box.id, box.gie, number, number)
            elif (
                max_age is not None
                and tracked.last_frame not in (previous, number)  # it was in shadow mode
                and number - tracked.last_frame - 1 > max_age
            ):
                tracked = objects[true_id] = _TrackedObject(next(self.new_ids), box.gie, number, number)
            tracked.last_frame = number
            if not probation or self._is_confirmed(tracked, number):
                reported.append(box if box.id == tracked.id else box._replace(id=tracked.id))
        if previous // _CLEAN_UP_FRAMES != number // _CLEAN_UP_FRAMES:
            for true_id in [
                true_id for true_id, each in objects.items() if number - each.last_frame > memory_frames
            ]:
                del objects[true_id]
        return reported

    def _predicted(self, frame: Frame) -> list[Box]:
        """NvDCF follows its objects through the pixels. The IOU tracker has no input on such a frame."""
        if not self.follows:
            return []
        objects = self.objects[frame.source]
        return [
            box._replace(id=tracked.id, gie=tracked.gie)
            for box in frame.scene
            if box.true_id is not None
            and (tracked := objects.get(box.true_id))
            and tracked.last_frame == self.last_inferred[frame.source]
            and self._is_confirmed(tracked, frame.number)
        ]

    def _is_confirmed(self, tracked: _TrackedObject, number: int) -> bool:
        return not 0 <= number - tracked.first_frame < self.spec.probation_age
