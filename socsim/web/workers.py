"""Run the page's jobs in processes of their own, so that a slow job can be stopped at any moment."""

from __future__ import annotations

import asyncio
import gc
import multiprocessing
import multiprocessing.connection
import signal
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

from socsim.data.inputs import Inputs, recording
from socsim.errors import InputError, SocsimError
from socsim.explore.sweep.workers import end_with_parent
from socsim.web.problems import Problem, problem_of

Send = Callable[[Any], None]
Job = Callable[[Send], None]  # it must be picklable, and sends its results as it finds them

# A process keeps its caches. So a job that is no longer wanted may run this long, before it is killed.
_GRACE_S = 0.3
# A fork server starts a process with socsim already imported. Windows has none.
_START_METHOD = "spawn" if sys.platform == "win32" else "forkserver"
_PRELOADED = ["socsim.web.edits", "socsim.web.runs", "socsim.web.searches", "socsim.web.exports"]


class Outcome(NamedTuple):
    problem: Problem | None
    inputs: Inputs  # the files that the job read


class Worker:
    """Does one job at a time. A new job replaces the one before it."""

    def __init__(self) -> None:
        self._process: _Process | None = None
        self._running: asyncio.Task[Outcome] | None = None
        self._started_s = 0.0

    async def run(self, job: Job, receive: Send) -> Outcome:
        """Give each result to `receive`. After this call is cancelled, the job's results are dropped."""
        if self._running and not self._running.done():
            await asyncio.wait([self._running], timeout=self._started_s + _GRACE_S - time.monotonic())
            if not self._running.done():
                self.stop()
        if not (self._process and self._process.is_alive()):
            self._process = _Process()
        process = self._process
        process.receive, self._started_s = receive, time.monotonic()
        self._running = asyncio.create_task(process.run(job))
        try:
            return await asyncio.shield(self._running)
        except asyncio.CancelledError:
            process.receive = lambda result: None
            raise

    def stop(self) -> None:
        """End the process. The next job starts a new one."""
        if self._process:
            self._process.stop()
        self._process = self._running = None

    def stop_if_busy(self) -> None:
        if self._running and not self._running.done():
            self.stop()


class _Process:
    receive: Send

    def __init__(self) -> None:
        multiprocessing.set_forkserver_preload(_PRELOADED)
        context: Any = multiprocessing.get_context(_START_METHOD)
        self._pipe, other_end = context.Pipe()
        self._process = context.Process(target=_do_jobs, args=(other_end,), daemon=True)
        with other_end:
            self._process.start()

    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def stop(self) -> None:
        self._process.terminate()

    async def run(self, job: Job) -> Outcome:
        try:
            await asyncio.to_thread(self._pipe.send, job)
            while not isinstance(result := await asyncio.to_thread(self._pipe.recv), Outcome):
                self.receive(result)
        except (EOFError, OSError):
            error = InputError("the simulation's process died", "If memory ran out, use fewer frames")
            return Outcome(Problem(error), Inputs())
        return result


def _do_jobs(pipe: multiprocessing.connection.Connection) -> None:
    end_with_parent()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that temporary folders are removed
    gc.freeze()
    gc.set_threshold(50_000)
    while True:
        try:
            job = pipe.recv()
        except EOFError:
            return
        pipe.send(_outcome(job, pipe.send))


def _outcome(job: Job, send: Send) -> Outcome:
    with recording() as inputs:
        try:
            job(send)
        except SocsimError as error:
            return Outcome(problem_of(error, inputs), inputs)
        except Exception as error:  # a fault of socsim's own must not leave the page waiting
            traceback.print_exc()
            message = f"socsim failed with {error!r}. The terminal has the details."
            return Outcome(Problem(SocsimError(message)), inputs)
    return Outcome(None, inputs)
