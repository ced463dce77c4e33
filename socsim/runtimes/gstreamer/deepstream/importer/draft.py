"""The workload that an import is writing."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from socsim.data.documents import Document
from socsim.data.yaml_writing import yaml_of
from socsim.errors import InputError
from socsim.hardware.loading import Chip
from socsim.runtimes.gstreamer.elements.nvidia.files.config import Config, Group, read_config
from socsim.runtimes.gstreamer.elements.nvidia.files.gie import Fragment
from socsim.runtimes.importing import Simulator


@dataclass(kw_only=True)
class Draft(Fragment):
    out: Path
    unassigned: list[Config]  # files that were given, and that no group has named yet
    configs: dict[Path, Config] = field(default_factory=dict)  # the files that were used
    chip: Chip = field(init=False)

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), self.out.parent.resolve())).as_posix()

    def named_config(
        self, group: Group, key: str, read: Callable[[Path], Config] = read_config
    ) -> Config | None:
        """Find the file that a key names: among the given files, or else on disk."""
        name, on_disk = group.file_name(key), group.file(key)
        given = [each for each in self.unassigned if on_disk and each.path.resolve() == on_disk.resolve()]
        given = given or [each for each in self.unassigned if each.path.name == name]
        if given:
            return self.use(given[0])
        if on_disk is None:
            return next((each for each in self.configs.values() if each.path.name == name), None)
        return self.configs.get(on_disk.resolve()) or self.use(read(on_disk))

    def only_unassigned(self, fits: Callable[[Config], bool], what: str) -> Config | None:
        """Use a given file that no key names, if it is the only one that fits."""
        fitting = [config for config in self.unassigned if fits(config)]
        if len(fitting) != 1:
            return None
        self.notes.append(f"{fitting[0].path.name} is assumed to be {what}.")
        return self.use(fitting[0])

    def use(self, config: Config) -> Config:
        if config in self.unassigned:
            self.unassigned.remove(config)
        return self.configs.setdefault(config.path.resolve(), config)

    @property
    def document(self) -> Document:
        return Document(self.tree, str(self.out), self.out.absolute())

    def check(self, simulator: Simulator, main_file: Path) -> None:
        """Verify the workload. An error names the line in the user's files, or else `main_file`."""
        with suppress(OSError):  # paths are relative to it; writing the file will say what is wrong
            self.out.parent.mkdir(parents=True, exist_ok=True)
        try:
            simulator.verify(document := self.document)
        except InputError as error:
            own = (
                place
                for path, place in self.places.items()
                if f"{error.place}.".startswith(f"{document.place(*path)}.")
            )
            # The workload is not written yet, so its name would not help.
            in_workload = error.place.removeprefix(document.name)
            place = error.place if in_workload == error.place else f"{main_file}, as a workload{in_workload}"
            raise type(error)(error.cause, error.fix, next(own, place)) from None

    def text(self, heading: list[str]) -> str:
        return yaml_of(self.tree, heading, self.comments)
