"""Does the installed socsim still offer what `offered.json` lists, and open everything in `stored/`?

With `--record`, write `offered.json` from the installed socsim. Do that only for a release.
"""

import contextlib
import importlib
import inspect
import io
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import socsim
from socsim.cli.app import main

HERE = Path(__file__).parent
STORED = HERE / "stored"
COMMANDS = ["run", "serve", "check", "sweep", "tune", "streams", "choose", "compare", "validate", "import", "export",
            "new", "list"]  # fmt: skip
# Small questions, for the keys of --json.
QUESTIONS = {
    "check": ["edges.yaml"],
    "tune": ["edges.yaml", "--fps", "5", "--frames", "20", "--effort", "0.1"],
    "choose": ["edges.yaml", "--fps", "5", "--frames", "20", "--effort", "0.1", "--soc", "j721e"],
    "compare": ["edges.yaml", "edges.yaml", "--set-b", "depth=1", "--frames", "20"],
    "streams": ["deepstream_cars.yaml", "--soc", "jetson_nano"],
    "sweep": ["edges.yaml", "--vary", "depth=1,2", "--frames", "20"],
}
ANSWERS = {"settings", "changes"}  # the keys inside these mappings are a search's findings, and may change
NEVER_CONSTRUCTED = {
    "Result",
    "Workload",
    "Buffer",
    "Handle",
    "Data",
    "Delay",
    "Graph",
    "GraphParameter",
    "Node",
}
SOC_FILES = {"narrow": "multi_cam", "my_j721e": "multi_cam", "my_am62a": "single_cam", "quick_orin": "deepstream_cars",
             "my_jetson_xavier_nx": "deepstream_cars", "my_hi3516a": "ive_motion"}  # fmt: skip


def names(label, thing):
    """A public name, its members, and each parameter with its place if it may be given by place."""
    yield label
    if callable(thing) and label.rpartition(".")[2] not in NEVER_CONSTRUCTED:
        with contextlib.suppress(ValueError):
            for place, each in enumerate(inspect.signature(thing).parameters.values()):
                yield f"{label}({each.name})"
                if each.kind is each.POSITIONAL_OR_KEYWORD:
                    yield f"{label}({each.name} at {place})"
    if inspect.isclass(thing) and not issubclass(thing, Exception):
        for name, member in inspect.getmembers(thing):
            if not name.startswith("_"):
                yield from names(f"{label}.{name}", member)


def keys(label, value):
    yield label
    if isinstance(value, dict):
        for key, each in value.items():
            is_answer = key in ANSWERS and isinstance(each, dict)
            yield from keys(f"{label}.{key}", None if is_answer else each)
    elif isinstance(value, list) and value:
        yield from keys(f"{label}[]", value[0])


def command(*words):
    """Run a command beside the stored files, and return what it prints."""
    with contextlib.chdir(STORED), contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            main(list(words))
        except SystemExit as stopped:
            assert not stopped.code, words
    return printed.getvalue()


def offered():
    for module in map(importlib.import_module, ("socsim", "socsim.vx", "socsim.ive")):
        for name in module.__all__:
            yield from names(f"{module.__name__}.{name}", getattr(module, name))
    for word in COMMANDS:
        yield from (f"socsim {word} {flag}" for flag in re.findall(r"--[a-z][\w-]*", command(word, "--help")))
    for word, question in QUESTIONS.items():
        yield from keys(f"socsim {word} --json", json.loads(command(word, *question, "--json")))
    slow = socsim.load(STORED / "edges.yaml").with_settings({"depth": 1})
    yield from keys("explain", socsim.explain(socsim.simulate(slow, frames=20)))
    for path in sorted(STORED.glob("*.yaml")):
        result = socsim.simulate(path, frames=40)
        yield from keys(path.stem, result.summary())
        yield from (f"{path.stem} timeline {column}" for column in result.timeline)
    for soc, workload in SOC_FILES.items():
        socsim.simulate(STORED / f"{workload}.yaml", soc=STORED / f"socs/{soc}.yaml", frames=40)
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(shutil.copy(STORED / "points.jsonl", folder))
        table = socsim.sweep("dof", {"depth": [1, 2], "buffers": [2]}, out=folder)
        yield from (f"sweep {column}" for column in table)
        if journal.read_text().startswith((STORED / "points.jsonl").read_text()):
            yield "a stored sweep keeps its points"


if __name__ == "__main__":
    found = set(offered())
    if "--record" in sys.argv:
        (HERE / "offered.json").write_text(json.dumps(sorted(found), indent=0) + "\n")
    lost = sorted(set(json.loads((HERE / "offered.json").read_text())) - found)
    print(*lost, f"{len(lost)} of the release's names and keys are gone {lost[:3]}", sep="\n")
    sys.exit(bool(lost))
