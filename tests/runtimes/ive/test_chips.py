"""What each chip's driver takes, and what a board would refuse."""

import numpy as np
import pytest

import socsim
from socsim import ive
from socsim.simulation.verify import verify
from socsim.validate.cases import REFERENCES
from tests.runtimes.ive.programs import operator, program

CALLS = {
    "sad": operator("sad", "src src", "a"),
    "lbp": operator("lbp", "src", "a"),
    "ncc": operator("ncc", "src src", "a"),
    "gmm": operator("gmm", "src", "a b c"),
    "gmm2": operator("gmm2", "src", "a b c d"),
    "corners": operator("st_candi_corner", "src", "a"),
    "resize": operator("resize", "src", "a", params={"width": 32, "height": 32}),
}
MLP = {"model": str(REFERENCES / "ive/mlp_src16_wgt16.npz")}


def broken(node, soc="hi3519v101", **src):
    data = {"src": src} if src else {}
    return [each.rule for each in verify(program({"n": node}, data, soc=soc)).refusals]


@pytest.mark.parametrize(
    ("socs", "has"),
    [
        ("hi3518ev200 hi3518ev201 hi3516cv200", "sad ncc"),
        ("hi3516a", "lbp ncc gmm corners"),
        ("hi3536", "sad lbp ncc gmm corners"),
        ("hi3516cv300", "sad ncc gmm gmm2"),
        ("hi3516ev200 hi3516ev300", "sad gmm2 corners"),
        ("hi3516cv500 hi3516dv300", "sad lbp ncc gmm2 corners resize"),
        ("hi3519v101 hi3559a", "sad lbp ncc gmm gmm2 corners resize"),
    ],
)
def test_each_chip_has_the_operators_of_its_driver(socs, has):
    def is_taken(node, soc):
        try:
            return not broken(node, soc)
        except socsim.VerifyError as error:
            if "HI_ERR_IVE_NOT_SURPPORT" not in str(error):
                raise
            return False

    for soc in socs.split():
        assert [name for name, node in CALLS.items() if is_taken(node, soc)] == has.split()


@pytest.mark.parametrize(
    ("name", "outputs", "size", "takes", "refuses"),
    [
        ("ccl", "a", "1280x720", "hi3516cv300", "hi3518ev200"),
        ("gmm", "a b c", "1280x720", "hi3519v101", "hi3516a"),
        ("st_candi_corner", "a", "1280x720", "hi3559a", "hi3516a"),
        ("sobel", "a b", "16x16", "hi3516ev300", "hi3519v101"),
    ],
)
def test_sizes_are_the_chips_own(name, outputs, size, takes, refuses):
    assert broken(operator(name, "src", outputs), takes, image=size) == []
    with pytest.raises(socsim.VerifyError, match=f"HI_ERR_IVE_ILLEGAL_PARAM: on {refuses}.*Keep it between"):
        broken(operator(name, "src", outputs), refuses, image=size)


@pytest.mark.parametrize(
    ("node", "soc", "src", "rule"),
    [
        (operator("thresh", "src", "a"), "hi3559a", {"image": "65x64"}, "thresh.even_sides"),
        (operator("add", "src src", "a", params={"x": 9, "y": 9}), "hi3559a", {}, "add.weights"),
        (operator("filter", "src", "a"), "hi3559a", {"image": "64x64", "format": "YUYV"}, "filter.formats"),
        (
            operator("gmm", "src", "a b c", params={"min_var": 9, "max_var": 9}),
            "hi3559a",
            {},
            "gmm.variances",
        ),
        (operator("st_corner", "src", "a", params={"min_dist": 256}), "hi3559a", {}, "st_corner.min_dist"),
        (operator("st_corner", "src", "a"), "hi3516a", {}, "st_corner.max_corner_num"),
        (operator("match_bg_model", "src", "a b"), "hi3516a", {"image": "1280x720"}, "match_bg_model.sizes"),
        (
            operator("ann_mlp_predict", "src", "a", params=MLP),
            "hi3516a",
            {"tensor": [2, 4], "format": "S32"},
            "ann_mlp_predict.sizes",
        ),
        (CALLS["sad"], "hi3516a", {}, "sad.targets"),
    ],
)
def test_what_a_board_would_refuse_is_simulated_with_a_note(node, soc, src, rule):
    assert broken(node, soc, **src) == [f"ive.{rule}"]
    summary = socsim.simulate(program({"n": node}, {"src": src} if src else {}, soc=soc)).summary()
    assert summary["notes"][0].startswith("A board would refuse the node 'n'")


def test_blocks_of_a_1080p_picture_have_an_odd_height():
    nodes = {
        "diff": operator("sad", "src src", "blocks", params={"mode": "mb_8x8", "out_ctrl": "thresh"}),
        "label": operator("ccl", "blocks", "blocks regions"),
    }
    plan = verify(program(nodes, {"src": {"image": "1920x1080"}}, soc="hi3519v101"))
    assert [each.rule for each in plan.refusals] == ["ive.sad.even_sides", "ive.ccl.even_sides"]
    assert "240x135" in plan.notes[1]


def test_dma_takes_odd_sides_and_a_soc_file_may_lift_a_rule():
    assert broken(operator("dma", "src", "a"), image="65x63") == []
    lifted = {"rules.lifted": ["ive.ccl.sizes"]}
    large = program({"n": operator("ccl", "src", "a")}, {"src": {"image": "1280x720"}}, soc_settings=lifted)
    assert verify(large).refusals == ()


@pytest.mark.parametrize("name", ["ive_motion", "ive_canny", "ive_track", "ive_md", "ive_md_ref"])
def test_a_board_would_take_every_bundled_workload(name):
    assert verify(name).refusals == ()


def test_a_python_program_gets_the_note_once():
    board = ive.Board("hi3516a")
    src = board.alloc(np.zeros((65, 64), np.uint8))
    for _ in range(2):
        board.query(board.call("thresh", src))
    assert sum(note.startswith("A board would refuse") for note in board.finish().summary()["notes"]) == 1


def test_a_picture_that_is_declared_as_rgb_gets_a_note_on_its_order():
    data = {"src": {"image": "64x64", "format": "YUV420SP"}, "a": {"format": "RGB"}}
    (note,) = verify(program({"n": operator("csc", "src", "a")}, data)).notes
    assert "'a' is declared as RGB" in note


def test_an_openvx_kernel_on_the_cpu_takes_the_engines_colour():
    nodes = {
        "n": operator("csc", "src", "a"),
        "m": {"kernel": "channel_extract", "params": {"channel": "r"}, "time": "1ms", "in": "a", "out": "b"},
    }
    result = socsim.simulate(program(nodes, {"src": {"image": "64x64", "format": "NV21"}}), pixels=1)
    np.testing.assert_array_equal(result.pixels("b", 0), result.pixels("a", 0)[..., 0])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"image": "64x64", "starts_as": "scr"}, "Did you mean 'src'"),
        ({"image": "128x64", "starts_as": "src"}, "Give them one size"),
        ({"image": "64x64", "starts_as": "src", "value": 1}, "has a 'value' too"),
    ],
)
def test_a_start_that_cannot_be_is_refused(data, message):
    with pytest.raises(socsim.VerifyError, match=f"data.a.starts_as: .*{message}"):
        verify(program({"n": operator("erode", "a", "a")}, {"a": data}))
