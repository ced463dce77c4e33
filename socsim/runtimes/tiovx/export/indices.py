"""The parameter index of each built-in kernel's outputs, as in TI's kernel signatures."""

from __future__ import annotations

from socsim.kernels.vpac.ports import viss_ports
from socsim.runtimes.tiovx.plan.model import NodePlan

# The index of the first output. Scalars and configuration objects count too. Further outputs follow the first.
_FIRST_OUTPUT = {
    1: (
        "accumulate", "box_3x3", "color_convert", "convertdepth", "dilate_3x3", "equalize_histogram", "erode_3x3",
        "gaussian_3x3", "gaussian_pyramid", "halfscale_gaussian", "histogram", "integral_image", "laplacian_pyramid",
        "mean_stddev", "median_3x3", "minmaxloc", "not", "scale_image", "sobel_3x3",
        "capture", "sde.histogram_visualize", "vpac.mosaic", "vpac.msc", "vpac.pyramid",
    ),
    2: (
        "absdiff", "accumulate_square", "accumulate_weighted", "and", "channel_extract", "custom_convolution",
        "laplacian_reconstruct", "magnitude", "or", "phase", "table_lookup", "threshold", "xor",
        "dof.visualize", "nn.annotate", "nn.preprocess", "sde.visualize",
    ),
    3: (
        "add", "fast_corners", "non_linear_filter", "remap", "subtract", "warp_affine", "warp_perspective",
        "dmpac.sde", "nn.draw", "vpac.nf",
    ),
    4: ("canny_edge_detector", "channel_combine", "optical_flow_pyr_lk", "vpac.aewb"),
    5: ("multiply",),
    6: ("harris_corners",),
    7: ("vpac.ldc",),
    8: ("dmpac.dof",),
}  # fmt: skip
_BY_KERNEL = {kernel: index for index, kernels in _FIRST_OUTPUT.items() for kernel in kernels}
_VISS_OUTPUT0 = 4
_TIDL_FIRST_TENSOR = 6  # the input tensors come first


def output_index(node: NodePlan, position: int) -> int | None:
    """Return the parameter index of one of a node's outputs, or None for a user's own kernel."""
    if not (node.kernel and node.call):
        return None
    name = node.kernel.name
    if name == "vpac.viss":
        port = viss_ports(node.call.outputs)[position]
        return None if port is None else _VISS_OUTPUT0 + port
    if name in ("nn.infer", "nn.blobs"):  # the second stands in for a network
        return _TIDL_FIRST_TENSOR + len(node.inputs) + position
    if name == "capture":  # all its cameras are one object array
        position = 0
    return _BY_KERNEL[name] + position if name in _BY_KERNEL else None
