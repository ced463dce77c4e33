"""A program in the report's diagram."""

from __future__ import annotations

from socsim.runtimes.ive.plan.model import IvePlan
from socsim.views.report.dataflow import Dataflow


def add_boxes(plan: IvePlan, flow: Dataflow) -> None:
    """A program may write one buffer many times, so each write gets a box of its own."""
    if not plan.nodes:  # a Python program's plan knows only its tasks
        for index, task in enumerate(plan.tasks):
            if task.role == "node":
                flow.add_node(task.name, [index], None)
        return
    latest: dict[str, int] = {}
    delayed = []

    def new_box(name: str) -> int:
        each = plan.objects[name]
        latest[name] = flow.add_data(name, each.layout.shape, plan.channels, each.buffers)
        return latest[name]

    def box_of(name: str) -> int:
        return latest[name] if name in latest else new_box(name)

    for node in (each for each in plan.nodes if each.inputs or each.outputs):
        box = flow.add_node(node.operation.name, node.operation.tasks, node.operation.kernel)
        delayed += [(ref, box) for ref in node.inputs if ref.age]
        for ref in (ref for ref in node.inputs if not ref.age):
            flow.ages[box_of(ref.name), box].add(0)
        for ref in node.outputs:
            flow.ages[box, new_box(ref.name)].add(0)
    for ref, box in delayed:
        flow.ages[box_of(ref.name), box].add(ref.age)
