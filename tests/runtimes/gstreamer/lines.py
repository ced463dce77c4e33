"""Short ways to write, verify and simulate launch lines in tests."""

import socsim
from socsim.simulation.verify import verify

SMALL = "video/x-raw,format=NV12,width=64,height=48,framerate=25/1"
FILE = f"videotestsrc ! {SMALL}"
LIVE = f"videotestsrc is-live=true ! {SMALL}"
CAMERA = f"v4l2src ! {SMALL}"


def work(time_ms, name=""):
    return f"identity sleep-time={round(time_ms * 1000)}" + (f" name={name}" if name else "")


def workload(line, soc="ideal", frames=100, **keys):
    return {"runtime": "gstreamer", "soc": soc, "pipeline": line, "frames": frames, **keys}


def planned(line, **keys):
    return verify(workload(line, **keys))


def simulated(line, **keys):
    return socsim.simulate(workload(line, **keys)).summary()


def sink(line, name="fakesink0", **keys):
    return simulated(line, **keys)["gstreamer"]["sinks"][name]
