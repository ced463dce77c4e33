"""A network's result, drawn on a picture."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.pictures import from_picture, viewable
from socsim.data.shapes import Array, Value
from socsim.data.units import Size
from socsim.kernels.declaration import Call, Port, image, one_pass
from socsim.kernels.nn.boxes import Share, draw
from socsim.kernels.registry import kernel
from socsim.kernels.vpac.planes import YUV

_BOX_COLUMNS = (5, 6)  # corners, score and perhaps class
_COLOUR_STEPS = np.array([97, 57, 181])  # from one class to the next


@kernel(
    "nn.annotate",
    inputs=[image("input", *YUV, "RGB"), Port("result")],
    outputs=[image("output", *YUV, "RGB")],
    shapes=lambda call: call.inputs[0],
    fidelity="same job",
    work=lambda call: one_pass(call, call.params["task"]),
)
def annotate(
    picture: Value,
    result: Array,
    *,
    task: Literal["detection", "classification", "segmentation"] = "detection",
    threshold: float = 0.5,
    box_space: Size = (1, 1),
    top: Annotated[int, Field(ge=0, le=100)] = 5,
    alpha: Share = 0.5,
    call: Call,
) -> Value:
    """Draw a network's boxes, its `top` classes or its mask. A result of zeros draws nothing.

    Boxes are as for `nn.draw`, and `box_space` is used only if a coordinate is over 2. A result of another form, such
    as a detector's raw maps, is not drawn. A mask has a class for each pixel or a plane of scores for each class,
    and `alpha` of the picture shows through it.
    """
    values = np.nan_to_num(np.squeeze(result))
    if not values.any():
        return picture
    if task == "detection":
        rows = np.atleast_2d(values)
        if rows.ndim != 2 or rows.shape[1] not in _BOX_COLUMNS:
            return picture
        space = box_space if rows[:, :4].max() > 2 else (1, 1)
        return draw(picture, rows, threshold=threshold, box_space=space, call=call)
    rgb = viewable(picture, call.inputs[0])
    drawn = _with_mask(rgb, values, alpha) if task == "segmentation" else _with_classes(rgb, values, top)
    return from_picture(drawn, call.outputs[0])


def _with_mask(rgb: Array, values: Array, alpha: float) -> Array:
    planes = np.atleast_2d(values)
    classes = planes.reshape(-1, *planes.shape[-2:]).argmax(0) if planes.ndim > 2 else planes.astype(int)
    rows, columns = (np.arange(new) * old // new for new, old in zip(rgb.shape, classes.shape, strict=False))
    colours = classes[rows][:, columns, None] * _COLOUR_STEPS % 256
    return np.rint(alpha * rgb + (1 - alpha) * colours).astype(np.uint8)


def _with_classes(rgb: Array, scores: Array, count: int) -> Array:
    from PIL import Image, ImageDraw

    picture = Image.fromarray(rgb)
    best = np.argsort(-scores.ravel().astype(float), kind="stable")[:count]
    lines = "\n".join(f"class {index}" for index in best)
    ImageDraw.Draw(picture).multiline_text(
        (8, 8), lines, (255, 255, 0), font_size=max(picture.height // 24, 8)
    )
    return np.asarray(picture)
