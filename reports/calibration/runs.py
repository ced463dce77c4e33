"""The applications that TI measured."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import socsim
from socsim.workload.loading import Workload

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data" / "silicon"

Settings = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Run:
    """One application on one SoC."""

    entry: dict[str, Any]

    def __getattr__(self, key: str) -> Any:
        try:
            return self.entry[key]
        except KeyError:
            raise AttributeError(key) from None

    @property
    def judges_fps(self) -> bool:
        return "do not judge fps" not in self.entry.get("note", "")

    @property
    def accelerated(self) -> list[str]:
        """The nodes whose time is scored. Cameras and displays mostly wait."""
        nodes = self.workload["nodes"].items()
        return [
            name
            for name, node in nodes
            if "time" not in node and node["kernel"] not in ("capture", "display")
        ]

    def remeasured(self) -> Run | None:
        """The same demo in a later SDK, with the times that its software nodes had there."""
        if not (later := self.entry.get("remeasured")):
            return None
        nodes = {
            name: node | {"time": f"{later['node_ms'][name]}ms"} if "time" in node else node
            for name, node in self.workload["nodes"].items()
        }
        workload = self.workload | {"nodes": nodes}
        return Run(self.entry | {"sdk": later["sdk"], "measured": later, "workload": workload})

    def loaded(self, settings: Settings) -> Workload:
        return _loaded(self).with_settings(settings)

    def simulate(self, settings: Settings, frames: int | None = None) -> dict[str, Any]:
        return socsim.simulate(self.loaded(settings), frames=frames).summary()


@cache
def with_remeasured() -> tuple[Run, ...]:
    """Return all runs, sorted by SoC and SDK so that consecutive runs reuse the loaded chip."""
    runs = (*published(), *(later for run in published() if (later := run.remeasured())))
    return tuple(sorted(runs, key=lambda run: (run.soc, run.sdk)))


@cache
def _loaded(run: Run) -> Workload:
    return socsim.load(run.workload | {"sdk": run.sdk})


@cache
def published(section: str = "pipelines") -> tuple[Run, ...]:
    return tuple(map(Run, json.loads((DATA / "pipelines.json").read_text())[section]))
