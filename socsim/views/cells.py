"""Figures as the cells of a table, for the terminal and the pages."""

from __future__ import annotations

from typing import Any

from socsim.views.figure_names import is_share, name_of

PART_NAMES = {  # of a frame's latency
    "running": "running",
    "wait_target": "waiting for a target",
    "wait_buffer": "waiting for a buffer",
    "messages": "messages",
    "other": "other waits",
}
_MIN_CHANGE = 0.0005  # the smallest that shows with one decimal of a percentage


def cell(name: Any, value: Any) -> str:
    """Format one figure of a row for a person to read."""
    from socsim.data.units import format_bytes

    if value is None:
        return ""
    if str(name).endswith("_bytes"):
        return format_bytes(value)
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def comparison_cells(row: dict[str, Any]) -> list[str]:
    """Return the figure's name, its values in runs A and B, and the change."""
    name, a, b = row["figure"], row["a"], row["b"]
    if name.endswith(".utilization"):
        loads = ("" if each is None else f"{each:.0%}" for each in (a, b))
        return [f"{name.removesuffix('.utilization')} load", *loads, ""]
    whole, _, part = name.rpartition(".")
    is_part = whole.endswith("latency_ms") and part in PART_NAMES
    label = f"  {PART_NAMES[part]}" if is_part else name_of(name)
    if is_share(name):
        return [label, *("" if each is None else f"{each:.1%}" for each in (a, b)), ""]
    if isinstance(a, bool) or isinstance(b, bool):
        return [label, *("" if each is None else "yes" if each else "no" for each in (a, b)), ""]
    return [label, cell(name, a), cell(name, b), relative_change(a, b)]


def relative_change(a: float | None, b: float | None) -> str:
    """Return an empty text if the change is too small to show, or if the figures are not amounts."""
    if not a or b is None or isinstance(a, bool) or abs(b / a - 1) < _MIN_CHANGE:
        return ""
    return f"{b / a - 1:+.1%}"
