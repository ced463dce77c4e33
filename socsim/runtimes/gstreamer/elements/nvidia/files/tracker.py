"""Turn the tracker's keys, and its low-level file if there is one, into its keys in a workload."""

from __future__ import annotations

import re

from socsim.runtimes.gstreamer.elements.nvidia.files.config import Config, Group
from socsim.runtimes.gstreamer.elements.nvidia.files.gie import Fragment
from socsim.runtimes.gstreamer.elements.nvidia.presets import PRESETS

# Words in the name of a sample's file or of an old library, and the tracker for each. The first match is used.
_KINDS = (
    ("mask", "masktracker"),
    ("deepsort", "nvdeepsort"),
    ("nvsort", "nvsort"),
    ("iou", "iou"),
    ("klt", "klt"),
    ("maxperf", "nvdcf_max_perf"),
    ("accuracy", "nvdcf_accuracy"),
)
_AGES = {"probationage": "probation-age", "maxshadowtrackingage": "max-shadow-tracking-age"}


def read_tracker(group: Group, settings: Config | None, with_ages: bool = True) -> Fragment:
    found = Fragment()
    names = re.sub(
        "[^a-z]", "", f"{group.file_name('ll-lib-file')} {group.file_name('ll-config-file')}".lower()
    )
    kind = _kind_of(settings) if settings else None
    if kind is None:
        kind = next((kind for word, kind in _KINDS if word in names), "nvdcf")
        if group.text("ll-config-file"):
            name = group.file_name("ll-config-file")
            found.notes.append(
                f"The tracker's file {name} was not found. By its name, the tracker is {kind}."
            )
    found.put(("kind",), kind)
    if size := group.size("tracker-"):
        found.copy(("size",), size, group, "tracker-width")
    if group.integer("compute-hw"):
        found.copy(("compute-hw",), group.integer("compute-hw"), group, "compute-hw")
    if settings and PRESETS[kind].reid_interval is not None:
        _add_reid(found, settings)
    preset = PRESETS[kind]
    for (key, own_key), sample in zip(_AGES.items(), preset.sample_ages, strict=True) if with_ages else ():
        holder = (
            next((each for each in settings.groups.values() if each.text(key)), None) if settings else None
        )
        if holder:
            found.copy((own_key,), holder.integer(key), holder, key)
        else:
            found.put((own_key,), sample, "ASSUMED: as in the sample")
    return found


def _kind_of(settings: Config) -> str | None:
    """Return the preset that does the same work as the file."""
    visual, has_reid = settings.group("visualtracker"), settings.group("reid").integer("reidtype") > 0
    if settings.group("segmenter").integer("segmentertype"):
        return "masktracker"
    if "nvdcf" in settings.groups:  # up to DeepStream 5.1
        return "nvdcf"
    if visual.integer("visualtrackertype"):
        level = visual.integer("featureimgsizelevel", 2)
        if has_reid:
            return "nvdcf_accuracy"
        return "nvdcf_max_perf" if level < 2 else "nvdcf"
    if has_reid:
        return "nvdeepsort"
    if settings.group("stateestimator").integer("stateestimatortype"):
        return "nvsort"
    return "iou" if "dataassociator" in settings.groups else None


def _add_reid(found: Fragment, settings: Config) -> None:
    reid, trajectories = settings.group("reid"), settings.group("trajectorymanagement")
    if len(dims := reid.numbers("inferdims")) == 3:
        height, width = dims[:2] if dims[2] <= 4 else dims[1:]
        found.copy(("reid-input",), f"{width}x{height}", reid, "inferdims")
    if trajectories.text(key := "reidextractioninterval") and trajectories.integer(key) >= 0:
        found.copy(("reid-interval",), trajectories.integer(key), trajectories, key)
