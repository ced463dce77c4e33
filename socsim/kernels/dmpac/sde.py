"""The stereo disparity engine: its ports, settings and limits."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape, Value
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Port, image
from socsim.kernels.dmpac import work
from socsim.kernels.dmpac.packing import DISPARITY_SCORES, pack_disparity
from socsim.kernels.dmpac.stereo import estimate_disparity
from socsim.kernels.registry import kernel
from socsim.kernels.vpac.arguments import fill_record, record_shape
from socsim.kernels.vpac.planes import GREY, split

MIN_WIDTH, MIN_HEIGHT = 128, 64
MAX_WIDTH, MAX_HEIGHT = 2048, 1024
CONFIDENCE_MAP = (4, 12, 24, 36, 48, 64, 80, 127)

Byte = Annotated[int, Field(ge=0, le=255)]
ConfidenceMap = Annotated[tuple[Annotated[int, Field(ge=0, le=127)], ...], Field(min_length=8, max_length=8)]


def _shapes(call: Call) -> list[Shape]:
    left, right = call.inputs
    if left != right:
        raise VerifyError(
            f"the left picture is {left}, but the right is {right}", "Give them the same size and format"
        )
    min_width = max(MIN_WIDTH, call.params["disparities"])
    if not (min_width <= left.width <= MAX_WIDTH and MIN_HEIGHT <= left.height <= MAX_HEIGHT):
        fix = f"Use a size from {min_width}x{MIN_HEIGHT} to {MAX_WIDTH}x{MAX_HEIGHT}"
        raise VerifyError(f"the stereo engine cannot take a {left}", fix)
    if (np.diff(call.params["confidence_map"]) <= 0).any():
        raise VerifyError(
            "the confidence map is not increasing", "Make each value greater than the one before it"
        )
    outputs = [Shape.image(left.width, left.height, "S16")]
    if len(call.declared) > 1 or call.params["histogram"]:
        outputs.append(record_shape(call.stated(1), Shape.tensor((DISPARITY_SCORES,), "U32")))
    return outputs


def packed_disparity(
    disparity: Array, score: Array, confidence_map: tuple[int, ...] = CONFIDENCE_MAP
) -> Array:
    confidence = np.digitize(score, confidence_map[:-1]).astype(np.int16)
    return pack_disparity(disparity * (score > 0), confidence)


@kernel(
    "dmpac.sde",
    inputs=[image("left", *GREY, "NV12"), image("right", *GREY, "NV12")],
    outputs=[image("disparity", "S16"), Port("histogram", optional=True)],
    shapes=_shapes,
    fidelity="same job",
    work=work.sde,
)
def sde(
    left: Value,
    right: Value,
    *,
    disparities: Literal[64, 128, 192] = 64,
    min_disparity: Literal[0, -3] = 0,
    p1: Annotated[int, Field(ge=0, le=127)] = 10,
    p2: Byte = 64,
    left_right_threshold: Byte = 1,
    texture_threshold: Byte = 0,
    median_filter: bool = True,
    confidence_map: ConfidenceMap = CONFIDENCE_MAP,
    histogram: bool = False,
    call: Call,
) -> tuple[Array, ...]:
    """Disparity of a rectified pair by census and semi-global matching, packed as TI's S16.

    left[y, x] matches right[y, x - d]. `p1` and `p2` penalise a step of one pixel and a larger one. A pixel
    scores 0 to 127 by how clearly its disparity wins, and 0 if the right view disagrees by more than
    `left_right_threshold` pixels or its texture is under `texture_threshold` / 1024. Its confidence, 0 to 7,
    is the index of the first value in `confidence_map` above its score. With `histogram`, `run_kernel` also
    returns the 128 counts of scores.
    """
    disparity, score = estimate_disparity(
        split(left, call.inputs[0].format)[0],
        split(right, call.inputs[1].format)[0],
        disparities=disparities,
        min_disparity=min_disparity,
        p1=p1,
        p2=p2,
        left_right_threshold=left_right_threshold,
        texture_threshold=texture_threshold,
        median_filter=median_filter,
    )
    counts = np.bincount(score.ravel(), minlength=DISPARITY_SCORES).astype(np.uint32)
    packed = packed_disparity(disparity, score, confidence_map)
    return packed, *(fill_record(counts, shape) for shape in call.outputs[1:])
