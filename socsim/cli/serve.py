"""socsim serve"""

from __future__ import annotations

import threading
from typing import Annotated

import typer

from socsim.cli import options


def command(
    workload: options.WorkloadName,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1. With 0, any free one.")
    ] = 0,
    opens_browser: Annotated[bool, typer.Option("--open", help="Open the page in the browser.")] = False,
    soc: options.SocName = None,
    frames: options.Frames = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    plugins: options.Plugins = None,
) -> None:
    """Show the report as a live page: change a setting or the file, and watch the schedule move."""
    import webbrowser

    from socsim.web.scenario import Scenario
    from socsim.web.server import serve
    from socsim.workload.loading import history_of

    def announce(address: str) -> None:
        print(f"Open {address}\nPress Ctrl-C to stop.", flush=True)
        if opens_browser:  # in a thread, because the call may last as long as the browser does
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    _, given = history_of(options.open_workload(workload, soc, frames, settings, plugins))
    serve(Scenario(workload, given, tuple(plugins or ()), seed), port, announce)
