"""What the summary adds for a DeepStream pipeline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from socsim.analysis.figures import Figures, Spread, spread_ms, tidy
from socsim.analysis.run import Run
from socsim.analysis.summary import stream_figures
from socsim.data.units import NS_PER_MS, NS_PER_S
from socsim.runtimes.gstreamer.elements.nvidia.model import GiePlan
from socsim.runtimes.gstreamer.elements.nvidia.results.lives import LabelTotals
from socsim.runtimes.gstreamer.elements.nvidia.results.run_log import MAX_DETAIL_BOXES, RunLog
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.records import records_of

Table = dict[str, Any]

_NEVER = ("not_inferred", "below_threshold", "too_late")
_NO_FRAMES: Table = {"fps": 0.0, "dropped_frames": 0, "latency_ms": None}


def deepstream_figures(plan: PipelinePlan, run: Run) -> Figures:
    setup, run_log = plan.shared[Setup], run_log_of(run)
    networks = {gie.name: _network(gie, run_log, run) for gie in setup.gies}
    classifiers = {gie.name: run_log.lives.totals[gie.name] for gie in setup.secondaries if gie.classifies}
    loads = {f"{engine.lower()}_load": tidy(run.engine_loads.get(engine, 0)) for engine in ("GPU", "CPU")}
    own = {
        "release": setup.release,
        "streams": _streams(plan, setup, run),
        **loads,
        "muxer_fill": _share(run_log.batched_frames, run_log.batch_room),
        "networks": networks,
        "labels": {name: _labels([totals]) for name, totals in classifiers.items()},
        "headline": {"gpu_load": loads["gpu_load"]}
        | _headline([networks[gie.name] for gie in setup.secondaries], list(classifiers.values())),
    }
    # Many threads feed the GPU and the DLAs, so no task has them as its target.
    accelerators = {
        name: {"utilization": tidy(load)}
        for name, load in run.engine_loads.items()
        if name in plan.chip.soc.targets and name not in run.target_loads
    }
    return Figures({"deepstream": own, "targets": accelerators}, notes=_notes(setup, run_log))


def run_log_of(run: Run) -> RunLog:
    return records_of(run).log(RunLog)


def _streams(plan: PipelinePlan, setup: Setup, run: Run) -> list[Table]:
    """Return each source's figures, at the first sink that gets its frames."""
    first: dict[int, int] = {}
    for stream, end in enumerate(plan.ends):
        if end.source is not None:
            first.setdefault(end.source, stream)
    return [
        {
            "name": setup.scene_sources[source].name,
            **(stream_figures(run, stream) if stream in run.streams else _NO_FRAMES),
        }
        for source, stream in sorted(first.items())
    ]


def _network(gie: GiePlan, run_log: RunLog, run: Run) -> Table:
    log, network, shares = run_log.gies[gie.name], gie.network, run.engine_shares(gie.engine)
    first, last = np.searchsorted(log.left_ns, run.window_ns, "right").tolist()
    images, steady_s = np.asarray(log.images, np.int64), (run.window_ns[1] - run.window_ns[0]) / NS_PER_S
    return {
        "engine": gie.engine,
        "mode": "async" if gie.asynchronous else "sync",
        "load": tidy(sum(shares[task] for task in gie.tasks)),
        "inferences": int(images.sum()),
        "inferences_per_s": tidy(images[first:last].sum() / steady_s),
        "batches": log.batches,
        "batch_size": gie.batch_size,
        "batch_fill": _share(images.sum(), log.batches * gie.batch_size),
        "added_latency_ms": spread_ms(np.asarray(log.held_ns[first:last] or log.held_ns or [0])),
        "one_image_ms": tidy(network.batch_time.ns(1) / NS_PER_MS),
        "full_batch_ms": tidy(network.batch_time.ns(gie.batch_size) / NS_PER_MS),
        "origin": network.origin,
        "basis": network.basis,
    }


def _labels(totals: list[LabelTotals]) -> Table:
    wanted = sum(each.wanted for each in totals)
    fates = {fate: sum(each.fates[fate] for each in totals) for fate in ("labelled", *_NEVER)}
    return {
        "cache_hit_rate": _share(sum(each.hits for each in totals), wanted),
        "labelled_boxes": _share(sum(each.labelled for each in totals), wanted),
        "first_label_ms": _spread_ms(each.first_labels_ns for each in totals),
        "first_label_frames": _share(sum(each.first_label_frames for each in totals), fates["labelled"]),
        "label_age_ms": _spread_ms(each.ages_ns for each in totals),
        "objects": sum(fates.values()),
        "never_labelled": sum(fates[fate] for fate in _NEVER),
        "never_labelled_because": {fate: fates[fate] for fate in _NEVER},
    }


def _headline(secondaries: list[Table], classifiers: list[LabelTotals]) -> Table:
    headline: Table = {}
    if secondaries:
        room = sum(each["batches"] * each["batch_size"] for each in secondaries)
        headline["inferences_per_s"] = tidy(sum(each["inferences_per_s"] for each in secondaries))
        headline["batch_fill"] = _share(sum(each["inferences"] for each in secondaries), room)
    if classifiers:
        labels = _labels(classifiers)
        headline |= {
            "cache_hit_rate": labels["cache_hit_rate"],
            "first_label_ms": (labels["first_label_ms"] or {}).get("mean"),
            "label_age_ms": (labels["label_age_ms"] or {}).get("mean"),
            "never_labelled": labels["never_labelled"],
        }
    return {name: number for name, number in headline.items() if number is not None}


def _notes(setup: Setup, run_log: RunLog) -> list[str]:
    notes = []
    if run_log.kept_boxes >= MAX_DETAIL_BOXES and run_log.last_kept + 1 < run_log.buffers:
        notes.append(f"The labels table covers the first {run_log.last_kept + 1} input buffers.")
    if run_log.dropped_batches:
        notes.append(f"{run_log.dropped_batches} batches were dropped: output sets had filled the memory.")
    for gie in setup.secondaries:
        if not run_log.gies[gie.name].batches:
            notes.append(
                f"'{gie.name}' inferred nothing: no tracked box passed its class, size and detector filters."
            )
    return notes


def _share(part: float, whole: float) -> float | None:
    return tidy(part / whole) if whole else None


def _spread_ms(parts: Iterable[Counter[int]]) -> Spread | None:
    counts: Counter[int] = sum(parts, Counter())
    return spread_ms(*np.array(list(counts.items())).T) if counts else None
