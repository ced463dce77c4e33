"""Give ids to a detector's boxes that have none, so that a tracker has objects to follow."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import Row, Track

_MIN_OVERLAP = 0.3
_MAX_MISSED_FRAMES = 10


@lru_cache(maxsize=8)
def with_ids(track: Track) -> Track:
    """Match boxes from frame to frame, greedily by intersection over union. A track with any id is not changed."""
    if any(row.id is not None for rows in track.frames.values() for row in rows):
        return track
    frames: dict[int, list[Row]] = {}
    recent: dict[int, tuple[int, Row]] = {}  # each id's last frame and box
    new_ids = itertools.count(1)
    for number, rows in sorted(track.frames.items()):
        recent = {id: each for id, each in recent.items() if number - each[0] <= _MAX_MISSED_FRAMES}
        newest_first = [row for _, row in reversed(recent.values())]
        frames[number] = []
        for row, matched_id in zip(rows, _matches(rows, newest_first), strict=True):
            id = matched_id or next(new_ids)
            frames[number].append(row._replace(id=id))
            recent[id] = number, frames[number][-1]
    return Track(frames, track.length)


def _matches(rows: list[Row], earlier: list[Row]) -> Iterator[int | None]:
    """For each row, yield the id of the free earlier box that overlaps it most, or None if none overlaps enough."""
    if not earlier:
        yield from [None] * len(rows)
        return
    left, top, width, height = np.array([(box.left, box.top, box.width, box.height) for box in earlier]).T
    right, bottom, area = left + width, top + height, width * height
    free = {kind: np.array([box.kind == kind for box in earlier]) for kind in {row.kind for row in rows}}
    for row in rows:
        across = np.minimum(right, row.left + row.width) - np.maximum(left, row.left)
        down = np.minimum(bottom, row.top + row.height) - np.maximum(top, row.top)
        candidates = np.flatnonzero(free[row.kind] & (across > 0) & (down > 0))
        shared = across[candidates] * down[candidates]
        overlaps = shared / (row.width * row.height + area[candidates] - shared)
        if overlaps.max(initial=0) < _MIN_OVERLAP:
            yield None
        else:
            best = candidates[overlaps.argmax()]
            free[row.kind][best] = False
            yield earlier[best].id
