"""Build a pipeline in code, as deepstream-app does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from socsim.data.documents import Document
from socsim.data.validation import KeyPath
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.queue import Queue
from socsim.runtimes.gstreamer.launch.description import Description, End, Link, ParsedElement, Text
from socsim.runtimes.gstreamer.plan.linking import Linker

Made = TypeVar("Made", bound=Element)


class Assembly:
    def __init__(self, document: Document, networks: Sequence[str]) -> None:
        """Networks keep their names, because the figures use them. Another element with the same name is renamed."""
        self.document, self._reserved = document, set(networks)
        self.elements: dict[str, Element] = {}
        self.description = Description({}, [])

    def add(
        self, kind: type[Made], name: str, path: KeyPath = (), is_network: bool = False, **values: Any
    ) -> Made:
        """Add an element. Its errors are reported at `path` in the workload."""
        while name in self.elements or (name in self._reserved and not is_network):
            name += "_"
        factory, position = (kind.factories or (name,))[0], Text("", self.document.place(*path)).at(-1)
        self.elements[name] = element = kind(factory, name, position)
        self.description.elements[name] = ParsedElement(factory, position, name, named=True)
        element.values |= values
        element.folder = self.document.folder
        return element

    def link(self, source: Element, sink: Element, pad: str = "") -> None:
        self.description.links.append(Link(End(source.name, pad), End(sink.name), sink.position))

    def then(self, last: Element, kind: type[Made], name: str, path: KeyPath = (), **values: Any) -> Made:
        element = self.add(kind, name, path, **values)
        self.link(last, element)
        return element

    def queue(self, last: Element, before: str, pad: str = "") -> Element:
        """Add a queue without limits. The pools limit what it can hold."""
        limits = dict.fromkeys(("max-size-buffers", "max-size-bytes", "max-size-time"), 0)
        queue = self.add(Queue, f"{before}.queue", **limits)  # type: ignore[arg-type]
        queue.thread_name = before
        self.link(last, queue, pad)
        return queue

    def linked(self) -> dict[str, Element]:
        Linker(self.elements).link_all(self.description.links)
        return self.elements
