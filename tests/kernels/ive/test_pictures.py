"""What the stored references leave out: real photographs, extremes and the rarer formats."""

import cv2
import numpy as np
import pytest
from scipy import ndimage
from skimage import data

from socsim import run_kernel
from tests.kernels.ive import scenes

PHOTO = data.camera()
COLOUR = data.astronaut()[:128, 192:320]


@pytest.mark.parametrize(
    "spell", [lambda m: m, lambda m: m.ravel(), lambda m: m.tolist(), lambda m: [*m.flat]]
)
def test_a_mask_may_be_flat_or_square_and_of_any_integers(spell):
    mask = np.random.default_rng(0).integers(-128, 128, (5, 5), np.int8)
    expected = (ndimage.correlate(PHOTO.astype(int), mask, mode="nearest") >> 7).clip(0, 255)
    np.testing.assert_array_equal(
        run_kernel("ive.filter", PHOTO, mask=spell(mask), norm=np.int64(7)), expected
    )


def test_both_steps_of_canny_give_the_edges_of_opencv():
    edges = run_kernel("ive.canny_edge", *run_kernel("ive.canny_hys_edge", PHOTO, low_thr=40, high_thr=120))
    np.testing.assert_array_equal(edges, cv2.Canny(PHOTO, 40, 120))


def test_gradients_saturate():
    white, mask = np.full((64, 64), 255, np.uint8), [127] * 25
    names = ("ive.sobel", "ive.mag_and_ang", "ive.norm_grad")
    assert [run_kernel(name, white, mask=mask)[0].min() for name in names] == [32767, 65535, 127]


def test_a_combined_integral_keeps_28_bits_of_the_sum():
    corner = int(run_kernel("ive.integ", np.full((1080, 1920), 150, np.uint8))[-1, -1])
    assert divmod(corner, 2**28) == (1920 * 1080 * 150**2, 1920 * 1080 * 150 - 2**28)


@pytest.mark.parametrize(("count", "kept", "area_thr"), [(0, 0, 0), (254, 254, 0), (255, 0, 6)])
def test_ccl_drops_regions_only_when_there_are_too_many(count, kept, area_thr):
    labels, regions, found_thr = run_kernel("ive.ccl", scenes.crowd([5] * count))
    assert (labels.max(), len(regions), found_thr) == (kept, kept, area_thr)


@pytest.mark.parametrize("format", ["NV12", "NV21", "YUYV", "UYVY"])
def test_csc_reads_and_writes_each_layout_as_opencv_does(format):
    yuv = run_kernel("ive.csc", COLOUR, mode="pic_bt601_rgb2yuv", out_format=format)
    packed = np.vstack([yuv[0], yuv[1].reshape(-1, 128)]) if format.startswith("NV") else yuv
    theirs = cv2.cvtColor(packed, getattr(cv2, f"COLOR_YUV2BGR_{format}")).astype(int)
    planar = run_kernel("ive.csc", yuv, in_format=format, out_format="YUV4")
    np.testing.assert_allclose(np.dstack(planar), theirs, atol=1)
    assert np.abs(theirs - COLOUR).mean() < 2


@pytest.mark.parametrize("format", [None, "U8C3_PACKAGE", "RGB", "IVE_IMAGE_TYPE_U8C3_PLANAR"])
def test_csc_writes_blue_first_whatever_the_picture_is_called(format):
    red = [np.full((64, 64), 81, np.uint8), np.full((32, 32, 2), (240, 90), np.uint8)]  # V, then U
    colour = run_kernel("ive.csc", red, in_format="YUV420SP", out_format=format)
    pixel = [plane[0, 0] for plane in colour] if isinstance(colour, list) else colour[0, 0]
    np.testing.assert_allclose(pixel, (0, 0, 255), atol=1)


def test_yuv422sp_has_a_row_of_v_and_u_for_each_row_of_luma():
    luma, chroma = run_kernel("ive.csc", COLOUR, mode="pic_bt601_rgb2yuv", out_format="YUV422SP")
    yvyu = np.dstack([luma, chroma.reshape(luma.shape)])
    assert np.abs(cv2.cvtColor(yvyu, cv2.COLOR_YUV2BGR_YVYU).astype(int) - COLOUR).mean() < 2
    np.testing.assert_array_equal(run_kernel("ive.dma", [luma, chroma], plane=1), yvyu[..., 1])


def test_dma_takes_either_plane_of_planar_gradients():
    planes = list(run_kernel("ive.norm_grad", PHOTO))
    np.testing.assert_array_equal(run_kernel("ive.dma", planes, plane=1).view(np.int8), planes[1])


@pytest.mark.parametrize(("regions", "status"), [(254, 0), (255, -1)])
def test_ccl_gives_its_label_status_when_asked(regions, status):
    dots = np.zeros((64, 64), np.uint8)
    dots[::2, ::2] = (np.arange(1024) < regions).reshape(32, 32)
    assert len(run_kernel("ive.ccl", dots)) == 3
    assert run_kernel("ive.ccl", dots, label_status=True)[3] == status


def test_dma_fills_with_every_byte_of_a_numpy_value():
    filled = run_kernel("ive.dma", PHOTO, mode="set_8byte", val=np.uint64(0xF807060504030201))
    assert filled[9, 8:16].tolist() == [1, 2, 3, 4, 5, 6, 7, 0xF8]


def test_dma_takes_the_luma_of_a_frame():
    frame = [PHOTO, np.zeros((256, 256, 2), np.uint8)]
    np.testing.assert_array_equal(run_kernel("ive.dma", frame, mode="interval_copy"), PHOTO[::2, ::2])


@pytest.mark.parametrize("mode", ["linear", "area"])
@pytest.mark.parametrize("size", [(33, 47), (200, 150), (700, 600)])
def test_resize_scales_a_batch_as_opencv_does(mode, size):
    planes = list(cv2.split(COLOUR))
    grey, planar = run_kernel("ive.resize", PHOTO, planes, mode=mode, width=size[0], height=size[1])
    for ours, source in zip([grey, *planar], [PHOTO, *planes], strict=True):
        theirs = cv2.resize(source, size, interpolation=getattr(cv2, f"INTER_{mode.upper()}"))
        np.testing.assert_allclose(ours.astype(int), theirs, atol=1)
