"""Regions, corners and tracks, drawn on a program's pictures."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from socsim.analysis.run import Run
from socsim.data.pictures import viewable, write_picture
from socsim.data.shapes import Array, Shape
from socsim.engine.trace import Contents
from socsim.runtimes.ive.plan.model import GRAPH, IvePlan, NodePlan
from socsim.workload.nodes import Ref

_FOUND, _CORNER = "#00ff40", "#ff3060"
_Q7 = 128  # the trackers' fixed point


@dataclass(frozen=True)
class _Canvas:
    """One channel's picture of one frame, and the data to draw on it."""

    draw: ImageDraw.ImageDraw
    size: tuple[int, int]
    contents: dict[tuple[str, str], Contents]
    frame: int
    channel: int

    def value(self, ref: Ref) -> Array | None:
        items = self.contents[GRAPH, ref.name].frames.get(self.frame - ref.age)
        return None if items is None else np.asarray(items[self.channel])

    def scale(self, node: NodePlan) -> Array:
        """Return the scale from the operator's input, which may be a smaller copy, to this picture."""
        shape = self.contents[GRAPH, node.inputs[0].name].shape
        return np.divide(self.size, (shape.width, shape.height))


def write_overlays(run: Run, folder: Path) -> Iterator[Path]:
    plan, contents = run.plan, run.trace.contents
    assert isinstance(plan, IvePlan)
    drawn = [
        (node, _DRAWERS[kernel.name])
        for node in plan.nodes
        if (kernel := node.operation.kernel) and kernel.name in _DRAWERS and not _only_masks(plan, node)
    ]
    pictures = [each for each in contents.values() if each.shown and each.shape.kind == "image"]
    if not (drawn and pictures):
        return
    shape = pictures[0].shape
    for frame, items in pictures[0].frames.items():
        for channel, value in enumerate(items):
            picture = Image.fromarray(viewable(value, shape)).convert("RGB")
            for node, drawer in drawn:
                drawer(_Canvas(ImageDraw.Draw(picture), picture.size, contents, frame, channel), node)
            stem = f"overlay.{channel}" if len(items) > 1 else "overlay"
            path = folder / f"{stem}_{frame:04}.png"
            yield write_picture(path, np.asarray(picture), Shape.image(*picture.size, "RGB"))


def _only_masks(plan: IvePlan, node: NodePlan) -> bool:
    """Whether the node's output is only a mask that tells the motion detector what not to learn."""
    learners = (
        each
        for each in plan.nodes
        if each.operation.kernel and each.operation.kernel.name == "ive.md_background"
    )
    return any(each.inputs[2] in node.outputs for each in learners)


def _draw_regions(canvas: _Canvas, node: NodePlan) -> None:
    if len(node.outputs) > 1 and (regions := canvas.value(node.outputs[1])) is not None:
        across, down = canvas.scale(node)
        for _, left, right, top, bottom in regions[regions[:, 0] > 0].tolist():
            box = left * across, top * down, (right + 1) * across, (bottom + 1) * down
            canvas.draw.rectangle(box, outline=_FOUND, width=2)


def _draw_corners(canvas: _Canvas, node: NodePlan) -> None:
    if (corners := canvas.value(node.outputs[0])) is not None:
        for x, y in (corners * canvas.scale(node)).tolist():
            canvas.draw.ellipse((x - 2, y - 2, x + 2, y + 2), outline=_CORNER)


def _draw_tracks(canvas: _Canvas, node: NodePlan) -> None:
    """Draw a line from each point's old position to its new one. One tracker gives positions, the other vectors."""
    points, tracked = canvas.value(node.inputs[2]), canvas.value(node.outputs[0])
    if points is None or tracked is None:
        return
    count = min(len(points), len(tracked))
    before = points[:count] / (1 if points.dtype == np.uint16 else _Q7)
    after, found = tracked[:count, -2:] / _Q7, np.ones(count, bool)
    if tracked.shape[1] == 3:
        after, found = before + after, tracked[:count, 0] == 0
    elif len(node.outputs) > 1 and (status := canvas.value(node.outputs[1])) is not None:
        found = np.resize(status, count) > 0
    for line in (np.hstack([before, after])[found] * np.tile(canvas.scale(node), 2)).tolist():
        canvas.draw.line(line, _FOUND, 2)


_DRAWERS: dict[str, Callable[[_Canvas, NodePlan], None]] = {
    "ive.ccl": _draw_regions,
    "ive.st_corner": _draw_corners,
    "ive.lk_optical_flow": _draw_tracks,
    "ive.lk_optical_flow_pyr": _draw_tracks,
}
