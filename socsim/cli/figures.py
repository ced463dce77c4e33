"""Prints a run's summary."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from socsim.analysis.figures import GraphFigures, Summary
from socsim.data.units import format_bytes
from socsim.runtimes.table import RUNTIMES
from socsim.views.terminal import print_notes, print_table


def print_summary(summary: Summary) -> None:
    frames = "1 frame" if summary["frames"] == 1 else f"{summary['frames']} frames"
    print(f"{summary['workload']} on {summary['soc']}, {frames}")
    for name, graph in summary["graphs"].items():
        _print_graph(f"{name}: " if len(summary["graphs"]) > 1 else "", graph)
    RUNTIMES[summary["runtime"]]().print_figures(summary)
    ddr = summary["ddr"]
    share = (
        f" ({ddr['utilization']:.0%} of {ddr['bandwidth_mb_s']:,.0f} MB/s)" if ddr["bandwidth_mb_s"] else ""
    )
    print()
    for title, parts in (("Targets", summary["targets"]), ("Engines", summary["engines"])):
        loads = (f"{name} {each['utilization']:.0%}" for name, each in parts.items())
        print(f"{title:9}{', '.join(loads)}")
    print(f"DDR      {ddr['read_mb_s']:,.0f} MB/s read, {ddr['write_mb_s']:,.0f} MB/s written{share}")
    print(f"Memory   {format_bytes(summary['memory_bytes'])}")
    if startup := summary.get("startup"):
        phases = ", ".join(f"{key[:-3]} {each:.2f}" for key, each in startup.items() if key.endswith("_ms"))
        print(f"Start-up in ms: {phases} (these times are {startup['origin']})")
    print_notes(summary["notes"])


def _outcomes(graph: GraphFigures) -> Iterator[str]:
    latency, startup_ms = graph["latency_ms"], graph["startup_latency_ms"]
    at_startup = f" once steady, {startup_ms:.1f} at start-up" if startup_ms > latency["max"] + 0.05 else ""
    yield f"latency {latency['mean']:.1f} ms (worst {latency['max']:.1f}{at_startup})"
    if dropped := graph["dropped_frames"]:
        yield f"{dropped:,} of {dropped + graph['delivered_frames']:,} frames dropped"
    if deadline := graph.get("deadline"):
        missed = f"{deadline['missed_frames']:,} of {graph['delivered_frames']:,}"
        yield f"{missed} frames miss the deadline of {deadline['latency_ms']:g} ms"


def _print_graph(label: str, graph: GraphFigures) -> None:
    print(
        f"\n{label}{graph['fps']:.2f} fps ({graph['period_ms']:.2f} ms a frame), {', '.join(_outcomes(graph))}"
    )
    if glass := graph.get("glass_to_glass_ms"):
        print(f"From glass to glass {glass['mean']:.1f} ms (worst {glass['max']:.1f})")
    print(graph["bottleneck"]["sentence"], end="\n\n")
    times: tuple[Literal["mean_ms", "wait_target_ms", "wait_buffer_ms"], ...]
    times = ("mean_ms", "wait_target_ms", "wait_buffer_ms")
    if graph["nodes"]:
        print_table(
            ["node", "target", ">time ms", ">target wait ms", ">buffer wait ms", "origin of time"],
            (
                [name, node["target"], *(f"{node[key]:.2f}" for key in times), node["origin"]]
                for name, node in graph["nodes"].items()
            ),
        )
    if graph["buffers"]:
        print()
        print_table(
            ["data", ">buffers", ">mean in use", ">peak", ">waited for ms", ">each"],
            (
                [
                    name,
                    pool["count"],
                    f"{pool['mean_in_use']:.1f}",
                    pool["peak_in_use"],
                    f"{pool['wait_ms']:.2f}",
                    format_bytes(pool["bytes_each"]),
                ]
                for name, pool in graph["buffers"].items()
            ),
        )
