"""Every element, by its name in a launch line."""

from __future__ import annotations

from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core import table as core
from socsim.runtimes.gstreamer.elements.nvidia import table as nvidia
from socsim.runtimes.gstreamer.elements.nvidia.results.reporting import DeepStreamReport
from socsim.runtimes.gstreamer.elements.ti import table as ti
from socsim.runtimes.gstreamer.vendor_report import VendorReport

FAMILIES: dict[str, tuple[type[Element], ...]] = {
    "GStreamer": core.ELEMENTS,
    "TI": ti.ELEMENTS,
    "NVIDIA": nvidia.ELEMENTS,
}
FACTORIES = {name: each for family in FAMILIES.values() for each in family for name in each.factories}

VENDOR_REPORTS: tuple[VendorReport, ...] = (DeepStreamReport(),)
