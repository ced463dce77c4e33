"""A background of Gaussian mixtures in which a component has a frequency and a lifetime, not a weight."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.ive import mixture
from socsim.kernels.ive.declare import (
    PACKED_COLOUR,
    U8,
    U16,
    PositiveU16,
    check_input,
    check_order,
    not_equal,
    operator,
    sized_as,
)
from socsim.kernels.ive.fixed import round_shift, saturate


def _shapes(call: Call) -> list[Shape]:
    src, params = call.inputs[0], call.params
    check_order(call, "min_var", "max_var")
    model = Shape.tensor((src.height, src.width, params["model_num"], 3 + mixture.channels(src)), "U16")
    check_input(call, 1, "model", model)
    if ("pix" in (params["sns_factor_mode"], params["life_update_factor_mode"])) != (len(call.inputs) > 2):
        raise VerifyError(
            "a factor mode of 'pix' and the input 'factor' need each other", "Give both or neither"
        )
    return [sized_as(call), sized_as(call, src.format or "U8"), sized_as(call), model]


@operator(
    "ive.gmm2",
    [
        image("src", "U8", *PACKED_COLOUR),
        tensor("model", "U16", optional=True),
        image("factor", "U16", optional=True),
    ],
    [image("fg"), image("bg"), image("match_model_info"), tensor("model")],
    _shapes,
    "same job",
    rules={"variances": not_equal("min_var", "max_var")},
    work=lambda call: mixture.work(call, call.outputs[3], list(call.outputs)),
)
def gmm2(
    src: Array,
    model: Array | None = None,
    factor: Array | None = None,
    *,
    call: Call,
    sns_factor_mode: Literal["glb", "pix"] = "glb",
    life_update_factor_mode: Literal["glb", "pix"] = "glb",
    glb_life_update_factor: U16 = 4,
    life_thr: U16 = 5000,
    freq_init_val: PositiveU16 = 20000,
    freq_redu_factor: U16 = 0xFF00,
    freq_add_factor: U16 = 0xEF,
    freq_thr: U16 = 12000,
    var_rate: U16 = 1,
    max_var: U16 = (16 * 16) << 7,
    min_var: U16 = (8 * 8) << 7,
    glb_sns_factor: U8 = 8,
    model_num: Annotated[int, Field(ge=1, le=5)] = 3,
) -> tuple[Array, Array, Array, Array]:
    """Split foreground (255) from background with 1 to 5 Gaussians per pixel, and update the model."""
    dims = call.outputs[3].array_dims()[0]
    stored = np.zeros(dims, np.uint16) if model is None else model
    fields = stored.reshape(-1, *dims[2:]).transpose(1, 2, 0).astype(np.int64, order="C")
    mean, var, freq, life = fields[:, :-3], fields[:, -3], fields[:, -2], fields[:, -1]
    factors = np.int64(0) if factor is None else factor.ravel().astype(np.int64)
    sensitivity = factors & 0xFF if sns_factor_mode == "pix" else glb_sns_factor
    ageing = factors >> 8 if life_update_factor_mode == "pix" else glb_life_update_factor

    pixels, fresh = mixture.as_means(src), freq.max(axis=0) == 0
    distance = mixture.distances(pixels, mean) >> 9  # to Q7
    hit = mixture.first((freq > 0) & (distance < sensitivity * var))
    life += hit * ageing
    foreground: Array = ~(hit & (life >= life_thr)).any(axis=0) & ~fresh

    freq[:] = np.minimum((freq * freq_redu_factor >> 16) + hit * freq_add_factor, 0xFFFF)
    rate = hit * (freq_add_factor << 16) // np.maximum(freq, 1)  # this frame's share of the evidence
    mean += round_shift(rate[:, None] * (pixels - mean), 16)
    var += round_shift(np.minimum(rate * var_rate, 1 << 16) * (distance - var), 16)
    np.clip(var, min_var, max_var, out=var)
    freq[(freq < freq_thr) & ~hit] = 0
    missed = ~hit.any(axis=0)
    mean[-1][:, missed], var[-1, missed], freq[-1, missed] = pixels[:, missed], max_var, freq_init_val
    life[-1, missed] = life_thr * fresh[missed]  # the first picture is taken as background

    # Sort the background first. A new component then replaces another new one, and never the background.
    (fields,) = mixture.ranked(freq + ((freq > 0) & (life >= life_thr)) * 0x10000, fields)
    return (
        foreground.reshape(dims[:2]) * np.uint8(255),
        mixture.as_picture(fields[0, :-3], src),
        (fields[:, -2].argmax(axis=0) << 1 | ~missed).astype(np.uint8).reshape(dims[:2]),
        saturate(fields, np.uint16).transpose(2, 0, 1).reshape(dims),
    )
