"""Every kernel by name. A family's module is imported when one of its kernels is first needed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from socsim.data.shapes import Shape
from socsim.data.validation import brief
from socsim.errors import InputError, VerifyError, suggest
from socsim.kernels.declaration import Call, Fidelity, Kernel, Port
from socsim.kernels.plugins import load_installed

Function = TypeVar("Function", bound=Callable[..., Any])

# The family of a built-in kernel, by the part of its name before the dot. SoC files rely on these names.
_FAMILY_BY_PREFIX = {
    "": "openvx",
    "vpac": "vpac",
    "dmpac": "dmpac",
    "dof": "dmpac",
    "sde": "dmpac",
    "codec": "codec",
    "ive": "ive",
    "nn": "nn",
    "nvinfer": "nvinfer",
}
_BUILT_IN_FAMILIES = {"devices", *_FAMILY_BY_PREFIX.values()}

_kernels: dict[str, Kernel] = {}


def kernel(
    name: str,
    *,
    inputs: Sequence[Port],
    outputs: Sequence[Port],
    shapes: Callable[[Call], Shape | Sequence[Shape]],
    fidelity: Fidelity,
    family: str = "",
    **more: Any,
) -> Callable[[Function], Function]:
    """Declare the decorated function as a kernel. `more` holds the other fields of `Kernel`."""
    prefix = name.rpartition(".")[0]
    family = family or _FAMILY_BY_PREFIX.get(prefix, prefix)

    def declare(function: Function) -> Function:
        _kernels[name] = Kernel(name, function, inputs, outputs, shapes, fidelity, family, **more)
        return function

    return declare


def add_user_kernel(new: Kernel) -> None:
    """Register a user's kernel. Only the same function may take a name again, as when a notebook cell is rerun."""
    if (old := _known(new.name)) and _owner(old) != _owner(new):
        whose = "a built-in kernel" if is_built_in(old) else _owner(old)
        raise InputError(
            f"the kernel name '{new.name}' is taken by {whose}",
            f"Choose another, as in @socsim.kernel('my.{new.name.rpartition('.')[2]}')",
        )
    _kernels[new.name] = new


def users_kernels() -> dict[str, Kernel]:
    """Return the kernels that were declared outside socsim, without their caches, to send to a worker process."""
    return {name: replace(each) for name, each in _kernels.items() if not is_built_in(each)}


def adopt(kernels: Mapping[str, Kernel]) -> None:
    """Register the `users_kernels` of another process."""
    _kernels.update(kernels)


def name_of(function: Callable[..., Any]) -> str:
    for name, each in _kernels.items():
        if each.function is function:
            return name
    label = getattr(function, "__name__", function)
    raise InputError(f"'{label}' is not a kernel", "Decorate it with @socsim.kernel, or give a kernel's name")


def find_kernel(name: str) -> Kernel:
    if not isinstance(name, str):
        raise InputError(f"{brief(name)} is not a kernel's name", "Give text, such as 'box_3x3'")
    if found := _known(name):
        return found
    if name not in (known := all_kernels()):
        fix = suggest(name, known, max_names=0) if name else ""
        if not fix.startswith("Did"):
            fix = "Run 'socsim list kernels' to see them, or load a file of your own with --plugin FILE."
        raise VerifyError(f"unknown kernel '{name}'", " ".join([fix, *load_installed()]))
    return known[name]


def file_parameters(name: str) -> Sequence[str]:
    """Return the parameters that name files. An unknown kernel has none: verify refuses it later."""
    found = _known(name) if name else None
    return found.files if found else ()


def all_kernels() -> dict[str, Kernel]:
    _import_family(None)
    load_installed()
    return dict(sorted(_kernels.items()))


def _known(name: str) -> Kernel | None:
    """Look a kernel up without loading the installed packages, which is slow and runs their code."""
    if name not in _kernels:
        _import_family(name.rpartition(".")[0])
    return _kernels.get(name)


def is_built_in(each: Kernel) -> bool:
    return each.family in _BUILT_IN_FAMILIES


def users_family(function: Callable[..., Any]) -> str:
    """A user's kernels have the family of their package's name, unless a built-in family has that name."""
    package = function.__module__.partition(".")[0]
    return "" if package in _BUILT_IN_FAMILIES else package


def _owner(each: Kernel) -> str:
    return f"{each.function.__module__}:{each.function.__qualname__}"


def _import_family(prefix: str | None) -> None:
    """Import a family, which declares its kernels. `prefix` is the part of a name before the dot, or None for all."""
    if prefix in (None, ""):
        from socsim.kernels import devices, openvx  # noqa: F401
    if prefix in (None, "vpac"):
        from socsim.kernels import vpac  # noqa: F401
    if prefix in (None, "dmpac", "dof", "sde"):
        from socsim.kernels import dmpac  # noqa: F401
    if prefix in (None, "codec"):
        from socsim.kernels import codec  # noqa: F401
    if prefix in (None, "ive"):
        from socsim.kernels import ive  # noqa: F401
    if prefix in (None, "nn"):
        from socsim.kernels import nn  # noqa: F401
    if prefix in (None, "nvinfer"):
        from socsim.kernels import nvinfer  # noqa: F401
