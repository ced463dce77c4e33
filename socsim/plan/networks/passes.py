"""Decide which layers need a pass of the engine, and where their tensors are kept."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from socsim.hardware.network_unit import NetworkUnit
from socsim.networks.layers import Layer, Network


class Traffic(NamedTuple):
    """The memory use of one layer, in bytes."""

    input_bytes: int  # on chip or in DDR
    read_bytes: int  # from DDR, without the weights
    write_bytes: int
    on_chip_bytes: int  # the tensors that are held on chip after it
    in_ddr_bytes: int  # the tensors that are held in DDR while it runs


def missing_operators(network: Network, operators: Sequence[str]) -> dict[int, list[str]]:
    """Return the unsupported operators of each layer. An engine that lists no operators supports all."""
    known = {*operators, ""}
    lacking = (
        [each for each in dict.fromkeys((layer.operator, *layer.fused)) if each not in known]
        for layer in network.layers
    )
    return {index: names for index, names in enumerate(lacking) if names} if operators else {}


@lru_cache(maxsize=64)
def with_activations_apart(network: Network, fuses_curves: bool, operators: tuple[str, ...]) -> Network:
    """Give its own layer to each activation that the engine cannot fuse into the layer before it."""
    layers: list[Layer] = []
    places: list[int] = []
    known = set(operators)
    for layer in network.layers:
        layer = layer._replace(inputs=tuple(places[each] for each in layer.inputs))
        is_alone = layer.kind == "pointwise" and len(layer.inputs) == 1
        is_unsupported = known and not known.issuperset(layer.fused)
        if not is_alone and (is_unsupported or (layer.activation == "curve" and not fuses_curves)):
            layers.append(layer._replace(activation="", fused=()))
            alone = Layer(
                layer.name, "pointwise", layer.fused[0], (len(layers) - 1,), layer.channels, layer.positions
            )
            layer = alone._replace(activation=layer.activation, fused=layer.fused)
        places.append(len(layers))
        layers.append(layer)
    return replace(network, layers=tuple(layers), results=tuple(places[each] for each in network.results))


def is_fused(layer: Layer, layers: Sequence[Layer], unit: NetworkUnit) -> bool:
    """Whether a layer needs no pass of its own. An addition is fused into the product that gives its last input."""
    if layer.kind == "pointwise":
        is_sum = layer.operator in ("Add", "Sum") and len(layer.inputs) == 2
        return is_sum and "add" in unit.fuses and layers[max(layer.inputs)].kind == "matrix"
    return layer.kind == "input" or layer.kind in unit.fuses


def place_tensors(network: Network, unit: NetworkUnit, bytes_each: int) -> list[Traffic]:
    """Allocate tensors greedily: an output stays on chip if it fits beside the live tensors, else goes to DDR."""
    layers = network.layers
    room_bytes = unit.on_chip_bytes * unit.on_chip_share
    sizes = [layer.elements * bytes_each for layer in layers]
    last_reader = {source: index for index, layer in enumerate(layers) for source in layer.inputs}
    on_chip: dict[int, int] = {}
    in_ddr: dict[int, int] = {}
    found = []
    for index, layer in enumerate(layers):
        inputs = {each: sizes[index] if layer.kind == "slice" else sizes[each] for each in layer.inputs}
        read_bytes = sum(size for each, size in inputs.items() if each not in on_chip)
        fused = is_fused(layer, layers, unit)
        if fused:
            # A fused layer's output is stored where its inputs are. Only the other operand of an addition is
            # read.
            parts = [max(inputs)] if layer.kind == "pointwise" else inputs
            fits = bool(inputs) and all(each in on_chip for each in parts)
            read_bytes = sum(
                size for each, size in inputs.items() if each not in on_chip and each not in parts
            )
        else:
            fits = sum(on_chip.values()) + sizes[index] <= room_bytes and index not in network.results
        (on_chip if fits else in_ddr)[index] = sizes[index]
        in_ddr_bytes = sum(in_ddr.values())
        for each in inputs:
            if last_reader[each] == index:
                on_chip.pop(each, None)
                in_ddr.pop(each, None)
        write_bytes = 0 if fits or fused else sizes[index]
        found.append(
            Traffic(sum(inputs.values()), read_bytes, write_bytes, sum(on_chip.values()), in_ddr_bytes)
        )
    return found
