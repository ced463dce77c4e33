"""The bundled networks: shapes only. reports/network_library writes the two files that hold them."""

from __future__ import annotations

import csv
import json
import math
import re
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from socsim.networks.layers import Layer, Network, Tensor, picture_size
from socsim.networks.model import Model, resized

INDEX = Path(__file__).with_name("library.csv")
LAYERS = Path(__file__).with_name("library.zip")
# TI's zoo numbers each network, and names its folder like ONR-OD-8200-yolox-nano-lite-mmdet-coco-416x416.
_ZOO_ID = re.compile(r"(?:(?:onr|tfl|tvm)-)?([a-z0-9]+-\d{4})(?![a-z0-9])")


class Entry(NamedTuple):
    """A row of the index. All of it is text."""

    name: str
    input: str
    gmacs: str
    published_gmacs: str
    published_in: str
    fingerprint: str
    aliases: str  # with spaces between them
    stand_in: str


@cache
def entries() -> dict[str, Entry]:
    with INDEX.open(encoding="utf-8", newline="") as file:
        return {row["name"]: Entry(**row) for row in csv.DictReader(file)}


def find(name: str) -> Entry | None:
    """Look up a name. Case and punctuation are ignored. Of a name in TI's zoo, only the number is used."""
    return _by_spelling().get(_spelling(name))


def names_of(network: Network) -> set[str]:
    """Return the library's names for these layers. A stand-in matches only its own name."""
    if network.stand_in:
        return {network.name}
    return {
        each.name
        for each in entries().values()
        if each.fingerprint == network.fingerprint and not each.stand_in
    }


class LibraryModel(Model):
    """A bundled network. It takes pictures of any size, as NCHW or NHWC."""

    def __init__(self, entry: Entry) -> None:
        self.name = entry.name
        self._network, self.inputs, self.outputs = _load(entry)

    def takes(self, index: int, dims: Sequence[int]) -> bool:
        size = picture_size(dims)
        return size is not None and math.prod(dims[1:]) // math.prod(size) == self._network.layers[0].channels

    def network(self, input_dims: Sequence[tuple[int, ...]]) -> Network:
        size = picture_size(input_dims[0])
        return resized(self._network, size) if size else self._network

    def sized_outputs(self, input_dims: Sequence[tuple[int, ...]]) -> list[Tensor]:
        own, network = self._network, self.network(input_dims)
        assert own.size and network.size
        grows = any(own.layers[each].positions != network.layers[each].positions for each in own.results)
        across, down = (new / old if grows else 1 for new, old in zip(network.size, own.size, strict=True))
        return [_grown(each, input_dims[0][0], across, down) for each in self.outputs]


@cache
def _load(entry: Entry) -> tuple[Network, list[Tensor], list[Tensor]]:
    with zipfile.ZipFile(LAYERS) as archive:
        stored = json.loads(archive.read(f"{entry.name}.json"))
    layers = tuple(
        Layer._make((*row[:3], tuple(row[3]), *row[4:-1], tuple(row[-1]))) for row in stored["layers"]
    )
    inputs, outputs = (
        [Tensor(name, np.dtype(dtype), tuple(dims)) for name, dtype, dims in stored[side]]
        for side in ("inputs", "outputs")
    )
    size = picture_size(inputs[0].dims or ())
    return Network(entry.name, layers, tuple(stored["results"]), size, entry.stand_in), inputs, outputs


def _grown(output: Tensor, images: int, across: float, down: float) -> Tensor:
    """Scale an output: a feature map in height and width, and a table of boxes along its longest side."""
    dims = [images, *(size or 1 for size in (output.dims or ())[1:])]
    if len(dims) == 4:
        dims[2:] = math.ceil(dims[2] * down), math.ceil(dims[3] * across)
    elif len(dims) == 3:
        longest = 1 if dims[1] > dims[2] else 2
        dims[longest] = math.ceil(dims[longest] * across * down)
    return output._replace(dims=tuple(dims))


@cache
def _by_spelling() -> dict[str, Entry]:
    return {
        _spelling(name): each for each in entries().values() for name in (each.name, *each.aliases.split())
    }


def _spelling(name: str) -> str:
    zoo_id = _ZOO_ID.match(name.strip().lower())
    return re.sub("[^a-z0-9]", "", zoo_id[1] if zoo_id else name.lower())
