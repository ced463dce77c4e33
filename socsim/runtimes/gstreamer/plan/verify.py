"""Verify a pipeline: build it, negotiate its caps, and let each element plan its work."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from socsim.data import limits
from socsim.errors import VerifyError, located
from socsim.hardware.loading import Chip
from socsim.plan.capacities import camera_refusals, display_refusals
from socsim.plan.model import Stream
from socsim.plan.refusals import instance_refusals
from socsim.runtimes.gstreamer.bases.sink import Sink
from socsim.runtimes.gstreamer.bases.source import Source
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import merged
from socsim.runtimes.gstreamer.launch.description import Description
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.plan.building import build, describe, folder_of
from socsim.runtimes.gstreamer.plan.linking import in_flow_order
from socsim.runtimes.gstreamer.plan.model import ClockPlan, PipelinePlan
from socsim.runtimes.gstreamer.plan.negotiation import negotiate
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.workload.loading import Workload


def verify(workload: Workload, chip: Chip) -> PipelinePlan:
    return verify_description(workload, chip, describe(workload))


def verify_description(workload: Workload, chip: Chip, description: Description) -> PipelinePlan:
    return plan_elements(workload, chip, description, build(workload, description))


def plan_elements(
    workload: Workload,
    chip: Chip,
    description: Description,
    unordered: Mapping[str, Element],
    shared: Mapping[type, Any] | None = None,
    max_pushes: int = limits.MAX_EXECUTIONS,
) -> PipelinePlan:
    """Plan elements that are already linked and have their properties."""
    elements = {name: unordered[name] for name in in_flow_order(unordered)}
    ordered = list(elements.values())
    negotiate(ordered)
    planner = Planner(chip, folder_of(workload), elements)
    planner.shared.update(shared or {})
    task_pads: list[Pad] = []
    for element in ordered:
        with located(element.position):
            _prepare(element, planner)
        task_pads += map(element.pad_of, range(len(task_pads), len(planner.tasks)))
    _find_streams(ordered, planner)
    sinks = [each for each in ordered if isinstance(each, Sink)]
    sources = [each for each in ordered if isinstance(each, Source) and not each.inputs]
    frames, fastest_period_ns, length_ns = _length(workload, sources, ordered, max_pushes)
    streams = _paced_together(planner, sinks)
    if all(each["num-buffers"] > 0 for each in sources):
        counts = (max(round(length_ns / each.period_ns), 1) for each in planner.ends)
        streams = tuple(replace(each, length=count) for each, count in zip(streams, counts, strict=True))
    pools_bytes = sum(pool.size.buffers * pool.buffer_bytes for pool in planner.pools.values())
    background = workload.spec.background
    return PipelinePlan(
        workload,
        chip,
        frames,
        tuple(planner.tasks),
        streams,
        planner.read_mb_s + background.read_mb_s,
        planner.write_mb_s + background.write_mb_s,
        pools_bytes + planner.other_bytes,
        _notes(ordered),
        description,
        elements,
        planner.pools,
        _clocks(sinks),
        tuple(planner.ends),
        fastest_period_ns,
        planner.shared,
        tuple(task_pads),
        refusals=(
            *camera_refusals(chip.soc, planner.sensors),
            *display_refusals(chip.soc, planner.screens),
            *planner.refusals,
            *instance_refusals(chip.soc, planner.instances),
        ),
    )


def _prepare(element: Element, planner: Planner) -> None:
    if element.inputs:
        element.inflow = merged([pad.flow for pad in element.inputs])
    usual_thread = f"{element.name}:src" if element.own_thread else element.inflow.thread
    element.thread = element.thread_name or usual_thread
    element.prepare(planner)
    if element["time"] and element.name not in planner.timed:
        element.added_task = planner.task(element, planner.sleeping(0), thread=element.inflow.thread)
    for pad in element.outputs:
        flow = element.flow(pad)
        pad.flow = pad.peer.flow = flow._replace(pool=planner.pools.get(pad, flow.pool))


def _paced_together(planner: Planner, sinks: Sequence[Sink]) -> tuple[Stream, ...]:
    """A sink with sync paces its source by the clock, and so also paces the source's other branches."""
    held = {sink.inflow.task for sink in sinks if sink["sync"] and not sink.inflow.leaks}
    return tuple(
        replace(stream, period_ns=end.period_ns) if stream.task in held else stream
        for stream, end in zip(planner.streams, planner.ends, strict=True)
    )


def _find_streams(ordered: Sequence[Element], planner: Planner) -> None:
    reached: dict[Pad, frozenset[int]] = {}  # by input
    of_sink: defaultdict[str, list[int]] = defaultdict(list)
    for stream, end in enumerate(planner.ends):
        of_sink[end.sink].append(stream)
    for element in reversed(ordered):
        own = frozenset(of_sink[element.name])
        element.streams = _joined(own, [reached[pad.peer] for pad in element.outputs])
        for pad in element.inputs:
            reached[pad] = _joined(own, [reached[output.peer] for output in element.reaches(pad)])
            if pad in planner.batched:
                sources = (None, planner.batched[pad])
                reached[pad] = frozenset(
                    each for each in reached[pad] if planner.ends[each].source in sources
                )


def _joined(own: frozenset[int], others: list[frozenset[int]]) -> frozenset[int]:
    return others[0] if len(others) == 1 and not own else own.union(*others)


def _length(
    workload: Workload, sources: Sequence[Source], elements: Sequence[Element], max_pushes: int
) -> tuple[int, int, int]:
    """Return the plan's frames, their period, and the span of the time stamps.

    `num-buffers` applies unless the file gives fewer frames.
    """
    spec = workload.spec
    endless = [each for each in sources if each["num-buffers"] < 0]
    fastest_period_ns = min(each.outputs[0].period_ns for each in endless or sources)
    frames = max([each["num-buffers"] for each in sources] + [spec.frames if endless else 0])
    if "frames" in spec.model_fields_set:
        frames = spec.frames if endless else min(frames, spec.frames)
    longest = max(sources, key=lambda each: each.count(frames, fastest_period_ns) * each.outputs[0].period_ns)
    length_ns = longest.count(frames, fastest_period_ns) * longest.outputs[0].period_ns
    with located(longest.given.get("num-buffers", workload.document.place("frames")), VerifyError):
        fix = "Lower num-buffers or frames"
        limits.check(frames, limits.MAX_FRAMES, "the number of frames", fix)
        pushes = sum(length_ns // pad.flow.period_ns for each in elements for pad in each.outputs)
        limits.check(pushes, max_pushes, "the count of buffers on all links", fix)
    return frames, fastest_period_ns, length_ns


def _clocks(sinks: Sequence[Sink]) -> tuple[ClockPlan, ...]:
    """All sinks of a pipeline use the largest latency that any of them needs."""
    clocks = [ClockPlan(False, 0)] * (max(each.inflow.clock for each in sinks) + 1)
    for sink in sinks:
        live, latency_ns = clocks[sink.inflow.clock]
        clocks[sink.inflow.clock] = ClockPlan(live or sink.inflow.live, max(latency_ns, sink.latency_ns()))
    return tuple(clocks)


def _notes(elements: Sequence[Element]) -> tuple[str, ...]:
    """Return the notes, the most important first."""
    unknown = [each.unknown_note for each in elements if each.unknown_note and not each["time"]]
    warnings = [note for each in elements for note in each.warnings]
    return *unknown, *dict.fromkeys([*warnings, *(note for each in elements for note in each.notes)])
