"""Time the OpenVX kernels beside single-threaded OpenCV at 1920x1080, and write kernel_speed.md.

Run it from the project's root: python -m reports.kernel_speed
"""

from __future__ import annotations

import os

# Before numpy loads: both sides get one thread.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import platform
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import skimage.data

from socsim import run_kernel

WIDTH, HEIGHT, ROUNDS, GOAL = 1920, 1080, 7, 10


class Comparison(NamedTuple):
    kernel: str
    form: str
    inputs: tuple[Any, ...]
    params: dict[str, Any]
    opencv_name: str
    opencv: Callable[[], object]


def comparisons() -> list[Comparison]:
    """Every kernel that OpenCV has a counterpart for, on photographs. Both sides allocate their outputs."""
    rgb, other = (
        np.ascontiguousarray(np.tile(photo, (3, 4, 1))[:HEIGHT, :WIDTH])
        for photo in (skimage.data.astronaut(), skimage.data.coffee())
    )
    a, b = (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (rgb, other))
    return [*colour(rgb), *pointwise(a, b), *neighbourhoods(a), *geometry(a), *measures(a), *features(a)]


def colour(rgb: np.ndarray) -> list[Comparison]:
    nv12, planes = run_kernel("color_convert", rgb, out_format="NV12"), cv2.split(rgb)
    return [
        Comparison("color_convert", "RGB to IYUV", (rgb,), {"out_format": "IYUV"},
                   "cvtColor", lambda: cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)),
        Comparison("color_convert", "NV12 to RGB", (nv12,), {"out_format": "RGB"},
                   "cvtColorTwoPlane", lambda: cv2.cvtColorTwoPlane(*nv12, cv2.COLOR_YUV2RGB_NV12)),
        Comparison("channel_extract", "G of RGB", (rgb,), {"channel": "g"},
                   "extractChannel", lambda: cv2.extractChannel(rgb, 1)),
        Comparison("channel_combine", "RGB", planes, {"out_format": "RGB"}, "merge", lambda: cv2.merge(planes)),
    ]  # fmt: skip


def pointwise(a: np.ndarray, b: np.ndarray) -> list[Comparison]:
    x, y = run_kernel("sobel_3x3", a)
    fx, fy, total, table = x.astype("f4"), y.astype("f4"), b.astype("f4"), np.arange(255, -1, -1, dtype="u1")
    wide, u8 = b.astype("i2"), {"out_format": "U8"}
    pairs = {"absdiff": "absdiff", "min": "min", "max": "max"} | {
        n: f"bitwise_{n}" for n in ("and", "or", "xor")
    }
    return [
        *(Comparison(name, "U8", (a, b), {}, opencv, lambda opencv=opencv: getattr(cv2, opencv)(a, b))
          for name, opencv in pairs.items()),
        Comparison("not", "U8", (a,), {}, "bitwise_not", lambda: cv2.bitwise_not(a)),
        Comparison("add", "U8, saturate", (a, b), u8, "add", lambda: cv2.add(a, b)),
        Comparison("subtract", "U8, saturate", (a, b), u8, "subtract", lambda: cv2.subtract(a, b)),
        Comparison("multiply", "U8, 1/255", (a, b), u8 | {"scale": 1 / 255, "rounding": "nearest_even"},
                   "multiply", lambda: cv2.multiply(a, b, scale=1 / 255)),
        Comparison("weighted_average", "", (a, b), {"alpha": 0.3},
                   "addWeighted", lambda: cv2.addWeighted(a, 0.3, b, 0.7, 0)),
        Comparison("accumulate", "", (a, wide), {}, "accumulate (F32, in place)", lambda: cv2.accumulate(a, total)),
        Comparison("accumulate_square", "", (a, wide), {"shift": 4},
                   "accumulateSquare (F32, in place)", lambda: cv2.accumulateSquare(a, total)),
        Comparison("accumulate_weighted", "", (a, b), {"alpha": 0.3},
                   "accumulateWeighted (F32, in place)", lambda: cv2.accumulateWeighted(a, total, 0.3)),
        Comparison("convertdepth", "S16 to U8", (x,), {}, "convertScaleAbs", lambda: cv2.convertScaleAbs(x)),
        Comparison("threshold", "binary", (a,), {"value": 127},
                   "threshold", lambda: cv2.threshold(a, 127, 255, cv2.THRESH_BINARY)),
        Comparison("table_lookup", "U8", (a, table), {}, "LUT", lambda: cv2.LUT(a, table)),
        Comparison("magnitude", "", (x, y), {}, "magnitude (F32)", lambda: cv2.magnitude(fx, fy)),
        Comparison("phase", "", (x, y), {}, "phase (F32)", lambda: cv2.phase(fx, fy)),
    ]  # fmt: skip


def neighbourhoods(a: np.ndarray) -> list[Comparison]:
    edge, border = {"border": "replicate"}, {"borderType": cv2.BORDER_REPLICATE}
    three, five = np.ones((3, 3), "u1"), np.ones((5, 5), "u1")
    matrix = np.random.default_rng(0).integers(1, 5, (5, 5)).astype("i2")
    return [
        Comparison("box_3x3", "", (a,), edge, "blur", lambda: cv2.blur(a, (3, 3), **border)),
        Comparison("gaussian_3x3", "", (a,), edge, "GaussianBlur", lambda: cv2.GaussianBlur(a, (3, 3), 0, **border)),
        Comparison("median_3x3", "", (a,), edge, "medianBlur", lambda: cv2.medianBlur(a, 3)),
        Comparison("erode_3x3", "", (a,), edge, "erode", lambda: cv2.erode(a, three, **border)),
        Comparison("dilate_3x3", "", (a,), edge, "dilate", lambda: cv2.dilate(a, three, **border)),
        Comparison("sobel_3x3", "x and y", (a,), edge, "spatialGradient", lambda: cv2.spatialGradient(a, **border)),
        Comparison("custom_convolution", "5x5, U8", (a, matrix), edge | {"scale": 64, "out_format": "U8"},
                   "filter2D", lambda: cv2.filter2D(a, -1, matrix / 64, **border)),
        Comparison("non_linear_filter", "5x5 median", (a, five), edge | {"function": "median"},
                   "medianBlur", lambda: cv2.medianBlur(a, 5)),
        Comparison("non_linear_filter", "5x5 min", (a, five), edge | {"function": "min"},
                   "erode", lambda: cv2.erode(a, five, **border)),
        Comparison("non_max_suppression", "3x3", (a,), {}, "dilate, compare, bitwise_and",
                lambda: cv2.bitwise_and(a, cv2.compare(a, cv2.dilate(a, three), cv2.CMP_EQ))),
        Comparison("bilateral_filter", "diameter 7", (a,), edge | {"diameter": 7, "sigma_space": 3, "sigma_values": 12},
                   "bilateralFilter", lambda: cv2.bilateralFilter(a, 7, 12, 3, **border)),
    ]  # fmt: skip


def gaussians(picture: np.ndarray, levels: int) -> list[np.ndarray]:
    return [picture, *gaussians(cv2.pyrDown(picture), levels - 1)] if levels > 1 else [picture]


def geometry(a: np.ndarray) -> list[Comparison]:
    def split() -> list[np.ndarray]:
        levels = gaussians(a, 4)
        return [cv2.subtract(levels[i], cv2.pyrUp(levels[i + 1]), dtype=cv2.CV_16S) for i in range(3)]

    def rebuild() -> np.ndarray:
        picture = lowest
        for level in reversed(details):
            picture = cv2.add(cv2.pyrUp(picture), level, dtype=cv2.CV_8U)
        return picture

    details, lowest = run_kernel("laplacian_pyramid", a, levels=3)
    affine = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 10, 0.9).astype("f4")
    homography = np.vstack([affine, [2e-5, 1e-5, 1]]).astype("f4")
    table = cv2.transform(np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype("f4"), affine)
    inverse = {"dsize": (WIDTH, HEIGHT), "flags": cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP}
    ways = {"nearest": cv2.INTER_NEAREST, "bilinear": cv2.INTER_LINEAR, "area": cv2.INTER_AREA}
    return [
        *(Comparison("scale_image", f"{way}, to 1280x720", (a,), {"interpolation": way, "width": 1280, "height": 720},
                  "resize", lambda flag=flag: cv2.resize(a, (1280, 720), interpolation=flag))
          for way, flag in ways.items()),
        Comparison("halfscale_gaussian", "5x5", (a,), {"kernel_size": 5}, "pyrDown", lambda: cv2.pyrDown(a)),
        Comparison("gaussian_pyramid", "5 levels", (a,), {"levels": 5}, "pyrDown", lambda: gaussians(a, 5)),
        Comparison("laplacian_pyramid", "3 levels", (a,), {"levels": 3}, "pyrDown, pyrUp, subtract", split),
        Comparison("laplacian_reconstruct", "3 levels", (details, lowest), {}, "pyrUp, add", rebuild),
        Comparison("warp_affine", "bilinear", (a, affine), {},
                   "warpAffine", lambda: cv2.warpAffine(a, affine, **inverse)),
        Comparison("warp_perspective", "bilinear", (a, homography), {},
                   "warpPerspective", lambda: cv2.warpPerspective(a, homography, **inverse)),
        Comparison("remap", "bilinear", (a, table), {}, "remap", lambda: cv2.remap(a, table, None, cv2.INTER_LINEAR)),
    ]  # fmt: skip


def measures(a: np.ndarray) -> list[Comparison]:
    return [
        Comparison("histogram", "256 bins", (a,), {},
                   "calcHist", lambda: cv2.calcHist([a], [0], None, [256], [0, 256])),
        Comparison("equalize_histogram", "", (a,), {}, "equalizeHist", lambda: cv2.equalizeHist(a)),
        Comparison("integral_image", "", (a,), {}, "integral", lambda: cv2.integral(a)),
        Comparison("mean_stddev", "", (a,), {}, "meanStdDev", lambda: cv2.meanStdDev(a)),
        Comparison("minmaxloc", "all positions", (a,), {}, "minMaxLoc (first only)", lambda: cv2.minMaxLoc(a)),
    ]  # fmt: skip


def features(a: np.ndarray) -> list[Comparison]:
    moved, template, fast = (
        np.roll(a, (2, 3), (0, 1)),
        a[100:116, 200:216].copy(),
        cv2.FastFeatureDetector.create(20),
    )
    corners = cv2.goodFeaturesToTrack(a, 1000, 0.01, 5)
    points = np.column_stack([corners[:, 0], np.ones((len(corners), 2))]).astype("f4")
    pyramids = [run_kernel("gaussian_pyramid", picture, levels=3) for picture in (a, moved)]
    return [
        Comparison("canny_edge_detector", "3x3, L1", (a,), {"lower": 70, "upper": 200},
                   "Canny", lambda: cv2.Canny(a, 70, 200)),
        Comparison("fast_corners", "with suppression", (a,), {"strength_thresh": 20},
                   "FastFeatureDetector", lambda: fast.detect(a)),
        Comparison("harris_corners", "3x3", (a,), {"strength_thresh": 0.01 * cv2.cornerHarris(a, 3, 3, 0.04).max()},
                   "goodFeaturesToTrack", lambda: cv2.goodFeaturesToTrack(a, 0, 0.01, 5, useHarrisDetector=True)),
        Comparison("optical_flow_pyr_lk", "1000 points, 3 levels", (*pyramids, points), {},
                   "calcOpticalFlowPyrLK (builds its pyramids)",
                lambda: cv2.calcOpticalFlowPyrLK(a, moved, corners, None, winSize=(9, 9), maxLevel=2)),
        Comparison("match_template", "16x16, ccorr_norm", (a, template), {"method": "ccorr_norm"},
                   "matchTemplate", lambda: cv2.matchTemplate(a, template, cv2.TM_CCORR_NORMED)),
    ]  # fmt: skip


def cpu_ms(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1e3


def measure(comparison: Comparison) -> tuple[float, float, float]:
    """The median of our time, of OpenCV's and of their ratio. The sides alternate, so both see the same load."""
    sides = (
        lambda: run_kernel(comparison.kernel, *comparison.inputs, **comparison.params),
        comparison.opencv,
    )
    rounds = [[cpu_ms(side) for side in sides] for _ in range(ROUNDS + 1)][1:]
    ours, theirs = np.median(rounds, axis=0)
    return ours, theirs, statistics.median(one / other for one, other in rounds)


def report() -> str:
    cv2.setNumThreads(1)
    results = [(comparison, *measure(comparison)) for comparison in comparisons()]
    ratios = [ratio for *_, ratio in results]
    kernels = {comparison.kernel for comparison, *_ in results}
    rows = [
        f"| `{each.kernel}` | {each.form} | {each.opencv_name} | {ours:.2f} | {theirs:.2f} | {ratio:.1f} |"
        for each, ours, theirs, ratio in results
    ]
    return f"""\
# Kernel speed

At {WIDTH}x{HEIGHT} the OpenVX kernels take **{statistics.geometric_mean(ratios):.1f} times** the CPU time of \
single-threaded OpenCV, as a geometric mean over {len(rows)} forms of {len(kernels)} kernels. The goal is {GOAL}. \
{sum(ratio > GOAL for ratio in ratios)} forms are above it on their own, the worst at {max(ratios):.0f}.

This is the speed of socsim's numpy code when pixels are on. It has no bearing on simulated time.

## Method

`python -m reports.kernel_speed` rewrites this page. The two sides take turns for {ROUNDS} rounds after one to warm \
up, and each figure is the median of those rounds, in process CPU time. socsim's side is a whole `run_kernel` call, \
with its checks. The pictures are scikit-image's `astronaut` and `coffee`, tiled. Where OpenCV has no single \
counterpart, the table names the calls that do the same job. It has none for `lbp`.

No kernel loops over pixels in Python. The loops are over strips of rows, filter taps, pyramid levels and \
iterations; `integral_image` loops over rows, and `harris_corners` over the corners when it applies `min_distance`.

Measured on {platform.machine()} with Python {platform.python_version()}, numpy {np.__version__} and \
OpenCV {cv2.__version__}. The ratios carry over to another machine better than the times do.

| kernel | form | OpenCV | socsim, ms | OpenCV, ms | ratio |
|---|---|---|--:|--:|--:|
{chr(10).join(rows)}
"""


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(report(), encoding="utf-8")
