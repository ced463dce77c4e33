"""How the losses of several elements add up at a sink."""

import pytest

import socsim
from tests.runtimes.gstreamer.lines import LIVE, simulated, sink, work

LEAKY = "queue leaky=downstream max-size-buffers=1"


@pytest.mark.parametrize(("join", "combined"), [("funnel", sum), ("matroskamux", max)])
def test_a_mixer_misses_what_its_worst_branch_loses_and_a_funnel_what_all_lose(join, combined):
    branches = " ".join(f"t. ! {LEAKY} ! {work(time_ms)} ! join." for time_ms in (60, 90))
    figures = simulated(f"{LIVE} ! tee name=t {join} name=join ! fakesink {branches}")["gstreamer"]
    assert len(figures["dropped_by"]) == 2
    assert figures["sinks"]["fakesink0"]["dropped_frames"] == combined(figures["dropped_by"].values())


def test_a_frame_that_eight_branches_drop_counts_once():
    graph = socsim.simulate("four_networks", frames=40).summary()["graphs"]["main"]
    assert graph["dropped_frames"] > 0
    assert graph["delivered_frames"] + graph["dropped_frames"] == 40


def test_losses_one_after_another_are_added():
    figures = sink(f"{LIVE} ! {LEAKY} ! {work(60)} ! {LEAKY} ! {work(90)} ! fakesink")
    assert figures["delivered"] + figures["dropped_frames"] == 100
