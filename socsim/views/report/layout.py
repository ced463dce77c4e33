"""Sugiyama's layered layout of a directed graph, from top to bottom.

Boxes get their layers by longest path, and long links get dummy boxes. The barycentre heuristic orders each layer.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

Point = tuple[float, float]
Link = tuple[int, int]  # from one box to another

_GAP_ACROSS, _GAP_DOWN, _MARGIN = 18, 22, 4
_PASSES = 7


class Layout(NamedTuple):
    size: Point
    corners: list[Point]  # of each box, top left
    routes: list[list[Point]]  # of each link, from its first box to its second


def layer_numbers(count: int, links: Sequence[Link], first_layers: Sequence[int]) -> list[int]:
    """Longest-path layering: each box is below all boxes that lead to it. `links` must have no cycle.

    A box with no link to it starts in the layer that `first_layers` gives, and then moves down to its readers.
    """
    before: dict[int, list[int]] = {box: [] for box in range(count)}
    after: dict[int, list[int]] = {box: [] for box in range(count)}
    for first, second in links:
        before[second].append(first)
        after[first].append(second)
    layers = list(first_layers)
    for box in TopologicalSorter(before).static_order():
        layers[box] = max((layers[each] + 1 for each in before[box]), default=layers[box])
    for box in range(count):
        if after[box] and not before[box]:
            layers[box] = min(layers[each] for each in after[box]) - 1
    in_use = sorted(set(layers))
    return [in_use.index(layer) for layer in layers]


def lay_out(sizes: Sequence[Point], layers: Sequence[int], links: Sequence[Link]) -> Layout:
    """Place the boxes and route the links. A link may point upwards, and has a dummy box in each layer it crosses."""
    widths, layer_of = [width for width, _ in sizes], list(layers)
    chains = []
    for link in links:
        top, bottom = sorted(link, key=layer_of.__getitem__)
        between = range(layer_of[top] + 1, layer_of[bottom])
        chains.append([top, *range(len(widths), len(widths) + len(between)), bottom])
        widths += [0] * len(between)
        layer_of += between
    rows = [[box for box, own in enumerate(layer_of) if own == layer] for layer in range(max(layers) + 1)]
    xs = _centres(rows, widths, [pair for chain in chains for pair in pairwise(chain)])
    heights = [max(sizes[box][1] for box in row if box < len(sizes)) for row in rows]
    tops: list[float] = list(accumulate((height + _GAP_DOWN for height in heights), initial=float(_MARGIN)))
    routes = []
    for (first, _), chain in zip(links, chains, strict=True):
        points: list[Point] = []
        for upper, lower in pairwise(chain):
            leaves, arrives = tops[layer_of[upper]] + heights[layer_of[upper]], tops[layer_of[lower]]
            points += [(_port(xs, widths, upper, lower), leaves), (_port(xs, widths, lower, upper), arrives)]
        routes.append(points if chain[0] == first else points[::-1])
    return Layout(
        (
            max(x + width / 2 for x, width in zip(xs, widths, strict=True)) + _MARGIN,
            tops[-1] - _GAP_DOWN + _MARGIN,
        ),
        [(xs[box] - widths[box] / 2, tops[layer]) for box, layer in enumerate(layers)],
        routes,
    )


def _centres(rows: list[list[int]], widths: list[float], links: list[Link]) -> list[float]:
    """Barycentre heuristic: pass down and up, and move each box towards the mean position of its neighbours."""
    above, below = defaultdict(list), defaultdict(list)
    for upper, lower in links:
        above[lower].append(upper)
        below[upper].append(lower)
    xs = [0.0] * len(widths)
    for number in range(_PASSES):
        neighbours, others = (below, above) if number % 2 else (above, below)
        for row in rows[::-1] if number % 2 else rows:
            wanted = {box: fmean(xs[each] for each in neighbours[box] or others[box] or [box]) for box in row}
            row.sort(key=wanted.__getitem__)
            for box, x in zip(
                row, _without_overlap([wanted[box] for box in row], [widths[box] for box in row]), strict=True
            ):
                xs[box] = x
    left = min(x - width / 2 for x, width in zip(xs, widths, strict=True)) - _MARGIN
    return [x - left for x in xs]


def _without_overlap(wanted: list[float], widths: list[float]) -> list[float]:
    """Return the nearest centres at which no boxes overlap, by the pool-adjacent-violators algorithm."""
    offsets = list(
        accumulate(((one + other) / 2 + _GAP_ACROSS for one, other in pairwise(widths)), initial=0.0)
    )
    blocks: list[list[float]] = []
    for x, offset in zip(wanted, offsets, strict=True):
        blocks.append([x - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    shifts = (fmean(block) for block in blocks for _ in block)
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]


def _port(xs: list[float], widths: list[float], box: int, other: int) -> float:
    """Return where a link meets a box: off centre, towards the link's other end."""
    max_offset = widths[box] * 0.35
    return xs[box] + min(max((xs[other] - xs[box]) / 3, -max_offset), max_offset)
