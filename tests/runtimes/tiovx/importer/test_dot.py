import pytest

from socsim.errors import InputError
from tests.runtimes.tiovx.importer.board_files import DATA, has_note, tree_of

FLOW, TYPED = DATA / "flow", DATA / "typed"


def flow_files(numbers):
    return [next(FLOW.glob(f"main_{number}_*")) for number in numbers]


def objects_dot(nodes, edges):
    boxes = [f'_{name} [label = "{name}", shape=box, color=white, style=filled]' for name in nodes]
    records = [f'{name} [shape=record , label="{{{name}  }}"]' for name in "xyz"]
    return "\n".join(["digraph g {", *boxes, *records, *edges, "}"])


@pytest.mark.parametrize("numbers", ["1234", "4321", "2", "12", "134"])
def test_the_files_give_edges_delays_depth_buffers_and_graph_parameters(numbers, imported):
    tree = tree_of(imported(*flow_files(numbers), FLOW / "console.log"))
    assert {
        name: (each["bytes"], each["buffers"], each.get("delay")) for name, each in tree["data"].items()
    } == {
        "camera": (921600, 3, None),
        "image_78": (921600, 1, 2),
        "vectors": (921600, 3, None),
        "screen": (921600, 3, None),
    }
    assert [(node["in"], node["out"]) for node in tree["nodes"].values()] == [
        (["camera"], ["image_78"]),
        (["image_78", "image_78@-1"], ["vectors"]),
        (["vectors"], ["screen"]),
    ]
    assert (tree["depth"], tree["host"]["queues"]) == (3, ["camera", "screen"])


@pytest.mark.parametrize("number", "124")
def test_one_file_runs_with_targets_from_its_colours(number, imported):
    result = imported(*flow_files(number))
    nodes = result.result.summary()["graphs"]["main"]["nodes"]
    assert [each["target"] for each in nodes.values()] == ["VPAC_MSC1", "DMPAC_DOF", "DSP1"]
    assert has_note(result, "1 ms is assumed")


def test_files_pasted_into_one_read_the_same(imported):
    files = flow_files("1234")
    assert tree_of(imported("".join(path.read_text() for path in files))) == tree_of(imported(*files))


def test_arrays_pyramids_replicas_absent_parameters_and_repeated_names(imported):
    tree = tree_of(imported(*TYPED.glob("rig_*")))
    assert tree["data"] == {
        "raw frames": {"bytes": 4000, "count": 2, "buffers": 4},
        "halves": {"bytes": 1000, "count": 2, "buffers": 3, "node_index": 2},
        "levels": {"bytes": 320, "buffers": 3, "virtual": True, "node_index": 3},
    }
    first, second = tree["nodes"]["scale"], tree["nodes"]["scale_2"]
    assert (first["target"], first["replicate"], first["in"]) == ("VPAC2_MSC1", 2, ["raw frames"])
    assert (second.get("replicate"), second["in"], second["out"]) == (None, ["halves"], ["levels"])


def test_a_node_that_works_in_place_comes_before_later_readers(imported):
    edges = ["_make -> x", "_paint -> x [dir=both]", "x -> _show"]
    timeline = imported(objects_dot(["make", "paint", "show"], edges)).result.timeline
    assert timeline[timeline.frame == 0].node.tolist() == ["make", "paint", "show"]
    assert tree_of(imported(objects_dot(["make", "paint", "show"], edges)))["nodes"]["paint"]["in"] == ["x"]


def test_an_edge_without_an_object_is_kept(imported):
    text = (FLOW / "main_2_pipe_img.txt").read_text().replace("d_58 -> n_12 \n", "")
    assert tree_of(imported(text))["nodes"]["colour_node"]["in"] == ["dof_node_to_colour_node"]


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ([(FLOW / "main_3_data_ref_q_img.txt").read_text()], "given0:1: .* pools, but not its nodes"),
        ([(FLOW / "main_2_pipe_img.txt").read_text()[:3000]], "given0:1: the graph is cut short"),
        ([objects_dot("a", ["_a -> x"]), objects_dot("a", ["_a -> y"])], "another export of 'g'"),
        ([objects_dot("ab", ["_a -> x", "y -> _a", "x -> _b", "_b -> y"])], "given0: .*form a cycle"),
    ],
)
def test_files_that_make_no_graph_are_refused(texts, words, imported):
    with pytest.raises(InputError, match=words):
        imported(*texts)
