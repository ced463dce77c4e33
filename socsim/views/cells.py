"""Figures as the cells of a table, for the terminal and the pages."""

from __future__ import annotations

from typing import Any

PART_NAMES = {  # of a frame's latency
    "running": "running",
    "wait_target": "waiting for a target",
    "wait_buffer": "waiting for a buffer",
    "messages": "messages",
    "other": "other waits",
}
_NAMES = {
    "latency_ms": "latency (ms)",
    "latency_max_ms": "worst latency (ms)",
    "memory_bytes": "memory",
    "dropped_frames": "dropped frames",
    "ddr_mb_s": "DDR traffic (MB/s)",
}
_SMALLEST_CHANGE = 0.0005  # that shows with one decimal of a percentage


def cell(name: Any, value: Any) -> str:
    """One figure of a row, for a person to read."""
    from socsim.data.units import format_bytes

    if value is None:
        return ""
    if str(name).endswith("_bytes"):
        return format_bytes(value)
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def comparison_cells(row: dict[str, Any]) -> list[str]:
    """The figure's name, its values in runs A and B, and the change."""
    name, a, b = row["figure"], row["a"], row["b"]
    if name.endswith(".utilization"):
        loads = ("" if each is None else f"{each:.0%}" for each in (a, b))
        return [f"{name.removesuffix('.utilization')} busy", *loads, ""]
    whole, _, part = name.rpartition(".")
    if whole.endswith("latency_ms") and part in PART_NAMES:
        label = f"  {PART_NAMES[part]}"
    else:
        label = _NAMES.get(name, name.removesuffix("_bytes"))
    return [label, cell(name, a), cell(name, b), relative_change(a, b)]


def relative_change(a: float | None, b: float | None) -> str:
    """Empty if there is none to speak of, or if the figures are not amounts."""
    if not a or b is None or isinstance(a, bool) or abs(b / a - 1) < _SMALLEST_CHANGE:
        return ""
    return f"{b / a - 1:+.1%}"
