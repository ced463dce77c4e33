"""The workload file of a GStreamer pipeline."""

from __future__ import annotations

import glob
import re
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from socsim.data.documents import Tree, split_path
from socsim.data.paths import FilePath
from socsim.data.validation import KeyPath
from socsim.errors import InputError
from socsim.workload.spec import BaseSpec


class Spec(BaseSpec):
    pipeline: str = Field(description="A launch line, as gst-launch-1.0 takes it")
    elements: dict[str, dict[str, Any]] = Field(
        default_factory=dict,
        description="By element: properties that replace the line's, and a measured time",
    )

    folder: FilePath | None = Field(
        None, description="Where the elements' relative paths start: by default here"
    )

    VERBATIM: ClassVar[tuple[str, ...]] = ("pipeline",)  # its variables follow a shell's rules

    def keys_when_moved(self, home: Path, way: Path) -> Tree:
        """The paths inside a line stay as the board needs them, so the copy says where they start."""
        values = [
            str(value) for settings in (self.vars, *self.elements.values()) for value in settings.values()
        ]
        values += re.findall(r"""=["']?([^\s"'!]+)""", self.pipeline)
        relative = (value for value in values if not Path(value).is_absolute())
        if self.folder is None and any(
            glob.glob(value, root_dir=home) for value in relative if "\0" not in value
        ):
            return {"folder": way.as_posix()}
        return {}

    def setting_paths(self, setting: str, tree: Tree) -> list[KeyPath]:
        """`elements.NAME.KEY` needs no entry in the file. A pad may be written `sink_0::xpos` or `sink_0.xpos`."""
        first, _, rest = setting.partition(".")
        # A name may hold dots, as in `name=cam.0`.
        dotted = re.findall(r"""\bname=["']?([^\s"'!]*\.[^\s"'!]+)""", self.pipeline)
        names = [rest.partition(".")[0], *(each for each in dotted if rest.startswith(f"{each}."))]
        name = max(names, key=len)
        key = rest[len(name) + 1 :]
        if first != "elements" or not key:
            return super().setting_paths(setting, tree)
        if key.startswith("time."):
            return [("elements", name, *split_path(key, self.elements.get(name)))]
        if key.count(".") > 1:
            raise InputError(f"'{key}' is not a property", "Write it like elements.queue0.max-size-buffers")
        return [("elements", name, key.replace(".", "::"))]
