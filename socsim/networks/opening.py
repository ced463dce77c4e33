"""Open a model by its name or path."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path

from socsim.data.inputs import note_input
from socsim.data.validation import brief
from socsim.errors import InputError, suggest
from socsim.networks import library
from socsim.networks.model import Model
from socsim.networks.onnx_model import OnnxModel
from socsim.networks.tflite_model import TfliteModel

SUFFIXES = (".onnx", ".tflite")


def open_model(given: str | Path) -> Model:
    """Open a file, a folder of TI's zoo, or a network of the library. A file is cached until it changes.

    If the path does not exist, its last part is looked up in the library.
    """
    path = Path(given)
    if path.suffix.lower() in SUFFIXES or os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
        return _open_file(path)
    if entry := library.find(path.name):
        return library.LibraryModel(entry)
    if os.path.isdir(path) and (files := [file for each in SUFFIXES for file in path.glob(f"model/*{each}")]):  # noqa: PTH112
        return _open_file(min(files))
    close = suggest(path.name.lower(), library.entries(), max_names=0)
    fix = "Give an ONNX or TFLite file, or a name from 'socsim list networks'"
    if close.startswith("Did"):
        fix = f"{close} {fix}"
    raise InputError(f"{brief(path.name)} is neither a file nor a network of the library", fix)


def open_onnx(path: Path) -> OnnxModel:
    return _onnx(path, note_input(path))


def _open_file(path: Path) -> Model:
    return _tflite(path, note_input(path)) if path.suffix.lower() == ".tflite" else open_onnx(path)


@lru_cache(maxsize=8)
def _onnx(path: Path, version: object) -> OnnxModel:
    return OnnxModel(path)


@lru_cache(maxsize=8)
def _tflite(path: Path, version: object) -> TfliteModel:
    return TfliteModel(path)
