"""The panel offers only what a workload can take, and shows it again afterwards."""

import pytest

import socsim
from socsim.data.yaml_text import parse_value
from socsim.runtimes.controls import TARGETS, TIMES
from socsim.simulation.result import run_of
from socsim.simulation.verify import verify
from socsim.web.panel import panel_fields


@pytest.mark.parametrize("name", ["adas", "gst_detector", "deepstream_yolo", "ive_canny"])
def test_each_field_takes_another_value_and_then_shows_it(name):
    result = socsim.simulate(name, frames=4)
    plan, summary = run_of(result).plan, result.summary()
    groups = panel_fields(plan, summary, None)
    # The CPU can do an IVE operator's job only with a measured time.
    times = {
        field.setting: "2ms"
        for field in groups[TIMES]
        if field.setting.startswith("nodes.") and not field.text
    }
    timed = result.workload.with_settings(times)
    for group, fields in groups.items():
        for field in (each for each in fields if each.setting != "soc"):
            others = [choice for choice in field.choices if choice != field.text]
            new = str(int(field.text) + 1) if field.is_count else "20ms" if group == TIMES else field.text
            for text in others[-2:] or [new]:
                changed = verify(timed.with_settings({field.setting: parse_value(text, "")}))
                shown = {each.setting: each.text for each in panel_fields(changed, summary, None)[group]}
                assert shown[field.setting] == text
                if group == TARGETS:
                    assert not [each for each in changed.refusals if each.rule.endswith(".targets")]


def test_the_isp_is_offered_on_each_vpac_and_not_on_the_target_of_another_kernel():
    result = socsim.simulate("multi_cam", soc="j784s4", frames=4)
    fields = panel_fields(run_of(result).plan, result.summary(), None)[TARGETS]
    choices = next(field.choices for field in fields if field.label == "viss")
    assert set(choices) == {"VPAC_VISS1", "VPAC2_VISS1", "VPAC_VISS1+VPAC2_VISS1"}


@pytest.mark.parametrize(
    ("name", "settings", "label"),
    [
        ("gst_recorder", {}, "camera2"),  # it shares a core, so its mean in the run is twice as long
        ("recorder", {"nodes.viss.target": "VPAC_VISS1+VPAC2_VISS1"}, "viss"),
        ("ive_md", {}, "learn"),  # DDR slows it
    ],
)
def test_the_time_in_an_empty_field_changes_little_when_it_is_typed(name, settings, label):
    def times_ms(result):
        nodes = result.summary()["graphs"]["main"]["nodes"]
        return [node["mean_ms"] for own, node in nodes.items() if own.partition("[")[0] == label]

    result = socsim.simulate(socsim.load(name).with_settings(settings), frames=4)
    fields = panel_fields(run_of(result).plan, result.summary(), None)[TIMES]
    (field,) = (each for each in fields if each.label == label)
    typed = socsim.simulate(result.workload.with_settings({field.setting: field.hint}))
    assert times_ms(typed) == pytest.approx(times_ms(result), rel=0.01)


def test_a_line_of_nvidia_elements_has_each_setting_once_and_a_time_for_its_network():
    line = (
        "nvarguscamerasrc ! m.sink_0 nvstreammux name=m batch-size=1 width=1280 height=720"
        " ! nvinfer name=detect ! nvtracker name=follow ! fakesink"
    )
    workload = {"runtime": "gstreamer", "soc": "jetson_orin_nano", "pipeline": line}
    result = socsim.simulate(workload | {"elements": {"detect": {"network": "yolov8s"}}}, frames=4)
    groups = panel_fields(run_of(result).plan, result.summary(), None)
    settings = [field.setting for fields in groups.values() for field in fields]
    assert len(settings) == len(set(settings))
    assert {"elements.m.buffer-pool-size", "elements.detect.time", "elements.follow.time"} <= set(settings)
