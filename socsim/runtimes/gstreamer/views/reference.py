"""The reference of all elements, from their declarations. `python -m` of this module prints it."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator

from socsim.runtimes.gstreamer.bases.aggregator import Aggregator
from socsim.runtimes.gstreamer.bases.sink import Sink
from socsim.runtimes.gstreamer.bases.source import Source
from socsim.runtimes.gstreamer.bases.transform import Transform
from socsim.runtimes.gstreamer.caps import ANY
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.table import FACTORIES, FAMILIES
from socsim.runtimes.gstreamer.properties import Property

_BASES: dict[str, type[Element]] = {
    "Every element": Element,
    "Sources": Source,
    "Transforms": Transform,
    "Aggregators": Aggregator,
    "Sinks": Sink,
}
_OPENING = """# GStreamer's elements

Written from the declarations by `make generated`. [GStreamer](gstreamer.md) says how pipelines run.
A property marked \\* is socsim's own: it goes under `elements`, and never into the launch line.

## What kinds of element share"""


def listing() -> list[dict[str, str]]:
    """Return the rows of `socsim list elements`."""
    return [
        {"name": name, "family": family, "description": each.summary()}
        for family, elements in FAMILIES.items()
        for each in elements
        for name in _names(each)
    ]


def reference() -> str:
    blocks = [_OPENING]
    for title, base in _BASES.items():
        blocks += [f"### {title}", _table((each.name, each) for each in base.properties)]
    for family, elements in FAMILIES.items():
        blocks.append(f"## {family}")
        blocks += (block for each in elements if _names(each) for block in _section(each))
    return "\n\n".join(filter(None, blocks))


def _names(element: type[Element]) -> list[str]:
    return [name for name in element.factories if FACTORIES[name] is element]


def _section(element: type[Element]) -> Iterator[str]:
    kind, base = [(title, each) for title, each in _BASES.items() if issubclass(element, each)][-1]
    yield f"### {', '.join(_names(element))}"
    yield inspect.getdoc(element) or ""
    pads = ", ".join(
        f"`{pad.name.replace('%s', 'any name')}`"
        + ("" if pad.caps == ANY else f" (`{'; '.join(map(str, pad.caps))}`)")
        for pad in element.pads
    )
    yield f"Pads: {pads}." + (
        "" if base is Element else f" It has the properties of all [{kind.lower()}](#{kind.lower()})."
    )
    shared = base.all_properties()
    rows = [(name, each) for name, each in element.all_properties().items() if shared.get(name) is not each]
    yield _table(
        [*rows, *((f"{pad.name}::{each.name}", each) for pad in element.pads for each in pad.properties)]
    )
    if unmodelled := [
        name for name in element.all_names("unmodelled") if name not in element.all_properties()
    ]:
        yield f"Not modelled, with a note: {', '.join(f'`{name}`' for name in unmodelled)}."


def _table(properties: Iterable[tuple[str, Property]]) -> str:
    rows = []
    for name, each in properties:
        default = "" if each.default in (None, "") else each.to_text(each.default)
        mark = "\\*" if each.socsim_only else ""
        rows.append(f"| `{name}`{mark} | {default} | {each.values} | {each.doc} |")
    return (
        "\n".join(["| property | default | values | meaning |", "|---|---|---|---|", *rows]) if rows else ""
    )


if __name__ == "__main__":
    print(reference())
