"""What the page says when the file is edited. The jobs run in this process, with no server."""

import asyncio
import json
import shlex
from pathlib import Path

import pytest

from socsim.web import served, workers
from socsim.web.scenario import Scenario
from socsim.web.updater import Viewer

GRAPH = """soc: j721e
frames: 6
depth: 2
data: {first: {bytes: 4, buffers: 2}, second: {bytes: 4, buffers: 2}}
nodes:
  a: {time: 5ms, target: DSP1, out: [first]}
  b: {time: 5ms, target: DSP2, in: [first], out: [second]}
  c: {time: 5ms, target: MPU_0, in: [second]}
"""
PIPELINE = "runtime: gstreamer\nsoc: am62a\nframes: 6\npipeline: videotestsrc ! fakesink\n"


class InProcess(workers.Worker):
    async def run(self, job, receive):
        return workers._outcome(job, receive)


@pytest.fixture
def after_edit(tmp_path, monkeypatch):
    """Serves GRAPH by a relative path, makes the settings, and saves the text. Returns the state and the HTML."""
    monkeypatch.setattr(served, "Worker", InProcess)
    monkeypatch.chdir(tmp_path)
    file = Path("my app.yaml")

    async def drive(text, settings, options):
        file.write_text(GRAPH)
        page, viewer = served.ServedWorkload(Scenario(str(file), options)), Viewer(lambda message: None)

        async def send(message):
            page.receive(json.dumps(message), viewer)
            while page.state.is_running:
                await asyncio.sleep(0)

        await page.open()
        page.updater.viewers.add(viewer)
        page.state.export_names = ["settings.c"]  # they come with the advice
        await send({"do": "set", "settings": settings})
        file.write_text(text + "# saved\n")
        await send({"do": "unpin"})  # each message first looks for edits
        page.close()
        return page.state, viewer.has

    return lambda text, settings, options=None: asyncio.run(drive(text, settings, options or {}))


def test_the_command_runs_from_any_folder(after_edit, tmp_path, monkeypatch, socsim_command):
    state, parts = after_edit(GRAPH, {"depth": 1})
    monkeypatch.chdir(tmp_path.parent)
    summary = json.loads(socsim_command(*shlex.split(" ".join(state.run.command))[1:], "--json").out)
    assert summary["graphs"]["main"]["fps"] == state.run.row["fps"] < 100
    assert "no longer" not in parts["exports"]


@pytest.mark.parametrize(("text", "is_said"), [(GRAPH + "colour: blue\n", True), (GRAPH, False)])
def test_the_command_is_not_said_to_give_the_run_of_a_file_that_is_now_broken(after_edit, text, is_said):
    state, parts = after_edit(text, {})
    assert bool(state.problem) == ("no longer gives it" in parts["exports"]) == is_said


def test_an_edit_that_the_command_line_hides_is_named(after_edit):
    state, _ = after_edit(GRAPH.replace("depth: 2", "depth: 1"), {}, {"depth": 3, "frames": 8})
    assert "has no effect, for depth: the command line sets it" in state.notice


def test_an_edit_of_any_value_that_a_shorthand_sets_replaces_it(after_edit):
    state, _ = after_edit(GRAPH.replace("buffers: 2}}", "buffers: 1}}"), {"buffers": 3, "depth": 3})
    assert state.history.settings == {"depth": 3}


def test_another_runtime_drops_the_settings_and_exports_of_the_old_one(after_edit):
    state, _ = after_edit(PIPELINE, {"host.work": "1ms"})
    assert (state.problem, state.history.settings, state.export_names) == (None, {}, [])
