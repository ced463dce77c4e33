import pytest

import socsim
from tests.runtimes.gstreamer.lines import CAMERA, simulated, work

MIRROR = f"{CAMERA} ! {work(5)} ! kmssink sync=false"


def mirror(camera=(), display=()):
    elements = {"v4l2src0": dict(camera), "kmssink0": {"refresh-hz": 50, **dict(display)}}
    return simulated(MIRROR, elements=elements)["graphs"]["main"]


def test_the_worst_latency_covers_every_phase_of_the_display():
    worst_ms = [
        mirror({"phase": 0}, {"phase": f"{phase}ms"})["latency_ms"]["max"] for phase in range(0, 20, 2)
    ]
    assert max(worst_ms) - min(worst_ms) == pytest.approx(18)
    assert max(worst_ms) <= mirror()["latency_ms"]["max"] <= 40 + 5 + 20 + 3


def test_a_sink_has_the_latency_of_all_phases_too():
    summary = simulated(MIRROR, elements={"kmssink0": {"refresh-hz": 50}})
    assert summary["gstreamer"]["sinks"]["kmssink0"]["latency_ms"] == summary["graphs"]["main"]["latency_ms"]


def test_glass_to_glass_adds_exposure_read_out_and_scan_out():
    graph = mirror({"phase": 0, "exposure": "8ms", "readout": "10ms"}, {"phase": "7ms", "scanout": "16ms"})
    assert graph["latency_ms"]["mean"] == pytest.approx(10 + 7)
    assert graph["glass_to_glass_ms"]["mean"] == pytest.approx(8 + 17 - 10 / 2 + 16 / 2)


def test_a_drifting_camera_has_another_rate():
    assert mirror({"drift": "1%"})["fps"] == pytest.approx(25.25, rel=0.002)


def test_a_read_out_longer_than_the_frame_is_refused():
    with pytest.raises(socsim.InputError, match=r"readout is longer than the period"):
        mirror({"readout": "50ms"})


def test_a_leaky_queue_is_the_last_resort_for_a_latency():
    line = f"videotestsrc is-live=true ! video/x-raw,width=64,height=48,framerate=25/1 ! queue ! {work(50)} ! fakesink"
    workload = {"runtime": "gstreamer", "soc": "ideal", "pipeline": line, "frames": 100}
    assert (
        socsim.tune(workload, latency_ms=170).result.summary()["graphs"]["main"]["latency_ms"]["mean"] <= 170
    )
