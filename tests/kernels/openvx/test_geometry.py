import cv2
import numpy as np
import pytest
from scipy import ndimage

from socsim import run_kernel
from tests.kernels.openvx.pictures import assert_same, assert_within, every_border, every_size, noise

BELL = np.outer([1, 4, 6, 4, 1], [1, 4, 6, 4, 1])


def sampled(picture, x, y, order, mode):
    mode = mode | {"mode": mode["mode"].replace("constant", "grid-constant")}
    return ndimage.map_coordinates(picture.astype(float), [y, x], order=order, **mode)


@every_size
@every_border
@pytest.mark.parametrize("to", [(1, 1), (5, 9), (401, 263)], ids=str)
def test_scaling_agrees_with_scipy(size, border, mode, to):
    picture = noise(size)
    y, x = ((at + 0.5) * old / new - 0.5 for at, old, new in zip(np.indices(to), size, to, strict=True))
    params = border | {"height": to[0], "width": to[1]}
    assert_within(run_kernel("scale_image", picture, **params), sampled(picture, x, y, 1, mode), 1.02)
    clear = (abs(x % 1 - 0.5) > 1e-3) & (abs(y % 1 - 0.5) > 1e-3)  # ties may go either way
    got = run_kernel("scale_image", picture, interpolation="nearest", **params)
    assert (got == sampled(picture, x, y, 0, mode))[clear].all()


@every_size
def test_area_scaling_agrees_with_opencv(size):
    picture, width, height = noise(size), size[1] * 2 // 5 + 1, size[0] // 3 + 1
    got = run_kernel("scale_image", picture, interpolation="area", width=width, height=height)
    assert_within(got, cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA), 1)


@pytest.mark.parametrize("interpolation", ["nearest", "bilinear", "area"])
def test_u1_scales_to_the_nearest_bit(interpolation):
    bits = noise((5, 7), bool)
    params = {"interpolation": interpolation, "width": 14, "height": 10, "border": "replicate"}
    assert_same(run_kernel("scale_image", bits, **params), bits.repeat(2, axis=0).repeat(2, axis=1))


@pytest.mark.parametrize("size", [(2, 2), (6, 10), (330, 418)], ids=str)
@every_border
def test_halving_takes_the_odd_pixels_of_scipys_gaussian(size, border, mode):
    picture = noise(size)
    want = (ndimage.correlate(picture.astype(int), BELL, **mode) // 256)[1::2, 1::2].astype(np.uint8)
    assert_same(run_kernel("halfscale_gaussian", picture, kernel_size=5, **border), want)
    base, half = run_kernel("gaussian_pyramid", picture, levels=2, **border)
    assert_same(base, picture)
    assert_same(half, want)


def test_a_pyramid_of_nv12_is_that_of_its_luma():
    luma = noise((6, 10))
    got = run_kernel("gaussian_pyramid", [luma, noise((3, 5, 2))], levels=5)
    assert [level.shape for level in got] == [(6, 10), (3, 5), (2, 3), (1, 2), (1, 1)]
    assert_same(got[1], run_kernel("halfscale_gaussian", luma, kernel_size=5))


@every_size
@pytest.mark.parametrize("dtype", [np.uint8, np.int16])
def test_a_laplacian_pyramid_loses_nothing(size, dtype):
    picture = noise(size, dtype) // (1 if dtype is np.uint8 else 4)
    assert_same(
        run_kernel("laplacian_reconstruct", *run_kernel("laplacian_pyramid", picture, levels=3)), picture
    )


def test_laplacian_detail_is_what_opencvs_pyrup_misses():
    picture = noise((330, 418))
    (detail,), lowest = run_kernel("laplacian_pyramid", picture, levels=1)
    assert_within(detail[2:-2, 2:-2], (picture - cv2.pyrUp(lowest).astype(int))[2:-2, 2:-2], 4)


@every_size
@every_border
@pytest.mark.parametrize("name", ["warp_affine", "warp_perspective", "remap"])
def test_warps_agree_with_scipy(size, border, mode, name):
    picture, tilt = noise(size), 0.001 * (name != "warp_affine")
    matrix = np.array([[0.93, 0.31, -2.2], [-0.27, 1.07, -0.3], [tilt, tilt / 2, 1]], np.float32)
    rows, columns = np.indices((size[0] + 3, size[1] + 4))
    u, v, w = np.tensordot(matrix, [columns, rows, np.ones_like(rows)], 1)
    x, y = u / w, v / w
    second, params = np.dstack([x, y]), border
    if name != "remap":
        second, params = matrix[: 2 + (tilt > 0)], border | {"height": x.shape[0], "width": x.shape[1]}
    assert_within(run_kernel(name, picture, second, **params), sampled(picture, x, y, 1, mode), 1.05)
    clear = (abs(x % 1 - 0.5) > 1e-3) & (abs(y % 1 - 0.5) > 1e-3)
    got = run_kernel(name, picture, second, interpolation="nearest", **params)
    assert (got == sampled(picture, x, y, 0, mode))[clear].all()


def test_u1_warps_by_a_plain_list():
    bits = noise((5, 7), bool)
    got = run_kernel("warp_affine", bits, [[1, 0, -1], [0, 1, 0]], border="constant", constant_value=255)
    assert_same(got, np.column_stack([np.ones(5, bool), bits[:, :-1]]))


def test_positions_that_are_not_finite_lie_outside():
    table = np.array([[[np.nan, 0], [np.inf, 0], [0, -1e30], [0, 0]]], np.float32)
    got = run_kernel("remap", np.full((2, 2), 9, np.uint8), table, border="constant", constant_value=5)
    assert got.tolist() == [[5, 5, 5, 9]]
