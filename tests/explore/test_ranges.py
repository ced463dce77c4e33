import pytest

import socsim
from socsim.errors import InputError
from socsim.explore.ranges import Ranges, ranges_of
from socsim.views.ranges import range_sentences


def on_own_soc(tmp_path, blur_doubt="25%", **more):
    """10 ms of `blur` and then 2 ms of `invert`, on a core each."""
    soc = tmp_path / "soc.yaml"
    soc.write_text(
        f"""
tiovx: {{host: CPU}}
engines:
  cpu: {{}}
  one: {{kernels: {{box_3x3: {{cycles: 1000, fitted: a board, doubt: {blur_doubt}}}}}}}
  two: {{kernels: {{not: {{cycles: 200, assumed: a guess}}}}}}
targets: {{CPU: {{engine: cpu}}, ONE: {{engine: one}}, TWO: {{engine: two}}}}
"""
    )
    nodes = {
        "blur": {"kernel": "box_3x3", "in": ["a"], "out": ["b"]},
        "invert": {"kernel": "not", "in": ["b"], "out": ["c"]},
    }
    data = {"a": {"image": "100x100", "format": "U8", "buffers": 3}, "b": {"buffers": 2}, "c": {}}
    return {"soc": str(soc), "frames": 100, "data": data, "nodes": nodes | more}


def explained(workload):
    return ranges_of(socsim.simulate(workload), 0)


def test_the_ends_have_every_figure_at_its_own_doubt(tmp_path):
    found = socsim.explain(socsim.simulate(on_own_soc(tmp_path)))
    ranges = found["ranges"]["main"]
    assert ranges["nodes"] == {"blur": [8, 12.5], "invert": pytest.approx([2 / 1.5, 3])}
    assert ranges["latency_ms"] == pytest.approx([8 + 2 / 1.5, 15.5])
    assert ranges["fps"] == pytest.approx([1e3 / 15.5, 1e3 / (8 + 2 / 1.5)])
    assert found["measure_first"] == ["blur", "invert"]


def test_what_moves_the_answer_most_comes_first(tmp_path):
    assert explained(on_own_soc(tmp_path, "2%"))["measure_first"] == ["invert", "blur"]


@pytest.mark.parametrize(("period", "holds"), [("13ms", "always"), ("11ms", "in part"), ("7ms", "never")])
def test_whether_it_keeps_up_across_the_range(tmp_path, period, holds):
    camera = {"time": "1us", "target": "CPU", "period": period, "out": ["a"]}
    workload = on_own_soc(tmp_path, camera=camera) | {"depth": 4}
    assert explained(workload)["ranges"]["main"]["keeps_up"] == holds


def test_whether_any_goal_holds(tmp_path):
    ranges = Ranges(socsim.simulate(on_own_soc(tmp_path)))
    verdicts = [
        ranges.holds(lambda each, fps=fps: each["graphs"]["main"]["fps"] > fps) for fps in (60, 80, 110)
    ]
    assert verdicts == ["always", "in part", "never"]


def test_measured_times_are_taken_as_they_are():
    found = explained({"soc": "ideal", "nodes": {"work": {"time": "10ms", "target": "DSP1"}}})
    assert (found["ranges"]["main"]["fps"], found["measure_first"]) == ([100, 100], [])
    assert "has no range" in range_sentences(found)[0]


def test_a_full_ddr_is_the_figure_to_measure():
    node = {"time": "5ms", "target": "DSP1", "ddr": {"read": "100MB"}}
    found = explained({"soc": "j721e", "frames": 40, "nodes": {"copy": node}})
    low, high = found["ranges"]["main"]["nodes"]["copy"]
    assert (high / low, found["measure_first"]) == (pytest.approx(1.25**2), ["soc.ddr.efficiency"])


@pytest.mark.parametrize("name", ["rgb_to_gray", "ive_motion", "deepstream_cars"])
def test_every_runtime_has_ranges_around_its_own_figures(name):
    result = socsim.simulate(name, frames=20)
    graph, ranges = result.summary()["graphs"]["main"], Ranges(result).by_graph()["main"]
    assert ranges["fps"][0] <= graph["fps"] <= ranges["fps"][1]
    doubtful = [node for node, each in graph["nodes"].items() if each["origin"] in ("fitted", "assumed")]
    assert doubtful
    for node in doubtful:
        assert ranges["nodes"][node][0] < ranges["nodes"][node][1] or not graph["nodes"][node]["mean_ms"]


def test_a_doubt_is_a_percentage(tmp_path):
    with pytest.raises(InputError, match=r"soc\.yaml.*box_3x3\.doubt is 25, which is not a percentage"):
        socsim.simulate(on_own_soc(tmp_path, "25"))


def test_the_range_of_an_overloaded_run_lies_on_both_sides_of_its_rate():
    """The traffic of its first seconds is heavier than the rest, so a short run is slower at both ends."""
    result = socsim.simulate(socsim.load("deepstream_cars").with_settings({"reinfer": 0}))
    low, high = Ranges(result).by_graph()["main"]["fps"]
    assert low < 0.95 * result.summary()["graphs"]["main"]["fps"] < 0.9 * high
