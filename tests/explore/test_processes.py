"""Sweeps in real processes: stopped, killed, and on a cluster."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import socsim
from tests.graphs import chain

PLUGIN = """
import socsim
from prices import TIME

@socsim.kernel("sweep_test.invert", targets="DSP1", cost=lambda image: TIME)
def invert(image):
    return 255 - image
"""


@pytest.fixture
def sweep(tmp_path):
    """Start a long sweep of a workload with a user's kernel, and wait for its first rows."""
    workload = chain("10ms +- 1ms", "9ms +- 2ms", frames=1500)
    workload["data"] |= {"picture": {"image": "64x64", "format": "U8"}, "inverse": {}}
    workload["nodes"]["invert"] = {"kernel": "sweep_test.invert", "in": ["picture"], "out": ["inverse"]}
    (tmp_path / "w.json").write_text(json.dumps(workload))
    (tmp_path / "plugin.py").write_text(PLUGIN)
    (tmp_path / "prices.py").write_text("TIME = '10ms'")
    command = "sweep w.json --plugin plugin.py --vary host.work=1..30ms --json --out out"
    started = []

    def start(*more):
        before = stored(tmp_path)
        process = subprocess.Popen(
            [sys.executable, "-m", "socsim", *command.split(), *more],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(Path(socsim.__file__).parent.parent)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        while stored(tmp_path) == before and process.poll() is None:
            time.sleep(0.005)
        return process

    yield start
    for process in started:
        process.kill()


def stored(folder):
    path = folder / "out" / "points.jsonl"
    return path.read_text().count("\n") if path.exists() else 0


def check_complete(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    table = pd.DataFrame(json.loads(out))
    assert table["host.work"].tolist() == [f"{work}ms" for work in range(1, 31)]
    assert table.fps[0] == pytest.approx(50, rel=0.01)  # the plugin's 10 ms share DSP1 with another 10
    assert table.fps[29] == pytest.approx(1000 / 30, rel=0.01)
    return err


def test_the_same_command_resumes_after_ctrl_c_and_after_a_kill(sweep, tmp_path):
    process = sweep("--jobs", "2")
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err) == (130, False)
    process = sweep("--jobs", "2")
    process.kill()
    process.communicate(timeout=60)  # the workers hold its pipes, so this also waits for them to end
    assert 0 < (done := stored(tmp_path)) < 30
    assert f"Resuming: {done} of 30" in check_complete(sweep("--jobs", "2"))
    assert stored(tmp_path) <= 31  # one line may have been torn


def test_a_cluster_finishes_although_a_worker_is_killed(sweep, tmp_path):
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(
            **options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, local_directory=str(tmp_path)
        ) as cluster,
        Client(cluster) as client,
    ):
        victim = min(client.run(os.getpid).values())
        process = sweep("--cluster", cluster.scheduler_address)
        os.kill(victim, signal.SIGKILL)
        assert stored(tmp_path) < 30
        check_complete(process)
