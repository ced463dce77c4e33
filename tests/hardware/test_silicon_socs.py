import csv

import pytest

import socsim
from reports.calibration.runs import DATA
from socsim.hardware.loading import load_chip
from socsim.kernels.registry import all_kernels

SOCS = ("j721e", "j721s2", "j784s4", "j742s2", "j722s", "am62a")
RAW = {"image": "1920x1080", "format": "U16"}
NV12 = {"image": "1920x1080", "format": "NV12"}


def one_node(kernel, inputs, output=None, soc="j721e", settings=None, **more):
    data = {f"in{index}": each for index, each in enumerate(inputs)}
    node = {"kernel": kernel, "in": list(data), "out": ["out"], **more}
    tree = {"soc": soc, "frames": 5, "data": data | {"out": output or {}}, "nodes": {"node": node}}
    return figures(tree, settings)["nodes"]["node"]


def figures(workload, settings=None):
    return socsim.simulate(socsim.load(workload).with_settings(settings or {})).summary()["graphs"]["main"]


@pytest.mark.parametrize("soc", SOCS)
def test_every_figure_has_an_origin(soc):
    origins = load_chip(soc).figures()
    assert [key for key, each in origins.items() if not each.note and not key.endswith("like")] == [
        "description",
        "also_called",
    ]


@pytest.mark.parametrize(
    ("soc", "first", "second"),
    [
        ("j721e", "DSP1", "DSP2"),
        ("j721s2", "DSP1", "DSP1"),
        ("j784s4", "DSP_C7_2", "DSP_C7_2"),
        ("j742s2", "DSP_C7_2", "DSP_C7_2"),
        ("j722s", "DSP_C7_1", "DSP_C7_2"),
        ("am62a", "DSP_C7_1", "DSP_C7_1"),
    ],
)
def test_the_dsps_are_those_of_tiovx(soc, first, second):
    assert [load_chip(soc).soc.target_name(name) for name in ("DSP-1", "DSP-2")] == [first, second]
    assert one_node("gaussian_pyramid", [{"image": "640x480"}], {"levels": 3}, soc)["target"] == first


@pytest.mark.parametrize("soc", SOCS)
def test_every_openvx_kernel_has_a_dsp_cost_of_its_own(soc):
    chip = load_chip(soc).soc
    costs = chip.engines[chip.targets[chip.target_name("DSP1")].engine].kernels
    standard = [name for name, each in all_kernels().items() if each.family == "openvx"]
    assert len(standard) >= 51
    assert [name for name in standard if name not in costs] == []


@pytest.mark.parametrize("soc", SOCS[:-1])
@pytest.mark.parametrize(
    ("row", "kernel", "formats", "out_format"),
    [
        (("Box", "3x3"), "box_3x3", ["U8"], "U8"),
        (("Addition", "U8+S16=S16"), "add", ["S16", "U8"], "S16"),
        (("Color Convert", "NVXX=>RGBX"), "color_convert", ["NV12"], "RGBX"),
    ],
)
def test_a_dsp_kernel_takes_tis_time_scaled_by_size(soc, row, kernel, formats, out_format):
    rows = csv.DictReader((DATA / "kernel_times.csv").read_text().splitlines())
    (measured,) = (each for each in rows if (each["soc"], each["kernel"], each["variant"]) == (soc, *row))
    for size, scale, tolerance in (("640x480", 1, 0.005), ("1280x960", 4, 0.02)):
        node = one_node(
            kernel, [{"image": size, "format": each} for each in formats], {"format": out_format}, soc
        )
        assert node["mean_ms"] == pytest.approx(scale * float(measured["node_ms"]), rel=tolerance)


def test_a_variant_without_a_row_is_labelled_as_assumed():
    wide, narrow = ({"image": "640x480", "format": format} for format in ("S16", "U8"))
    assert one_node("subtract", [wide, narrow])["origin"] == "fitted"
    assert one_node("subtract", [narrow, wide])["origin"] == "assumed"


def test_a_mosaic_uses_both_scaler_threads():
    one, two, three = (one_node("vpac.mosaic", [NV12] * count, NV12)["mean_ms"] for count in (1, 2, 3))
    assert two < 1.1 * one
    assert three > 1.8 * one


def test_the_scaler_runs_openvx_kernels_as_its_own():
    grey, levels = {"image": "1280x720"}, {"levels": 4}
    assert one_node("gaussian_pyramid", [grey], levels, target="VPAC_MSC1") == one_node(
        "vpac.pyramid", [grey], levels
    )
    with pytest.raises(socsim.VerifyError, match="never enlarges"):
        one_node("scale_image", [grey], {"image": "1920x1080"}, target="VPAC_MSC1")


def test_a_viss_switches_only_when_it_serves_several_cameras():
    def camera(target):
        viss = {"kernel": "vpac.viss", "target": target, "in": ["raw"], "out": ["yuv"]}
        return {"data": {"raw": RAW, "yuv": {}}, "nodes": {"viss": viss}}

    def pass_ms(other):
        graphs = {"main": camera("VPAC_VISS1"), "other": camera(other)}
        return figures({"soc": "j784s4", "frames": 10, "graphs": graphs})["nodes"]["viss"]["mean_ms"]

    alone_ms = one_node("vpac.viss", [RAW], soc="j784s4")["mean_ms"]
    assert pass_ms("VPAC2_VISS1") == alone_ms
    assert pass_ms("VPAC_VISS1") > 1.05 * alone_ms


def test_a_higher_c7x_priority_interrupts_a_lower_one():
    nodes = {
        "slow": {"target": "DSP_C7_1_PRI_2", "time": "10ms"},
        "before": {"target": "DSP1", "time": "2ms", "out": ["data"]},
        "urgent": {"target": "DSP_C7_1_PRI_1", "time": "3ms", "in": ["data"]},
    }
    found = figures({"soc": "j721e", "frames": 5, "data": {"data": {"bytes": 16}}, "nodes": nodes})["nodes"]
    assert found["slow"]["mean_ms"] == pytest.approx(10 + 3 + 2 * 0.1)  # its context goes out and comes back
    assert found["urgent"]["mean_ms"] == 3
    assert 0.1 < found["urgent"]["wait_target_ms"] <= 0.1 + 0.8  # for the rest of a layer, too


def test_a_misspelt_unit_is_refused():
    with pytest.raises(socsim.VerifyError, match=r"'pixels'.*'pixel'"):
        one_node("vpac.viss", [RAW], settings={"soc.engines.viss.kernels.vpac.viss.cycles.pixels": 2})


def test_a_narrower_ddr_slows_four_cameras():
    narrow = figures("multi_cam", {"frames": 40, "soc.ddr.width_bits": 16})
    assert (
        narrow["nodes"]["viss"]["mean_ms"]
        > 1.05 * figures("multi_cam", {"frames": 40})["nodes"]["viss"]["mean_ms"]
    )


def test_a_chip_that_extends_another_changes_only_what_it_names(tmp_path):
    (tmp_path / "fast.yaml").write_text("extends: j721e\nengines: {viss: {clock: 1300MHz}}\n")
    before, after = (
        one_node("vpac.viss", [RAW], soc=soc)["mean_ms"] for soc in ("j721e", str(tmp_path / "fast.yaml"))
    )
    assert before - after == pytest.approx(1920 * 1080 / 1300e3, rel=0.1)  # the set-up stays


def test_one_more_dsp_is_as_fast_as_the_others():
    more = {"soc.targets.DSP3.like": "DSP1", "nodes.visualize.target": "DSP3", "frames": 40}
    assert figures("stereo", more)["fps"] == figures("stereo", {"frames": 40})["fps"]
