"""Reading a launch line: as people paste it, and when it is wrong."""

import random
import subprocess

import pytest

import socsim
from socsim.errors import DeadlockError, InputError
from socsim.runtimes.gstreamer.launch.writing import command, launch_chains
from tests.runtimes.gstreamer.lines import FILE, planned, workload
from tests.runtimes.gstreamer.random_lines import random_line

CLEAN = "videotestsrc ! video/x-raw,width=64,height=48 ! queue max-size-buffers=3 ! fakesink name=out"
PASTED = [
    "gst-launch-1.0 -v -e --gst-debug 2 " + CLEAN + " > log 2>&1 &",
    "$ sudo /usr/bin/gst-launch-1.0 " + CLEAN.replace(" ! ", " ! \\\n    "),
    "root@am62a:~# gst-launch-1.0 " + CLEAN.replace(" ! ", " \\ \r\n  ! "),
    CLEAN.replace(" ! ", " \\ ! "),  # as YAML folds it
    CLEAN.replace(" ! ", "\n! ") + "  # a comment",
    CLEAN.replace(" ", "\u00a0").replace("name=out", "name=\u201cout\u201d"),
    CLEAN.replace("!", "\\!").replace("max-size-buffers=3", "max_size_buffers = 0x3"),
    f'"{CLEAN}"',
    'W=64; export H=48\nCAPS="video/x-raw, width=$W, height=${H}"\n'
    'gst-launch-1.0 videotestsrc ! "$CAPS" ! queue max-size-buffers=${N:-3} ! fakesink name=out',
    f'LINE="gst-launch-1.0 {CLEAN}"\neval $LINE',
]


def gist(plan):
    elements = plan.elements
    return list(elements), str(elements["out"].inputs[0].caps), elements["queue0"]["max-size-buffers"]


@pytest.mark.parametrize("line", PASTED)
def test_a_pasted_line_reads_like_a_clean_one(line):
    assert gist(planned(line)) == gist(planned(CLEAN))


def test_the_workloads_variables_reach_the_line_in_both_spellings():
    line = CLEAN.replace("64", "$w").replace("=3", "=${n}")
    assert gist(planned(line, vars={"w": 64, "n": 3})) == gist(planned(CLEAN))


def test_bins_have_names_of_their_own():
    plan = planned(f"{FILE} ! ( name=a queue name=q ) ! ( name=b queue name=q ) ! fakesink")
    assert [name for name in plan.elements if "q" in name] == ["q", "b-q"]


def test_a_uri_stands_for_its_element():
    plan = planned("file:///clips/a_640x360.h264 ! h264parse ! udp://10.0.0.1:5000")
    assert [each.factory for each in plan.elements.values()] == ["filesrc", "h264parse", "udpsink"]


def test_a_shell_gives_back_each_value_of_a_written_line():
    line = f"{FILE} ! filesink location='a b$(x)`y`;*.raw' name='it'\\''s'"
    script = command(planned(line).description).replace("gst-launch-1.0", "printf '%s\\n'")
    words = subprocess.run(
        ["sh", "-c", script], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert words[-2:] == ["name=it's", "location=a b$(x)`y`;*.raw"]


@pytest.mark.parametrize(
    ("line", "at", "words"),
    [
        ("videotestsrc ! ! fakesink", "! fakesink", "no element before it"),
        ("videotestsrc ! fakesink location='a", "'a", "never closed"),
        ("videotestsrc ! ( queue ! fakesink", "( queue", "never closed"),
        ("videotestsrc ! tee name=split splt. ! fakesink", "splt.", "Did you mean 'split'?"),
        ("videotestsrc ! queue max-size-bufers=2 ! fakesink", "max-size-bufers", "'max-size-buffers'?"),
        ("videotestsrc ! queue leaky=sideways ! fakesink", "leaky", "cannot be 'sideways'"),
        ("videotestsrc ! identity time=5ms ! fakesink", "time=", "elements.identity0.time"),
        ("videotestsrc ! video/x-raw,framerate=30 ! fakesink", "! video", "framerate=30/1"),
        ("videotestsrc ! video/x-raw,format=NV13 ! fakesink", "! video", "unknown video format"),
        ("videotestsrc ! video/x-raw,width=99999 ! fakesink", "! video", "over the limit"),
        ("videotestsrc pattern=$P ! fakesink", "$P", "vars: {P: 4}"),
        ("videotestsrc ! queue fakesink", "queue", "goes nowhere"),
        ("videotestsrc ! queue name=q ! fakesink q. ! fakesink name=b", "! fakesink name=b", "with a tee"),
        ("videotestsrc ! fakesink ! queue", "! queue", "is a sink"),
        ("videotestsrc ! funnel name=f ! tee name=t ! fakesink t. ! f.", "funnel", "a loop"),
        ("videotestsrc num-buffers=-2 ! fakesink", "num-buffers", "cannot be -2"),
        (f"{FILE} ! queue ! video/x-raw,format=RGB ! fakesink", "! video/x-raw,format=NV12", "videoconvert"),
        (
            f"{FILE} ! videoconvert ! video/x-raw,width=32 ! fakesink",
            "! video/x-raw,format=NV12",
            "videoscale",
        ),
        ("videotestsrc ! h264parse ! fakesink", "! h264parse", "such as an encoder"),
        ("filesrc ! h264parse ! kmssink", "! kmssink", "such as a decoder"),
        (
            "videotestsrc ! tee name=t ! video/x-raw,width=32 ! fakesink t. ! video/x-raw,width=16 ! fakesink",
            "! video/x-raw,width=16",
            "it gives width=32, and from there on the pipeline takes width=16",
        ),
    ],
)
def test_an_error_gives_the_place_in_the_line(line, at, words):
    with pytest.raises(InputError) as raised:
        planned(line)
    assert f"pipeline, column {line.index(at) + 1}, at " in raised.value.place
    assert words in str(raised.value)


@pytest.mark.parametrize(
    "line",
    [
        "videotestsrc ! " + "( " * 5000,
        "videotestsrc" + " ! queue" * 2500,
        "a=" + "x" * 1000 + "\n" + "a=$a$a\n" * 40 + "gst-launch-1.0 $a",
    ],
    ids=["bins", "elements", "variables"],
)
def test_a_line_past_a_limit_is_refused(line):
    with pytest.raises(InputError, match="over"):
        planned(line)


def fuzzed(seed):
    rng = random.Random(seed)
    text = list(random_line(seed % 500))
    pieces = [
        *"!:.,;=()[]{}<>\"'\\$ \n/%#`-0\x00\u00e9",
        "::",
        "${",
        "file://",
        "gst-launch-1.0 ",
        "name=",
        "99999999999",
    ]
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(text))
        text[at : at + rng.choice([0, 0, 1, 5])] = rng.choice(pieces)
    return "".join(text)


def summed_up(plan):
    named = (each for each in plan.elements.values() if each.factory != "capsfilter")
    return {each.name: (each.values, [(pad.name, pad.caps) for pad in each.outputs]) for each in named}


def is_taken(line):
    """Anything but one of socsim's own errors fails the test."""
    try:
        plan = planned(line)
        socsim.simulate(workload(line, frames=2)).summary()
    except InputError as error:
        assert "pipeline" in error.place and error.fix, line
        return False
    except DeadlockError:
        return True
    again = planned("\n".join(launch_chains(plan.description)))
    assert summed_up(again) == summed_up(plan), line
    return True


def test_a_fuzzed_line_runs_or_gets_a_clear_error():
    assert 10 < sum(is_taken(fuzzed(seed)) for seed in range(300)) < 290
