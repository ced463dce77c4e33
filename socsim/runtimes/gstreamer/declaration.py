"""The declaration of an element: its names, pads and properties, and its rules for caps."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from socsim.data.shapes import Shape
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.caps import ANY, Caps, Structure, intersect
from socsim.runtimes.gstreamer.launch.description import Position
from socsim.runtimes.gstreamer.pads import Pad, PadTemplate, sink_pad, src_pad
from socsim.runtimes.gstreamer.properties import Property


class Declared:
    """The part of an element that verification needs. `element[NAME]` is the value of one of its properties.

    A class adds its `properties`, `harmless` and `unmodelled` to those of its bases.
    """

    factories: ClassVar[tuple[str, ...]] = ()  # its names in a launch line
    pads: ClassVar[tuple[PadTemplate, ...]] = (sink_pad(), src_pad())
    properties: ClassVar[tuple[Property, ...]] = ()
    harmless: ClassVar[str] = ""  # its and its pads' properties that do not affect timing; `*` is a wildcard
    unmodelled: ClassVar[str] = ""  # properties that affect timing but are ignored, with a note
    all_listed: ClassVar[bool] = False  # if True, any other property is an error instead of a note
    no_output_left: ClassVar[str] = "Split a stream with a tee"  # the fix to suggest for too many links
    # What it can change between input and output: `media`, `features`, or one of `video.PICTURE_FIELDS`.
    converts: ClassVar[tuple[str, ...]] = ()

    def __init__(self, factory: str, name: str, position: Position) -> None:
        self.factory, self.name, self.position = factory, name, position
        self.values = {key: each.default for key, each in self.all_properties().items()}
        self.given: dict[str, object] = {}  # the place of each property that the user set
        self.inputs: list[Pad] = []  # in the order of their links
        self.outputs: list[Pad] = []
        self.notes: list[str] = []
        self.warnings: list[str] = []  # notes on what is assumed or not modelled, which are shown first
        self.folder = Path()  # relative paths in its properties start here
        self.unknown_note = ""  # the note for an unknown element that has no `time`

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def pad(self, name: str) -> Pad | None:
        return next((pad for pad in (*self.inputs, *self.outputs) if pad.name == name), None)

    @property
    def main_input(self) -> Pad | None:
        """The input whose caps the outputs follow."""
        return next((pad for pad in self.inputs if not pad.template.independent_caps), None)

    def reaches(self, pad: Pad) -> Iterable[Pad]:
        """Return the outputs that this input's frames go to."""
        return self.outputs

    @classmethod
    def summary(cls) -> str:
        return " ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split())

    @classmethod
    @cache
    def all_properties(cls) -> Mapping[str, Property]:
        return {
            each.name: each for base in reversed(cls.__mro__) for each in vars(base).get("properties", ())
        }

    @classmethod
    @cache
    def all_names(cls, listing: str) -> tuple[str, ...]:
        """Return the names under `harmless` or `unmodelled` in the class and its bases."""
        return tuple(name for base in cls.__mro__ for name in vars(base).get(listing, "").split())

    # Negotiation calls `accepted` from the sinks upstream, then `offered`, `fixate` and `shape` downstream.

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        """Return the caps that an input accepts, given the caps allowed on each output. The template applies later."""
        caps = ANY
        if not pad.template.independent_caps:
            for allowed in downstream.values():
                caps = intersect(map(self.carried, allowed), caps)
        if self.converts and "media" not in self.converts and len(self.inputs) == len(downstream) == 1:
            return *next(iter(downstream.values())), *caps  # prefer passthrough
        return caps

    def gives(self, pad: Pad) -> Caps:
        """Return all caps that the output could ever have."""
        return pad.template.caps

    def offered(self, pad: Pad) -> Caps:
        """Return the caps that the output can have, once the inputs' caps are fixed."""
        return (self.carried(self.main_input.caps),) if self.main_input else ANY

    def preferred(self, pad: Pad) -> Structure:
        """Return the output's caps for the case that downstream elements leave a choice."""
        assert self.main_input
        caps = self.main_input.caps
        return Structure(caps.media, {key: caps[key] for key in video.PICTURE_FIELDS if key in caps.fields})

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        wanted = self.preferred(pad)
        chosen = next((each for each in options if not each.conflict(wanted)), options[0])
        media = chosen.media or wanted.media
        if media != wanted.media:
            usual_format = {video.RAW: {"format": "I420"}, video.BAYER: {"format": "bggr"}}.get(media, {})
            wanted = wanted.without(["format"]).with_fields(usual_format)
        return Structure(media, chosen.fields, chosen.features).fixated(wanted.fields)

    def shape(self, pad: Pad) -> Shape:
        """Return the shape of one buffer on the output."""
        source = self.main_input
        if source and video.same_layout(source.caps, pad.caps):
            return source.shape
        return video.shape_of(pad.caps)

    def carried(self, caps: Structure) -> Structure:
        """Return the part of the caps that is the same on both sides of the element."""
        if not self.converts:
            return caps
        kept = {key: caps[key] for key in video.PICTURE_FIELDS if key in caps.fields}
        if "media" in self.converts:
            return Structure("", kept).without((*self.converts, "format"))
        return Structure(caps.media, kept, caps.features).without(self.converts)
