"""Prints the channels and the driver's proc page."""

from __future__ import annotations

from typing import Any

from socsim.views.terminal import print_table

# As /proc/umap/ive calls them.
_PROC_FIELDS = {
    "Hnd": "tasks_created",
    "TaskFsh": "tasks_finished",
    "LastInst": "last_instant",
    "CntPerSec": "interrupts_per_s",
    "MaxCntPerSec": "max_interrupts_per_s",
    "TotalIntCnt": "interrupts",
    "MCostTm": "max_interrupt_us",
    "CostTmPerSec": "interrupt_us_per_s",
    "TotalIntCostTm": "total_interrupt_us",
}


def print_figures(figures: dict[str, Any]) -> None:
    channels, proc = figures["channels"], figures["proc"]
    if len(channels) > 1:
        print()
        print_table(
            [">channel", ">fps", ">latency ms", ">worst", ">dropped"],
            (
                [index, f"{each['fps']:.2f}"]
                + [f"{each['latency_ms'][key]:.2f}" for key in ("mean", "max")]
                + [each["dropped_frames"]]
                for index, each in enumerate(channels)
            ),
        )
    print(f"\nThe driver's proc page after {proc['run_time_s']:.3g} s (times in us):")
    print_table(
        [f">{field}" for field in (*_PROC_FIELDS, "Utili")],
        [[*(f"{proc[key]:.0f}" for key in _PROC_FIELDS.values()), f"{proc['utilization']:.0%}"]],
    )
    counts = (f"{name.removeprefix('ive.')} {count}" for name, count in proc["invoked"].items())
    print(f"Invoked  {', '.join(counts) or 'nothing'}")
    print(f"Queue    at most {proc['peak_queued']} of {proc['max_node_num']} tasks")
