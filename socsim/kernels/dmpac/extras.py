"""The flow node's optional inputs, which are recognised by format and size, and its sparse output."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError


class Extras(NamedTuple):
    """The index of each optional input among the node's inputs."""

    bases: list[int]  # the current picture's and the reference's, or none
    previous_flow: int | None
    sparse_map: int | None


def extras_of(inputs: Sequence[Shape]) -> Extras:
    pyramid, others = inputs[0], dict(enumerate(inputs[2:], 2))
    flows = [index for index, shape in others.items() if shape.format == "U32"]
    doubled = (2 * pyramid.height, 2 * pyramid.width)
    bases = [index for index, shape in others.items() if index not in flows and shape.dims == doubled]
    if len(bases) not in (0, 2) or len({others[index].format for index in bases}) > 1:
        fix = "Give two images of one format, the current picture and the reference, or neither"
        raise VerifyError("the base images are not a pair", fix)
    full = inputs[bases[0]] if bases else pyramid
    mask = Shape.image(full.width // 8, full.height)
    maps = [index for index in others if index not in (*flows, *bases)]
    for index in maps:
        if others[index] != mask or full.width % 8:
            fix = (
                f"After the pyramids it takes two base images of {doubled[1]}x{doubled[0]}, "
                f"a sparse map ({mask}), and the previous flow (U32)"
            )
            raise VerifyError(f"the flow engine cannot use a {others[index]}", fix)
    if flows[1:] or maps[1:]:
        raise VerifyError("the previous flow or the sparse map is given twice", "Give each once")
    return Extras(bases, next(iter(flows), None), next(iter(maps), None))


def levels_of(inputs: Sequence[Shape]) -> list[Shape]:
    """Return the levels, largest first. If there is a base image, it is the first."""
    pyramid, bases = inputs[0], extras_of(inputs).bases
    return [*(inputs[index] for index in bases[:1]), *map(pyramid.level, range(pyramid.levels or 1))]


def chosen_pixels(sparse_map: Array) -> Array:
    return np.unpackbits(sparse_map, axis=1, bitorder="little").astype(bool)


def compacted(vectors: Array, chosen: Array, shape: Shape) -> Array:
    """Each row's chosen vectors, from the left. A pair of rows that has none is left out."""
    rows = np.flatnonzero(chosen.reshape(len(chosen) // 2, -1).any(axis=1).repeat(2))
    packed = np.zeros((shape.height, shape.width), vectors.dtype)
    for out, row in zip(packed, rows, strict=False):
        kept = vectors[row, chosen[row]][: shape.width]
        out[: len(kept)] = kept
    return packed
