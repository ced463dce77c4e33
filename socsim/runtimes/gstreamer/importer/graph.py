"""Make a pipeline description from graph dumps."""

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
from socsim.runtimes.gstreamer.importer.dump import Dump, DumpedElement, DumpedLink
from socsim.runtimes.gstreamer.importer.reader import ImportedPipeline
from socsim.runtimes.gstreamer.launch.description import (
    Assignment,
    Description,
    End,
    Link,
    ParsedElement,
    Text,
)
from socsim.runtimes.gstreamer.plan.settings import is_listed
from socsim.runtimes.gstreamer.properties import Choice, Property

_ELLIPSES = ("\u2026", "...")


def read(texts: Sequence[Text]) -> Callable[[Chip], ImportedPipeline]:
    """A program dumps each pipeline in several states. Use the dump with the most negotiated links."""
    best: dict[str, tuple[int, Text, dict[str, DumpedElement], list[DumpedLink]]] = {}
    for text in texts:
        dump = Dump(text)
        elements, links = dump.flattened(_is_opaque)
        negotiated = sum(bool(link.caps) for link in links)
        if negotiated >= best.get(dump.name, (0,))[0]:
            best[dump.name] = negotiated, text, elements, links
    pipeline = ImportedPipeline(Description({}, []))
    for negotiated, text, elements, links in best.values():
        if shared := elements.keys() & pipeline.description.elements.keys():
            raise InputError(
                f"another graph also has '{min(shared)}'",
                "Import the dumps of one program at a time",
                text.name,
            )
        if not links:
            raise InputError("the graph has no links", "Dump it in the PLAYING state", text.name)
        if texts[1:]:
            pipeline.notes.append(
                f"{text.name} was read: it has the most negotiated links of its pipeline's dumps."
            )
        if not negotiated:
            pipeline.notes.append(
                f"{text.name} has no negotiated caps. A dump in the PLAYING state has them."
            )
        _add_graph(pipeline, elements, links)
    return lambda chip: pipeline


def _factory(element: DumpedElement) -> str:
    """Find the factory from the class, such as GstVideoTestSrc, or else from a default name, such as queue0."""
    by_class = (
        re.sub(r"[^\w-]", "", element.type_name.lower().removeprefix("gst"), flags=re.ASCII) or "unknown"
    )
    by_name = re.sub(r"-?[0-9]+$", "", element.name)
    return (
        by_name
        if by_class not in FACTORIES
        and by_name in FACTORIES
        and by_name != element.name
        and not element.is_bin
        else by_class
    )


def _is_opaque(element: DumpedElement) -> bool:
    """A bin such as rtspsrc or fpsdisplaysink is one element to socsim."""
    return issubclass(FACTORIES.get(_factory(element), Element), Source | Sink)


def _add_graph(
    pipeline: ImportedPipeline, elements: dict[str, DumpedElement], links: list[DumpedLink]
) -> None:
    description = pipeline.description
    has_properties = any(element.properties for element in elements.values())
    if not has_properties:
        pipeline.notes.append("The dump has no properties, so all are at their defaults. Dump with SHOW_ALL.")
    linked = {end.element for link in links for end in link[:2]}
    for name, element in elements.items():
        if name in linked:
            values = dict(_properties(element, pipeline.notes)) if has_properties else {}
            properties = {key: Assignment(value, element.position) for key, value in values.items()}
            description.elements[name] = ParsedElement(_factory(element), element.position, name, properties)
    if unlinked := [name for name in elements if name not in linked]:
        pipeline.notes.append(f"Left out, as nothing is linked to them: {listed(unlinked)}.")
    input_caps = {link.sink.element: _caps_text(link) for link in links}
    for link in _in_flow_order(links):
        _add_link(description, link, input_caps.get(link.source.element, ""))
    kinds = {
        name: FACTORIES.get(description.elements[name].factory, Element)
        for name in elements
        if name in linked
    }
    if with_pads := [name for name, kind in kinds.items() if any(pad.properties for pad in kind.pads)]:
        pipeline.notes.append(
            f"A dump has no properties of pads, such as windows and pool sizes. Add those of {listed(with_pads)}."
        )


def _add_link(description: Description, link: DumpedLink, caps_before: str) -> None:
    """Add a link. Where the caps change, add them too, so that socsim negotiates what GStreamer did."""
    source, sink = (description.elements[end.element] for end in link[:2])
    start, end = _without_needless_pad(link.source, source), _without_needless_pad(link.sink, sink)
    caps, position = _caps_text(link), source.position
    if caps and sink.factory == "capsfilter":
        sink.properties["caps"], sink.inline = (
            Assignment(caps, sink.position),
            sink.name.startswith("capsfilter"),
        )
    elif caps and caps != caps_before and source.factory != "capsfilter":
        between = End(f"caps_{len(description.elements)}_{source.name}")
        properties = {"caps": Assignment(caps, position)}
        description.elements[between.element] = ParsedElement(
            "capsfilter", position, between.element, properties, inline=True
        )
        description.links.append(Link(start, between, position))
        start = between
    description.links.append(Link(start, end, position))


def _without_needless_pad(end: End, parsed: ParsedElement) -> End:
    """Keep a pad's name only if the element has several pads that it could mean."""
    templates = [each for each in FACTORIES.get(parsed.factory, Element).pads if each.fits(end.pad)]
    if (
        not templates
        or (end.pad in ("src", "sink") and len(templates) == 1)
        or parsed.factory in ("tee", "funnel")
    ):
        return End(end.element)
    return End(end.element) if templates[0].max_pads == 1 else end


def _in_flow_order(links: list[DumpedLink]) -> Iterator[DumpedLink]:
    """Yield the links depth first, with each element's outputs in the order of their numbers."""
    leaving: dict[str, list[DumpedLink]] = {}
    for link in sorted(links, key=lambda link: (len(link.source.pad), link.source.pad), reverse=True):
        leaving.setdefault(link.source.element, []).append(link)
    fed = {link.sink.element for link in links}
    for first in sorted(leaving, key=lambda name: (name in fed, name)):
        waiting = leaving.pop(first, [])
        while waiting:
            yield (link := waiting.pop())
            waiting += leaving.pop(link.sink.element, [])


def _caps_text(link: DumpedLink) -> str:
    if not link.caps:
        return ""
    keys = [
        key
        for key in video.PICTURE_FIELDS
        if key in link.caps and link.caps["media"].startswith(("video", "image"))
    ]
    return ",".join([link.caps["media"], *(f"{key}={link.caps[key]}" for key in keys)])


def _properties(element: DumpedElement, notes: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the properties that affect timing. A dump also has counters and other values that cannot be set."""
    if (kind := FACTORIES.get(_factory(element))) is None:
        return
    declared = kind.all_properties()
    # What a dump leaves out has the default of the base class, which may not be the element's.
    base = next((each for each in (Sink, Transform) if issubclass(kind, each) and not element.is_bin), None)
    for each in base.properties if base else ():
        if each.name not in element.properties and declared[each.name].default != each.default:
            yield each.name, each.to_text(each.default)
    for key, text in element.properties.items():
        if key in declared and not declared[key].socsim_only:
            if (value := _value(declared[key], text)) is None:
                if key != "caps":
                    notes.append(
                        f"The dump's value for {key} of '{element.name}' cannot be read. Add it to the line."
                    )
            elif value != declared[key].to_text(declared[key].default):
                yield key, value
        elif is_listed(kind, "unmodelled", key) and re.fullmatch(r"[\w.-]+", text):
            yield key, text


def _value(declared: Property, text: str) -> str | None:
    if text.endswith(_ELLIPSES):
        return None
    if isinstance(declared, Choice):  # some releases write the value's description, or its name in C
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
