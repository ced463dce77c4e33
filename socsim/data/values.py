"""Arrays that pass between socsim and a user's own code."""

from __future__ import annotations

from typing import Any

import numpy as np

from socsim.data.shapes import Array, Shape, Value
from socsim.errors import InputError


def parts_of(value: Value) -> list[Array]:
    """Return the planes or levels as a list, even if there is only one."""
    return value if isinstance(value, list) else [value]


def from_parts(parts: list[Array], shape: Shape) -> Value:
    return parts if shape.kind == "pyramid" or len(parts) > 1 else parts[0]


def read_only(value: Value) -> Value:
    """Return a read-only view. Other nodes read the same arrays, so a change in place has to fail."""
    if isinstance(value, list):
        return [np.asarray(read_only(part)) for part in value]
    view = np.asarray(value).view()
    view.flags.writeable = False
    return view


def checked_copy(given: Any, shape: Shape) -> Value:
    """Copy `given` and check it against `shape`. Lists and opaque bytes may be shorter than their capacity."""
    wanted = shape.array_dims()
    in_parts = isinstance(given, list | tuple) and shape.kind in ("image", "pyramid")
    parts = [_array(part, shape) for part in (given if in_parts else [given])]
    if shape.kind == "opaque" and parts[0].dtype.kind in "biuf" and parts[0].nbytes <= shape.size_bytes:
        return np.array(parts[0])
    if shape.kind == "tensor" and wanted[0] and parts[0].ndim:
        wanted = [(min(len(parts[0]), wanted[0][0]), *wanted[0][1:])]
    if [(part.shape, part.dtype) for part in parts] != [(dims, shape.dtype) for dims in wanted]:
        got = " + ".join(f"{part.dtype} {part.shape}" for part in parts[:8]) if given is not None else "None"
        layout = " + ".join(f"{shape.dtype} {dims}" for dims in shape.array_dims())
        raise InputError(f"{got or 'nothing'} is not {shape}", f"It must be {layout}")
    return from_parts([np.array(part) for part in parts], shape)  # only now: a wrong array may be huge


def _array(given: Any, shape: Shape) -> Array:
    if isinstance(given, bytes | bytearray):
        return np.frombuffer(given, np.uint8)
    try:
        array = np.asarray(given)
    except ValueError:
        return np.array(given, object)
    if isinstance(given, np.ndarray) or array.dtype.kind not in "biuf":
        return array
    with np.errstate(all="ignore"):  # Python numbers have no dtype, so they take the object's if they fit
        cast = array.astype(shape.dtype)
    return cast if cast.dtype.kind == "f" or np.array_equal(cast, array) else array
