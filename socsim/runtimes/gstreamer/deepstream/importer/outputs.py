"""Turn an application's groups into its tiler, on-screen display and sinks."""

from __future__ import annotations

from socsim.data.validation import KeyPath
from socsim.runtimes.gstreamer.deepstream.importer.draft import Draft
from socsim.runtimes.gstreamer.elements.nvidia.files.config import Config, Group

_BROKER = 6
_APP_TYPES = {1: "fake", 2: "display", 3: "file", 4: "rtsp", 5: "display"}  # of [sinkN]
_SAMPLE_TYPES = {1: "file", 2: "fake", 3: "display", 4: "rtsp"}  # of the TAO samples' `output`
_NAMED_SINKS = {"eglsink": "display", "filesink": "file", "fakesink": "fake"}
_CODECS = {1: "h264", 2: "h265"}


def add_outputs(draft: Draft, app: Config) -> None:
    for tiler in app.enabled("tiled-display|tiler")[:1]:
        draft.copy(("tiler", "size"), tiler.size() or "1280x720", tiler, "width")
        if tiler.integer("compute-hw"):
            draft.copy(("tiler", "compute-hw"), tiler.integer("compute-hw"), tiler, "compute-hw")
    for osd in app.enabled("osd")[:1]:
        draft.copy(("osd", "process-mode"), osd.integer("process-mode", 1), osd, "process-mode")
    sinks = _sinks(app)
    if not sinks:
        draft.put(("sink", "sync"), False)
        draft.notes.append(
            "The file enables no sink, so one is assumed that takes frames as fast as they come."
        )
    # The first sink is the one whose latency is reported, so it is one that gets every stream.
    sinks.sort(key=lambda each: bool(each[0].integer("link-to-demux")))
    for index, (group, kind) in enumerate(sinks):
        _add_sink(draft, ("sinks", group.name) if index else ("sink",), group, kind)


def _sinks(app: Config) -> list[tuple[Group, str]]:
    """List the sinks with their kinds. A message broker is left out, because it gets no pictures."""
    found = [
        (group, _APP_TYPES.get(group.integer("type"), "fake"))
        for group in app.enabled(r"sink[0-9]+")
        if group.integer("type") != _BROKER
    ]
    found += [(group, kind) for name, kind in _NAMED_SINKS.items() for group in app.enabled(name)]
    found += [(group, _SAMPLE_TYPES.get(group.integer("type"), "fake")) for group in app.enabled("output")]
    for group in app.enabled("sink"):  # the samples show their frames, unless they say otherwise
        if encoders := app.enabled("encoder"):
            found.append((encoders[0], "file"))
        else:
            found.append((group, {1: "file", 2: "fake"}.get(group.integer("sink-type"), "display")))
    return found


def _add_sink(draft: Draft, path: KeyPath, group: Group, kind: str) -> None:
    draft.put((*path, "type"), kind)
    # GStreamer's display sinks have sync on by default, but those of deepstream-app do not.
    is_numbered = group.name[-1].isdigit()
    draft.put((*path, "sync"), bool(group.integer("sync", int(kind == "display" and not is_numbered))))
    stream = group.integer("source-id")
    if group.integer("link-to-demux") or (stream and "tiler" not in draft.tree):
        draft.copy((*path, "source-id"), stream, group, "source-id")
    codec = _CODECS.get(group.integer("codec"), "h264")
    if group.name == "output":
        codec = _CODECS.get(group.integer("enc") + 1, codec)
    in_software = group.integer("enc-type")
    if kind in ("file", "rtsp"):
        draft.put((*path, "codec"), codec)
        if in_software:
            draft.put((*path, "enc-type"), 1)
