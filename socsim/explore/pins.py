"""Pins: the settings that a search must not change."""

from __future__ import annotations

from collections.abc import Collection

from socsim.errors import InputError, located, suggest
from socsim.explore.points import present_value
from socsim.workload.loading import Workload

_TARGETS = "targets"  # this pin covers the target of every node


class Pins:
    """A pin covers all settings under its path, so `buffers` and `nodes.mine` are valid pins too."""

    def __init__(self, workload: Workload, pins: Collection[str]) -> None:
        self._workload, self._all_targets = workload, _TARGETS in pins
        self._paths = {}
        for pin in (pin for pin in pins if pin != _TARGETS):
            with located(f"pin {pin}"):
                self._paths[pin] = set(workload.setting_paths(pin))

    def __contains__(self, setting: str) -> bool:
        return (self._all_targets and setting.endswith(".target")) or any(
            self._covers(pin, setting) for pin in self._paths
        )

    def check(self, settings: Collection[str]) -> None:
        """Refuse a pin that matches none of the search's settings and nothing in the file: it is probably a typo."""
        for pin, paths in self._paths.items():
            is_used = any(self._covers(pin, setting) for setting in settings)
            if paths and not is_used and present_value(self._workload, pin) is None:
                raise InputError(
                    "tune changes no such setting",
                    suggest(pin, [*settings, "buffers", _TARGETS]),
                    f"pin {pin}",
                )

    def _covers(self, pin: str, setting: str) -> bool:
        paths = self._workload.setting_paths(setting)
        return any(path[: length + 1] in self._paths[pin] for path in paths for length in range(len(path)))
