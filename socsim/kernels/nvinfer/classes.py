"""From a classifier's output to a class."""

from __future__ import annotations

import math

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, tensor
from socsim.kernels.registry import kernel


def _shapes(call: Call) -> list[Shape]:
    if len(dims := call.inputs[0].dims or ()) < 2 or not math.prod(dims[1:]):
        raise VerifyError(f"the probabilities are a {call.inputs[0]}", "Give a row of classes for each crop")
    return [Shape.tensor(dims[:1], "S32"), Shape.tensor(dims[:1], "F32")]


@kernel(
    "nvinfer.parse",
    inputs=[tensor("probabilities", "F32", "F16", "F64")],
    outputs=[tensor("class", "S32"), tensor("probability", "F32", optional=True)],
    shapes=_shapes,
    fidelity="same job",
)
def parse(probabilities: Array, *, threshold: float = 0.0) -> tuple[Array, Array]:
    """For each row, the most probable class above `threshold` (the first on a tie), or else class -1 and
    probability 0.
    """
    rows = probabilities.reshape(len(probabilities), math.prod(probabilities.shape[1:])).astype(np.float32)
    above = rows > np.float32(threshold)
    best, found = np.where(above, rows, -np.inf).argmax(axis=1), above.any(axis=1)
    chosen = rows[np.arange(len(rows)), best]
    return np.where(found, best, -1).astype(np.int32), np.where(found, chosen, 0).astype(np.float32)
