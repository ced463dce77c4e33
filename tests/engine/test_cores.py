import pytest

import socsim
from socsim.engine.machine import Machine
from socsim.engine.threads import Thread
from socsim.plan.model import Step, Task
from socsim.simulation.verify import verify
from tests.graphs import chain


def ends_ms(settings, size="0MB"):
    """`long` starts on DSP1 at 0 ms, and `late` becomes ready on DSP2 at 2 ms. Both targets are on one engine."""
    nodes = {
        "long": {"time": "10ms", "target": "DSP1", "ddr": {"read": size}},
        "first": {"time": "2ms", "target": "MPU_1", "out": ["x"]},
        "late": {"time": "3ms", "target": "DSP2", "in": ["x"]},
    }
    shared = {"targets.DSP1": {"engine": "core"}, "targets.DSP2": {"engine": "core"}} | settings
    workload = {
        "soc": "ideal",
        "soc_settings": shared,
        "frames": 1,
        "data": {"x": {"bytes": 0}},
        "nodes": nodes,
    }
    ends = socsim.simulate(workload).timeline.set_index("node").end_ms
    return pytest.approx((ends["long"], ends["late"]))


def test_two_targets_on_one_engine_take_turns():
    assert ends_ms({}) == (10, 13)


def test_a_node_that_waits_for_the_engine_has_not_started():
    nodes = {name: {"time": "5ms", "target": name} for name in ("DSP1", "DSP2")}
    shared = {f"targets.{name}": {"engine": "core"} for name in nodes}
    summary = socsim.simulate({"soc": "ideal", "soc_settings": shared, "depth": 2, "nodes": nodes}).summary()
    main = summary["graphs"]["main"]
    assert (main["period_ms"], main["nodes"]["DSP1"]["mean_ms"], main["bottleneck"]["name"]) == (
        10,
        5,
        "core",
    )


def test_a_higher_priority_preempts():
    assert ends_ms({"targets.DSP2.priority": 1}) == (13, 5)


def test_work_that_waits_on_ddr_can_be_preempted_too():
    assert ends_ms({"targets.DSP2.priority": 1, "ddr.rate_mt_s": 250}, size="20MB") == (23, 5)


def test_an_engine_with_two_cores_runs_both():
    assert ends_ms({"engines.core.cores": 2}) == (10, 5)


def order_of_ends(*arrivals):
    """Each arrival is a priority and a time in ms, of a 10 ms job. All are on one engine."""
    nodes, settings = {}, {}
    for index, (priority, at_ms) in enumerate(arrivals):
        settings[f"targets.MPU_{index}"] = {"engine": "core", "priority": priority}
        nodes[f"wait{index}"] = {"time": f"{at_ms}ms", "target": f"CAPTURE{index + 1}", "out": [f"x{index}"]}
        nodes[f"job{index}"] = {"time": "10ms", "target": f"MPU_{index}", "in": [f"x{index}"]}
    data = {f"x{index}": {"bytes": 0} for index in range(len(arrivals))}
    workload = {"soc": "ideal", "soc_settings": settings, "frames": 1, "data": data, "nodes": nodes}
    return socsim.simulate(workload).timeline.sort_values("end_ms").node.tolist()[len(arrivals) :]


def test_preempted_work_resumes_before_others_of_its_priority():
    assert order_of_ends((0, 1), (0, 2), (1, 3)) == ["job2", "job0", "job1"]


def test_the_highest_priority_that_waits_goes_next():
    assert order_of_ends((2, 1), (0, 2), (1, 3)) == ["job0", "job2", "job1"]


def test_steps_alongside_each_other_overlap():
    machine = Machine(verify(chain("1ms")), seed=0)
    index = machine.add(Task("main", "both", "DSP1", ()))
    thread = Thread(machine)
    machine.env.run(
        thread.execute(index, 0, [Step("msc", 5), Step("ldc", 7, alongside=True), Step("msc", 1)])
    )
    assert machine.now_ns == 8


def lengths_ns(executions, stretch=1):
    """Run one task once for each list of steps."""
    machine = Machine(verify(chain("1ms")), seed=0)
    index, thread = machine.add(Task("main", "given", "DSP1", (), stretch=stretch)), Thread(machine)
    for frame, steps in enumerate(executions):
        machine.env.run(thread.execute(index, frame, steps))
    rows = machine.trace.executions()
    return (rows["end_ns"] - rows["start_ns"]).tolist()


def test_each_execution_has_its_own_steps_when_activities_are_reused():
    times_ns = [5, 5, 7, 5, *range(100, 300), 7]
    assert lengths_ns([[Step("msc", each), Step("ldc", 1)] for each in times_ns]) == [
        each + 1 for each in times_ns
    ]


def test_steps_that_are_reused_are_stretched_only_once():
    assert lengths_ns([(Step("msc", 100),)] * 3, stretch=1.5) == [150] * 3
