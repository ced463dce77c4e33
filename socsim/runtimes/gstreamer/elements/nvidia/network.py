"""A network's time for each batch size: from the user's table, a trtexec log, or its layers."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from socsim.data.files import path_from
from socsim.errors import VerifyError
from socsim.hardware.loading import Chip
from socsim.hardware.network_unit import Precision
from socsim.networks import layers, library
from socsim.networks.model import Model
from socsim.networks.opening import open_model
from socsim.plan.networks import NetworkPrice, price_network
from socsim.plan.networks.units import nearest_precision, required_figures
from socsim.runtimes.gstreamer.elements.nvidia.batch_time import BatchTime
from socsim.runtimes.gstreamer.elements.nvidia.files.trtexec import (
    Device,
    Requirements,
    is_same_model,
    mismatch,
    read_log,
)
from socsim.runtimes.gstreamer.elements.nvidia.model import TimedNetwork
from socsim.runtimes.gstreamer.elements.nvidia.properties import Gie, Network
from socsim.runtimes.gstreamer.elements.nvidia.soc import DeepStream

# By network-mode; 3 means the best available.
_PRECISIONS: tuple[Precision, ...] = ("fp32", "int8", "fp16", "int8")
_DEFAULT_SIZE = (224, 224)
# From few layers to many. If only a network's time is known, the one with the nearest time represents it.
_TYPICAL = ("resnet18", "resnet50", "yolov8s", "yolov7")

Size = tuple[int, int]
Pricing = Callable[[layers.Network], Callable[[int], NetworkPrice]]


def timed_network(
    gie: Gie, chip: Chip, engine: str, folder: Path, notes: list[str], name: str, batch_size: int
) -> TimedNetwork:
    given, precision = gie.network, precision_of(chip, engine, gie.network_mode)
    if precision != (asked := _PRECISIONS[gie.network_mode]):
        lacking = "A DLA" if gie.enable_dla and asked == "fp32" else chip.soc.name
        notes.append(f"{lacking} has no {asked.upper()}, so '{name}' falls back to {precision.upper()}.")
    for first, second in (("time", "trtexec"), ("model", "published")):
        if getattr(given, first) and getattr(given, second):
            notes.append(f"The network of '{name}' is timed by '{first}'; '{second}' is not used.")

    def pricing(network: layers.Network) -> Callable[[int], NetworkPrice]:
        return partial(price_network, chip, engine, network, precision)

    model = _model_beside_time(given, folder, notes) if given.time or given.trtexec else _model(given, folder)
    wanted = Requirements(
        given.timed_model, given.input, precision, gie.enable_dla, chip.soc.name, device_of(chip)
    )
    logged = (
        _logged(given, wanted, model is not None, folder, notes) if given.trtexec and not given.time else None
    )
    if given.time:
        timed = _measured(given.time, "your table", given.input, model, pricing, precision)
        timed = replace(timed, origin="given" if batch_size in given.time else "estimated")
    elif logged:
        source = f"trtexec's {', '.join(Path(each).name for each in given.trtexec)}"
        timed = _measured(logged.times_ns, source, logged.size, model, pricing, precision)
        timed = replace(timed, origin="measured" if batch_size in logged.times_ns else "estimated")
        if logged.mismatch:
            timed = replace(timed, origin="assumed", basis=f"{timed.basis}; but it {logged.mismatch}")
    elif model:
        network = _layers(model, given.input)
        price = pricing(network)(batch_size)
        timed = TimedNetwork(
            BatchTime(pricing(network)),
            network.size or _DEFAULT_SIZE,
            precision,
            price.origin,
            price.basis,
            price,
        )
        if price.fallbacks:
            notes.append(price.fallback_note())
    else:
        fix = "Give published: resnet18, model: FILE, trtexec: LOG or time: {1: 2ms, 16: 9ms}"
        raise VerifyError("the network has no time", fix)
    full = timed.batch_time.price(batch_size)
    timed = replace(timed, memory_bytes=full.weight_bytes + full.workspace_bytes)
    return timed if given.scale is None else _scaled(timed, given.scale)


def precision_of(chip: Chip, engine: str, network_mode: int) -> Precision:
    """Return the precision that TensorRT builds the network in."""
    asked = _PRECISIONS[network_mode % len(_PRECISIONS)]
    if engine != "GPU" and asked == "fp32":
        asked = "fp16"
    if engine not in chip.soc.engines:
        return asked
    return nearest_precision(required_figures(chip, engine).unit, asked)


def device_of(chip: Chip) -> Device:
    """Describe the GPU as trtexec would print it."""
    if DeepStream.KEY not in chip.runtimes:
        return Device()
    figures, unit = chip.section(DeepStream), required_figures(chip, "GPU").unit
    return Device(figures.device, unit.units if figures.device else 0, figures.memory_bytes)


def _scaled(timed: TimedNetwork, scale: float) -> TimedNetwork:
    how = "as a stand-in" if scale == 1 else f"times {scale:.3g} as a stand-in"
    batch_time = replace(timed.batch_time, scale=scale)
    return replace(timed, batch_time=batch_time, origin="assumed", basis=f"{timed.basis}; {how}")


def _model(given: Network, folder: Path) -> Model | None:
    name = given.model or given.published
    return open_model(path_from(folder, name)) if name else None


def _model_beside_time(given: Network, folder: Path, notes: list[str]) -> Model | None:
    if given.published and not given.model and not library.find(given.published):
        notes.append(f"The library has no network '{given.published}', so only its measured time is used.")
        return None
    return _model(given, folder)


def _layers(model: Model, size: Size | None) -> layers.Network:
    network = model.network_at(size)
    if network.size is None:
        cause = f"{model.name} takes {', '.join(map(str, model.inputs))}"
        raise VerifyError(cause, "Use a model that takes a batch of pictures")
    return network


def _measured(
    times_ns: dict[int, int],
    source: str,
    size: Size | None,
    model: Model | None,
    pricing: Pricing,
    precision: str,
) -> TimedNetwork:
    batch, time_ns = next(iter(times_ns.items()))
    basis = f"{source}, at batch {', '.join(map(str, sorted(times_ns)))}"
    if model:
        network = _layers(model, size)
    else:
        typical = [open_model(each).network_at(size) for each in _TYPICAL[: 1 if len(times_ns) > 1 else None]]
        network = min(typical, key=lambda each: abs(math.log(pricing(each)(batch).duration_ns / time_ns)))
        size = size or _DEFAULT_SIZE
    if len(times_ns) == 1:
        basis += f" only; other sizes grow as {network.name} does"
    size = size or network.size or _DEFAULT_SIZE
    return TimedNetwork(BatchTime(pricing(network), times_ns), size, precision, "measured", basis)


class _Logged(NamedTuple):
    times_ns: dict[int, int]  # by batch size
    size: Size | None
    mismatch: str  # why these runs do not match the network, if no run does


def _logged(
    given: Network, wanted: Requirements, has_model: bool, folder: Path, notes: list[str]
) -> _Logged | None:
    """Return the times of the matching runs. If none match, use the model's layers, or else the other runs."""
    runs = [(name, run) for name in given.trtexec for run in read_log(path_from(folder, name))]
    fitting, reason = [(name, run) for name, run in runs if not mismatch(run, wanted)], ""
    if not fitting:
        (name, first), reason = runs[0], mismatch(runs[0][1], wanted)
        if has_model:
            notes.append(f"{name} is NOT USED: it {reason}. The time is predicted from the network's layers.")
            return None
        notes.append(
            f"{name} DOES NOT FIT: it {reason}. Its time is used because there is no other, and may be far off."
        )
        fitting = [(name, run) for name, run in runs if run[2:] == first[2:]]
    models = dict.fromkeys(run.model for _, run in fitting)
    if others := [each for each in models if not is_same_model(each, fitting[0][1].model)]:
        notes.append(
            f"The logs time several models. To use {others[0]} and not the first, give trtexec-model."
        )
    times_ns: dict[int, int] = {}
    for name, run in fitting:
        if run.model in others:
            continue
        if run.batch is None:
            notes.append(f"{name} does not state its batch size, so 1 is assumed.")
        if (run.batch or 1) in times_ns:
            notes.append(f"{name} times batch {run.batch or 1} again; the last run is used.")
        times_ns[run.batch or 1] = run.time_ns
    return _Logged(times_ns, given.input or next((run.size for _, run in fitting if run.size), None), reason)
