"""Every kind of imported file has a limit, and long or odd files below it are read in linear time."""

from pathlib import Path

import pytest

from socsim.runtimes.gstreamer.elements.nvidia.files.board import BoardLog
from socsim.runtimes.gstreamer.importer.tracer import read_log
from socsim.simulation import importing

LINE = "gst-launch-1.0 videotestsrc num-buffers=20 ! fakesink\n"
APP = "[streammux]\n[primary-gie]\nenable=1\n"
PADDING = "#" * 1_000_000


def groups(name, count, keys="enable=1"):
    return "".join(f"[{name}{index}]\n{keys}\n" for index in range(count))


def dump(elements, closing):
    return "digraph pipeline {\n" + f"subgraph cluster_queue_0x123456 {{\n{closing}" * elements


def named_queue(index):
    return f'subgraph cluster_q{index}_0x123456 {{\nlabel="GstQueue\\nq{index}\\n[=]";\n}}\n'


PAST_A_LIMIT = {
    "the script's length is 1,000,0": lambda: LINE + PADDING,
    "the graph has over 100,000 elements": lambda: dump(100_001, "}\n"),
    "the pipeline has over 2,000 elements": lambda: (
        dump(0, "") + "".join(map(named_queue, range(2_001))) + "}"
    ),
    "bins are nested over 1,000 deep": lambda: dump(1_001, ""),
    "the number of networks is 70": lambda: APP + groups("secondary-gie", 70),
    "as a workload: sources: there are 300 streams": lambda: APP + groups("source", 300),
    "the two fullest frames is 100,020,001": lambda: "1,-1,5,5,50,50\n2,-1,5,5,50,50\n" * 10_001,
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_with_its_name(socsim_command, cause):
    Path("mine.txt").write_text(PAST_A_LIMIT[cause]())
    ran = socsim_command("import", "mine.txt", "--out", "w.yaml")
    assert ran.status == 2 and ran.err.startswith("error: mine.txt") and cause in ran.err


def test_a_large_file_is_skipped_in_a_folder_and_refused_by_name(socsim_command, monkeypatch):
    monkeypatch.setattr(importing, "MAX_IMPORTED_BYTES", 100)
    Path("project").mkdir()
    Path("project/clip.mp4").write_bytes(bytes(101))
    assert (
        "clip.mp4: the file is over the limit" in socsim_command("import", "project", "--out", "w.yaml").err
    )
    Path("project/run.sh").write_text(LINE)
    assert "the limit is 100 bytes: 'clip.mp4'" in socsim_command("import", "project", "--out", "w.yaml").out
    assert socsim_command("import", *Path("project").iterdir(), "--out", "w.yaml").status == 2


@pytest.mark.parametrize(
    ("text", "runtime"),
    [(APP, "deepstream"), ("-----IVE QUEUE INFO-----", "ive")],
)
def test_a_soc_without_the_files_runtime_is_refused(socsim_command, text, runtime):
    Path("mine.txt").write_text(text)
    ran = socsim_command("import", "mine.txt", "--out", "w.yaml", "--soc", "j721e")
    assert f"--soc: the files are for the {runtime} runtime, which j721e does not have" in ran.err


# With a quadratic algorithm, each of these takes many minutes.


def test_a_file_of_empty_lines_is_refused(socsim_command):
    Path("empty.log").write_text("\n" * 500_000)
    assert "not a file that socsim can import" in socsim_command("import", "empty.log", "--out", "w.yaml").err


def test_a_day_of_tegrastats():
    log = BoardLog()
    for percent in (0, 80):
        log.add(f"RAM 2300/7620MB CPU [30%@1728] GR3D_FREQ {percent}%\n")
    idle, busy = log.samples
    log.samples = [idle] * 100 + [busy] * 86_400
    assert len(log.busy_samples()) == 86_400


def test_logs_that_lost_their_line_ends():
    log = BoardLog()
    log.add("RAM 2300/7620MB Comp name = primary " * 30_000)
    assert not log
    assert not read_log("latency, src=(string)a " * 40_000).arrivals_ns
