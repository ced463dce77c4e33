"""The keys of a summary or a sweep's table, in words."""

from __future__ import annotations

_NAMES = {
    "latency_max_ms": "worst latency (ms)",
    "ddr_mb_s": "DDR traffic (MB/s)",
    "missed_frames": "late frames",
    "max": "worst",
    "p50": "median",
    "delivered": "delivered frames",
    "origin": "origin of the time",
    "basis": "basis of the time",
    "one_image_ms": "time for one image (ms)",
    "full_batch_ms": "time for a full batch (ms)",
    "first_label_ms": "time to the first label (ms)",
    "first_label_frames": "frames to the first label",
    "proc": "the driver's proc page",
    "max_node_num": "size of the task queue",
    "peak_queued": "most tasks in the queue",
    "last_instant": "the last task is instant",
    "max_interrupts_per_s": "most interrupts per second",
    "max_interrupt_us": "longest interrupt (\u00b5s)",
    "interrupt_us_per_s": "interrupt time per second (\u00b5s)",
    "total_interrupt_us": "total interrupt time (\u00b5s)",
    "invoked": "calls",
}
_WORDS = {"cpu": "CPU", "ddr": "DDR", "gpu": "GPU", "ive": "IVE", "utilization": "load"}
_ENDINGS = {
    "_mb_s": " (MB/s)",
    "_per_s": " per second",
    "_ms": " (ms)",
    "_us": " (\u00b5s)",
    "_s": " (s)",
    "_bytes": "",
}
_SHARE_ENDINGS = ("load", "utilization", "fill", "hit_rate", "labelled_boxes")
_LOAD = "load."  # and an engine's name


def name_of(key: str) -> str:
    """`wait_ms` gives "wait (ms)". A size in bytes and a share get no unit, as their values show it."""
    if key in _NAMES:
        return _NAMES[key]
    owner, _, figure = key.rpartition(".")
    if figure in ("fps", "latency_ms", "latency_max_ms") and owner:
        return f"{owner}: {name_of(figure)}"
    if key.startswith(_LOAD):
        engine = key.removeprefix(_LOAD)
        return f"{'DDR' if engine == 'ddr' else engine} load"
    if owner:  # the name of a kernel or a setting
        return key
    ending = next((each for each in _ENDINGS if key.endswith(each)), "")
    words = key.removesuffix(ending).split("_")
    return " ".join(_WORDS.get(word, word) for word in words) + _ENDINGS.get(ending, "")


def is_share(key: str) -> bool:
    """Whether the figure runs from 0 to 1, and is best shown as a percentage."""
    return key.startswith(_LOAD) or key.endswith(_SHARE_ENDINGS)
