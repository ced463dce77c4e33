"""Collect a file's operators, and make a network of them. All readers share this."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence

from socsim.errors import InputError
from socsim.networks.detection import with_one_detection
from socsim.networks.fusion import fuse
from socsim.networks.layers import Layer, Network, picture_size
from socsim.networks.operators import kind_of

MAX_OPERATORS = 50_000
_MAX_ELEMENTS, _MAX_MACS = 10**11, 10**15  # of one layer


def check_operator_count(count: int) -> None:
    if count > MAX_OPERATORS:
        raise InputError(f"the model has more than {MAX_OPERATORS:,} operators", "Give a measured 'time'")


class Graph:
    """A network under construction. A tensor key that was never added is a constant, such as a weight."""

    def __init__(self, inputs: dict[Hashable, tuple[int, ...]]) -> None:
        first = next(iter(inputs.values()), ())
        self.size = picture_size(first)
        self.images = first[0] if self.size else 1
        self._operators: list[Layer] = []
        self._indexes: dict[Hashable, int] = {}
        for key, dims in inputs.items():
            channels = math.prod(dims[1:]) // math.prod(size) if (size := picture_size(dims)) else 1
            self._append(key, Layer(str(key), "input", "", (), channels, self._positions(dims, channels)))

    def is_computed(self, key: Hashable) -> bool:
        return key in self._indexes

    def add(
        self,
        key: Hashable,
        name: str,
        operator: str,
        inputs: Iterable[Hashable],
        dims: Sequence[int],
        channels: int = 1,
        **filter_shape: int,
    ) -> None:
        """Add an operator that gives the tensor `key`. `filter_shape` has the other fields of its `Layer`."""
        sources = tuple(self._indexes[each] for each in inputs if each in self._indexes)
        if sources:
            layer = Layer(
                name, kind_of(operator), operator, sources, channels, self._positions(dims, channels)
            )
            self._append(key, layer._replace(**filter_shape))  # type: ignore[arg-type]

    def network(self, name: str, outputs: Iterable[Hashable]) -> Network:
        results = [self._indexes[each] for each in outputs if each in self._indexes]
        if not results:
            raise InputError("no output of the model depends on an input", "Export it with its inputs")
        return Network(name, *with_one_detection(*fuse(self._operators, results)), self.size)

    def _positions(self, dims: Sequence[int], channels: int) -> int:
        return -(-math.prod(dims) // max(channels * self.images, 1))

    def _append(self, key: Hashable, operator: Layer) -> None:
        check_operator_count(len(self._operators) + 1)
        sizes = (operator.elements, operator.weights, operator.taps, operator.groups)
        if min(operator.groups, operator.taps) < 1 or max(sizes) > _MAX_ELEMENTS or operator.macs > _MAX_MACS:
            cause = f"the sizes of the layer '{operator.name}' are impossible, or too large"
            raise InputError(cause, "Export the model again, or give it a smaller input")
        self._indexes[key] = len(self._operators)
        self._operators.append(operator)
