import io
import json
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font

import socsim
from socsim.runtimes.gstreamer.deepstream.plan import DeepStreamPlan
from socsim.runtimes.ive.views import tasks as ive_tasks
from socsim.simulation.result import run_of
from socsim.views import fonts
from tests.graphs import chain
from tests.views.scenes import awkward_names, dropping_camera, preemption, three_stages

NOTEBOOK = Path(__file__).parents[2] / "examples" / "plots.ipynb"
PIPELINE = {
    "runtime": "gstreamer",
    "soc": "ideal",
    "pipeline": "videotestsrc is-live=true ! queue ! videoconvert ! fakesink",
}


@pytest.fixture(autouse=True)
def _no_open_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def result():
    return socsim.simulate(three_stages())


@pytest.fixture(scope="module")
def table():
    return socsim.sweep(three_stages(), {"data.d1.buffers": [1, 2], "nodes.n1.time": ["10ms", "5ms", "8ms"]})


def bars_ms(axes, label):
    """The row, start and end of each bar that the legend's entry stands for."""
    found = [each for each in axes.collections if each.get_label().startswith(label)]
    boxes = (path.get_extents() for each in found for path in each.get_paths())
    return sorted((round((box.y0 + box.y1) / 2), box.x0, box.x1) for box in boxes)


def test_a_window_has_the_executions_of_that_time(result):
    axes = result.gantt(start_ms=70.5, end_ms=77.5)
    assert axes.get_xlim() == (70.5, 77.5)
    bars = [bar for bar in bars_ms(axes, "running") if bar[1] < 77.5]
    assert bars == [(0, 70, 72), (0, 77, 79), (1, 72, 77), (2, 70, 71), (2, 77, 78)]
    assert axes.get_yticklabels()[1].get_text() == "DSP2  71%\nn1"


def test_on_a_users_axes_nothing_else_changes(result):
    figure = Figure()
    mine, other = figure.subplots(2)
    mine.set(title="$x^2$", xlabel="mine")
    assert result.gantt(ax=mine) is mine
    assert result.plot_loads(ax=other) is figure
    assert (mine.get_title(), mine.title.get_parse_math(), mine.get_xlabel()) == ("$x^2$", True, "mine")
    assert (len(figure.axes), plt.get_fignums()) == (2, [])
    assert [bar.get_width() for bar in other.containers[0]] == pytest.approx([200 / 7, 500 / 7, 100 / 7])


def test_no_plot_changes_the_users_settings(result, table):
    with mpl.rc_context({"font.size": 17, "backend": plt.get_backend()}):
        before = dict(mpl.rcParams)
        result.gantt(), result.plot_loads(), socsim.plot_sweep(table)
        assert dict(mpl.rcParams) == before
    assert len(plt.get_fignums()) == 3


@pytest.mark.parametrize(
    "workload", ["ive_motion", "deepstream_cars", PIPELINE], ids=["ive", "deepstream", "gstreamer"]
)
def test_every_runtime_is_drawn(workload):
    result = socsim.simulate(workload, frames=8)
    assert bars_ms(result.gantt(), "running")
    axes, targets = result.plot_loads().axes[0], result.summary()["targets"]
    names = [label.get_text() for label in axes.get_yticklabels()]
    assert set(names) & set(targets) >= set(result.timeline.target)
    for name, bar in zip(names, axes.patches, strict=True):
        if name in targets:
            assert bar.get_width() == pytest.approx(100 * targets[name]["utilization"])


def test_a_window_that_a_long_run_did_not_keep_is_simulated_again(monkeypatch):
    def drawn():
        result = socsim.simulate("deepstream_cars", frames=30)
        axes = result.gantt(700, 800, Figure().subplots())
        return len(run_of(result).rows), bars_ms(axes, "running")

    all_rows, bars = drawn()
    monkeypatch.setattr(DeepStreamPlan, "detailed_executions", 150)
    kept_rows, again = drawn()
    assert kept_rows < all_rows / 3
    assert again == bars != []


def test_a_decoded_frame_has_the_number_of_its_batch():
    workload = socsim.load("deepstream_cars").with_settings({"reinfer": 0})
    result = socsim.simulate(workload, frames=30)
    labels = [text.texts[0] for text in result.gantt(800, 1000, Figure().subplots()).texts]
    last_batch = result.timeline.query("node == 'mux'").frame.max()
    decoded = [int(label.split()[1]) for label in labels if label.startswith("decode ")]
    own_numbers = result.timeline.query("node == 'decode' and 800 < start_ms < 1000").frame
    assert max(decoded) <= last_batch < own_numbers.max()


def test_a_preempted_node_shows_where_it_did_not_run():
    axes = socsim.simulate(preemption()).gantt(0, 34)
    _, urgent, slow = bars_ms(axes, "running")[:3]
    assert bars_ms(axes, "preempted") == [(slow[0], urgent[1], urgent[2])]
    assert urgent[2] - urgent[1] == pytest.approx(4, abs=0.1)


def test_a_row_with_too_many_bars_shows_its_load():
    axes = socsim.simulate(three_stages(3500)).gantt(0, 24_000)
    assert bars_ms(axes, "running") == []
    heights = [
        np.mean(baseline - values) for values, _, baseline in (each.get_data() for each in axes.patches)
    ]
    assert np.divide(heights, heights[2]) == pytest.approx([2, 5, 1], rel=0.01)


def test_drops_are_marked_in_a_late_window():
    (marks,) = socsim.simulate(dropping_camera()).gantt(300, 400).lines
    assert len(marks.get_xdata()) in (6, 7)  # ten frames come, and four are taken
    assert all(300 <= time_ms <= 400 for time_ms in marks.get_xdata())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start_ms": 20, "end_ms": 10}, "from 20.0 to 10.0 ms is empty"),
        ({"start_ms": 500}, "outside the run, which lasts from 0 to 141.0 ms"),
        ({"start_ms": -9, "end_ms": -1}, "outside the run"),
        ({"start_ms": "5ms"}, "start_ms is '5ms'"),
        ({"end_ms": float("nan")}, "end_ms is nan"),
        ({"end_ms": 10**400}, "end_ms is 1000"),
        ({"ax": [1, 2]}, "ax is of type list"),
    ],
)
def test_a_bad_window_is_refused(result, arguments, message):
    with pytest.raises(socsim.InputError, match=message):
        result.gantt(**arguments)
    assert plt.get_fignums() == []


def test_names_are_not_read_as_formulas():
    figure = Figure(figsize=(6, 4))
    socsim.simulate(awkward_names()).gantt(ax=(axes := figure.subplots()))
    assert any("$$x$$" in text.get_text() for text in axes.texts)
    assert not any(text.get_parse_math() for text in [*axes.texts, *axes.get_yticklabels()])


@pytest.mark.filterwarnings("error:Glyph")
def test_a_letter_that_the_usual_font_lacks_comes_from_another():
    # Matplotlib's own STIX font has this letter, so the test needs no Chinese font on the machine.
    letter, workload = "\u2981", chain("5ms", frames=4)
    assert not get_font(findfont("DejaVu Sans")).get_char_index(ord(letter))
    workload["nodes"] = {letter: workload["nodes"]["n0"]}
    socsim.simulate(workload).gantt().figure.savefig(io.BytesIO(), format="png")


def test_a_letter_that_no_font_has_gets_one_warning(monkeypatch, caplog):
    monkeypatch.setattr(fonts, "_family_with", lambda letter: None)
    fonts._warn_once.cache_clear()
    socsim.simulate(awkward_names()).gantt(ax=Figure().subplots())
    assert caplog.text.count("Noto Sans CJK") == 1


def test_two_settings_make_heat_maps(table):
    rates = socsim.plot_sweep(table).axes[0]
    assert [label.get_text() for label in rates.get_yticklabels()] == ["5ms", "8ms", "10ms"]
    periods_ms = 1000 / rates.images[0].get_array().data
    assert periods_ms == pytest.approx(np.array([[7, 5], [10, 8], [12, 10]]))


def test_a_filtered_table_from_a_file_makes_lines(table, tmp_path):
    table.to_csv(tmp_path / "sweep.csv")
    read = pd.read_csv(tmp_path / "sweep.csv")
    figure = socsim.plot_sweep(read[read["data.d1.buffers"] == 2].sort_values("latency_ms"))
    assert figure.get_suptitle() == "data.d1.buffers=2, 3 points"
    assert figure.axes[0].lines[0].get_xydata() == pytest.approx(np.array([[5, 200], [8, 125], [10, 100]]))


def test_the_front_is_that_of_the_rows_given(table):
    slow = table[table["nodes.n1.time"] == "10ms"]
    assert not slow["pareto"].any()
    _, front = socsim.plot_sweep(slow, kind="pareto").axes[0].lines
    assert front.get_ydata() == pytest.approx([1000 / 12, 100], abs=0.001)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: "sweep.csv", "of type str"),
        (lambda table: table[table.fps > 999], "has no rows"),
        (lambda table: table.drop(columns="fps"), "no column 'fps'"),
        (lambda table: table.assign(fps="fast"), "holds text"),
        (lambda table: table.assign(fps=np.nan), "no point in the table could run"),
        (lambda table: table.iloc[:, 2:], "has no settings"),
    ],
)
def test_a_bad_table_is_refused(table, change, message):
    with pytest.raises(socsim.InputError, match=message):
        socsim.plot_sweep(change(table))


def test_the_example_notebook_runs_and_stores_no_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = [cell for cell in json.loads(NOTEBOOK.read_text())["cells"] if cell["cell_type"] == "code"]
    assert not any(cell["outputs"] for cell in cells)
    names = {}
    for cell in cells:
        exec("".join(cell["source"]), names)
    assert {path.name for path in tmp_path.iterdir()} == {"schedule.svg", "front.png"}
    assert len(plt.get_fignums()) == 5


def test_the_chart_of_an_ive_frame_starts_at_its_first_call(monkeypatch, tmp_path):
    windows = []
    monkeypatch.setattr(ive_tasks, "draw_gantt", lambda axes, run, window: windows.append(window))
    result = socsim.simulate("ive_motion", frames=8)
    ive_tasks.write_frame(run_of(result), tmp_path / "frame.png")
    ((start_ns, end_ns),) = windows
    shown = result.timeline[result.timeline.start_ms.between(start_ns / 1e6, end_ns / 1e6)]
    assert shown.frame.nunique() == 1
    assert (shown.end_ms - shown.start_ms).sum() * 1e6 > 0.9 * (end_ns - start_ns)
