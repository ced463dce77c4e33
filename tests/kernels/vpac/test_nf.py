import cv2
import numpy as np

from socsim import run_kernel
from socsim.data.shapes import Shape
from tests.kernels.binding import refusal

STEP = np.repeat([[60, 180]], 32, axis=1).repeat(32, axis=0)
NOISY = (STEP + np.random.default_rng(0).normal(0, 6, STEP.shape)).astype(np.uint8)


def test_the_default_is_a_gaussian():
    wanted = cv2.GaussianBlur(NOISY, (5, 5), 0, borderType=cv2.BORDER_REPLICATE)
    assert np.array_equal(run_kernel("vpac.nf", NOISY), wanted)


def test_bilateral_reduces_the_noise_and_keeps_the_edge():
    error = run_kernel("vpac.nf", NOISY, mode="bilateral") - STEP
    assert error.std() < (NOISY - STEP).std() / 2
    assert np.abs(error).max() < 10


def test_small_weights_are_centred_then_shifted_and_offset():
    slope = run_kernel("vpac.nf", STEP.astype(np.uint16), weights=[[-1, 0, 1]], shift=1, offset=1000)
    assert slope[5, 30:34].tolist() == [1000, 1060, 1060, 1000]


def test_refusals():
    grey = [Shape.image(8, 8)]
    assert "1, 3 or 5" in refusal("vpac.nf", grey, weights=[[1] * 7] * 7)
    assert "255" in refusal("vpac.nf", grey, weights=[[256]])
    assert "no 'weights'" in refusal("vpac.nf", grey, mode="bilateral", weights=[[1]])
