"""Import a launch line, a script, a graph dump or an Edge AI configuration, with an optional tracer log."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.data.yaml_writing import yaml_of
from socsim.errors import InputError
from socsim.runtimes import importing
from socsim.runtimes.gstreamer.importer import dump, edgeai, graph, measurements, script, tracer
from socsim.runtimes.gstreamer.importer.reader import ImportedPipeline, Reader, with_hint
from socsim.runtimes.gstreamer.launch.description import Text
from socsim.runtimes.gstreamer.launch.writing import launch_chains
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.plan.verify import verify_description
from socsim.runtimes.gstreamer.spec import Spec

# If files of several kinds are given, the pipeline comes from the kind that is first here.
READERS = [
    Reader("configuration", edgeai.recognises, edgeai.read),
    Reader("launch line", script.recognises, script.read),
    Reader("graph dump", dump.recognises, graph.read),
]
_DEFAULT_SOCS = (
    "am62a",
    "j721e",
    "j784s4",
    "jetson_agx_orin",
)  # without --soc, the first that can run it is used
_LOG = "tracer log"


@dataclass
class Draft(importing.Draft):
    log: tracer.TracerLog | None = None

    def compare(self, run: Run, summary: Summary) -> dict[str, Any] | None:
        return measurements.compare(self.log, run, summary) if self.log else None


class GStreamerImporter(importing.Importer):
    runtime = "gstreamer"
    kinds = "a GStreamer launch line, script, graph or tracer log, or a configuration of TI's Edge AI applications"
    family = "gstreamer"

    def __init__(self, line: str = "") -> None:
        self.line = line

    def recognises(self, content: bytes, text: str) -> bool:
        return tracer.recognises(text) or any(reader.recognises(text) for reader in READERS)

    def with_argument(self, argument: str) -> GStreamerImporter | None:
        is_line = "!" in argument and (" " in argument or script.recognises(argument))
        return GStreamerImporter(argument) if is_line else None

    def read(
        self, paths: Sequence[Path], soc: str | None, out: Path, simulator: importing.Simulator
    ) -> Draft:
        texts = {path: Text(importing.read_imported(path), str(path)) for path in paths}
        reader, used = self._reader(texts)
        logs = [path for path, text in texts.items() if tracer.recognises(text.content)]
        given = [Text(self.line, "the launch line")] if self.line else [texts[path] for path in used]
        folder = (used[0].parent if used else Path()).resolve()  # where the line's relative paths start
        pipeline, plan = _verified_pipeline(reader, given, soc, folder, out, simulator)
        log = tracer.read_log("\n".join(texts[path].content for path in logs)) if logs else None
        if log:
            measurements.take_times(log, plan, pipeline)
        pipeline.notes += [
            f"{path.name} is not used." for path in paths if path not in used and path not in logs
        ]
        tree = {
            **plan.workload.document.tree,
            "pipeline": "\n".join(launch_chains(pipeline.description)) + "\n",
        }
        tree |= {"elements": pipeline.settings} if pipeline.settings else {}
        if folder != out.parent.resolve():
            relative = Path(os.path.relpath(folder, out.parent.resolve()))
            tree |= Spec.model_validate(tree).keys_when_moved(folder, relative)
        names = ", ".join(path.name for path in [*used[:4], *logs[:4]]) or "a launch line"
        text = yaml_of(tree, [f"Imported from {names}.", *pipeline.notes])
        return Draft(text, dict.fromkeys(logs, _LOG) | dict.fromkeys(used, reader.kind), pipeline.notes, log)

    def _reader(self, texts: dict[Path, Text]) -> tuple[Reader, list[Path]]:
        if self.line:
            return next(each for each in READERS if each.read is script.read), []
        for reader in READERS:
            if matching := [path for path, text in texts.items() if reader.recognises(text.content)]:
                return reader, matching
        fix = "Give its launch line, script or graph dump as well"
        raise InputError("a tracer log does not say how the elements are linked", fix, str(next(iter(texts))))


def _verified_pipeline(
    reader: Reader,
    texts: Sequence[Text],
    soc: str | None,
    folder: Path,
    out: Path,
    simulator: importing.Simulator,
) -> tuple[ImportedPipeline, PipelinePlan]:
    """Read the pipeline and choose its SoC. It is verified before it is written, so errors name the user's file."""
    pipeline_on = reader.read(texts)

    def verified(name: str) -> tuple[ImportedPipeline, PipelinePlan]:
        tree = {"runtime": "gstreamer", "name": out.stem, "soc": name, "pipeline": "fakesrc ! fakesink"}
        empty = simulator.verify(tree)
        pipeline = pipeline_on(empty.chip)
        workload = empty.workload.with_settings({"elements": pipeline.settings, "folder": str(folder)})
        with with_hint(pipeline.hint):
            plan = verify_description(workload, empty.chip, pipeline.description)
        return pipeline, replace(plan, workload=empty.workload)

    names = [importing.soc_reference(soc)] if soc else _DEFAULT_SOCS
    name, (pipeline, plan) = importing.on_first_soc(names, verified)
    if not soc:
        pipeline.notes.append(f"The files name no SoC, so it is {name}. Choose another with --soc.")
    return pipeline, plan
