"""socsim run"""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from socsim.cli import options
from socsim.views.terminal import print_json, print_written

_MAX_INPUT_FRAMES = 30  # the frames that get pixels with --input, unless --pixels is given


def command(
    context: typer.Context,
    workload: options.WorkloadName,
    soc: options.SocName = None,
    frames: options.Frames = None,
    settings: options.Settings = None,
    inputs: options.Inputs = None,
    pixels: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Run the kernels on real pictures for the first N frames."),
    ] = None,
    startup: Annotated[
        bool, typer.Option("--startup", help="Also simulate and draw an OpenVX start-up.")
    ] = False,
    seed: options.Seed = 0,
    plugins: options.Plugins = None,
    out: options.Out = None,
    as_json: options.Json = False,
    explains: Annotated[
        bool, typer.Option("--explain", help="Add the advice to the JSON. The text always has it.")
    ] = False,
) -> None:
    """Simulate a workload: fps, latency, loads, DDR traffic, and what limits it."""
    from socsim.cli.advice import print_advice
    from socsim.cli.figures import print_summary
    from socsim.explore.advice import explain
    from socsim.simulation.result import simulate

    loaded, files = options.with_inputs(
        options.open_workload(workload, soc, frames, settings, plugins), inputs
    )
    result = simulate(
        loaded,
        pixels=min(files, _MAX_INPUT_FRAMES) if pixels is None else pixels,
        seed=seed,
        startup=startup,
    )
    summary = result.summary()
    advice = explain(result, seed) if explains or out or not as_json else None
    written = []
    if out:
        from socsim.explore.showing import shown
        from socsim.simulation.result import write_exports
        from socsim.views.outputs import write_outputs

        page = shown(result, advice, options.given_command(context))
        written = [*write_outputs(page, result.timeline, out), *write_exports(result, out)]
    if as_json:
        print_json({**summary, "advice": advice} if explains else summary)
    else:
        print_summary(summary)
        print_advice(advice or {})
    if pixels is None and files > _MAX_INPUT_FRAMES:
        print(
            f"Only {_MAX_INPUT_FRAMES} frames had pixels. For all the files, add --pixels {files}.",
            file=sys.stderr,
        )
    if out:
        print_written(written, out)
