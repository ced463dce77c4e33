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

    input_bytes: int  # all its inputs, whether they are on chip or in DDR
    read_bytes: int  # from DDR, without the weights
    write_bytes: int  # to DDR
    on_chip_bytes: int  # the tensors that are on chip when the layer ends
    in_ddr_bytes: int  # the tensors that are in DDR while the layer runs


def missing_operators(network: Network, operators: Sequence[str]) -> dict[int, list[str]]:
    """Return the unsupported operators, by layer index. An engine that lists no operators supports all."""
    supported = {*operators, ""}
    by_layer = (
        [each for each in dict.fromkeys((layer.operator, *layer.fused)) if each not in supported]
        for layer in network.layers
    )
    return {index: names for index, names in enumerate(by_layer) if names} if operators else {}


@lru_cache(maxsize=64)
def with_separate_activations(network: Network, fuses_curves: bool, operators: tuple[str, ...]) -> Network:
    """If the engine cannot fuse an activation into the layer before it, make the activation a separate layer."""
    layers: list[Layer] = []
    new_index: list[int] = []  # for each old layer, the index of the new layer that gives its output
    supported = set(operators)
    for layer in network.layers:
        layer = layer._replace(inputs=tuple(new_index[each] for each in layer.inputs))
        is_separate = layer.kind == "pointwise" and len(layer.inputs) == 1
        is_unsupported = supported and not supported.issuperset(layer.fused)
        if not is_separate and (is_unsupported or (layer.activation == "curve" and not fuses_curves)):
            layers.append(layer._replace(activation="", fused=()))
            activation_layer = Layer(
                layer.name, "pointwise", layer.fused[0], (len(layers) - 1,), layer.channels, layer.positions
            )
            layer = activation_layer._replace(activation=layer.activation, fused=layer.fused)
        new_index.append(len(layers))
        layers.append(layer)
    return replace(network, layers=tuple(layers), results=tuple(new_index[each] for each in network.results))


def is_fused(layer: Layer, layers: Sequence[Layer], unit: NetworkUnit) -> bool:
    """Whether a layer needs no pass of its own.

    An addition can be fused only if its later input comes from a matrix layer, as in a residual block.
    """
    if layer.kind == "pointwise":
        is_sum = layer.operator in ("Add", "Sum") and len(layer.inputs) == 2
        return is_sum and "add" in unit.fuses and layers[max(layer.inputs)].kind == "matrix"
    return layer.kind == "input" or layer.kind in unit.fuses


def place_tensors(network: Network, unit: NetworkUnit, bytes_each: int) -> list[Traffic]:
    """Place each layer's output, in order. `bytes_each` is the size of one element, times the batch.

    An output stays on chip if it fits beside the tensors that later layers still need. If not, it goes to DDR.
    """
    layers = network.layers
    capacity_bytes = unit.on_chip_bytes * unit.on_chip_share
    sizes = [layer.elements * bytes_each for layer in layers]
    last_reader = {source: index for index, layer in enumerate(layers) for source in layer.inputs}
    on_chip: dict[int, int] = {}  # the bytes of each tensor, by the index of the layer that writes it
    in_ddr: dict[int, int] = {}
    traffic = []
    for index, layer in enumerate(layers):
        inputs = {each: sizes[index] if layer.kind == "slice" else sizes[each] for each in layer.inputs}
        read_bytes = sum(size for each, size in inputs.items() if each not in on_chip)
        fused = is_fused(layer, layers, unit)
        if fused:
            # A fused layer moves no data: its output is already where these inputs were written.
            # The exception is an addition, which must read its earlier input.
            in_place = [max(inputs)] if layer.kind == "pointwise" else inputs
            stays_on_chip = bool(inputs) and all(each in on_chip for each in in_place)
            read_bytes = sum(
                size for each, size in inputs.items() if each not in on_chip and each not in in_place
            )
        else:
            stays_on_chip = (
                sum(on_chip.values()) + sizes[index] <= capacity_bytes and index not in network.results
            )
        (on_chip if stays_on_chip else in_ddr)[index] = sizes[index]
        in_ddr_bytes = sum(in_ddr.values())
        for each in inputs:
            if last_reader[each] == index:
                on_chip.pop(each, None)
                in_ddr.pop(each, None)
        write_bytes = 0 if stays_on_chip or fused else sizes[index]
        traffic.append(
            Traffic(sum(inputs.values()), read_bytes, write_bytes, sum(on_chip.values()), in_ddr_bytes)
        )
    return traffic
