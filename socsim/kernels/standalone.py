"""Run one kernel on real arrays, outside any graph."""

from __future__ import annotations

from typing import Any

import numpy as np

from socsim.data import limits
from socsim.data.shapes import Value, shape_of
from socsim.data.values import parts_of
from socsim.errors import InputError
from socsim.kernels.declaration import Port, port_at
from socsim.kernels.registry import find_kernel


def run_kernel(name: str, /, *inputs: Any, in_format: str | None = None, **params: Any) -> Any:
    """Run a kernel. Return its output, or a tuple if it has several.

    An image is an array, or a list of planes; a pyramid is a list of levels. Arrays that fit two formats
    are taken as NV12 and YUYV: if the first input is not, pass `in_format="NV21"` or `"UYVY"`.
    """
    kernel = find_kernel(name)
    ports = [port_at(kernel.inputs or [Port("")], index) for index in range(len(inputs))]
    values = [_as_value(given, port) for given, port in zip(inputs, ports, strict=True)]
    shapes = [
        shape_of(value, port.kind, None if index else in_format)
        for index, (value, port) in enumerate(zip(values, ports, strict=True))
    ]
    size_bytes = sum(part.nbytes for value in values for part in parts_of(value))
    limits.check(
        size_bytes, limits.MAX_CALL_INPUT_BYTES, "the inputs' size in bytes", "Work on one part at a time"
    )
    call = kernel.bind(shapes, params)
    try:
        outputs = kernel.run_once(call, values)
    except MemoryError:
        raise InputError(f"this computer has too little memory for '{name}'", "Use smaller arrays") from None
    return outputs[0] if len(outputs) == 1 else outputs


def _as_value(given: Any, port: Port) -> Value:
    if isinstance(given, np.ndarray):
        if port.kind == "pyramid":
            fix = "Pass a list of levels, as 'gaussian_pyramid' gives; socsim.dense_flow takes plain pictures"
            raise InputError(f"input '{port.name}' is one array, not a pyramid", fix)
        # int64 and float64 are numpy's defaults, so they are cast like plain Python numbers.
        return port.cast(given) if port.kind == "tensor" and given.dtype in (np.int64, np.float64) else given
    is_planes = (
        isinstance(given, list | tuple) and given and all(isinstance(part, np.ndarray) for part in given)
    )
    if is_planes and port.kind != "tensor":
        return list(given) if len(given) > 1 or port.kind == "pyramid" else given[0]
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"input '{port.name}' is not an array", "Give rows of equal length") from None
    return port.cast(array)
