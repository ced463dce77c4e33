"""Pictures of flow, of disparity and of its confidence. TI runs these on a DSP."""

from __future__ import annotations

from typing import Annotated

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape, Value
from socsim.data.units import FormatName, Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Port, image
from socsim.kernels.dmpac.packing import (
    DISPARITY_SCORES,
    FLOW_CONFIDENCE_LEVELS,
    unpack_disparity,
    unpack_flow,
)
from socsim.kernels.registry import kernel
from socsim.kernels.vpac.arguments import output_image
from socsim.kernels.vpac.colour import from_rgb

# Far to near.
_DEPTH_COLOURS = ((20, 20, 160), (0, 140, 255), (0, 220, 120), (250, 230, 0), (255, 110, 0), (200, 0, 0))


def _coloured(call: Call) -> Shape:
    source = call.inputs[0]
    return output_image(call, 0, source.with_format("RGB"), (source.width, source.height))


@kernel(
    "dof.visualize",
    inputs=[image("flow", "U32")],
    outputs=[image("picture", "RGB", "NV12"), image("confidence", "U8", optional=True)],
    shapes=lambda call: [_coloured(call), Shape.image(call.inputs[0].width, call.inputs[0].height)],
    fidelity="same job",
)
def visualize_flow(
    packed: Array,
    *,
    threshold: Annotated[int, Field(ge=0, le=15)] = 9,
    max_flow: Annotated[float, Field(ge=0.0625)] | None = None,
    out_format: FormatName | None = None,
    call: Call,
) -> tuple[Value, Array]:
    """Flow as colour, and its confidence as grey from 0 to 255.

    Hue is the direction: red to the right, yellow-green down, cyan to the left, violet up. Colour deepens
    from white at rest to full at `max_flow` pixels, by default about the frame's longest vector. Vectors
    whose confidence is under `threshold` are black.
    """
    flow, confidence = unpack_flow(packed)
    shown = confidence >= threshold
    length = np.hypot(flow[..., 0], flow[..., 1])
    if max_flow is None:
        max_flow = max(float(np.percentile(length[shown], 99)), 1) if shown.any() else 1
    sector = np.arctan2(flow[..., 1], flow[..., 0]) * np.float32(3 / np.pi)
    depth = np.minimum(length / max_flow, 1)
    phases = ((sector + start) % 6 for start in (5, 3, 1))
    rgb = np.dstack([(1 - depth * np.clip(np.minimum(at, 4 - at), 0, 1)) * shown for at in phases])
    return from_rgb(255 * rgb, call.outputs[0]), confidence * (255 // (FLOW_CONFIDENCE_LEVELS - 1))


@kernel(
    "sde.visualize",
    inputs=[image("disparity", "S16")],
    outputs=[image("picture", "RGB", "NV12")],
    shapes=_coloured,
    fidelity="same job",
)
def visualize_disparity(
    packed: Array,
    *,
    disparities: Annotated[int, Field(ge=2, le=256)] = 64,
    threshold: Annotated[int, Field(ge=0, le=7)] = 1,
    out_format: FormatName | None = None,
    call: Call,
) -> Value:
    """Disparity as colour, from blue (far) to red (near), and black where confidence is under `threshold`."""
    disparity, confidence = unpack_disparity(packed)
    stops = np.linspace(0, disparities - 1, len(_DEPTH_COLOURS))
    rgb = np.dstack([np.interp(disparity, stops, levels) for levels in np.transpose(_DEPTH_COLOURS)])
    return from_rgb(rgb * (confidence >= threshold)[..., None], call.outputs[0])


def _chart_shape(call: Call) -> Shape:
    counts = call.inputs[0]
    fits = counts.size_bytes >= 4 * DISPARITY_SCORES if counts.kind == "opaque" else counts.format == "U32"
    if not fits or len(counts.dims or ()) != 1:
        raise VerifyError(f"{counts} is not a histogram", "Give the second output of dmpac.sde")
    return output_image(call, 0, Shape.image(4 * DISPARITY_SCORES, 256), call.params["size"])


@kernel(
    "sde.histogram_visualize",
    inputs=[Port("histogram", formats=("U32", "U8"))],
    outputs=[image("picture", "U8", "RGB", "NV12")],
    shapes=_chart_shape,
    fidelity="same job",
)
def visualize_histogram(histogram: Array, *, size: Size | None = None, call: Call) -> Value:
    """A histogram as white bars on black, with the tallest at full height."""
    shape = call.outputs[0]
    if call.inputs[0].kind == "opaque":
        histogram = np.frombuffer(histogram.tobytes(), np.uint32, DISPARITY_SCORES)
    counts = np.maximum.reduceat(histogram, np.arange(shape.width) * len(histogram) // shape.width)
    heights = np.ceil(counts / max(counts.max(), 1) * shape.height)
    bars = np.arange(shape.height, 0, -1)[:, None] <= heights
    return from_rgb(np.dstack([255 * bars] * 3), shape)
