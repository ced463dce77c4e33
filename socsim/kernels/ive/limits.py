"""The widest range of picture sizes that each operator takes on any SoC, from the checks in the SDKs' drivers.

A SoC file narrows them in its `rules`.
"""

from typing import NamedTuple


class Sizes(NamedTuple):
    """Each is (width, height)."""

    smallest: tuple[int, int]
    largest: tuple[int, int]


_GROUPS = {
    Sizes((32, 1), (1920, 1080)): "dma",
    Sizes((4, 4), (1920, 1080)): "resize",
    Sizes((16, 16), (1920, 1080)): "16bit_to_8bit",
    Sizes((32, 16), (1920, 1080)): "integ",
    Sizes((32, 32), (1920, 1080)): "ncc",
    Sizes((64, 64), (1920, 1080)): "csc thresh thresh_s16 thresh_u16 and or xor add sub hist map "
    "equalize_hist sad md_background",
    Sizes((8, 8), (1920, 1024)): "sobel",
    Sizes((64, 64), (1920, 1024)): "filter filter_and_csc mag_and_ang dilate erode ord_stat_filter "
    "canny_hys_edge canny_edge lbp norm_grad pyramid",
    Sizes((16, 16), (1280, 720)): "ccl st_candi_corner",
    Sizes((64, 64), (1280, 720)): "gmm gmm2 st_corner lk_optical_flow_pyr grad_fg match_bg_model "
    "update_bg_model",
    Sizes((64, 64), (720, 576)): "lk_optical_flow",
    Sizes((16, 16), (80, 1280)): "cnn_predict",
}

PICTURE_SIZES = {f"ive.{name}": sizes for sizes, names in _GROUPS.items() for name in names.split()}
