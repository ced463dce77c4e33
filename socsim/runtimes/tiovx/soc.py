"""The `tiovx` section of a SoC file."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from socsim.data.documents import Section
from socsim.data.units import Bytes, Count, TimeNs
from socsim.hardware.soc import RuntimeSection


class TiovxLimits(Section):
    """TIOVX's build-time constants."""

    depth: Count = 15
    buffers: Count = 31
    delay_slots: Count = 8
    delays: Count = 8
    heads: Count = 8
    leaves: Count = 16
    successors: Count = 8
    predecessors: Count = 8
    graph_parameters: Count = 16
    parameter_uses: Count = 9
    target_queue: Count = 96
    events: Count = 256  # events that can wait for the host; any more are lost
    # Of all graphs. A workload that exceeds this limit or a later one is still simulated, with a note. One
    # that exceeds an earlier limit is refused.
    nodes: Count | None = None
    core_nodes: Count | None = None  # nodes and replicas that one core serves
    node_parameters: Count | None = None
    replicas: Count | None = None
    # Pools between one graph's nodes. Its older delay slots are counted separately.
    queues: Count | None = None
    array_items: Count | None = None
    cameras: Count | None = None  # of one capture node
    mosaic_inputs: Count | None = None
    mosaic_windows: Count | None = None
    images: Count | None = None  # these four count every buffer, item and level of all graphs
    raw_images: Count | None = None
    pyramids: Count | None = None
    arrays: Count | None = None


class Startup(Section):
    """The framework's time outside the frames. The defaults are assumed: no vendor publishes these."""

    verify_ns: TimeNs = Field(100_000, alias="verify")  # for each node, on the host
    allocate_ns: TimeNs = Field(50_000, alias="allocate")  # for each buffer, on the host
    create_ns: TimeNs = Field(500_000, alias="create")  # for each node, on its target's core
    control_ns: TimeNs = Field(50_000, alias="control")  # for each command, on that core
    delete_ns: TimeNs = Field(100_000, alias="delete")  # for each node, on that core


class Tiovx(RuntimeSection):
    KEY = "tiovx"

    host: str = "MPU_0"  # the target that handles notifications to the host
    notice_ns: TimeNs = Field(0, alias="notice")  # the time of one notification
    fill_mb_s: Annotated[float, Field(ge=1e-3, le=1e9)] | None = None  # how fast the host writes a buffer
    # The buffers that the capture driver keeps, in addition to the node's own.
    camera_buffers: Annotated[int, Field(ge=0)] = 0
    camera_depth: Count = 1  # verify raises the depth of a graph with a camera to this
    shared_memory_bytes: Bytes | None = Field(None, alias="shared_memory")  # all buffers must fit in it
    fallback: bool = False  # if a target lacks a node's kernel, use the default target
    startup: Startup = Field(default_factory=Startup)
    limits: TiovxLimits = Field(default_factory=TiovxLimits)
