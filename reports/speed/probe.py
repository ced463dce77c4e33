"""Times the socsim on PYTHONPATH, which may be the release. Each request and each answer is a line of JSON."""

import json
import sys
import time
from typing import Any

import socsim
from socsim.analysis.run import Run

_frames: list[int] = []  # of each simulation since the last request


def _count_frames() -> None:
    """Both versions make one Run for each simulation, so a point that runs seven clock phases counts seven times."""
    plain = Run.__init__

    def counting(run: Run, *arguments: Any) -> None:
        plain(run, *arguments)
        _frames.append(max(len(each.end_ns) for each in run.frames.values()))

    Run.__init__ = counting


def _answer(request: dict[str, Any]) -> dict[str, float]:
    workload = socsim.load(request["workload"])
    _frames.clear()
    began_s = time.process_time()
    if "vary" in request:
        table = socsim.sweep(workload, request["vary"], jobs=1)
        assert (table["status"] == "ok").all(), table["reason"].tolist()
        assert len(_frames) >= len(table), "some points shared a schedule"
    else:
        socsim.simulate(workload).summary()
    return {"cpu_s": time.process_time() - began_s, "frames": sum(_frames)}


if __name__ == "__main__":
    _count_frames()
    for line in sys.stdin:
        print(json.dumps(_answer(json.loads(line))), flush=True)
