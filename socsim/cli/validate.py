"""socsim validate"""

from __future__ import annotations

import math
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from socsim.cli import options
from socsim.errors import InputError
from socsim.views.terminal import print_json, print_notes, print_table

if TYPE_CHECKING:
    from socsim.validate.outputs import Checked

_WRITTEN_FRAMES = 3
_MAX_FAILURES = 20  # the failures that are explained under the table


class FileFormat(StrEnum):
    png = "png"
    bmp = "bmp"
    pgm = "pgm"
    npy = "npy"
    raw = "raw"


def _option(name: str, metavar: str, help: str, **limits: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help, **limits)


def command(
    subject: Annotated[
        str | None,
        typer.Argument(
            metavar="[CASES_DIR|WORKLOAD]", help="By default, the bundled references are checked."
        ),
    ] = None,
    expect: Annotated[
        list[str] | None,
        _option(
            "--expect", "DATA=FILES|DIR", "An object's files or checksums, or a folder as --write makes it."
        ),
    ] = None,
    tolerance: Annotated[float, _option("--tolerance", "N", "How much a value may differ.", min=0)] = 0,
    share: Annotated[
        float, _option("--share", "X", "The share of values that may differ by more.", min=0, max=1)
    ] = 0,
    stride: Annotated[
        int | None, _option("--stride", "BYTES", "The row stride of raw files.", min=1, max=2**20)
    ] = None,
    first_frame: Annotated[int, _option("--first-frame", "N", "The frame of the first file.", min=0)] = 0,
    write: Annotated[
        Path | None, _option("--write", "DIR", "Write reference files for a board's test.")
    ] = None,
    file_format: Annotated[
        FileFormat, typer.Option("--format", help="The format of the written files.")
    ] = FileFormat.png,
    frames: Annotated[
        int | None, _option("--frames", "N", "How many frames to compare or write.", min=1)
    ] = None,
    inputs: options.Inputs = None,
    soc: options.SocName = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    out: Annotated[Path, _option("--out", "DIR", "Where the picture of a difference goes.")] = Path(),
    as_json: options.Json = False,
) -> None:
    """Check the kernels against references, or a workload's outputs against a board's."""
    if not (expect or write):
        if any((tolerance, share, stride, first_frame, frames, inputs, soc, settings)):
            raise InputError(
                "these options are for a workload's outputs", "Add --expect DATA=FILES or --write DIR"
            )
        options.load_plugins(plugins)
        raise typer.Exit(_check_cases(subject, as_json))
    if subject is None or (expect and write):
        fix = "Write: socsim validate WORKLOAD --expect DATA=FILES, or socsim validate WORKLOAD --write DIR"
        raise InputError("--expect and --write need a workload, and do not go together", fix)
    if not math.isfinite(tolerance + share):
        raise InputError("the tolerance or the share is not a finite number", "Give one such as 1 or 0.01")
    from socsim.validate.outputs import Rules, check_outputs, write_references

    workload, files = options.with_inputs(
        options.open_workload(subject, soc, None, settings, plugins), inputs
    )
    if write:
        written = write_references(workload, write, frames or files or _WRITTEN_FRAMES, file_format, stride)
        if as_json:
            print_json({"written": list(map(str, written))})
        else:
            print(f"Wrote {len(written)} files to {write}. To compare a board's with them: --expect {write}")
        return
    expected = [
        (None, text)
        if "=" not in text or Path(text).is_dir()
        else options.split_assignment(text, "--expect", "gray='board/*.png'")
        for text in expect or ()
    ]
    checks, notes = check_outputs(workload, expected, Rules(tolerance, share, stride, first_frame), frames)
    raise typer.Exit(_report_outputs(checks, notes, out, as_json))


def _check_cases(folder: str | None, as_json: bool) -> int:
    from socsim.data.documents import bundled_names
    from socsim.validate import check_bundled, check_cases

    bundled = folder in bundled_names("workloads") and not Path(folder, "cases.json").exists()
    if folder and (bundled or Path(folder).is_file()):
        fix = "For a workload add --expect DATA=FILES or --write DIR. For cases, name their folder"
        raise InputError("there is nothing to compare it with", fix, folder)
    cases = [asdict(case) for case in (check_bundled() if folder is None else check_cases(folder))]
    if as_json:
        print_json(_tally(cases))
    else:
        print_table(
            ["kernel", "reference", "rule", ">worst error", "fidelity", ">passed"],
            (
                [*key, _joined(own, "rule"), _worst(own), _joined(own, "fidelity"), _passed(own)]
                for key, own in sorted(_grouped(cases, "kernel", "reference").items())
            ),
        )
        failures = [case for case in cases if not case["ok"]]
        print()
        for case in failures[:_MAX_FAILURES]:
            print(f"{case['id']} fails: {case['why']}")
        hint = " --json lists every failure." if len(failures) > _MAX_FAILURES else ""
        print(f"{_passed(cases)} cases pass.{hint}")
    return int(not all(case["ok"] for case in cases))


def _report_outputs(checks: list[Checked], notes: list[str], out: Path, as_json: bool) -> int:
    cases = [_as_case(check) for check in checks]
    first = next((index for index, case in enumerate(cases) if not case["ok"]), None)
    sentence, found = "Every output agrees with its reference.", None
    if first is not None:
        from socsim.data.files import file_stem
        from socsim.validate.picture import write_difference

        case = cases[first]
        who = f"node '{case['node']}', which writes " if case["node"] else ""
        what = f"'{case['data']}' (item {case['item']})" if case["item"] else f"'{case['data']}'"
        sentence = f"The first difference is in frame {case['frame']}, at {who}{what}: {case['why']}."
        path = out / f"difference_{file_stem(case['data'])}_{case['frame']:04}.png"
        found = case | {"picture": str(write_difference(checks[first], sentence, path))}
    if as_json:
        print_json(_tally(cases) | {"first_difference": found, "notes": notes})
    else:
        print_table(
            ["data", "node", "rule", ">worst error", ">passed"],
            (
                [data, node or "-", _joined(own, "rule"), _worst(own), _passed(own)]
                for (data, node), own in _grouped(cases, "data", "node").items()
            ),
        )
        print(f"\n{sentence}")
        if found:
            print(f"Reference: {found['reference']}. Picture: {found['picture']}")
        print_notes(notes)
    return int(first is not None)


def _as_case(check: Checked) -> dict[str, Any]:
    reference = check.reference
    return {
        "id": f"{check.data}.{reference.item}_{reference.frame:04}",
        "data": check.data,
        "node": check.node,
        "frame": reference.frame,
        "item": reference.item,
        "reference": reference.source,
        "rule": "checksum" if isinstance(reference.expected, int) else "values",
        "worst_error": check.difference.worst_error,
        "ok": not check.difference.why,
        "why": check.difference.why,
    }


def _tally(cases: list[dict[str, Any]]) -> dict[str, Any]:
    passed = sum(case["ok"] for case in cases)
    return {"passed": passed, "failed": len(cases) - passed, "cases": cases}


def _grouped(cases: list[dict[str, Any]], *keys: str) -> dict[tuple[Any, ...], list[dict[str, Any]]]:
    groups: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for case in cases:
        groups.setdefault(tuple(case[key] for key in keys), []).append(case)
    return groups


def _joined(cases: list[dict[str, Any]], key: str) -> str:
    return ", ".join(dict.fromkeys(word for case in cases for word in (case[key] or "-").split(", ")))


def _worst(cases: list[dict[str, Any]]) -> str:
    errors = [case["worst_error"] for case in cases if case["worst_error"] is not None]
    return f"{max(errors):.4g}" if errors else "-"


def _passed(cases: list[dict[str, Any]]) -> str:
    return f"{sum(case['ok'] for case in cases)} of {len(cases)}"
