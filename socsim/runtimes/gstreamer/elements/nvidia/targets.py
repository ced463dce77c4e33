"""A tracker's targets: ids for the detector's boxes, and boxes on the frames that the detector skips."""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import dataclass

from socsim.runtimes.gstreamer.elements.nvidia.buffers import Box, Frame, InputBuffer
from socsim.runtimes.gstreamer.elements.nvidia.presets import PRESETS
from socsim.runtimes.gstreamer.elements.nvidia.properties import Tracker

_NEW_IDS_FROM = 2**64  # clear of any that a file can hold
_REMEMBERED_FRAMES = 1800  # without a max-shadow-tracking-age, so that memory stays bounded
_CLEAN_UP_FRAMES = 64


@dataclass(slots=True)
class _Target:
    id: int | None
    gie: int
    first_frame: int
    last_frame: int  # on which it was detected


class Targets:
    """It never confuses two objects: the scene says which is which."""

    def __init__(self, spec: Tracker) -> None:
        self.spec, self.follows = spec, PRESETS[spec.kind].follows
        self.targets: defaultdict[int, dict[int, _Target]] = defaultdict(dict)  # by source and object
        self.last_inferred: dict[int, int] = {}  # by source: the last frame that the detector saw
        self.new_ids = itertools.count(_NEW_IDS_FROM)

    def track(self, batch: InputBuffer) -> None:
        for frame in batch.frames:
            frame.boxes = self._matched(frame) if batch.detected else self._predicted(frame)
            frame.is_tracked = True
            if frame.last:
                self.targets[frame.source].clear()

    def _matched(self, frame: Frame) -> list[Box]:
        targets, number = self.targets[frame.source], frame.number
        max_age, probation = self.spec.max_shadow_tracking_age, self.spec.probation_age
        memory_frames = _REMEMBERED_FRAMES + (max_age or 0)
        previous, self.last_inferred[frame.source] = self.last_inferred.get(frame.source, number), number
        reported = []
        for box in frame.boxes:
            if (thing := box.thing) is None:
                reported.append(box)
                continue
            target = targets.get(thing)
            if target is None or previous - target.last_frame > memory_frames:
                target = targets[thing] = _Target(box.id, box.gie, number, number)
            elif (
                max_age is not None
                and target.last_frame not in (previous, number)  # it was in shadow mode
                and number - target.last_frame - 1 > max_age
            ):
                target = targets[thing] = _Target(next(self.new_ids), box.gie, number, number)
            target.last_frame = number
            if not probation or self._is_confirmed(target, number):
                reported.append(box if box.id == target.id else box._replace(id=target.id))
        if previous // _CLEAN_UP_FRAMES != number // _CLEAN_UP_FRAMES:
            for thing in [
                thing for thing, each in targets.items() if number - each.last_frame > memory_frames
            ]:
                del targets[thing]
        return reported

    def _predicted(self, frame: Frame) -> list[Box]:
        """NvDCF follows its targets through the pixels; the IOU tracker has nothing to go on."""
        if not self.follows:
            return []
        targets = self.targets[frame.source]
        return [
            box._replace(id=target.id, gie=target.gie)
            for box in frame.scene
            if box.thing is not None
            and (target := targets.get(box.thing))
            and target.last_frame == self.last_inferred[frame.source]
            and self._is_confirmed(target, frame.number)
        ]

    def _is_confirmed(self, target: _Target, number: int) -> bool:
        return not 0 <= number - target.first_frame < self.spec.probation_age
