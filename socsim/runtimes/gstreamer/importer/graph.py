"""From dumped graphs to a launch line's elements and links."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from socsim.errors import InputError, listed
from socsim.hardware.loading import Chip
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.bases.sink import Sink
from socsim.runtimes.gstreamer.bases.source import Source
from socsim.runtimes.gstreamer.bases.transform import Transform
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.table import FACTORIES
from socsim.runtimes.gstreamer.importer.dump import Box, Dump, Wire
from socsim.runtimes.gstreamer.importer.found import Found
from socsim.runtimes.gstreamer.launch.description import Assignment, Description, End, Link, Mention, Text
from socsim.runtimes.gstreamer.plan.settings import is_listed
from socsim.runtimes.gstreamer.properties import Choice, Property

_CUT_SHORT = ("\u2026", "...")


def read(texts: Sequence[Text]) -> Callable[[Chip], Found]:
    """A program dumps each pipeline in several states. The one with the most negotiated links is taken."""
    best: dict[str, tuple[int, Text, dict[str, Box], list[Wire]]] = {}
    for text in texts:
        dump = Dump(text)
        boxes, wires = dump.flattened(_stays_whole)
        negotiated = sum(bool(wire.caps) for wire in wires)
        if negotiated >= best.get(dump.name, (0,))[0]:
            best[dump.name] = negotiated, text, boxes, wires
    found = Found(Description({}, []))
    for negotiated, text, boxes, wires in best.values():
        if shared := boxes.keys() & found.description.elements.keys():
            raise InputError(
                f"another graph also has '{min(shared)}'", "Import one program's at a time", text.name
            )
        if not wires:
            raise InputError("the graph has no links", "Dump it while the pipeline plays", text.name)
        if texts[1:]:
            found.notes.append(f"Of the dumps of its pipeline, {text.name} was read.")
        if not negotiated:
            found.notes.append(
                f"{text.name} has no negotiated caps. A dump made while the pipeline plays has them."
            )
        _add_graph(found, boxes, wires)
    return lambda chip: found


def _factory(box: Box) -> str:
    """A dump has only the class, such as GstVideoTestSrc. An element without a name of its own shows its factory."""
    by_class = re.sub(r"[^\w-]", "", box.type_name.lower().removeprefix("gst"), flags=re.ASCII) or "unknown"
    by_name = re.sub(r"-?[0-9]+$", "", box.name)
    return (
        by_name
        if by_class not in FACTORIES and by_name in FACTORIES and by_name != box.name and not box.is_bin
        else by_class
    )


def _stays_whole(box: Box) -> bool:
    """A bin such as rtspsrc or fpsdisplaysink is one element to socsim."""
    return issubclass(FACTORIES.get(_factory(box), Element), Source | Sink)


def _add_graph(found: Found, boxes: dict[str, Box], wires: list[Wire]) -> None:
    description = found.description
    has_properties = any(box.properties for box in boxes.values())
    if not has_properties:
        found.notes.append("The dump has no properties, so all are at their defaults. Dump with SHOW_ALL.")
    linked = {end.element for wire in wires for end in wire[:2]}
    for name, box in boxes.items():
        if name in linked:
            values = dict(_properties(box, found.notes)) if has_properties else {}
            properties = {key: Assignment(value, box.position) for key, value in values.items()}
            description.elements[name] = Mention(_factory(box), box.position, name, properties)
    if idle := [name for name in boxes if name not in linked]:
        found.notes.append(f"Left out, as nothing is linked to them: {listed(idle)}.")
    coming = {wire.sink.element: _caps_text(wire) for wire in wires}
    for wire in _in_flow_order(wires):
        _add_link(description, wire, coming.get(wire.source.element, ""))
    kinds = {
        name: FACTORIES.get(description.elements[name].factory, Element) for name in boxes if name in linked
    }
    if with_pads := [name for name, kind in kinds.items() if any(pad.properties for pad in kind.pads)]:
        found.notes.append(
            f"A dump has no properties of pads, such as windows and pool sizes. Add those of {listed(with_pads)}."
        )


def _add_link(description: Description, wire: Wire, caps_before: str) -> None:
    """Where the caps change, the line states them, so that socsim negotiates what GStreamer did."""
    source, sink = (description.elements[end.element] for end in wire[:2])
    start, end = _plain(wire.source, source), _plain(wire.sink, sink)
    caps, position = _caps_text(wire), source.position
    if caps and sink.factory == "capsfilter":
        sink.properties["caps"], sink.inline = (
            Assignment(caps, sink.position),
            sink.name.startswith("capsfilter"),
        )
    elif caps and caps != caps_before and source.factory != "capsfilter":
        between = End(f"caps_{len(description.elements)}_{source.name}")
        properties = {"caps": Assignment(caps, position)}
        description.elements[between.element] = Mention(
            "capsfilter", position, between.element, properties, inline=True
        )
        description.links.append(Link(start, between, position))
        start = between
    description.links.append(Link(start, end, position))


def _plain(end: End, mention: Mention) -> End:
    """A pad's name is kept only where it tells the element's pads apart."""
    templates = [each for each in FACTORIES.get(mention.factory, Element).pads if each.fits(end.pad)]
    if (
        not templates
        or (end.pad in ("src", "sink") and len(templates) == 1)
        or mention.factory in ("tee", "funnel")
    ):
        return End(end.element)
    return End(end.element) if templates[0].max_pads == 1 else end


def _in_flow_order(wires: list[Wire]) -> Iterator[Wire]:
    """Depth first, with each element's outputs in the order of their numbers."""
    leaving: dict[str, list[Wire]] = {}
    for wire in sorted(wires, key=lambda wire: (len(wire.source.pad), wire.source.pad), reverse=True):
        leaving.setdefault(wire.source.element, []).append(wire)
    fed = {wire.sink.element for wire in wires}
    for first in sorted(leaving, key=lambda name: (name in fed, name)):
        waiting = leaving.pop(first, [])
        while waiting:
            yield (wire := waiting.pop())
            waiting += leaving.pop(wire.sink.element, [])


def _caps_text(wire: Wire) -> str:
    if not wire.caps:
        return ""
    keys = [
        key
        for key in video.PICTURE_FIELDS
        if key in wire.caps and wire.caps["media"].startswith(("video", "image"))
    ]
    return ",".join([wire.caps["media"], *(f"{key}={wire.caps[key]}" for key in keys)])


def _properties(box: Box, notes: list[str]) -> Iterator[tuple[str, str]]:
    """Those that bear on timing. A dump also has counters and other values that cannot be set."""
    if (kind := FACTORIES.get(_factory(box))) is None:
        return
    declared = kind.all_properties()
    # What a dump leaves out has the default of the base class, which may not be the element's.
    base = next((each for each in (Sink, Transform) if issubclass(kind, each) and not box.is_bin), None)
    for each in base.properties if base else ():
        if each.name not in box.properties and declared[each.name].default != each.default:
            yield each.name, each.to_text(each.default)
    for key, text in box.properties.items():
        if key in declared and not declared[key].socsim_only:
            if (value := _value(declared[key], text)) is None:
                if key != "caps":
                    notes.append(
                        f"The dump cuts {key} of '{box.name}' short, or spells it oddly. Add it to the line."
                    )
            elif value != declared[key].to_text(declared[key].default):
                yield key, value
        elif is_listed(kind, "unmodelled", key) and re.fullmatch(r"[\w.-]+", text):
            yield key, text


def _value(declared: Property, text: str) -> str | None:
    if text.endswith(_CUT_SHORT):
        return None
    if isinstance(declared, Choice):  # some releases write a sentence, or the name that C has for it
        names = [
            name for name in declared.numbered.values() if name.lower() in text.lower().replace("_", "-")
        ]
        text = max(names, key=len, default=text)
    if child := re.fullmatch(r"\(Gst(\w+)\) .*", text):
        text = child[1].lower()
    try:
        return declared.to_text(declared.read(text))
    except InputError:
        return None
