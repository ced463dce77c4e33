"""The likely cause of each miss. These are judgements, and nothing in the fit reads them."""

from __future__ import annotations

from fnmatch import fnmatch

from reports.calibration.scores import Score

# The cause is the first one whose pattern matches "run, SDK, figure".
_CAUSES = {
    "split_cam_8.* fps": "Follows from the two VISS times, which set the rate.",
    "split_cam_8.* mosaic": (
        "The scaler's tolerance comes from the segmentation demo, where the load is the C7x's. It seems to "
        "suffer more from the VPAC's own traffic."
    ),
    "split_cam_8.*": (
        "The board's R5F is 53% busy, and the model's under 40%: it counts no interrupts or RTOS. "
        "Their phase decides which half of the cameras loses more."
    ),
    "split_cam_4.j721e *": "Which of the two LDC nodes meets the other engines' traffic depends on their phase.",
    "split_cam_?.* mosaic": (
        "Here every frame has the same phase, so the mosaic always meets the VISS's set-up on the R5F."
    ),
    "surround_view.* viss": (
        "The switch is fitted to runs in which the LDC and the scaler work too. Without them the R5F sets a "
        "pass up faster, probably from a warmer cache."
    ),
    "optical_flow.* dof": "No other application uses the DOF, so this is the reference manual's best throughput.",
    "optical_flow.* fps": (
        "The host reads each frame from a file, in a time that is not published. TI's run on the J784S4 with "
        "SDK 11.1 reaches the display's rate."
    ),
    "detect_file.j784s4 * fps": "Probably the reading of its input files, which the workload gives no time.",
    "stereo.* fps": "The board's DSP idles 3% of the time, probably while the host reads files.",
    "classify_cam.j784s4 * mosaic": "The same window takes 1.59 ms on the J721S2. Why the two differ is not known.",
    "segment16_file.*": "The network moves about 14 GB/s, and its layers predict 3.",
    "parking2.* mosaic": "Not known. The same node is within 2% on the other SoCs.",
}


def likely_cause(score: Score) -> str:
    key = f"{score.run.id} {score.run.sdk} {score.name}"
    return next((cause for pattern, cause in _CAUSES.items() if fnmatch(key, pattern)), "Not known.")
