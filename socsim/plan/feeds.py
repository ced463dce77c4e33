"""The contents of an input in each frame, when pixels are on."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from socsim.data.dumps import Dumps, is_dump
from socsim.data.formats import RAW
from socsim.data.shapes import Array, Shape, Value
from socsim.errors import VerifyError, located
from socsim.workload.objects import ObjectSpec, Source


@dataclass(frozen=True)
class Feed:
    """The source of an input's contents: a constant, the user's files in turn, or the moving photograph."""

    spec: ObjectSpec
    shape: Shape
    items: int
    folder: Path
    place: str

    def check(self) -> list[str]:
        """Refuse at verify what would otherwise fail at the first frame. Return notes on files that are left out."""
        source = self.spec.source
        with located(self.place, VerifyError):
            if self.spec.value is not None:
                self.spec.constant(self.shape)
            holds_bayer = self.shape.kind == "image" and self.shape.format in ("U8", "U16", "P12", *RAW)
            if source and source.bayer and not holds_bayer:
                fix = "Declare a U8, U16, RAW10 or RAW12 image"
                raise VerifyError(f"{self.shape} cannot hold Bayer samples", fix)
            if source and (source.bits or 0) > self.shape.sample_bits:
                raise VerifyError(
                    f"{self.shape.format} cannot hold {source.bits} bits", "Declare a U16 image"
                )
            if source and not self.dumps and source.stride_bytes:
                raise VerifyError(
                    "only raw files have a stride", "Remove it, or give files such as frame.yuv"
                )
            if source and not self.files and self.shape.kind not in ("image", "pyramid"):
                raise VerifyError(
                    f"{self.shape} cannot hold a photograph", "Declare an image, or give NPY files"
                )
            return self._files_and_notes[1]

    @property
    def files(self) -> list[Path]:
        return self._files_and_notes[0]

    @cached_property
    def _files_and_notes(self) -> tuple[list[Path], list[str]]:
        if not (self.spec.source and self.spec.source.files):
            return [], []
        from socsim.data.footage import find_pictures, of_one_kind

        return of_one_kind(find_pictures(self.spec.source.files, self.folder))

    @cached_property
    def dumps(self) -> Dumps | None:
        """The frames of the files, if all are raw files. These hold the object's own bytes."""
        if not (self.spec.source and self.files and all(map(is_dump, self.files))):
            return None
        return Dumps(self.files, self.shape, self.spec.source.stride_bytes)

    def value(self, frame: int, item: int = 0) -> Value:
        """Return one item's contents in a frame. Files go round-robin to the items, and repeat when they run out."""
        if self.spec.value is not None:
            return self.spec.constant(self.shape)
        if frame < 0 or not (self.files or self.shape.kind in ("image", "pyramid")):
            return self.shape.zeros()
        if self.dumps:
            return self.dumps[(frame * self.items + item) % len(self.dumps)]
        from socsim.data.footage import moving_objects, moving_photograph
        from socsim.data.pictures import read_picture

        source = self.spec.source or Source()
        if self.files:
            path = self.files[(frame * self.items + item) % len(self.files)]
            with located(path):
                return self._converted(read_picture(path), source)
        if source.objects:
            picture = moving_objects(self.shape.width, self.shape.height, frame, source.objects, item)
            return self._converted(picture, source)
        offset_px = source.offset_px + item * self.shape.width / 9  # each camera has its own view
        picture = moving_photograph(
            self.shape.width,
            self.shape.height,
            frame,
            source.shift_px,
            source.turn_deg,
            offset_px,
            source.slant_px,
        )
        return self._converted(picture, source)

    def _converted(self, picture: Array, source: Source) -> Value:
        from socsim.data.pictures import from_picture, to_bayer

        shape = self.shape
        if shape.kind == "pyramid":
            return [
                np.asarray(from_picture(picture, shape.level(index))) for index in range(shape.levels or 1)
            ]
        if shape.kind != "image":
            # The first axis may have any length: a list of points, for one, is as long as its file.
            wanted = (shape.dims or ())[1:], shape.dtype
            if shape.kind == "tensor" and (picture.shape[1:], picture.dtype) != wanted:
                raise VerifyError(f"the file holds {picture.dtype} {picture.shape}", f"It must be {shape}")
            return picture
        pattern = source.bayer or ("rggb" if shape.format in RAW else None)
        if pattern and (picture.shape, picture.dtype) != (shape.dims, shape.dtype):
            rgb = np.asarray(from_picture(picture, shape.with_format("RGB")))
            return to_bayer(rgb, pattern, source.bits or min(shape.sample_bits, 12), shape)
        return from_picture(picture, shape)
