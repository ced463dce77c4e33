"""A graph, ready to be drawn as SVG."""

from __future__ import annotations

import unicodedata
from itertools import pairwise
from typing import Any

from socsim.views.report.dataflow import Box, Dataflow
from socsim.views.report.layout import Point, lay_out, layer_numbers

MAX_BOXES = 200
_MAX_COLUMNS = 36
_NAME_PX, _DETAIL_PX = 7.3, 6.4  # one column of the style sheet's two monospace sizes


def diagram(flow: Dataflow) -> dict[str, Any] | None:
    """What the template draws, or None if there is nothing or too much."""
    boxes, ages = flow.boxes, flow.ages
    if not 0 < len(boxes) <= MAX_BOXES:
        return None
    # Nodes take the odd layers and data the even ones, so that no arrow runs along a layer.
    lowest = [int(box.kind == "node") for box in boxes]
    layers = layer_numbers(len(boxes), [link for link in ages if 0 in ages[link]], lowest)
    shown = [box._replace(name=_clipped(box.name) + box.suffix, detail=_clipped(box.detail)) for box in boxes]
    sizes = [_size(box) for box in shown]
    layout = lay_out(sizes, layers, list(ages))
    return {
        "size": [round(side) for side in layout.size],
        "boxes": [
            box._asdict() | {"x": round(x), "y": round(y), "width": round(width), "height": height}
            for box, (x, y), (width, height) in zip(shown, layout.corners, sizes, strict=True)
        ],
        "arrows": [_arrow(route, own) for route, own in zip(layout.routes, ages.values(), strict=True)],
    }


def _size(box: Box) -> Point:
    width = max(_columns(box.name) * _NAME_PX, _columns(box.detail) * _DETAIL_PX)
    return (width + 20, 40) if box.kind == "node" else (width + 28, 34)


def _columns(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _clipped(text: str) -> str:
    return text if len(text) <= _MAX_COLUMNS else f"{text[: _MAX_COLUMNS - 1]}\u2026"


def _arrow(route: list[Point], ages: set[int]) -> dict[str, Any]:
    path = f"M{route[0][0]:.0f} {route[0][1]:.0f}"
    for (x, y), (next_x, next_y) in pairwise(route):
        middle = (y + next_y) / 2
        path += f"C{x:.0f} {middle:.0f} {next_x:.0f} {middle:.0f} {next_x:.0f} {next_y:.0f}"
    (x, y), (last_x, last_y) = route[-2:]
    return {
        "path": path,
        "delayed": 0 not in ages,
        "label": ", ".join(f"@{-age}" for age in sorted(ages)) * (ages != {0}),
        "x": round((x + last_x) / 2 + 7),
        "y": round((y + last_y) / 2 + 3),
    }
