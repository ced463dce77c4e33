"""The settings that a runtime offers on the live page. They include its knobs, and others that tune leaves alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from socsim.runtimes.tuning import Count

# The groups of the page's panel.
BUFFERS, TARGETS, TIMES, OPTIONS = "Depth and buffers", "Targets", "Times", "Options"


class Control(NamedTuple):
    group: str
    label: str
    setting: str
    value: Any = None  # in the plan. With None, the page shows what the file has
    choices: tuple[Any, ...] = ()  # empty if any value may be typed
    node: tuple[str, str] | None = None  # the graph and the name of the node whose time it is
    default_ns: int | None = None  # the time that holds if the file gives none


def count_controls(counts: Iterable[Count]) -> Iterator[Control]:
    for count in counts:
        name = count.subject.strip("'")
        if count.capacity.kind == "depth":
            name = "depth" if count.setting == "depth" else f"depth of {name}"
        yield Control(BUFFERS, name, count.setting, count.value)
