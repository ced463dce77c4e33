"""IVE_LOOK_UP_TABLE_S: the curve that a caller passes to the MLP or the SVM."""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call
from socsim.kernels.ive.declare import check_range

MAX_ENTRIES = 4096

Lower = Annotated[int, Field(ge=-(1 << 23), lt=1 << 23)]
Precision = Annotated[int, Field(ge=0, le=16)]
OutNorm = Annotated[int, Field(ge=0, le=16)]


class Table(NamedTuple):
    """Entry i is the curve at `lower + i / 2**precision`, divided by `2**out_norm`, in S1Q15."""

    entries: Array
    lower: int
    precision: int
    out_norm: int

    def at(self, arguments: Array) -> Array:
        """The nearest entry, as a real number. Beyond either end the curve is constant."""
        indexes = np.clip(np.rint((arguments - self.lower) * 2**self.precision), 0, len(self.entries) - 1)
        return self.entries[indexes.astype(np.intp)] * 2.0 ** (self.out_norm - 15)


def check_table(call: Call, name: str) -> None:
    """The table is the optional second input."""
    for table in call.inputs[1:]:
        if len(table.dims or ()) != 1:
            raise VerifyError(f"input '{name}' is {table}", "Give one row of S1Q15 values")
        check_range(f"the length of '{name}'", table.width, 1, MAX_ENTRIES)
