"""The Pareto front: the points that no other point beats in fps, latency and memory at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from socsim.data.shapes import Array

FIGURES = ("fps", "latency_ms", "memory_bytes")
_DIGITS = 3  # a thousandth of a frame a second, or a microsecond, is no reason to prefer a point


def on_front(rows: Sequence[Mapping[Any, Any]]) -> Array:
    """Flag each row that is on the front. A row without figures is not. Equal rows get the same flag."""
    fps, latency_ms, memory_bytes = (np.array([row.get(name) for row in rows], float) for name in FIGURES)
    costs = np.column_stack([-fps, latency_ms, memory_bytes]).round(_DIGITS)
    flags = np.zeros(len(costs), bool)
    left = np.flatnonzero(~np.isnan(costs).any(axis=1))
    left = left[np.lexsort(costs[left].T)]
    while len(left):  # no remaining point dominates the first in lexicographic order
        best, others = costs[left[0]], costs[left]
        flags[left[(others == best).all(axis=1)]] = True
        left = left[(others < best).any(axis=1)]
    return flags
