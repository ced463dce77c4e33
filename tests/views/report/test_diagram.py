from itertools import combinations

import pytest

import socsim
from socsim.explore.showing import shown
from socsim.views.report.diagram import diagram
from socsim.views.report.run_page import dataflow
from tests.graphs import random_graph


def flow_of(workload):
    result = socsim.simulate(workload, frames=1)
    return dataflow(shown(result), "main")


def named_links(flow):
    return {
        (flow.boxes[first].name, flow.boxes[second].name): ages for (first, second), ages in flow.ages.items()
    }


@pytest.mark.parametrize("seed", range(40))
def test_boxes_never_overlap_and_data_of_one_frame_flows_down(seed):
    workload = random_graph(seed)
    flow = flow_of(workload)
    drawn = diagram(flow)
    boxes = drawn["boxes"]
    assert len(boxes) == len(workload["nodes"]) + len(workload["data"])
    for box in boxes:
        assert 0 <= box["x"] <= drawn["size"][0] - box["width"]
    for one, other in combinations(boxes, 2):
        assert (
            one["y"] != other["y"]
            or one["x"] + one["width"] < other["x"]
            or other["x"] + other["width"] < one["x"]
        )
    for (first, second), ages in flow.ages.items():
        assert (
            boxes[first]["y"] < boxes[second]["y"] if 0 in ages else boxes[first]["y"] != boxes[second]["y"]
        )


def test_a_link_knows_the_slots_of_a_delay():
    links = named_links(flow_of("dof"))
    assert (links["pyramid", "pyr"], links["pyr", "flow"]) == ({0}, {0, 1})


def test_a_buffer_that_a_program_writes_again_is_drawn_again():
    flow = flow_of("ive_motion")
    assert [box.name for box in flow.boxes].count("model") == 3
    assert {("model", "match"), ("match", "model"), ("model", "update")} <= named_links(flow).keys()


def test_a_pipeline_s_classifiers_stand_between_its_tracker_and_its_sink():
    links = named_links(flow_of("deepstream_cars")).keys()
    assert {("mux", "muxer"), ("primary", "track"), ("track", "colour"), ("colour", "sink")} <= links
    assert ("track", "sink") not in links
