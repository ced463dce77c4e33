"""Render the state as the parts of the page, and send each viewer the parts that have changed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from socsim.explore.comparison import side_by_side
from socsim.views.cells import comparison_cells, relative_change
from socsim.views.commands import as_typed
from socsim.views.report.page import render
from socsim.web.state import State

_RENDERED = ("toolbar", "alerts", "changes", "fields", "found", "exports", "comparison")


@dataclass(eq=False)
class Viewer:
    """One browser tab."""

    send: Callable[[dict[str, Any]], None]
    has: dict[str, str] = field(default_factory=dict)  # the parts that it was last sent


class PageUpdater:
    def __init__(self, state: State) -> None:
        self.state = state
        self.viewers: set[Viewer] = set()

    def page(self) -> str:
        parts = {name: Markup(text) for name, text in self._parts().items()}
        return render("live.html", part=parts, description="", title=self.state.run.title)

    def update(self, answering: Viewer | None = None) -> None:
        """`answering` is the viewer whose message has just been handled."""
        parts = self._parts()
        for viewer in list(self.viewers):
            changed = {name: text for name, text in parts.items() if viewer.has.get(name) != text}
            viewer.has = parts
            if changed or viewer is answering:
                viewer.send({"parts": changed, "answers": viewer is answering})

    def _parts(self) -> dict[str, str]:
        """Return HTML by the id of its element, and the JSON of the two charts."""
        state, baseline = self.state, self.state.baseline
        rows = side_by_side(baseline.compared, state.run.compared) if baseline else []
        values = {
            "state": state,
            "comparison": [comparison_cells(row) for row in rows],
            "relative_change": relative_change,
            "as_typed": as_typed,
        }
        return {
            "report": state.report_html,
            **{name: render(f"live/{name}.html", **values) for name in _RENDERED},
            "run_json": state.run.timeline_json,
            "baseline_json": baseline.timeline_json if baseline else "null",
        }
