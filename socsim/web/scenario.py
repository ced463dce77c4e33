"""What a job needs to open the workload as the page has it, without reading any other file."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import socsim
from socsim.data.documents import Document
from socsim.data.files import bundled_folder
from socsim.data.inputs import checking_reads, recording
from socsim.errors import InputError, SocsimError
from socsim.explore.points import applied
from socsim.kernels.plugins import load_plugin
from socsim.simulation.loading import chip_of, load, runtime_of
from socsim.simulation.verify import verify
from socsim.views.commands import run_command, seed_and_plugin_options
from socsim.workload.loading import Workload

_load_plugin_once = cache(load_plugin)


@dataclass(frozen=True)
class Scenario:
    source: str | Document  # a name or a path, or the file as it was for an earlier run
    options: dict[str, Any] = field(default_factory=dict)  # the settings of the command line
    plugins: tuple[Path, ...] = ()
    seed: int = 0
    settings: dict[str, Any] = field(default_factory=dict)  # those of the page. A later one wins

    def base(self) -> Workload:
        """Load the workload without the page's settings."""
        for path in self.plugins:
            _load_plugin_once(path)
        return load(self.source).with_settings(self.options)

    def command(self, workload: Workload, from_anywhere: bool = False) -> list[str]:
        """Return the command line that runs the opened workload, in pieces."""
        plugins = [path.absolute() if from_anywhere else path for path in self.plugins]
        command = run_command(workload, from_anywhere=from_anywhere)
        return [*command, *seed_and_plugin_options(self.seed, plugins)]

    @contextmanager
    def opened(self) -> Iterator[tuple[Workload, Workload]]:
        """Yield the base, and the workload with the page's settings. Inside, only the base's files can be read."""
        base = self.base()
        with checking_reads(_named_files_only(base)):
            yield base, with_page_settings(base, self.settings)


def with_page_settings(base: Workload, settings: dict[str, Any]) -> Workload:
    """Another SoC also moves the nodes off the targets that it lacks. A target that is set after that is left alone."""
    workload, names = base.with_settings(settings), list(settings)
    if "soc" not in names:
        return workload
    later = names[names.index("soc") :]
    moves = runtime_of(workload).ported(workload, chip_of(workload))
    return applied(workload, {name: target for name, target in moves.items() if name not in later})


def _named_files_only(base: Workload) -> Callable[[Path], None]:
    """Return a check that refuses a file, unless it is socsim's own or the base workload leads to it."""
    own_folders = [Path(socsim.__file__).parent, bundled_folder("hw_models"), bundled_folder("workloads")]

    @cache
    def named() -> set[str]:
        paths = (base.document.folder / os.path.expanduser(name) for name in base.paths().values())  # noqa: PTH111
        return set(map(os.path.realpath, paths))

    @cache
    def named_indirectly() -> set[str]:
        """The files that those files name, such as a network's labels."""
        with checking_reads(lambda path: None), recording() as read, suppress(SocsimError):
            verify(base)
        return set(map(os.path.realpath, read))

    def check(path: Path) -> None:
        if ".." not in path.parts and any(map(path.is_relative_to, own_folders)):
            return
        if (real := os.path.realpath(path)) not in named() and real not in named_indirectly():
            cause = "the page reads only the files that the workload names"
            raise InputError(cause, "Name this one in the workload's file", str(path))

    return check
