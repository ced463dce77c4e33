"""How a buffer lies in memory, and the SDK's rules for strides and addresses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from socsim.data.shapes import Shape
from socsim.errors import VerifyError
from socsim.runtimes.ive.spec import BufferSpec

_STRIDE_STEP_PX = 16
_ALIGNMENT_BYTES = 16
# The operators that need less alignment: that of their inputs, and that of their outputs.
_ALIGNMENTS_BYTES = {
    f"ive.{name}": alignments
    for alignments, names in {
        (1, 1): "dma thresh and or xor add md_background sub sad resize",
        (2, 1): "thresh_s16 thresh_u16 16bit_to_8bit",
        (1, 16): "ncc",
    }.items()
    for name in names.split()
}
# The working memory that a caller provides: bytes per input pixel, plus a fixed number of bytes.
_SCRATCH_BYTES = {
    "ive.canny_hys_edge": (3, 0),
    "ive.st_candi_corner": (4, 16),
    "ive.equalize_hist": (0, 1280),
}


@dataclass(frozen=True)
class Layout:
    name: str
    shape: Shape
    stride_px: int  # 0 unless it is a picture
    offset_bytes: int
    cached: bool

    @staticmethod
    def of(name: str, shape: Shape, spec: BufferSpec) -> Layout:
        stride_px = 0
        if shape.kind in ("image", "pyramid"):
            stride_px = spec.stride_px or _rounded_up(shape.width)
        elif spec.stride_px:
            raise VerifyError(f"'{name}' is {shape}, and only a picture has a stride", "Remove it")
        if stride_px and stride_px < shape.width:
            raise VerifyError(
                f"HI_ERR_IVE_ILLEGAL_PARAM: the stride of '{name}' is {stride_px}, less than its width",
                f"Use {_rounded_up(shape.width)} or more",
            )
        return Layout(name, shape, stride_px, spec.offset_bytes, spec.cached)

    @property
    def size_bytes(self) -> int:
        size_bytes = self.shape.size_bytes
        return size_bytes * self.stride_px // self.shape.width if self.stride_px else size_bytes


def check_layouts(operator: str, inputs: Sequence[Layout], outputs: Sequence[Layout]) -> None:
    """Refuse buffers that the engine cannot take."""
    alignments_bytes = _ALIGNMENTS_BYTES.get(operator, (_ALIGNMENT_BYTES, _ALIGNMENT_BYTES))
    for side, alignment_bytes in zip((inputs, outputs), alignments_bytes, strict=True):
        for each in side:
            if each.stride_px % _STRIDE_STEP_PX:
                raise VerifyError(
                    f"HI_ERR_IVE_ILLEGAL_PARAM: the stride of '{each.name}' is {each.stride_px}",
                    f"Use a multiple of {_STRIDE_STEP_PX}, such as {_rounded_up(each.stride_px)}",
                )
            if each.offset_bytes % alignment_bytes:
                raise VerifyError(
                    f"HI_ERR_IVE_ILLEGAL_PARAM: '{each.name}' starts at offset {each.offset_bytes}",
                    f"'{operator}' needs an address that is a multiple of {alignment_bytes}",
                )
    pictures = [each for each in outputs if each.stride_px and operator != "ive.resize"]
    for each in pictures[1:]:
        if each.stride_px != pictures[0].stride_px:
            raise VerifyError(
                f"HI_ERR_IVE_ILLEGAL_PARAM: the outputs '{pictures[0].name}' and '{each.name}' have the strides "
                f"{pictures[0].stride_px} and {each.stride_px}",
                "Give them one stride",
            )


def scratch_bytes(operator: str, inputs: Sequence[Layout]) -> int:
    if operator not in _SCRATCH_BYTES:
        return 0
    per_pixel, more = _SCRATCH_BYTES[operator]
    return per_pixel * inputs[0].stride_px * inputs[0].shape.height + more


def _rounded_up(width_px: int) -> int:
    return -(-width_px // _STRIDE_STEP_PX) * _STRIDE_STEP_PX
