"""Give each link its two pads, and sort the elements topologically."""

from __future__ import annotations

import graphlib
from collections import Counter
from collections.abc import Mapping, Sequence

from socsim.errors import suggest
from socsim.runtimes.gstreamer.caps import Caps, intersect
from socsim.runtimes.gstreamer.declaration import Declared
from socsim.runtimes.gstreamer.launch.description import End, Link, Position
from socsim.runtimes.gstreamer.pads import Pad, PadTemplate

_Kind = tuple[str, bool, str]  # an element, and the side and name of one of its templates


class Linker:
    def __init__(self, elements: Mapping[str, Declared]) -> None:
        self.elements = elements
        self.taken: set[End] = set()
        self.next_number: Counter[_Kind] = Counter()
        self.made: Counter[_Kind] = Counter()

    def link_all(self, links: Sequence[Link]) -> None:
        for link in links:
            sources = self._free(link.source, link.position, is_sink=False)
            sinks = self._free(link.sink, link.position, is_sink=True)
            giving = self._caps(link.source)
            pairs = [(source, sink) for source in sources for sink in sinks]
            # If no pair fits, negotiation reports why.
            fitting = (
                pair for pair in pairs if intersect(giving or pair[0].caps, self._taking(link, pair[1]))
            )
            source, sink = next(fitting, pairs[0])
            output, input = self._pad(link.source, source, link), self._pad(link.sink, sink, link)
            output.peer, input.peer = input, output

    def _caps(self, end: End) -> Caps | None:
        """Return the caps that an element states, as a capsfilter does."""
        return self.elements[end.element].values.get("caps")

    def _taking(self, link: Link, template: PadTemplate) -> Caps:
        return self._caps(link.sink) or template.caps

    def _free(self, end: End, position: Position, is_sink: bool) -> list[PadTemplate]:
        """Return the templates that could give this end a pad, with static pads first."""
        element, side = self.elements[end.element], "input" if is_sink else "output"
        templates = [each for each in element.pads if each.is_sink == is_sink]
        if not templates:
            role = "source" if is_sink else "sink"
            raise position.error(f"'{end.element}' is a {role}, and has no {side}", "Remove this link")
        fix = "Join streams with a funnel or a compositor" if is_sink else element.no_output_left
        if end.pad:
            names = [each.name for each in templates]
            if not (templates := [each for each in templates if each.fits(end.pad)]):
                raise position.error(f"'{end.element}' has no {side} '{end.pad}'", suggest("", names))
            if end in self.taken:
                raise position.error(f"{end.element}.{end.pad} is already linked", fix)
        free = [
            each
            for each in sorted(templates, key=lambda each: (each.optional, each.on_request))
            if self.made[end.element, is_sink, each.name] < (each.max_pads if each.on_request else 1)
        ]
        if not free:
            raise position.error(f"'{end.element}' has no {side} left", fix)
        return free

    def _pad(self, end: End, template: PadTemplate, link: Link) -> Pad:
        kind, name = (end.element, template.is_sink, template.name), end.pad or template.name
        while "%" in name or (not end.pad and End(end.element, name) in self.taken):
            name = template.numbered(self.next_number[kind])
            self.next_number[kind] += 1
        digits = name.removeprefix(template.name.partition("%")[0])
        if template.on_request and digits.isdigit():
            self.next_number[kind] = max(self.next_number[kind], int(digits) + 1)
        self.made[kind] += 1
        self.taken.add(End(end.element, name))
        pad = Pad(end.element, name, template, link.position)
        pad.values = {each.name: each.default for each in template.properties}
        element = self.elements[end.element]
        (element.inputs if template.is_sink else element.outputs).append(pad)
        return pad


def check_linked(element: Declared) -> None:
    for is_sink, pads in ((True, element.inputs), (False, element.outputs)):
        needed = [each for each in element.pads if each.is_sink == is_sink and not each.optional]
        if needed and not pads:
            if is_sink:
                cause, fix = f"nothing feeds '{element.name}'", "Link a source to it; is a '!' missing?"
            else:
                cause = f"the output of '{element.name}' goes nowhere"
                fix = "End the chain with a sink, such as fakesink; is a '!' missing?"
            raise element.position.error(cause, fix)
        for template in needed:
            if not template.on_request and not element.pad(template.name):
                raise element.position.error(
                    f"{element.name}.{template.name} is not linked", "Link it, by that name"
                )


def in_flow_order(elements: Mapping[str, Declared]) -> list[str]:
    feeders = {name: [pad.peer.element for pad in each.inputs] for name, each in elements.items()}
    try:
        return list(graphlib.TopologicalSorter(feeders).static_order())
    except graphlib.CycleError as error:
        loop = error.args[1]
        cause = f"the links form a loop: {' ! '.join(loop[:8])}"
        raise elements[loop[0]].position.error(cause, "Remove one of them") from None
