"""The plan of one nvinfer instance."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from socsim.data.shapes import Array
from socsim.plan.networks import NetworkPrice
from socsim.runtimes.gstreamer.elements.nvidia.batch_time import BatchTime
from socsim.runtimes.gstreamer.elements.nvidia.properties import CLASSIFIER, Primary, Secondary

CONVERSION_BUFFERS = 3


@dataclass(frozen=True)
class TimedNetwork:
    batch_time: BatchTime
    size: tuple[int, int]
    precision: str
    origin: str  # measured, documented, fitted or assumed
    basis: str  # where the time comes from, in words
    price: NetworkPrice | None = None  # of a full batch, if the time is predicted
    memory_bytes: int = 0  # of TensorRT's engine and its workspace


@dataclass(frozen=True)
class Classifier:
    """The user's network, for the frames that have pixels."""

    run: Callable[[Array], list[Array]]  # from N x C x H x W to the probabilities of each output layer
    labels: list[list[str]]  # for each output layer
    mean: Array | None


class GieTasks(NamedTuple):
    walk: int
    scale: int
    normalise: int
    infer: int
    copy: int
    parse: int


@dataclass(frozen=True)
class GiePlan:
    """One nvinfer instance."""

    name: str
    spec: Primary | Secondary
    unique_id: int
    batch_size: int
    asynchronous: bool
    engine: str
    network: TimedNetwork
    tasks: GieTasks
    frame_size: tuple[int, int]
    parent: str | None = None  # the secondary whose boxes it works on
    classifier: Classifier | None = None

    @property
    def classifies(self) -> bool:
        return self.spec.network_type == CLASSIFIER

    @property
    def pixels(self) -> int:
        return self.network.size[0] * self.network.size[1]

    @property
    def channels(self) -> int:
        return 1 if self.spec.model_color_format == 2 else 3

    @property
    def conversion_bytes(self) -> int:
        """The bytes of one scaled image. Jetson's scalers write colour with four bytes per pixel."""
        return self.pixels * (1 if self.channels == 1 else 4)

    @property
    def tensor_bytes(self) -> int:
        return self.pixels * self.channels * 4

    @property
    def output_bytes(self) -> int:
        """The bytes of one image's output. By default: 1000 classes, or one float for each pixel."""
        given = self.spec.network.output_bytes
        return given if given is not None else 4 * (1000 if self.classifies else self.pixels)

    @property
    def buffer_bytes(self) -> int:
        """The bytes of its pools and its input tensor."""
        each = (
            CONVERSION_BUFFERS * self.conversion_bytes
            + self.tensor_bytes
            + self.output_sets * self.output_bytes
        )
        return self.batch_size * each

    @property
    def output_sets(self) -> int:
        return 6 if self.spec.output_tensor_meta or self.spec.network_type == 2 else 2


def frame_bytes(size: tuple[int, int]) -> int:
    """Return the bytes of one NV12 frame."""
    return size[0] * size[1] * 3 // 2
