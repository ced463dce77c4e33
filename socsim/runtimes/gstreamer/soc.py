"""The `gstreamer` section of a SoC file. Costs are not here: they are in each engine's price list."""

from __future__ import annotations

from pydantic import Field

from socsim.data.documents import Section
from socsim.data.units import Size
from socsim.hardware.soc import RuntimeSection


class EdgeAi(Section):
    """What differs from chip to chip in TI's Edge AI SDK."""

    scales_planes_at_once: bool = False  # the scaler can take luma and chroma together
    jpeg_encoder: str = "jpegenc"  # the element that TI's applications choose


class GStreamer(RuntimeSection):
    KEY = "gstreamer"

    cpu: str  # a target whose engine runs the streaming threads, and has the `gst.*` prices
    console: Size | None = None  # of Linux's frame buffer, which a display still reads under a video plane
    edgeai: EdgeAi = Field(default_factory=EdgeAi)
