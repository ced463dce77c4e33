"""NVIDIA's elements in launch lines, the modules, and cameras that fail."""

import pytest

import socsim
from socsim.explore.streams import stream_capacity
from tests.runtimes.gstreamer.deepstream.pipelines import figures, pipeline

FILE = "filesrc location=sample_1920x1080.h264 ! h264parse ! nvv4l2decoder ! m.sink_{} "
MUXER = "nvstreammux name=m batch-size=2 width=1920 height=1080 ! nvinfer name=primary batch-size=2 ! "


def line(text, soc="jetson_orin_nx", **elements):
    workload = {"runtime": "gstreamer", "soc": soc, "frames": 60, "pipeline": text}
    elements = {"primary": {"network": "yolov8s"}} | elements
    return socsim.simulate(workload | {"elements": elements}).summary()


def test_a_launch_line_gives_what_its_short_form_does():
    spelt_out = line(FILE.format(0) + FILE.format(1) + MUXER + "fakesink")["deepstream"]
    primary = {"network": {"published": "yolov8s"}, "network-mode": 2}
    keys = {
        "primary": primary,
        "tracker": {"enable": False},
        "sink": {"sync": False},
        "soc": "jetson_orin_nx",
    }
    short = figures(pipeline(sources={"file": {"count": 2, "live": False}}, **keys))
    assert [each["fps"] for each in spelt_out["streams"]] == pytest.approx(
        [each["fps"] for each in short["streams"]], rel=0.01
    )


def test_a_line_with_a_tracker_a_classifier_a_tiler_and_an_encoder():
    rest = (
        "nvtracker ll-config-file=config_tracker_NvDCF_perf.yml ! nvinfer name=colour process-mode=2 ! "
        "nvmultistreamtiler width=1280 height=720 ! nvvideoconvert ! nvdsosd ! nvvideoconvert ! nvv4l2h264enc ! "
        "h264parse ! rtph264pay ! udpsink name=out sync=false"
    )
    summary = line(FILE.format(0) + FILE.format(1) + MUXER + rest)
    assert (
        summary["gstreamer"]["sinks"]["out"]["delivered"] == 120
        and summary["deepstream"]["labels"]["colour"]["objects"]
    )
    assert all(summary["engines"][each]["utilization"] > 0.02 for each in ("VIC", "NVDEC", "NVENC"))
    with pytest.raises(socsim.VerifyError, match="x264enc"):
        line(FILE.format(0) + FILE.format(1) + MUXER + rest, "jetson_orin_nano")


def test_the_demuxer_gives_each_sink_its_own_stream():
    rest = "nvstreamdemux name=d d.src_0 ! queue ! fakesink name=a d.src_1 ! queue ! nv3dsink name=b"
    sinks = line(FILE.format(0) + FILE.format(1) + MUXER + rest)["gstreamer"]["sinks"]
    assert [each["delivered"] for each in sinks.values()] == [60, 60] and sinks["b"]["fps"] == pytest.approx(
        30
    )


@pytest.mark.parametrize(("codec", "streams"), [("h264", 15), ("h265", 37)])
def test_each_codec_has_its_own_count_of_streams(codec, streams):
    sources = {"file": {"count": 4, "live": False, "codec": codec}}
    found = figures(pipeline(sources=sources, primary=None, sink={"sync": False}))
    assert sum(each["fps"] for each in found["streams"]) // 30 == streams


def test_a_power_mode_sets_clocks_and_cores():
    def network_ms(soc, **settings):
        workload = pipeline(
            soc=soc, soc_settings=settings, primary={"network": {"published": "resnet50"}}, frames=2
        )
        return figures(workload)["networks"]["primary"]["one_image_ms"]

    assert (
        network_ms("Orin Nano Super")
        == network_ms("orin_nano", power_mode="maxn_super")
        < network_ms("orin_nano")
    )
    assert network_ms("orin_nano", power_mode="7W") > 1.5 * network_ms("orin_nano")
    with pytest.raises(socsim.InputError, match="15W, 7W, 25W, MAXN_SUPER"):
        network_ms("orin_nano", power_mode="30W")


@pytest.mark.parametrize(("timeout", "lost"), [("never", 30), ("200ms", 15), ("50ms", 0)])
def test_a_dead_camera_limits_the_others_to_one_batch_in_each_timeout(timeout, lost):
    sources = {
        "good": {"period": "10fps"},
        "bad": {"period": "10fps", "outages": [{"at": "2s", "for": "3s"}]},
    }
    good, bad = figures(pipeline(sources=sources, frames=100, muxer={"batched-push-timeout": timeout}))[
        "streams"
    ]
    assert bad["dropped_frames"] == 30 and good["dropped_frames"] == pytest.approx(lost, abs=5)


def test_the_new_muxer_scales_nothing_and_counts_its_timeout_from_its_last_push():
    sources = {"fast": {"period": "20fps"}, "slow": {"period": "1fps", "size": "640x480"}}
    result = socsim.simulate(
        pipeline(sources=sources, frames=200, muxer={"new": True}, tracker={"enable": False})
    )
    assert result.summary()["deepstream"]["streams"][0]["fps"] == pytest.approx(5, rel=0.15)
    assert result.summary()["graphs"]["main"]["nodes"]["mux"]["mean_ms"] < 0.1


def test_the_count_of_streams_is_the_most_that_keep_up_and_has_a_range():
    primary = {"network": {"time": {1: "22ms", 2: "44ms"}}}
    found = stream_capacity(socsim.load(pipeline(primary=primary, tracker={"enable": False})))
    assert (found.streams, found.limit) == (4, "GPU") and found.least <= 4 <= found.most
