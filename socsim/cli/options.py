"""The arguments that several commands share."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from socsim.errors import InputError, located

if TYPE_CHECKING:
    from socsim.workload.loading import Workload

_NOT_IN_RESULTS = ("--out", "--format", "--json", "--explain", "--jobs", "--cluster")

WorkloadName = Annotated[
    str, typer.Argument(metavar="WORKLOAD", help="A file, or a name from 'socsim list workloads'.")
]
SocName = Annotated[
    str | None, typer.Option("--soc", metavar="SOC", help="A file, or a name from 'socsim list socs'.")
]
Frames = Annotated[int | None, typer.Option("--frames", metavar="N", help="How many frames to simulate.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="PATH=VALUE", help="Change a setting, such as depth=3. Repeatable."),
]
Inputs = Annotated[
    list[str] | None,
    typer.Option(
        "--input",
        metavar="DATA=FILES",
        help="Pictures for an input: a,b,c, a folder or a quoted pattern.",
    ),
]
Seed = Annotated[
    int, typer.Option("--seed", metavar="N", min=0, help="The random seed, for times that vary.")
]
Out = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="Write the results into this folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin", metavar="FILE", help="Load your own kernels by running this Python file. Repeatable."
    ),
]


def split_assignment(text: str, option: str, example: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip() and value.strip()):
        raise InputError(f"'{text}' is not a name and a value", f"Write it like {option} {example}", option)
    return name.strip(), value.strip()


def open_workload(
    name: str,
    soc: str | None = None,
    frames: int | None = None,
    settings: list[str] | None = None,
    plugins: list[Path] | None = None,
) -> Workload:
    """Load the workload, and apply the command line's changes."""
    from socsim.data.yaml_text import parse_value
    from socsim.simulation.loading import load

    load_plugins(plugins)
    changes: dict[str, Any] = {
        key: value for key, value in (("soc", soc), ("frames", frames)) if value is not None
    }
    for text in settings or ():
        path, value = split_assignment(text, "--set", "nodes.mine.target=DSP2")
        changes[path] = parse_value(value, f"--set {path}")
    return load(name).with_settings(changes)


def load_plugins(paths: list[Path] | None) -> None:
    for path in paths or ():
        from socsim.kernels.plugins import load_plugin

        load_plugin(path)


def with_inputs(workload: Workload, inputs: list[str] | None) -> tuple[Workload, int]:
    """Use the user's pictures as sources. Return the workload, and the largest number of files of any input."""
    settings, most = {}, 0
    for text in inputs or ():
        from socsim.data.footage import find_pictures, of_one_kind

        data, names = split_assignment(text, "--input", "camera='clip/*.png'")
        with located(f"--input {data}"):
            files = find_pictures([names] if Path(names).exists() else names.split(","), Path.cwd())
        path = data if data.startswith("graphs.") else f"data.{data}"
        settings[f"{path}.source.files"] = files
        most = max(most, len(of_one_kind(files)[0]))
    return workload.with_settings(settings), most


def given_command(context: typer.Context, name: str | None = None) -> list[str]:
    """Return the command that was given, in pieces, without the options that do not change its results."""
    pieces = [f"socsim {name or context.info_name}"]
    for parameter in context.command.params:
        value, flag = context.params.get(parameter.name or ""), parameter.opts[0]
        if value is None or value == parameter.default or flag in _NOT_IN_RESULTS:
            continue
        for each in value if isinstance(value, list | tuple) else [value]:
            word = shlex.quote(str(each))
            pieces.append(word if not flag.startswith("-") else flag if each is True else f"{flag} {word}")
    return pieces
