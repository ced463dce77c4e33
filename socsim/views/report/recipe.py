"""How a page was made, so that a reader can repeat it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from socsim.data.yaml_writing import yaml_of
from socsim.views.commands import UNSAVED, is_bundled
from socsim.workload.loading import Workload


class Recipe(NamedTuple):
    command: Sequence[str]  # in pieces that should each stay on one line
    files: dict[str, str]  # the text of each workload file that the reader does not have, by its name


def recipe_of(command: Sequence[str], *workloads: Workload) -> Recipe:
    files = {}
    for workload in workloads:
        document = workload.document
        if document.path is None:
            files[UNSAVED] = yaml_of(workload.to_dict())
        elif not is_bundled(workload):
            files[document.name] = document.text or ""
    return Recipe(command, files)
