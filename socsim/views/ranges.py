"""A run's ranges in words, for the terminal and the report."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

_GOALS = {"keeps_up": "keep up with its source", "meets_deadline": "meet its deadline"}
_HOLDS = {
    "always": "It can {} in all of that range.",
    "in part": "It can {} in only part of that range.",
    "never": "It cannot {} in any part of that range.",
}


def range_sentences(explained: dict[str, Any]) -> list[str]:
    """Return a sentence for each graph, and then one that says what to measure first."""
    sentences, ranges = [], explained["ranges"]
    for name, graph in ranges.items():
        whose = f" for '{name}'" if len(ranges) > 1 else ""
        spans = f"{_span(graph['fps'])} fps, latency {_span(graph['latency_ms'])} ms"
        if all(low == high for low, high in (graph["fps"], graph["latency_ms"], *graph["nodes"].values())):
            sentences.append(f"The result{whose} has no range: no figure with a stated doubt changes it.")
            continue
        goals = (_HOLDS[graph[key]].format(words) for key, words in _GOALS.items() if key in graph)
        sentences.append(
            " ".join([f"Range{whose}, from the doubt in fitted and assumed figures: {spans}.", *goals])
        )
    if explained["doubts"]:
        sentences.append(f"Measure first: {', '.join(map(_doubt, explained['doubts']))}.")
    return sentences


def _span(ends: Sequence[float]) -> str:
    return " to ".join(dict.fromkeys(f"{each:.1f}" if each >= 1 else f"{each:.2g}" for each in ends))


def _doubt(doubt: dict[str, Any]) -> str:
    low, high = (f"{each - 1:+.0%}" for each in doubt["times"])
    return f"'{doubt['name']}' ({doubt['origin']}, {low} to {high})"
