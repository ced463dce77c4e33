"""The operators of HiSilicon's Intelligent Video Engine. See docs/ive-operators.md."""

from socsim.kernels.ive import (  # noqa: F401  (importing a module declares its kernels)
    arithmetic,
    canny,
    ccl,
    cnn,
    codebook,
    colour,
    corners,
    dma,
    filters,
    flow,
    gmm,
    gmm2,
    grad_fg,
    gradients,
    mlp,
    motion,
    pyramid,
    resize,
    statistics,
    svm,
    thresholds,
)

# The steps that the SDK's library runs on the CPU. They return no handle.
CPU_KERNELS = frozenset({"ive.canny_edge", "ive.st_corner", "ive.cnn_get_result"})
# Kernels that are built from the engine's operators, with those operators. A pass's variant names its operator.
COMPOSITES = {"ive.pyramid": ("ive.dma", "ive.filter"), "ive.md_background": ("ive.add",)}

__all__ = ["COMPOSITES", "CPU_KERNELS"]
