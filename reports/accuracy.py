"""Write accuracy.md and its plot. Run `python -m reports.accuracy`; it takes a minute or two."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2

import socsim
from reports import accuracy_ive, accuracy_jetson, accuracy_networks
from reports.accuracy_summary import Section, page, summary_row
from reports.calibration import stress
from reports.calibration.causes import likely_cause
from reports.calibration.figures import Fit
from reports.calibration.fit import fit
from reports.calibration.folds import doubts_pct, engine_of, fit_without, left_out, without_sdk
from reports.calibration.networks import networks_of
from reports.calibration.plot import draw
from reports.calibration.runs import Run, published, with_remeasured
from reports.calibration.scores import Kind, Score, errors_pct, is_paced, simulated, spreadsheet

HERE = Path(__file__).parent
MISS_PCT = {"node": 5, "fps": 3, "ddr": 10}
VISS_DEMOS = ("single_cam", "surround_view", "multi_cam_4", "single_cam_no_ldc", "two_vpac_4", "split_cam_8")
PC_SECTION = Section(
    """## The SoC `pc`

Its costs of `not` and `scale_image` are fitted to one published run, so the times of `not_scale` are not predictions.
The only check is one timing of the Khronos sample on an AMD EPYC core, which is not regenerated. There, `not` took
1.4 times its fitted cost, and `scale_image` 1.04 times.""",
    summary_rows=[],
)


def ti_section() -> Section:
    runs = published()
    whole = fit(with_remeasured())
    folds = [fit_without(app) for app in dict.fromkeys(run.app for run in runs)]
    scores = [each for run in runs for each in left_out(run)]
    estimates = [each for run in runs for each in spreadsheet(run)]
    shipped = [each for run in runs for each in simulated(run, {})]
    draw(HERE / "accuracy.png", scores, estimates)
    by_sdk: dict[str, tuple[list[Score], list[Score]]] = {}
    for run in sorted(with_remeasured(), key=lambda run: float(run.sdk)):
        named, unnamed = by_sdk.setdefault(run.sdk, ([], []))
        named += left_out(run)
        unnamed += without_sdk(run)
    doubts = doubts_pct()
    groups = _grouped(scores)
    text = _template().render(
        runs=runs,
        folds=len(folds),
        scores=scores,
        left_out=groups,
        estimated=_grouped(estimates),
        shipped=_grouped(shipped),
        misses=[each for each in scores if _is_miss(each)],
        overloaded=groups["overloaded"][0],
        am62a=_am62a_viss_load(),
        viss=[_viss_row(run) for run in sorted(runs, key=lambda run: run.soc) if run.app in VISS_DEMOS],
        later=by_sdk,
        later_count=len(with_remeasured()) - len(runs),
        with_networks=[run for run in runs if networks_of(run)],
        stressed=list(stress.slowdowns_pct()),
        stress_mb_s=stress.TRAFFIC_MB_S,
        doubts=doubts,
        inside=sum(_is_within(each, doubts[engine_of(each)]) for each in scores if each.kind == "node"),
        busy_r5f=[each for each in scores if each.measured >= 15],
        figures=_ranges(whole, folds),
    )
    return Section(text, _summary_rows(groups, len(folds)))


def _grouped(scores: Sequence[Score]) -> dict[str, list[Score]]:
    """The scores in each row of the first table."""
    rates = [each for each in scores if each.kind == "fps"]
    return {
        "node": [each for each in scores if each.kind == "node"],
        "paced": [each for each in rates if is_paced(each.run)],
        "unpaced": [each for each in rates if not is_paced(each.run)],
        "overloaded": [each for each in rates if "Overloaded" in each.run.entry.get("note", "")],
        "ddr": [each for each in scores if each.kind == "ddr" and each.judged],
        "network ddr": [each for each in scores if each.kind == "network ddr"],
    }


def _summary_rows(groups: dict[str, list[Score]], demos: int) -> list[str]:
    def row(group: str, figure: str, compared_with: str = "{runs} of those runs") -> str:
        runs = len({each.run for each in groups[group]})
        errors = (each.error_pct / 100 for each in groups[group])
        return summary_row(f"TI: {figure}", compared_with.format(runs=runs, demos=demos), errors)

    return [
        row("node", "accelerator times", "{runs} runs of {demos} demos"),
        row("unpaced", "fps, not paced"),
        row("paced", "fps, paced"),
        row("ddr", "DDR traffic, accelerators alone"),
        row("network ddr", "DDR traffic, with a network"),
    ]


def _is_miss(score: Score) -> bool:
    is_scored = score.judged or score.kind == "fps"
    return is_scored and score.kind in MISS_PCT and abs(score.error_pct) > MISS_PCT[score.kind]


def _template() -> jinja2.Template:
    def errors(scores: Iterable[Score], kind: Kind) -> str:
        return "{:.1f}% / {:.1f}%".format(*errors_pct(scores, kind))

    def all_errors(scores: Iterable[Score]) -> str:
        sizes = [abs(each.error_pct) for each in scores]
        return f"{statistics.mean(sizes):.1f}% / {max(sizes):.1f}%"

    environment = jinja2.Environment(trim_blocks=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {
        "errors": errors,
        "all_errors": all_errors,
        "error": lambda score: f"{score.error_pct:+.1f}%",
        "judged": lambda scores, kind: [each for each in scores if each.kind == kind and each.judged],
        "networks": lambda run: ", ".join(each.network for each in networks_of(run).values()),
        "cause": likely_cause,
    }
    return environment.from_string((HERE / "accuracy.md.j2").read_text())


def _is_within(score: Score, doubt_pct: int) -> bool:
    return max(score.measured / score.predicted, score.predicted / score.measured) <= 1 + doubt_pct / 100


def _am62a_viss_load() -> Score:
    """The AM62A runs' workloads are incomplete, but the camera and the VISS behind it are known."""
    run = published("partial")[0]
    sketch = run.workload
    known = {
        "soc": run.soc,
        "data": {name: sketch["data"][name] for name in ("raw", "yuv")},
        "nodes": {name: sketch["nodes"][name] for name in ("capture", "viss")},
    }
    load = socsim.simulate(socsim.load(known)).summary()["engines"]["viss"]["utilization"]
    return Score(run, "engine", "VISS", run.measured["hwa"]["VISS"]["load_pct"], 100 * load)


def _viss_row(run: Run) -> list[Any]:
    measured = run.measured
    nodes = {name: node for name, node in run.workload["nodes"].items() if node.get("target") == "VPAC_VISS1"}
    cameras = sum(node.get("replicate", 1) for node in nodes.values())
    ms_per_pct = 10 / measured["fps"] / cameras
    task_pct = measured.get("r5f_task_load_pct", {}).get("mcu2_0", {}).get("TIVXVVISS1")
    return [
        run.id,
        run.sdk,
        cameras,
        f"{sum(measured['node_ms'][name] for name in nodes) / cameras:.2f}",
        f"{measured['hwa']['VISS']['load_pct'] * ms_per_pct:.2f}",
        f"{task_pct * ms_per_pct:.2f}" if task_pct else "",
        sum(measured["ddr_mb_s"].values()),
    ]


def _ranges(whole: Fit, folds: Sequence[Fit]) -> Iterator[tuple[Any, ...]]:
    for figure, value in whole.items():
        values = [fold[figure] for fold in folds]
        yield figure, *(float(f"{each:.3g}") for each in (value, min(values), max(values)))


def main() -> None:
    sections = [
        ti_section(),
        accuracy_networks.section(),
        accuracy_ive.section(),
        accuracy_jetson.section(),
        PC_SECTION,
    ]
    (HERE / "accuracy.md").write_text(page(sections))


if __name__ == "__main__":
    main()
