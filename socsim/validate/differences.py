"""How one frame of an object differs from its reference."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from socsim.data.shapes import Array, Rect, Shape, Value
from socsim.data.values import parts_of
from socsim.validate.checksums import checksum


@dataclass(frozen=True)
class Plane:
    """The expected and simulated values of one plane or level. Only `region` is compared."""

    expected: Array
    simulated: Array
    region: Rect | None

    def errors(self) -> Array:
        """Return the absolute errors. They are zero outside the region, and infinite where only one side is NaN."""
        want, got = (np.atleast_1d(each).astype(np.float64) for each in (self.expected, self.simulated))
        with np.errstate(invalid="ignore"):
            errors = np.nan_to_num(np.abs(want - got), nan=np.inf, posinf=np.inf)
        errors[(want == got) | (np.isnan(want) & np.isnan(got))] = 0
        if not self.region:
            return errors
        left, top, right, bottom = self.region
        inside = np.zeros_like(errors)
        inside[top:bottom, left:right] = errors[top:bottom, left:right]
        return inside

    @property
    def compared_count(self) -> int:
        if not self.region:
            return int(np.size(self.expected))
        return self.expected[self.region.top : self.region.bottom, self.region.left : self.region.right].size


@dataclass(frozen=True)
class Difference:
    worst_error: float | None  # None for a checksum, and for lists of two lengths
    why: str = ""  # empty when the frame passes
    plane: Plane | None = None  # the first plane that fails
    partly: bool = False  # the reference has only the first plane, or no alpha


def by_checksum(expected: int, value: Value, shape: Shape) -> Difference:
    """Compare checksums. A board's test may sum the whole picture or its valid region, so either passes."""
    whole, valid = checksum(value, shape), checksum(value, shape, shape.valid)
    if expected in (whole, valid):
        return Difference(None, partly=isinstance(value, list))
    why = f"the checksum is 0x{whole:08x} and should be 0x{expected:08x}"
    if shape.valid:
        left, top, right, bottom = shape.valid
        why += (
            f". Its border is undefined: sum only x {left} to {right} and y {top} to {bottom} on the board, "
            f"which gives 0x{valid:08x} here"
        )
    return Difference(None, why)


def by_values(expected: Value, value: Value, shape: Shape, tolerance: float, share: float) -> Difference:
    """Compare values. It passes if at most `share` of each plane's valid values are off by over `tolerance`."""
    wanted, parts = parts_of(expected), [np.asarray(part) for part in parts_of(value)]
    partly = len(wanted) < len(parts)
    if shape.kind == "opaque":
        wanted, parts = ([np.frombuffer(each[0].tobytes(), np.uint8)] for each in (wanted, parts))
    elif shape.kind == "image" and wanted[0].shape != parts[0].shape:
        packed_luma = parts[0][..., int(shape.format == "UYVY")]
        parts, partly = [parts[0][..., :3] if shape.format == "RGBX" else packed_luma], True
    worst, why, failed = 0.0, "", None
    for index, (want, got) in enumerate(zip(wanted, parts, strict=False)):
        if want.shape != got.shape and not want.size == got.size == 1:
            return Difference(None, f"it has the shape {got.shape} and should have {want.shape}")
        plane = Plane(want, got, _valid_in(got, shape))
        if shape.valid and not plane.compared_count:
            continue
        errors = plane.errors()
        worst = max(worst, float(errors[np.isfinite(errors)].max(initial=0)))
        if not failed and np.count_nonzero(off := errors > tolerance) > share * plane.compared_count:
            why, failed = _described(plane, off, tolerance, shape), plane
            if len(parts) > 1:
                why = f"{'level' if shape.kind == 'pyramid' else 'plane'} {index}: {why}"
    if shape.valid and not Plane(wanted[0], parts[0], shape.valid).compared_count:
        return Difference(None, "it has no valid pixel to compare")
    return Difference(worst, why, failed, partly)


def _valid_in(part: Array, shape: Shape) -> Rect | None:
    """Scale the valid region to a smaller plane or level. A pixel is valid only if all that it covers is."""
    if not shape.valid:
        return None
    (left, top, right, bottom), (height, width) = shape.valid, part.shape[:2]
    return Rect(
        -(-left * width // shape.width),
        -(-top * height // shape.height),
        right * width // shape.width,
        bottom * height // shape.height,
    )


def _described(plane: Plane, off: Array, tolerance: float, shape: Shape) -> str:
    first = tuple(map(int, np.unravel_index(off.argmax(), off.shape)))
    where = f"x {first[1]}, y {first[0]}" if shape.kind in ("image", "pyramid") else str(list(first))
    want, got = (float(np.atleast_1d(each)[first]) for each in (plane.expected, plane.simulated))
    by_how_much = f" by more than {tolerance:g}" if tolerance else ""
    return (
        f"{np.count_nonzero(off):,} of {plane.compared_count:,} values are off{by_how_much}; "
        f"the first, at {where}, is {got:.10g} and should be {want:.10g}"
    )
