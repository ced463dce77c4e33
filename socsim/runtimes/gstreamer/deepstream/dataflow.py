"""The short form in the report's diagram. It leaves out the queues and tees, and has one box for all sources."""

from __future__ import annotations

from itertools import pairwise

from socsim.runtimes.gstreamer.deepstream.app_elements import Join
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.nvidia.muxer import StreamMux
from socsim.runtimes.gstreamer.elements.nvidia.nvinfer import NvInfer
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.views.report.dataflow import Box, Dataflow


def add_boxes(plan: PipelinePlan, flow: Dataflow) -> None:
    """The steps inside an nvinfer are in the table beside it."""
    names = [each.name for each in plan.shared[Setup].scene_sources]
    count = f"{len(names)} streams" if names[1:] else "1 stream"
    flow.boxes.append(Box("node", "sources", count, ", ".join(names), flow.bottleneck[0] == "source"))
    decode = flow.add_node("decode", [0], None)
    flow.ages[0, decode].add(0)
    last_boxes: dict[str, set[int]] = {}  # by element
    for element in plan.elements.values():
        before = {box for pad in element.inputs for box in last_boxes[pad.peer.element]} or {decode}
        if isinstance(element, Join):  # what the secondaries came from is not shown to feed the sink too
            before -= {first for first, second in flow.ages if second in before}
        own = _add_element(plan, flow, element) if element.inputs else []
        for link in [*((box, own[0]) for box in before if own), *pairwise(own)]:
            flow.ages[link].add(0)
        last_boxes[element.name] = {own[-1]} if own else before


def _add_element(plan: PipelinePlan, flow: Dataflow, element: Element) -> list[int]:
    if isinstance(element, NvInfer):
        gie = element.gie
        box = flow.add_node(gie.name, [gie.tasks.infer], None, gie.engine)
        size, detail = "{}x{}".format(*gie.network.size), f"{flow.boxes[box].detail}, batch {gie.batch_size}"
        if gie.asynchronous:
            detail += ", async"
        flow.boxes[box] = flow.boxes[box]._replace(detail=detail, tip=f"{gie.name}: {size} on {detail}")
        return [box]
    task = getattr(element, "task", None)
    if task is None or element.name.startswith("unshown"):
        return []
    boxes = [flow.add_node(plan.tasks[task].name, [task], None)]
    if isinstance(element, StreamMux) and not element.spec.new:
        pad = element.outputs[0]
        boxes.append(flow.add_data(element.name, pad.shape, element.batch_size, plan.pools[pad].size.buffers))
    return boxes
