"""Read the logs of TensorRT's `trtexec`, releases 5 to 10."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from socsim.data import limits
from socsim.data.files import read_text
from socsim.data.units import NS_PER_MS
from socsim.errors import InputError, located
from socsim.runtimes.console import clean_text
from socsim.runtimes.gstreamer.elements.nvidia.files.models import distinctive_words, guess_network
from socsim.runtimes.gstreamer.elements.nvidia.properties import MAX_BATCH

MAX_LOG_BYTES = 100_000_000  # verbose logs are long

_MS = r"([0-9]{1,9}(?:[.,][0-9]{1,20})?(?:e[-+]?[0-9]{1,2})?) *ms"
_DIMS = r"([0-9]{1,6}(?:x[0-9]{1,6}){1,5})"
# In each of these lists, the most reliable pattern comes first.
_TIMES = (
    rf"GPU Compute Time:[^\n]{{0,200}}?mean *=? *{_MS}",
    rf"GPU Compute *\n(?:[^\n]*\n){{0,6}}?[^\n]{{0,80}}mean: *{_MS}",
    rf"GPU latency: *{_MS}",
    rf"Average over [0-9]+ runs is {_MS}",
)
_SHAPES = (
    rf"[Ii]nput binding for \S+ with dimensions {_DIMS}",
    rf"Input inference shape *: *\S+={_DIMS}",
    rf"--shapes[= ]\S+?:{_DIMS}",
    rf"--optShapes[= ]\S+?:{_DIMS}",
    rf"Input build shape[^\n=]{{0,200}}=[0-9x]+\+{_DIMS}",
)
_BATCHES = (r"--batch[= ]([0-9]{1,6})", r"(?m)(?:^|\] )[Bb]atch: *([0-9]{1,6})")


class Device(NamedTuple):
    """What the log says of the GPU. Older releases say nothing."""

    name: str = ""
    units: int = 0  # streaming multiprocessors
    memory_bytes: int = 0


class TimedRun(NamedTuple):
    """One run of trtexec."""

    batch: int | None  # None if the log does not say
    time_ns: int  # the mean on the GPU or DLA, without copies
    size: tuple[int, int] | None
    model: str
    on_dla: bool
    precision: str | None = None  # the lowest that was allowed; None if the log does not say
    device: Device = Device()


class Requirements(NamedTuple):
    """What a run must match, so that its time can be used for a network."""

    model: str
    size: tuple[int, int] | None
    precision: str | None
    on_dla: bool
    soc: str
    device: Device


def mismatch(run: TimedRun, wanted: Requirements) -> str:
    """Say why the run does not match, or return an empty string. A value that either side lacks matches."""
    theirs, ours = run.device, wanted.device
    if theirs.name and ours.name and ours.name.lower() not in theirs.name.lower():
        return f"was timed on {theirs.name}, and not on {wanted.soc}"
    if theirs.units and ours.units and theirs.units != ours.units:
        return f"was timed on a GPU of {theirs.units} SMs, and {wanted.soc} has {ours.units}"
    if not is_same_model(run.model, wanted.model):
        return f"is for {_file_name(run.model)}, and not for {_file_name(wanted.model)}"
    if run.precision and wanted.precision and run.precision != wanted.precision:
        return f"was timed in {run.precision.upper()}, and not in {wanted.precision.upper()}"
    if run.on_dla != wanted.on_dla:
        return (
            "was timed on a DLA, and not on the GPU"
            if run.on_dla
            else "was timed on the GPU, and not on a DLA"
        )
    if run.size and wanted.size and run.size != wanted.size:
        return "has an input of {}x{}, and not of {}x{}".format(*run.size, *wanted.size)
    return ""


def is_same_model(one: str, other: str) -> bool:
    """Names differ if the library knows them as two networks, or if they share none of their distinctive words."""
    guesses = [guess_network(each.split()) for each in (one, other)]
    if guesses[0] and guesses[1] and guesses[0].is_certain and guesses[1].is_certain:
        return guesses[0].name == guesses[1].name
    words, others = (distinctive_words(" ".join(map(_file_name, each.split()))) for each in (one, other))
    return not (words and others) or bool(words & distinctive_words(other) or others & distinctive_words(one))


def _file_name(paths: str) -> str:
    return paths.partition(" ")[0].rpartition("/")[2]


def read_log(path: Path) -> list[TimedRun]:
    return parse_log(read_text(path, MAX_LOG_BYTES), str(path))


def looks_like_log(text: str) -> bool:
    return "TensorRT.trtexec" in text or any(re.search(pattern, text) for pattern in _TIMES)


def parse_log(text: str, name: str) -> list[TimedRun]:
    """A file may hold several runs, one after another."""
    text = clean_text(text).replace("\t", " ")
    with located(name):
        runs = [run for part in re.split(r"(?=&&&& RUNNING)", text) if (run := _timed(part))]
    if not runs:
        cause = (
            "trtexec failed, and timed nothing"
            if "&&&& FAILED" in text
            else "the log has no 'GPU Compute Time'"
        )
        raise InputError(cause, "Save all the output of a run that ends in PASSED", name)
    return runs


def _timed(text: str) -> TimedRun | None:
    if not (times := _first(_TIMES, text)):
        return None
    time_ns = round(sum(float(each.replace(",", ".")) for each in times) / len(times) * NS_PER_MS)
    if not 0 < time_ns <= limits.MAX_TIME_NS:
        raise InputError(f"the mean time is {times[0]} ms", "Time the network again")
    dims = [int(size) for shape in _first(_SHAPES, text)[:1] for size in shape.split("x")]
    stated = [int(each) for each in _first(_BATCHES, text)[:1]]
    # With an explicit batch, TensorRT 7 still prints "Batch: 1"; with an implicit one, shapes leave it out.
    batch = max(stated + dims[: len(dims) != 3], default=None)
    if batch is not None and not 1 <= batch <= MAX_BATCH:
        raise InputError(f"the batch size is {batch}", f"nvinfer takes 1 to {MAX_BATCH}")
    model = " ".join(re.findall(r"--(?:onnx|loadEngine|saveEngine|deploy|model|uff)[= ](\S+)", text))
    on_dla = bool(re.search(r"--useDLACore[= ][0-9]", text))
    return TimedRun(batch, time_ns, _picture_size(dims), model, on_dla, _precision(text), _device(text))


def _precision(text: str) -> str | None:
    """Find the precision. With --loadEngine the log's Precision line is not valid, so use the engine's name."""
    if loaded := re.search(r"--loadEngine[= ](\S+)", text):
        named = [*re.findall("fp32|fp16|int8", loaded[1].lower()), None][0]
        return named or next((each for each in ("int8", "fp16") if f"--{each}" in text), None)
    allowed = " ".join(
        re.findall(r"(?:\] |^)Precision: *(\S+)", text, re.M) + re.findall(r" --(\w+)", text)
    ).lower()
    allowed = allowed.replace("best", "int8")
    lowest = next((each for each in ("int8", "fp16", "fp32") if each in allowed), None)
    return lowest or ("fp32" if "&&&& RUNNING" in text else None)


def _device(text: str) -> Device:
    name, units, memory_mib = (
        (_first((pattern,), text) or [""])[0]
        for pattern in (
            r"Selected Device: *([^\n]{1,80})",
            r"SMs: *([0-9]{1,4})",
            r"Global Memory: *([0-9]{1,7}) MiB",
        )
    )
    return Device(name.strip(), int(units or 0), int(memory_mib or 0) * 2**20)


def _first(patterns: tuple[str, ...], text: str) -> list[str]:
    return next((found for pattern in patterns if (found := re.findall(pattern, text))), [])


def _picture_size(dims: list[int]) -> tuple[int, int] | None:
    if len(dims) not in (3, 4):
        return None
    height, width = dims[-3:-1] if dims[-1] <= 4 < dims[-3] else dims[-2:]
    return (width, height) if 0 < min(width, height) <= max(width, height) <= 8192 else None
