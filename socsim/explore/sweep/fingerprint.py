"""Digests of everything that a sweep's rows depend on. They tell whether stored rows are still valid."""

from __future__ import annotations

import hashlib
import importlib.metadata
import json
from pathlib import Path
from typing import Any

from socsim.data.files import bundled_folder
from socsim.data.inputs import Inputs, content_digest, note_input
from socsim.errors import InputError, SocsimError
from socsim.explore.points import Row, Settings, applied
from socsim.kernels import registry
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload

_BUNDLED = bundled_folder("hw_models")


def fingerprint(workload: Workload, seed: int) -> str:
    """Digest what all rows depend on. The workload's comments, layout and location do not count."""
    socs = [_current_digest(path) for path in sorted(_BUNDLED.rglob("*.yaml"))]
    version = importlib.metadata.version("socsim")
    return digest_of([version, seed, workload.document.tree, socs, _plan_digest(workload, {})])


def basis_of(workload: Workload, settings: Settings, row: Row, read: Inputs) -> dict[str, Any]:
    """Digest what only this row depends on: the files that its point read, relative to the workload's folder."""
    folder, files = workload.document.folder, {}
    for path, version in read.items():
        if not path.is_relative_to(_BUNDLED):
            files[str(path.relative_to(folder) if path.is_relative_to(folder) else path)] = content_digest(
                path, version
            )
    # A user's kernel may read any file, and an error may be about a missing file. Both show in the plan.
    if registry.users_kernels() or row["status"] == "verify_error":
        return {"files": files, "plan": _plan_digest(workload, settings)}
    return {"files": files}


class CurrentFiles:
    """The digests of a workload's files, as they were when this sweep first read them."""

    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        self.digests: dict[str, str] = {}

    def still_holds(self, settings: Settings, basis: dict[str, Any]) -> bool:
        """Whether a stored row was made from the current files."""
        if self._changed(basis):
            return False
        return "plan" not in basis or basis["plan"] == _plan_digest(self.workload, settings)

    def check(self, basis: dict[str, Any]) -> None:
        """Refuse a new row if it was made from other file contents than the earlier rows."""
        if changed := self._changed(basis):
            cause = "the file changed during the sweep, or a worker sees another one"
            fix = "Run the sweep again; on a cluster, put the same files at the same paths"
            raise InputError(cause, fix, str(self.workload.document.folder / changed[0]))

    def _changed(self, basis: dict[str, Any]) -> list[str]:
        for name in basis["files"].keys() - self.digests.keys():
            self.digests[name] = _current_digest(self.workload.document.folder / name)
        return [name for name, digest in basis["files"].items() if digest != self.digests[name]]


def digest_of(parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:24]


def _current_digest(path: Path) -> str:
    return content_digest(path, note_input(path))


def _plan_digest(workload: Workload, settings: Settings) -> str:
    try:
        plan = verify(applied(workload, settings))
    except SocsimError as error:
        return digest_of(error.args[0])
    return digest_of([repr(plan.tasks), plan.memory_bytes])
