"""The user's classifier, with its labels and mean picture."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from socsim.data import limits
from socsim.data.files import path_from, read_text
from socsim.data.shapes import Array, Shape, channels_last
from socsim.data.validation import brief
from socsim.errors import InputError, VerifyError
from socsim.runtimes.gstreamer.elements.nvidia.model import Classifier
from socsim.runtimes.gstreamer.elements.nvidia.properties import Gie, Secondary


def read_labels(gie: Gie, folder: Path) -> list[list[str]]:
    """Return each output layer's labels. A classifier's file has `a;b;c` per layer; a detector's has one per line."""
    if gie.labels or not gie.labelfile_path:
        return [list(gie.labels)] if gie.labels else []
    lines = read_text(path_from(folder, gie.labelfile_path), limits.MAX_FILE_BYTES).split("\n")
    layers = [
        [name.strip() for name in line.strip().rstrip(";").split(";")] for line in lines if line.strip()
    ]
    return layers if any(layer[1:] for layer in layers) else [[name for (name,) in layers]]


def model_size(gie: Gie, folder: Path) -> tuple[int, int] | None:
    """Return the input size of an ONNX classifier, if it is fixed."""
    if not (isinstance(gie, Secondary) and _is_model(gie.classifier)):
        return None
    from socsim.networks.opening import open_onnx

    inputs = open_onnx(path_from(folder, gie.classifier)).inputs
    if len(inputs) != 1 or len(dims := inputs[0].dims or (None,) * 4) != 4:
        raise VerifyError(
            f"the model takes {', '.join(map(str, inputs))}", "Use one that takes a batch of pictures"
        )
    height, width = dims[1:3] if channels_last(dims) else dims[2:]
    return (width, height) if width and height else None


def open_classifier(gie: Secondary, size: tuple[int, int], folder: Path) -> Classifier | None:
    channels = 1 if gie.model_color_format == 2 else 3
    if len(gie.offsets) not in (0, channels):
        raise VerifyError(
            f"there are {len(gie.offsets)} offsets for {channels} channels", "Give one for each"
        )
    if gie.classifier is None:
        return None
    if not (labels := read_labels(gie, folder)):
        raise VerifyError("nvinfer attaches no result without label text", "Add labels, or labelfile-path")
    mean = _mean(path_from(folder, gie.mean_file), size, channels) if gie.mean_file else None
    if callable(gie.classifier):
        return Classifier(lambda batch: _layers(gie.classifier(batch)), labels, mean)
    if not isinstance(gie.classifier, str):
        fix = "Name an ONNX file or a plugin's kernel; from Python, give a function"
        raise VerifyError(f"{brief(gie.classifier)} is not a classifier", fix)
    dims = (1, channels, size[1], size[0])
    run = (
        _model(path_from(folder, gie.classifier), dims)
        if _is_model(gie.classifier)
        else _kernel(gie.classifier, dims)
    )
    return Classifier(run, labels, mean)


def _is_model(classifier: Any) -> bool:
    return isinstance(classifier, str) and classifier.lower().endswith(".onnx")


def _layers(answer: Any) -> list[Array]:
    """A Python classifier returns one array of probabilities, or a tuple of them."""
    try:
        return [
            np.asarray(layer, np.float32) for layer in (answer if isinstance(answer, tuple) else (answer,))
        ]
    except (TypeError, ValueError):
        raise InputError(f"the classifier gave {brief(answer)}", "Return an array of probabilities") from None


def _model(path: Path, dims: tuple[int, ...]) -> Callable[[Array], list[Array]]:
    from socsim.networks.opening import open_onnx

    network = open_onnx(path)
    (wanted,) = network.inputs
    axes = (0, 2, 3, 1) if len(takes := wanted.dims or ()) == 4 and channels_last(takes) else (0, 1, 2, 3)
    if not wanted.takes([(wanted.dims or (1,))[0] or 1, *(dims[axis] for axis in axes[1:])]):
        cause = f"{path.name} takes {wanted}, but the crops are {dims[3]}x{dims[2]} with {dims[1]} channels"
        raise VerifyError(cause, "Correct network.input or model-color-format")
    return lambda batch: network.run_batch(np.ascontiguousarray(batch.transpose(axes)))


def _kernel(name: str, dims: tuple[int, ...]) -> Callable[[Array], list[Array]]:
    from socsim.kernels.registry import find_kernel

    kernel = find_kernel(name)
    first = kernel.bind([Shape.tensor(dims, "F32")], {})

    def run(batch: Array) -> list[Array]:
        call = first if batch.shape == dims else kernel.bind([Shape.tensor(batch.shape, "F32")], {})
        return _layers(kernel.run(call, [batch], kernel.create(call) if kernel.create else None))

    return run


def _mean(path: Path, size: tuple[int, int], channels: int) -> Array:
    from socsim.data.pictures import read_picture

    mean = np.atleast_3d(read_picture(path)).astype(np.float32)
    if mean.shape != (size[1], size[0], channels):
        cause = f"{path.name} is {mean.shape[1]}x{mean.shape[0]} with {mean.shape[2]} channels"
        raise VerifyError(cause, f"The network takes {size[0]}x{size[1]} with {channels}")
    return mean
