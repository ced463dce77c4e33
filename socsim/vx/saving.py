"""Put what the host wrote into a graph's inputs into the graph's workload."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from socsim.data.documents import Tree
from socsim.data.dumps import write_dump
from socsim.data.files import file_stem, whole_file
from socsim.vx.objects import Data

if TYPE_CHECKING:
    from socsim.vx.graph import Graph

_INLINE_ELEMENTS = 1024


def with_contents(graph: Graph, beside: Path | None) -> Tree:
    """Small tensors become values in the tree. Other objects become files beside the workload, if it has a path."""
    tree = graph._declared()
    written = {each._ref.name for node in graph._nodes.values() for each in node._outputs}
    for ref, each in graph._objects().items():
        if ref.age or ref.name in written or not (items := each._buffer.items):
            continue
        keys, first = tree["data"][ref.name], np.asarray(items[0]) if each.shape.kind == "tensor" else None
        if (
            first is not None
            and (first.shape, len(items)) == (each.shape.dims, 1)
            and first.size <= _INLINE_ELEMENTS
            and np.isfinite(first).all()
        ):
            keys["value"] = first.tolist()
        elif beside:
            keys["source"] = {"files": [_saved(each, item, beside) for item in range(len(items))]}
    return tree


def _saved(data: Data, item: int, beside: Path) -> str:
    value = data._items()[item]
    stem = f"{beside.stem}.{file_stem(data.name)}"
    if data._count > 1:
        stem += f".{item}"
    if isinstance(value, list):
        return write_dump(beside.with_name(f"{stem}.raw"), value, data.shape).name
    with whole_file(beside.with_name(f"{stem}.npy")) as draft:
        np.save(draft, value)
    return f"{stem}.npy"
