"""The settings that a runtime offers on the live page. They include its knobs, and others that tune leaves alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from socsim.plan.model import Plan
from socsim.runtimes.tuning import Count

# The groups of the page's panel.
BUFFERS, TARGETS, TIMES, OPTIONS = "Depth and buffers", "Targets", "Times", "Options"


class Control(NamedTuple):
    group: str
    label: str
    setting: str
    value: Any = None  # in the plan. With None, the page shows what the file has
    choices: tuple[Any, ...] = ()  # empty if any value may be typed
    default_ns: int | None = None  # the time that holds if the file gives none


def time_control(label: str, setting: str, plan: Plan, node: tuple[str, str]) -> Control:
    """A node's `time` is that of all its parts on an idle SoC. Its mean in a run also has its waits for an engine."""
    steps = (step for task in plan.tasks if task.node == node and task.role == "node" for step in task.steps)
    time_ns = sum(step.duration_ns for step in steps if not step.alongside)
    return Control(TIMES, label, setting, default_ns=time_ns or None)


def count_controls(counts: Iterable[Count]) -> Iterator[Control]:
    for count in counts:
        name = count.subject.strip("'")
        if count.capacity.kind == "depth":
            name = "depth" if count.setting == "depth" else f"depth of {name}"
        yield Control(BUFFERS, name, count.setting, count.value)
