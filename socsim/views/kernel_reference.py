"""The kernel reference, docs/kernels.md, rendered from the declarations."""

from __future__ import annotations

import inspect
import itertools
import json
import types
import typing
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from socsim.kernels.declaration import Kernel, Port
from socsim.kernels.openvx.rules import DEFAULT_CAPACITY
from socsim.kernels.registry import all_kernels, is_built_in

_FAMILIES = {
    "openvx": "OpenVX",
    "devices": "Devices",
    "vpac": "TI VPAC",
    "codec": "Codecs",
    "dmpac": "TI DMPAC",
    "ive": "HiSilicon IVE",
    "nn": "Neural networks",
}
_TYPES = {int: "integer", float: "number", bool: "true or false", str: "text"}
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}

_INTRODUCTION = f"""\
# Kernels

<!-- Generated: python -m socsim.views.kernel_reference > docs/kernels.md -->

A kernel runs as a node of a workload, or alone:

```python
import numpy as np
import socsim

picture = np.zeros((480, 640), np.uint8)
grad_x, grad_y = socsim.run_kernel("sobel_3x3", picture, border="replicate")
```

## Fidelity

| fidelity | meaning |
|---|---|
| bit-exact | The same values as the reference, wherever they are defined. |
| within tolerance | The same algorithm, with rounding or ties that may differ. |
| same job | Another algorithm for the same task. Don't compare its pixels with a board's. |

The reference of the OpenVX kernels is the Khronos sample implementation. The specification leaves some
rounding open, so a vendor's DSP may differ from both. [Validation](validate.md) shows how to check.

## Data

| object | in numpy |
|---|---|
| U8, S16 and other grey images | height x width; U1 is `bool` |
| RGB, BGR, RGBX | height x width x 3 or 4 |
| YUYV, UYVY | height x width x 2 |
| NV12, NV21 | `[y, chroma]`, where chroma is half the height x half the width x 2 |
| IYUV, YUV4, YUV422P | `[y, u, v]` |
| YUV422SP | `[y, chroma]`, where chroma is the height x half the width x 2, V first |
| U8C3_PLANAR, S8C2_PLANAR | a list of three or two planes; S8C2_PACKAGE is height x width x 2 |
| pyramid | a list of levels, the largest first |
| scalar, matrix, look-up table, remap, distribution | a tensor: an array of 0 to 3 dimensions |
| OpenVX keypoints | an F32 tensor with rows of (x, y, strength, tracking status) |

`run_kernel` takes arrays that fit two formats as NV12 and YUYV. Pass `in_format="NV21"` or `"UYVY"` otherwise.

## What the OpenVX kernels share

- **Declared outputs.** Without `out_format`, `width`, `height`, `levels`, `scale`, `bins` or `capacity`, a
  node takes that fact from its output's declaration in the workload.
- **Borders.** `replicate` continues the picture with its edge pixels, and `constant` with `constant_value`.
  With `undefined`, pixels that would need others from outside the picture fall out of the valid region.
- **Valid regions** pass from node to node. Histograms, statistics, the integral image, corners, Canny and
  optical flow ignore the pixels outside. Warps and `remap` reset the region. A pyramid carries only that of
  its base.
- **Lists of points** in a workload hold {DEFAULT_CAPACITY:,} unless a capacity is given. The first in
  reading order are kept, and the count outputs give the full number. `run_kernel` returns them all.
"""


def kernel_reference() -> str:
    """Return the page for the kernels that come with socsim."""
    sections = [_INTRODUCTION]
    own = [each for each in all_kernels().values() if is_built_in(each)]
    order = list(dict.fromkeys([*_FAMILIES, *map(_family, own)]))
    for family, group in itertools.groupby(sorted(own, key=lambda each: order.index(_family(each))), _family):
        kernels = list(group)
        rows = [
            (f"[`{each.name}`](#{each.name.replace('.', '')})", each.fidelity, each.summary)
            for each in kernels
        ]
        sections += [f"## {_FAMILIES.get(family, family)}\n", _table(("kernel", "fidelity", "summary"), rows)]
        sections += map(_section, kernels)
    return "\n".join(sections)


def _family(kernel: Kernel) -> str:
    return kernel.family


def _section(kernel: Kernel) -> str:
    parts = [
        f"### {kernel.name}\n",
        f"{inspect.getdoc(kernel.function) or ''}\n",
        f"- In: {_ports(kernel.inputs)}\n- Out: {_ports(kernel.outputs)}\n- Fidelity: {kernel.fidelity}\n",
    ]
    rows = [
        (f"`{field.alias or name}`", _values(field.annotation, field.metadata), _default(field))
        for name, field in kernel.parameters.model_fields.items()
    ]
    return "\n".join([*parts, _table(("parameter", "values", "default"), rows)] if rows else parts)


def _ports(ports: Sequence[Port]) -> str:
    def described(port: Port) -> str:
        flags = {
            "optional": port.optional,
            "may repeat": port.repeats,
            "every item of an array": port.gathers,
        }
        return f"`{port.name}` ({', '.join([str(port), *(note for note, on in flags.items() if on)])})"

    return ", ".join(map(described, ports)) or "nothing"


def _values(annotation: Any, limits: Sequence[Any] = ()) -> str:
    """Describe a type in plain words."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        inner = [limit for extra in arguments[1:] for limit in getattr(extra, "metadata", [extra])]
        return _values(arguments[0], [*limits, *inner])
    if origin is Literal:
        return ", ".join(map(_spelt, arguments))
    if origin in (typing.Union, types.UnionType):
        return ", or ".join(_values(each, limits) for each in arguments if each is not types.NoneType)
    if origin is tuple and ... not in arguments:
        items = list(dict.fromkeys(map(_values, arguments)))
        return f"list of {len(arguments)} ({'; '.join(items)})"
    if origin in (tuple, list, Sequence):
        return f"list ({_values(arguments[0])})"
    if origin is dict:
        return "keys and values"
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return "keys " + ", ".join(f"`{name}`" for name in annotation.model_fields)
    bounds = {key: getattr(limit, key) for limit in limits for key in _BOUNDS if hasattr(limit, key)}
    bounds = {key: value if isinstance(value, int) else f"{value:.10g}" for key, value in bounds.items()}
    span = [f"{_BOUNDS[key]} {value}" for key, value in bounds.items()]
    if bounds.keys() == {"ge", "le"}:
        span = [f"{bounds['ge']} to {bounds['le']}"]
    name = "anything" if annotation is Any else getattr(annotation, "__name__", "anything")
    return ", ".join([_TYPES.get(annotation, "array" if name in ("ndarray", "NDArray") else name), *span])


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return "" if field.default is None else _spelt(field.default)


def _spelt(value: object) -> str:
    """Write the default as a workload file would."""
    return f"`{value if isinstance(value, str) and value else json.dumps(value, default=str)}`"


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *([cell.replace("|", r"\|") for cell in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    print(kernel_reference(), end="")
