"""Small pipelines for the DeepStream tests."""

import pandas as pd

import socsim

PERIOD_MS = 100


def pipeline(secondary=None, **keys):
    """A camera at 10 fps, a detector of 1 ms, and if given a classifier called `c`."""
    workload = {
        "runtime": "deepstream",
        "soc": "jetson_agx_orin",
        "frames": 60,
        "sources": {"camera": {"period": f"{PERIOD_MS}ms", "size": "640x480"}},
        "primary": {"network": {"time": "1ms"}},
    }
    if secondary is not None:
        workload["secondaries"] = {"c": {"network": {"time": "1ms"}, "batch-size": 4} | secondary}
    return workload | keys


def box(id=1, w=100, h=100, **more):
    return {"id": id, "w": w, "h": h} | more


def script(objects_by_frame, source=0):
    """One frame in each buffer, from a list or from a dict by frame number."""
    numbered = objects_by_frame.items() if isinstance(objects_by_frame, dict) else enumerate(objects_by_frame)
    return [{"n": n, "frames": [{"source": source, "frame": n, "objects": own}]} for n, own in numbered]


def inferred_frames(workload):
    table = socsim.simulate(workload).table("labels")
    return list(table[table["batch"].notna()]["frame"])


def figures(workload, **options):
    return socsim.simulate(workload, **options).summary()["deepstream"]


def executions(result, node):
    return result.timeline[result.timeline["node"] == node].reset_index()


def run_example(example):
    """The batches and labels of each listed buffer of a worked example."""
    # A result that takes half a period less than the lag is stored between the two walks.
    lag_ms = max(example.get("result_lag_buffers", 0) - 0.5, 0) * PERIOD_MS
    buffers = [{"n": each["n"], "frames": each["frames"]} for each in example["buffers"]]
    defaults = {"batch-size": 1, "network-type": 0}
    secondary = defaults | example["config"] | {"network": {"time": "1ms", "latency": f"{lag_ms}ms"}}
    table = socsim.simulate(pipeline(secondary, script=buffers)).table("labels")
    return [
        {
            "batches": [list(batch["name"]) for _, batch in rows.groupby("batch")],
            "labels": {
                row["name"]: None if pd.isna(row["label"]) else row["label"] for _, row in rows.iterrows()
            },
        }
        for rows in (table[table["buffer"] == each["n"]] for each in buffers)
    ]
