"""Draft a workload that makes the calls which a board's proc pages count."""

from __future__ import annotations

from typing import Any, NamedTuple

from socsim.data import limits
from socsim.data.documents import Document, Tree, plain
from socsim.data.files import bundled_folder
from socsim.errors import listed
from socsim.runtimes.ive.importer.measured import Detector, Measured
from socsim.runtimes.ive.importer.page import key

ASSUMED_SIZE, ASSUMED_FPS = "640x360", 25


class Call(NamedTuple):
    """An operator with its default parameters. Its inputs are placeholders for the program's own pictures."""

    operator: str
    inputs: str = "picture"
    outputs: int = 1
    params: dict[str, Any] | None = None


_PAIR = "picture other"
# By the page's names, in lower case.
CALLS = {
    "dma": Call("dma"),
    "filter": Call("filter"),
    "csc": Call("csc", "camera"),
    "fltcsc": Call("filter_and_csc", "camera"),
    "sobel": Call("sobel", outputs=2),
    "magang": Call("mag_and_ang", outputs=2),
    "dilate": Call("dilate"),
    "erode": Call("erode"),
    "thresh": Call("thresh"),
    "and": Call("and", _PAIR),
    "sub": Call("sub", _PAIR),
    "or": Call("or", _PAIR),
    "integ": Call("integ"),
    "hist": Call("hist"),
    "threshs16": Call("thresh_s16", "signed"),
    "threshu16": Call("thresh_u16", "unsigned"),
    "16to8": Call("16bit_to_8bit", "signed", params={"mode": "s16_to_u8_abs"}),
    "ordstatflt": Call("ord_stat_filter"),
    "map": Call("map", "picture table"),
    "equalh": Call("equalize_hist"),
    "add": Call("add", _PAIR),
    "xor": Call("xor", _PAIR),
    "ncc": Call("ncc", _PAIR),
    "ccl": Call("ccl"),
    "gmm": Call("gmm", outputs=3),
    "canny": Call("canny_hys_edge", outputs=2),
    "lbp": Call("lbp"),
    "normgrad": Call("norm_grad", outputs=2),
    "shitomasi": Call("st_candi_corner"),
    "gradfg": Call("grad_fg", "difference gradient gradient"),
    "matchmod": Call("match_bg_model", outputs=2),
    "sad": Call("sad", _PAIR, params={"out_ctrl": "thresh"}),
    "gmm2": Call("gmm2", outputs=4),
    "resize": Call("resize", params={"width": 320, "height": 180}),
}
_PLACEHOLDER_FORMATS = {
    "picture": "U8",
    "other": "U8",
    "signed": "S16",
    "unsigned": "U16",
    "difference": "S8",
    "gradient": "S8C2_PACKAGE",
}


def draft(measured: Measured, soc: str) -> tuple[Tree, list[str]]:
    """Return the workload, and notes on what is assumed in it."""
    calls = {name: round(count / measured.frames) for name, count in measured.invoked.items()}
    limits.check(
        sum(calls.values()), limits.MAX_NODES, "the number of calls in a frame", "Write the workload by hand"
    )
    notes = []
    if rare := [name for name, count in calls.items() if not count]:
        notes.append(f"Left out, as most frames do not call them: {listed(rare)}.")
    if measured.detectors:
        tree = _detector(measured, calls, notes)
    else:
        tree = _camera_alone(measured, sum(calls.values()), notes)
    _add_calls(tree, calls, notes)
    if not measured.fps:
        notes.append(f"The page gives no frame rate yet, so {ASSUMED_FPS} fps is assumed. Set vars.rate.")
    tree["vars"]["rate"] = f"{measured.fps or ASSUMED_FPS:.4g}fps"
    settings: dict[str, Any] = {}
    if measured.interrupts and measured.interrupt_us:
        settings["ive.interrupt"] = f"{measured.interrupt_us / measured.interrupts:.2f}us"
    if measured.driver and (queue_tasks := measured.driver.get("max_node_num")):
        settings["ive.queue_tasks"] = queue_tasks
    return {"runtime": "ive", "soc": soc, "soc_settings": settings, **tree}, notes


def _detector(measured: Measured, calls: dict[str, int], notes: list[str]) -> Tree:
    """Start from the bundled detector, with the channel's attributes. Its calls are subtracted from `calls`."""
    first = measured.detectors[0]
    name = "ive_md" if first.has_background else "ive_md_ref"
    bundled = plain(Document.read(bundled_folder("workloads") / f"{name}.yaml").tree)
    tree = {part: bundled[part] for part in ("frames", "vars", "data", "nodes")}
    tree = {"channels": len(measured.detectors), **tree}
    tree["vars"] |= _attributes(first)
    if first.has_background:
        tree["vars"] |= dict(zip("xy", first.weights, strict=True))
    if any(each != first for each in measured.detectors):
        notes.append(
            "The detector's channels differ, but a workload's cannot: all are simulated like the largest."
        )
    own = {"sad": 2, "ccl": 2, "add": 1, "dma": 1} if first.has_background else {"sad": 1, "ccl": 1, "dma": 1}
    if measured.driver and not any(key(name) == "dma" and count for name, count in calls.items()):
        # The program hands the camera's own luma to the library.
        del tree["nodes"]["copy"], tree["data"]["camera"]
        tree["nodes"]["grab"]["out"] = ["luma"]
        tree["data"]["luma"] = {"image": "${size}", "source": {"objects": 2}, "starts_as": "luma"}
        if first.has_background:
            tree["data"]["background"]["starts_as"] = "luma"
    for name in calls:
        calls[name] -= own.get(key(name), 0)
    return tree


def _attributes(detector: Detector) -> dict[str, Any]:
    names = ("sad_mode", "sad_thr", "ccl_mode", "init_area_thr", "step")
    return {"size": "{}x{}".format(*detector.size)} | {name: getattr(detector, name) for name in names}


def _camera_alone(measured: Measured, tasks: int, notes: list[str]) -> Tree:
    notes.append(
        f"The page has no picture sizes, so {ASSUMED_SIZE} is assumed, and the times mean little until you set "
        "vars.size. If the program uses HI_IVS_MD, import /proc/umap/md with it."
    )
    notes.append(
        "The page counts no frames: the rarest operator in regular use is assumed to be called once a frame."
    )
    # With one query a frame has at most two interrupts: its first task's, and its last's.
    query = "each" if measured.interrupts / measured.frames > (tasks + min(tasks, 2)) / 2 else "last"
    return {
        "query": query,
        "vars": {"size": ASSUMED_SIZE},
        "data": {"camera": {"image": "${size}", "format": "YUV420SP"}},
        "nodes": {"grab": {"kernel": "capture", "period": "${rate}", "out": ["camera"]}},
    }


def _add_calls(tree: Tree, calls: dict[str, int], notes: list[str]) -> None:
    wanted = {name: count for name, count in calls.items() if count > 0}
    if unknown := [name for name in wanted if key(name) not in CALLS]:
        notes.append(
            f"Left out, as the page does not say enough to simulate them: {listed(unknown)}. Add a node for each."
        )
    known = {
        CALLS[key(name)].operator: (CALLS[key(name)], count)
        for name, count in wanted.items()
        if name not in unknown
    }
    for operator, (call, count) in known.items():
        for name in call.inputs.split():
            tree["data"].setdefault(name, _placeholder(name))
        for index in range(count):
            name = f"{operator}_{index + 1}"
            outputs = [f"{operator}_out_{number + 1}" for number in range(call.outputs)]
            node = {"kernel": f"ive.{operator}", "in": call.inputs.split(), "out": outputs}
            tree["nodes"][name] = node | ({"params": dict(call.params)} if call.params else {})
    if known:
        notes.append(
            f"The page counts the calls of {listed(list(known))}, but does not give their order, pictures or "
            "parameters: those in the workload are placeholders."
        )


def _placeholder(name: str) -> Tree:
    if name == "table":
        return {"tensor": [256], "format": "U8"}
    return {"image": "${size}", "format": _PLACEHOLDER_FORMATS.get(name, "YUV420SP")}
