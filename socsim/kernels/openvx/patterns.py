"""Kernels that describe or search for a pattern: local binary patterns and template matching."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image
from socsim.kernels.openvx.rules import region, shrunk, with_region
from socsim.kernels.openvx.windows import by_strips, fold, padded
from socsim.kernels.registry import kernel

_CLOCKWISE = ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0))  # (x, y), bit 0 first
_NOT_UNIFORM = 9
_MAX_TEMPLATE_PIXELS = 65535


def _lbp_shape(call: Call) -> Shape:
    if call.params["type"] == "mlbp" and call.params["kernel_size"] != 5:
        raise VerifyError("'mlbp' is defined on a 5x5 window only", "Set kernel_size to 5")
    return shrunk(call.inputs[0], call.params["kernel_size"] // 2)


@kernel(
    "lbp",
    inputs=[image("input", "U8")],
    outputs=[image("output", "U8")],
    shapes=_lbp_shape,
    fidelity="bit-exact",
)
def lbp(
    source: Array, *, type: Literal["lbp", "mlbp", "ulbp"] = "lbp", kernel_size: Literal[3, 5] = 3
) -> Array:
    """Local binary patterns: a bit for each of eight neighbours that is at least as bright as the centre.

    `mlbp` compares them with their mean. `ulbp` gives 9 for a pattern with more than two transitions.
    """
    radius, width = kernel_size // 2, source.shape[1]

    def codes(part: Array) -> Array:
        def neighbour(x: int, y: int) -> Array:
            step = 1 if x and y and type != "mlbp" else radius  # mlbp samples a square, the others a diamond
            left, top = radius + x * step, radius + y * step
            return part[top : top + len(part) - 2 * radius, left : left + width]

        ring, threshold = [neighbour(x, y) for x, y in _CLOCKWISE], neighbour(0, 0)
        if type == "mlbp":
            threshold = (fold(np.add, [pixels.astype(np.uint16) for pixels in ring]) + 1) // 8 + 1
        code = np.zeros(threshold.shape, np.uint8)
        for bit, pixels in enumerate(ring):
            code |= (pixels >= threshold).view(np.uint8) * (1 << bit)
        if type == "ulbp":
            return np.where(np.bitwise_count(code ^ (code << 1 | code >> 7)) <= 2, code, _NOT_UNIFORM)
        return code

    return by_strips(codes, np.uint8, padded(source, radius), extra_rows=2 * radius)


def _match_shape(call: Call) -> Shape:
    source, template = call.inputs
    across, down = template.width - 1, template.height - 1
    if across >= source.width or down >= source.height or template.pixels > _MAX_TEMPLATE_PIXELS:
        raise VerifyError(
            f"the template, a {template}, is too large for a {source}",
            f"It comes second, must fit the picture, and may have {_MAX_TEMPLATE_PIXELS} pixels",
        )
    left, top, right, bottom = region(source)
    scores = Shape.image(source.width - across, source.height - down, "S16")
    return with_region(scores, left, top, right - across, bottom - down)


@kernel(
    "match_template",
    inputs=[image("input", "U8"), image("template", "U8")],
    outputs=[image("scores", "S16")],
    shapes=_match_shape,
    fidelity="within tolerance",
)
def match_template(
    source: Array,
    template: Array,
    *,
    method: Literal["hamming", "l1", "l2", "ccorr", "l2_norm", "ccorr_norm"],
) -> Array:
    """Score a template at every position where it fits the picture.

    The first four methods give a mean over the template, which wraps past 32767 as in the Khronos sample.
    `ccorr_norm` is scaled by 2**15. Both norms saturate, and `l2_norm` follows the specification where the
    sample's sums overflow.
    """
    if method in ("hamming", "l1"):
        return by_strips(
            lambda part: _differences(part, template, method) // template.size,
            np.int16,
            source,
            extra_rows=len(template) - 1,
        )
    pixels, pattern = source.astype(np.float64), template.astype(np.float64)
    products = _correlation(pixels, pattern)
    if method == "ccorr":
        return (products.astype(np.int64) // template.size).astype(np.int16)
    energy, own_energy = _window_sums(pixels * pixels, template.shape), np.square(pattern).sum()
    if method == "ccorr_norm":
        return np.minimum(products * 2**15 / np.sqrt(np.maximum(energy * own_energy, 1)), 32767).astype(
            np.int16
        )
    distance = energy - 2 * products + own_energy
    if method == "l2":
        return (distance.astype(np.int64) // template.size).astype(np.int16)
    norm = np.sqrt(np.maximum(_correlation(pixels * pixels, pattern * pattern), 1))
    return np.minimum(distance / norm, 32767).astype(np.int16)


def _differences(part: Array, template: Array, method: str) -> Array:
    height, width = np.subtract(part.shape, template.shape) + 1
    total = np.zeros((height, width), np.uint32)
    for top, row in enumerate(template[:, :, None]):
        under = sliding_window_view(part[top : top + height], width, axis=1)
        differences = under ^ row if method == "hamming" else np.maximum(under, row) - np.minimum(under, row)
        total += differences.sum(axis=1, dtype=np.uint32)
    return total


def _correlation(pixels: Array, pattern: Array) -> Array:
    """Cross-correlate by FFT. The sums are integers, so rounding removes the FFT's error."""
    from scipy import fft

    size = [fft.next_fast_len(side, real=True) for side in pixels.shape]
    spectrum = fft.rfft2(pixels, size) * fft.rfft2(pattern, size).conj()
    height, width = np.subtract(pixels.shape, pattern.shape) + 1
    return np.rint(fft.irfft2(spectrum, size)[:height, :width])


def _window_sums(values: Array, window: tuple[int, ...]) -> Array:
    """Sum every window with an integral image."""
    (height, width), sums = window, np.pad(values, (1, 0)).cumsum(axis=1).cumsum(axis=0)
    return sums[height:, width:] - sums[:-height, width:] - sums[height:, :-width] + sums[:-height, :-width]
