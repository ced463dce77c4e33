"""Build linked elements with their properties from a workload."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from socsim.data.files import path_from
from socsim.errors import InputError, suggest
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.application import AppSink, AppSrc
from socsim.runtimes.gstreamer.elements.core.unknown import stand_in
from socsim.runtimes.gstreamer.elements.table import FACTORIES
from socsim.runtimes.gstreamer.launch.description import (
    Assignment,
    Description,
    End,
    Link,
    ParsedElement,
    Text,
)
from socsim.runtimes.gstreamer.launch.parser import parse_launch
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.linking import Linker, check_linked
from socsim.runtimes.gstreamer.plan.settings import CHILD, Setting, apply, key_of
from socsim.runtimes.gstreamer.spec import Spec
from socsim.workload.loading import Workload

_QUEUE_BEFORE = "queue-before"


def describe(workload: Workload) -> Description:
    """Parse the launch line, and add the queues that `queue-before` asks for."""
    spec, document = workload.spec, workload.document
    assert isinstance(spec, Spec)
    description = parse_launch(Text(spec.pipeline, document.place("pipeline")), spec.vars)
    queued = set()
    for name, settings in spec.elements.items():
        for key, value in settings.items():
            if (
                key_of(key) == _QUEUE_BEFORE
                and value is not None
                and str(value).lower() in ("true", "yes", "1")
            ):
                queued.add(name)
    description.links = [
        each for link in description.links for each in _with_queue(link, queued, description)
    ]
    for name in spec.elements:
        if name not in description.elements:
            fix = suggest(name, description.elements)
            raise InputError(f"the pipeline has no element '{name}'", fix, document.place("elements", name))
    return description


def folder_of(workload: Workload) -> Path:
    own = workload.spec.folder if isinstance(workload.spec, Spec) else None
    return path_from(workload.document.folder, own or "")


def build(workload: Workload, description: Description) -> dict[str, Element]:
    inputs = Counter(link.sink.element for link in description.links)
    outputs = Counter(link.source.element for link in description.links)
    elements = {
        name: _make_element(each, inputs[name], outputs[name]) for name, each in description.elements.items()
    }
    for element in elements.values():
        element.folder = folder_of(workload)
    settings = [(elements[name], each) for name, each in _settings(workload, description)]
    for element, setting in settings:
        if CHILD not in setting.key:
            apply(element, setting)
    Linker(elements).link_all(description.links)
    for element, setting in settings:
        if CHILD in setting.key:
            apply(element, setting)
    for element in elements.values():
        check_linked(element)
    _link_applications(elements)
    return elements


def _with_queue(link: Link, queued: set[str], description: Description) -> list[Link]:
    if link.sink.element not in queued:
        return [link]
    name = f"before_{link.sink.element}"
    while name in description.elements:
        name += "_"
    limit = {"max-size-buffers": Assignment("2", link.position)}  # a longer queue would only add latency
    description.elements[name] = ParsedElement("queue", link.position, name, limit, named=True)
    return [link._replace(sink=End(name)), link._replace(source=End(name))]


def _make_element(parsed: ParsedElement, inputs: int, outputs: int) -> Element:
    if parsed.factory in FACTORIES:
        return FACTORIES[parsed.factory](parsed.factory, parsed.name, parsed.position)
    guess = suggest(parsed.factory, FACTORIES)
    guess = f" {guess}" if guess.startswith("Did") else ""
    if parsed.factory.startswith("playbin"):
        fix = "Import a graph dump of it, or write it out: uridecodebin uri=... ! queue ! kmssink"
        raise parsed.position.error("playbin chooses its elements only when it runs", fix)
    if not inputs and not outputs:
        raise parsed.position.error(
            f"'{parsed.factory}' is not a known element, and is linked to nothing",
            guess.strip() or "Is a '!' or a '=' missing, or a quote around a value with spaces?",
        )
    kind = stand_in(inputs, outputs)
    element = kind(parsed.factory, parsed.name, parsed.position)
    element.unknown_note = (
        f"UNKNOWN ELEMENT: socsim does not know {parsed.factory}. {kind.behaviour}, so the figures may be too "
        f"good. Give it a time, as in {element.setting('time')}=5ms.{guess}"
    )
    return element


def _settings(workload: Workload, description: Description) -> Iterator[tuple[str, Setting]]:
    """Yield all settings. Those under `elements` come last, so they override the line's."""
    spec = workload.spec
    assert isinstance(spec, Spec)
    for name, parsed in description.elements.items():
        for key, (value, position) in parsed.properties.items():
            yield name, Setting(key, value, position, True)
    for name, settings in spec.elements.items():
        for key, value in settings.items():
            if value is not None:
                yield name, Setting(key, value, workload.document.place("elements", name, key), False)


def _link_applications(elements: dict[str, Element]) -> None:
    """Link appsinks to the appsrc that an application feeds from them. A launch line cannot express this."""
    sinks = {name: each for name, each in elements.items() if isinstance(each, AppSink)}
    sources = [each for each in elements.values() if isinstance(each, AppSrc)]
    claimed = {name for source in sources for name in source["from"] or ()}
    for source in sources:
        names = source["from"]
        if names is None:
            free = [name for name in sinks if name not in claimed and not sinks[name].outputs]
            alike = [name for name in free if _number(name) == _number(source.name)]
            names = free if len(sources) == 1 and not alike else alike
            names = [name for name in names if name not in _reached_from(source, elements)]
            if names:
                source.notes.append(
                    f"The application is assumed to feed '{source.name}' from {' and '.join(names)}. "
                    f"If not, set {source.setting('from')}."
                )
        for name in filter(None, names):
            if name not in sinks or sinks[name].outputs:
                fix = suggest(name, (other for other, each in sinks.items() if not each.outputs))
                cause = f"'{name}' is not an appsink, or another appsrc takes from it"
                raise InputError(cause, fix or "Name an appsink of the line", str(source.given["from"]))
            output = Pad(name, "application", src_pad(), source.position)
            input = Pad(source.name, f"from_{name}", sink_pad(), source.position)
            output.peer, input.peer = input, output
            sinks[name].outputs.append(output)
            source.inputs.append(input)


def _number(name: str) -> str:
    return re.findall("[0-9]*$", name)[0]


def _reached_from(source: Element, elements: dict[str, Element]) -> set[str]:
    reached, waiting = set(), [source]
    while waiting:
        for pad in waiting.pop().outputs:
            if pad.peer.element not in reached:
                reached.add(pad.peer.element)
                waiting.append(elements[pad.peer.element])
    return reached
