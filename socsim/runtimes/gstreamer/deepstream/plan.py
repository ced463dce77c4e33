"""Verify a short form on a Jetson, and make its plan."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from socsim.data import limits
from socsim.data.units import format_bytes
from socsim.errors import VerifyError, located
from socsim.hardware.loading import Chip
from socsim.plan.refusals import Refusal
from socsim.runtimes.gstreamer.deepstream.expansion import expand
from socsim.runtimes.gstreamer.deepstream.spec import Spec
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup
from socsim.runtimes.gstreamer.elements.nvidia.soc import DeepStream
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.plan.verify import plan_elements
from socsim.workload.loading import Workload

MAX_FRAMES = 20_000_000  # of all streams together
_MIN_FRAMES = 60  # the fewest in which a backlog shows


@dataclass(frozen=True)
class DeepStreamPlan(PipelinePlan):
    detailed_executions = limits.MAX_DETAILED_EXECUTIONS  # a run may cover hours
    has_branches: ClassVar[bool] = False  # each stream has pictures of its own

    def inferred(self) -> list[dict[str, Any]]:
        return [
            {
                "network": gie.name,
                "engine": gie.engine,
                "input": "{}x{}".format(*gie.network.size),
                "batch": gie.batch_size,
                "full_batch_ms": round(gie.network.batch_time.ns(gie.batch_size) / 1e6, 2),
                "origin": f"{gie.network.origin}: {gie.network.basis}",
            }
            for gie in self.shared[Setup].gies
        ]


def verify(workload: Workload, chip: Chip) -> DeepStreamPlan:
    spec, document, figures = workload.spec, workload.document, chip.section(DeepStream)
    assert isinstance(spec, Spec)
    setup, notes = Setup(chip, spec.release or figures.release), list[str]()
    parts = expand(spec, document, setup, notes)
    plan = plan_elements(workload, chip, parts.description, parts.linked(), {Setup: setup}, sys.maxsize)
    frames = spec.script[-1].n + 1 if spec.script else spec.frames
    with located(document.place("script" if spec.script else "frames")):
        limits.check(
            frames * len(setup.scene_sources), MAX_FRAMES, "frames times streams", "Use fewer frames"
        )
        longest_ns = frames * max(each.period_ns for each in setup.scene_sources)
        limits.check(longest_ns, limits.MAX_RUN_NS, "the run's length in nanoseconds", "Check the period")
    if (buffer_bytes := plan.memory_bytes - setup.program_bytes) > figures.memory_bytes:
        cause = (
            f"the buffers need {format_bytes(buffer_bytes)} of {format_bytes(figures.memory_bytes)} of memory"
        )
        raise VerifyError(cause, "Use fewer streams, or smaller batches or frames", document.name)
    notes = [*notes, *plan.notes, *_notes_on_settings(spec)]
    own = {each.name: getattr(plan, each.name) for each in fields(plan)}
    own |= {"frames": frames, "notes": tuple(dict.fromkeys(notes)), "refusals": _refusals(plan, figures)}
    return DeepStreamPlan(**own)


def _refusals(plan: PipelinePlan, figures: DeepStream) -> tuple[Refusal, ...]:
    if plan.memory_bytes <= figures.memory_bytes:
        return plan.refusals
    cause = (
        f"with its networks and libraries it needs {format_bytes(plan.memory_bytes)} "
        f"of {format_bytes(figures.memory_bytes)} of memory"
    )
    return *plan.refusals, Refusal("the pipeline", "memory", cause, "Use fewer streams, or smaller batches")


def _notes_on_settings(spec: Spec) -> Iterator[str]:
    if spec.script:
        return
    sources = spec.sources.values()
    if spec.sink.sync and not all(source.live for source in sources):
        yield (
            "Files are read ahead until every pool is full, so latency is mostly waiting. "
            "For a camera's latency, set live=true; for the most fps, set sink.sync=false."
        )
    if not spec.sink.sync and any(source.latency_ns for source in sources):
        yield (
            "The RTSP latency delays no frame here: packets that come in order pass the jitter buffer at once, "
            "and only a sink with sync waits for it. It is how long a stream can wait before it loses frames."
        )
    for name, source in spec.sources.items():
        if source.outages:
            yield f"'{name}' is down for a part of the run. The frames that it does not send count as dropped."
        if not source.live and (source.clock_keys() or source.latency_ns):
            yield f"'{name}' is a file, so its phase, drift, jitter and latency change nothing."
    if spec.primary is None and spec.secondaries:
        yield "Without a primary, the secondaries are left out."
    if spec.frames < _MIN_FRAMES:
        yield f"{spec.frames} frames are too few for a steady state. Use at least {_MIN_FRAMES}."
