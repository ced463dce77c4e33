"""Write the files that a board would, for any workload. The schedule is socsim's, and the formats TIOVX's."""

import itertools
import json
import struct
from pathlib import Path

import socsim
from socsim.simulation.result import run_of
from socsim.workload.nodes import Ref

DATA = Path(__file__).parents[3] / "data" / "board"
NODE, GRAPH, TARGET = range(3)
INDEX_BYTES, EVENT_BYTES = 128 * 80, 24


def truth(case):
    return json.loads((DATA / case / "truth.json").read_text())


def tree_of(imported):
    return imported.result.workload.to_dict()


def periods_ms(summary):
    return {name: graph["period_ms"] for name, graph in summary["graphs"].items()}


def has_note(imported, words):
    return any(words in note for note in imported.notes)


def write_board(workload, folder):
    """Return the summary of the run that the files record."""
    result = socsim.simulate(workload)
    run = run_of(result)
    folder.mkdir(exist_ok=True)
    (folder / "events.bin").write_bytes(event_log(run))
    (folder / "console.log").write_text("".join(printout(run, graph) for graph in run.plan.graphs))
    for number, graph in enumerate(run.plan.graphs):
        (folder / f"g{number}_1_img.txt").write_text(objects_dot(graph, f"g{number}"))
        (folder / f"g{number}_2_pipe_img.txt").write_text(instances_dot(graph, f"g{number}"))
    return result.summary()


def node_line(target, name, mean_us, min_us=None, max_us=None, executions=100):
    return (
        f" NODE: {target:>14}: {name:>24}: avg = {mean_us:6} usecs, min/max = {min_us or mean_us:6} / "
        f"{max_us or mean_us:6} usecs, #executions = {executions:10}\n"
    )


def graph_line(name, nodes, executions=100):
    return f"GRAPH: {name:>16} (#nodes = {nodes:3}, #executions = {executions:6})\n"


def printout(run, graph):
    lines = [graph_line(graph.name, len(graph.nodes))]
    for name, node in graph.nodes.items():
        rows = run.rows[run.rows["task"] == node.task]
        times_us = (rows["end_ns"] - rows["start_ns"]) // 1000
        target = run.plan.tasks[node.task].target
        lines.append(node_line(target, name, int(times_us.mean()), times_us.min(), times_us.max()))
    return "".join(lines)


def event_log(run):
    tasks, index, events = run.plan.tasks, [], []
    targets = list(dict.fromkeys(task.target for task in tasks if task.role == "node"))
    for number, graph in enumerate(run.plan.graphs):
        frames = {}
        for name, node in graph.nodes.items():
            own, target = 0x5000 + 1176 * node.task, targets.index(tasks[node.task].target)
            index.append((own, NODE, name))
            for row in run.rows[run.rows["task"] == node.task]:
                frame, start_ns, end_ns = int(row["frame"]), int(row["start_ns"]), int(row["end_ns"])
                frames.setdefault(frame, []).append((int(row["ready_ns"]), end_ns))
                # At one moment: nodes end, then graphs end, then graphs start, then nodes start.
                events += [
                    (start_ns, (3, own, 0), target, 0, TARGET, 0),
                    (start_ns, (3, own, 1), own, frame % graph.depth, NODE, 0),
                    (end_ns, (0, own, 0), own, frame % graph.depth, NODE, 1),
                    (end_ns, (0, own, 1), target, 0, TARGET, 1),
                ]
        first = 100 + 50 * number
        index.append((first, GRAPH, graph.name))
        for frame, times_ns in frames.items():
            instance = frame % graph.depth
            events.append((min(times_ns)[0], (2, frame), first + instance, instance, GRAPH, 0))
            events.append((max(end for _, end in times_ns), (1, frame), first + instance, instance, GRAPH, 1))
    index += [(number, TARGET, name) for number, name in enumerate(targets)]
    # As in TIOVX, a name that the index already has is not entered again.
    index = list(_first_of_each_name(index))
    index += [(0, 0xFFFF, "INVALID")] * (128 - len(index))
    entries = (struct.pack("<QH6x64s", subject, kind, name.encode()) for subject, kind, name in index)
    packed = (struct.pack("<QQIHH", 10**6 + time_ns // 1000, *rest) for time_ns, _, *rest in sorted(events))
    return b"".join([*entries, *packed])


def _first_of_each_name(index):
    first = {}
    for entry in index:
        first.setdefault(entry[2], entry)
    return first.values()


def slots_of(graph):
    """Each object or slot, with the name that TIOVX would give it."""
    return {
        Ref(name, age): f"image_{900 + 8 * number + age}" if age else name
        for number, (name, each) in enumerate(graph.objects.items())
        for age in range(each.slots)
    }


def delay_links(graph, keys):
    for name, each in graph.objects.items():
        for age in range(each.slots if each.slots > 1 else 0):
            older = (age + 1) % each.slots
            yield f"{keys[Ref(name, age)]} -> {keys[Ref(name, older)]} [label = {-older}, style=dashed, color=gray]"


def objects_dot(graph, prefix):
    slots = slots_of(graph)
    lines = [f"digraph {prefix} {{", "/* List of Nodes */"]
    lines += [f'_{name} [label = "{name}", shape=box, color=white, style=filled]' for name in graph.nodes]
    lines += [f'{name} [shape=record , label="{{{name}  }}"]' for name in slots.values()]
    lines += delay_links(graph, slots)
    for name, node in graph.nodes.items():
        lines += [f"{slots[ref]} -> _{name} " for ref in node.inputs]
        lines += [f"_{name} -> {slots[ref]} " for ref in node.outputs]
    return "\n".join([*lines, "}", ""])


def instances_dot(graph, prefix):
    numbers, slots = itertools.count(1), slots_of(graph)
    lines = [f"digraph {prefix} {{", "/* List of nodes ( Pipeline = 0 )*/"]
    jobs = {(pipe, name): next(numbers) for pipe in range(graph.depth) for name in graph.nodes}
    for mark in ("n_", "ln_"):
        lines += [
            f'{mark}{desc} [shape=record, label="{{{name}|pipe {pipe}|desc {desc}}}", style=filled, fillcolor=white]'
            for (pipe, name), desc in jobs.items()
        ]
    keys, queues = {}, graph.host.queues
    for ref in sorted(slots, key=lambda ref: queues.index(ref.name) if ref.name in queues else len(queues)):
        each, desc, pool = graph.objects[ref.name], next(numbers), next(numbers)
        size = each.shape.size_bytes
        lines.append(f'd_{desc} [shape=record , label="{{{slots[ref]}   | size {size} | desc {desc}}}"]')
        keys[ref] = f"d_{desc}"
        if each.free_buffers and graph.host.loop != "process":
            home = ref.age == each.home
            colour = "yellow" if home and ref.name in queues else "lightgrey"
            opening = f"[shape=record, style=filled , fillcolor={colour}, "
            opening += f'label="{{data_ref_q_{pool}|bufs {each.buffers if home else 1}'
            lines += [f'd_data_ref_q_{pool} {opening}}}"]', f"d_{desc} -> d_data_ref_q_{pool}"]
            lines.append(f'd_{pool} {opening}|pipe 0|in_nodes 1|desc {pool} }}"]')
            keys[ref] = f"d_{pool}"
    lines += delay_links(graph, keys) if graph.host.loop != "process" else []
    for name, node in graph.nodes.items():
        lines += [f"{keys[ref]} -> n_{jobs[0, name]} " for ref in node.inputs]
        lines += [f"n_{jobs[0, name]} -> {keys[ref]} " for ref in node.outputs]
    return "\n".join([*lines, "}", ""])
