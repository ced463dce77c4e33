"""The phrases of the manual that hold a figure, each written from where that figure comes from."""

import json
import re
from pkgutil import resolve_name

from socsim.data import limits
from socsim.hardware.loading import load_chip
from socsim.hardware.origins import USUAL_DOUBT
from tests.docs.pages import ROOT


def constant(name):
    return resolve_name(f"socsim.{name}")


def megabytes(name):
    return f"{constant(name) / 1e6:g} MB"


def report(name):
    return (ROOT / "reports" / name).read_text()


def readme():
    accuracy = report("accuracy.md")
    summary = re.search(r"^\| Figure, left out.*?\n\n", accuracy, re.M | re.S)[0]
    overloaded = re.search(r"Only one frame rate tests.*?\(\+(.*?)\)", accuracy, re.S)[1]
    sets = re.findall(r"^\| \w+\.json \|.*?\| (\d+) \| (\d+) \| \d+ \|$", report("gstreamer.md"), re.M)
    recorded, matched = (sum(map(int, column)) for column in zip(*sets, strict=True))
    # Other tests run all the cases of these two files.
    schedules = json.loads((ROOT / "tests/data/tiovx/cases.json").read_text())
    khronos = json.loads((ROOT / "socsim/validate/references/khronos/cases.json").read_text())
    kernels = {case["kernel"] for case in khronos} - {"graph"}
    return [
        " ".join(summary.split()),
        f"predicted {overloaded} too high",
        f"all {len(schedules)} schedules",
        f"{matched} of {recorded} pipelines",
        f"all {len(khronos)} Khronos cases of the {len(kernels)} OpenVX kernels",
    ]


def board():
    importer = "runtimes.tiovx.importer"
    frames, times = (constant(f"{importer}.workload_file:{each}_KEPT") for each in ("FRAMES", "TIMES"))
    return [
        f"agree within {constant('cli.import_:_MAX_AGREEING_ERROR'):.0%}",
        f"counts as one | {constant('simulation.importing:MAX_FILES')} |",
        f"with a note | {megabytes('runtimes.importing:MAX_IMPORTED_BYTES')} |",
        f"| {megabytes(f'{importer}.sources:MAX_DOT_BYTES')}; ",
        f"{constant('runtimes.gstreamer.importer.dump:MAX_DUMPED_ELEMENTS'):,} elements, in bins ",
        f"{constant('runtimes.gstreamer.importer.dump:MAX_DUMP_DEPTH'):,} deep",
        f"configuration | {megabytes('data.limits:MAX_FILE_BYTES')} |",
        f"| {constant(f'{importer}.sources:MAX_GRAPHS')}; {limits.MAX_NODES:,} |",
        f"the first {frames:,} frames, and {times:,} times",
    ]


def deepstream():
    nvidia = "runtimes.gstreamer.elements.nvidia"
    history = constant(f"{nvidia}.history")
    return [
        f"the first {constant(f'{nvidia}.results.run_log:MAX_DETAIL_BOXES'):,} boxes",
        f"under {history.MIN_SIDE_PX} pixels",
        f"past {history.GROWTH} times",
        f"Every {history.CLEAN_UP_FRAMES + 1} buffers, ids unseen for over {history.FORGET_AFTER_FRAMES} frames",
        f"next {constant('runtimes.gstreamer.deepstream.app_elements:_POLL_NS') / 1e6:g} ms poll",
    ]


def ive():
    camera_ms, simulated_ms = re.search(
        r"and ([\d.]+) ms for a `HI_IVS_MD.*?but takes ([\d.]+) ms", report("accuracy.md"), re.S
    ).groups()
    return [f"about {float(camera_ms) / float(simulated_ms):.0f} times"]


def limits_page():
    """tests/data/test_limits.py and the runtimes' tests hold the other limits to their messages."""
    return [
        f"nested {limits.MAX_NESTING} deep, and {limits.MAX_VALUES:,} values",
        f"{limits.MAX_PYTHON_VALUES:,} values; a dotted path of {limits.MAX_SETTING_PARTS} parts",
        f"| nodes | {limits.MAX_NODES:,} |",
        f"| {limits.MAX_FRAMES:,}, and {limits.MAX_EXECUTIONS:,} for frames times nodes",
        f"{limits.MAX_PICTURE_SIDE:,} pixels a side, and {limits.MAX_PICTURE_PIXELS:,} in all",
        f"| {constant('explore.values:MAX_POINTS'):,} points",
        f"may add {limits.MAX_EXPANDED_CHARACTERS:,} characters",
        f"{limits.MAX_COPIED_FIGURES:,} figures that `like` copies",
        f"{limits.MAX_TENSOR_AXES} axes",
        f"{limits.MAX_CALL_INPUT_BYTES / 1e9:g} GB of inputs and {limits.MAX_CALL_BYTES / 1e9:g} GB of outputs",
        f"{constant('kernels.vpac.layout:_MAX_WINDOWS'):,} windows",
        f"{constant('kernels.dmpac.unpacked:MAX_COST_VOLUME'):,} for pixels",
        f"{constant('networks.onnx_model:_MAX_NODES'):,} nodes",
        f"{constant('networks.onnx_model:_MAX_EXTERNAL_BYTES') / 1e9:g} GB of external weights",
        f"first {limits.MAX_DETAILED_EXECUTIONS:,} executions",
    ]


def model():
    rate, latency = re.search(r"within (\d+%) in fps and (\d+%) in latency", report("answers.md")).groups()
    return [
        f"A delay under {constant('engine.ddr:_MIN_DELAY'):.1%}",
        f"rate within {rate}, and the same mean latency within {latency}",
        f"needs {constant('analysis.settling:_MIN_FRAMES')} steady frames",
        f"pass {limits.MAX_SETTLING_EXECUTIONS:,} executions",
        f"{constant('engine.phases:PHASES')} phases",
        f"within {constant('engine.phases:_CRYSTAL_TOLERANCE') * 1e6:g} ppm",
        f"{USUAL_DOUBT['fitted']:.0%} if fitted, {USUAL_DOUBT['assumed']:.0%} if assumed",
    ]


def networks():
    factor = constant("plan.networks.certainty:_MIN_STAND_IN_FACTOR")
    return [
        f"at least {constant('plan.networks.published:_MIN_SPREAD'):.0%}",
        f"at least {1 / factor - 1:+.0%} to {factor - 1:+.0%}",
    ]


def reports_page():
    return [
        f"{constant('views.report.timeline:MAX_EXECUTIONS'):,} executions",
        f"{constant('views.report.sweep_page:MAX_POINTS'):,} points",
        f"{constant('views.excerpt:MAX_TRACE_EXECUTIONS'):,} executions",
    ]


def ti():
    return [f"{load_chip('j721e').soc.engines['mpu'].kernels['openvx.*'].cycles['pixel']:g} cycles a pixel"]


CLAIMS = {
    "README.md": readme,
    "board.md": board,
    "deepstream.md": deepstream,
    "ive.md": ive,
    "limits.md": limits_page,
    "model.md": model,
    "networks.md": networks,
    "reports.md": reports_page,
    "results.md": lambda: [f"up to {constant('cli.run:_MAX_INPUT_FRAMES')} frames"],
    "ti.md": ti,
    "tune.md": lambda: [f"runs {constant('explore.trials:DISPLAY_LAG'):.0%} slow"],
}
