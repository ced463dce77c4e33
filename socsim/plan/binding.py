"""Bind a kernel to a node's objects, and check its outputs against the workload's declarations."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from socsim.data.files import path_from
from socsim.data.shapes import Shape, check_size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Kernel
from socsim.kernels.registry import is_built_in


def bind(
    kernel: Kernel,
    inputs: Sequence[Shape],
    params: Mapping[str, Any],
    declared: Mapping[str, Shape],
    folder: Path,
) -> tuple[Call, list[Shape]]:
    """Return the call and the final shape of each output. `declared` has the outputs by name, in order."""
    files = {
        name: str(path_from(folder, params[name]))
        for name in kernel.files
        if isinstance(params.get(name), str)
    }
    call = kernel.bind(inputs, {**params, **files}, list(declared.values()))
    pairs = zip(declared.items(), call.outputs, strict=True)
    return call, [_checked_output(kernel, name, stated, inferred) for (name, stated), inferred in pairs]


def bind_once(
    kernel: Kernel,
    inputs: Sequence[Shape],
    params: Mapping[str, Any],
    declared: Mapping[str, Shape],
    folder: Path,
) -> tuple[Call, Sequence[Shape]]:
    """Like `bind`, for the plain values of a workload. A node that has not changed gets the same call again.

    Caches that have the call in their key then skip its price and its rules too. A user's kernel may read any
    file, so it gets a new call each time, as does a kernel that names a file.
    """
    if kernel.files or not is_built_in(kernel):
        return bind(kernel, inputs, params, declared, folder)
    given = inputs, params, declared
    return _bound(_Use(kernel, repr(given), given))


@dataclass(frozen=True)
class _Use:
    kernel: Kernel
    text: str  # of `given`. Unlike `==`, it tells 1 from True, and sees a shape's valid region
    given: tuple[Sequence[Shape], Mapping[str, Any], Mapping[str, Shape]] = field(compare=False)


@lru_cache(maxsize=256)
def _bound(use: _Use) -> tuple[Call, Sequence[Shape]]:
    return bind(use.kernel, *use.given, Path())


def completed(declared: Shape) -> Shape:
    """Fill in the defaults of the shape of an object that no kernel writes."""
    if declared.dims is None or (declared.kind == "pyramid" and not declared.levels):
        fix = (
            "Declare it, as in {image: 1280x720, format: U8}, {pyramid: 1280x720, levels: 4} or {bytes: 4096}"
        )
        raise VerifyError("its shape is not stated, and no kernel gives it", fix)
    default_format = "F32" if declared.kind == "tensor" else "U8"
    shape = replace(declared, format=declared.format or default_format)
    shape = replace(shape, scale=shape.scale or 0.5) if shape.kind == "pyramid" else shape
    check_size(shape)
    return shape


def _checked_output(kernel: Kernel, name: str, declared: Shape, inferred: Shape) -> Shape:
    if declared.kind == "opaque" and inferred.kind in ("opaque", "tensor"):
        return declared
    for key in ("kind", "format", "dims", "levels", "scale"):
        if getattr(declared, key) not in (None, getattr(inferred, key)):
            raise VerifyError(
                f"'{name}' is declared as {declared}, but '{kernel.name}' gives {inferred}",
                "Correct the declaration, or leave the shape out to have it inferred",
            )
    if declared.valid:  # TIOVX only ever narrows an output's region
        return inferred.with_valid(declared.valid.within(inferred.valid or declared.valid))
    return inferred
