"""No command replaces its input, or a user's file without keeping it."""

import os
import threading
import time
from pathlib import Path

import pytest

from socsim.data.files import write_text
from socsim.data.inputs import recording
from socsim.data.replacing import folder_lock

WORKLOAD = """\
soc: j721e
frames: 10
data: {input: {image: 32x32, format: U8}, output: {}}
nodes: {invert: {kernel: not, in: [input], out: [output]}}
host: {queues: [input]}
"""
LOG = Path(__file__).parents[1] / "data/board/flow/console.log"


@pytest.fixture(autouse=True)
def _workload(socsim_command):
    Path("w.yaml").write_text(WORKLOAD)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("export w.yaml --out main.c", "main.c"),
        ("run w.yaml --out .", "settings.c"),
        ("tune w.yaml --fps 30 --out .", "tuned.yaml"),
        ("sweep w.yaml --vary depth=1 --out .", "sweep.csv"),
        ("compare w.yaml w.yaml --out .", "compare.json"),
    ],
)
def test_a_users_file_is_kept(socsim_command, command, name):
    Path(name).write_text("mine")
    ran = socsim_command(*command.split())
    assert (ran.status, f"{name} is kept as {name}.1.bak" in ran.err) == (0, True)
    assert [path.read_text() for path in Path().glob("*.bak")] == ["mine"]
    assert Path(name).read_text() != "mine"


def test_its_own_file_is_replaced_until_the_user_edits_it(socsim_command):
    for depth in (1, 2):
        socsim_command("export", "w.yaml", "--set", f"depth={depth}", "--out", "main.c")
    assert not list(Path().glob("*.bak"))
    for number in (1, 2):
        Path("main.c").write_text(edited := Path("main.c").read_text() + f"// {number}\n")
        socsim_command("export", "w.yaml", "--out", "main.c")
        assert Path(f"main.c.{number}.bak").read_text() == edited


def test_tune_does_not_replace_the_workload_that_it_tunes(socsim_command):
    socsim_command("tune", "w.yaml", "--fps", "30", "--out", "t")
    before = contents()
    ran = socsim_command("tune", "t/tuned.yaml", "--fps", "60", "--out", "t")
    assert (ran.status, "tuned.yaml: this file is one of the command's inputs" in ran.err) == (2, True)
    assert contents() == before


def test_run_does_not_replace_the_pictures_that_it_is_given(socsim_command):
    socsim_command("run", "w.yaml", "--pixels", "2", "--out", "q")
    before = contents()
    ran = socsim_command("run", "w.yaml", "--input", "input=q/pictures", "--out", "q")
    assert (ran.status, "one of the command's inputs" in ran.err) == (2, True)
    assert contents() == before


@pytest.mark.parametrize("out", ["chip.yaml", "base.yaml", "plugin.py", "link"])
def test_what_is_read_indirectly_or_under_another_name_is_an_input(socsim_command, out):
    Path("base.yaml").write_text("extends: j721e")
    Path("chip.yaml").write_text("extends: base.yaml")
    Path("plugin.py").write_text("import socsim")
    Path("link").symlink_to("w.yaml")
    before = contents()
    command = "export w.yaml --soc chip.yaml --plugin plugin.py --format c --out"
    assert "one of the command's inputs" in socsim_command(*command.split(), out).err
    assert contents() == before


def test_a_folder_can_be_imported_into_itself_again(socsim_command):
    Path("console.log").write_bytes(LOG.read_bytes())
    assert [socsim_command("import", ".", "--out", "board.yaml").status for _ in range(2)] == [0, 0]


def test_what_another_command_has_just_written_is_kept():
    with recording():
        write_text(Path("sweep.csv"), "the other one's")
        os.utime("sweep.csv", (time.time() + 1,) * 2)  # a file's clock is coarser than ours
        write_text(Path("sweep.csv"), "ours")
    assert Path("sweep.csv.1.bak").read_text() == "the other one's"


def test_commands_take_turns_at_a_folder():
    order = []

    def other():
        with folder_lock(Path("out")):
            order.append("second")

    with folder_lock(Path("out")):
        (thread := threading.Thread(target=other)).start()
        thread.join(0.1)
        order.append("first")
    thread.join()
    assert order == ["first", "second"]


def test_without_a_cache_every_file_is_the_users(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "w.yaml")
    for text in ("first", "second", "second"):
        with folder_lock(Path()):
            write_text(Path("a.c"), text)
    assert [path.read_text() for path in sorted(Path().glob("a.c*"))] == ["second", "first"]
