"""A network as a list of layers, with shapes only. It is the same whatever file it came from."""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

Kind = Literal[
    "input",
    "matrix",  # a convolution of any sort, a fully connected layer, or a product of two tensors
    "pool",
    "pointwise",  # each element from the same element of its inputs: an addition, or an activation alone
    "concat",
    "slice",
    "move",  # reorders elements: a transpose, a gather
    "resize",
    "reduce",  # softmax, normalisation, arg max, top k
    "detect",  # decodes boxes and suppresses overlaps
    "view",  # a reshape that moves no data. Fusion removes these
]
# A "clip" is piecewise linear, like ReLU. A "curve" needs a table or an exponential, like SiLU.
Activation = Literal["", "clip", "curve"]
Dims = tuple[int | None, ...]  # None where the size is left open


class Tensor(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    dims: Dims | None  # None when even the rank is open

    @property
    def fixed(self) -> bool:
        return self.dims is not None and None not in self.dims

    def takes(self, dims: Sequence[int]) -> bool:
        if self.dims is None:
            return True
        return len(dims) == len(self.dims) and all(
            a in (None, b) for a, b in zip(self.dims, dims, strict=True)
        )

    def __str__(self) -> str:
        sizes = "x".join("?" if size is None else str(size) for size in self.dims or ())
        return f"'{self.name}' ({sizes or 'unsized'} {self.dtype})"


class Layer(NamedTuple):
    """One layer. Its output is `channels` by `positions` elements for one image."""

    name: str
    kind: Kind
    operator: str  # as ONNX names it
    inputs: tuple[int, ...]  # the indexes of earlier layers
    channels: int
    positions: int  # height times width, or tokens
    depth: int = 0  # multiply-accumulates for each element of the output
    groups: int = 1
    taps: int = 1  # the number of positions in its filter or window
    stride: int = 1
    weights: int = 0
    activation: Activation = ""
    fused: tuple[str, ...] = ()  # the operators that make up the activation

    @property
    def elements(self) -> int:
        return self.channels * self.positions

    @property
    def macs(self) -> int:
        return self.elements * self.depth

    @property
    def depthwise(self) -> bool:
        return self.groups > 1 and self.depth == self.taps


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    layers: tuple[Layer, ...]
    results: tuple[int, ...]  # the layers whose outputs leave the network
    size: tuple[int, int] | None = None  # width and height of its input, if that is a picture
    stand_in: str = ""  # for a stand-in: how it differs from the real network, whose layers are not published
    gives_values: bool = False  # whether its file can be run

    @cached_property
    def macs(self) -> int:
        return sum(layer.macs for layer in self.layers)

    @cached_property
    def weights(self) -> int:
        return sum(layer.weights for layer in self.layers)

    @cached_property
    def fingerprint(self) -> str:
        """A hash that is equal for two files of one network, whatever their exporter, names, order or input size."""
        # A quantiser drops ReLU, as its own clipping does that.
        shapes = sorted(
            (layer.channels, layer.depth, layer.stride, layer.activation == "curve")
            for layer in self.layers
            if layer.weights
        )
        detects = any(layer.kind == "detect" for layer in self.layers)
        apart = sum(
            each.activation == "clip" and each.kind == "pointwise" and not each.inputs[1:]
            for each in self.layers
        )
        return f"{zlib.crc32(repr((shapes, detects, apart)).encode()):08x}"

    def resized(self, size: tuple[int, int]) -> Network:
        """Return the network for another picture size. Each feature map scales with the picture's area."""
        if self.size in (None, size):
            return self
        assert self.size
        area = math.prod(size) / math.prod(self.size)
        layers = []
        growing: set[int] = set()
        for index, layer in enumerate(self.layers):
            follows = layer.kind == "input" or growing.intersection(layer.inputs)
            if follows and layer.positions > 1 and layer.kind != "detect" and layer.operator != "TopK":
                growing.add(index)
                # Attention relates each position to every other.
                factor = area**2 if layer.kind == "matrix" and not layer.weights else area
                layer = layer._replace(positions=max(round(layer.positions * factor), 1))
            layers.append(layer)
        return replace(self, layers=tuple(layers), size=size)


def picture_size(dims: Sequence[int | None]) -> tuple[int, int] | None:
    """Return the width and height of an NCHW or NHWC tensor. The shorter candidate axis is taken as channels."""
    if len(dims) != 4 or not all(dims[1:]):
        return None
    _, first, second, third = (each or 1 for each in dims)
    return (second, first) if third < first else (third, second)
