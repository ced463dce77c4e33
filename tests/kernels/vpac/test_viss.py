import numpy as np
import pytest
from skimage import data

from socsim import run_kernel
from socsim.data.shapes import Shape
from tests.kernels.binding import bind, nv12, refusal, run_bound
from tests.kernels.scenes import bayer, nv12_to_rgb, psnr_db

RAW = Shape.image(64, 48, "U16")


def flat(colour):
    return bayer(np.full((48, 64, 3), colour))


def centre(raw, *more, **params):
    return run_kernel("vpac.viss", raw, *more, out_format="RGB", **params)[24, 32].tolist()


@pytest.mark.parametrize(("pattern", "bits"), [("rggb", 12), ("bggr", 8), ("grbg", 10), ("gbrg", 16)])
def test_a_mosaiced_photograph_is_restored_to_35_db(pattern, bits):
    photo = data.astronaut()
    planes = run_kernel("vpac.viss", bayer(photo, pattern, bits), pattern=pattern.upper(), bits=bits)
    assert psnr_db(nv12_to_rgb(planes), photo) >= 35


def test_bits_default_to_the_container():
    colour = np.full((48, 64, 3), [200, 100, 50])
    assert centre(bayer(colour, bits=8)) == centre(bayer(colour, bits=12)) == [200, 100, 50]


def test_the_exposure_loop_makes_a_tinted_dim_wall_grey():
    raw = flat([20, 40, 10])
    _, statistics = run_kernel("vpac.viss", raw, statistics=True)
    result = run_kernel("vpac.aewb", statistics, brightness=0.4)
    assert centre(raw, result) == [102] * 3
    assert np.array_equal(run_kernel("vpac.viss", raw, result, statistics=True)[1], statistics)


def test_a_clipped_light_does_not_tint_the_rest():
    raw = flat([20, 40, 10])
    raw[:16] = 4095
    result = run_kernel("vpac.aewb", run_kernel("vpac.viss", raw, statistics=True)[1])
    assert result.view(np.float32)[:3] == pytest.approx([2, 1, 4], rel=0.01)


def test_blocks_that_were_never_written_change_nothing():
    black = run_kernel("vpac.viss", flat(0), statistics=True)[1]
    for statistics in (np.zeros(24576, np.uint8), black):
        assert run_kernel("vpac.aewb", statistics).view(np.float32).tolist() == [1, 1, 1, 1]
    assert centre(flat([9, 80, 30]), np.zeros(64, np.uint8)) == [9, 80, 30]


@pytest.mark.parametrize("size_bytes", [10, 101, 24576])
def test_statistics_fit_whatever_block_is_declared(size_bytes):
    block = Shape.opaque(size_bytes)
    _, statistics = run_bound("vpac.viss", [RAW], [flat([20, 40, 10])], [nv12(64, 48), block])
    (result,) = run_bound("vpac.aewb", [block], [statistics], [Shape.opaque(64)])
    assert result.view(np.float32)[:3] == pytest.approx([2, 1, 4], rel=0.01)


def test_one_pass_writes_several_formats():
    declared = [Shape(), Shape(format="U8"), Shape(format="UYVY"), Shape(format="U16")]
    colour, luma, packed, wide = run_bound("vpac.viss", [RAW], [flat([200, 100, 50])], declared)
    assert colour[0][0, 0] == luma[0, 0] == packed[0, 0, 1] == round(wide[0, 0] * 255.0 / 4095) == 118
    assert packed[0, :2, 0].tolist() == colour[1][0, 0].tolist()


def test_unstated_outputs_are_a_picture_and_its_statistics():
    assert bind("vpac.viss", [RAW], [Shape()] * 2).outputs == (nv12(64, 48), Shape.opaque(24576))


def test_refusals():
    assert "cannot hold 12 bits" in refusal("vpac.viss", [RAW.with_format("U8")], bits=12)
    assert "black level" in refusal("vpac.viss", [RAW], black_level=4095)
    assert "Did you mean 'rggb'" in refusal("vpac.viss", [RAW], pattern="rgbg")
    assert "at least 10 bytes" in refusal("vpac.viss", [RAW], [Shape(), Shape.opaque(4)])
