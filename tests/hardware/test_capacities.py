"""What a chip's ports, line memories and codecs can carry."""

from pathlib import Path

import pytest

import socsim
from socsim.simulation.verify import verify

APPLICATIONS = Path(__file__).parents[1] / "data" / "applications"


def camera(size="1920x1080", count=1, rate="30fps", **params):
    node = {"kernel": "capture", "period": rate, "params": params}
    return node, {"image": size, "format": "U16", "count": count}


def rules(soc, *cameras, nodes=(), data=()):
    """The capacities that these cameras, and any more nodes, exceed."""
    workload = {
        "soc": soc,
        "soc_settings": {"ddr.rate_mt_s": 10**6, "tiovx.shared_memory": "8GiB"},
        "data": {f"raw{index}": each for index, (_, each) in enumerate(cameras)} | dict(data),
        "nodes": {f"cam{index}": each | {"out": [f"raw{index}"]} for index, (each, _) in enumerate(cameras)}
        | dict(nodes),
    }
    return [each.rule for each in verify(workload).refusals if each.is_hardware]


def test_24_gbit_s_do_not_go_through_one_port():
    workload = socsim.load(APPLICATIONS / "camera_link.yaml").with_settings({"vars.rate": "60fps"})
    note = socsim.simulate(workload).summary()["notes"][0]
    assert note.startswith("A board would refuse")
    assert "23.9 Gbit/s" in note and "carries 6 Gbit/s" in note


@pytest.mark.parametrize(
    ("soc", "cameras", "broken"),
    [
        ("am62a", [camera("3840x2160", 2)], []),  # 5.97 Gbit/s
        ("am62a", [camera("3840x2160", 2, bits=14)], ["ports.cameras"]),
        ("am62a", [camera("3840x2160", lanes=1)], ["ports.lanes"]),
        ("am62a", [camera("640x480", 17)], ["ports.virtual_channels"]),
        ("j721e", [camera("3840x2160", 4)], []),
        ("j721e", [camera("3840x2160", 1, "120fps")], ["ports.lanes"]),
        # 17.9 of 20 Gbit/s, but two of these do not go on one port.
        ("j721e", [camera("3840x2160", 3, "60fps")], ["ports.cameras"]),
        ("j784s4", [camera("3840x2160", 3, "60fps")], []),
        # 5 + 3 + 2 and 4 + 3 + 3 Gbit/s: filling one port after the other does not find that.
        ("j721e", [camera(f"{n}00x1000", rate="1000fps", bits=10) for n in (5, 4, 3, 3, 3, 2)], []),
        ("ideal", [camera("3840x2160", 17, "120fps")], []),
    ],
)
def test_cameras_are_spread_over_the_ports(soc, cameras, broken):
    assert rules(soc, *cameras) == broken


@pytest.mark.parametrize(("size", "broken"), [("4096x2160", []), ("4208x3120", ["line_width"])])
def test_the_isp_takes_lines_up_to_its_width(size, broken):
    viss = {"kernel": "vpac.viss", "target": "VPAC2_VISS1", "in": ["raw0"], "out": ["colour"]}
    assert rules("j784s4", camera(size), nodes={"viss": viss}, data={"colour": {}}) == broken


@pytest.mark.parametrize(
    ("soc", "size", "count", "broken"),
    [
        ("am62a", "1920x1080", 2, []),
        ("am62a", "1920x1080", 3, ["ports.displays"]),
        ("am62a", "3840x2160", 1, ["ports.pixel_clock"]),
        ("j721e", "3840x2160", 1, []),
    ],
)
def test_displays_have_pipes_and_a_pixel_clock(soc, size, count, broken):
    nodes = {f"show{index}": {"kernel": "display", "in": ["picture"]} for index in range(count)}
    assert rules(soc, nodes=nodes, data={"picture": {"image": size, "format": "NV12"}}) == broken


@pytest.mark.parametrize(("target", "broken"), [("VENC1", ["codec.streams"]), ("CODEC1+CODEC2", [])])
def test_each_codec_keeps_only_so_many_streams_open(target, broken):
    encode = {
        "kernel": "codec.h264_encode",
        "target": target,
        "replicate": 40,
        "in": ["video"],
        "out": ["bits"],
    }
    data = {"video": {"image": "320x240", "format": "NV12", "count": 40}, "bits": {}}
    assert rules("j784s4", nodes={"encode": encode}, data=data) == broken


@pytest.mark.parametrize(
    ("caps", "broken"),
    [
        ("width=1920,height=1080,framerate=30/1", []),
        ("width=1920,height=1080,framerate=250/1", ["ports.lanes"]),
        ("width=4208,height=1080,framerate=30/1", ["ports.pixel_clock", "line_width"]),
    ],
)
def test_a_launch_line_has_the_same_capacities(caps, broken):
    line = f"v4l2src ! video/x-bayer,format=rggb12,{caps} ! tiovxisp ! kmssink"
    plan = verify({"runtime": "gstreamer", "soc": "am62a", "pipeline": line})
    assert [each.rule for each in plan.refusals] == broken
