"""A pipeline in the report's diagram."""

from __future__ import annotations

from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.plumbing import CapsFilter
from socsim.runtimes.gstreamer.elements.core.queue import BaseQueue
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.views.report.dataflow import Box, Dataflow


def add_boxes(plan: PipelinePlan, flow: Dataflow) -> None:
    """Add a box for each element except caps filters, and one for each buffer pool."""
    tasks: dict[str, list[int]] = {}
    for index, task in enumerate(plan.tasks):
        if not task.pace:
            tasks.setdefault(
                task.name if task.name in plan.elements else task.name.rpartition(".")[0], []
            ).append(index)
    last_box: dict[Pad, int] = {}  # by output
    for element in plan.elements.values():
        feeding = [last_box[pad.peer] for pad in element.inputs]
        if isinstance(element, CapsFilter) and element.name not in tasks:
            last_box[element.outputs[0]] = feeding[0]
            continue
        box = _add_element(flow, element, tasks.get(element.name, []))
        for before in feeding:
            flow.ages[before, box].add(0)
        for pad in element.outputs:
            last_box[pad] = box
            if pool := plan.pools.get(pad):
                last_box[pad] = flow.add_data(pool.name, pad.shape, 1, pool.size.buffers)
                flow.ages[box, last_box[pad]].add(0)


def _add_element(flow: Dataflow, element: Element, tasks: list[int]) -> int:
    caps = (element.outputs or element.inputs)[0].caps
    tip = f"{element.name}: {element.factory} in the thread {element.thread}; {caps}"
    if isinstance(element, BaseQueue):
        most = element.max_buffers(element.inputs[0])
        detail = "drops" if element.values.get("leaky", "no") != "no" else "blocks"
        limits = flow.bottleneck == ("queue", element.name)
        flow.boxes.append(Box("queue", element.name, f"{detail} when full", tip, limits, f" [{most:g}]"))
        return len(flow.boxes) - 1
    index = flow.add_node(element.name, tasks, None)
    box = flow.boxes[index]
    limits = box.limits or (bool(tasks) and flow.bottleneck == ("host", element.thread))
    flow.boxes[index] = box._replace(detail=box.detail or element.factory, tip=tip, limits=limits)
    return index
