"""Merge a detector's box decoding and non-maximum suppression into one layer, as TIDL and TensorRT do.

A model file has dozens of small operators for them, which differ between exporters.
"""

from __future__ import annotations

from socsim.networks.layers import Layer

_KEPT_VALUES = 200 * 6  # the best boxes, each with its score and class


def with_one_detection(
    layers: tuple[Layer, ...], results: tuple[int, ...]
) -> tuple[tuple[Layer, ...], tuple[int, ...]]:
    merged = _post_processing(layers)
    if not merged:
        return layers, results
    kept = [index for index in range(len(layers)) if index not in merged]
    places = {index: place for place, index in enumerate(kept)}
    heads = sorted({source for index in merged for source in layers[index].inputs} - merged)
    found = [
        layers[index]._replace(inputs=tuple(places[each] for each in layers[index].inputs)) for index in kept
    ]
    for head in heads:
        if layers[head].kind == "matrix":  # its sigmoid is part of the decoding
            found[places[head]] = found[places[head]]._replace(activation="", fused=())
    name = next(layers[index].name for index in sorted(merged) if layers[index].kind == "detect")
    detection = Layer(
        name, "detect", "NonMaxSuppression", tuple(places[each] for each in heads), 1, _KEPT_VALUES
    )
    return (*found, detection), (*(places[each] for each in results if each not in merged), len(found))


def _post_processing(layers: tuple[Layer, ...]) -> set[int]:
    """Return the layers to merge: those after a suppression, and those between the heads and a suppression."""
    merged: set[int] = set()
    readers: dict[int, set[int]] = {index: set() for index in range(len(layers))}
    for index, layer in enumerate(layers):
        if layer.kind == "detect" or merged.intersection(layer.inputs):
            merged.add(index)
        for source in layer.inputs:
            readers[source].add(index)
    for index, layer in reversed(list(enumerate(layers))):
        joins_heads = layer.kind == "concat" and all(layers[each].kind == "matrix" for each in layer.inputs)
        if (
            readers[index]
            and readers[index] <= merged
            and layer.kind not in ("input", "matrix")
            and not joins_heads
        ):
            merged.add(index)
    return merged
