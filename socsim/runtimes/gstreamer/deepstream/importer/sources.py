"""Turn an application's groups into its sources, their objects, and the muxer."""

from __future__ import annotations

import re
from pathlib import Path

from socsim.data import limits
from socsim.runtimes.gstreamer.deepstream.importer.draft import Draft
from socsim.runtimes.gstreamer.deepstream.importer.source_table import read_sources
from socsim.runtimes.gstreamer.elements.nvidia.files.config import Config, Group
from socsim.runtimes.gstreamer.elements.nvidia.files.muxer import read_muxer
from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import read_tracks

_CAMERAS, _MULTI_URI, _RTSP = (1, 5), 3, 4  # values of a source's type
_CAMERA_URIS = ("csi:", "usb:", "v4l2:", "/dev/video")
_RTSP_LATENCY_MS = 100  # deepstream-app's default
_FULL_HD = "1920x1080"
_MAX_FRAMES = 3_000  # a longer track is cut here, so that the first run is quick
# Words in a video's name that give its size or codec, as in NVIDIA's samples.
_SIZES = {"480p": "640x480", "720p": "1280x720", "1080p": _FULL_HD, "1440p": "2560x1440", "4k": "3840x2160"}
_CODECS = {"h265": "h265", "hevc": "h265", "mjpeg": "jpeg", "jpg": "jpeg"}


def add_sources(draft: Draft, app: Config) -> None:
    mux, groups = _muxer_group(app), _source_groups(draft, app)
    if size := mux.size():
        draft.copy(("muxer", "size"), size, mux, "width")
    if assumed := [group.name for group in groups if not _add_source(draft, group, mux)]:
        draft.notes.append(
            f"Assumed for {', '.join(assumed)}: 30 fps, and the size and codec that the video's name gives, "
            f"or else {size or _FULL_HD} and H.264. Videos are not opened."
        )
    if not groups:
        draft.put(("sources", "camera", "count"), max(_batch_size(app), 1), "ASSUMED")
        draft.notes.append(f"No source is enabled, so cameras of {_FULL_HD} at 30 fps are assumed.")


def _add_source(draft: Draft, group: Group, mux: Group) -> bool:
    """Add a source. Return whether the group states its size and rate."""
    at, kind, uri = ("sources", group.name), group.integer("type"), group.text("uri").lower()
    count = group.integer("num-sources") if kind == _MULTI_URI else 1
    group.read.add("num-sources")
    draft.copy((*at, "count"), count or 1, group, "num-sources")
    is_camera = kind in _CAMERAS or uri.startswith(_CAMERA_URIS)
    is_rtsp = kind == _RTSP or uri.startswith("rtsp")
    is_live = is_camera or is_rtsp or uri.startswith(("rtmp:", "udp:"))
    # live-source only tells the muxer how to stamp its batches: a file is still read as fast as it is taken.
    draft.put(
        (*at, "live"), is_live or (bool(mux.integer("live-source")) and not uri.startswith(("file:", "/")))
    )
    words = re.findall("[a-z0-9]+", uri.rpartition("/")[2])
    codec = next(
        (_CODECS[word] for word in words if word in _CODECS), "h265" if "265" in uri[-4:] else "h264"
    )
    draft.put((*at, "codec"), "raw" if is_camera else codec)
    latency_ms = group.integer("latency", _RTSP_LATENCY_MS)
    if is_rtsp:
        draft.copy((*at, "latency"), f"{latency_ms}ms", group, "latency")
    if (interval := group.integer("drop-frame-interval")) and not is_camera:
        draft.copy((*at, "drop-frame-interval"), interval, group, "drop-frame-interval")
    if extra := group.integer("num-extra-surfaces"):
        draft.copy((*at, "buffers"), 4 + extra, group, "num-extra-surfaces")
    size, frames = group.size("camera-"), group.integer("camera-fps-n")
    fps = frames / (group.integer("camera-fps-d") or 1)
    if is_camera and size and fps:
        draft.copy((*at, "size"), size, group, "camera-width")
        draft.copy((*at, "period"), f"{fps:g}fps", group, "camera-fps-n")
        return True
    named_size = next((_SIZES[word] for word in words if word in _SIZES), None)
    draft.copy((*at, "size"), named_size or mux.size() or _FULL_HD, mux, "width")
    draft.put((*at, "period"), "30fps", "ASSUMED, as is the size")
    return False


def _muxer_group(app: Config) -> Group:
    """nvmultiurisrcbin holds a muxer, and takes its keys."""
    return next(
        (app.groups[name] for name in ("streammux", "multiurisrcbin") if name in app.groups), None
    ) or (app.group("source"))


def _batch_size(app: Config) -> int:
    mux = _muxer_group(app)
    mux.read.add("batch-size")
    return app.group("source-list").integer("max-batch-size") or mux.integer(
        mux.key_of("batch-size", "max-batch-size")
    )


def _source_groups(draft: Draft, app: Config) -> list[Group]:
    source = app.group("source")
    if table := source.file("csv-file-path"):
        app.groups |= {group.name: group for group in read_sources(table)}
    elif name := source.text("csv-file-path"):
        draft.notes.append(f"The sources' file {name} was not found.")
    lists = (
        ("source-list", "list"),
        ("source", "location"),
        ("source", "uri-list"),
        ("multiurisrcbin", "uri-list"),
    )
    for name, key in lists:
        if uris := app.group(name).items(key):
            return _listed_sources(app, app.group(name), key, uris)
    return app.enabled(r"source[0-9]+")


def _listed_sources(app: Config, holder: Group, key: str, uris: list[str]) -> list[Group]:
    """Make a group for each URI, from the keys of [source-attr-all] and then those of its own [sourceN]."""
    shared, groups = app.group("source-attr-all"), []
    for index, uri in enumerate(uris[: holder.integer("num-source-bins") or None]):
        own = app.group(f"source{index}")
        entries = shared.entries | own.entries | {"uri": (uri, holder.entries[key][1])}
        entries.pop("type", None)
        own.read = shared.read
        shared.read |= {"enable", "type"}
        groups.append(Group(own.name, app.path.parent, entries, shared.read))
    return groups


def add_objects(draft: Draft, tracks: list[Path]) -> None:
    """Give the sources their objects. One track file or folder serves all; several are assigned round-robin."""
    sources = draft.tree["sources"]
    if not tracks:
        for name in sources:
            draft.put(
                ("sources", name, "traffic", "objects"),
                6,
                "ASSUMED: in view, on average; or give tracks: FILE",
            )
        draft.notes.append(
            "Assumed: generated traffic, with 6 objects in view. For your own, import a MOT or KITTI track file too."
        )
        return
    streams = [source for source in sources.values() for _ in range(min(source["count"], limits.MAX_ITEMS))]
    inputs = [(path, track) for path in tracks for track in read_tracks(path)]
    length = max(track.length for _, track in inputs)
    draft.put(("frames",), min(length, _MAX_FRAMES))
    if length > _MAX_FRAMES:
        draft.notes.append(
            f"The workload has {_MAX_FRAMES} frames. For all the tracks, add --frames {length}."
        )
    if len(tracks) == 1 and (len(inputs) == 1 or len(sources) == 1):
        for source in sources.values():
            source["tracks"] = draft.relative(tracks[0])
    elif len(tracks) == 1:  # only one source's copies take a folder's streams in turn
        name = next(iter(sources))
        draft.put(
            ("sources",), {name: sources[name] | {"count": len(streams), "tracks": draft.relative(tracks[0])}}
        )
        draft.notes.append(
            f"The folder of tracks holds several streams, so all are assumed to be like [{name}]."
        )
    else:
        assigned = (
            source | {"count": 1, "tracks": draft.relative(tracks[index % len(tracks)])}
            for index, source in enumerate(streams)
        )
        draft.put(("sources",), {f"source{index}": source for index, source in enumerate(assigned)})
    if len(inputs) != len(streams):
        draft.notes.append(
            f"The tracks are assigned to the streams in turn: there are {len(inputs)} for {len(streams)}."
        )


def add_muxer(draft: Draft, app: Config) -> int:
    """Add the muxer, and return its batch size.

    A batch size that equals the number of streams is not written, so that it follows the `streams` setting.
    """
    mux, streams = _muxer_group(app), sum(source["count"] for source in draft.tree["sources"].values())
    if (batch_size := _batch_size(app) or streams) != streams:
        draft.copy(("muxer", "batch-size"), batch_size, mux, "batch-size")
    if (timeout_us := mux.integer("batched-push-timeout", -1)) >= 0:
        draft.copy(("muxer", "batched-push-timeout"), f"{timeout_us}us", mux, "batched-push-timeout")
    if buffers := mux.integer("buffer-pool-size"):
        draft.copy(("muxer", "buffer-pool-size"), buffers, mux, "buffer-pool-size")
    if mux.integer("live-source"):
        draft.put(("muxer", "live-source"), True)
    if hardware := mux.integer("compute-hw"):
        draft.copy(("muxer", "compute-hw"), hardware, mux, "compute-hw")
    key = mux.key_of("config-file", "config-file-path")
    settings = draft.named_config(mux, key) or draft.only_unassigned(
        lambda each: each.role == "muxer", "the muxer's file"
    )
    if settings or mux.text(key):
        draft.notes.append("The muxer has a file of its own, so it is the new one: USE_NEW_NVSTREAMMUX=yes.")
        found = read_muxer(settings)
        found.tree |= draft.tree.get("muxer", {})
        draft.include(("muxer",), found)
    return batch_size
