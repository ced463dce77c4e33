"""The keys that the workloads of every runtime share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from socsim.data import limits
from socsim.data.documents import Section, Tree, split_path
from socsim.data.paths import FileOrName
from socsim.data.releases import Release
from socsim.data.units import Count, PeriodNs
from socsim.data.validation import KeyPath
from socsim.errors import InputError, suggest


class Background(Section):
    """DDR traffic from outside the workload."""

    read_mb_s: Annotated[float, Field(ge=0, le=1e100)] = 0
    write_mb_s: Annotated[float, Field(ge=0, le=1e100)] = 0


class BaseSpec(Section):
    version: Literal[1] = 1  # of the file format
    runtime: str  # `tiovx` (the default), `ive`, `gstreamer` or `deepstream`
    name: str = ""  # for reports; by default the file's name
    description: str = ""
    soc: FileOrName | None = None  # a name from `socsim list socs`, or a file
    sdk: Release | None = None  # the vendor's release on the board, such as 9.0: the drivers' costs differ
    soc_settings: dict[str, Any] = Field(default_factory=dict)  # dotted paths into the SoC file, with values
    # How many frames each graph runs. If it is left out, the run grows until its figures settle.
    frames: Annotated[Count, Field(le=limits.MAX_FRAMES)] = 300
    deadline_ns: PeriodNs | None = Field(None, alias="deadline")  # frames with a longer latency are counted
    seed: Annotated[int, Field(ge=0, le=2**32)] = 0  # for all random values; --seed is added to it
    vars: dict[str, Any] = Field(default_factory=dict)  # values for use as `${name}`, alone or inside text
    background: Background = Field(default_factory=Background)

    # A setting may change an entry under these keys. A new name there is taken as a typing error.
    NAMED: ClassVar[tuple[str, ...]] = ("vars",)
    VERBATIM: ClassVar[tuple[str, ...]] = ()  # keys whose `${name}` the runtime replaces itself

    def deadline_of(self, graph: str) -> int | None:
        return self.deadline_ns

    def keys_when_moved(self, home: Path, way: Path) -> Tree:
        """Return the extra keys that a copy in another folder needs. `way` leads from there back to `home`."""
        return {}

    def setting_paths(self, setting: str, tree: Tree) -> list[KeyPath]:
        """Return the key paths in the file that a dotted setting changes."""
        path = split_path(setting, tree)
        branch: Any = tree
        for parent, key in zip(("", *path), path, strict=False):
            names = branch if isinstance(branch, dict) else {}
            if parent in self.NAMED and key not in names:
                raise InputError(
                    f"'{parent}' has no '{key}'", suggest(str(key), names) or "Add it to the file first"
                )
            branch = branch[key] if isinstance(branch, list) and isinstance(key, int) else names.get(key)
        return [path]
