import numpy as np
import pytest
from skimage import data

from socsim import InputError, dense_flow
from tests.kernels.scenes import end_point_error, grey, motorcycle, moved, turned, waved


@pytest.mark.parametrize("photo", [data.astronaut, data.gravel])
def test_waves_to_half_a_pixel(photo):
    first, second, truth = waved(grey(photo()))
    assert end_point_error(dense_flow(first, second)[0], truth) <= 0.5


def test_the_motorcycle_and_its_confidence():
    left, right, disparity = motorcycle()
    flow, confidence = dense_flow(left, right)
    truth = np.dstack([-disparity, np.zeros_like(disparity)])
    everywhere = end_point_error(flow, truth, margin=0)
    assert everywhere <= 3.2
    assert (
        end_point_error(flow[None, confidence >= 9], truth[None, confidence >= 9], margin=0) < everywhere / 2
    )


def test_a_rotation_with_a_change_of_exposure():
    first, second, truth = turned(data.camera()[100:357, 100:403], degrees=4, zoom=1.05)
    assert end_point_error(dense_flow(first * 0.6 + 20, second)[0], truth) <= 0.5


def test_a_long_move():
    first, second, truth = moved(data.gravel()[:256], 120, -40)
    assert end_point_error(dense_flow(first, second)[0][48:, :380], truth[48:, :380], margin=4) <= 0.5


@pytest.mark.parametrize("dims", [(1, 1), (1, 70), (5, 3), (67, 131)])
def test_a_still_picture_of_any_size_has_no_flow(dims):
    picture = np.random.default_rng(0).integers(0, 256, dims, np.uint8)
    flow, confidence = dense_flow(picture, picture)
    assert flow.shape == (*dims, 2)
    assert confidence.shape == dims
    assert not flow.any()


def test_a_blank_picture_has_no_confidence():
    flow, confidence = dense_flow(*np.zeros((2, 64, 64), np.uint8))
    assert not flow.any()
    assert not confidence.any()


@pytest.mark.parametrize(
    ("first", "words"),
    [
        (np.zeros((8, 8, 3)), "not a grey"),
        (np.zeros((8, 9)), "differ in size"),
        (np.full((8, 8), np.nan), "NaN"),
    ],
)
def test_bad_pictures(first, words):
    with pytest.raises(InputError, match=words):
        dense_flow(first, np.zeros((8, 8)))
