"""When the user edits a value in the file, the edit wins over the page's earlier setting for it."""

from __future__ import annotations

from typing import Any, NamedTuple

from socsim.data.documents import Document
from socsim.errors import InputError
from socsim.explore.points import present_value
from socsim.web.scenario import Scenario
from socsim.web.workers import Send
from socsim.workload.loading import Workload, history_of


class Edit(NamedTuple):
    document: Document  # the file as it is now
    overwritten: dict[str, Any]  # the page's settings whose value in the file has changed


def edit_job(before: Scenario, now: Scenario, send: Send) -> None:
    """`before` has the file as it was last seen, and the page's settings at the time of the edit."""
    old, new = before.base(), now.base()
    overwritten = {
        name: value for name, value in before.settings.items() if _in_file(old, name) != _in_file(new, name)
    }
    send(Edit(history_of(new)[0].document, overwritten))


def _in_file(workload: Workload, setting: str) -> Any:
    try:
        return present_value(workload, setting)
    except InputError:
        return None
