"""From an image to the tensor that a network takes."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator

from socsim.data.shapes import Array, Shape, Value, channels_last
from socsim.data.units import FormatName, Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.registry import kernel
from socsim.kernels.vpac.colour import to_rgb
from socsim.kernels.vpac.planes import YUV
from socsim.kernels.vpac.resample import resize

PerChannel = Annotated[
    tuple[float, float, float],
    BeforeValidator(lambda given: (given,) * 3 if isinstance(given, int | float | str) else given),
]


def _is_nhwc(call: Call) -> bool:
    dims = call.stated().dims or ()
    return call.params["layout"] == "nhwc" if call.params["layout"] else len(dims) > 2 and channels_last(dims)


def _shape(call: Call) -> Shape:
    source, stated = call.inputs[0], call.stated()
    format = call.params["out_format"] or stated.format or "F32"
    if stated.kind == "tensor" and stated.dims is not None and not call.params["size"]:
        dims = stated.dims
        if len(dims) not in (3, 4) or dims[:-3] not in ((), (1,)) or dims[-1 if _is_nhwc(call) else -3] != 3:
            raise VerifyError(f"a {stated} does not hold one colour picture", "Use 1x3xHxW or 1xHxWx3")
        return Shape.tensor(dims, format)
    width, height = call.params["size"] or (source.width, source.height)
    return Shape.tensor((1, height, width, 3) if _is_nhwc(call) else (1, 3, height, width), format)


@kernel(
    "nn.preprocess",
    inputs=[image("input", *YUV, "RGB", "RGBX", "U8")],
    outputs=[tensor("tensor", "F32", "F16", "U8", "S8", "U16", "S16")],
    shapes=_shape,
    fidelity="same job",
)
def preprocess(
    picture: Value,
    *,
    size: Size | None = None,
    layout: Literal["nchw", "nhwc"] | None = None,
    order: Literal["rgb", "bgr"] = "rgb",
    mean: PerChannel = (0.0, 0.0, 0.0),
    scale: PerChannel = (1.0, 1.0, 1.0),
    out_format: FormatName | None = None,
    call: Call,
) -> Array:
    """An image as a tensor of (level - `mean`) * `scale`, with levels from 0 to 255.

    It is 1x3xHxW F32 of the image's size, unless the parameters or the tensor's declaration say otherwise.
    `mean` and `scale` are one number, or three in the tensor's `order`. Integers are rounded and saturate.
    """
    shape, nhwc = call.outputs[0], _is_nhwc(call)
    dims = shape.dims or ()
    rgb = resize(to_rgb(picture, call.inputs[0]), dims[-3:-1] if nhwc else dims[-2:])
    values = (rgb[..., :: 1 if order == "rgb" else -1] - np.array(mean, np.float32)) * np.array(
        scale, np.float32
    )
    if shape.dtype.kind != "f":
        values = np.clip(np.rint(values), np.iinfo(shape.dtype).min, np.iinfo(shape.dtype).max)
    return np.ascontiguousarray(values if nhwc else np.moveaxis(values, -1, 0), shape.dtype).reshape(dims)
