"""Auto exposure and white balance, which TI runs in software beside the VISS."""

from __future__ import annotations

from typing import Annotated

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, Port
from socsim.kernels.registry import kernel
from socsim.kernels.vpac.arguments import fill_record, record_shape
from socsim.kernels.vpac.statistics import MIN_STATISTICS_BYTES, RESULT_BYTES, read_cells

_CLIPPED = 0.98
_MAX_BALANCE = 8


def _shape(call: Call) -> Shape:
    record_shape(call.inputs[0], call.inputs[0], MIN_STATISTICS_BYTES)
    return record_shape(call.stated(), Shape.opaque(RESULT_BYTES))


@kernel(
    "vpac.aewb",
    inputs=[Port("statistics", "opaque")],
    outputs=[Port("result", "opaque")],
    shapes=_shape,
    fidelity="same job",
)
def aewb(
    statistics: Array,
    *,
    brightness: Annotated[float, Field(gt=0, le=1)] = 0.18,
    max_gain: Annotated[float, Field(ge=1, le=1024)] = 16.0,
    white_balance: bool = True,
    call: Call,
) -> Array:
    """Gains for the VISS by the grey-world method: the scene's mean becomes grey, at the linear level
    `brightness`.

    The result starts with four float32: red, green and blue gains, and exposure. The exposure is a digital
    gain, because a simulated sensor has no controls. Without statistics, every gain is 1.
    """
    cells = read_cells(statistics)
    gains = np.ones(4, np.float32)
    if cells[:, 1].any():
        gains[3] = np.clip(brightness / cells[:, 1].mean(), 1 / max_gain, max_gain)
        # A clipped cell has lost its colour.
        sums = cells[cells[:, 3] < _CLIPPED, :3].sum(axis=0)
        if white_balance and sums.all():
            gains[:3] = np.clip(sums[1] / sums, 1 / _MAX_BALANCE, _MAX_BALANCE)
    return fill_record(gains, call.outputs[0])
