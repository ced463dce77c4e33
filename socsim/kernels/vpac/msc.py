"""The multi-scaler: several sizes from one read of the input, and pyramids."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import PYRAMID_SCALES, Array, Shape, Value
from socsim.data.units import FormatName, Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, pyramid
from socsim.kernels.registry import kernel
from socsim.kernels.vpac import work
from socsim.kernels.vpac.arguments import Point, Settings, output_image
from socsim.kernels.vpac.planes import GREY, NEUTRAL_CHROMA, YUV, join, plane_dims, quantize, split
from socsim.kernels.vpac.resample import Filter, halve, resize

SCALER_FORMATS = (*YUV, *GREY)
MAX_OUTPUTS = 10  # the filters of both threads together; TI gives one input five
MAX_PACKED_OUTPUTS = 4  # of UYVY or YUYV
MAX_SHRINK = 4
MAX_LEVELS = 32


class Crop(Settings):
    size: Size
    at: Point = (0, 0)


def scale_planes(planes: list[Array], shape: Shape, filter: Filter = "area") -> list[Array]:
    """Scale to the planes of `shape`. A grey shape drops the chroma, and a grey source gets neutral chroma."""
    return [
        quantize(resize(planes[index], dims, filter), planes[index], shape)
        if index < len(planes)
        else np.full((*dims, 2), NEUTRAL_CHROMA, np.uint8)
        for index, dims in enumerate(plane_dims(shape))
    ]


def crop_planes(planes: list[Array], at: tuple[int, int], size: tuple[int, int]) -> list[Array]:
    """Views of a rectangle that is given in luma pixels."""
    (x, y), (width, height) = at, size
    steps = [(len(planes[0]) // len(plane), planes[0].shape[1] // plane.shape[1]) for plane in planes]
    return [
        plane[y // down : -(-(y + height) // down), x // across : -(-(x + width) // across)]
        for plane, (down, across) in zip(planes, steps, strict=True)
    ]


def first_step(before: tuple[int, int], after: tuple[int, int]) -> tuple[int, int]:
    """Return `after` if one pass can reach that size, or else the nearest even size that one pass can reach."""
    if all(new >= old // MAX_SHRINK for old, new in zip(before, after, strict=True)):
        return after
    width, height = (max(new, -(-old // MAX_SHRINK)) for old, new in zip(before, after, strict=True))
    return width + width % 2, height + height % 2


def _check_scaling(source: Shape, target: Shape) -> None:
    job = f"the scaler cannot make {target} from {source}"
    if target.format in YUV and source.format not in YUV:
        raise VerifyError(job, "A grey input gives only grey outputs")
    if target.width > source.width or target.height > source.height:
        raise VerifyError(job, "It never enlarges: use a smaller output, or vpac.ldc with an affine map")
    min_size = (source.width // MAX_SHRINK, source.height // MAX_SHRINK)
    if target.width < min_size[0] or target.height < min_size[1]:
        raise VerifyError(
            job, f"One pass shrinks to {min_size[0]}x{min_size[1]} at most: add a second scaler node"
        )


def _msc_shapes(call: Call) -> list[Shape]:
    source, sizes, crop = call.inputs[0], call.params["sizes"], call.params["crop"]
    if crop:
        if crop.at[0] + crop.size[0] > source.width or crop.at[1] + crop.size[1] > source.height:
            raise VerifyError(f"the crop reaches outside {source}", "Move it, or make it smaller")
        source = Shape("image", source.format, crop.size[::-1])
    if sizes and call.declared and len(sizes) != len(call.declared):
        raise VerifyError(
            f"{len(sizes)} sizes are given for {len(call.declared)} outputs", "Give one for each"
        )
    sizes = sizes or [None] * max(len(call.declared), 1)
    if len(sizes) > MAX_OUTPUTS:
        raise VerifyError(f"the scaler has {MAX_OUTPUTS} outputs, not {len(sizes)}", "Add a second node")
    outputs = [output_image(call, index, source, size) for index, size in enumerate(sizes)]
    for output in outputs:
        _check_scaling(source, output)
        if output.format != outputs[0].format:
            cause = f"the scaler cannot write {outputs[0].format} and {output.format} in one pass"
            raise VerifyError(cause, "Give all its outputs one format")
    return outputs


def _check_chroma(call: Call) -> None:
    source, target = call.inputs[0].format, call.outputs[0].format
    if target in YUV and (source == "NV12") != (target == "NV12"):
        raise VerifyError(f"the scaler does not turn {source} into {target}", f"Keep {source}")


def _check_packed_outputs(call: Call) -> None:
    target = call.outputs[0].format
    if target in ("UYVY", "YUYV") and len(call.outputs) > MAX_PACKED_OUTPUTS:
        raise VerifyError(
            f"the scaler writes at most {MAX_PACKED_OUTPUTS} {target} outputs", "Add a second node"
        )


@kernel(
    "vpac.msc",
    inputs=[image("input", *SCALER_FORMATS)],
    outputs=[image("output", *SCALER_FORMATS, repeats=True)],
    shapes=_msc_shapes,
    fidelity="same job",
    work=work.msc,
    rules={"chroma": _check_chroma, "packed_outputs": _check_packed_outputs},
)
def msc(
    picture: Value,
    *,
    sizes: list[Size] | None = None,
    out_format: FormatName | None = None,
    filter: Filter = "area",
    crop: Crop | None = None,
    call: Call,
) -> tuple[Value, ...]:
    """Shrink one image to several sizes in one pass, each from full size down to a quarter.

    A grey output of a colour input is its luma. `crop` is `{size: WxH, at: [x, y]}`. The hardware's five
    coefficients are programmable and fixed-point. Here `filter` selects them, and they are not rounded.
    """
    planes = split(picture, call.inputs[0].format)
    if crop:
        planes = crop_planes(planes, crop.at, crop.size)
    return tuple(join(scale_planes(planes, shape, filter), shape.format) for shape in call.outputs)


def _pyramid_shape(call: Call) -> Shape:
    source, stated = call.inputs[0], call.stated()
    levels = call.params["levels"] or stated.levels
    if levels is None:
        raise VerifyError(
            "the pyramid's levels are not stated", "Give 'levels' on the data or as a parameter"
        )
    # Colour pyramids are rare, so one of unstated format takes the luma.
    base = output_image(call, 0, source.with_format("U8") if source.format in YUV else source)
    _check_scaling(source, base)
    scale = PYRAMID_SCALES.get(call.params["scale"]) or stated.scale or 0.5
    shape = Shape.pyramid(base.width, base.height, levels, base.format or "U8", scale)
    if 0 in shape.array_dims()[-1]:
        raise VerifyError(f"the top of a {shape} has no room for chroma", "Use fewer levels")
    return shape


@kernel(
    "vpac.pyramid",
    inputs=[image("input", *SCALER_FORMATS)],
    outputs=[pyramid("pyramid", "NV12", *GREY)],
    shapes=_pyramid_shape,
    fidelity="same job",
    work=work.pyramid,
    rules={"chroma": _check_chroma},
)
def build_pyramid(
    picture: Value,
    *,
    levels: Annotated[int, Field(ge=1, le=MAX_LEVELS)] | None = None,
    scale: Literal["half", "orb"] | None = None,
    out_format: FormatName | None = None,
    call: Call,
) -> list[Array]:
    """A pyramid on the scaler, each level made from the previous one.

    Halving uses the 5x5 Gaussian and keeps the even pixels; other ratios average by area. The base may be
    as small as a quarter of the input.
    """
    shape = call.outputs[0]
    planes = split(picture, call.inputs[0].format)
    arrays: list[Array] = []
    for index in range(shape.levels or 1):
        level = shape.level(index)
        planes = [
            quantize(_shrink(plane, dims), plane, level)
            for plane, dims in zip(planes, plane_dims(level), strict=False)
        ]
        arrays += planes
    return arrays


def _shrink(plane: Array, dims: tuple[int, int]) -> Array:
    return halve(plane) if plane[::2, ::2].shape[:2] == dims else resize(plane, dims)
