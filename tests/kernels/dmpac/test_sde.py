import numpy as np
import pytest
from skimage import data

from socsim import InputError, disparity, run_kernel
from socsim.data.shapes import Shape
from socsim.kernels.dmpac.packing import pack_disparity, unpack_disparity
from tests.kernels.binding import nv12, refusal, run_bound
from tests.kernels.scenes import motorcycle, moved, stereo_shares

GRAVEL = data.gravel()[:64, :256]


def pair(pixels):
    return moved(GRAVEL, -pixels, 0)[:2]


def test_the_motorcycle():
    left, right, truth = motorcycle()
    found, confidence = disparity(left, right)
    answered, wrong = stereo_shares(found, truth)
    assert answered >= 0.85
    assert wrong <= 0.07
    assert np.array_equal(np.isnan(found), confidence == 0)
    assert stereo_shares(np.where(confidence == 7, found, np.nan), truth)[1] < wrong / 2


def test_packing_is_as_ti_documents_it():
    packed = pack_disparity(np.array([191.0625, -3]), np.array([5, 7], np.uint8))
    assert packed.view(np.uint16).tolist() == [0b0_10111111_0001_101, 0b1_11111101_0000_111]
    assert unpack_disparity(packed)[0].tolist() == [191.0625, -3]


@pytest.mark.parametrize(
    ("pixels", "params"), [(20.5, {}), (100, {"disparities": 128}), (-2, {"min_disparity": -3})]
)
def test_a_plane_is_found_to_a_quarter_pixel(pixels, params):
    found, confidence = unpack_disparity(run_kernel("dmpac.sde", *pair(pixels), **params))
    assert np.median(found[confidence > 0]) == pytest.approx(pixels, abs=0.25)


def test_the_texture_filter_drops_a_blank_wall():
    left, right = (np.where(np.arange(64)[:, None] < 32, 100, each).astype(np.uint8) for each in pair(8))
    wall, gravel = np.s_[8:24, 32:], np.s_[40:, 32:]
    assert (run_kernel("dmpac.sde", left, right) & 7)[wall].any()
    confidence = run_kernel("dmpac.sde", left, right, texture_threshold=8) & 7
    assert not confidence[wall].any()
    assert confidence[gravel].all()


def test_nv12_in_and_an_opaque_histogram_out_to_its_chart():
    values = [[luma, np.zeros((32, 128, 2), np.uint8)] for luma in pair(8)]
    packed, block = run_bound("dmpac.sde", [nv12(256, 64)] * 2, values, [Shape(), Shape.opaque(512)])
    assert np.array_equal(packed, run_kernel("dmpac.sde", *pair(8)))
    assert block.view(np.uint32).sum() == 256 * 64
    (chart,) = run_bound("sde.histogram_visualize", [Shape.opaque(512)], [block], [Shape.image(128, 50)])
    assert chart[0, block.view(np.uint32).argmax()] == 255


@pytest.mark.parametrize("dims", [(1, 1), (3, 10), (40, 70)])
def test_blank_pictures_of_any_size_give_no_wrong_answer(dims):
    found, _ = disparity(*np.zeros((2, *dims), np.uint8))
    assert found.shape == dims
    assert not np.nan_to_num(found).any()


def test_refusals():
    usual = [Shape.image(128, 64)] * 2
    assert "128x64 to 2048x1024" in refusal("dmpac.sde", [Shape.image(1920, 1080)] * 2)
    assert "192x64" in refusal("dmpac.sde", usual, disparities=192)
    assert "64, 128 or 192" in refusal("dmpac.sde", usual, disparities=96)
    assert "is not increasing" in refusal("dmpac.sde", usual, confidence_map=[5] * 8)
    assert "same size and format" in refusal("dmpac.sde", [usual[0], Shape.image(144, 64)])
    with pytest.raises(InputError, match="from 4 to 256"):
        disparity(GRAVEL, GRAVEL, disparities=0)
