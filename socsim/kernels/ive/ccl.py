"""Connected component labelling."""

from __future__ import annotations

from typing import Literal

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, Pass, image, tensor
from socsim.kernels.ive.declare import U16, PositiveU16, operator, sized_as

_MAX_REGIONS = 254
_BLOB_BYTES = 4 + 12 * _MAX_REGIONS  # IVE_CCBLOB_S


def _work(call: Call) -> list[Pass]:
    """Assumed: one scan writes provisional labels over the picture, and a second makes them final."""
    pixels = call.inputs[0].pixels
    return [Pass({"pixel": pixels}, pixels, pixels), Pass({"pixel": pixels}, pixels, pixels + _BLOB_BYTES)]


def _shapes(call: Call) -> list[Shape]:
    shapes = [sized_as(call), Shape.tensor((_MAX_REGIONS, 5), "U32"), Shape.tensor((), "U16")]
    if call.params["label_status"] or len(call.declared) > len(shapes):
        shapes.append(Shape.tensor((), "S8"))
    return shapes


@operator(
    "ive.ccl",
    [image("src", "U8")],
    [image("labels"), *(tensor(name, optional=True) for name in ("regions", "cur_area_thr", "label_status"))],
    _shapes,
    "same job",
    work=_work,
)
def ccl(
    src: Array,
    *,
    mode: Literal["4c", "8c"] = "8c",
    init_area_thr: U16 = 4,
    step: PositiveU16 = 2,
    label_status: bool = False,
) -> tuple[Array, Array, Array, Array]:
    """Label up to 254 regions, and list each as area, left, right, top, bottom. Of more, the smallest are dropped."""
    from scipy import ndimage

    found, count = ndimage.label(src, np.ones((3, 3), bool) if mode == "8c" else None)
    areas = np.bincount(found.ravel())[1:]
    area_thr = 0
    if count > _MAX_REGIONS:
        largest_to_drop = int(np.sort(areas)[-_MAX_REGIONS - 1])
        steps = max(0, (largest_to_drop - init_area_thr) // step + 1)
        area_thr = min(init_area_thr + steps * step, 0xFFFF)
    kept = areas >= area_thr
    labels = np.append(0, kept.cumsum() * kept).astype(np.uint8)[found]
    regions = [
        (area, columns.start, columns.stop - 1, rows.start, rows.stop - 1)
        for area, (rows, columns) in zip(areas[kept], ndimage.find_objects(labels), strict=True)
    ]
    # The SDK's manual does not say when labelling fails. Assumed: when the engine runs out of labels.
    status = np.array(-1 if count > _MAX_REGIONS else 0, np.int8)
    return labels, np.array(regions, np.uint32).reshape(-1, 5), np.array(area_thr, np.uint16), status
