"""A network's price on an engine: its steps, its memory, and the error range of its time."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from socsim.data.shapes import Array
from socsim.data.units import NS_PER_S
from socsim.hardware.loading import Chip
from socsim.hardware.network_unit import ELEMENT_BYTES, NetworkUnit, Precision
from socsim.networks.layers import Layer, Network
from socsim.plan.model import Step
from socsim.plan.networks.certainty import assumed_speeds, certainty_of
from socsim.plan.networks.layer_costs import (
    Work,
    call_cycles,
    count_work,
    layer_cycles,
    moved_bytes,
    speeds_of,
)
from socsim.plan.networks.passes import missing_operators, with_separate_activations
from socsim.plan.networks.published import OperatingPoint, correction
from socsim.plan.networks.units import nearest_precision, required_figures


class LayerStep(NamedTuple):
    """One pass of an engine: a layer, with those that are fused into it."""

    name: str
    operator: str
    shape: str  # of its output, as channels x positions
    engine: str
    duration_ns: int  # when nothing else runs. It includes the waits for DDR
    read_bytes: int
    write_bytes: int
    context_bytes: int  # the bytes on chip when it ends. A preemption at that point must save them


@dataclass(frozen=True)
class NetworkPrice:
    network: str
    size: tuple[int, int] | None  # of its input, if that is a picture
    engine: str
    precision: Precision  # the nearest precision that the engine supports
    batch: int
    macs: int
    layers: tuple[LayerStep, ...]
    host: Step  # the host's part of a call, which is not in `layers`
    weight_bytes: int
    workspace_bytes: int  # the peak DDR memory of its tensors
    origin: str  # documented if this exact case is published. If not, it is fitted, given or assumed
    basis: str  # in words, where the time comes from
    error: tuple[float, float]  # the time on a board is expected between these multiples of this one
    fallbacks: dict[str, int]  # the operators that another engine runs, and how many layers have each
    gives_values: bool = (
        False  # false if only its shapes are known. With pixels on, its outputs are then zeros
    )

    @cached_property
    def duration_ns(self) -> int:
        return sum(each.duration_ns for each in self.layers)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The layers as steps. Consecutive layers on one engine are merged."""
        steps: list[Step] = []
        for layer in self.layers:
            step = steps.pop() if steps and steps[-1].engine == layer.engine else Step(layer.engine, 0)
            steps.append(
                Step(
                    layer.engine,
                    step.duration_ns + layer.duration_ns,
                    step.read_bytes + layer.read_bytes,
                    step.write_bytes + layer.write_bytes,
                )
            )
        return tuple(steps)

    def costliest(self, count: int = 5) -> list[LayerStep]:
        return sorted(self.layers, key=lambda each: -each.duration_ns)[:count]

    def fallback_note(self) -> str:
        others = [each for each in self.layers if each.engine != self.engine]
        if not others:
            return ""
        share = sum(each.duration_ns for each in others) / self.duration_ns
        return (
            f"{self.engine} cannot run {', '.join(self.fallbacks)} in {self.network}, "
            f"so that falls back to {others[0].engine} and takes {share:.0%} of the time."
        )


@lru_cache(maxsize=256)
def price_network(
    chip: Chip,
    engine: str,
    network: Network,
    precision: Precision = "int8",
    batch: int = 1,
    on_chip_bytes: int | None = None,
) -> NetworkPrice:
    """Price a network. `on_chip_bytes` overrides the engine's memory for tensors between layers."""
    figures = required_figures(chip, engine)
    unit, soc = figures.unit, chip.soc
    if on_chip_bytes is not None:
        unit = unit.model_copy(update={"on_chip_bytes": on_chip_bytes, "on_chip_share": 1})
    precision = nearest_precision(unit, precision)
    point = OperatingPoint(unit, soc.engines[engine].clock_hz, soc.ddr.peak_mb_s)
    published = correction(network, point, precision, batch)
    network = with_separate_activations(network, "curve" in unit.fuses, unit.operators)

    work = count_work(network, unit, precision, batch)
    speeds = speeds_of(unit, precision, point.clock_hz, point.ddr_peak_mb_s)
    cycles = layer_cycles(work.counts, speeds)
    times_ns = cycles * (published.factor if published else 1) * NS_PER_S / point.clock_hz
    steps = _layer_steps(network, engine, unit, work, times_ns)
    # The part of the time that is left when each assumed cost is zero. The rest widens the error range.
    fitted_speeds = speeds | dict.fromkeys(assumed_speeds(chip, figures), 0)
    fitted_ns = times_ns.sum() * layer_cycles(work.counts, fitted_speeds).sum() / max(cycles.sum(), 1)

    missing = missing_operators(network, unit.operators) if unit.fallback else {}
    if missing:
        steps |= _fallback_steps(chip, unit, network, list(missing), precision, batch)
    layers = tuple(steps[index] for index in sorted(steps)) or (LayerStep("", "", "", engine, 1, 0, 0, 0),)
    assumed_share = max(1 - fitted_ns / sum(each.duration_ns for each in layers), 0)
    certainty = certainty_of(chip, figures, network, precision, published).widened(assumed_share)
    return NetworkPrice(
        network=network.name,
        size=network.size,
        engine=engine,
        precision=precision,
        batch=batch,
        macs=network.macs * batch,
        layers=layers,
        host=Step(unit.host, _host_ns(chip, unit, call_cycles(network, unit, batch))),
        weight_bytes=network.weights * ELEMENT_BYTES[precision],
        workspace_bytes=max(each.in_ddr_bytes for each in work.traffic),
        origin=certainty.origin,
        basis=certainty.basis,
        error=(round(float(certainty.low), 3), round(float(certainty.high), 3)),
        fallbacks=dict(Counter(name for each in missing.values() for name in each)),
        gives_values=network.gives_values,
    )


def _host_ns(chip: Chip, unit: NetworkUnit, cycles: float) -> int:
    return round(cycles * NS_PER_S / chip.soc.engines[unit.host].clock_hz) if unit.host else 0


def _layer_steps(
    network: Network, engine: str, unit: NetworkUnit, work: Work, times_ns: Array
) -> dict[int, LayerStep]:
    """Return the passes by layer index. The cost of a fused layer is added to the pass before it."""
    steps: dict[int, LayerStep] = {}
    columns = (np.rint(each).astype(np.int64).tolist() for each in (times_ns, *moved_bytes(work, unit)))
    for index, (layer, time_ns, read_bytes, write_bytes) in enumerate(
        zip(network.layers, *columns, strict=True)
    ):
        context_bytes = work.traffic[index].on_chip_bytes
        if work.counts["layer"][index]:
            steps[index] = LayerStep(
                name=layer.name or f"layer {index}",
                operator=_label(layer),
                shape=f"{layer.channels}x{layer.positions}",
                engine=engine,
                duration_ns=max(time_ns, 1),
                read_bytes=read_bytes,
                write_bytes=write_bytes,
                context_bytes=context_bytes,
            )
        elif steps:
            last = steps[key := next(reversed(steps))]
            steps[key] = last._replace(
                duration_ns=last.duration_ns + time_ns,
                read_bytes=last.read_bytes + read_bytes,
                context_bytes=context_bytes,
            )
    return steps


def _fallback_steps(
    chip: Chip, unit: NetworkUnit, network: Network, indexes: list[int], precision: Precision, batch: int
) -> dict[int, LayerStep]:
    """Price these layers on the fallback engine. All their tensors go through DDR.

    Each time that the network goes back to the first engine, the host must call that engine again.
    """
    assert unit.fallback
    other = required_figures(chip, unit.fallback).unit.model_copy(update={"on_chip_bytes": 0, "fuses": ()})
    precision, clock_hz = nearest_precision(other, precision), chip.soc.engines[unit.fallback].clock_hz
    work = count_work(network, other, precision, batch)
    cycles = layer_cycles(work.counts, speeds_of(other, precision, clock_hz, chip.soc.ddr.peak_mb_s))
    times_ns = cycles * NS_PER_S / clock_hz
    on_first_engine = set(range(len(network.layers))) - set(indexes)
    before_going_back = [index for index in indexes if index + 1 in on_first_engine]
    times_ns[before_going_back] += _host_ns(chip, unit, unit.call_cycles)
    steps = _layer_steps(network, unit.fallback, other, work, times_ns)
    return {index: steps[index] for index in indexes}


def _label(layer: Layer) -> str:
    if layer.kind == "pointwise" and len(layer.inputs) == 1 and layer.fused:
        return "+".join(layer.fused)
    return "Conv, depthwise" if layer.depthwise else layer.operator
