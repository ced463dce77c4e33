"""When the user edits a value in the file, the edit wins over the page's earlier setting for it."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from socsim.data.documents import Document
from socsim.data.validation import KeyPath
from socsim.errors import InputError
from socsim.web.scenario import Scenario
from socsim.web.workers import Send
from socsim.workload.loading import Workload, history_of


class Edit(NamedTuple):
    document: Document  # the file as it is now
    overwritten: dict[str, Any]  # the page's settings whose value in the file has changed
    hidden: list[str]  # the command line's settings whose value in the file has changed. They still win


def edit_job(before: Scenario, now: Scenario, send: Send) -> None:
    """`before` has the file as it was last seen, and the page's settings at the time of the edit."""
    old, new = before.base(), now.base()
    old_file, new_file = history_of(old)[0], history_of(new)[0]
    overwritten = {name: value for name, value in before.settings.items() if _differs(old, new, name)}
    hidden = [name for name in now.options if _in_file(old_file, name) != _in_file(new_file, name)]
    send(Edit(new_file.document, overwritten, hidden))


def _differs(old: Workload, new: Workload, setting: str) -> bool:
    """A setting of one runtime means nothing in another."""
    return type(old.spec) is not type(new.spec) or _in_file(old, setting) != _in_file(new, setting)


def _in_file(workload: Workload, setting: str) -> dict[KeyPath, Any]:
    """Return each value that the setting would replace. A shorthand such as `buffers` stands for several."""
    values = {}
    with suppress(InputError):
        for path in workload.setting_paths(setting):
            with suppress(LookupError, TypeError):
                values[path] = reduce(getitem, path, workload.document.tree)  # type: ignore[arg-type]
    return values
