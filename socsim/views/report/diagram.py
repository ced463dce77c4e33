"""A graph, ready to be drawn as SVG."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from socsim.views.letters import short, width_in_letters
from socsim.views.report.dataflow import Box, Dataflow
from socsim.views.report.layout import Point, lay_out, layer_numbers

MAX_BOXES = 200
_MAX_LETTERS = 36
_NAME_PX, _DETAIL_PX = 7.3, 6.4  # the width of a letter in the style sheet's two monospace sizes


def diagram(flow: Dataflow) -> dict[str, Any] | None:
    """Return what the template draws, or None if the graph is empty or too large."""
    boxes, ages = flow.boxes, flow.ages
    if not 0 < len(boxes) <= MAX_BOXES:
        return None
    # Nodes take the odd layers and data the even ones, so that no arrow runs along a layer.
    first_layers = [int(box.kind == "node") for box in boxes]
    layers = layer_numbers(len(boxes), [link for link in ages if 0 in ages[link]], first_layers)
    shown = [
        box._replace(name=short(box.name, _MAX_LETTERS) + box.suffix, detail=short(box.detail, _MAX_LETTERS))
        for box in boxes
    ]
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
    width = max(width_in_letters(box.name) * _NAME_PX, width_in_letters(box.detail) * _DETAIL_PX)
    return (width + 20, 40) if box.kind == "node" else (width + 28, 34)


def _arrow(route: list[Point], ages: set[int]) -> dict[str, Any]:
    path = f"M{route[0][0]:.0f} {route[0][1]:.0f}"
    for (x, y), (next_x, next_y) in pairwise(route):
        middle = (y + next_y) / 2
        path += f"C{x:.0f} {middle:.0f} {next_x:.0f} {middle:.0f} {next_x:.0f} {next_y:.0f}"
    (x, y), (last_x, last_y) = route[-2:]
    return {
        "path": path,
        "delayed": 0 not in ages,
        "label": "" if ages == {0} else ", ".join(f"@{-age}" for age in sorted(ages)),
        "x": round((x + last_x) / 2 + 7),
        "y": round((y + last_y) / 2 + 3),
    }
