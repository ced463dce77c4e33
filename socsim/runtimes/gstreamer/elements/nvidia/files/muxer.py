"""Turn the configuration file of the new nvstreammux into its keys in a workload."""

from __future__ import annotations

from socsim.runtimes.gstreamer.elements.nvidia.files.config import Config
from socsim.runtimes.gstreamer.elements.nvidia.files.gie import Fragment


def read_muxer(settings: Config | None) -> Fragment:
    found = Fragment({"new": True})
    if settings is None:
        return found
    group = settings.group("property")
    for key in ("batch-size", "adaptive-batching", "max-same-source-frames", "max-fps-control"):
        if group.text(key):
            found.copy((key,), group.integer(key), group, key)
    for key in ("overall-min-fps", "overall-max-fps"):
        frames, seconds = group.integer(f"{key}-n"), group.integer(f"{key}-d") or 1
        if frames:
            found.copy((key,), frames / seconds, group, f"{key}-n")
    return found
