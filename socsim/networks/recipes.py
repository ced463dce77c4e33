"""The pre-processing that a network needs, and the meaning of its result.

A folder of TI's model zoo gives both in its param.yaml. For any other model they are inferred from the shapes.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from socsim.data.documents import Document
from socsim.data.formats import ELEMENTS
from socsim.data.shapes import Rect, Shape, channels_last
from socsim.networks.layers import picture_size
from socsim.networks.library import LibraryModel
from socsim.networks.model import Model
from socsim.networks.opening import open_model

Task = Literal["classification", "detection", "segmentation"]
Levels = tuple[float, float, float]
Side = Annotated[int, Field(ge=1)]

_CLASSIFIED_SHARE = 224 / 256  # of each side: ImageNet's centre crop


class _Preprocess(BaseModel):
    resize: Side | tuple[Side, Side] | None = None
    crop: Side | tuple[Side, Side] | None = None


class _Session(BaseModel):
    input_mean: Levels | None = None
    input_scale: Levels | None = None


class _Params(BaseModel):
    """The part of a param.yaml that matters here."""

    task_type: str = ""
    preprocess: _Preprocess = Field(default_factory=_Preprocess)
    session: _Session = Field(default_factory=_Session)


class Recipe(NamedTuple):
    path: Path
    model: Model
    task: Task
    size: tuple[int, int] | None  # of its input, unless that is open
    kept_share: float  # of each side of the picture
    mean: Levels | None
    scale: Levels | None

    def tensor(self, size: tuple[int, int]) -> Shape:
        """Return the input's shape. A library network takes bytes, because TI folds the scaling into the model."""
        own, (width, height) = self.model.inputs[0], size
        is_nhwc = own.dims is not None and len(own.dims) > 2 and channels_last(own.dims)
        element = next((name for name, dtype in ELEMENTS.items() if own.dtype == dtype), "F32")
        dims = (1, height, width, 3) if is_nhwc else (1, 3, height, width)
        return Shape.tensor(dims, "U8" if isinstance(self.model, LibraryModel) else element)

    def region(self, width: int, height: int) -> Rect:
        """Return the centre crop of a picture that the network sees."""
        left, top = (int(side * (1 - self.kept_share) / 2) for side in (width, height))
        return Rect(left, top, width - left, height - top)


def recipe_of(path: Path) -> Recipe:
    model, params, file = open_model(path), _Params(), path / "param.yaml"
    if os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        params = Document.read(file).validate(_Params)
    task = _task(model, params.task_type)
    kept_share = _CLASSIFIED_SHARE if task == "classification" else 1.0
    resize, crop = params.preprocess.resize, params.preprocess.crop
    if isinstance(resize, int) and isinstance(crop, int):
        kept_share = min(crop / resize, 1)
    size = picture_size(model.inputs[0].dims or ())
    return Recipe(path, model, task, size, kept_share, params.session.input_mean, params.session.input_scale)


def _task(model: Model, stated: str) -> Task:
    """Infer the task if it is not stated. One row of scores is a classification, and one map a segmentation."""
    dims = model.outputs[0].dims or ()
    by_shape = not stated and len(model.outputs) == 1
    if stated == "classification" or (by_shape and all(side == 1 for side in dims[2:])):
        return "classification"
    size = picture_size(model.inputs[0].dims or ())
    is_map = len(dims) == 4 or (size is not None and dims[-2:] == size[::-1])
    return "segmentation" if stated == "segmentation" or (by_shape and is_map) else "detection"
