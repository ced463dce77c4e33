"""The page's settings, with undo and redo."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Mapping
from typing import Any

from socsim.data import limits
from socsim.workload.loading import broad_first

_MAX_UNDOS = 500
MAX_SETTINGS = 1_000


def with_changes(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings with the changes at their end, where they win."""
    kept = {name: value for name, value in settings.items() if name not in changes}
    if "soc" in changes:  # one chip's clocks and power mode mean nothing on another
        kept = {name: value for name, value in kept.items() if not name.startswith("soc.")}
    return kept | {name: changes[name] for name in broad_first(changes)}


class History:
    def __init__(self) -> None:
        self.settings: dict[str, Any] = {}  # in the order in which they were made
        self.earlier: deque[dict[str, Any]] = deque(maxlen=_MAX_UNDOS)
        self.undone: list[dict[str, Any]] = []

    def set(self, changes: Mapping[str, Any]) -> None:
        self.replace(with_changes(self.settings, changes))

    def without(self, names: Collection[str]) -> dict[str, Any]:
        return {name: value for name, value in self.settings.items() if name not in names}

    def replace(self, settings: dict[str, Any]) -> None:
        limits.check(
            len(settings), MAX_SETTINGS, "the number of changes", "Export the workload, and serve that"
        )
        if list(settings.items()) != list(self.settings.items()):
            self.earlier.append(self.settings)
            self.settings, self.undone = settings, []

    def undo(self) -> None:
        if self.earlier:
            self.undone.append(self.settings)
            self.settings = self.earlier.pop()

    def redo(self) -> None:
        if self.undone:
            self.earlier.append(self.settings)
            self.settings = self.undone.pop()
