"""commands.md, from the command line's own help."""

from typing import Any

import typer

from docs.generate.markdown import page_of, table
from socsim.cli.app import app

_INTRODUCTION = """\
A `WORKLOAD` is a file or a bundled name. The exit status is 0 for success, 1 when the answer is no (a deadlock,
a goal out of reach, outputs that differ), and 2 for bad input. With `--json`, standard output is JSON alone, and
progress goes to standard error. [Results](results.md) describes the files and the JSON."""


def page() -> str:
    group: Any = typer.main.get_command(app)
    parts = [_INTRODUCTION]
    for name, command in group.commands.items():
        records = filter(None, (each.get_help_record(typer.Context(command)) for each in command.params))
        rows = [(f"`{usage.removesuffix(' <str>')}`", meaning) for usage, meaning in records]
        parts += [f"## socsim {name}", command.help, table(("argument", "meaning"), rows)]
    return page_of("Commands", "socsim/cli", parts)
