"""Each stateful part shows in the machine's state, so that the search for a repeat cannot be fooled."""

import pytest

import socsim
from socsim.engine.bandwidth import SharedBandwidthDdr
from socsim.engine.cores import Core
from socsim.engine.machine import Guest, Machine
from socsim.engine.repeats import whole_state
from socsim.engine.threads import Thread
from socsim.plan.model import Pace, Step, Task
from socsim.simulation.running import run_plan
from socsim.simulation.verify import verify
from tests.graphs import chain, frame_times

MS = 10**6


class Stateless(Guest):
    def state(self, now):
        return ()


def machine_with(*jobs, **settings):
    """Each job is a target and its one step. The state is read at 1 ms."""
    machine = Machine(verify(chain("1ms", size=10**9, soc_settings=settings)), seed=0)
    for target, step in jobs:
        Thread(machine).submit(machine.add(Task("main", target, target, ())), 0, [step])
    machine.env.run(MS)
    return machine


def state(machine):
    return whole_state(machine, Stateless())


def test_equal_machines_have_equal_states():
    assert state(machine_with(("DSP1", Step("msc", 5 * MS)))) == state(
        machine_with(("DSP1", Step("msc", 5 * MS)))
    )


@pytest.mark.parametrize("other", [Step("msc", 6 * MS), Step("ldc", 5 * MS)])
def test_the_work_on_a_core_is_part_of_the_state(other):
    assert state(machine_with(("DSP1", Step("msc", 5 * MS)))) != state(machine_with(("DSP1", other)))


def test_work_that_waits_for_a_core_is_part_of_the_state():
    first, second = (
        machine_with(("DSP1", Step("msc", 5 * MS)), ("DSP2", Step("msc", ms * MS))) for ms in (2, 3)
    )
    assert state(first) != state(second)


def test_how_far_a_flow_has_come_is_part_of_the_state():
    """The same step, begun at the same time. Only DDR knows that it has been slowed."""
    first, second = (
        machine_with(("DSP1", Step("msc", 5 * MS, 4 * MS)), **{"ddr.rate_mt_s": 250}) for _ in "ab"
    )
    second.ddr.virtual_ns -= 1000
    assert state(first) != state(second)


def test_the_free_buffers_of_a_pool_are_part_of_the_state():
    first, second = machine_with(), machine_with()
    first.pool("main", "p", 2, 1), second.pool("main", "p", 2, 1).take(None, MS)
    assert state(first) != state(second)


def test_the_waiting_frames_of_a_camera_are_part_of_the_state():
    machines = machine_with(), machine_with()
    for machine, spare_buffers in zip(machines, (2, 3), strict=True):
        camera = machine.camera(Pace(MS // 10, "source", spare_buffers=spare_buffers))
        camera.wait_ns(0), camera.wait_ns(MS)
    assert state(machines[0]) != state(machines[1])


def preempted(**slow):
    """`slow` gets the core for 2 ms of every 10, so all that changes from frame to frame is the work that is left."""
    fast = {
        "nodes": {"tick": {"time": "1ms", "period": "10ms", "target": "CAPTURE1", "out": ["x"]}},
        "depth": 2,
    }
    fast["nodes"]["fast"] = {"time": "8ms", "target": "DSP1", "in": ["x"]}
    settings = {"targets.DSP1": {"engine": "core", "priority": 1}, "targets.DSP2": {"engine": "core"}}
    graphs = {
        "fast": fast | {"data": {"x": {"bytes": 0, "buffers": 2}}},
        "slow": {"nodes": {"slow": {"time": "7ms", "target": "DSP2", **slow}}},
    }
    return {
        "soc": "ideal",
        "soc_settings": settings | {"ddr.rate_mt_s": 250},
        "frames": 200,
        "graphs": graphs,
    }


@pytest.mark.parametrize(("part", "slow"), [(Core, {}), (SharedBandwidthDdr, {"ddr": {"read": "9MB"}})])
def test_a_cycle_that_is_found_really_repeats(part, slow, monkeypatch):
    asked, own_state = [], part.state
    monkeypatch.setattr(part, "state", lambda self, now: asked.append(now) or own_state(self, now))
    cycle = run_plan(verify(preempted(**slow)), 0).trace.cycle
    ends_ms = frame_times(socsim.simulate(preempted(**slow)).timeline, "slow").end_ms.to_numpy()
    frames, length_ms = cycle.pictures[1], (cycle.window_ns[1] - cycle.window_ns[0]) / MS
    later = ends_ms[frames.start : frames.start + 20]
    assert asked and later[len(frames) :] - later[: -len(frames)] == pytest.approx(length_ms)


@pytest.mark.parametrize(("period", "time", "buffers"), [("100ms", "100.29ms", 3), ("40ms", "41.5ms", 4)])
def test_a_cycle_that_begins_before_the_first_loss_is_delivered_still_counts_the_losses(
    period, time, buffers
):
    """The node is a little too slow. The machine repeats while the first gap in the pictures is still inside it."""
    picture = {"image": "640x480", "format": "NV12"}
    workload = {
        "soc": "ideal",
        "frames": 100,
        "depth": 5,
        "data": {"a": picture | {"buffers": buffers}, "b": picture | {"buffers": 2}},
        "nodes": {
            "camera": {"kernel": "capture", "target": "CAPTURE1", "period": period, "out": ["a"]},
            "slow": {"time": time, "target": "DSP1", "in": ["a"], "out": ["b"]},
            "display": {"kernel": "display", "target": "DISPLAY1", "in": ["b"]},
        },
        "host": {"loop": "stream"},
    }
    quick, full = (run_plan(verify(workload), 0, summary_only=each) for each in (True, False))
    assert quick.trace.stopped_early and quick.loses_frames(0) and full.loses_frames(0)
    assert quick.lost(0) == full.trace.streams[0].losses()[:, 1].sum() > 0
