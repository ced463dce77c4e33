"""Extract a channel from a colour picture, and combine channels into one."""

from __future__ import annotations

from typing import Literal

from socsim.data.channels import channels, combined
from socsim.data.formats import FORMATS
from socsim.data.shapes import Array, Shape, Value, check_size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image
from socsim.kernels.openvx.rules import format_work, input_work, out_format, overlap, resized
from socsim.kernels.registry import kernel

ColorFormat = Literal["RGB", "RGBX", "NV12", "NV21", "UYVY", "YUYV", "IYUV", "YUV4"]

CHANNELS = {"RGB": "rgb", "RGBX": "rgba"} | dict.fromkeys(
    ("NV12", "NV21", "UYVY", "YUYV", "IYUV", "YUV4"), "yuv"
)


def _channel_shape(picture: Shape, index: int) -> Shape:
    across, down = FORMATS[picture.format or ""].multiple if index else (1, 1)
    return resized(picture, picture.width // across, picture.height // down).with_format("U8")


def _channel_index(call: Call) -> int:
    format, channel = call.inputs[0].format or "", call.params["channel"]
    names = CHANNELS[format]
    index = names.find(channel) if isinstance(channel, str) else channel
    if not 0 <= index < len(names):
        raise VerifyError(f"{format} has no channel '{channel}'", f"Choose from {', '.join(names)}")
    return index


@kernel(
    "channel_extract",
    inputs=[image("input", *CHANNELS)],
    outputs=[image("output", "U8")],
    shapes=lambda call: _channel_shape(call.inputs[0], _channel_index(call)),
    fidelity="bit-exact",
    work=format_work,
)
def channel_extract(
    picture: Value, *, channel: Literal["r", "g", "b", "a", "y", "u", "v", 0, 1, 2, 3], call: Call
) -> Array:
    """Copy out one channel. Subsampled chroma keeps its own size."""
    return channels(picture, call.inputs[0].format)[_channel_index(call)].copy()


def _combined_shape(call: Call) -> Shape:
    first, format = call.inputs[0], out_format(call)
    if format not in CHANNELS:
        raise VerifyError(f"channels cannot be combined into {format}", f"Choose from {', '.join(CHANNELS)}")
    picture, names = first.with_format(format), CHANNELS[format]
    check_size(picture)
    if len(call.inputs) != len(names):
        cause = f"{format} has {len(names)} channels, not {len(call.inputs)}"
        raise VerifyError(cause, f"Give {', '.join(names)}")
    for index, given in enumerate(call.inputs):
        if given.dims != (wanted := _channel_shape(picture, index)).dims:
            raise VerifyError(
                f"channel '{names[index]}' is {given}", f"For a {picture} it must be a {wanted}"
            )
    return overlap([resized(each, first.width, first.height) for each in call.inputs]).with_format(format)


@kernel(
    "channel_combine",
    inputs=[*(image(f"plane{index}", "U8") for index in range(3)), image("plane3", "U8", optional=True)],
    outputs=[image("output", *CHANNELS)],
    shapes=_combined_shape,
    fidelity="bit-exact",
    work=input_work(lambda call: f"{call.outputs[0].format}"),
)
def channel_combine(*planes: Array, out_format: ColorFormat | None = None, call: Call) -> Value:
    """Make a colour picture from its channels, given as R, G, B, A or as Y, U, V."""
    return combined(planes, call.outputs[0])
