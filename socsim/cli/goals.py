"""The options that state a goal, for `tune` and `choose`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any

import typer

from socsim.cli.options import split_assignment
from socsim.errors import InputError, located

_BY_GRAPH = "GRAPH=VALUE sets it for one graph, and is repeatable."

Fps = Annotated[
    list[str] | None, typer.Option("--fps", metavar="RATE", help=f"The frame rate to reach. {_BY_GRAPH}")
]
Latency = Annotated[
    list[str] | None,
    typer.Option("--latency", metavar="TIME", help=f"The longest mean latency, such as 120ms. {_BY_GRAPH}"),
]
WorstLatency = Annotated[
    list[str] | None,
    typer.Option("--worst-latency", metavar="TIME", help=f"The longest latency of any frame. {_BY_GRAPH}"),
]
Pins = Annotated[
    list[str] | None,
    typer.Option(
        "--pin",
        metavar="PATH[=VALUE]",
        help="Do not change this setting: depth, buffers, targets or a path. Repeatable.",
    ),
]
Effort = Annotated[float, typer.Option("--effort", metavar="N", help="Search N times as long as by default.")]


def read_pins(pins: list[str] | None) -> tuple[list[str], list[str]]:
    """Return the paths of all pins, and the pins that also set a value."""
    with_values = [pin for pin in pins or () if "=" in pin]
    for pin in with_values:
        split_assignment(pin, "--pin", "depth=3")  # so that an error names this option, not --set
    return [pin.partition("=")[0].strip() for pin in pins or ()], with_values


def read_goal(fps: list[str] | None, latency: list[str] | None, worst: list[str] | None) -> dict[str, Any]:
    """Return the goal as the keyword arguments of `tune` and `choose`."""
    from socsim.data.units import NS_PER_MS, parse_rate_hz, parse_time_ns

    def parse_ms(text: str) -> float:
        return parse_time_ns(text) / NS_PER_MS

    goal = {
        "fps": _goal_value("--fps", fps, lambda text: parse_rate_hz(text, bare=True)),
        "latency_ms": _goal_value("--latency", latency, parse_ms),
    }
    if worst:
        goal["worst_latency_ms"] = _goal_value("--worst-latency", worst, parse_ms)
    return goal


def _goal_value(
    option: str, given: list[str] | None, parse: Callable[[str], float]
) -> float | dict[str, float] | None:
    if not given:
        return None
    with located(option):
        if not any("=" in text for text in given):
            return parse(given[-1])
        pairs = [item.rpartition("=") for text in given for item in text.split(",")]
        if not all(equals for _, equals, _ in pairs):
            fix = f"Give one value for all graphs, or name each, as in {option} {pairs[0][0] or 'front'}=..."
            raise InputError("some values name a graph, and some do not", fix)
        return {graph.strip(): parse(value.strip()) for graph, _, value in pairs}
