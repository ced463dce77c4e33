"""Writes reports/gstreamer.md: the recordings, the parser beside GStreamer's, fuzzing, and how the time grows."""

from pathlib import Path

from reports.gstreamer.scaling import scaling_rows
from tests.runtimes.gstreamer.random_lines import damaged_line, random_line
from tests.runtimes.gstreamer.recordings import OVERSLEPT_US, cases, misses
from tests.runtimes.gstreamer.test_against_gstreamer import by_gstreamer, by_socsim
from tests.runtimes.gstreamer.test_launch import fuzzed, is_taken
from tests.runtimes.gstreamer.test_random_pipelines import runs

SETS = {
    "cases.json": "threads, queues, tees, sync and mixers",
    "rules.json": "one rule each: preroll, latency, lateness, QoS, thresholds, rates, funnels",
    "mixed.json": "random mixes of all those, most of them overloaded",
}
SEEDS = range(10_000, 10_500)  # not those of the tests
PAGE = """# GStreamer: recordings, parser and speed

Written by `python -m reports.gstreamer`.

## Against GStreamer 1.22

Each pipeline was run on GStreamer itself, with `identity sleep-time` as its work. A run matches when every sink's
rate is within 2%, its count of frames within 3, and its latency within 5% or 3 ms. Nothing is fitted to them.
Each recorded sleep was about {overslept_ms} ms too long. socsim does not model that.
The last column adds it to the lines.

| set | covers | pipelines | match | with the longer sleeps |
|---|---|---|---|---|
{recordings}

`gstreamer/record.py` made the last two sets, and `gstreamer/random_lines.py` the lines of the third. Record on a quiet
machine only. These do not match:

| pipeline | simulated against recorded | with the longer sleeps |
|---|---|---|
{missed}

A pipeline that drops frames by lateness or QoS drops other frames after a small difference in time, so its rate is
the least certain figure here.

## The parser

GStreamer ran each line, and socsim verified it. They agree when both refuse it, or when both give the same
elements, names, values, pads, links, sizes and rates. A damaged line has one word left out, doubled or moved.

| lines | tried | GStreamer runs | agree |
|---|---|---|---|
{parser}

Of {fuzzed:,} lines with random characters inserted, {taken:,} were accepted, and the others got an error with its
place in the line. Of {mixes:,} random mixes of all core elements and their properties, {simulated:,} ran,
and the others got an error or a report of their deadlock. Nothing else was raised.

## Ten times the size

The CPU time of `simulate` and its summary, the shortest of three runs. The aim is at most twelve times as long. With
a thousand elements the ratio can exceed that, mostly because of Python's garbage collector.
It also varies from run to run with the load of the machine.

| what grows | from | to | times as long |
|---|---|---|---|
{scaling}
"""


def table(rows):
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)


def recordings():
    counts, missed = [], []
    for name, holds in SETS.items():
        found = [(case["id"], misses(case), misses(case, OVERSLEPT_US)) for case in cases(name)]
        counts.append([name, holds, len(found), *(sum(not each[at] for each in found) for at in (1, 2))])
        missed += [
            [case, "; ".join(plain), "; ".join(longer) or "matches"] for case, plain, longer in found if plain
        ]
    return table(counts), table(missed)


def parser_row(title, make):
    lines = [make(seed) for seed in SEEDS]
    real = by_gstreamer(lines)
    agreeing = sum(by_socsim(line) == each for line, each in zip(lines, real, strict=True))
    return [title, len(lines), len(lines) - real.count(None), agreeing]


counted, not_matching = recordings()
Path(__file__).parent.with_suffix(".md").write_text(
    PAGE.format(
        overslept_ms=OVERSLEPT_US / 1000,
        recordings=counted,
        missed=not_matching,
        parser=table([parser_row("random", random_line), parser_row("damaged", damaged_line)]),
        fuzzed=5 * len(SEEDS),
        taken=sum(is_taken(fuzzed(seed)) for seed in range(SEEDS.start, SEEDS.start + 5 * len(SEEDS))),
        mixes=len(SEEDS),
        simulated=sum(map(runs, SEEDS)),
        scaling=table(scaling_rows()),
    )
)
