"""The dense optical flow engine: its ports, settings and limits."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.data.units import FormatName, Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Port, image, pyramid
from socsim.kernels.dmpac import work
from socsim.kernels.dmpac.extras import chosen_pixels, compacted, extras_of, levels_of
from socsim.kernels.dmpac.flow import PREDICTORS, Predictor, Search, estimate_flow
from socsim.kernels.dmpac.packing import FLOW_CONFIDENCE_LEVELS, pack_flow, pack_whole_flow, unpack_flow
from socsim.kernels.registry import kernel
from socsim.kernels.vpac.arguments import fill_record, output_image, record_shape
from socsim.kernels.vpac.planes import GREY, quantize

MAX_WIDTH, MAX_HEIGHT = 2048, 1024
MAX_LEVELS = 6
MIN_TOP_WIDTH, MIN_TOP_HEIGHT = 32, 16


def _check_pyramid(shape: Shape) -> None:
    """`shape` has the base images as its first level."""
    levels, cause = shape.levels or 1, f"the flow engine cannot take a {shape}"
    top, step = shape.level(levels - 1), 2 ** (levels - 1)
    if shape.width > MAX_WIDTH or shape.height > MAX_HEIGHT:
        raise VerifyError(cause, f"Scale the picture to at most {MAX_WIDTH}x{MAX_HEIGHT}")
    if levels > MAX_LEVELS or shape.scale not in (None, 0.5):
        raise VerifyError(cause, f"Use at most {MAX_LEVELS} levels, each half the size of the previous one")
    if shape.width % step or shape.height % step:  # so that each level is exactly half
        raise VerifyError(cause, f"Make its width and height multiples of {step}, or use fewer levels")
    if top.width < MIN_TOP_WIDTH or top.height < MIN_TOP_HEIGHT:
        raise VerifyError(cause, f"Its top level must be at least {MIN_TOP_WIDTH}x{MIN_TOP_HEIGHT}")


def _check_search(search: Search) -> None:
    vertical = search.up + search.down
    if (search.horizontal == 191 and vertical > 112) or (vertical == 124 and search.horizontal > 170):
        fix = "With horizontal 191, up and down add to at most 112; with both 62, horizontal is at most 170"
        raise VerifyError("the search range is too large for the flow engine", fix)


def _check_top_is_even(call: Call) -> None:
    """TI's validator asks for one more factor of two than the levels need."""
    shape = call.inputs[0]
    step = 2 ** (shape.levels or 1)
    if shape.width % step or shape.height % step:
        fix = f"Make its width and height multiples of {step}, or use fewer levels"
        raise VerifyError(f"the flow engine cannot take a {shape}", fix)


def _flow_shape(call: Call, full: Shape, is_sparse: bool) -> Shape:
    size = call.params["sparse_size"]
    if size and not is_sparse:
        raise VerifyError("'sparse_size' is given without a sparse map", "Add the map to the inputs")
    flow = output_image(call, 0, full.with_format("U32"), size if is_sparse else (full.width, full.height))
    if flow.width > full.width or flow.height > full.height:
        raise VerifyError(f"the sparse flow is {flow}", f"It is at most {full.width}x{full.height}")
    return flow


def _shapes(call: Call) -> list[Shape]:
    current, reference = call.inputs[:2]
    if current != reference:
        raise VerifyError(
            f"the pyramids differ: {current} and {reference}", "Give them the same size, format and levels"
        )
    extras, levels = extras_of(call.inputs), levels_of(call.inputs)
    _check_pyramid(replace(current, dims=levels[0].dims, levels=len(levels)))
    _check_search(call.params["search"] or Search())
    flow = _flow_shape(call, levels[0], extras.sparse_map is not None)
    last = call.inputs[extras.previous_flow] if extras.previous_flow else None
    wants_histogram = len(call.declared) > 1 or call.params["histogram"]
    if flow.format == "U16" and (last or wants_histogram):
        raise VerifyError("U16 flow has no confidence, and cannot be a predictor", "Declare the flow as U32")
    if extras.sparse_map and last:
        raise VerifyError("sparse flow cannot be a predictor", "Remove the previous flow, or the sparse map")
    if extras.sparse_map and levels[0].height % 2:
        raise VerifyError("the sparse map has an odd height", "The engine takes rows in pairs: make it even")
    if last and last.dims != flow.dims:
        raise VerifyError(
            f"the previous flow is {last}, but the new one is {flow}", "Give them the same size"
        )
    if last and "temporal" not in call.params["predictors"]:
        raise VerifyError("the previous flow is given but not used", "Add 'temporal' to the predictors")
    histogram = Shape.tensor((FLOW_CONFIDENCE_LEVELS,), "U32")
    return [flow, record_shape(call.stated(1), histogram)] if wants_histogram else [flow]


@kernel(
    "dmpac.dof",
    inputs=[
        pyramid("current", *GREY),
        pyramid("reference", *GREY),
        image("extra", *GREY, "U32", optional=True, repeats=True),
    ],
    outputs=[image("flow", "U32", "U16"), Port("histogram", optional=True)],
    shapes=_shapes,
    fidelity="same job",
    work=work.dof,
    rules={"even_top": _check_top_is_even},
)
def dof(
    current: list[Array],
    reference: list[Array],
    *extra: Array,
    search: Search | None = None,
    predictors: tuple[Predictor, ...] = PREDICTORS,
    median_filter: bool = True,
    smoothness: Annotated[int, Field(ge=0, le=31)] = 12,
    motion: Literal["forward", "reverse", "neutral", "neutral_7x7"] = "forward",
    out_format: FormatName | None = None,
    histogram: bool = False,
    sparse_size: Size | None = None,
    call: Call,
) -> tuple[Array, ...]:
    """Dense optical flow between two pyramids, packed as TI's U32 with a confidence of 0 to 15.

    Vectors start in the first input: current[p] matches reference[p + flow[p]]. With `in: [pyr, pyr@-1]`
    they therefore point back to where each pixel was, and a scene that moves right has negative u.
    `motion` is TI's hint of how the camera moves, and never reverses them. Here only `neutral_7x7`, a wider
    census, changes the result. `search` is `{horizontal: 191, up: 48, down: 48}` by default. The predictors
    are the vectors of neighbours on this level (`left`) and on the coarser one (`pyramid`), and the previous
    flow (`temporal`). With `histogram`, `run_kernel` also returns the 16 counts of confidence.

    Optional inputs follow the pyramids, in this order. First, two base images, current and reference, of twice
    the pyramids' size: they become the finest level. Then a sparse map or the previous flow (U32). The map is U8
    and an eighth as wide as the picture, with a bit for each pixel (lowest bit first, which is assumed). With a
    map, each row of the flow holds only the chosen vectors, from the left, and pairs of rows with none are left
    out. Sparse flow has its declared size, or `sparse_size`. It takes as long as dense flow.
    """
    extras, given = extras_of(call.inputs), dict(enumerate(extra, 2))
    if extras.bases:
        first, second = (quantize(given[at], given[at], call.inputs[0]) for at in extras.bases)
        current, reference = [first, *current], [second, *reference]
    flow, confidence = estimate_flow(
        current,
        reference,
        search or Search(),
        predictors=predictors,
        previous_flow=unpack_flow(given[extras.previous_flow])[0] if extras.previous_flow else None,
        smoothness=smoothness,
        median_filter=median_filter,
        census_radius=3 if motion == "neutral_7x7" else 2,
    )
    packed = pack_flow(flow, confidence) if call.outputs[0].format == "U32" else pack_whole_flow(flow)
    if extras.sparse_map:
        chosen = chosen_pixels(given[extras.sparse_map])
        packed, confidence = compacted(packed, chosen, call.outputs[0]), confidence[chosen]
    counts = np.bincount(confidence.ravel(), minlength=FLOW_CONFIDENCE_LEVELS).astype(np.uint32)
    return packed, *(fill_record(counts, shape) for shape in call.outputs[1:])
