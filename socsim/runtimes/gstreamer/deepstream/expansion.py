"""Expand the short form into elements, linked as deepstream-app links them."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from socsim.data.documents import Document
from socsim.data.units import NS_PER_S
from socsim.data.validation import KeyPath
from socsim.errors import VerifyError
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.deepstream.app_elements import Join, Script, ScriptedMux
from socsim.runtimes.gstreamer.deepstream.assembly import Assembly
from socsim.runtimes.gstreamer.deepstream.outputs import add_outputs
from socsim.runtimes.gstreamer.deepstream.parts import Branch
from socsim.runtimes.gstreamer.deepstream.spec import MAX_SECONDARIES, PRIMARY, Spec
from socsim.runtimes.gstreamer.deepstream.streams import SourceStream, plan_streams
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.plumbing import Tee
from socsim.runtimes.gstreamer.elements.nvidia.demuxer import MetaMux, StreamDemux
from socsim.runtimes.gstreamer.elements.nvidia.drawing import Analytics
from socsim.runtimes.gstreamer.elements.nvidia.muxer import MIN_BUFFERS, StreamMux
from socsim.runtimes.gstreamer.elements.nvidia.nvinfer import NvInfer
from socsim.runtimes.gstreamer.elements.nvidia.properties import Muxer, Primary, Secondary, VideoSource
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup
from socsim.runtimes.gstreamer.elements.nvidia.sources import UriSource
from socsim.runtimes.gstreamer.elements.nvidia.tracker import NvTracker

_BRANCH_TIMEOUT_NS = 40_000_000  # a branch must not wait for ever for frames that the first muxer holds back


def expand(spec: Spec, document: Document, setup: Setup, notes: list[str]) -> Assembly:
    parts = Assembly(document, [gie.name for gie in spec.networks()])
    streams = plan_streams(spec, document, notes)
    last = _add_muxer(parts, spec, streams, notes)
    ids = unique_ids(spec, document)
    if spec.primary or not spec.branches:
        last = _add_branch(parts, last, spec, (), "", ids)
    if spec.branches:
        last = _add_branches(parts, last, spec, len(streams), ids)
    add_outputs(parts, last, spec, len(streams), setup.chip.soc, notes)
    return parts


def _add_muxer(parts: Assembly, spec: Spec, streams: Sequence[SourceStream], notes: list[str]) -> Element:
    if 0 < spec.muxer.buffer_pool_size < MIN_BUFFERS:
        notes.append(f"A buffer-pool-size below {MIN_BUFFERS} is ignored, as in deepstream-app.")
    size = streams[0].source.size if spec.muxer.new else spec.muxer.size or streams[0].source.size
    changes = {"buffer_pool_size": max(spec.muxer.buffer_pool_size, MIN_BUFFERS)}
    if spec.script:
        changes["batch_size"] = max(len(buffer.frames) for buffer in spec.script)
    muxer = parts.add(
        ScriptedMux if spec.script else StreamMux, "muxer", ("muxer",), width=size[0], height=size[1]
    )
    muxer.given_spec, muxer.task_name, muxer.thread_name = (
        spec.muxer.model_copy(update=changes),
        "mux",
        "muxer",
    )
    muxer.scene_sources = [stream.scene_source(size) for stream in streams]
    if spec.script:
        script = parts.add(Script, "script", ("script",), caps=_caps(streams[0].source))
        script.buffers = {buffer.n: buffer.frames for buffer in spec.script}
        parts.link(script, muxer)
        return muxer
    for index, stream in enumerate(streams):
        values: dict[str, Any] = {
            "caps": _caps(stream.source),
            "drop-frame-interval": stream.source.drop_frame_interval,
        }
        source = parts.add(UriSource, stream.name, ("sources", stream.key), **values)
        # Cameras are not synchronised, so their ticks are spread over the period.
        source.given_spec, source.spread, source.stream_name = (
            stream.source,
            index / len(streams),
            stream.name,
        )
        parts.link(source, muxer)
    return muxer


def _caps(source: VideoSource) -> Caps:
    fields: dict[str, Any] = {
        "width": source.size[0],
        "height": source.size[1],
        "framerate": Fraction(NS_PER_S, source.period_ns),
    }
    return (Structure(video.RAW, fields),)


def _add_branches(
    parts: Assembly, last: Element, spec: Spec, streams: int, ids: Mapping[str, int]
) -> Element:
    """As in NVIDIA's parallel inference application, each branch batches its own streams again."""
    tee, merger = parts.then(last, Tee, "branches"), parts.add(MetaMux, "metamux", ("branches",))
    parts.link(tee, merger)
    for name, branch in spec.branches.items():
        path = ("branches", name)
        chosen = (
            sorted({each for each in branch.streams if each < streams}) if branch.streams else range(streams)
        )
        if not chosen:
            cause = f"the branch takes only streams that are not there: there are {streams}"
            raise VerifyError(cause, "Count the streams from 0", parts.document.place(*path, "streams"))
        demuxer = parts.then(parts.queue(tee, f"{name}-demuxer"), StreamDemux, f"{name}-demuxer", path)
        muxer = parts.add(StreamMux, f"{name}-muxer", path)
        timeout_ns = _BRANCH_TIMEOUT_NS if spec.muxer.timeout_ns is None else spec.muxer.timeout_ns
        muxer.given_spec = Muxer().model_copy(update={"timeout_ns": timeout_ns})
        for stream in chosen:
            parts.link(demuxer, muxer, f"src_{stream}")
        parts.link(_add_branch(parts, muxer, branch, path, f"{name}-", ids), merger)
    return merger


def _add_branch(
    parts: Assembly, last: Element, branch: Spec | Branch, path: KeyPath, prefix: str, ids: Mapping[str, int]
) -> Element:
    if branch.primary is None:
        return last
    last = _add_gie(parts, last, f"{prefix}{PRIMARY}", branch.primary, (*path, PRIMARY), ids)
    if branch.tracker.enable:
        last = tracker = parts.then(last, NvTracker, f"{prefix}tracker", (*path, "tracker"))
        tracker.given_spec, tracker.task_name, tracker.thread_name = (
            branch.tracker,
            f"{prefix}track",
            tracker.name,
        )
    if branch.analytics:
        last = parts.then(last, Analytics, f"{prefix}analytics", (*path, "analytics"))
    secondaries = {name: each for name, each in branch.secondaries.items() if each.enable}
    if not secondaries:
        return last
    # Secondaries run in parallel, except that each follows the secondary that it operates on.
    tee, join = (
        parts.then(last, Tee, f"{prefix}secondaries"),
        parts.add(Join, f"{prefix}join", (*path, "secondaries")),
    )
    parts.link(tee, join)
    by_id = {ids[name]: name for name in secondaries}
    parents = {name: by_id.get(each.operate_on_gie_id) for name, each in secondaries.items()}
    outputs: dict[str | None, Element] = {None: tee}
    while waiting := [name for name in secondaries if name not in outputs]:
        if not (ready := [name for name in waiting if parents[name] in outputs]):
            place = parts.document.place(*path, "secondaries", waiting[0])
            raise VerifyError(
                f"'{waiting[0]}' operates on its own results", "Correct operate-on-gie-id", place
            )
        for name in ready:
            own = _add_gie(
                parts, outputs[parents[name]], name, secondaries[name], (*path, "secondaries", name), ids
            )
            outputs[name] = parts.then(own, Tee, f"{name}.tee") if name in parents.values() else own
            parts.link(outputs[name], join)
    return join


def _add_gie(
    parts: Assembly,
    last: Element,
    name: str,
    spec: Primary | Secondary,
    path: KeyPath,
    ids: Mapping[str, int],
) -> Element:
    gie = parts.add(NvInfer, name, path, is_network=True)
    parts.link(parts.queue(last, name), gie)
    gie.given_spec, gie.thread_name = spec.model_copy(update={"gie_unique_id": ids[name]}), f"{name}.stream"
    gie.place = partial(parts.document.place, *path)
    return gie


def unique_ids(spec: Spec, document: Document) -> dict[str, int]:
    """Give each network without an id the lowest free one. A secondary never gets an id that another operates on."""
    networks = spec.networks()
    if len(networks) > 1 + MAX_SECONDARIES:
        cause = f"there are more than {MAX_SECONDARIES} secondaries"
        raise VerifyError(cause, "Use fewer", document.place("secondaries"))
    taken = {each.spec.gie_unique_id for each in networks}
    operated_on = {each.spec.operate_on_gie_id for each in networks if isinstance(each.spec, Secondary)}
    ids: dict[str, int] = {}
    for name, path, gie in networks:
        if name in ids:
            raise VerifyError(
                f"a secondary is called '{name}'", "Give it another name", document.place(*path)
            )
        if gie.gie_unique_id in ids.values():
            place = document.place(*path, "gie-unique-id")
            raise VerifyError(f"the id {gie.gie_unique_id} is already in use", "Give each its own", place)
        avoided = taken | operated_on if isinstance(gie, Secondary) else taken
        ids[name] = gie.gie_unique_id or next(id for id in itertools.count(1) if id not in avoided)
        taken.add(ids[name])
    return ids
