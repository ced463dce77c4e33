"""What is in each frame of a stream: the boxes of a track file, or generated traffic."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from socsim.runtimes.gstreamer.elements.nvidia.buffers import Box, float32_size
from socsim.runtimes.gstreamer.elements.nvidia.files.association import with_ids
from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import Track
from socsim.runtimes.gstreamer.elements.nvidia.properties import Traffic

Scene = tuple[Sequence[Box], bool]  # a frame's objects, and whether it is the last frame of a track file
Scenes = Iterator[Scene]  # without end

# The classes of DeepStream's sample detector, for a primary that has no labels.
_SAMPLE_CLASSES = {
    "car": 0,
    "vehicle": 0,
    "bicycle": 1,
    "cyclist": 1,
    "person": 2,
    "pedestrian": 2,
    "roadsign": 3,
}
_MAX_CACHED_BOXES = 4000  # of one stream
_SIZE_SPREAD = 0.25  # the standard deviation of the size's logarithm
_STAY_SPREAD = 0.5  # the share by which a stay may differ from the mean


class SceneSource(NamedTuple):
    """What one stream shows."""

    name: str
    period_ns: int
    size: tuple[int, int]  # after the muxer
    traffic: Traffic
    track: Track | None = None
    pictures: tuple[Path, ...] = ()


def scenes(
    scene_source: SceneSource, class_ids: Mapping[str, int], gie: int, seed: str, frames: int
) -> Scenes:
    """Each stream has its own seed, so that adding a stream does not change the traffic of the others."""
    if scene_source.track:
        return _replayed(with_ids(scene_source.track), class_ids, gie)
    traffic = scene_source.traffic, scene_source.period_ns, scene_source.size, gie, seed
    cached = min(frames, int(_MAX_CACHED_BOXES / (scene_source.traffic.objects + 1)))
    return itertools.chain(
        _first_scenes(cached, *traffic), itertools.islice(_generated(*traffic), cached, None)
    )


@lru_cache(maxsize=32)
def _first_scenes(
    frames: int, traffic: Traffic, period_ns: int, size: tuple[int, int], gie: int, seed: str
) -> tuple[Scene, ...]:
    """The runs of a sweep or of the tuner mostly see the same traffic, so it is generated once."""
    return tuple(itertools.islice(_generated(traffic, period_ns, size, gie, seed), frames))


def number_classes(streams: Sequence[SceneSource], labels: list[str], notes: list[str]) -> dict[str, int]:
    """Give ids to the class names in track files. Names that the detector does not have come after its own."""
    tracks = {id(stream.track): stream.track for stream in streams if stream.track}.values()
    kinds = {row.kind for track in tracks for rows in track.frames.values() for row in rows}
    known = {_spelling(label): index for index, label in enumerate(labels)} or dict(_SAMPLE_CLASSES)
    ids = {
        name: known.setdefault(_spelling(name), max(known.values()) + 1)
        for name in sorted(kind for kind in kinds if isinstance(kind, str))
    }
    if any(index >= len(labels) for index in ids.values()):
        listed = ", ".join(f"{name} {index}" for name, index in list(ids.items())[:12])
        notes.append(f"The tracks' classes are numbered {listed}. To change that, give primary.labels.")
    return ids


def _spelling(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower()))


def _replayed(track: Track, class_ids: Mapping[str, int], gie: int) -> Scenes:
    while True:
        for number in range(track.length):
            boxes = [
                Box(
                    id,
                    id,
                    class_ids[kind] if isinstance(kind, str) else kind,
                    gie,
                    left,
                    top,
                    *float32_size(*size),
                )
                for id, kind, left, top, *size in track.frames.get(number, ())
            ]
            yield boxes, number == track.length - 1


class _MovingObject(NamedTuple):
    id: int
    class_id: int
    arrival: float  # in frames
    stay: float
    scale: float
    lane: float  # from 0 at the left to 1 at the right


def _generated(traffic: Traffic, period_ns: int, size: tuple[int, int], gie: int, seed: str) -> Scenes:
    """Arrivals are a Poisson process that starts before frame 0, so the first frames are as full as later ones."""
    rng = random.Random(seed)
    stay = max(traffic.stay_ns / period_ns, 1)
    ids, classes = itertools.count(1), range(len(traffic.classes))

    def gap() -> float:
        return rng.expovariate(traffic.objects / stay) if traffic.objects else math.inf

    in_view: list[_MovingObject] = []
    arrival = gap() - stay * (1 + _STAY_SPREAD)
    for number in itertools.count():
        while arrival <= number:
            class_id = rng.choices(classes, traffic.classes)[0]
            own_stay = stay * rng.uniform(1 - _STAY_SPREAD, 1 + _STAY_SPREAD)
            scale = rng.lognormvariate(0, _SIZE_SPREAD)
            in_view.append(_MovingObject(next(ids), class_id, arrival, own_stay, scale, rng.random()))
            arrival += gap()
        in_view = [each for each in in_view if number < each.arrival + each.stay]
        yield [_box(each, number, traffic, size, gie) for each in in_view], False


def _box(moving: _MovingObject, number: int, traffic: Traffic, size: tuple[int, int], gie: int) -> Box:
    id, class_id, arrival, stay, scale, lane = moving
    along = (number - arrival) / stay
    scale *= traffic.growth**along
    width, height = min(round(traffic.size[0] * scale), size[0]), min(round(traffic.size[1] * scale), size[1])
    left, top = int(lane * (size[0] - width)), int(along * (size[1] - height))
    return Box(id, id, class_id, gie, left, top, width, height, width * height)
