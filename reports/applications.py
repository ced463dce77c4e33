"""Write applications.md: which chip runs the recorder, and how four large cameras are tuned."""

from pathlib import Path

import pandas as pd

import socsim

HERE = Path(__file__).parent
FOUR_CAMERAS = "tests/data/applications/four_8mp_cameras.yaml"
GOAL_FPS = 30
CHECK_FRAMES = 1000
PAGE = """\
# Whole applications

`python -m reports.applications` writes this page. These are predictions: none has been checked on a board.
Each answer is checked by a run of {frames:,} frames with another seed.

## Which chip runs the recorder

This is the result of `socsim choose recorder --fps {goal}`.

| SoC | verdict | fps | reason | the check |
|---|---|--:|---|---|
{rows}

## Four 8 MP cameras

`{four_cameras}` runs at {before:.1f} fps as it is written. `socsim tune --fps {goal}` gives these targets:

| setting | value |
|---|---|
{targets}

The check gives {after}.
"""


def checked(workload):
    graph = socsim.simulate(workload, frames=CHECK_FRAMES, seed=7).summary()["graphs"]["main"]
    return f"{graph['fps']:.1f} fps, with {graph['dropped_frames']} frames dropped"


def chip_row(chip):
    fps = "" if pd.isna(chip.fps) else f"{chip.fps:.1f}"
    check = checked(socsim.load("recorder").with_settings(chip.settings)) if chip.fits else ""
    return f"| `{chip.soc}` | {chip.verdict} | {fps} | {chip.reason} | {check} |"


def page():
    cameras = socsim.load(HERE.parent / FOUR_CAMERAS)
    tuned = socsim.tune(cameras, fps=GOAL_FPS)
    targets = {key: value for key, value in tuned.settings.items() if key.endswith(".target")}
    return PAGE.format(
        frames=CHECK_FRAMES,
        goal=GOAL_FPS,
        rows="\n".join(map(chip_row, socsim.choose("recorder", fps=GOAL_FPS).itertuples())),
        four_cameras=FOUR_CAMERAS,
        before=socsim.simulate(cameras).summary()["graphs"]["main"]["fps"],
        targets="\n".join(f"| `{key}` | `{value}` |" for key, value in targets.items()),
        after=checked(tuned.workload),
    )


if __name__ == "__main__":
    (HERE / "applications.md").write_text(page())
