"""What the live page can change in a pipeline."""

from __future__ import annotations

from collections.abc import Iterator

from socsim.runtimes.controls import BUFFERS, OPTIONS, TARGETS, Control, count_controls, time_control
from socsim.runtimes.gstreamer import properties
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import GRAPH
from socsim.runtimes.gstreamer.knobs import knobs
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.tuning import Count

# The properties that are offered on every element that has them, with their groups.
_PROPERTIES = {
    "max-size-buffers": BUFFERS,
    "batch-size": BUFFERS,
    "buffer-pool-size": BUFFERS,
    "leaky": OPTIONS,
    "sync": OPTIONS,
    "interval": OPTIONS,
    "batched-push-timeout": OPTIONS,
}
_FLAG = (False, True)


def controls(plan: PipelinePlan) -> Iterator[Control]:
    own_knobs = knobs(plan)
    pools = [each for each in own_knobs if isinstance(each, Count) and each.capacity.kind == "buffers"]
    yield from count_controls(pools)
    tuned = {each.setting for each in own_knobs}
    working = {task.node[1] for task in plan.tasks if task.role == "node"}
    working |= {name.rpartition(".")[0] for name in working}  # nvinfer has only parts, such as NAME.infer
    in_pools = {each.setting for each in pools}
    for element in plan.elements.values():
        for key in element.all_properties():
            label, setting = f"{element.name} {key}", element.setting(key)
            if choices := element.choices(key, plan.chip):
                yield Control(TARGETS, label, setting, element[key], tuple(choices))
            elif key in _PROPERTIES and setting not in in_pools:
                yield Control(_PROPERTIES[key], label, setting, element[key], _choices(element, key))
        if element["queue-before"] or element.setting("queue-before") in tuned:
            label = f"queue before {element.name}"
            yield Control(OPTIONS, label, element.setting("queue-before"), element["queue-before"], _FLAG)
        if element.name in working:
            yield time_control(element.name, element.setting("time"), plan, (GRAPH, element.name))


def _choices(element: Element, key: str) -> tuple[object, ...]:
    declared = element.all_properties()[key]
    if isinstance(declared, properties.Choice):
        return tuple(declared.numbered.values())
    return _FLAG if isinstance(declared, properties.Flag) else ()
