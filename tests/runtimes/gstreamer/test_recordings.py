import pytest

from tests.runtimes.gstreamer.recordings import OVERSLEPT_US, cases, misses

# GStreamer's lock lets one input starve the other; the other turns on which frames are dropped.
KNOWN_MISSES = ("funnel_contended", "qos_file_lateness")


def test_all_but_two_recorded_pipelines_match():
    missed = [case for case in cases("cases.json") if misses(case)]
    assert len(missed) <= 2, [(case["id"], misses(case)) for case in missed]
    # What they lack is only the time by which the recorded sleeps ran over.
    assert [misses(case, OVERSLEPT_US) for case in missed] == [[]] * len(missed)


@pytest.mark.parametrize("case", cases("rules.json"), ids=lambda case: case["id"])
def test_each_rule_matches_gstreamer(case):
    assert bool(misses(case, OVERSLEPT_US)) == (case["id"] in KNOWN_MISSES)
