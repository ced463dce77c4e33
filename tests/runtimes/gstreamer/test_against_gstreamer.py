"""The parser, linking and negotiation against GStreamer's own, on seeded random lines."""

import json
import subprocess
from pathlib import Path

import pytest

from socsim.errors import InputError
from socsim.runtimes.gstreamer.launch.writing import launch_chains
from tests.runtimes.gstreamer.lines import planned
from tests.runtimes.gstreamer.random_lines import damaged_line, random_line

PYTHON = "/usr/bin/python3"
VALUES = ("max-size-buffers", "max-size-time", "leaky", "sleep-time", "sync", "num-buffers", "xpos")


def by_gstreamer(lines):
    if (
        not Path(PYTHON).exists()
        or subprocess.run([PYTHON, "-c", "import gi"], capture_output=True).returncode
    ):
        pytest.skip("needs Debian's python3-gst-1.0 and gstreamer1.0-plugins-base")
    script = Path(__file__).with_name("real_gstreamer.py")
    ran = subprocess.run(
        [PYTHON, script], input=json.dumps(lines), capture_output=True, text=True, check=True
    )
    return [json.loads(each) for each in ran.stdout.splitlines()]


def by_socsim(line):
    """None for a line that is refused, or that has an element or a property which GStreamer has not."""
    try:
        plan = planned(line)
    except InputError:
        return None
    if any(note.startswith(("UNKNOWN", "NOT MODELLED")) for note in plan.notes):
        return None

    def values(owner):
        return {key: value for key, value in owner.values.items() if key in VALUES}

    return {
        name: {
            "factory": each.factory,
            "values": values(each),
            "outputs": {
                pad.name: [
                    str(pad.peer),
                    values(pad.peer),
                    [pad.caps["width"], pad.caps["height"], float(pad.rate_fps)],
                ]
                for pad in each.outputs
            },
        }
        for name, each in plan.elements.items()
    }


def test_random_lines_give_the_same_elements_links_and_caps():
    lines = [random_line(seed) for seed in range(60)]
    for line, real in zip(lines, by_gstreamer(lines), strict=True):
        assert real, line
        assert by_socsim(line) == real, line


def test_damaged_lines_are_accepted_or_refused_as_by_gstreamer():
    lines = [damaged_line(seed) for seed in range(80)]
    real = by_gstreamer(lines)
    assert 10 < real.count(None) < 70
    for line, each in zip(lines, real, strict=True):
        assert by_socsim(line) == each, line


def test_gstreamer_reads_a_written_line_as_it_read_the_first():
    lines = [random_line(seed) for seed in range(100, 125)]
    written = [" ".join(launch_chains(planned(line).description)) for line in lines]
    assert by_gstreamer(written) == by_gstreamer(lines)
