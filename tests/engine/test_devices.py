"""The clocks of cameras and displays, and the latencies that come of them."""

import numpy as np
import pytest

import socsim


def mirror(camera=None, display=None, **more):
    """A camera at 25 fps, 6 ms of work, and a display at 50 Hz."""
    nodes = {
        "grab": {"kernel": "capture", "target": "CAPTURE1", "period": "40ms", "out": "raw", **(camera or {})},
        "work": {"time": "6ms", "target": "DSP1", "in": "raw", "out": "shown"},
        "show": {
            "kernel": "display",
            "target": "DISPLAY1",
            "period": "20ms",
            "in": "shown",
            **(display or {}),
        },
    }
    data = {name: {"image": "64x64", "buffers": 4} for name in ("raw", "shown")}
    return {"soc": "ideal", "depth": 3, "data": data, "nodes": nodes, "host": {"queues": "raw"}} | more


def main(workload):
    return socsim.simulate(workload).summary()["graphs"]["main"]


def ticks_ms(workload, node="grab", seed=0):
    return socsim.simulate(workload, frames=100, seed=seed).timeline.query("node == @node").end_ms.to_numpy()


def test_without_a_phase_the_wait_for_a_sync_is_anything_up_to_a_period():
    latency_ms = main(mirror())["latency_ms"]
    assert latency_ms["mean"] == pytest.approx(40 + 6 + 10, abs=20 / 14)
    assert 40 + 6 + 20 <= latency_ms["max"] <= 40 + 6 + 20 + 20 / 7


@pytest.mark.parametrize(("phase", "wait_ms"), [("0ms", 14), ("7ms", 1), ("25ms", 19)])
def test_a_given_phase_is_kept(phase, wait_ms):
    assert set(main(mirror(display={"phase": phase}))["latency_ms"].values()) == {46 + wait_ms}


def test_glass_to_glass_follows_the_middle_line():
    graph = main(mirror({"exposure": "5ms", "readout": "30ms"}, {"phase": 0, "scanout": "16ms"}))
    assert graph["latency_ms"]["mean"] == 30 + 6 + 14
    assert graph["glass_to_glass_ms"] == {"mean": 5 + 15 + 6 + 14 + 8, "max": 48}


def test_a_drifting_clock_runs_that_much_faster():
    assert np.diff(ticks_ms(mirror({"drift": "1000ppm"}))) == pytest.approx(40 / 1.001)


def test_jitter_moves_each_tick_and_does_not_add_up():
    errors_ms = ticks_ms(mirror({"jitter": "2ms"})) - 40 * np.arange(1, 101)
    assert 1.5 < np.abs(errors_ms).max() <= 2 and main(mirror({"jitter": "2ms"}))["fps"] == 25
    assert (ticks_ms(mirror({"jitter": "2ms"}), seed=1) != ticks_ms(mirror({"jitter": "2ms"}))).any()


def test_late_frames_are_counted():
    workload = mirror(display={"phase": 0}, deadline="70ms", frames=90)
    workload["nodes"]["work"]["time"] = ["6ms", "6ms", "22ms"]
    assert main(workload)["deadline"] == {"latency_ms": 70, "missed_frames": 30}


def test_the_run_that_is_shown_has_the_phase_that_misses_the_deadline():
    summary = socsim.simulate(mirror(deadline="62ms")).summary()
    assert (
        summary["graphs"]["main"]["deadline"]["missed_frames"] == 300 and "worst one" in summary["notes"][-1]
    )


@pytest.mark.parametrize(
    ("camera", "display", "message"),
    [
        ({"scanout": "1ms"}, {}, "only a display has 'scanout'"),
        ({}, {"exposure": "1ms"}, "only a camera has 'exposure'"),
        ({"jitter": "20ms"}, {}, "half the period"),
        ({"readout": "50ms"}, {}, "longer than the period"),
        ({"drift": 50}, {}, "like 50ppm"),
    ],
)
def test_an_impossible_clock_is_refused(camera, display, message):
    with pytest.raises(socsim.InputError, match=f"nodes.*{message}"):
        main(mirror(camera, display))
