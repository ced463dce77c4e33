"""Writes reports/ti_pipelines.md, and prints the fit of a network's traffic for hw_models/common/small.yaml."""

from __future__ import annotations

from pathlib import Path
from statistics import mean

import jinja2

from reports.ti_pipelines import traffic
from reports.ti_pipelines.runs import Figure, Run, camera_graphs, figures, pipelines

HERE = Path(__file__).parent
PACED_FPS = (30, 60)
KINDS = {
    "paced fps": "frame rate, paced",
    "fps": "frame rate, not paced",
    "C7x": "load of a C7x (mostly from TI's own times)",
    "DDR": "DDR traffic (fitted, not left out)",
    "DDR read": "its reads",
    "DDR write": "its writes",
    "VPAC": "load of the VISS and of each scaler thread",
    "element": "latency of an element (partly fitted)",
    "R5F": "load of the R5F",
    "Arm": "load of the Arm cores",
}


def row_of(figure: Figure) -> str:
    """A measured rate is paced if it is within 2% of a camera's, a clip's or a display's rate."""
    is_paced = any(abs(figure.measured / rate - 1) < 0.02 for rate in PACED_FPS)
    return "paced fps" if figure.kind == "fps" and is_paced else figure.kind


def left_out(runs: list[Run]) -> list[Figure]:
    """Each run's traffic, from a fit without the runs that have the same networks."""
    lines = [traffic.line_of(run) for run in runs if run.networks and run.workload["soc"] == "am62a"]
    print(traffic.settings(traffic.fitted(lines)))
    found: list[Figure] = []
    for run in (each.run for each in lines):
        values = traffic.fitted([each for each in lines if each.run.networks != run.networks])
        found += [each for each in figures(run, run.summary(traffic.settings(values))) if each.kind == "DDR"]
    return found


def main() -> None:
    runs, with_camera = pipelines(), camera_graphs()
    judged = [each for run in runs for each in figures(run, run.summary())]
    unscored = [each for run in with_camera for each in figures(run, run.summary())]
    unfitted = {each.run: each for each in left_out(runs + with_camera)}
    cells = {(each.run, each.kind): each for each in judged + unscored}
    errors = {kind: [abs(each.error) for each in judged if row_of(each) == kind] for kind in KINDS}
    environment = jinja2.Environment(
        trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    text = environment.from_string((HERE / "report.md.j2").read_text()).render(
        kinds=[
            (name, len(errors[kind]), mean(errors[kind]), max(errors[kind])) for kind, name in KINDS.items()
        ],
        runs=[run.id for run in runs + with_camera if "fps" in run.measured],
        cells=cells,
        left_out=unfitted,
        left_out_mean=mean(abs(unfitted.get(each.run, each).error) for each in judged if each.kind == "DDR"),
        elements=[each for each in judged if each.kind == "element"],
    )
    (HERE.parent / "ti_pipelines.md").write_text(text)


if __name__ == "__main__":
    main()
