"""Write reports/pixels.md. Needs the `dev` extra. From the project's root: python -m reports.pixels"""

import time
from pathlib import Path

import cv2
import numpy as np
from skimage import data

import socsim
from tests.kernels.scenes import (
    bayer,
    end_point_error,
    grey,
    motorcycle,
    nv12_to_rgb,
    psnr_db,
    rgb_to_nv12,
    stereo_shares,
    turned,
    waved,
)

PAGE = """\
# Pixels of TI's accelerators

Regenerate this page with `python -m reports.pixels`. OpenCV is version {opencv}, on one thread.

No `vpac`, `dmpac` or `nn` kernel is bit-exact with the silicon: each does the **same job**, with TI's
formats, size limits and packing. The figures therefore say how good socsim's pictures are, not how good
the chip's are. The pictures come with scikit-image. Those marked * were looked at while the algorithms
were tuned; the others were not.

## Optical flow

`socsim.dense_flow` with its defaults. The figure is the mean end-point error in pixels.

{flow}

- A photograph is warped by a known field with cubic splines, and 32 pixels at each edge are left out.
  Waves are u = s (3 + 2 sin(2 pi y / 256)) and v = s (-2 + 2 cos(2 pi x / 256)), at scale s.
- The motorcycle (Middlebury 2014; Scharstein et al.) is a real stereo pair, scored on every pixel with
  known truth, those that the second view does not show included.
- "Confident" is 9 or more of 15, which `dof.visualize` shows by default.

## Stereo

`socsim.disparity` on the motorcycle*, with 64 disparities. Shares are of the pixels with known truth.

{stereo}

SGBM has 5 paths, blocks of 5, P1 200, P2 800, a left-right check of 1, uniqueness 10 and a speckle filter.

## Raw to colour

A photograph is sampled as 12-bit RGGB and goes through `vpac.viss` with neutral colour stages. The figure
is the PSNR in dB over all of RGB, edges included; the target is 35. NV12 is decoded with bilinear chroma.

{viss}

The last column is the photograph itself taken to NV12 and back, with no mosaic: the ceiling for the
first. Coffee misses the target narrowly, and the rocket clearly. Both have colour detail one pixel wide,
which the sensor does not sample and NV12 does not keep; OpenCV's demosaics miss on them too.

## Speed

CPU time over OpenCV's for the same job, as the median of three interleaved rounds.

{speed}
"""


def table(header, rows):
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def dis(first, second, preset=cv2.DISOPTICAL_FLOW_PRESET_MEDIUM):
    return cv2.DISOpticalFlow_create(preset).calc(first, second, None)


def sgbm(left, right):
    settings = {"disp12MaxDiff": 1, "uniquenessRatio": 10, "speckleWindowSize": 100, "speckleRange": 2}
    found = cv2.StereoSGBM_create(0, 64, 5, 200, 800, **settings).compute(left, right) / 16
    return np.where(found < 0, np.nan, found)


def opencv_demosaic(photo, code=cv2.COLOR_BayerRGGB2RGB_VNG):
    return cv2.cvtColor(bayer(photo, bits=8), code)


def flow_table():
    left, right, disparity = motorcycle()
    astronaut = grey(data.astronaut())
    cases = [
        ("astronaut*, waves at scale 1", "0.5", waved(astronaut), 32),
        ("gravel*, waves at scale 1", "0.5", waved(data.gravel()), 32),
        ("motorcycle*", "3.2", (left, right, np.dstack([-disparity, np.zeros_like(disparity)])), 0),
        ("astronaut*, waves at scale 4", "", waved(astronaut, 4), 32),
        ("grass, waves at scale 4", "", waved(data.grass(), 4), 32),
        ("coins, rotated 3 degrees and enlarged 4%", "", turned(data.coins(), 3, 1.04), 32),
        ("clock (blurred), waves at scale 1", "", waved(data.clock()), 32),
    ]
    rows = []
    for name, target, (first, second, truth), margin in cases:
        flow, confidence = socsim.dense_flow(first, second)
        confident = np.where(confidence[..., None] >= 9, flow, np.nan)
        flows = (flow, dis(first, second), dis(first, second, cv2.DISOPTICAL_FLOW_PRESET_FAST), confident)
        errors = [f"{end_point_error(each, truth, margin):.3f}" for each in flows]
        rows.append([name, target, *errors, f"{(confidence >= 9).mean():.0%}"])
    header = ["pair", "target", "socsim", "DIS medium", "DIS fast", "socsim, confident", "confident share"]
    return table(header, rows)


def stereo_table():
    left, right, truth = motorcycle()
    found, confidence = socsim.disparity(left, right)
    results = {
        "socsim": found,
        "socsim, confidence 4 or more of 7": np.where(confidence >= 4, found, np.nan),
        "OpenCV SGBM": sgbm(left, right),
    }
    rows = [
        [name, *(f"{share:.1%}" for share in stereo_shares(each, truth))] for name, each in results.items()
    ]
    return table(["method", "answered", "of those, off by over 2 px"], [["target", "85%", "7%"], *rows])


def viss_table():
    rows = []
    for name in ("astronaut*", "chelsea*", "coffee*", "rocket*", "retina", "colorwheel"):
        photo = getattr(data, name.rstrip("*"))()[..., :3]
        photo = photo[: len(photo) // 2 * 2, : photo.shape[1] // 2 * 2]
        pictures = (
            nv12_to_rgb(socsim.run_kernel("vpac.viss", bayer(photo))),
            socsim.run_kernel("vpac.viss", bayer(photo), out_format="RGB"),
            opencv_demosaic(photo),
            opencv_demosaic(photo, cv2.COLOR_BayerRGGB2RGB_EA),
            nv12_to_rgb(rgb_to_nv12(photo)),
        )
        rows.append([name, *(f"{psnr_db(each, photo):.2f}" for each in pictures)])
    header = ["photograph", "socsim, NV12", "socsim, RGB", "OpenCV VNG, RGB", "OpenCV EA, RGB", "NV12 alone"]
    return table(header, rows)


def speed_table():
    left, right = (cv2.resize(each, (1280, 720)) for each in motorcycle()[:2])
    raw = bayer(cv2.resize(data.astronaut(), (1936, 1096)), bits=8)
    jobs = {
        "flow, 1280x720, against DIS medium": (socsim.dense_flow, dis, left, right),
        "stereo, 1280x720, against SGBM": (socsim.disparity, sgbm, left, right),
        "VISS, 1936x1096, against VNG": (
            lambda raw: socsim.run_kernel("vpac.viss", raw),
            lambda raw: cv2.cvtColor(raw, cv2.COLOR_BayerRGGB2RGB_VNG),
            raw,
        ),
    }
    rows = [
        [name, f"{np.median([cpu_s(ours, inputs) / cpu_s(theirs, inputs) for _ in range(3)]):.0f}"]
        for name, (ours, theirs, *inputs) in jobs.items()
    ]
    return table(["job", "ratio"], rows)


def cpu_s(function, inputs):
    began = time.process_time()
    function(*inputs)
    return time.process_time() - began


if __name__ == "__main__":
    cv2.setNumThreads(1)
    tables = {"flow": flow_table(), "stereo": stereo_table(), "viss": viss_table(), "speed": speed_table()}
    Path(__file__).with_suffix(".md").write_text(PAGE.format(opencv=cv2.__version__, **tables))
