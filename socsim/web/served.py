"""One served workload: its state, and what each message from the page does to it."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from dataclasses import replace
from functools import partial
from typing import Any

from socsim.data.inputs import Inputs
from socsim.data.yaml_text import parse_value
from socsim.errors import InputError
from socsim.runtimes.tuning import Goal
from socsim.web import messages
from socsim.web.edits import Edit, edit_job
from socsim.web.exports import Download, export_job
from socsim.web.problems import Problem
from socsim.web.runs import Advised, Exports, LiveRun, advice_job, run_job
from socsim.web.scenario import Scenario
from socsim.web.searches import SearchProgress, sweep_job, tune_job
from socsim.web.state import State
from socsim.web.updater import PageUpdater, Viewer
from socsim.web.workers import Job, Worker

_POLL_S = 0.2
_ADVICE_DELAY_S = 0.3  # no advice is started while the changes keep coming
_PROGRESS_EVERY_S = 0.2


class ServedWorkload:
    """Every browser tab shows the same state."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._workers = {name: Worker() for name in ("run", "advice", "search", "export")}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._inputs = Inputs()
        self._before_edit: Scenario | None = None  # until the edited file has been read

    async def open(self) -> None:
        """Make the first run. Raises its error, since there is no good run to show yet."""
        runs: list[LiveRun] = []
        outcome = await self._workers["run"].run(partial(run_job, self._scenario), runs.append)
        if outcome.problem:
            raise outcome.problem.error
        self._inputs, self._document = outcome.inputs, runs[0].scenario.source
        self.state = State(runs[0], runs[0].report_html)
        self.updater = PageUpdater(self.state)
        self._start("advice", self._advise())
        self._start("watch", self._watch_files())

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        for worker in self._workers.values():
            worker.stop()

    def receive(self, text: str | bytes, viewer: Viewer) -> None:
        self._follow_files()  # so that an edit that was saved before this message also comes before it
        state = self.state
        settings_before, state.notice = state.history.settings, ""
        try:
            self._handle(messages.parse_message(text), viewer)
        except InputError as error:
            state.notice = str(error)
        if state.history.settings is not settings_before:
            self._run_again()
        self.updater.update(answering=viewer)

    def _handle(self, message: messages.Message, viewer: Viewer) -> None:
        state, history = self.state, self.state.history
        match message:
            case messages.TypeValue(text=""):
                history.replace(history.without([message.setting]))
            case messages.TypeValue():
                history.set({message.setting: parse_value(message.text, message.setting)})
            case messages.ApplySettings():
                history.set(message.settings)
            case messages.Press(do="undo"):
                history.undo()
            case messages.Press(do="redo"):
                history.redo()
            case messages.Press(do="reset"):
                history.replace({})
            case messages.Press(do="pin"):
                state.baseline = state.run
            case messages.Press(do="unpin"):
                state.baseline = None
            case messages.Press(do="cancel"):
                self._cancel_search()
            case messages.LoadPoint() if state.search and message.point < len(state.search.points):
                history.replace(state.search.settings_of(message.point))
            case messages.Tune():
                goal = Goal(message.fps, message.latency_ms, worst_latency_ms=message.worst_latency_ms)
                job = partial(
                    tune_job, self._present(), goal, 1 if message.effort is None else message.effort
                )
                self._start_search(SearchProgress("tune", history.settings), job)
            case messages.Sweep():
                job = partial(sweep_job, self._present(), message.vary())
                self._start_search(SearchProgress("sweep", history.settings), job)
            case messages.Export() if state.exporting:
                raise InputError("another export is in progress", "Try again when it has come")
            case messages.Export():
                state.exporting = message.what
                self._start("export", self._export(message.what, viewer))

    def _present(self) -> Scenario:
        return replace(self._scenario, settings=self.state.history.settings)

    def _start(self, name: str, work: Coroutine[Any, Any, None]) -> None:
        """Start a task in place of the one that has this name."""
        if earlier := self._tasks.get(name):
            earlier.cancel()
        self._tasks[name] = asyncio.create_task(work)

    def _run_again(self) -> None:
        self._tasks["advice"].cancel()
        self._workers["advice"].stop_if_busy()
        self.state.is_running = True
        self._start("run", self._run())

    async def _run(self) -> None:
        state, runs = self.state, list[LiveRun]()
        if self._before_edit:  # if this fails, the run fails in the same way
            await self._workers["run"].run(
                partial(edit_job, self._before_edit, self._scenario), self._take_edit
            )
        outcome = await self._workers["run"].run(partial(run_job, self._present()), runs.append)
        for path, version in outcome.inputs.items():
            self._inputs.setdefault(path, version)
        state.is_running, state.problem = False, outcome.problem
        for run in runs:
            if run.runtime != state.run.runtime:
                state.export_names = []
            state.run, state.report_html, state.is_outdated = run, run.report_html, False
        self._start("advice", self._advise())
        self.updater.update()

    def _take_edit(self, edit: Edit) -> None:
        history, notices = self.state.history, []
        self._document, self._before_edit = edit.document, None
        if names := [
            name for name, value in history.settings.items() if (name, value) in edit.overwritten.items()
        ]:
            notices.append(f"The file's new value replaces the page's, for {', '.join(names)}.")
            history.replace(history.without(names))
        if edit.hidden:
            notices.append(
                f"The file's new value has no effect, for {', '.join(edit.hidden)}: the command line sets it. "
                "Change it on the page, or start 'socsim serve' without that option."
            )
        self.state.notice = " ".join(notices) or self.state.notice

    async def _advise(self) -> None:
        state = self.state

        def show(result: Exports | Advised) -> None:
            if isinstance(result, Exports):
                state.export_names = result.names
            else:
                state.report_html = result.report_html
            self.updater.update()

        if state.report_html is state.run.report_html:
            await asyncio.sleep(_ADVICE_DELAY_S)
            outcome = await self._workers["advice"].run(partial(advice_job, state.run.scenario), show)
            self._mention("There is no advice", outcome.problem)

    def _start_search(self, search: SearchProgress, job: Job) -> None:
        self.state.search = search
        self._start("search", self._search(search, job))

    def _cancel_search(self) -> None:
        if (search := self.state.search) and search.state == "running":
            self._tasks["search"].cancel()
            self._workers["search"].stop()
            search.state = "cancelled"

    async def _search(self, search: SearchProgress, job: Job) -> None:
        async def show_progress() -> None:
            while search.state == "running":
                self.updater.update()
                await asyncio.sleep(_PROGRESS_EVERY_S)

        self._start("progress", show_progress())
        outcome = await self._workers["search"].run(job, search.add)
        search.state = "done"
        if outcome.problem:
            search.state, search.sentence = "failed", str(outcome.problem.error)
        self.updater.update()

    async def _export(self, what: str, viewer: Viewer) -> None:
        def hand_over(download: Download) -> None:
            self.state.notice = download.note
            viewer.send({"download": {"name": download.name, "text": download.text}})

        outcome = await self._workers["export"].run(
            partial(export_job, self.state.run.scenario, what), hand_over
        )
        self.state.exporting = None
        self._mention("Nothing was exported", outcome.problem)

    def _mention(self, consequence: str, problem: Problem | None) -> None:
        if problem:
            self.state.notice = f"{consequence}: {problem.error}"
        self.updater.update()

    async def _watch_files(self) -> None:
        while True:
            await asyncio.sleep(_POLL_S)
            self._follow_files()

    def _follow_files(self) -> None:
        if not (changed := self._inputs.refresh()):
            return
        self._before_edit = self._before_edit or replace(self._present(), source=self._document)
        if search := self.state.search:
            self._cancel_search()
            search.is_outdated = True
        if set(changed) & set(self._scenario.plugins):  # a process cannot forget a kernel
            for worker in self._workers.values():
                worker.stop()
        self.state.notice, self.state.is_outdated = "", True
        self._run_again()
        self.updater.update()
