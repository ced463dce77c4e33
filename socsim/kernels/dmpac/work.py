"""The work and DDR traffic of each DMPAC kernel: one Pass for each submission to the hardware."""

from __future__ import annotations

from socsim.kernels.declaration import Call, Pass
from socsim.kernels.dmpac.extras import extras_of, levels_of

_VECTOR_BYTES = 2  # the upper levels pass on integer vectors, in the 16-bit packing


def dof(call: Call) -> list[Pass]:
    """There is one pass for each level, from the top. Each reads both pictures and the vectors of the level above."""
    extras = extras_of(call.inputs)
    passes: list[Pass] = []
    for index, level in reversed(list(enumerate(levels_of(call.inputs)))):
        read = 2 * level.size_bytes + (passes[-1].write_bytes if passes else 0)
        written = level.pixels * _VECTOR_BYTES
        if index == 0:
            read += sum(call.inputs[at].size_bytes for at in (extras.previous_flow, extras.sparse_map) if at)
            written = sum(output.size_bytes for output in call.outputs)
        passes.append(Pass({"pixel": level.pixels, "line": level.height}, read, written))
    return passes


def sde(call: Call) -> list[Pass]:
    """Only the luma of a colour input is read. A `match` is one pixel at one disparity."""
    left = call.inputs[0]
    units = {"pixel": left.pixels, "line": left.height, "match": left.pixels * call.params["disparities"]}
    written = sum(output.size_bytes for output in call.outputs)
    return [Pass(units, 2 * left.pixels * left.stored_bits // 8, written)]
