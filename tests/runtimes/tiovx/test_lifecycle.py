import json

import pytest

import socsim
from socsim.simulation.result import run_of
from tests.kernels.users import forget_user_kernels  # noqa: F401

WORKLOAD = {
    "soc": "ideal",
    "frames": 2,
    "soc_settings": {
        "engines.core.message": "1ms",
        "tiovx.startup": {
            "verify": "2ms",
            "allocate": "1ms",
            "create": "5ms",
            "control": "3ms",
            "delete": "4ms",
        },
    },
    "data": {"source": {"image": "8x8"}, "result": {}},
    "nodes": {
        "a": {"kernel": "not", "target": "DSP1", "time": "10ms", "in": ["source"], "out": ["between"]},
        "b": {"kernel": "tuned", "in": ["between"], "out": ["result"]},
    },
}


def test_the_host_awaits_each_message_before_the_next():
    socsim.kernel("tuned", targets="DSP2", cost="10ms", control=print)(lambda picture: picture)
    result = socsim.simulate(WORKLOAD, startup=True)
    run = run_of(result)
    log = [(run.plan.tasks[row["task"]], row["start_ns"] / 1e6) for row in run.rows]
    assert [(task.name, task.target, start_ms) for task, start_ms in log] == [
        ("verify main", "MPU_0", 0),
        ("allocate source", "MPU_0", 4),
        ("allocate result", "MPU_0", 5),
        ("allocate between", "MPU_0", 6),
        ("create a", "DSP1", 8),
        ("create b", "DSP2", 15),
        ("control b", "DSP2", 22),
        ("a", "DSP1", 27),
        ("b", "DSP2", 38),
        ("a", "DSP1", 50),
        ("b", "DSP2", 61),
        ("delete a", "DSP1", 73),
        ("delete b", "DSP2", 79),
    ]
    figures = result.summary()["startup"]
    assert [figures[f"{phase}_ms"] for phase in ("verify", "allocate", "create", "control", "delete")] == [
        4,
        3,
        14,
        5,
        12,
    ]
    assert figures["origin"] == "given"


def test_start_up_is_drawn_and_does_not_change_the_steady_state(socsim_command, tmp_path):
    plain = json.loads(socsim_command("run", "edges", "--frames", 40, "--json").out)
    whole = json.loads(
        socsim_command("run", "edges", "--frames", 40, "--json", "--startup", "--out", "out").out
    )
    assert "startup" not in plain
    assert whole["startup"]["origin"] == "assumed"
    assert whole["graphs"]["main"]["fps"] == pytest.approx(plain["graphs"]["main"]["fps"], rel=0.01)
    assert (tmp_path / "out/startup.png").read_bytes().startswith(b"\x89PNG")


def test_the_shared_region_is_finite(socsim_command):
    status, _, err = socsim_command("run", "rgb_to_gray", "--startup", "--set", "soc.tiovx.shared_memory=1MB")
    assert status == 2
    assert "1689600 bytes" in err
    assert "1000000 bytes" in err
