"""Play launch lines on the real GStreamer, and record what each fakesink gets.

    /usr/bin/python3 reports/gstreamer/record.py LINES.json CASES.json

It needs Debian's python3-gst-1.0. LINES.json maps names to lines. Rates and latencies cover the buffers
whose time stamps lie in the middle three fifths of the sources'.
"""

import json
import multiprocessing
import statistics
import sys
import time
from pathlib import Path

AT_ONCE = 8  # the pipelines only sleep
SILENCE_S = 5  # that counts as a deadlock
RESTAMPING = ("videorate", "compositor", "funnel", "imagefreeze")  # a time stamp no longer names one buffer


def run_line(line):
    import gi

    gi.require_version("Gst", "1.0")
    from gi.repository import Gst

    Gst.init(None)
    pipeline = Gst.parse_launch(line)
    left_s, rendered, last_s = {}, {}, [time.monotonic()]

    def on_leaving(pad, info):
        last_s[0] = left_s[info.get_buffer().pts] = time.monotonic()
        return Gst.PadProbeReturn.OK

    def on_render(sink, buffer, pad):
        last_s[0] = time.monotonic()
        rendered[sink.name].append((buffer.pts, last_s[0]))

    for source in pipeline.iterate_sources():
        source.get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, on_leaving)
    for sink in pipeline.iterate_sinks():
        rendered[sink.name] = []
        sink.set_property("signal-handoffs", True)
        sink.connect("handoff", on_render)
    pipeline.set_state(Gst.State.PLAYING)
    ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
    message = None
    while not message and time.monotonic() - last_s[0] < SILENCE_S:
        message = pipeline.get_bus().timed_pop_filtered(Gst.SECOND, ends)
    pipeline.set_state(Gst.State.NULL)
    if not message:
        return {"outcome": "deadlock", "sinks": {}}
    if message.type == Gst.MessageType.ERROR:
        return {"outcome": "error", "sinks": {}}
    traceable = line.count("videotestsrc") == 1 and not any(name in line for name in RESTAMPING)
    return {
        "outcome": "ok",
        "sinks": {name: figures(each, left_s, traceable) for name, each in rendered.items()},
    }


def figures(rendered, left_s, traceable):
    first, last = min(left_s), max(left_s)
    middle = [(pts, at_s) for pts, at_s in rendered if 0.2 <= (pts - first) / (last - first) <= 0.8]
    found = {"delivered": len(rendered)}
    if len(middle) > 1:
        found["fps"] = round((len(middle) - 1) / (middle[-1][1] - middle[0][1]), 2)
        if traceable:
            found["latency_ms"] = round(1e3 * statistics.mean(at_s - left_s[pts] for pts, at_s in middle), 2)
    return found


def main(lines_path, cases_path):
    lines = json.loads(Path(lines_path).read_text())
    with multiprocessing.Pool(AT_ONCE, maxtasksperchild=1) as pool:
        outcomes = pool.map(run_line, lines.values(), chunksize=1)
    cases = [
        {
            "id": name,
            "workload": {"name": name, "runtime": "gstreamer", "soc": "ideal", "pipeline": line},
            "expected": outcome,
        }
        for (name, line), outcome in zip(lines.items(), outcomes, strict=True)
    ]
    Path(cases_path).write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
