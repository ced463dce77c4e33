"""Read DeepStream's configuration files: INI, YAML or Triton's protobuf text. Each group records the keys read."""

from __future__ import annotations

import math
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from socsim.data import limits
from socsim.data.files import path_from, read_text
from socsim.data.validation import brief
from socsim.errors import InputError
from socsim.runtimes.console import clean_text
from socsim.runtimes.gstreamer.elements.nvidia.files.triton import is_triton, triton_entries

Role = Literal["application", "nvinfer", "tracker", "muxer", "other"]

_APP_GROUPS = (
    r"application|streammux|multiurisrcbin|(?:primary|secondary)-gie-?[0-9]*|source[0-9]+|source-list"
)
_TRACKER_GROUPS = ("baseconfig", "targetmanagement", "visualtracker", "reid", "nvdcf")
_NVINFER_KEYS = re.compile(
    r"gie-unique-id|network-(mode|type)|net-scale-factor|.*(onnx|model|engine|uff)-file|tlt-.*"
)
_MUXER_KEYS = re.compile(r"algorithm-type|adaptive-batching|overall-.*|max-same-source-frames")
_HEADING = re.compile(r"\[\s*([^\]]*?)\s*\]\s*(?:[#;].*)?")
_WORDS = {"true": 1, "false": 0}


@dataclass
class Group:
    name: str
    folder: Path  # where its relative paths start
    entries: dict[str, tuple[str, str]] = field(default_factory=dict)  # each key's value and place
    read: set[str] = field(default_factory=set)

    def text(self, key: str) -> str:
        self.read.add(key)
        return self.entries.get(key, ("", ""))[0]

    def place(self, key: str) -> str:
        return f"{self.entries[key][1]}: {key}"

    def key_of(self, *keys: str) -> str:
        """Of several keys with the same meaning, return the first that the group has."""
        return next((key for key in keys if self.text(key)), keys[0])

    def items(self, key: str) -> list[str]:
        return [item.strip() for item in self.text(key).split(";") if item.strip()]

    def numbers(self, key: str) -> list[float]:
        found = []
        for word in self.items(key):
            try:
                number = float(_WORDS.get(word.lower(), word))
            except ValueError:
                number = math.nan
            if not abs(number) < 2**63:
                fix = "Give a number with a decimal point, and ';' between the items of a list"
                raise InputError(f"{brief(word)} is not a number", fix, self.place(key))
            found.append(int(number) if number.is_integer() else number)
        return found

    def number(self, key: str) -> float | None:
        if len(found := self.numbers(key)) > 1:
            raise InputError(f"{brief(self.text(key))} is a list", "Give one number", self.place(key))
        return found[0] if found else None

    def integer(self, key: str, default: int = 0) -> int:
        if (number := self.number(key)) is not None and not isinstance(number, int):
            raise InputError(f"{number} is not a whole number", "Correct it", self.place(key))
        return default if number is None else int(number)

    def size(self, prefix: str = "") -> str | None:
        width, height = self.integer(f"{prefix}width"), self.integer(f"{prefix}height")
        return f"{width}x{height}" if width and height else None

    def file_name(self, key: str) -> str:
        return self.text(key).replace("\\", "/").rpartition("/")[2]

    def file(self, key: str) -> Path | None:
        """Return the file that a key names, or else a file of that name beside the configuration, or None."""
        name = self.text(key).replace("\\", "/")
        found = (path_from(self.folder, name), self.folder / self.file_name(key)) if name else ()
        return next((path for path in found if os.path.isfile(path)), None)  # noqa: PTH113 (never raises)


@dataclass(eq=False)
class Config:
    path: Path
    groups: dict[str, Group]
    is_yaml: bool = False

    @property
    def role(self) -> Role:
        keys = self.group("property").entries
        if any(map(_NVINFER_KEYS.fullmatch, keys)) or "plugin-type" in keys:
            return "nvinfer"
        if any(map(_MUXER_KEYS.fullmatch, keys)):
            return "muxer"
        if any(name in self.groups for name in _TRACKER_GROUPS):
            return "tracker"
        if keys:
            is_nvinfer = "enable" not in keys and ("batch-size" in keys or "process-mode" in keys)
            return "nvinfer" if is_nvinfer else "other"
        # The parallel application keeps a branch's secondaries in a file of their own.
        own = [name for name in self.groups if not name.startswith("secondary-")]
        return "application" if any(re.fullmatch(_APP_GROUPS, name) for name in own) else "other"

    def group(self, name: str) -> Group:
        return self.groups.get(name) or Group(name, self.path.parent)

    def enabled(self, pattern: str) -> list[Group]:
        """Return the enabled groups whose names match. The keys of the others are marked as read.

        deepstream-app needs enable=1. The smaller samples, which read YAML, use every group that is present.
        """
        default = int(self.is_yaml and "application" not in self.groups)
        groups = [group for name, group in self.groups.items() if re.fullmatch(pattern, name)]
        for group in groups:
            if not group.integer("enable", default):
                group.read |= set(group.entries)
        return [group for group in groups if group.integer("enable", default)]


def looks_like_config(text: str) -> bool:
    ini = rf"\[[ \t]*(?:{_APP_GROUPS}|property)[ \t]*\]"
    yaml = rf"(?:streammux|multiurisrcbin|primary-gie[0-9]*|property|{'|'.join(_TRACKER_GROUPS)}):[ \t]*(?:#.*)?$"
    return is_triton(text) or bool(re.search(rf"(?im)^(?:[ \t]*{ini}|{yaml})", text))


def read_config(path: Path) -> Config:
    text = clean_text(read_text(path, limits.MAX_FILE_BYTES))
    if is_triton(text):
        return Config(path, {"property": Group("property", path.parent, triton_entries(text, str(path)))})
    if re.search(r"(?m)^[ \t]*\[[A-Za-z][^\],\n]*\]", text):
        return Config(path, _ini_groups(text, path))
    return Config(path, _yaml_groups(text, path), is_yaml=True)


def read_nvinfer(path: Path) -> Config:
    config = read_config(path)
    if not config.group("property").entries:
        fix = "Give an nvinfer file, whose keys are under [property], or one of Triton, with infer_config { ... }"
        raise InputError("this file has no nvinfer properties", fix, str(path))
    return config


def _ini_groups(text: str, path: Path) -> dict[str, Group]:
    groups: dict[str, Group] = {}
    group = None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if heading := _HEADING.fullmatch(line):
            name = heading[1].lower()
            group = groups.setdefault(name, Group(name, path.parent))
        elif line and not line.startswith(("#", ";", "```")):
            key, equals, value = line.partition("=")
            if not equals or group is None:
                fix = "Write key=value under a [group], or start a comment with #"
                raise InputError(f"{brief(line)} is not a key of a group", fix, f"{path}:{number}")
            value = re.split(r"(?:^|\s)#|\s//\s|\s;\s+[A-Za-z]", value)[0].strip().strip("\"'\u201c\u201d")
            # GLib reads a number up to the first space, and people write remarks after it.
            value = re.sub(r"^(-?[0-9]+)\s+[^\s0-9;].*", r"\1", value.replace("\u2212", "-"))
            group.entries[key.strip().lower()] = value, f"{path}:{number}"
    return groups


def _yaml_groups(text: str, path: Path) -> dict[str, Group]:
    """Parse YAML as yaml-cpp and OpenCV do: a key may repeat, and the file may start with `%YAML:1.0`."""
    from socsim.data.yaml_text import parse_yaml

    tree, lines = parse_yaml(re.sub(r"(?m)^%YAML.*", "", text), str(path), keys_may_repeat=True)
    return {
        name.lower(): Group(
            name.lower(),
            path.parent,
            {
                key.lower(): (_as_text(value), f"{path}:{lines.get((name, key), 1)}")
                for key, value in (entries or {}).items()
            },
        )
        for name, entries in (tree.items() if isinstance(tree, dict) else ())
        if isinstance(entries, dict | None)
    }


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ";".join(map(str, value))
    return "" if value is None else str(value)
