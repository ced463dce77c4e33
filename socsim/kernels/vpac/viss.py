"""The image signal processor: raw Bayer pixels to a colour picture, with statistics."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from socsim.data.formats import RAW
from socsim.data.shapes import Array, Shape, Value
from socsim.data.units import FormatName
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Port, image
from socsim.kernels.registry import kernel
from socsim.kernels.vpac import work
from socsim.kernels.vpac.arguments import fill_record, output_image, record_shape
from socsim.kernels.vpac.colour import from_rgb
from socsim.kernels.vpac.demosaic import demosaic, sites
from socsim.kernels.vpac.planes import GREY, YUV
from socsim.kernels.vpac.ports import viss_ports
from socsim.kernels.vpac.statistics import MIN_STATISTICS_BYTES, STATISTICS_BYTES, measure, read_gains

_OUTPUT_FORMATS = (*YUV, "NV12_P12", "RGB", *GREY)

Pattern = Annotated[
    Literal["rggb", "grbg", "gbrg", "bggr"], BeforeValidator(lambda given: str(given).lower())
]
Gain = Annotated[float, Field(ge=0, le=1024)]
Weight = Annotated[float, Field(ge=-8, le=8)]
Row = tuple[Weight, Weight, Weight]


def _white(call: Call) -> int:
    return 2 ** (call.params["bits"] or min(call.inputs[0].sample_bits, 12)) - 1


def _shapes(call: Call) -> list[Shape]:
    raw = call.inputs[0]
    if min(raw.width, raw.height) < 2:
        raise VerifyError(f"{raw} does not hold a whole Bayer cell", "Use a larger picture")
    if _white(call) >= 2**raw.sample_bits:
        raise VerifyError(f"{raw} cannot hold {call.params['bits']} bits", "Declare it as U16")
    if call.params["black_level"] >= _white(call):
        raise VerifyError(f"the black level is not below white, {_white(call)}", "Lower it, or raise 'bits'")
    outputs = []
    for index in range(len(call.declared) or 1 + call.params["statistics"]):
        stated = call.stated(index)
        if index and stated.kind != "image" and (stated.kind == "opaque" or not stated.format):
            outputs.append(record_shape(stated, Shape.opaque(STATISTICS_BYTES), MIN_STATISTICS_BYTES))
            continue
        outputs.append(output_image(call, index, raw.with_format("NV12"), (raw.width, raw.height)))
        if outputs[-1].format not in _OUTPUT_FORMATS:
            raise VerifyError(
                f"the VISS cannot write {outputs[-1].format}", f"Use {', '.join(_OUTPUT_FORMATS)}"
            )
    return outputs


def _check_rgb(call: Call) -> None:
    if any(output.format == "RGB" for output in call.outputs):
        raise VerifyError("the VISS does not write packed RGB", "Write NV12, and add a color_convert node")


def _check_ports(call: Call) -> None:
    if None in viss_ports(call.outputs):
        fix = "It has ports for two colour pictures and a grey one, or for five grey ones"
        raise VerifyError("the VISS has no port left for one of its outputs", fix)


def _check_narrow_ports(call: Call) -> None:
    """The first two ports of the first VPAC carry only 12-bit samples."""
    for port, output in zip(viss_ports(call.outputs), call.outputs, strict=True):
        if port in (0, 1) and output.sample_bits == 8:
            fix = "Make one of the pictures NV12_P12 or U16, or leave it out"
            raise VerifyError("this VISS has too few ports for 8-bit pictures", fix)


@kernel(
    "vpac.viss",
    inputs=[image("raw", *GREY, *RAW), Port("aewb_result", "opaque", optional=True)],
    outputs=[image("output", *_OUTPUT_FORMATS), Port("statistics", optional=True, repeats=True)],
    shapes=_shapes,
    fidelity="same job",
    work=work.viss,
    rules={"rgb": _check_rgb, "ports": _check_ports, "narrow_ports": _check_narrow_ports},
)
def viss(
    raw: Array,
    aewb_result: Array | None = None,
    *,
    pattern: Pattern = "rggb",
    bits: Annotated[int, Field(ge=8, le=16)] | None = None,
    black_level: Annotated[int, Field(ge=0)] = 0,
    gains: tuple[Gain, Gain, Gain] = (1.0, 1.0, 1.0),
    color_matrix: tuple[Row, Row, Row] | None = None,
    gamma: Annotated[float, Field(ge=0.1, le=10)] = 1.0,
    out_format: FormatName | None = None,
    statistics: bool = False,
    call: Call,
) -> tuple[Value, ...]:
    """Raw Bayer to NV12: black level, white balance, demosaic, colour matrix, gamma and statistics.

    Every colour stage is neutral by default. `bits` is the format's, and 12 for U16. `gains` (red, green, blue)
    multiply those of `aewb_result`. The output is level^(1 / `gamma`), in full-range BT.709. Later outputs
    are the statistics for vpac.aewb, taken before any gain, or the picture in another format;
    with `statistics`, `run_kernel` returns them.
    """
    linear = (raw.astype(np.float32) - black_level) / (_white(call) - black_level)
    applied = np.array(gains, np.float32) * (1 if aewb_result is None else read_gains(aewb_result))
    balanced = linear.copy()
    for colour, gain in zip("rgb", applied, strict=True):
        for site in sites(pattern, colour):
            balanced[site] *= gain
    rgb = demosaic(np.clip(balanced, 0, 1, out=balanced), pattern)
    if color_matrix:
        rgb = rgb @ np.array(color_matrix, np.float32).T
    np.clip(rgb, 0, 1, out=rgb)
    if gamma != 1:
        rgb **= 1 / gamma
    rgb *= 255
    return tuple(
        from_rgb(rgb, shape)
        if shape.kind == "image"
        else fill_record(measure(linear, pattern, shape.size_bytes), shape)
        for shape in call.outputs
    )
