"""The tracker presets of NVIDIA's samples, with the work that each does."""

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal[
    "iou", "nvsort", "klt", "nvdcf_max_perf", "nvdcf", "nvdcf_perf", "nvdcf_accuracy", "nvdeepsort", "masktracker"
]  # fmt: skip


class Preset(NamedTuple):
    sample_ages: tuple[int, int]  # probationAge and maxShadowTrackingAge in DeepStream 6.3's file
    reads_pixels: bool = True  # if True, each frame is scaled to the tracker's size
    follows: bool = True  # it reports its objects on the frames that the detector skips
    # The size of NvDCF's correlation filters (feature map cells times channels), relative to `nvdcf`.
    filters: float = 0
    # Each object goes through a ReID network, with this many frames between runs.
    reid_interval: int | None = None
    segments: bool = False  # each frame goes through a segmentation network
    flow_on_cpu: bool = False


# Feature maps are 12, 18 and 24 cells across at levels 1 to 3. ColorNames has 10 channels, and HOG 18 more.
_PERF = Preset((2, 51), filters=1)
PRESETS: dict[str, Preset] = {
    "iou": Preset((4, 38), reads_pixels=False, follows=False),
    "nvsort": Preset((5, 26), reads_pixels=False, follows=False),
    "klt": Preset((0, 30), flow_on_cpu=True),
    "nvdcf_max_perf": Preset((3, 10), filters=(12 / 18) ** 2),
    "nvdcf": _PERF,
    "nvdcf_perf": _PERF,
    "nvdcf_accuracy": Preset((7, 33), filters=(24 / 18) ** 2 * 2.8, reid_interval=8),
    "nvdeepsort": Preset((5, 43), follows=False, reid_interval=0),
    "masktracker": Preset((2, 51), segments=True),
}
