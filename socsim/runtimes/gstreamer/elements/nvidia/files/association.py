"""Ids for a detector's boxes that have none, so that a tracker has objects to follow."""

from __future__ import annotations

import itertools

from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import Row, Track

_MIN_OVERLAP = 0.3
_MAX_MISSED_FRAMES = 10


def with_ids(track: Track) -> Track:
    """Greedy matching by intersection over union. A file that has any id is left as it is."""
    if any(row.id is not None for rows in track.frames.values() for row in rows):
        return track
    frames: dict[int, list[Row]] = {}
    recent: dict[int, tuple[int, Row]] = {}  # by id, the last frame and box
    new_ids = itertools.count(1)
    for number, rows in sorted(track.frames.items()):
        recent = {id: each for id, each in recent.items() if number - each[0] <= _MAX_MISSED_FRAMES}
        free = {id: row for id, (_, row) in recent.items()}
        frames[number] = []
        for row in rows:
            overlap, id = max(((_overlap(row, other), id) for id, other in free.items()), default=(0, 0))
            if overlap < _MIN_OVERLAP:
                id = next(new_ids)
            free.pop(id, None)
            recent[id] = number, row
            frames[number].append(row._replace(id=id))
    return Track(frames, track.length)


def _overlap(one: Row, other: Row) -> float:
    width = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
    height = min(one.top + one.height, other.top + other.height) - max(one.top, other.top)
    if one.kind != other.kind or width <= 0 or height <= 0:
        return 0
    return width * height / (one.width * one.height + other.width * other.height - width * height)
