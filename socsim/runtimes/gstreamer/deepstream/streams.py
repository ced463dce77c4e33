"""The streams of a pipeline, and where their objects come from."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from socsim.data.documents import Document
from socsim.data.files import path_from
from socsim.errors import VerifyError, located
from socsim.runtimes.gstreamer.deepstream.spec import Spec
from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import Track, read_tracks
from socsim.runtimes.gstreamer.elements.nvidia.properties import MAX_STREAMS, Traffic, VideoSource
from socsim.runtimes.gstreamer.elements.nvidia.scenes import SceneSource


class SourceStream(NamedTuple):
    name: str
    key: str  # of its source, in the workload
    source: VideoSource
    track: Track | None
    pictures: tuple[Path, ...]

    def scene_source(self, size: tuple[int, int]) -> SceneSource:
        period_ns = self.source.period_ns * max(self.source.drop_frame_interval, 1)
        return SceneSource(
            self.name, period_ns, size, self.source.traffic or Traffic(), self.track, self.pictures
        )


def plan_streams(spec: Spec, document: Document, notes: list[str]) -> tuple[SourceStream, ...]:
    count = spec.stream_count()
    if spec.script:
        _check_script(spec, document)
        count = 1 + max(frame.source for buffer in spec.script for frame in buffer.frames)
    if count > MAX_STREAMS:
        cause = f"there are {count} streams, over the limit of {MAX_STREAMS}"
        raise VerifyError(cause, "Use fewer", document.place("sources"))
    inputs = {name: _inputs(name, source, spec, document, notes) for name, source in spec.sources.items()}
    turns = [name for name, source in spec.sources.items() for _ in range(source.count)]
    names = [turns[index % len(turns)] for index in range(count)]
    streams = []
    for index, name in enumerate(names):
        (tracks, pictures), copy = inputs[name], names[:index].count(name)
        track = tracks[copy % len(tracks)] if tracks else None
        own_name = f"{name}-{copy}" if names.count(name) > 1 else name
        streams.append(SourceStream(own_name, name, spec.sources[name], track, pictures))
    return tuple(streams)


def _inputs(
    name: str, source: VideoSource, spec: Spec, document: Document, notes: list[str]
) -> tuple[tuple[Track, ...], tuple[Path, ...]]:
    tracks: tuple[Track, ...] = ()
    pictures: list[Path] = []
    with located(document.place("sources", name)):
        if source.tracks:
            tracks = read_tracks(path_from(document.folder, source.tracks))
            if source.traffic:
                notes.append(f"'{name}' takes its objects from its tracks; its traffic is not used.")
            if (length := min(track.length for track in tracks)) < spec.frames:
                notes.append(
                    f"The tracks of '{name}' end after {length} frames, and start again with new objects."
                )
        elif source.traffic and not sum(source.traffic.classes):
            raise VerifyError(
                "no class has a share of the traffic", "Give shares, such as classes: [0.8, 0.2]"
            )
        if source.pictures:
            from socsim.data.footage import find_pictures, of_one_kind

            pictures, left_out = of_one_kind(find_pictures(source.pictures, document.folder))
            notes += left_out
    return tracks, tuple(pictures)


def _check_script(spec: Spec, document: Document) -> None:
    for index, (before, after) in enumerate(pairwise(spec.script), 1):
        if after.n <= before.n:
            cause = f"buffer {after.n} comes after buffer {before.n}"
            raise VerifyError(cause, "List the buffers in order", document.place("script", index, "n"))
