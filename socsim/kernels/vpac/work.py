"""The work and DDR traffic of each VPAC kernel: one Pass for each submission to the hardware."""

from __future__ import annotations

import math
from dataclasses import replace

from socsim.data.shapes import Shape
from socsim.kernels.declaration import Call, Pass, one_pass
from socsim.kernels.vpac.layout import mosaic_jobs
from socsim.kernels.vpac.planes import GREY


def viss(call: Call) -> list[Pass]:
    raw = call.inputs[0]
    return one_pass(call, pixel=raw.pixels, line=raw.height)


def nf(call: Call) -> list[Pass]:
    return one_pass(call, pixel=call.inputs[0].pixels, line=call.inputs[0].height)


def ldc(call: Call) -> list[Pass]:
    """The engine computes the output block by block. It fetches each block's source with a margin around it."""
    source, target = call.inputs[0], call.outputs[0]
    width, height = call.params["block"]
    blocks = math.ceil(target.width / width) * math.ceil(target.height / height)
    margin = 4 if call.params["interpolation"] == "bicubic" else 2
    fetched = blocks * (width + margin) * (height + margin) * source.size_bytes / source.pixels
    read = round(fetched) + sum(mesh.size_bytes for mesh in call.inputs[1:])
    written = sum(output.size_bytes for output in call.outputs)
    rows = blocks * (height + margin) * source.samples / source.pixels
    return [Pass({"pixel": target.pixels, "block": blocks, "block_row": rows}, read, written)]


def msc(call: Call) -> list[Pass]:
    return [_scaler_pass(call.inputs[0], list(call.outputs))]


def pyramid(call: Call) -> list[Pass]:
    """In one pass, TI's driver writes every level down to half the size of that pass's input."""
    source, shape = call.inputs[0], call.outputs[0]
    passes: list[Pass] = []
    written: list[Shape] = []
    for level in map(shape.level, range(shape.levels or 1)):
        if written and (level.width < source.width // 2 or level.height < source.height // 2):
            passes.append(_scaler_pass(source, written))
            source, written = written[-1], []
        written.append(level)
    return [*passes, _scaler_pass(source, written)]


def mosaic(call: Call) -> list[Pass]:
    """There is one pass for each window. The first also carries the driver's cost for the canvas."""
    canvas = call.outputs[0]
    first, *others = (_scaler_pass(job.source, [job.target]) for job in mosaic_jobs(call, canvas))
    return [replace(first, units={**first.units, "canvas_byte": canvas.size_bytes}), *others]


def _scaler_pass(source: Shape, targets: list[Shape]) -> Pass:
    """The scaler's time depends on its input. A chroma sample costs the same as a luma sample."""
    if source.format == "NV12" and targets[0].format in GREY:
        source = source.with_format("U8")
    units = {"pixel": source.samples, "line": source.samples / source.width}
    return Pass(units, source.size_bytes, sum(target.size_bytes for target in targets))
