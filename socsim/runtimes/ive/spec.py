"""The workload file format for a program that calls HiSilicon's IVE."""

from __future__ import annotations

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from socsim.data import limits
from socsim.data.documents import Section, Tree
from socsim.data.units import Bytes, Count, PeriodNs, Size
from socsim.data.validation import KeyPath
from socsim.errors import InputError, suggest
from socsim.workload.nodes import BaseNode, split_slot
from socsim.workload.objects import Names, ObjectSpec
from socsim.workload.spec import BaseSpec

MAX_CHANNELS = 256
MAX_SLOTS = 64  # of a delay, and of a camera's buffers
CAMERA_BUFFERS = 2

Slots = Annotated[Count, Field(le=MAX_SLOTS)]
Streams = Annotated[int, Field(ge=0, le=MAX_CHANNELS)]


class BufferSpec(ObjectSpec):
    cached: bool = False  # the CPU reaches it through its cache
    # In pixels. By default the width, rounded up to a multiple of 16.
    stride_px: Annotated[Count, Field(le=4 * limits.MAX_PICTURE_SIDE)] | None = Field(None, alias="stride")
    offset_bytes: Bytes = Field(0, alias="offset")  # of its first pixel, from an aligned address


class DataSpec(BufferSpec):
    # Its slots, so that `luma@-1` is the frame before; by default as many as are used.
    delay: Slots | None = None
    # Of a camera, 2 by default. With 1, a frame that comes while the thread is busy is lost.
    buffers: Slots | None = None
    # A camera's object. All slots start with its first picture, or its luma, in place of zeros.
    starts_as: str | None = None


class NodeSpec(BaseNode):
    flush: Names = ()  # the node is a cache flush of these objects
    query: bool | None = None  # by default, the workload's `query` decides
    instant: bool | None = None  # by default, true if the task is queried


class Video(Section):
    """The video input and encoders that run beside the analytics."""

    size: Size
    period_ns: PeriodNs = Field(alias="period")
    inputs: Streams = 1
    encoders: Streams = 1


class Spec(BaseSpec):
    """Each channel is a thread that runs the nodes in order, once a frame, on data of its own."""

    channels: Annotated[Count, Field(le=MAX_CHANNELS)] = 1
    # `each` queries every task. `last` queries a frame's last task, and the last one before CPU work that
    # needs a task's buffers.
    query: Literal["last", "each"] = "last"
    # The sleep between queries that do not block. Without it, a query blocks.
    poll_ns: PeriodNs | None = Field(None, alias="poll")
    video: Video | None = None  # only its DDR traffic is simulated
    data: dict[str, Annotated[DataSpec, BeforeValidator(lambda given: given or {})]] = Field(
        default_factory=dict
    )
    nodes: dict[str, NodeSpec] = Field(default_factory=dict)

    NAMED: ClassVar[tuple[str, ...]] = ("vars", "nodes")

    def objects(self) -> dict[str, DataSpec]:
        """Return the declared objects, and those that a node writes without a declaration."""
        written = (split_slot(each)[0] for node in self.nodes.values() for each in node.outputs)
        return self.data | {name: DataSpec() for name in written if name not in self.data}

    def camera_objects(self) -> list[str]:
        cameras = (node for node in self.nodes.values() if node.kernel == "capture")
        return [split_slot(each)[0] for node in cameras for each in node.outputs]

    def setting_paths(self, setting: str, tree: Tree) -> list[KeyPath]:
        """The setting `buffers` stands for the camera's buffers."""
        if setting == "buffers":
            if not self.camera_objects():
                raise InputError("only a camera has several buffers", "Add a node with 'kernel: capture'")
            return [("data", name, "buffers") for name in self.camera_objects()]
        paths = super().setting_paths(setting, tree)
        if paths[0][0] == "data" and paths[0][1:] and (name := str(paths[0][1])) not in self.objects():
            raise InputError(f"'data' has no '{name}'", suggest(name, self.objects()))
        return paths
