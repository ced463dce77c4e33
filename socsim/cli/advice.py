"""Prints what `explain` found."""

from __future__ import annotations

from typing import Any

from socsim.views.cells import PART_NAMES
from socsim.views.ranges import range_sentences


def print_advice(explained: dict[str, Any]) -> None:
    print()
    print(*range_sentences(explained), sep="\n")
    for graph, parts in explained["latency_ms"].items():
        whose = f" in '{graph}'" if len(explained["latency_ms"]) > 1 else ""
        shown = (
            f"{ms:.1f} ms {PART_NAMES[part]}" for part, ms in parts.items() if part != "other" or ms >= 0.05
        )
        print(f"A frame's latency{whose}: {', '.join(shown)}.")
    if explained["changes"]:
        print("What would help:")
        for change in explained["changes"]:
            _print_change(change)
    elif explained["simulations"] > 1:
        print("None of the small changes that were simulated makes it faster.")
    elif not explained["simulations"]:
        print(
            "The workload is too large for changes to be simulated here: use 'socsim tune' or 'socsim sweep'."
        )
    if explained["spare"]:
        print("Depth and buffers that are not needed:")
        _print_change(explained["spare"])


def _print_change(change: dict[str, Any]) -> None:
    from socsim.views.commands import set_options

    print(f"  {change['sentence']}\n    {' '.join(set_options(change['settings']))}")
