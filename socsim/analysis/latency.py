"""A graph's latency over every phase of its clocks, and where that time goes."""

from __future__ import annotations

import numpy as np

from socsim.analysis.figures import Spread, spread_ms, tidy
from socsim.analysis.run import Run
from socsim.data.shapes import Array
from socsim.data.units import NS_PER_MS
from socsim.engine.trace import NO_ROW

PARTS = ("running", "wait_target", "wait_buffer", "messages", "other")


def latency_parts(run: Run, graph: str) -> dict[str, float]:
    """Split the mean latency into parts, in milliseconds.

    `other` is time in which the frame was in no queue, as when it waits for a batch, or in a camera's driver.
    """
    phases = [_parts_ns(each, graph) for each in (run, *run.other_phases)]
    return {
        name: round(float(part_ns) / NS_PER_MS, 6)
        for name, part_ns in zip(PARTS, np.mean(phases, 0), strict=True)
    }


def latency_ms(run: Run, graph: str) -> Spread:
    return _over_phases(run, [each.latency_ns(graph) for each in (run, *run.other_phases)])


def stream_latency_ms(run: Run, stream: int) -> Spread:
    phases = (each for each in (run, *run.other_phases) if stream in each.streams)
    return _over_phases(run, [each.streams[stream].latency_ns for each in phases])


def glass_to_glass_ms(run: Run, graph: str) -> dict[str, float] | None:
    """Return the time from the start of the middle line's exposure until the display draws that line."""
    paces = [pace for owner, pace in run.trace.clocks.paces if owner == graph and pace.lines_ns]
    cameras, displays = ([pace for pace in paces if pace.kind == kind] for kind in ("source", "display"))
    if not (cameras and displays):
        return None
    more_ns = max(pace.exposure_ns - pace.lines_ns // 2 for pace in cameras) + displays[0].lines_ns // 2
    spread = _over_phases(run, [_shown_ns(each, graph) + more_ns for each in (run, *run.other_phases)])
    return {"mean": spread["mean"], "max": spread["max"]}


def startup_latency_ms(run: Run, graph: str) -> float:
    """Return the worst latency among the pictures before the steady state."""
    own = (run.streams[index] for index in run.streams_of[graph])
    return tidy(
        max((each.end_ns - each.start_ns)[: max(each.first, 0) + 1].max() for each in own) / NS_PER_MS
    )


def _shown_ns(run: Run, graph: str) -> Array:
    """Return each steady picture's age at the vertical sync that shows it. Another node may end later."""
    frames = run.frames[graph]
    paces = (task.pace if task.graph == graph else None for task in run.plan.tasks)
    shown = np.array([bool(pace and pace.kind == "display") for pace in paces])
    rows = run.rows[shown[run.rows["task"]]]
    shown_ns = np.zeros(rows["frame"].max(initial=0) + 1, np.int64)
    np.maximum.at(shown_ns, rows["frame"], rows["end_ns"])
    pictures = run.trace.streams[run.streams_of[graph][0]].pictures()[frames.steady]
    if len(pictures) != len(frames.latency_ns) or pictures["row"].max() >= len(run.rows):
        return run.latency_ns(graph)
    numbers = np.minimum(run.rows["frame"][pictures["row"]], len(shown_ns) - 1)
    ages_ns = shown_ns[numbers] - pictures["born_ns"]
    return ages_ns if ((ages_ns > 0) & (ages_ns <= frames.latency_ns)).all() else run.latency_ns(graph)


def _over_phases(run: Run, times_ns: list[Array]) -> Spread:
    """All phases have the same weight. Between two phases, a wait for a clock can grow by the gap between them."""
    weights = np.concatenate([np.full(len(each), 1 / len(each)) for each in times_ns])
    spread, worst_ns = spread_ms(np.concatenate(times_ns), weights), [each.max() for each in times_ns]
    between_ns = min(
        run.trace.clocks.phase_gap_ns() if run.other_phases else 0, max(worst_ns) - min(worst_ns)
    )
    spread["max"] = tidy((max(worst_ns) + between_ns) / NS_PER_MS)
    return spread


def _parts_ns(run: Run, graph: str) -> list[float]:
    pictures = _kept_pictures(run, graph)
    chain, born_ns = _chains(run.rows, pictures["row"], pictures["born_ns"])
    rows = run.rows[chain]
    # Go back from each execution's end, but no further than its picture's start.
    queued_ns = rows["start_ns"] - run.wait_for_target_ns[chain]
    marks_ns = [rows["end_ns"], rows["start_ns"], queued_ns, queued_ns - rows["blocked_ns"], rows["ready_ns"]]
    totals_ns = -np.diff(np.maximum(np.minimum.accumulate(marks_ns) - born_ns, 0).sum(axis=1))
    whole_ns = int((pictures["end_ns"] - pictures["born_ns"]).sum())
    parts_ns = [*totals_ns.tolist(), whole_ns - int(totals_ns.sum())]
    scale = float(run.latency_ns(graph).mean()) / max(whole_ns, 1)
    return [part_ns * scale for part_ns in parts_ns]


def _kept_pictures(run: Run, graph: str) -> Array:
    """Return the steady pictures. If a long run has kept none of their executions, return the latest with any."""
    found = []
    for stream in run.reported_streams(graph):
        pictures, steady = run.trace.streams[stream].pictures(), run.streams[stream].steady
        kept = int((pictures["row"] < len(run.rows)).sum())
        found.append(
            pictures[steady] if kept >= steady.stop else pictures[min(steady.start, kept // 2) : kept]
        )
    return np.concatenate(found)


def _chains(rows: Array, last: Array, born_ns: Array) -> tuple[Array, Array]:
    """Return the rows that each picture went through, each with the picture's start. All are walked back together."""
    chain, births_ns = [last[:0]], [born_ns[:0]]
    while len(last):
        going = (last != NO_ROW) & (rows["end_ns"][last] > born_ns)
        chain.append(last := last[going])
        births_ns.append(born_ns := born_ns[going])
        last = rows["after"][last]
    return np.concatenate(chain), np.concatenate(births_ns)
