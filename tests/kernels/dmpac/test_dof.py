import numpy as np
import pytest
from skimage import data

from socsim import run_kernel
from socsim.data.shapes import Shape
from socsim.kernels.dmpac.packing import pack_flow, unpack_flow
from tests.kernels.binding import bind, nv12, refusal, run_bound
from tests.kernels.scenes import moved, turned

GRAVEL = data.gravel()[:96, :160]


def pyramids(first, second, levels=2):
    return [run_kernel("vpac.pyramid", picture, levels=levels) for picture in (first, second)]


def flow_of(*inputs, **params):
    return unpack_flow(run_kernel("dmpac.dof", *inputs, **params))[0]


def typical(flow):
    return np.median(flow, axis=(0, 1)).tolist()


def test_packing_is_as_ti_documents_it():
    packed = pack_flow(np.array([[[-1.5, 2.0625], [191, -48]]]), np.array([[9, 15]], np.uint8))
    assert packed.tolist() == [[0xFFE8_0219, 0x0BF0_D00F]]
    assert unpack_flow(packed)[0].tolist() == [[[-1.5, 2.0625], [191, -48]]]


def test_vectors_point_from_the_current_picture_back_to_the_previous():
    assert typical(flow_of(*pyramids(np.roll(GRAVEL, (2, 5), (0, 1)), GRAVEL))) == [-5, -2]


def test_vectors_stay_in_the_search_range():
    pair = pyramids(*moved(GRAVEL, 3, -8)[:2])
    assert typical(flow_of(*pair, search={"up": 8, "down": 0})) == [3, -8]
    flow = flow_of(*pair, search={"horizontal": 2, "up": 4})
    assert np.abs(flow[..., 0]).max() <= 2
    assert flow[..., 1].min() >= -4


def test_the_previous_flow_finds_a_move_that_one_level_cannot():
    first, second, truth = moved(GRAVEL, 30, 0)
    pair = pyramids(first, second, levels=1)
    assert typical(flow_of(*pair)) != [30, 0]
    assert typical(flow_of(*pair, pack_flow(truth, 0))) == [30, 0]


@pytest.mark.parametrize(
    "params",
    [
        {"median_filter": False},
        {"smoothness": 31},
        {"motion": "neutral_7x7"},
        {"predictors": ["left"]},
        {"predictors": ["pyramid"]},
    ],
)
def test_each_setting_changes_the_result_and_still_finds_the_motion(params):
    first, second, truth = turned(data.astronaut()[60:156, 140:300, 1], degrees=5, zoom=1)
    flow = flow_of(*pyramids(first, second), **params)
    assert not np.array_equal(flow, flow_of(*pyramids(first, second)))
    assert np.median(np.linalg.norm(flow - truth, axis=2)) < 0.5


def test_the_histogram_counts_every_pixel_even_in_an_opaque_block():
    shapes, values = [Shape.pyramid(160, 96, 2)] * 2, pyramids(GRAVEL, GRAVEL)
    packed, block = run_bound("dmpac.dof", shapes, values, [Shape(), Shape.opaque(100)])
    assert block[:64].view(np.uint32).tolist() == [np.sum(packed & 15 == level) for level in range(16)]


def test_the_visualiser_writes_nv12_and_hides_vectors_of_low_confidence():
    packed = pack_flow(np.zeros((4, 4, 2)), np.repeat([8, 8, 9, 9], 4).reshape(4, 4))
    ((luma, _),) = run_bound("dof.visualize", [Shape.image(4, 4, "U32")], [packed], [nv12(4, 4)])
    assert luma[:, 0].tolist() == [0, 0, 255, 255]


@pytest.mark.parametrize(
    ("shape", "params", "words"),
    [
        (Shape.pyramid(1920, 1080, 4), {}, "at most 2048x1024"),
        (Shape.pyramid(2048, 1024, 7), {}, "at most 6 levels"),
        (Shape.pyramid(1280, 720, 6), {}, "multiples of 32"),
        (Shape.pyramid(128, 64, 4), {}, "at least 32x16"),
        (Shape.pyramid(128, 64, 2), {"search": {"up": 62, "down": 62}}, "search range"),
        (Shape.pyramid(128, 64, 2), {"search": {"horizontal": 192}}, "191"),
        (Shape.pyramid(128, 64, 2), {"out_format": "U16", "histogram": True}, "no confidence"),
    ],
)
def test_refusals(shape, params, words):
    assert words in refusal("dmpac.dof", [shape] * 2, **params)


def test_the_largest_documented_use_is_taken():
    search = {"horizontal": 170, "up": 62, "down": 62}
    call = bind("dmpac.dof", [Shape.pyramid(2048, 1024, 6)] * 2, search=search)
    assert call.outputs == (Shape.image(2048, 1024, "U32"),)
