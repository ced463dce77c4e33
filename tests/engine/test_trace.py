"""The trace says what really happened: the bytes that moved, and what each execution waited for."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from socsim.analysis.series import ddr_traffic
from socsim.data.documents import bundled_names
from socsim.engine.jobs import Job
from socsim.engine.trace import NO_ROW
from socsim.simulation.running import run_plan, summary_of
from socsim.simulation.verify import verify
from tests.random_workloads import BY_RUNTIME

BUNDLED = bundled_names("workloads")
FRAMES = 60


def starved(name):
    """With DDR at half of what the run moves when it is ample, beside the constant traffic."""
    plan = verify(name, frames=FRAMES)
    constant_mb_s = plan.constant_read_mb_s + plan.constant_write_mb_s
    given_mb_s = constant_mb_s + max((sum(run_plan(plan, 0).ddr_mb_s) - constant_mb_s) / 2, 1.5)
    ddr = {"soc.ddr.rate_mt_s": given_mb_s, "soc.ddr.width_bits": 8, "soc.ddr.efficiency": 1}
    return verify(plan.workload.with_settings(ddr))


def unyielding(task):
    """A network that yields also moves its context, which no job submits. The tests of preemption count that."""
    return replace(task, steps=tuple(step._replace(yields=step.yields and ()) for step in task.steps))


@pytest.mark.parametrize("is_starved", [False, True])
@pytest.mark.parametrize("name", BUNDLED)
def test_the_traffic_is_the_bytes_that_were_submitted(name, is_starved, monkeypatch):
    plan = starved(name) if is_starved else verify(name, frames=FRAMES)
    plan = replace(plan, tasks=tuple(map(unyielding, plan.tasks)))
    submitted, end = [], Job.end

    def count(job, now_ns):
        moved = [sum(step.read_bytes for step in job.steps), sum(step.write_bytes for step in job.steps)]
        submitted.append((job.start_ns, now_ns, *moved))
        end(job, now_ns)

    monkeypatch.setattr(Job, "end", count)
    run = run_plan(plan, 0)
    start_ns, end_ns, *sides = np.array(submitted).T
    begin_ns, finish_ns = run.window_ns
    # An execution that straddles an end of the steady state may count with any part of its bytes.
    inside, touching = (
        (start_ns >= begin_ns) & (end_ns <= finish_ns),
        (end_ns > begin_ns) & (start_ns < finish_ns),
    )
    ddr, whole = summary_of(run)["ddr"], ddr_traffic(run, (0, int(end_ns.max())))
    constants_mb_s = plan.constant_read_mb_s, plan.constant_write_mb_s
    for key, size_bytes, constant_mb_s, series in zip(
        ("read", "write"), sides, constants_mb_s, whole, strict=True
    ):
        steady_bytes = (ddr[f"{key}_mb_s"] - constant_mb_s) * (finish_ns - begin_ns) / 1e3
        assert (
            size_bytes[inside].sum() * (1 - 1e-6) - 1
            <= steady_bytes
            <= size_bytes[touching].sum() * (1 + 1e-6) + 1
        )
        assert (series.mean() - constant_mb_s) * end_ns.max() / 1e3 == pytest.approx(size_bytes.sum(), abs=1)
    peak_mb_s = whole[0]._replace(value=whole[0].value + whole[1].value).peak()
    assert peak_mb_s <= plan.chip.soc.ddr.usable_mb_s * 1.0001


RANDOM = [make(seed) for make in BY_RUNTIME.values() for seed in range(8)]


@pytest.mark.parametrize(
    "workload", [*BUNDLED, *RANDOM], ids=lambda each: each if isinstance(each, str) else "random"
)
def test_each_cause_is_what_the_execution_waited_for(workload):
    run = run_plan(verify(workload, frames=30), 0)
    rows, tasks, spans = run.rows, run.plan.tasks, run.spans
    ends_on = defaultdict(set)
    for span in spans:
        ends_on[span["engine"]].add(span["end_ns"])
    assert (rows["cause"] != NO_ROW).mean() > 0.5
    for index, row in enumerate(rows):
        if row["after"] != NO_ROW:
            assert row["after"] < index and rows[row["after"]]["end_ns"] <= row["start_ns"]
        if row["cause"] == NO_ROW:
            continue
        cause, task = rows[row["cause"]], tasks[row["task"]]
        gap_ns = row["start_ns"] - cause["end_ns"]
        own = spans[(spans["task"] == row["task"]) & (spans["start_ns"] == row["start_ns"])]
        waited_for_a_step = any(row["start_ns"] in ends_on[engine] for engine in own["engine"])
        # It starts when its cause ends, but for messages to and from the host, or another job's step on its core.
        assert 0 <= gap_ns <= longest_messages_ns(run.plan) or (gap_ns > 0 and waited_for_a_step)
        if run.trace.reasons[row["reason"]].kind == "input" and task.after and run.plan.capacities():
            assert cause["task"] in task.after and cause["frame"] == row["frame"]


def longest_messages_ns(plan):
    notice_ns = plan.tiovx.notice_ns if hasattr(plan, "tiovx") else 0
    return notice_ns + 2 * max(engine.message_ns for engine in plan.chip.soc.engines.values())
