"""Workloads for the tests of traces and pages."""

from tests.graphs import chain

AWKWARD = [
    "<script>alert(1)</script>",
    "</script><!--",
    "$$x$$",
    "<img src=x onerror=alert(1)>",
    "a 'b' \"c\" & $end \u76f8\u673a",
    "{{ 7 * 7 }} @x $x",
]


def three_stages(frames=20, **more):
    """n0 takes 2 ms, n1 5 ms and n2 1 ms, and d1 has one buffer: from frame 1 on, n0 waits for it."""
    workload = chain("2ms", "5ms", "1ms", size=1_000_000, frames=frames, **more)
    workload["data"]["d1"]["buffers"] = 1
    return workload


def dropping_camera():
    """A 100 fps camera in front of a node that takes 25 ms."""
    return {
        "soc": "ideal",
        "frames": 20,
        "depth": 2,
        "data": {"raw": {"image": "64x48", "format": "U8", "buffers": 4}},
        "nodes": {
            "grab": {"kernel": "capture", "target": "CAPTURE1", "period": "10ms", "out": ["raw"]},
            "slow": {"time": "25ms", "target": "DSP1", "in": ["raw"]},
        },
        "host": {"queues": ["raw"], "loop": "eager"},
    }


def awkward_names():
    """Two graphs, in which every name that a user chooses looks like markup, a formula or a template."""
    data = [name.replace("@", "") + " data" for name in AWKWARD]
    nodes = {
        name: {
            "time": "5ms",
            "target": f"DSP{index % 2 + 1}",
            "in": data[index - 1 : index],
            "out": [data[index]],
        }
        for index, name in enumerate(AWKWARD)
    }
    graph = {"depth": 2, "data": {name: {"image": "16x16", "format": "U8", "buffers": 2} for name in data}}
    return {
        "name": AWKWARD[0],
        "description": AWKWARD[3],
        "soc": "ideal",
        "frames": 12,
        "graphs": {name: graph | {"nodes": nodes, "host": {"work": "1ms"}} for name in AWKWARD[1:3]},
    }


def preemption():
    """On one core, 'slow' needs 30 ms, and 'urgent' takes it away for 4 ms when its 10 ms 'lead' ends."""
    return {
        "soc": "j721e",
        "frames": 4,
        "depth": 1,
        "data": {"sign": {"bytes": 4}},
        "nodes": {
            "lead": {"time": "10ms", "target": "DSP1", "out": ["sign"]},
            "urgent": {"time": "4ms", "target": "DSP_C7_1", "in": ["sign"]},
            "slow": {"time": "30ms", "target": "DSP_C7_1_PRI_2"},
        },
    }
