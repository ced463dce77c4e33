"""Compare two trials: what a change gains or saves, and the sentence that says so."""

from __future__ import annotations

from typing import Any

from socsim.data.units import format_bytes
from socsim.explore.advice.changes import Change, in_words
from socsim.explore.trials import Trial

# Shares of a figure. A smaller difference is not reported.
_MIN_RATE_GAIN, _MIN_LATENCY_GAIN, _TOLERANCE = 0.01, 0.03, 0.001

Changes = dict[str, Change]  # by setting


def settings_of(changes: Changes) -> dict[str, Any]:
    return {setting: change.after for setting, change in changes.items()}


def gain(before: Trial, after: Trial) -> tuple[float, float]:
    """Return the gains in rate and in latency. They are 0 if they are too small, or if any graph gets slower."""
    if not (improvements := _improvements(before, after).values()) or min(improvements)[0] < -_TOLERANCE:
        return 0, 0
    faster, sooner = map(max, zip(*improvements, strict=True))
    return round(faster, 3) if faster > _MIN_RATE_GAIN else 0, round(
        sooner, 3
    ) if sooner > _MIN_LATENCY_GAIN else 0


def costs_nothing(before: Trial, after: Trial) -> bool:
    if not after.ran or (before.settled and not after.settled):
        return False
    no_worse = all(min(improvement) > -_TOLERANCE for improvement in _improvements(before, after).values())
    return no_worse and _lost_share(after) <= _lost_share(before) * (1 + _TOLERANCE)


def described(changes: Changes, before: Trial, after: Trial) -> dict[str, Any]:
    improvements = _improvements(before, after)
    graph = max(improvements, key=lambda name: (round(improvements[name][0], 3), improvements[name][1]))
    both = [before.graphs[graph], after.graphs[graph]]
    fps, latency_ms = [each["fps"] for each in both], [each["latency_ms"]["mean"] for each in both]
    effects = [
        "{:.1f} to {:.1f} fps".format(*fps) if improvements[graph][0] > _MIN_RATE_GAIN else "the same fps"
    ]
    if len(improvements) > 1 and any(gain(before, after)):
        effects[0] += f" for '{graph}'"
    if abs(improvements[graph][1]) > _MIN_LATENCY_GAIN:
        effects.append("latency {:.1f} to {:.1f} ms".format(*latency_ms))
    if more_bytes := after.row["memory_bytes"] - before.row["memory_bytes"]:
        effects.append(f"{format_bytes(abs(more_bytes))} {'more' if more_bytes > 0 else 'less'}")
    assumed = {
        (name, node["target"]) for name, node in both[1]["nodes"].items() if node["origin"] == "assumed"
    }
    if assumed - {(name, node["target"]) for name, node in both[0]["nodes"].items()}:
        effects[-1] += " (its time there is assumed)"
    return {
        "settings": settings_of(changes),
        "graph": graph,
        "fps": fps,
        "latency_ms": latency_ms,
        "more_bytes": more_bytes,
        "sentence": f"{in_words(changes.values())}: {', '.join(effects)}",
    }


def _improvements(before: Trial, after: Trial) -> dict[str, tuple[float, float]]:
    """For each graph, return the shares by which its rate has risen and its latency has fallen."""
    return {
        name: (
            new["fps"] / old["fps"] - 1,
            1 - new["latency_ms"]["mean"] / max(old["latency_ms"]["mean"], 1e-6),
        )
        for name, old in before.graphs.items()
        if (new := after.graphs.get(name))
    }


def _lost_share(trial: Trial) -> float:
    return trial.row["dropped_frames"] / sum(graph["delivered_frames"] for graph in trial.graphs.values())
