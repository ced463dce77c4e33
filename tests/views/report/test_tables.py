import re

import pytest

import socsim
from socsim.analysis.figures import own_figures
from socsim.explore.showing import shown
from socsim.views.figure_names import name_of
from socsim.views.report.run_page import run_parts
from socsim.views.report.tables import tables_of


def texts_of(figures):
    return [[cell.text for cell in row] for table in tables_of(figures) for row in table.rows]


def test_keys_become_words_and_values_get_their_units():
    figures = {
        "gpu_load": 0.6386,
        "run_time_s": 4.0091,
        "shared_memory_bytes": 2_500_000,
        "inferences_per_s": 12,
    }
    assert texts_of(figures) == [
        ["GPU load", "63.9%"],
        ["run time (s)", "4.009"],
        ["shared memory", "2.5 MB"],
        ["inferences per second", "12"],
    ]


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("load.c66x_1", "c66x_1 load"),
        ("my_graph.fps", "my_graph: fps"),
        ("ive.lk_flow", "ive.lk_flow"),
    ],
)
def test_a_name_inside_a_key_stays_as_it_is(key, words):
    assert name_of(key) == words


@pytest.mark.parametrize("workload", ["deepstream_cars", "ive_motion"])
def test_no_table_of_a_runtime_shows_a_raw_key_or_a_bare_share(workload):
    rows = texts_of(own_figures(socsim.simulate(workload, frames=6).summary()))
    shares = [row for row in rows if re.search("load|fill|hit rate", row[0])]
    assert shares
    assert all(value.endswith("%") for row in shares for value in row[1:] if value)
    assert [
        row[0] for row in rows if re.search(r"_|\b(gpu|cpu|ms|us|s)$", row[0]) and "." not in row[0]
    ] == []


def test_a_time_that_was_typed_in_is_not_called_measured():
    origins = run_parts(shown(socsim.simulate("ive_motion", frames=3)), views=[])["node_origins"]
    assert "report" in origins["given"]
    assert "measured" not in origins
