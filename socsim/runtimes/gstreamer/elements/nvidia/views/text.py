"""A DeepStream run's own figures, for a person to read."""

from __future__ import annotations

from typing import Any

from socsim.views.terminal import print_table

_CAUSES = {
    "not_inferred": "never inferred",
    "below_threshold": "below the threshold",
    "too_late": "left before its label came",
}


def print_figures(figures: dict[str, Any]) -> None:
    print()
    print_table(
        ["stream", ">fps", ">latency ms", ">worst", ">dropped"],
        (
            [each["name"], f"{each['fps']:.2f}", *_mean_and_worst(each["latency_ms"]), each["dropped_frames"]]
            for each in figures["streams"]
        ),
    )
    if not figures["networks"]:
        return
    print()
    print_table(
        [
            "network",
            "mode",
            "engine",
            ">load",
            ">images/s",
            ">batch",
            ">batch fill",
            ">added latency ms",
            ">worst",
        ],
        (
            [
                name,
                each["mode"],
                each["engine"],
                _percent(each["load"]),
                f"{each['inferences_per_s']:.1f}",
                each["batch_size"],
                _percent(each["batch_fill"]),
                *_mean_and_worst(each["added_latency_ms"]),
            ]
            for name, each in figures["networks"].items()
        ),
    )
    if figures["labels"]:
        print()
        print_table(
            [
                "labels",
                ">cache hits",
                ">first label ms",
                ">worst",
                ">label age ms",
                ">worst",
                "never labelled",
            ],
            (
                [
                    name,
                    _percent(each["cache_hit_rate"]),
                    *_mean_and_worst(each["first_label_ms"]),
                    *_mean_and_worst(each["label_age_ms"]),
                    _never_labelled(each),
                ]
                for name, each in figures["labels"].items()
            ),
        )
    print()
    _print_origins(figures["networks"])


def _print_origins(networks: dict[str, Any]) -> None:
    names: dict[str, list[str]] = {}
    for name, each in networks.items():
        full = f", {each['full_batch_ms']:.2f} ms for {each['batch_size']}" if each["batch_size"] > 1 else ""
        text = f"{each['one_image_ms']:.2f} ms for 1{full}. {each['origin'].capitalize()}: {each['basis']}."
        names.setdefault(text, []).append(name)
    for text, alike in names.items():
        print(f"{', '.join(alike)}: {text}")


def _never_labelled(labels: dict[str, Any]) -> str:
    causes = [
        f"{count} {_CAUSES[cause]}" for cause, count in labels["never_labelled_because"].items() if count
    ]
    count = f"{labels['never_labelled']} of {labels['objects']}"
    return f"{count} ({', '.join(causes)})" if causes else count


def _mean_and_worst(spread_ms: dict[str, float] | None) -> list[str]:
    return [f"{spread_ms[key]:.1f}" if spread_ms else "-" for key in ("mean", "max")]


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
