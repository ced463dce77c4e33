"""Turn an nvinfer or Triton file, and the keys that override it, into a workload's primary or secondary."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from socsim.data import limits
from socsim.data.documents import Document, Tree
from socsim.data.files import read_text
from socsim.data.validation import KeyPath
from socsim.errors import InputError
from socsim.runtimes.gstreamer.elements.nvidia.files.config import Group
from socsim.runtimes.gstreamer.elements.nvidia.files.models import guess_network
from socsim.runtimes.gstreamer.elements.nvidia.properties import Part

_KEYS = (
    "plugin-type", "gie-unique-id", "network-type", "network-mode", "batch-size", "enable-dla", "use-dla-core",
    "force-implicit-batch-dim", "scaling-compute-hw", "scaling-filter", "maintain-aspect-ratio", "symmetric-padding",
    "model-color-format", "output-tensor-meta", "auto-inc-mem", "classifier-async-mode",
)  # fmt: skip
_SECONDARY_KEYS = (
    "operate-on-gie-id", "input-object-min-width", "input-object-min-height", "input-object-max-width",
    "input-object-max-height", "secondary-reinfer-interval", "classifier-threshold", "net-scale-factor",
)  # fmt: skip
_MODEL_KEYS = (
    "onnx-file", "model-file", "tlt-encoded-model", "uff-file", "custom-network-config", "model-engine-file",
)  # fmt: skip
_NETWORK_MODES = {"fp32": 0, "int8": 1, "fp16": 2}
Settings = TypeVar("Settings", bound=Part)
ASK_FOR_TIME = "For its real time, give its ONNX file, or import a trtexec log with the configuration"


@dataclass
class Fragment:
    """A part of a workload, with the place of each value in the user's files."""

    tree: Tree = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    comments: dict[KeyPath, str] = field(default_factory=dict)
    places: dict[KeyPath, str] = field(default_factory=dict)

    def put(self, path: KeyPath, value: Any, comment: str = "") -> None:
        branch: Any = self.tree
        for key in path[:-1]:
            branch = branch.setdefault(key, {})
        branch[path[-1]] = value
        if comment:
            self.comments[path] = comment

    def copy(self, path: KeyPath, value: Any, group: Group, key: str) -> None:
        """Put a value that comes from the user's `key`. An error about the value will name that key."""
        self.put(path, value)
        if key in group.entries:
            self.places[path] = group.place(key)

    def include(self, path: KeyPath, part: Fragment) -> None:
        self.put(path, part.tree)
        self.notes += part.notes
        self.comments |= {(*path, *own): comment for own, comment in part.comments.items()}
        self.places |= {(*path, *own): place for own, place in part.places.items()}


@dataclass(eq=False)
class GieFile:
    """One nvinfer instance. The keys of its group in the application, or its properties, override its file's."""

    name: str
    is_primary: bool
    group: Group
    properties: Group  # empty if the file was not found
    logs: list[Path] = field(default_factory=list)  # the trtexec logs that match it

    def group_with(self, key: str) -> Group:
        """Return the group whose value for the key is in force."""
        self.properties.read.add(key)
        return self.group if self.group.text(key) else self.properties

    def models(self) -> list[str]:
        """Return the paths of the model. Without the nvinfer file, only that file's name hints at the model."""
        named = [name for key in _MODEL_KEYS if (name := self.group_with(key).text(key))]
        return named or self.group.items(self.group.key_of("config-file", "config-file-path"))

    def network_mode(self) -> int | None:
        """Return the precision, or None if it is not known. Without the key, the engine's name may give it."""
        holder = self.group_with("network-mode")
        if holder.text("network-mode"):
            return holder.integer("network-mode")
        built = re.findall("fp32|fp16|int8", " ".join(self.models()).lower())
        if built:
            return _NETWORK_MODES[built[-1]]
        return (
            0
            if self.properties.entries and not self.group_with("plugin-type").integer("plugin-type")
            else None
        )

    def input_size(self) -> tuple[str, str] | None:
        """Return the input size, and the key that gave it."""
        for key in ("infer-dims", "uff-input-dims", "input-dims"):
            if dims := self.properties.numbers(key):
                if len(dims) < 3:
                    fix = "Give channels;height;width"
                    raise InputError("this is not a picture's size", fix, self.properties.place(key))
                height, width = dims[:2] if dims[2] <= 4 < dims[0] else dims[1:3]
                return (f"{width}x{height}", key) if min(width, height) > 0 else None
        if darknet := self.properties.file("custom-network-config"):
            sides = dict(
                re.findall(r"(?m)^(width|height) *= *([0-9]{1,5})", read_text(darknet, limits.MAX_FILE_BYTES))
            )
            if len(sides) == 2:
                return f"{sides['width']}x{sides['height']}", "custom-network-config"
        return None


def read_gie(gie: GieFile, relative: Callable[[Path], str]) -> Fragment:
    """Make the workload's keys for one nvinfer instance. `relative` turns a path into the workload's form of it."""
    found = Fragment()
    _add_network(found, gie, relative)
    if not gie.is_primary and gie.properties.entries:  # nvinfer's default is a detector
        found.put(("network-type",), int(bool(gie.group_with("is-classifier").integer("is-classifier"))))
    for key in (*_KEYS, *(("interval",) if gie.is_primary else _SECONDARY_KEYS)):
        holder = gie.group_with(key)
        number = holder.number(key)
        if number is not None and (number or key != "plugin-type"):
            found.copy((key,), number, holder, key)
    if unique_id := gie.group.integer("unique-id"):  # the element's name for it
        found.copy(("gie-unique-id",), unique_id, gie.group, "unique-id")
    if not found.tree.get("gie-unique-id", 1):  # Triton takes 0
        del found.tree["gie-unique-id"]
    if (mode := gie.network_mode()) is None:
        found.put(("network-mode",), _NETWORK_MODES["fp16"], "ASSUMED: FP16")
    else:
        found.put(("network-mode",), mode)
    for key in (
        "process-mode",
        "is-classifier",
        *_SECONDARY_KEYS,
        "operate-on-class-ids",
        "offsets",
        "interval",
    ):
        gie.group.read.add(key)  # nvinfer uses each in one of its modes only
        gie.properties.read.add(key)
    labelled = gie.group_with("labelfile-path")
    if labels := labelled.file("labelfile-path"):
        found.copy(("labelfile-path",), relative(labels), labelled, "labelfile-path")
    if not gie.is_primary:
        _add_secondary(found, gie, relative)
    return found


def _add_secondary(found: Fragment, gie: GieFile, relative: Callable[[Path], str]) -> None:
    holder, properties = gie.group_with(key := "operate-on-class-ids"), gie.properties
    if class_ids := [each for each in holder.numbers(key) if each >= 0]:
        found.copy((key,), class_ids, holder, key)
    if offsets := properties.numbers("offsets"):
        found.copy(("offsets",), offsets, properties, "offsets")
    if found.tree.get("network-type", 1) != 1:
        return
    if properties.entries and not gie.group_with("labelfile-path").text("labelfile-path"):
        found.notes.append(
            f"'{gie.name}' has no labelfile-path, so nvinfer would attach nothing. "
            "Its labels are counted as if it had."
        )
    if mean := properties.file("mean-file"):
        found.put(("mean-file",), relative(mean))


def _add_network(found: Fragment, gie: GieFile, relative: Callable[[Path], str]) -> None:
    size, models, onnx = gie.input_size(), gie.models(), gie.properties.file("onnx-file")
    guess, key = guess_network(models), ("network", "published")
    if gie.logs:
        found.put(("network", "trtexec"), [relative(log) for log in gie.logs])
        if models and gie.properties.entries:
            found.put(("network", "trtexec-model"), "/".join(models[0].split("/")[-2:]))
    if onnx:
        found.copy(("network", "model"), relative(onnx), gie.properties, "onnx-file")
    elif guess and guess.is_certain:
        found.put(key, guess.name)
        if not gie.logs:
            found.notes.append(f"'{gie.name}' is assumed to be {guess.name}, by the name of its model.")
    elif not gie.logs:
        stand_in = guess.name if guess else _default_network(gie)
        found.put(key, stand_in, "ASSUMED: add time: {1: 2ms, 16: 9ms}, or trtexec: LOG")
        found.put(("network", "scale"), 1.0)
        what = models[0].rpartition("/")[2] if models else "its model"
        found.notes.append(
            f"Assumed for '{gie.name}': the time of {stand_in}, as {what} is not in the library. {ASK_FOR_TIME}."
        )
    if size:
        found.copy(("network", "input"), size[0], gie.properties, size[1])


def _default_network(gie: GieFile) -> str:
    if not gie.is_primary:
        return "resnet18"
    return "yolov8s" if "yolo" in " ".join(gie.models()).lower() else "trafficcamnet"


def checked(model: type[Settings], found: Fragment, place: str) -> Settings:
    """Validate an element's settings. An error names the line in the user's file."""
    document = Document(found.tree, place)
    try:
        return document.validate(model, found.tree)
    except InputError as error:
        own = (line for path, line in found.places.items() if error.place == document.place(*path))
        raise InputError(error.cause, error.fix, next(own, error.place)) from None
