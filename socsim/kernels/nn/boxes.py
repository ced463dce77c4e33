"""Finding and drawing boxes. A box is a row of left, top, right, bottom, score and class."""

from __future__ import annotations

from typing import Annotated

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape, Value, channels_last
from socsim.data.units import Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.registry import kernel
from socsim.kernels.vpac.colour import from_rgb
from socsim.kernels.vpac.msc import crop_planes
from socsim.kernels.vpac.planes import YUV, join, split
from socsim.kernels.vpac.resample import box_sum

Share = Annotated[float, Field(ge=0, le=1)]

_COLUMNS = 6
_CLASS_COLOURS = ((0, 255, 60), (255, 220, 0), (0, 200, 255), (255, 60, 200), (255, 120, 0), (255, 255, 255))


def _blobs_shape(call: Call) -> Shape:
    dims, stated = call.inputs[0].dims or (), call.stated().dims or ()
    if len(dims) not in (3, 4) or dims[:-3] not in ((), (1,)):
        raise VerifyError(f"a {call.inputs[0]} is not one picture", "Give the output of nn.preprocess")
    return Shape.tensor(
        (call.params["max_boxes"] or (stated[0] if len(stated) == 2 else 16), _COLUMNS), "F32"
    )


@kernel(
    "nn.blobs",
    inputs=[tensor("picture")],
    outputs=[tensor("boxes", "F32")],
    shapes=_blobs_shape,
    fidelity="same job",
)
def blobs(
    picture: Array,
    *,
    threshold: Share = 0.6,
    min_area: Share = 0.004,
    max_boxes: Annotated[int, Field(ge=1, le=4096)] | None = None,
    call: Call,
) -> Array:
    """Boxes around regions whose colour stands out. It is not a network, but gives boxes as a detector does.

    Saliency is the distance from the picture's median colour (after Achanta et al., CVPR 2009), as a share
    of the greatest. A region is over `threshold` and covers `min_area` of the picture. Rows are left, top,
    right and bottom from 0 to 1, mean saliency and class 0, largest first; unused rows (of 16) are zero.
    """
    from scipy import ndimage

    planes = np.nan_to_num(picture.reshape(picture.shape[-3:]).astype(np.float32))
    planes = planes if channels_last(picture.shape) else np.moveaxis(planes, 0, -1)
    saliency = np.linalg.norm(box_sum(planes - np.median(planes, axis=(0, 1)), 2), axis=-1)
    saliency /= saliency.max() or 1
    labels, _ = ndimage.label(saliency > threshold)
    areas = np.bincount(labels.ravel())[1:]
    scores = np.bincount(labels.ravel(), saliency.ravel())[1:] / areas
    extents, (height, width) = ndimage.find_objects(labels), saliency.shape
    boxes = np.zeros(call.outputs[0].dims or (), np.float32)
    for box, region in zip(boxes, np.argsort(-areas, kind="stable"), strict=False):
        if areas[region] >= min_area * saliency.size:
            rows, columns = extents[region]
            box[:4] = columns.start / width, rows.start / height, columns.stop / width, rows.stop / height
            box[4] = scores[region]
    return boxes


def _draw_shape(call: Call) -> Shape:
    dims = call.inputs[1].dims or ()
    if not dims or not 4 <= dims[-1] <= _COLUMNS:
        fix = "Give rows of left, top, right and bottom, then optionally score and class"
        raise VerifyError(f"a {call.inputs[1]} is not a list of boxes", fix)
    return call.inputs[0]


@kernel(
    "nn.draw",
    inputs=[image("input", *YUV, "RGB", "U8"), tensor("boxes")],
    outputs=[image("output", *YUV, "RGB", "U8")],
    shapes=_draw_shape,
    fidelity="same job",
)
def draw(
    picture: Value,
    boxes: Array,
    *,
    threshold: float = 0.5,
    box_space: Size = (1, 1),
    thickness: Annotated[int, Field(ge=1, le=256)] = 4,
    call: Call,
) -> Value:
    """Outline the boxes that score at least `threshold`, with a colour for each class.

    A box is left, top, right, bottom, then optionally score and class. Its corners run from 0 to 1, or
    are pixels of a picture of size `box_space`, such as the network's input. Lines lie inside the box.
    """
    shape = call.inputs[0]
    planes = [plane.copy() for plane in split(picture, shape.format)]
    size = np.array([shape.width, shape.height] * 2)
    rows = boxes.reshape(-1, boxes.shape[-1]).astype(float)
    for row in rows[np.isfinite(rows).all(axis=1) & (rows[:, 4:5] >= threshold).all(axis=1)]:
        left, top, right, bottom = np.rint(np.clip(row[:4] / (box_space * 2), 0, 1) * size).astype(int)
        width, height = right - left, bottom - top
        if width <= 0 or height <= 0:
            continue
        colour = _CLASS_COLOURS[int(row[5:].sum()) % len(_CLASS_COLOURS)]
        colour_planes = split(
            from_rgb(np.full((2, 2, 3), colour), Shape.image(2, 2, shape.format or "U8")), shape.format
        )
        across, down = min(thickness, width), min(thickness, height)
        sides = [((left, y), (width, down)) for y in (top, bottom - down)]
        sides += [((x, top), (across, height)) for x in (left, right - across)]
        for at, extent in sides:
            for view, colour_plane in zip(crop_planes(planes, at, extent), colour_planes, strict=True):
                view[:] = colour_plane[0, 0]
    return join(planes, shape.format)
