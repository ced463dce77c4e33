"""The workload file format for DeepStream pipelines."""

from __future__ import annotations

from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

from socsim.data.documents import Tree
from socsim.data.validation import KeyPath
from socsim.errors import InputError, suggest
from socsim.runtimes.gstreamer.deepstream.parts import Branch, Osd, Output, ScriptedBuffer, Tiler
from socsim.runtimes.gstreamer.elements.nvidia.properties import (
    Muxer,
    Primary,
    Release,
    Secondary,
    Streams,
    Tracker,
    VideoSource,
)
from socsim.workload.spec import BaseSpec

_SHORTHANDS = {"live": "sources.*.live"}
_ELEMENTS = ("muxer", "primary", "tracker", "tiler", "osd", "sink")
_OF_NETWORKS = {
    "interval": (Primary, "interval"),
    "batch": (Secondary, "batch-size"),
    "reinfer": (Secondary, "secondary-reinfer-interval"),
    "async": (Secondary, "classifier-async-mode"),
}
PRIMARY = "primary"
MAX_SECONDARIES = 64


class NamedNetwork(NamedTuple):
    name: str
    path: KeyPath
    spec: Primary | Secondary


class Spec(BaseSpec):
    """Sources, a muxer, a primary detector, a tracker, secondaries side by side, and a sink."""

    # Of DeepStream. The SoC has a default. Releases after 6.3 behave as 6.3 does.
    release: Release | None = None
    streams: Streams | None = None  # the sources are repeated, or cut, to this many
    # By default, one camera.
    sources: Annotated[
        dict[str, Annotated[VideoSource, BeforeValidator(lambda given: given or {})]], Field(min_length=1)
    ] = Field(default_factory=lambda: {"camera": VideoSource()})
    script: tuple[ScriptedBuffer, ...] = ()  # input buffers, in place of what the muxer would collect
    muxer: Muxer = Field(default_factory=Muxer)
    primary: Primary | None = None  # the detector on whole frames
    tracker: Tracker = Field(default_factory=Tracker)
    analytics: bool = False  # adds nvdsanalytics
    secondaries: dict[str, Secondary] = Field(default_factory=dict)  # networks on the primary's objects
    branches: dict[str, Branch] = Field(default_factory=dict)  # more primaries, side by side
    tiler: Tiler | None = None
    osd: Osd | None = None
    sink: Output = Field(default_factory=Output)  # the streams' figures are those at this one
    sinks: dict[str, Output] = Field(default_factory=dict)  # more sinks

    def stream_count(self) -> int:
        return self.streams or sum(source.count for source in self.sources.values())

    def networks(self) -> list[NamedNetwork]:
        """Those that are on, each primary before its secondaries."""
        found = []
        branches: list[tuple[str, KeyPath, Spec | Branch]] = [("", (), self)]
        branches += [(f"{name}-", ("branches", name), each) for name, each in self.branches.items()]
        for prefix, path, branch in branches:
            if branch.primary:
                found.append(NamedNetwork(prefix + PRIMARY, (*path, PRIMARY), branch.primary))
                own = [(name, each) for name, each in branch.secondaries.items() if each.enable]
                found += [NamedNetwork(name, (*path, "secondaries", name), each) for name, each in own]
        return found

    def setting_paths(self, setting: str, tree: Tree) -> list[KeyPath]:
        """Shorthands and `*` reach every source or secondary. In keys, `_` may stand for `-`."""
        if setting in _OF_NETWORKS:
            kind, key = _OF_NETWORKS[setting]
            if paths := [(*each.path, key) for each in self.networks() if isinstance(each.spec, kind)]:
                return paths
            setting = f"secondaries.*.{key}" if kind is Secondary else f"{PRIMARY}.{key}"
        section, _, rest = _SHORTHANDS.get(setting, setting).partition(".")
        if section == "data" and rest.endswith(".source.files"):  # as `--input` puts it
            section, rest = "sources", rest.removesuffix("source.files") + "pictures"
        if section in _ELEMENTS and rest:
            return [(section, *_keys(rest))]
        if section not in ("sources", "secondaries", "branches", "sinks") or not rest:
            return super().setting_paths(setting, tree)
        names = list(getattr(self, section))
        if rest.startswith("*."):
            if not names:
                raise InputError(f"the workload has no {section}", "Add one to the file first")
            return [(section, name, *_keys(rest[2:])) for name in names]
        if not (found := [name for name in names if f"{rest}.".startswith(f"{name}.")]):
            given = rest.partition(".")[0]
            raise InputError(
                f"'{section}' has no '{given}'", suggest(given, names) or "Add it to the file first"
            )
        name = max(found, key=len)
        return [(section, name, *_keys(rest[len(name) + 1 :]))]


def _keys(dotted: str) -> list[str]:
    return dotted.replace("_", "-").split(".") if dotted else []
