"""The `network` section of an engine: how it runs the layers of a neural network."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from socsim.data.documents import Section
from socsim.data.units import Bytes, Count

Precision = Literal["int8", "int16", "fp16", "fp32"]
ELEMENT_BYTES: dict[Precision, int] = {"int8": 1, "int16": 2, "fp16": 2, "fp32": 4}
Cycles = Annotated[float, Field(ge=0, le=1e9)]
Share = Annotated[float, Field(ge=1e-3, le=1)]
Small = Annotated[Count, Field(le=65536)]


class Tile(Section):
    """The block of a matrix product that a unit computes at once. A smaller block takes the same time."""

    channels: Small = 1
    positions: Small = 1
    depth_bytes: Small = 1


class ErrorRange(Section):
    """A measured time lies between these multiples of the prediction, nine times in ten."""

    low: Share = 0.5
    high: Annotated[float, Field(ge=1, le=100)] = 2


class NetworkUnit(Section):
    """How an engine runs layers. A vector is `lanes` bytes."""

    units: Small = 1  # how many share a layer's work, such as a GPU's streaming multiprocessors
    lanes: Small = 1  # the bytes in a vector
    # The peak of one unit, by precision.
    macs_per_cycle: Annotated[dict[Precision, Annotated[float, Field(ge=1e-6, le=1e12)]], Field(min_length=1)]
    tile: Tile = Field(default_factory=Tile)
    efficiency: dict[Precision, Share] = Field(default_factory=dict)  # of the peak, on full tiles
    # How much faster Winograd's algorithm makes 3x3 filters with a stride of 1, where it is used.
    winograd_gain: dict[Precision, Annotated[float, Field(ge=1, le=4)]] = Field(default_factory=dict)

    layer_cycles: Cycles = 0  # to start a layer
    group_cycles: Cycles = 0  # to start each group of a grouped convolution
    depthwise_cycles: Cycles = 0  # for each vector of the output and each tap of the filter
    pool_cycles: Cycles = 0  # as `depthwise_cycles`, for pooling
    vector_cycles: Cycles = 0  # for each vector that any other layer reads or writes
    move_cycles: Cycles = 0  # extra, for each vector that a transpose or a gather writes
    curve_cycles: Cycles = 0  # for each `lanes` elements of an activation like SiLU, or of a softmax
    detect_cycles: Cycles = 0  # for each score or coordinate that a detection layer examines
    ddr_cycles: Cycles = 0  # for each vector to or from DDR, where the engine's port is the limit
    ddr_share: Share = 0.75  # of DDR's peak rate, where that is the limit
    on_chip_bytes: Bytes = Field(2**21, alias="on_chip")  # the size of its own memory
    on_chip_share: Share = 1  # the part of `on_chip` that can hold tensors between layers
    # The share of the tensors that do not fit on chip which reaches DDR. Working in stripes keeps the rest on
    # chip. This and the next two change only the traffic: the fitted speeds already include its time.
    spill_share: Share = 1
    layer_read_bytes: Bytes = Field(0, alias="layer_read")  # a layer's code, descriptors and padded weights
    layer_write_bytes: Bytes = Field(0, alias="layer_write")  # what each layer writes for its own use

    fuses: tuple[Literal["add", "curve", "concat", "slice"], ...] = ()  # done inside a neighbouring layer
    operators: tuple[str, ...] = ()  # the supported operators, by ONNX name; empty for all
    fallback: str | None = None  # the engine that runs unsupported operators
    host: str | None = None  # the engine that calls it
    call_cycles: Cycles = 0  # the host's cycles for each call
    call_element_cycles: Cycles = 0  # the host's cycles for each element that goes in or out

    error: ErrorRange = Field(default_factory=ErrorRange)
    published: str = ""  # SOC.ENGINE, whose published times apply to this engine


def plain_figures(macs_per_cycle: dict[Precision, float], layer_cycles: float) -> dict[str, Any]:
    """Convert the figures of an older SoC file, in which every multiply-accumulate costs the same."""
    precision, speed = next(iter(macs_per_cycle.items()))
    return {
        "macs_per_cycle": macs_per_cycle,
        "layer_cycles": layer_cycles,
        "depthwise_cycles": 1 / (speed * ELEMENT_BYTES[precision]),
        "fuses": ("add", "curve", "concat", "slice"),
    }
