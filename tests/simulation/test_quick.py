"""The short cuts of a sweep change no figure."""

import itertools

import pytest

import socsim
from socsim.data import limits
from socsim.simulation.quick import quick_summary
from socsim.simulation.result import run_of
from socsim.simulation.running import run_plan, summary_of
from socsim.simulation.verify import verify
from tests.graphs import chain, frame_times, random_graph

SOCS = [{}, {"soc": "j721e"}, {"soc_settings": {"ddr.rate_mt_s": 3000}}]


@pytest.mark.parametrize("seed", range(90))
def test_stopping_early_gives_the_figures_of_the_full_run(seed):
    workload = random_graph(seed) | SOCS[seed % 3] | {"frames": 200}
    full, quick = socsim.simulate(workload), quick_summary(workload)
    assert quick == full.summary()
    if cycle := run_plan(verify(workload), 0, summary_only=True).trace.cycle:
        # A much later cycle of the full run, read from its timeline alone.
        late = frame_times(full.timeline).loc[170 - len(cycle.pictures[0]) : 170]
        main = quick["graphs"]["main"]
        assert late.end_ms.diff().mean() == pytest.approx(main["period_ms"])
        assert (late.end_ms - late.start_ms)[1:].mean() == pytest.approx(main["latency_ms"]["mean"])


def test_a_run_that_repeats_simulates_the_same_few_frames_at_any_length():
    lengths = {
        len(run_plan(verify(chain("5ms", "9ms"), frames=frames), 0, summary_only=True).trace.executions())
        for frames in (300, 10**6)
    }
    assert len(lengths) == 1 and lengths.pop() < 60


def test_a_long_run_keeps_a_bounded_trace_and_the_same_rate_latency_and_drops(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DETAILED_EXECUTIONS", 1000)
    workload = chain("5ms", "9ms +- 3ms", depth=2)
    workload["nodes"]["n0"]["period"] = "8ms"
    lengths = {
        len(run_plan(verify(workload, frames=frames), 0, summary_only=True).trace.executions())
        for frames in (3000, 9000)
    }
    assert len(lengths) == 1
    quick, full = quick_summary(workload | {"frames": 5000}), socsim.simulate(workload, frames=5000).summary()
    for key in ("fps", "latency_ms", "dropped_frames"):
        assert quick["graphs"]["main"][key] == full["graphs"]["main"][key]
    assert quick["targets"]["DSP2"] == pytest.approx(full["targets"]["DSP2"], rel=0.03)


def test_a_run_with_randomness_simulates_every_frame():
    assert len(run_plan(verify(chain("5ms", "9ms +- 1ms")), 0, summary_only=True).trace.executions()) == 600


@pytest.mark.parametrize("seed", range(100, 112))
def test_a_summary_is_reused_only_where_the_schedule_is_the_same(seed):
    workload = socsim.load(random_graph(seed) | SOCS[seed % 3])
    for depth, buffers in itertools.product([7, 1, 3, 2, 4], [6, 1, 3, 2]):
        point = workload.with_settings({"depth": depth, "data.d1.buffers": buffers})
        assert quick_summary(point) == summary_of(run_of(socsim.simulate(point)))
