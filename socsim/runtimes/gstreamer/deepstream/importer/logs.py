"""Assign the runs in trtexec logs to the pipeline's networks."""

from __future__ import annotations

from pathlib import Path

from socsim.data.units import parse_size
from socsim.runtimes.gstreamer.deepstream.importer.draft import Draft
from socsim.runtimes.gstreamer.elements.nvidia.files.gie import GieFile
from socsim.runtimes.gstreamer.elements.nvidia.files.models import distinctive_words
from socsim.runtimes.gstreamer.elements.nvidia.files.trtexec import Requirements, TimedRun, mismatch
from socsim.runtimes.gstreamer.elements.nvidia.network import device_of, precision_of

_LARGEST_CROP_PIXELS = 300 * 300


def assign_logs(draft: Draft, gies: list[GieFile], logs: dict[Path, list[TimedRun]]) -> None:
    """Give each run to the most similar networks, if its device, model and precision match theirs."""
    for path, runs in logs.items():
        reasons, timed = [], []
        for run in runs:
            likely, why = _likely(path, run, gies)
            for gie in likely:
                if reason := mismatch(run, _requirements(draft, gie)):
                    reasons.append(f"for '{gie.name}': it {reason}")
                elif path not in gie.logs:
                    gie.logs.append(path)
                    timed.append(f"'{gie.name}' (matched by {why})")
                    _take_precision(gie, run)
        if timed:
            draft.notes.append(f"{path.name} gives the time of {', '.join(timed)}.")
        else:
            reason = reasons[0] if reasons else "as the pipeline runs no network"
            draft.notes.insert(0, f"{path.name} is NOT USED {reason}.")


def _likely(path: Path, run: TimedRun, gies: list[GieFile]) -> tuple[list[GieFile], str]:
    """Return the networks that share most words with the run's name, or else have its input size. Also say which."""
    words = distinctive_words(f"{path.stem} {run.model}")
    shared = [len(words & distinctive_words(" ".join((gie.name, *gie.models())))) for gie in gies]
    if any(shared):
        return [gie for gie, count in zip(gies, shared, strict=True) if count == max(shared)], "name"
    if run.size is None:
        return gies[:1], "default"
    if same_size := [gie for gie in gies if _size(gie) == run.size]:
        return same_size, "input size"
    is_crop = run.size[0] * run.size[1] <= _LARGEST_CROP_PIXELS
    return [gie for gie in gies if gie.is_primary != is_crop] or gies[:1], "input size"


def _requirements(draft: Draft, gie: GieFile) -> Requirements:
    mode, on_dla = gie.network_mode(), bool(gie.group_with("enable-dla").integer("enable-dla"))
    precision = None if mode is None else precision_of(draft.chip, "DLA0" if on_dla else "GPU", mode)
    model = " ".join(gie.models()) if gie.properties.entries else ""
    return Requirements(model, _size(gie), precision, on_dla, draft.chip.soc.name, device_of(draft.chip))


def _size(gie: GieFile) -> tuple[int, int] | None:
    return parse_size(size[0]) if (size := gie.input_size()) else None


def _take_precision(gie: GieFile, run: TimedRun) -> None:
    """Use the run's precision if the configuration gives none."""
    if gie.network_mode() is None and run.precision:
        gie.group.entries["network-mode"] = str(("fp32", "int8", "fp16").index(run.precision)), ""
