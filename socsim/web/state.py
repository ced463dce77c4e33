"""All that the live page shows."""

from __future__ import annotations

from dataclasses import dataclass, field

from socsim.web.history import History
from socsim.web.problems import Problem
from socsim.web.runs import LiveRun
from socsim.web.searches import SearchProgress


@dataclass
class State:
    run: LiveRun  # the last good one
    report_html: str  # the run's own at first, and then the one with its advice
    history: History = field(default_factory=History)
    is_running: bool = False
    problem: Problem | None = None  # why the present file and settings give no run
    is_outdated: bool = False  # a file has been edited since the last good run
    notice: str = ""
    baseline: LiveRun | None = None
    search: SearchProgress | None = None
    export_names: list[str] = field(default_factory=list)  # of the runtime's own files
    exporting: str | None = None
