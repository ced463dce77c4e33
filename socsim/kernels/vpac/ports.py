"""Assign each output of a VISS node to one of TI's output parameters."""

from __future__ import annotations

from collections.abc import Sequence

from socsim.data.shapes import Shape
from socsim.kernels.vpac.planes import GREY

# Pictures take output0 to output4. The statistics come next, and then three histograms.
_RECORD_PORTS = (5, 6, 7, 8)


def viss_ports(outputs: Sequence[Shape]) -> list[int | None]:
    """Assign ports as TI's demos and defaults do: 8-bit pictures prefer output2, and wider ones output0."""
    ports: list[int | None] = [None] * len(outputs)
    taken: set[int] = set()
    # The most constrained go first: colour before grey, and 8 bits before 12.
    order = sorted(enumerate(outputs), key=lambda each: (each[1].format in GREY, each[1].sample_bits))
    for index, shape in order:
        port = ports[index] = next((port for port in _choices(shape) if port not in taken), None)
        if port is not None:
            taken |= {port} if shape.format in GREY else {port, port + 1}  # chroma takes the next one
    return ports


def _choices(shape: Shape) -> tuple[int, ...]:
    if shape.kind != "image":
        return _RECORD_PORTS
    if shape.format in GREY:
        return (2, 3, 4, 0, 1) if shape.format == "U8" else (0, 1, 2, 3, 4)
    return (0, 2) if shape.format == "NV12_P12" else (2, 0)
