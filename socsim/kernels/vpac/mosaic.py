"""Several pictures scaled into windows of one, by the scaler's two threads."""

from __future__ import annotations

import numpy as np

from socsim.data.shapes import Shape, Value
from socsim.data.units import FormatName, Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image
from socsim.kernels.registry import kernel
from socsim.kernels.vpac import work
from socsim.kernels.vpac.arguments import output_image
from socsim.kernels.vpac.layout import Window, mosaic_jobs
from socsim.kernels.vpac.msc import SCALER_FORMATS, crop_planes, scale_planes
from socsim.kernels.vpac.planes import GREY, join, split


def _shape(call: Call) -> Shape:
    canvas = output_image(call, 0, call.inputs[0], call.params["size"])
    for job in mosaic_jobs(call, canvas):
        if job.at and (job.at[0] >= canvas.width or job.at[1] >= canvas.height):
            raise VerifyError(f"a window at {list(job.at)} lies outside {canvas}", "Change its 'at'")
    return canvas


@kernel(
    "vpac.mosaic",
    inputs=[image("input", *SCALER_FORMATS, repeats=True, gathers=True)],
    outputs=[image("output", *SCALER_FORMATS)],
    shapes=_shape,
    fidelity="same job",
    work=work.mosaic,
)
def mosaic(
    *pictures: Value,
    windows: list[Window] | None = None,
    size: Size | None = None,
    out_format: FormatName | None = None,
    call: Call,
) -> Value:
    """Scale each input into a window of a black canvas; with no `windows`, into a square grid.

    A window is `{to: WxH}`, and may add `count`, `from` (the size read, from the top left), `format`,
    `input` (from 0) and `at: [x, y]`. Windows without `at` fill rows, centred on the canvas. A window's
    ratio is not checked, though the scaler only shrinks, by up to 4.
    """
    shape = call.outputs[0]
    canvas = scale_planes([np.zeros((1, 1), shape.dtype)], shape, "nearest")
    for job in mosaic_jobs(call, shape):
        planes = split(pictures[job.input], call.inputs[job.input].format)
        planes = crop_planes(planes, (0, 0), (job.source.width, job.source.height))
        if job.target.format in GREY:
            planes = planes[:1]
        even = (job.target.width + 1) // 2 * 2, (job.target.height + 1) // 2 * 2
        size = even if len(canvas) > 1 else (job.target.width, job.target.height)
        scaled = scale_planes(planes, Shape.image(*size, shape.format or "U8"))
        for view, plane in zip(crop_planes(canvas, job.at or (0, 0), size), scaled, strict=True):
            rows, columns = np.minimum(view.shape[:2], plane.shape[:2])
            view[:rows, :columns] = plane[:rows, :columns]
    return join(canvas, shape.format)
