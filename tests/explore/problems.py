"""Tuning problems with known answers, for the tests and for reports/speed/exploring.py."""

import functools
import itertools
import math
import random

import socsim
from socsim.simulation.quick import quick_summary

TARGETS = ["DSP1", "DSP2", "DSP_C7_1", "MPU_0"]


def small_problem(seed, most_points=400):
    """A random graph, and every value of every setting that tune may change in it.

    The SoC's limits are lowered, so that these are all the points that there are.
    """
    rng = random.Random(seed)
    while True:
        graph, vary = _small_graph(rng)
        if math.prod(map(len, vary.values())) <= most_points:
            return socsim.load(graph), vary


def _small_graph(rng):
    count, depth, buffers = rng.randint(2, 5), rng.randint(3, 5), rng.randint(2, 4)
    data = {f"d{index}": {"bytes": rng.choice([1, 30, 400, 900, 2000]) * 1000} for index in range(count + 1)}
    nodes, vary = {}, {"depth": range(1, depth + 1)}
    for index in range(count):
        targets = rng.sample(TARGETS, rng.choice([1, 1, 2]))
        times = {
            name: [f"{rng.randint(20, 200) / 10}ms" for _ in range(rng.choice([1, 1, 1, 2]))]
            for name in targets
        }
        inputs = (
            {f"d{index}", f"d{rng.randint(0, index)}"}
            if rng.random() < 0.7
            else {f"d{rng.randint(0, index)}"}
        )
        nodes[f"n{index}"] = {
            "time": times,
            "target": targets[0],
            "in": sorted(inputs),
            "out": [f"d{index + 1}"],
        }
        vary[f"nodes.n{index}.target"] = targets
    if rng.random() < 0.3:
        delayed, slots = f"d{rng.randint(1, count - 1)}", rng.randint(2, 3)
        data[delayed]["delay"] = slots
        rng.choice(list(nodes.values()))["in"].append(f"{delayed}@-{slots - 1}")
    if rng.random() < 0.2:
        nodes["n0"]["period"] = f"{rng.randint(10, 30)}ms"
    if rng.random() < 0.1:
        nodes["n1"]["time"] = {name: f"{times[0]} +- 1ms" for name, times in nodes["n1"]["time"].items()}
    settings = {"tiovx.limits.depth": depth, "tiovx.limits.buffers": buffers}
    least = {}
    if rng.random() < 0.25:  # a real camera and a display, which keep buffers for themselves
        data["d0"], data[f"d{count}"] = ({"image": size, "format": "U8"} for size in ("640x480", "800x600"))
        period = f"{rng.randint(17, 34)}ms"
        nodes["grab"] = {"kernel": "capture", "target": "CAPTURE1", "period": period, "out": ["d0"]}
        nodes["show"] = {"kernel": "display", "target": "DISPLAY1", "in": [f"d{count}"]}
        kept = rng.randint(0, buffers - 1)
        least = {"d0": 1 + kept, f"d{count}": 2}
        settings |= {"tiovx.camera_buffers": kept, "tiovx.notice": "50us"}
    host = {}
    if rng.random() < 0.8:
        host = {"queues": ["d0", f"d{count}"], "loop": rng.choice(["eager", "lockstep"])}
        host |= {"work": f"{rng.randint(1, 9)}ms"} if rng.random() < 0.3 else {}
    read = {name.partition("@")[0] for node in nodes.values() for name in node.get("in", ())}
    read -= set() if "grab" in nodes else {"d0"}
    vary |= {
        f"data.{name}.buffers": range(least.get(name, 1), buffers + 1)
        for name in sorted(read | set(host.get("queues", ())))
    }
    return {
        "soc": "ideal",
        "soc_settings": settings,
        "frames": 100,
        "data": data,
        "nodes": nodes,
        "host": host,
    }, vary


def against_exhaustive(seed, most_points=400):
    """For a few goals, the least memory by tune and by trying everything. None stands for out of reach."""
    workload, vary = small_problem(seed, most_points)
    found, points = [], []
    for values in itertools.product(*vary.values()):
        point = workload.with_settings(dict(zip(vary, values, strict=True)))
        try:
            summary = quick_summary(point)
        except socsim.DeadlockError:
            continue
        graph = summary["graphs"]["main"]
        found.append((graph["fps"], graph["latency_ms"]["mean"], summary["memory_bytes"]))
        points.append(point)
    rng = random.Random(seed)
    aims = found or [(30, 100, None)]  # if every point deadlocks
    (fps, latency_ms, _), fastest = rng.choice(aims), max(aims)[0]
    goals = [
        (fastest * 0.999, None),
        (fastest * rng.uniform(0.6, 1.1), None),
        (fps * 0.999, latency_ms * 1.001),
    ]
    goals.append((fastest * 0.9, latency_ms * rng.uniform(0.8, 1.1)))

    @functools.cache  # the goals share most of their candidates
    def long_run(index):
        return quick_summary(points[index].with_settings({"frames": 3000}))["graphs"]["main"]

    def is_steady(index, least_fps, most_ms):
        if not _survives_drift(points[index], least_fps):
            return False
        return long_run(index)["fps"] >= least_fps and long_run(index)["latency_ms"]["mean"] <= most_ms

    for fps, latency_ms in goals:
        # A goal is met to one part in a million, as times are whole nanoseconds.
        least_fps, most_ms = fps / (1 + 1e-6), (latency_ms or math.inf) * (1 + 1e-6)
        meeting = sorted(
            (memory, index)
            for index, (rate, late, memory) in enumerate(found)
            if rate >= least_fps and late <= most_ms
        )
        least = next((memory for memory, index in meeting if is_steady(index, least_fps, most_ms)), None)
        try:
            tuned = socsim.tune(workload, fps, latency_ms).result.summary()["memory_bytes"]
        except socsim.InfeasibleError:
            tuned = None
        yield tuned, least


def _survives_drift(point, least_fps):
    """A goal of every frame of a camera must also be met beside a display that drifts."""
    camera = point.spec.nodes.get("grab")
    if camera and camera.period_ns > 17.7e6 and least_fps * camera.period_ns > 0.998e9:
        drifting = point.with_settings({"frames": 300, "nodes.show.drift": "-3%"})
        return quick_summary(drifting)["graphs"]["main"]["fps"] >= least_fps / 1.015
    return True


def three_cameras():
    """Twenty nodes with times that vary, so that every frame of every trial is simulated."""

    def node(mean_ms, targets, inputs, output):
        times = {
            name: f"{mean_ms * scale:.2f}ms +- {mean_ms * 0.05:.2f}ms" for name, scale in targets.items()
        }
        return {"time": times, "in": inputs, "out": [output]}

    dsps = {"DSP1": 1, "DSP2": 1, "DSP_C7_1": 0.6}
    data, nodes = {}, {}
    for camera in "abc":
        data |= {
            f"raw_{camera}": {"image": "1920x1080", "format": "U16"},
            f"yuv_{camera}": {"image": "1920x1080", "format": "NV12"},
            f"flat_{camera}": {"image": "1920x1080", "format": "NV12"},
            f"small_{camera}": {"image": "640x360", "format": "NV12"},
            f"tensor_{camera}": {"bytes": 640 * 360 * 3},
        }
        nodes |= {
            f"grab_{camera}": {
                "time": "1ms",
                "period": "30fps",
                "target": "CAPTURE1",
                "out": [f"raw_{camera}"],
            },
            f"isp_{camera}": node(5, {"VPAC_VISS1": 1}, [f"raw_{camera}"], f"yuv_{camera}"),
            f"warp_{camera}": node(6, {"VPAC_LDC1": 1}, [f"yuv_{camera}"], f"flat_{camera}"),
            f"scale_{camera}": node(
                5, {"VPAC_MSC1": 1, "VPAC_MSC2": 1}, [f"flat_{camera}"], f"small_{camera}"
            ),
            f"prepare_{camera}": node(9, dsps, [f"small_{camera}"], f"tensor_{camera}"),
        }
    for camera, target in zip("abc", ("CAPTURE1", "CAPTURE2", "MCU2_0"), strict=True):
        nodes[f"grab_{camera}"]["target"] = target
    data |= {"boxes": {"bytes": 40_000}, "tracks": {"bytes": 8_000, "delay": 2}, "log": {"bytes": 4_000}}
    data |= {name: {"image": "1920x1080", "format": "NV12"} for name in ("mosaic", "screen")}
    nodes |= {
        "detect": node(22, {"DSP_C7_1": 1}, [f"tensor_{camera}" for camera in "abc"], "boxes"),
        "track": node(6, dsps, ["boxes", "tracks@-1"], "tracks"),
        "tile": node(8, {"VPAC_MSC1": 1, "VPAC_MSC2": 1}, [f"small_{camera}" for camera in "abc"], "mosaic"),
        "draw": node(11, dsps, ["mosaic", "tracks"], "screen"),
        "report": node(2, {"MPU_0": 1}, ["tracks"], "log"),
    }
    host = {"queues": ["raw_a", "raw_b", "raw_c", "screen"], "loop": "eager"}
    return socsim.load({"name": "three cameras", "soc": "j721e", "data": data, "nodes": nodes, "host": host})
