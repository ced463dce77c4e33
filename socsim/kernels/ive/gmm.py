"""A background of Gaussian mixtures, after KaewTraKulPong and Bowden (2001)."""

from __future__ import annotations

from typing import Annotated

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.ive import mixture
from socsim.kernels.ive.declare import (
    PACKED_COLOUR,
    PositiveU16,
    check_input,
    check_order,
    not_equal,
    operator,
    sized_as,
)
from socsim.kernels.ive.fixed import round_shift

Variance = Annotated[int, Field(ge=1, le=0xFFFFFF)]  # Q10, and the model has 3 bytes for it

_ONE = 0xFFFF  # the greatest U0Q16 weight


def _shapes(call: Call) -> list[Shape]:
    src, count = call.inputs[0], call.params["model_num"]
    if count not in (3, 5):
        raise VerifyError(f"model_num is {count}", "It must be 3 or 5")
    check_order(call, "min_var", "max_var")
    model = Shape.tensor((src.height, src.width, count, 5 + 2 * mixture.channels(src)), "U8")
    check_input(call, 1, "model", model)
    return [sized_as(call), sized_as(call, src.format or "U8"), model]


@operator(
    "ive.gmm",
    [image("src", "U8", *PACKED_COLOUR), tensor("model", "U8", optional=True)],
    [image("fg"), image("bg"), tensor("model")],
    _shapes,
    "same job",
    rules={"variances": not_equal("min_var", "max_var")},
    work=lambda call: mixture.work(call, call.outputs[2], list(call.outputs)),
)
def gmm(
    src: Array,
    model: Array | None = None,
    *,
    call: Call,
    noise_var: Variance = 225 << 10,
    max_var: Variance = 2000 << 10,
    min_var: Variance = 200 << 10,
    learn_rate: PositiveU16 = 327,
    bg_ratio: PositiveU16 = 52428,
    var_thr: PositiveU16 = 1600,
    init_weight: PositiveU16 = 3276,
    model_num: int = 3,
) -> tuple[Array, Array, Array]:
    """Split foreground (255) from background with 3 or 5 Gaussians per pixel, and update the model."""
    dims = call.outputs[2].array_dims()[0]
    weight, mean, var = _unpack(np.zeros(dims, np.uint8) if model is None else model)
    pixels = mixture.as_means(src)
    distance = mixture.distances(pixels, mean) >> 6  # to Q10
    hit = mixture.first((weight > 0) & (distance << 8 < var_thr * var))
    # The background is the fewest leading components whose weights add up to more than bg_ratio.
    in_background = weight.cumsum(axis=0) - weight <= bg_ratio
    foreground = ~(hit & in_background).any(axis=0) & (weight[0] > 0)

    rate = hit * learn_rate
    weight += round_shift(rate * (_ONE - weight), 16)
    mean += round_shift(rate[:, None] * (pixels - mean), 16)
    var = np.where(hit, np.clip(var + round_shift(rate * (distance - var), 16), min_var, max_var), var)
    missed = ~hit.any(axis=0)
    weight[-1, missed], mean[-1][:, missed], var[-1, missed] = init_weight, pixels[:, missed], noise_var
    total = weight.sum(axis=0)
    weight = (weight * _ONE + total // 2) // total
    weight, mean, var = mixture.ranked(weight / np.sqrt(np.maximum(var, 1)), weight, mean, var)
    return (
        foreground.reshape(src.shape[:2]) * np.uint8(255),
        mixture.as_picture(mean[0], src),
        _pack(weight, mean, var).reshape(dims),
    )


def _unpack(model: Array) -> tuple[Array, Array, Array]:
    """A component's bytes, little-endian: 2 of weight, 2 for each channel's mean, and 3 of variance."""
    octets = np.ascontiguousarray(model.reshape(-1, *model.shape[2:]).transpose(1, 2, 0))
    words = octets[:, 0:-1:2] | octets[:, 1::2].astype(np.int64) << 8
    return words[:, 0], words[:, 1:-1], words[:, -1] | octets[:, -1].astype(np.int64) << 16


def _pack(weight: Array, mean: Array, var: Array) -> Array:
    words = np.concatenate([weight[:, None], mean, var[:, None], var[:, None] >> 16], axis=1)
    return words.transpose(2, 0, 1).astype("<u2", order="C").view(np.uint8)[..., :-1].copy()
