"""Trained models: NPZ files of real numbers, and the fixed-point layers that are made from them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from socsim.data.inputs import note_input
from socsim.data.shapes import Array, Shape
from socsim.errors import InputError, VerifyError, suggest
from socsim.kernels.ive.declare import check_range
from socsim.kernels.ive.fixed import round_shift, to_fixed

Model = TypeVar("Model")

_MAX_FILE_BYTES = 64 << 20  # unpacked; more than twice the largest model that the engine takes
_MAX_VALUE = 1 << 15  # what SQ16.16 holds


class Weights:
    """The arrays of one file. Each is checked as it is read. A name that stays in `unused` is misspelt."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self._arrays, self.unused = arrays, set(arrays)

    def _take(self, name: str, default: object = None) -> Array:
        if name not in self._arrays and default is None:
            raise InputError(f"it has no array '{name}'", "Add it; docs/ive-operators.md lists the arrays")
        self.unused.discard(name)
        return self._arrays.get(name, np.asarray(default))

    def count(self, prefix: str) -> int:
        """How many of `prefix_0`, `prefix_1` and so on there are."""
        return next(
            index for index in range(len(self._arrays) + 1) if f"{prefix}_{index}" not in self._arrays
        )

    def numbers(self, name: str, *dims: int | None) -> Array:
        """A dimension of None may have any length."""
        array = self._take(name)
        if array.ndim != len(dims) or any(
            want not in (None, got) for want, got in zip(dims, array.shape, strict=True)
        ):
            wanted = ", ".join("any" if length is None else str(length) for length in dims)
            raise InputError(f"'{name}' has the shape {array.shape}", f"It must be ({wanted})")
        if array.dtype.kind not in "iuf" or not (np.abs(array.astype(np.float64)) < _MAX_VALUE).all():
            raise InputError(
                f"'{name}' holds unusable values", f"Give numbers between -{_MAX_VALUE} and {_MAX_VALUE}"
            )
        return array.astype(np.float64)

    def number(self, name: str, default: float) -> float:
        return float(self.numbers(name)) if name in self._arrays else default

    def words(self, name: str, choices: Sequence[str], count: int = 1, required: bool = False) -> list[str]:
        """Return `count` words: the array has one for all layers, or one for each. The default is the first choice."""
        array = self._take(name, None if required else choices[0])
        words = [
            each.decode(errors="replace") if isinstance(each, bytes) else str(each) for each in array.flat
        ]
        if len(words) not in (1, count):
            raise InputError(f"'{name}' has {len(words)} values", f"Give {count}")
        for word in words:
            if word not in choices:
                raise InputError(f"'{name}' cannot be '{word}'", suggest(word, choices))
        return words * (count // len(words))


def load(path: Path, build: Callable[[Weights], Model]) -> Model:
    """The model in a file. It is read again only when the file changes."""
    try:
        return _load(path.absolute(), note_input(path), build)  # type: ignore[return-value]
    except OSError as error:
        cause = f"HI_ERR_IVE_OPEN_FILE: cannot open the model {path} ({error.strerror})"
        raise VerifyError(cause, "Check the path") from None
    except InputError as error:
        raise VerifyError(f"HI_ERR_IVE_READ_FILE: the model {path}: {error.cause}", error.fix) from None


@lru_cache(maxsize=16)
def _load(path: Path, _version: object, build: Callable[[Weights], object]) -> object:
    from socsim.data.archives import read_npz

    weights = Weights(read_npz(path, _MAX_FILE_BYTES))
    model = build(weights)
    if weights.unused:
        raise InputError(f"nothing uses the array '{min(weights.unused)}'", "Correct its name, or remove it")
    return model


class Layer(NamedTuple):
    """Integer weights, inputs by outputs, that share one binary point."""

    weights: Array
    fraction_bits: int
    bias: Array  # with the activations' fraction bits

    @staticmethod
    def quantise(weights: Array, bias: Array, weight_bits: int, activation_bits: int) -> Layer:
        fraction_bits = weight_bits - 1 - max(math.frexp(np.abs(weights).max())[1], 0)
        return Layer(to_fixed(weights, fraction_bits), fraction_bits, to_fixed(bias, activation_bits))

    def apply(self, inputs: Array) -> Array:
        sums = round_shift(inputs @ self.weights, self.fraction_bits) + self.bias
        return np.clip(sums, -(1 << 31), (1 << 31) - 1)


def dense_layers(weights: Weights, prefix: str, weight_bits: int, activation_bits: int) -> list[Layer]:
    """The fully connected layers of an MLP or a CNN, which have the same limits."""
    count = weights.count(f"{prefix}weight")
    check_range(f"the number of arrays '{prefix}weight_0', '{prefix}weight_1'...", count, 2, 7)
    layers, width = [], None
    for index in range(count):
        matrix = weights.numbers(name := f"{prefix}weight_{index}", width, None)
        inputs, width = matrix.shape
        check_range(f"the number of rows in '{name}'", inputs, 1, 1024)
        check_range(f"the number of columns in '{name}'", width, 1 if index == count - 1 else 2, 256)
        bias = weights.numbers(f"{prefix}bias_{index}", width)
        layers.append(Layer.quantise(matrix, bias, weight_bits, activation_bits))
    return layers


def sample_dims(samples: Shape, features: int) -> tuple[int, ...]:
    """The dimensions before the features: none for one sample, and one for a batch."""
    dims = samples.dims or ()
    if len(dims) not in (1, 2) or dims[-1] != features:
        raise VerifyError(f"input 'src' is {samples}", f"The model takes rows of {features} values")
    return dims[:-1]


def clip_samples(samples: Array) -> Array:
    """The engine computes with 24 of a sample's 32 bits."""
    return np.clip(samples.astype(np.int64), -(1 << 23), (1 << 23) - 1)
