"""The promises that a run's answers make, each checked on one random workload. Each gives a list of broken ones."""

from collections import Counter

import socsim
from socsim.explore.points import figures, measure
from socsim.simulation.quick import quick_summary
from socsim.simulation.result import run_of

LONG = 30  # times as long


def long_run(workload, frames=300, seed=0):
    return quick_summary(socsim.load(workload).with_settings({"frames": LONG * frames}), seed)["graphs"]


def settled_figures_hold(workload, result):
    graphs = result.summary()["graphs"]
    if not all(graph["settled"] for graph in graphs.values()):
        return []
    # A run that was extended is compared with one that is at least twice as long.
    frames = max(300, result.summary()["frames"] // 15)
    broken = []
    for name, long in long_run(workload, frames).items():
        if abs(graphs[name]["fps"] / long["fps"] - 1) > 0.01:
            broken.append(f"{name}: {graphs[name]['fps']} fps, and {long['fps']} in the long run")
        if abs((mean_ms := graphs[name]["latency_ms"]["mean"]) / long["latency_ms"]["mean"] - 1) > 0.05:
            broken.append(f"{name}: {mean_ms} ms, and {long['latency_ms']['mean']} in the long run")
    return broken


def advice_holds(workload, result):
    advice, own, broken = socsim.explain(result), result.summary()["graphs"], []
    for change in filter(None, [*advice["changes"], advice["spare"]]):
        after = socsim.simulate(socsim.load(workload).with_settings(change["settings"])).summary()["graphs"]
        both = own[change["graph"]], after[change["graph"]]
        promised = [*change["fps"], *change["latency_ms"]]
        got = [*(each["fps"] for each in both), *(each["latency_ms"]["mean"] for each in both)]
        if any(abs(one / other - 1) > 0.02 for one, other in zip(promised, got, strict=True)):
            broken.append(f"{change['sentence']}: got {got}")
        if change is advice["spare"] and any(after[name]["fps"] < 0.99 * own[name]["fps"] for name in own):
            broken.append(f"{change['sentence']}: it costs rate")
    return broken


def tuned_answer_holds(workload, result):
    """For the rate that the workload has, to three digits: a goal that is as tight as can be."""
    fps = min(graph["fps"] for graph in result.summary()["graphs"].values())
    goal = float(f"{fps:.3g}")
    try:
        tuned = socsim.tune(workload, fps=goal, effort=0.1)
    except socsim.InfeasibleError:
        return []
    except socsim.InputError as error:  # a line without queues or pools has no knobs
        return [] if "nothing to tune" in str(error) else [str(error)]
    long = min(graph["fps"] for graph in long_run(tuned.workload, seed=99).values())
    return [f"tuned for {goal} fps with {tuned.settings}, and got {long}"] if long < 0.99 * goal else []


def bottleneck_holds(workload, result):
    summary, broken = result.summary(), []
    if measure(socsim.load(workload), {}, 0)["bottleneck"] != figures(summary)["bottleneck"]:
        broken.append("a sweep names another bottleneck")
    for name, graph in summary["graphs"].items():
        verdict = graph["bottleneck"]
        if verdict["kind"] == "source" or not graph["settled"] or verdict["ties"]:
            continue
        eased = socsim.load(workload).with_settings(
            easing(run_of(result), name, verdict["kind"], verdict["name"])
        )
        if (fps := quick_summary(eased)["graphs"][name]["fps"]) <= graph["fps"] * 1.001:
            broken.append(f"{name}: {graph['fps']} fps, and {fps} when eased: {verdict['sentence']}")
    return broken


def easing(run, graph, kind, name):
    """The settings that relieve a bottleneck."""
    plan, spec = run.plan, run.plan.workload.spec
    prefix = f"graphs.{graph}." if getattr(spec, "graphs", None) else ""
    if kind == "depth":
        return {f"{prefix}depth": min(2 * plan.capacities()[graph, "depth", ""], 15)}
    if kind == "buffers":
        key = "muxer.buffer-pool-size" if name == "muxer" else f"{prefix}data.{name}.buffers"
        return {key: 12}
    if kind == "ddr":
        return {"soc.ddr.rate_mt_s": 4 * plan.chip.soc.ddr.rate_mt_s}
    if spec.runtime == "deepstream":
        return {"primary.network.scale": 0.5}
    if spec.runtime == "gstreamer" and name.startswith("kmssink"):
        return {f"elements.{name}.refresh-hz": 1000}  # so fast that no wait for a sync is left
    if spec.runtime == "gstreamer":
        return {
            f"elements.{task.name}.time": f"{task.steps[0].duration_ns // 2}ns"
            for task in plan.tasks
            if task.durations_ns and (name in (task.thread, task.target) or task.steps[0].engine == name)
        }
    engine = plan.chip.soc.targets[name].engine if name in plan.chip.soc.targets else name
    settings = {f"{prefix}host.work": "1us"} if kind == "host" and spec.runtime == "tiovx" else {}
    for task in (task for task in plan.tasks if task.role == "node"):
        at = f"graphs.{task.graph}.nodes.{task.name}" if prefix else f"nodes.{task.name}"
        if task.pace and task.target == name:
            settings[f"{at}.period"] = f"{task.pace.period_ns // 2}ns"
        elif task.durations_ns and (
            task.steps[0].engine == engine or (kind == "host" and spec.runtime == "ive")
        ):
            settings[f"{at}.time"] = f"{task.steps[0].duration_ns // 2}ns"
    return settings


def frames_add_up(workload, result):
    """What a camera produced is worked out from the times of its first and last delivered frames."""
    run, broken, counted = run_of(result), [], Counter()
    for index, stream in enumerate(run.plan.streams):
        frames = run.streams[index]
        if stream.period_ns and frames.period_ns < stream.period_ns:
            broken.append(f"'{stream.name}' is faster than its source")
        if run.plan.tasks[stream.task].pace:
            counted[stream.graph] += (
                round((frames.start_ns[-1] - frames.start_ns[0]) / stream.period_ns, 0) + 1
            )
        else:
            counted[stream.graph] += run.plan.frames
    for name, graph in result.summary()["graphs"].items():
        # A clock within 100 ppm of a simple ratio to another is simulated at that ratio.
        if abs(graph["dropped_frames"] + graph["delivered_frames"] - counted[name]) > int(
            1e-4 * counted[name] + 0.5
        ):
            broken.append(f"{name}: {counted[name]} produced, but not as many dropped or delivered")
    return broken


PROMISES = [settled_figures_hold, advice_holds, tuned_answer_holds, bottleneck_holds, frames_add_up]
