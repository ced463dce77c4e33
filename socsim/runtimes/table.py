"""The runtimes. Each row imports its own package when it is first needed, so that a command starts quickly."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from socsim.runtimes.protocol import Runtime


def _tiovx() -> Runtime[Any]:
    from socsim.runtimes.tiovx.runtime import TiovxRuntime

    return TiovxRuntime()


def _ive() -> Runtime[Any]:
    from socsim.runtimes.ive.runtime import IveRuntime

    return IveRuntime()


def _gstreamer() -> Runtime[Any]:
    from socsim.runtimes.gstreamer.runtime import GStreamerRuntime

    return GStreamerRuntime()


def _deepstream() -> Runtime[Any]:
    from socsim.runtimes.gstreamer.deepstream.runtime import DeepStreamRuntime

    return DeepStreamRuntime()


RUNTIMES: dict[str, Callable[[], Runtime[Any]]] = {
    "tiovx": _tiovx,
    "ive": _ive,
    "deepstream": _deepstream,
    "gstreamer": _gstreamer,
}
DEFAULT = "tiovx"  # for a workload that names no runtime
