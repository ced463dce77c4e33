"""The `deepstream` section of a SoC file. Costs are not here: they are in each engine's price list."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from socsim.data.documents import Document, Tree
from socsim.data.units import Bytes, Count, TimeNs
from socsim.data.validation import KeyPath
from socsim.hardware.origins import Origin
from socsim.hardware.soc import RuntimeSection
from socsim.runtimes.gstreamer.elements.nvidia.migration import (
    PRICED_CUDA_CORES,
    with_network_figures,
    with_newer_figures,
    with_prices,
)


class DeepStream(RuntimeSection):
    """The engines are known by name: CPU, GPU, VIC, NVDEC, COPY, and any of NVENC, DLA0 and DLA1."""

    KEY = "deepstream"

    release: Annotated[float, Field(ge=4, lt=10)] = 6.3  # of DeepStream, for workloads that name none
    memory_bytes: Bytes = Field(alias="memory")
    cuda_cores: Count = PRICED_CUDA_CORES
    device: str = ""  # as trtexec names its GPU
    # What a process takes before it has any buffer or network: CUDA, TensorRT and GStreamer, and Triton on top.
    process_bytes: Bytes = Field(0, alias="process_memory")
    triton_bytes: Bytes = Field(0, alias="triton_memory")
    slice_ns: Annotated[TimeNs, Field(ge=1000)] = Field(alias="slice")  # a network's turn on a shared GPU
    input_share: Annotated[float, Field(ge=0, le=1)]  # of a network's time, until it has consumed its input

    @staticmethod
    def upgraded(document: Document, origins: dict[KeyPath, Origin]) -> Tree:
        document = replace(document, tree=with_newer_figures(document, origins, DeepStream.KEY))
        document = replace(document, tree=with_prices(document, origins, DeepStream.KEY))
        return with_network_figures(document, origins, DeepStream.KEY)
