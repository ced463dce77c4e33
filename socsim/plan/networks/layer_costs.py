"""The layer cost model: the work of each layer on an engine, and how long it takes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from socsim.data.shapes import Array
from socsim.hardware.network_unit import ELEMENT_BYTES, NetworkUnit, Precision
from socsim.networks.layers import Layer, Network
from socsim.plan.networks.passes import Traffic, is_fused, place_tensors

# The kinds of work other than matrix products. The figure `NAME_cycles` gives the cycles for one count of each.
VECTOR_WORK = ("group", "depthwise", "pool", "vector", "move", "curve", "detect")
_COUNTS = ("layer", "matrix", "winograd", *VECTOR_WORK)
_ROWS_AT_ONCE = 8  # a fully connected layer takes the same time for up to this many images

Counts = Mapping[str, Array]  # for each kind of work, an array with the count of each layer
Speeds = Mapping[str, float | Array]


class Work(NamedTuple):
    counts: Counts
    traffic: list[Traffic]


def count_work(network: Network, unit: NetworkUnit, precision: Precision, batch: int) -> Work:
    """Count each layer's work. The counts depend on the unit's structure, and not on its fitted speeds."""
    element_bytes = ELEMENT_BYTES[precision]
    traffic = place_tensors(network, unit, element_bytes * batch)
    counts = {name: np.zeros(len(traffic)) for name in _COUNTS}
    for index, (layer, moved) in enumerate(zip(network.layers, traffic, strict=True)):
        if not is_fused(layer, network.layers, unit):
            for name, count in _layer_counts(layer, moved.input_bytes, unit, precision, batch).items():
                counts[name][index] = count
    weight_bytes = np.array([layer.weights * element_bytes for layer in network.layers], float)
    counts["read_byte"] = weight_bytes + [each.read_bytes for each in traffic]
    counts["write_byte"] = np.array([each.write_bytes for each in traffic], float)
    return Work(counts, traffic)


def moved_bytes(work: Work, unit: NetworkUnit) -> tuple[Array, Array]:
    """Return the bytes that each layer reads from DDR, and the bytes that it writes to DDR.

    These differ from the counts. An engine that works on stripes of a large tensor keeps a share of it on chip,
    and each pass also moves some data of its own, such as its code.
    """
    counts, kept_share = work.counts, 1 - unit.spill_share
    read_bytes = counts["read_byte"] - kept_share * np.array([each.read_bytes for each in work.traffic])
    write_bytes = counts["write_byte"] * unit.spill_share
    passes = counts["layer"]
    return read_bytes + passes * unit.layer_read_bytes, write_bytes + passes * unit.layer_write_bytes


def speeds_of(
    unit: NetworkUnit, precision: Precision, clock_hz: float, ddr_peak_mb_s: float
) -> dict[str, float]:
    """Return the figures that `layer_cycles` needs. They are apart from the counts, so that a fit can vary them."""
    figures = {f"{name}_cycles": getattr(unit, f"{name}_cycles") for name in ("layer", "ddr", *VECTOR_WORK)}
    return figures | {
        "efficiency": unit.efficiency.get(precision, 1),
        "winograd_gain": unit.winograd_gain.get(precision, 1),
        "lanes": unit.lanes,
        "ddr_bytes_per_cycle": ddr_peak_mb_s * 1e6 * unit.ddr_share / clock_hz,
    }


def layer_cycles(counts: Counts, speeds: Speeds) -> Array:
    """Return each layer's cycles: set-up, then arithmetic and DDR transfers in parallel.

    The two times are combined as a root sum of squares. If one is much longer, it hides the other. If they are
    equal, the result is 1.4 times one of them.
    """
    arithmetic = (counts["matrix"] + counts["winograd"] / speeds["winograd_gain"]) / speeds["efficiency"]
    for name in VECTOR_WORK:
        arithmetic = arithmetic + counts[name] * speeds[f"{name}_cycles"]
    cycles_per_byte = np.maximum(speeds["ddr_cycles"] / speeds["lanes"], 1 / speeds["ddr_bytes_per_cycle"])
    transfers = (counts["read_byte"] + counts["write_byte"]) * cycles_per_byte
    return counts["layer"] * speeds["layer_cycles"] + np.sqrt(arithmetic**2 + transfers**2)


def call_cycles(network: Network, unit: NetworkUnit, batch: int) -> float:
    """Return the host's cycles for one call: a fixed part, and a part for each element that goes in or out."""
    inputs = sum(layer.elements for layer in network.layers if layer.kind == "input")
    outputs = sum(network.layers[each].elements for each in network.results)
    return unit.call_cycles + unit.call_element_cycles * batch * (inputs + outputs)


def _layer_counts(
    layer: Layer, input_bytes: int, unit: NetworkUnit, precision: Precision, batch: int
) -> dict[str, float]:
    element_bytes, lanes = ELEMENT_BYTES[precision], unit.lanes * unit.units
    output_vectors = layer.elements * batch * element_bytes / lanes
    counts: dict[str, float] = {"layer": 1}
    if layer.activation == "curve" or layer.kind == "reduce":
        counts["curve"] = layer.elements * batch / lanes
    if layer.kind == "matrix" and layer.depthwise:
        positions = _padded(layer.positions * batch, unit.tile.positions)
        counts["depthwise"] = layer.channels * positions * layer.taps * element_bytes / lanes
    elif layer.kind == "matrix":
        # Winograd's algorithm can speed up a 3x3 filter with a stride of 1.
        name = "winograd" if (layer.taps, layer.stride) == (9, 1) else "matrix"
        counts[name] = _padded_macs(layer, unit, element_bytes, batch) / unit.macs_per_cycle[precision]
        counts["group"] = layer.groups if layer.groups > 1 else 0
    elif layer.kind == "detect":
        counts["detect"] = input_bytes / element_bytes / unit.units
    else:
        counts["vector"] = input_bytes / lanes + output_vectors
        if layer.kind == "move":
            counts["move"] = output_vectors
        if layer.kind == "pool":
            counts["pool"] = output_vectors * layer.taps
    return counts


def _padded_macs(layer: Layer, unit: NetworkUnit, element_bytes: int, batch: int) -> float:
    """Return the multiply-accumulates (MACs) of the busiest unit, with the padding.

    Each group of the convolution is padded to whole tiles, and the tiles are divided among the units.
    """
    tile = unit.tile
    if layer.positions == 1:  # a fully connected layer
        return layer.macs * _padded(batch, min(_ROWS_AT_ONCE, tile.positions)) / unit.units
    channels = _padded(max(layer.channels // layer.groups, 1), tile.channels)
    outputs = layer.groups * channels * _padded(layer.positions * batch, tile.positions)
    depth = _padded(layer.depth, max(tile.depth_bytes // element_bytes, 1))
    return _padded(outputs, tile.channels * tile.positions * unit.units) / unit.units * depth


def _padded(count: int, block: int) -> int:
    """Round `count` up to a multiple of `block`."""
    return -(-count // block) * block
