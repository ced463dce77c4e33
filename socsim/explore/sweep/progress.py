"""A sweep's progress, on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from socsim.explore.sweep.journal import Journal

_BAR_EVERY_S = 0.1
_LINE_EVERY_S = 5


@contextmanager
def progress_bar(
    total: int, done: int, journal: Journal | None, shown: bool
) -> Iterator[Callable[[int], None]]:
    """Yield a function that counts finished points. A terminal gets a bar, and a log gets a line now and then."""
    if not shown:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    if done:
        _say(f"Resuming: {done:,} of {total:,} points are already done.")
    elif journal and journal.outdated and not journal.rows:
        _say(
            "The workload, a file that it reads or the seed has changed since the stored points, so they are not used."
        )
    console = Console(stderr=True)
    columns = ("Sweeping", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # No refresh thread, because it is not safe to fork the workers while a thread runs.
    bar = Progress(*columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False)
    task, shown_s = bar.add_task("", total=total, completed=done), time.monotonic()

    def advance(count: int) -> None:
        nonlocal done, shown_s
        done += count
        if (
            time.monotonic() - shown_s > (_BAR_EVERY_S if console.is_terminal else _LINE_EVERY_S)
            or done == total
        ):
            shown_s = time.monotonic()
            if console.is_terminal:
                bar.update(task, completed=done, refresh=True)
            else:
                _say(f"{done:,} of {total:,} points")

    if console.is_terminal:
        with bar:
            yield advance
    else:
        yield advance


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
