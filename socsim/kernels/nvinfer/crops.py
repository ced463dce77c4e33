"""From boxes in a frame to the tensor that a network takes."""

from __future__ import annotations

from typing import Literal

import numpy as np

from socsim.data.colour_spaces import RGB_TO_YUV
from socsim.data.shapes import Array, Shape, Value
from socsim.data.units import Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.registry import kernel
from socsim.kernels.vpac.colour import to_rgb
from socsim.kernels.vpac.planes import YUV
from socsim.kernels.vpac.resample import resize

Order = Literal["rgb", "bgr", "gray"]
Interpolation = Literal["nearest", "bilinear"]

_LUMA = np.array(RGB_TO_YUV["bt601"][0], np.float32)


def _crop_shape(call: Call) -> Shape:
    dims = call.inputs[1].dims or ()
    if len(dims) != 2 or dims[1] != 4:
        raise VerifyError(f"the boxes are a {call.inputs[1]}", "Give rows of left, top, width and height")
    width, height = call.params["size"]
    return Shape.tensor((dims[0], height, width, 1 if call.params["order"] == "gray" else 3), "U8")


@kernel(
    "nvinfer.crop",
    inputs=[image("frame", *YUV, "RGB", "RGBX", "U8"), tensor("boxes", "F32", "F64", "S32")],
    outputs=[tensor("crops", "U8")],
    shapes=_crop_shape,
    fidelity="same job",
)
def crop(
    frame: Value,
    boxes: Array,
    *,
    size: Size,
    order: Order = "rgb",
    maintain_aspect_ratio: bool = False,
    symmetric_padding: bool = False,
    interpolation: Interpolation = "nearest",
    call: Call,
) -> Array:
    """Cut out boxes of left, top, width and height, and scale each to `size`, as N x H x W x C.

    Origins round up to even and sizes down to even, as in nvinfer; what is outside the frame is left out.
    With `maintain_aspect_ratio` the rest is black: to the right and below, or with `symmetric_padding` on all sides.
    """
    is_rgb = isinstance(frame, np.ndarray) and call.inputs[0].format in ("RGB", "RGBX")
    rgb = np.asarray(frame)[..., :3] if is_rgb else to_rgb(frame, call.inputs[0])
    crops = np.zeros((len(boxes), *(call.outputs[0].dims or ())[1:]), np.uint8)
    for box, target in zip(np.nan_to_num(boxes).clip(-1e6, 1e6).tolist(), crops, strict=True):
        part = rgb[_even_span(box[1], box[3]), _even_span(box[0], box[2])]
        if not part.size:
            continue
        width, height = _fitted(part.shape[1], part.shape[0], size) if maintain_aspect_ratio else size
        left, top = ((size[0] - width) // 2, (size[1] - height) // 2) if symmetric_padding else (0, 0)
        scaled = resize(part, (height, width), interpolation)
        coloured = (
            (scaled @ _LUMA)[..., None] if order == "gray" else scaled[..., :: -1 if order == "bgr" else 1]
        )
        target[top : top + height, left : left + width] = np.clip(coloured + 0.5, 0, 255)
    return crops


def _even_span(origin: float, length: float) -> slice:
    start = (int(max(origin, 0)) + 1) & ~1
    return slice(start, start + (int(max(length + min(origin, 0), 0)) & ~1))


def _fitted(width: int, height: int, size: tuple[int, int]) -> tuple[int, int]:
    if size[0] * height <= size[1] * width:
        return size[0], max(size[0] * height // width, 1)
    return max(size[1] * width // height, 1), size[1]


def _normalized_shape(call: Call) -> Shape:
    crops, *mean = call.inputs
    if len(dims := crops.dims or ()) != 4:
        raise VerifyError(f"the crops are a {crops}", "Give N x H x W x C, as nvinfer.crop does")
    if mean and mean[0].dims != dims[1:]:
        raise VerifyError(
            f"the mean is a {mean[0]}", f"It must be {'x'.join(map(str, dims[1:]))}, like a crop"
        )
    if len(offsets := call.params["offsets"]) not in (0, dims[3]):
        raise VerifyError(
            f"there are {len(offsets)} offsets for {dims[3]} channels", "Give one for each channel"
        )
    return Shape.tensor((dims[0], dims[3], dims[1], dims[2]), "F32")


@kernel(
    "nvinfer.normalize",
    inputs=[tensor("crops", "U8"), tensor("mean", "U8", "F32", optional=True)],
    outputs=[tensor("tensor", "F32")],
    shapes=_normalized_shape,
    fidelity="same job",
)
def normalize(
    crops: Array, mean: Array | None = None, *, scale: float = 1.0, offsets: tuple[float, ...] = ()
) -> Array:
    """`scale` * (pixel - mean), as N x C x H x W floats. The mean is a picture, or `offsets` for each channel."""
    centred = crops.astype(np.float32) - np.asarray((offsets or 0) if mean is None else mean, np.float32)
    return np.ascontiguousarray(np.moveaxis(centred * np.float32(scale), -1, 1))
