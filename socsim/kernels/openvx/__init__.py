"""The vision kernels of OpenVX 1.3, with one module for each family. Importing a module declares its kernels."""

from socsim.kernels.openvx import (  # noqa: F401
    accumulation,
    arithmetic,
    bitwise,
    channels,
    color,
    corners,
    filters,
    gradients,
    levels,
    patterns,
    pyramids,
    ranks,
    scaling,
    statistics,
    tracking,
    warps,
)
