"""A run as a Perfetto trace: a track for each target, arrows along each frame, and counters."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import TracePacket, TrackDescriptor, TrackEvent
from perfetto.trace_builder.proto_builder import StreamingTraceProtoBuilder

from socsim.analysis.run import Run
from socsim.data.files import whole_file
from socsim.data.units import NS_PER_MS
from socsim.engine.trace import TARGET
from socsim.views.excerpt import MAX_TRACE_EXECUTIONS, Excerpt

_GROUP = 1  # all tracks are in one group, which keeps their order


def write_perfetto(run: Run, path: Path) -> Path:
    with whole_file(path) as draft, draft.open("wb") as file:
        builder = StreamingTraceProtoBuilder(file)
        for packet in _packets(Excerpt(run, MAX_TRACE_EXECUTIONS)):
            builder.write_packet(packet)
    return path


def _packets(excerpt: Excerpt) -> Iterator[Any]:
    plan, uuids = excerpt.run.plan, itertools.count(_GROUP + 1)
    title = _text(f"{plan.workload.name} on {plan.chip.soc.name}")
    group = TrackDescriptor(uuid=_GROUP, name=title, child_ordering=TrackDescriptor.EXPLICIT)
    yield TracePacket(track_descriptor=group)
    target_uuids = [next(uuids) for _ in excerpt.targets]
    yield from map(_track, target_uuids, excerpt.targets)
    yield from _slices(excerpt, target_uuids)
    for task, ticks_ns in excerpt.dropped_ns().items():
        source, uuid = excerpt.tasks[task], next(uuids)
        yield _track(uuid, f"{excerpt.label(source.graph, source.name)} drops")
        yield from (
            _event(uuid, tick_ns, type=TrackEvent.TYPE_INSTANT, name="dropped") for tick_ns in ticks_ns
        )
    counters = [(f"DDR {side}", "MB/s", steps) for side, steps in excerpt.ddr_mb_s().items()] + [
        (f"{excerpt.label(pool.graph, pool.name)} in use, of {pool.buffers}", "buffers", steps)
        for pool, steps in excerpt.buffers_in_use()
    ]
    for name, unit, steps in counters:
        yield _track(uuid := next(uuids), name, counter={"unit_name": unit})
        for time_ns, value in zip(steps.time_ns.tolist(), steps.value.tolist(), strict=False):
            yield _event(uuid, time_ns, type=TrackEvent.TYPE_COUNTER, counter_value=value)
    if excerpt.cut_note:
        yield _track(uuid := next(uuids), excerpt.cut_note)
        yield _event(uuid, excerpt.end_ns, type=TrackEvent.TYPE_INSTANT, name="cut here")


def _slices(excerpt: Excerpt, target_uuids: list[int]) -> Iterator[Any]:
    reasons = [_text(" ".join(reason).strip()) for reason in excerpt.run.trace.reasons]
    leaving, arriving = defaultdict(list), defaultdict(list)
    for flow_id, (first, second) in enumerate(_arrows(excerpt), 1):
        leaving[first].append(flow_id)
        arriving[second].append(flow_id)
    rows = zip(excerpt.rows.tolist(), excerpt.wait_for_target_ns.tolist(), strict=True)
    for index, (row, for_target_ns) in enumerate(rows):
        task, frame, _, start_ns, end_ns, blocked_ns, message_ns, reason, *_ = row
        uuid = target_uuids[excerpt.target_of[task]]
        begin = _event(
            uuid,
            start_ns,
            type=TrackEvent.TYPE_SLICE_BEGIN,
            name=_text(excerpt.tasks[task].name),
            flow_ids=leaving.get(index),
            terminating_flow_ids=arriving.get(index),
        )
        annotate = begin.track_event.debug_annotations.add
        annotate(name="graph", string_value=_text(excerpt.tasks[task].graph))
        annotate(name="frame", int_value=frame)
        annotate(name="waited_for", string_value=reasons[reason])
        annotate(name="wait_target_ms", double_value=for_target_ns / NS_PER_MS)
        annotate(name="wait_buffer_ms", double_value=blocked_ns / NS_PER_MS)
        annotate(name="message_ms", double_value=message_ns / NS_PER_MS)
        yield begin
        yield _event(uuid, end_ns, type=TrackEvent.TYPE_SLICE_END)


def _arrows(excerpt: Excerpt) -> Iterator[tuple[int, int]]:
    """Yield the rows at which each arrow starts and ends.

    An execution gets an arrow from each node before it in its frame, and from whatever freed the buffer or the
    graph instance that it waited for. A wait for a target needs no arrow: its cause is the slice just before.

    A node may run several times in a frame, once for each stream. Then only the execution that completed the
    inputs is known.
    """
    latest: dict[tuple[int, int], int] = {}  # by task and frame
    tasks, frames, reasons, after = (
        excerpt.rows[key].tolist() for key in ("task", "frame", "reason", "after")
    )
    executions = Counter(zip(tasks, frames, strict=True))
    for row, (task, frame, cause) in enumerate(zip(tasks, frames, excerpt.causes.tolist(), strict=True)):
        sources = {after[row], *(latest.get((before, frame), -1) for before in excerpt.tasks[task].after)}
        if reasons[row] != TARGET:
            sources.add(cause)
        for source in sorted(sources - {-1}):
            yield source, row
        if executions[task, frame] == 1:
            latest[task, frame] = row


def _track(uuid: int, name: str, **fields: Any) -> Any:
    track = TrackDescriptor(
        uuid=uuid, name=_text(name), parent_uuid=_GROUP, sibling_order_rank=uuid, **fields
    )
    return TracePacket(track_descriptor=track)


def _event(uuid: int, time_ns: int, **fields: Any) -> Any:
    return TracePacket(
        timestamp=time_ns, trusted_packet_sequence_id=1, track_event={"track_uuid": uuid, **fields}
    )


def _text(name: str) -> str:
    """Protobuf takes only valid Unicode, and a file's name may not be valid."""
    return name.encode(errors="replace").decode()
