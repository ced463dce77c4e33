"""A plan's graph as boxes and links: its nodes with their targets, and its data with its buffers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from socsim.analysis.figures import GraphFigures
from socsim.data.shapes import Shape
from socsim.errors import counted
from socsim.kernels.declaration import Kernel
from socsim.plan.model import Plan
from socsim.views.report.layout import Link


class Box(NamedTuple):
    kind: str  # node, data, or queue for data that the host hands in and takes back
    name: str
    detail: str
    tip: str
    limits: bool  # it is the bottleneck
    suffix: str = ""


class Dataflow:
    """The runtime's `add_boxes` fills it. `ages` says how many frames old the data on each link is."""

    def __init__(self, plan: Plan, graph: str, figures: GraphFigures) -> None:
        self.plan, self.graph, self.figures = plan, graph, figures
        self.bottleneck = figures["bottleneck"]["kind"], figures["bottleneck"]["name"]
        self.boxes: list[Box] = []
        self.ages: defaultdict[Link, set[int]] = defaultdict(set)

    def add_node(self, name: str, tasks: Sequence[int], kernel: Kernel | None, engine: str = "") -> int:
        timed = [each for task in tasks if (each := self.figures["nodes"].get(self.plan.tasks[task].name))]
        target = engine or (timed[0]["target"] if timed else "")
        kernel_name = kernel.name if kernel else ""
        detail = f"{target} \u00b7 {sum(each['mean_ms'] for each in timed):.2f} ms" if timed else kernel_name
        limits = self.bottleneck in (("target", target), ("source", name))
        tip = f"{name}: {kernel_name} on {detail}" if kernel and timed else f"{name}: {detail}"
        self.boxes.append(Box("node", name, detail, tip, limits))
        return len(self.boxes) - 1

    def add_data(self, name: str, shape: Shape, items: int, buffers: int, queued: bool = False) -> int:
        detail = f"{items} x {shape}" if items > 1 else str(shape)
        tip = f"{name}: {detail}, {counted(buffers, 'buffer')}"
        limits = self.bottleneck in (("buffers", name), ("feedback", name))
        self.boxes.append(Box("queue" if queued else "data", name, detail, tip, limits, f" [{buffers}]"))
        return len(self.boxes) - 1
