"""The shell command that runs a workload as it was, for a reader to copy."""

from __future__ import annotations

import json
import shlex
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from socsim.data.files import bundled_folder
from socsim.data.yaml_text import parse_value
from socsim.workload.loading import Workload, broad_first

UNSAVED = "workload.yaml"  # stands for a workload that was built in Python


def run_command(workload: Workload, without: Collection[str] = (), from_anywhere: bool = False) -> list[str]:
    """Return the command in pieces, with the settings that were made after loading, apart from those in `without`.

    With `from_anywhere`, the file's path is absolute.
    """
    document = workload.document
    if document.path is None:
        return [f"socsim run {UNSAVED}"]
    file = str(document.path.absolute()) if from_anywhere else document.name
    name = document.path.stem if is_bundled(workload) else file
    settings = {}
    for path, setting in document.settings.items():
        if setting not in without:
            with suppress(LookupError, TypeError):  # a later setting replaced the section that held it
                settings[setting] = reduce(getitem, path, document.tree)  # type: ignore[arg-type]
    return [f"socsim run {shlex.quote(name)}", *set_options(settings)]


def is_bundled(workload: Workload) -> bool:
    path = workload.document.path
    return path is not None and path.parent == bundled_folder("workloads")


def seed_and_plugin_options(seed: int | None, plugins: Sequence[Path] = ()) -> list[str]:
    options = [f"--seed {seed}"] if seed else []
    return options + [f"--plugin {shlex.quote(str(path))}" for path in plugins]


def set_options(settings: Mapping[str, Any]) -> list[str]:
    return [set_option(setting, settings[setting]) for setting in broad_first(settings)]


def set_option(setting: str, value: Any) -> str:
    return f"--set {shlex.quote(f'{setting}={as_typed(value)}')}"


def as_typed(value: Any) -> str:
    """Return text that `--set` reads back as the same value."""
    is_word = isinstance(value, str) and value.isprintable() and value.strip()[:1] not in "[{'\""
    return value if is_word and parse_value(value, "") == value else json.dumps(value, ensure_ascii=False)
