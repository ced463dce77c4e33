import numpy as np
import pytest

import socsim
from socsim.errors import InputError
from socsim.kernels.dmpac.packing import unpack_disparity, unpack_flow
from socsim.simulation.loading import runtime_of
from socsim.simulation.verify import verify

CAMERA = (
    "v4l2src io-mode=5 ! queue leaky=2 ! video/x-bayer,width=1920,height=1080,framerate=30/1,format=rggb "
    "! tiovxisp name=isp ! video/x-raw,format=NV12"
)
DECODED = "filesrc location=a_1280x720.h264 ! h264parse ! v4l2h264dec name=decoder"
FILE = f"{DECODED} capture-io-mode=5 ! tiovxmemalloc name=alloc pool-size=8"
SMALL = "videotestsrc name=source ! video/x-raw,format=NV12,width=320,height=240"


def workload(line, soc="am62a", frames=40, **elements):
    return {"runtime": "gstreamer", "soc": soc, "pipeline": line, "frames": frames, "elements": elements}


def simulated(line, soc="am62a", **elements):
    return socsim.simulate(workload(line, soc, **elements)).summary()


def node_ms(summary, name):
    return summary["graphs"]["main"]["nodes"][name]["mean_ms"]


def size(width, height):
    return f"video/x-raw,width={width},height={height}"


def detector(model, width, height, name="post"):
    return (
        f"tiovxmultiscaler name=split split. ! queue ! {size(width, height)} ! tiovxdlpreproc model={model} "
        f"! tidlinferer name=net model={model} ! {name}.tensor split. ! queue ! {name}.sink "
        f"tidlpostproc name={name} model={model} ! fakesink"
    )


def test_elements_without_a_queue_take_turns_and_with_one_overlap():
    stages = [f"tiovxmultiscaler name=scale ! {size(1280, 720)}", "tiovxldc name=warp"]
    serial = simulated(f"{FILE} ! {' ! '.join(stages)} ! fakesink")
    parallel = simulated(f"{FILE} ! {' ! queue ! '.join(stages)} ! fakesink")
    times_ms = node_ms(serial, "scale"), node_ms(serial, "warp")
    assert serial["graphs"]["main"]["period_ms"] == pytest.approx(sum(times_ms), rel=0.05)
    assert parallel["graphs"]["main"]["period_ms"] == pytest.approx(max(times_ms), rel=0.05)


def test_the_next_elements_pool_wins_and_bounds_the_frames_in_flight():
    line = (
        f"{FILE} ! tiovxmultiscaler name=a src_0::pool-size=9 ! queue ! tiovxldc sink::pool-size=3 "
        "! identity sleep-time=20000 ! fakesink"
    )
    summary = simulated(line)
    pool = summary["graphs"]["main"]["buffers"]["a"]
    assert any("src_0::pool-size changes nothing" in note for note in summary["notes"])
    assert (pool["count"], pool["peak_in_use"]) == (3, 3)


@pytest.mark.parametrize(("source", "copies"), [(FILE, False), (DECODED, True), (SMALL, False)])
def test_the_arm_copies_what_is_not_in_openvx_memory(source, copies):
    tasks = verify(workload(f"{source} ! tiovxmultiscaler name=scale ! fakesink")).tasks
    assert any(task.name.startswith("scale.copy") for task in tasks) == copies


def test_a_decoder_holds_frames_and_gives_them_all_at_the_end():
    line = "udpsrc ! rtph264depay ! h264parse ! v4l2h264dec name=decoder ! fakesink name=sink"
    summary = simulated(line)
    sink = summary["gstreamer"]["sinks"]["sink"]
    assert sink["delivered"] == 40
    assert sink["latency_ms"]["p50"] == pytest.approx(2 * 33.33 + node_ms(summary, "decoder"), abs=1)


def test_encoding_and_decoding_share_a_codec_unless_the_chip_has_two():
    line = "filesrc location=4k.h264 ! h264parse ! v4l2h264dec ! {} output-io-mode=5 ! fakesink"
    shared, apart = (simulated(line.format(each), "j784s4") for each in ("v4l2h265enc", "v4l2video3h265enc"))
    assert shared["graphs"]["main"]["fps"] == pytest.approx(30, rel=0.05)
    assert apart["graphs"]["main"]["fps"] == pytest.approx(60, rel=0.05)


def test_the_bit_rate_sets_the_size_of_a_coded_frame():
    line = f'{SMALL} ! v4l2h264enc name=e extra-controls="controls,video_bitrate=2400000" ! fakesink'
    assert verify(workload(line)).elements["e"].outputs[0].shape.size_bytes == 10_000


@pytest.mark.parametrize(("soc", "engine"), [("j721e", "decoder"), ("am62a", "mpu")])
def test_decodebin_takes_the_codec_where_there_is_one(soc, engine):
    plan = verify(workload("multifilesrc location=%d.jpg ! decodebin name=d ! fakesink", soc))
    steps = next(task for task in plan.tasks if task.name == "d").steps
    assert max(steps, key=lambda step: step.duration_ns).engine == engine


@pytest.mark.parametrize(("soc", "ratio"), [("am62a", 2 / 3), ("j721e", 1)])
def test_a_newer_scaler_does_luma_and_chroma_at_once(soc, ratio):
    line = f"{CAMERA} ! tiovxmultiscaler name=s enable-simul-processing={{}} ! fakesink"
    at_once, in_turn = (node_ms(simulated(line.format(each), soc), "s") for each in (1, 0))
    assert at_once / in_turn == pytest.approx(ratio, rel=0.03)


@pytest.mark.parametrize(("target", "engines"), [(1, {"msc1"}), (2, {"msc0", "msc1"})])
def test_a_mosaic_uses_the_threads_that_it_is_given(target, engines):
    line = (
        f"tiovxmosaic name=m target={target} sink_1::startx=<320> ! fakesink {SMALL} ! m. videotestsrc ! m."
    )
    plan = verify(workload(line))
    steps = next(task for task in plan.tasks if task.name == "m").steps
    assert {step.engine for step in steps} - {"mcu1_0"} == engines
    assert plan.elements["m"].outputs[0].caps["width"] == 640


def test_a_network_sets_the_rate_and_a_scaler_finds_its_size():
    model = "/opt/model_zoo/ONR-OD-8200-yolox-nano-lite-mmdet-coco-416x416"
    line = (
        f"{FILE} ! tiovxmultiscaler ! tiovxdlpreproc ! queue ! tidlinferer name=net model={model} ! fakesink"
    )
    summary = simulated(line)
    assert node_ms(summary, "net") == pytest.approx(8.94, rel=0.02)  # as TI publishes it
    assert 100 < summary["graphs"]["main"]["fps"] < 1000 / node_ms(summary, "net")


def test_a_measured_time_needs_no_model():
    summary = simulated(f"{SMALL} ! tiovxdlpreproc ! tidlinferer name=net ! fakesink", net={"time": "20ms"})
    assert summary["engines"]["c7x_1"]["utilization"] > 0.9


def test_an_application_runs_its_network_on_the_c7x():
    line = f"{SMALL} ! appsink max-buffers=1 sync=false appsrc name=app ! fakesink"
    summary = simulated(line, app={"model": "mobilenet_v1", "time": "5ms"})
    assert summary["graphs"]["main"]["period_ms"] == pytest.approx(5 + 4.26, rel=0.05)


@pytest.mark.parametrize(
    ("soc", "scalers", "cores"), [("am62a", 2, 1), ("j721s2", 2, 1), ("j722s", 2, 2), ("j784s4", 4, 4)]
)
def test_the_knobs_offer_what_the_chip_has(soc, scalers, cores):
    plan = verify(workload(f"{FILE} ! {detector('yolox_nano_lite', 416, 416)}", soc))
    knobs = {each.setting: each for each in runtime_of(plan.workload).knobs(plan)}
    assert len(knobs["elements.split.target"].values) == scalers
    assert (
        len(knobs["elements.net.target"].values) == cores if cores > 1 else "elements.net.target" not in knobs
    )
    assert knobs["elements.alloc.pool-size"].low == 7


@pytest.mark.parametrize(
    ("soc", "line", "cause"),
    [
        ("j721e", f"{SMALL} ! v4l2h265enc", "j721e has no H.265 encoder. Use x265enc"),
        ("j721s2", f"{SMALL} ! v4l2jpegenc", "j721s2 has no JPEG encoder. Use jpegenc"),
        ("am62a", f"{SMALL} ! v4l2video3h264enc", "only one H.264 encoder"),
        ("am62a", f"{SMALL} ! tiovxmultiscaler target=2", "am62a has no VPAC2_MSC1"),
        (
            "am62a",
            f"{SMALL} ! tiovxdlpreproc ! tidlinferer target=2 model=resnet18",
            "no DSP_C7_2.*target=C7x1",
        ),
        ("am62a", f"{SMALL} ! tiovxdlpreproc ! tidlinferer", "has no model"),
        ("am62a", f"{SMALL} ! tiovxdlpreproc ! tidlinferer model=mine", "neither a file nor a network"),
        ("am62a", f"{SMALL} ! tiovxmultiscaler ! {size(640, 480)}", "never enlarges"),
        (
            "am62a",
            f"{SMALL} ! tiovxmultiscaler ! {size(64, 64)}",
            "Go through video/x-raw,width=80,height=64",
        ),
        (
            "am62a",
            f"{SMALL} ! tiovxmultiscaler src_0::roi-startx=200 src_0::roi-width=200",
            "ROI reaches outside",
        ),
        ("am62a", f"{SMALL} ! tiovxmosaic sink_0::startx=<64> ! {size(320, 240)}", "inside the canvas"),
        ("am62a", f"{DECODED} capture-io-mode=5 ! tiovxmultiscaler", "needs a pool of 5 buffers, and gets 2"),
        (
            "am62a",
            f"{SMALL} ! tee name=t" + " t. ! queue ! v4l2h264enc ! fakesink" * 32 + " t. ! v4l2h264enc",
            "32 streams",
        ),
    ],
    ids=lambda value: value[-24:],
)
def test_what_a_board_cannot_do_is_refused(soc, line, cause):
    with pytest.raises(InputError, match=cause):
        verify(workload(f"{line} ! fakesink", soc))


def test_a_ninth_camera_on_one_isp_gets_a_note():
    def rules(cameras):
        line = " v4l2src ! video/x-bayer,width=640,height=480 ! tiovxisp ! fakesink" * cameras
        return [each.rule for each in verify(workload(line, "j721s2")).refusals]

    assert (rules(8), rules(9)) == ([], ["vpac.viss.most_instances"])


def test_an_appsink_hides_the_pool_after_its_appsrc():
    line = f"{SMALL} ! tiovxdlpreproc name=p out-pool-size=5 ! appsink appsrc ! {size(320, 240)} ! tiovxldc ! fakesink"
    assert [pool.size.buffers for pool in verify(workload(line)).pools.values() if pool.name == "p"] == [5]


def pixels(line, soc="j721e", **elements):
    return socsim.simulate(workload(line, soc, 6, **elements), pixels=2)


def test_a_batch_keeps_each_channels_picture():
    crops = " ".join(
        f"t. ! queue ! videocrop {edge}=160 ! identity name={edge} ! mux." for edge in ("left", "right")
    )
    line = (
        f"{SMALL} ! tee name=t {crops} tiovxmux name=mux ! tiovxmultiscaler name=s ! tiovxdemux name=d "
        "d. ! queue ! fakesink name=a d. ! queue ! fakesink name=b"
    )
    result = pixels(line)
    whole = result.pixels("source")[0].astype(int)
    assert np.abs(result.pixels("a")[0] - whole[:, 160:]).mean() < 2
    assert np.abs(result.pixels("b")[0] - whole[:, :160]).mean() < 2
    single = simulated(
        f"videotestsrc ! {size(160, 240)},format=NV12 ! tiovxmultiscaler name=s ! fakesink", "j721e"
    )
    assert node_ms(result.summary(), "s") > 1.6 * node_ms(single, "s")


def test_a_mosaic_shows_a_scalers_roi_in_its_window():
    line = (
        f"{SMALL} ! tiovxmultiscaler src_0::roi-startx=160 src_0::roi-height=120 ! {size(160, 120)} "
        f"! tiovxmosaic name=m sink_0::startx=<32> sink_0::starty=<16> ! {size(256, 160)} ! fakesink"
    )
    result = pixels(line)
    canvas = result.pixels("m")[0]
    assert np.array_equal(canvas[16:136, 32:192], result.pixels("source")[0][:120, 160:])
    assert not canvas[:16].any()


def test_optical_flow_sees_no_motion_in_the_first_frame_and_some_in_the_second():
    line = (
        f"videotestsrc ! {size(128, 96)},format=GRAY8 ! tiovxpyramid out-pool-size=3 "
        "! application/x-pyramid-tiovx,levels=3 ! tee name=t t. ! queue ! dof.sink "
        "t. ! queue ! tiovxdelay delay-size=1 ! dof.delayed_sink tiovxdof name=dof ! tiovxdofviz ! fakesink"
    )
    result = pixels(line)
    first, second = (
        np.median(np.abs(unpack_flow(result.pixels("dof", frame))[0]).sum(-1)) for frame in (0, 1)
    )
    assert first < 0.2 < second
    with pytest.raises(InputError, match="am62a has no DMPAC_DOF"):
        verify(workload(line))


def test_stereo_finds_the_shift_between_two_crops():
    line = (
        f"videotestsrc ! {size(200, 96)},format=GRAY8 ! tee name=t t. ! queue ! videocrop left=8 ! sde.right_sink "
        "t. ! queue ! videocrop right=8 ! sde.left_sink tiovxsde name=sde ! tiovxsdeviz ! fakesink"
    )
    assert np.median(unpack_disparity(pixels(line).pixels("sde"))[0]) == pytest.approx(8, abs=0.5)


def test_an_onnx_files_boxes_are_drawn(tmp_path):
    onnx = pytest.importorskip("onnx")
    pytest.importorskip("onnxruntime")
    text = """<ir_version: 8, opset_import: ["" : 17]>
    boxes (float[1,3,120,160] x) => (float[1,1,6] y) <float[1,1,6] box = {40, 30, 120, 90, 0.9, 0}, float no = {0}> {
        mean = ReduceMean<keepdims=0>(x)
        zero = Mul(mean, no)
        y = Add(box, zero)
    }"""
    onnx.save(onnx.parser.parse_model(text), tmp_path / "boxes.onnx")
    result = pixels(f"{SMALL} ! {detector(tmp_path / 'boxes.onnx', 160, 120)}")
    rows, columns = np.nonzero(result.pixels("post")[0] != result.pixels("source")[0])
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (80, 60, 239, 179)


def test_the_arms_elements_need_no_accelerator():
    line = (
        f"videotestsrc ! {size(320, 240)},format=YUY2 ! ticolorconvert ! tiscaler roi-width=160 ! {size(640, 480)} "
        "! tee name=t t. ! queue ! timosaic name=m sink_0::width=320 sink_0::height=240 ! tiperfoverlay ! fakesink "
        "t. ! queue ! tidlpreproc data-type=3 name=p ! fakesink"
    )
    result = pixels(line)
    assert list(result.summary()["engines"]) == ["mpu"]
    assert result.pixels("m")[0].shape == (240, 320)
    assert (result.pixels("p").shape, result.pixels("p").dtype) == ((1, 3, 480, 640), np.uint8)
