"""The settings of a pipeline that tune and the advice may vary."""

from __future__ import annotations

from collections.abc import Iterator

from socsim.plan.model import Capacity
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import GRAPH
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.tuning import Choice, Count, Knob


def knobs(plan: PipelinePlan) -> list[Knob]:
    found: dict[tuple[type, str], Knob] = {}
    for knob in (*_pools(plan), *_own(plan), *_missing_queues(plan)):
        found.setdefault((type(knob), knob.setting), knob)
    return list(found.values())


def _pools(plan: PipelinePlan) -> Iterator[Knob]:
    for name, size, buffer_bytes in plan.pools.values():
        if size.setting:
            capacity, wording = Capacity(GRAPH, "buffers", name), "{0} to {1} buffers on {2}"
            low, high = min(size.low, size.buffers), max(size.high, size.buffers)
            yield Count(
                size.setting,
                capacity,
                size.buffers,
                low,
                high,
                wording,
                f"'{name}'",
                buffer_bytes,
                size.buffers,
            )


def _own(plan: PipelinePlan) -> Iterator[Knob]:
    tasks = {task.name: index for index, task in enumerate(plan.tasks)}
    for element in plan.elements.values():
        yield from element.knobs()
        for key, declared in element.all_properties().items():
            if others := [value for value in element.choices(key, plan.chip) if value != element[key]]:
                wording = f"{declared.name} of {{2}} from {{0}} to {{1}}"
                values = element[key], *others
                yield Choice(
                    element.setting(key), values, wording, f"'{element.name}'", tasks.get(element.name)
                )


def _missing_queues(plan: PipelinePlan) -> Iterator[Knob]:
    """Offer a queue before each working element whose thread also does earlier work or feeds other branches."""
    tasks = {task.name: index for index, task in enumerate(plan.tasks)}
    works = {name for name, index in tasks.items() if _takes_time(plan, index)}
    works |= {name.partition(".")[0] for name, index in tasks.items() if plan.tasks[index].pace}
    busy: dict[str, bool] = {}  # by element: its thread has done work before it pushes
    for element in plan.elements.values():
        before = _upstream_in_thread(plan, element)
        shares = bool(before and (busy[before.name] or before.outputs[1:]))
        if shares and element.name in works and not element["queue-before"]:
            subject = f"'{element.name}'"
            yield Choice(
                element.setting("queue-before"),
                (False, True),
                "a queue before {2}",
                subject,
                tasks[element.name],
            )
        busy[element.name] = element.name in works or shares


def _upstream_in_thread(plan: PipelinePlan, element: Element) -> Element | None:
    return None if element.own_thread else plan.elements[element.inputs[0].peer.element]


def _takes_time(plan: PipelinePlan, task: int) -> bool:
    """Return True if the task takes at least 1% of a frame period."""
    return 100 * sum(step.duration_ns for step in plan.tasks[task].steps) >= plan.fastest_period_ns
