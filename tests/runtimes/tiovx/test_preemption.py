import pytest

import socsim
from socsim.explore.doubts import doubts_of
from socsim.hardware.soc import Preemption
from socsim.plan.model import Step, Task
from socsim.plan.preemption import Layer, with_yields
from socsim.simulation.quick import quick_summary
from socsim.simulation.result import run_of
from socsim.simulation.verify import verify

# A context takes 1 ms each way.
FIGURES = {"copy_mb_s": 1000, "layer": "4ms", "context": "1MB"}
NETWORK = {"kernel": "nn.infer", "params": {"model": "resnet18"}, "in": ["picture"], "out": ["classes"]}


def interrupted(low, after="5ms", frames=1, **more):
    """`low` starts at once, and 2 ms of work of a higher priority arrive `after` that."""
    free = {f"engines.{core}.{key}": "0us" for core in ("mpu", "c7x_1") for key in ("overhead", "message")}
    no_traffic = {"ddr": {"read": 0, "write": 0}}
    outputs = {name: {} for name in low.get("out", ())}
    return {
        "soc": "j721e",
        "soc_settings": {"engines.c7x_1.preemption": FIGURES, "tiovx.notice": "0us", **free},
        "frames": frames,
        "data": {"picture": {"tensor": [1, 3, 224, 224], "format": "U8"}, "go": {"bytes": 1}, **outputs},
        "nodes": {
            "low": {"target": "DSP_C7_1_PRI_2", **low},
            "wait": {"time": after, "target": "MPU_1", "out": ["go"], **no_traffic},
            "high": {"time": "2ms", "target": "DSP_C7_1", "in": ["go"], **no_traffic},
        },
        **more,
    }


def ends_ms(workload):
    ends = socsim.simulate(workload).timeline.set_index("node").end_ms
    return pytest.approx([ends["high"], ends["low"]], abs=1e-4)


def test_it_ends_its_layer_saves_its_context_and_restores_it():
    assert ends_ms(interrupted({"time": "12ms"})) == [8 + 1 + 2, 12 + 1 + 2 + 1]


def test_it_runs_to_its_end_from_its_last_layer():
    assert ends_ms(interrupted({"time": "12ms"}, after="9ms")) == [14, 12]


def test_a_delay_as_long_as_the_network_leaves_no_place_to_yield():
    assert ends_ms(interrupted({"time": "12ms", "max_pre_empt_delay": "12ms"})) == [14, 12]


def test_it_yields_between_two_calls_at_no_cost():
    workload = interrupted({"time": "12ms", "replicate": 2, "max_pre_empt_delay": "1s", "out": ["maps"]})
    workload["data"]["maps"] = {"bytes": 1, "count": 2}
    assert ends_ms(workload) == [8, 14]


def test_the_context_goes_through_ddr():
    spans = run_of(socsim.simulate(interrupted({"time": "12ms", "ddr": {"read": "3MB"}}))).spans
    assert (spans["read_bytes"].sum(), spans["write_bytes"].sum()) == pytest.approx((4e6, 1e6))


def test_a_soc_without_the_figures_preempts_at_once():
    workload = interrupted({"time": "12ms"})
    workload["soc_settings"]["engines.c7x_1.preemption"] = None
    assert ends_ms(workload) == [7, 14]


def test_by_default_a_network_never_yields_and_a_note_says_so():
    result = socsim.simulate(interrupted(NETWORK, after="0.2ms"))
    ends = result.timeline.set_index("node").end_ms
    assert ends["high"] == pytest.approx(ends["low"] + 2)
    assert any("never yields" in note for note in result.summary()["notes"])


@pytest.mark.parametrize("arrival_ms", [0.1, 2, 7, 11, 16])
def test_a_network_yields_within_its_delay(arrival_ms):
    low = NETWORK | {"time": "20ms", "max_pre_empt_delay": "4ms"}
    ends = socsim.simulate(interrupted(low, after=f"{arrival_ms}ms")).timeline.set_index("node").end_ms
    assert arrival_ms < ends["high"] - 2 <= arrival_ms + 4


def test_within_the_delay_it_chooses_the_layer_with_the_least_context():
    layers = [Layer(10, size) for size in (9, 2, 7, 8, 6, 5, 9)]
    figures = Preemption.model_validate(FIGURES | {"copy_mb_s": 1e9})
    task = with_yields(Task("main", "net", "DSP", (Step("dsp", 70),)), "dsp", layers, 1, figures, 30)
    assert [(round(70 * each.share), each.context_bytes) for each in task.steps[0].yields] == [
        (20, 2),
        (50, 6),
    ]


def test_a_delay_with_no_effect_is_noted():
    workload = interrupted({"time": "12ms"})
    workload["nodes"]["high"]["max_pre_empt_delay"] = "1ms"
    assert any("'high' has no effect" in note for note in socsim.simulate(workload).summary()["notes"])


def test_a_sweep_that_stops_at_a_repeat_agrees_with_the_whole_run():
    workload = interrupted({"time": "12ms"}, frames=100, depth=2)
    assert quick_summary(workload) == socsim.simulate(workload).summary()


def with_assumed(key, workload):
    figures = FIGURES | {key: {"value": FIGURES[key], "assumed": "a guess", "doubt": "100%"}}
    return workload | {"soc_settings": workload["soc_settings"] | {"engines.c7x_1.preemption": figures}}


@pytest.mark.parametrize(
    ("key", "high_ms"),
    [
        ("copy_mb_s", [3 + 0.5 + 2, 3 + 2 + 2]),
        ("context", [3 + 0.5 + 2, 3 + 2 + 2]),
        ("layer", [1 + 1 + 2, 7 + 1 + 2]),
    ],
)
def test_the_range_covers_the_doubt_of_preemption(key, high_ms):
    """`high` comes at 1 ms, waits for the layer's end and the saving of the context, and works for 2 ms."""
    workload = with_assumed(key, interrupted({"time": "16ms"}, after="1ms"))
    workload["data"]["done"] = {"bytes": 1}
    workload["nodes"]["high"]["out"] = ["done"]
    workload["nodes"]["last"] = {"time": "30ms", "target": "MPU_1", "in": ["done"]}
    found = socsim.explain(socsim.simulate(workload))
    assert found["ranges"]["main"]["latency_ms"] == pytest.approx(
        [1 + each + 30 for each in high_ms], abs=0.01
    )
    assert f"soc.engines.c7x_1.preemption.{key}" in found["measure_first"]


def test_a_deadline_that_rests_on_an_assumed_copy_holds_only_in_part():
    workload = with_assumed("copy_mb_s", interrupted({"time": "16ms"}, deadline="21ms"))
    result = socsim.simulate(workload)
    assert not result.summary()["graphs"]["main"]["deadline"]["missed_frames"]
    assert socsim.explain(result)["ranges"]["main"]["meets_deadline"] == "in part"


def preemption_doubts(workload):
    return [each.name.rpartition(".")[2] for each in doubts_of(verify(workload)) if "preemption" in each.name]


def test_only_the_figures_of_preemption_that_a_run_uses_are_in_doubt():
    def bundled(low):
        return interrupted(low) | {"soc_settings": {}}

    assert preemption_doubts(bundled({"time": "12ms"})) == ["copy_mb_s", "layer", "context"]
    assert preemption_doubts(bundled(NETWORK | {"max_pre_empt_delay": "1ms"})) == ["copy_mb_s"]
    assert preemption_doubts(bundled(NETWORK)) == []  # it never yields
    alone = bundled({"time": "12ms"})
    alone["nodes"]["high"]["target"] = "DSP1"
    assert preemption_doubts(alone) == []
    assert preemption_doubts(interrupted({"time": "12ms"})) == []  # the workload gives them


@pytest.mark.parametrize("low", [{"time": "12ms", "every": 2}, NETWORK | {"max_pre_empt_delay": "1ms"}])
def test_choosing_the_yield_points_again_with_the_same_figures_changes_nothing(low):
    plan = verify(interrupted(low) | {"soc_settings": {}})
    again = [each.scaled(plan, 1).tasks for each in doubts_of(plan) if "preemption" in each.name]
    assert again and all(tasks == plan.tasks for tasks in again)
