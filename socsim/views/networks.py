"""What `check` and the report say about each predicted network."""

from __future__ import annotations

from typing import Any

from socsim.data.units import NS_PER_MS, format_bytes
from socsim.plan.model import Plan
from socsim.plan.networks import NetworkPrice
from socsim.views.terminal import print_table


def network_figures(plan: Plan) -> list[dict[str, Any]]:
    return [
        {"graph": task.graph, "node": task.name} | _figures(task.network)
        for task in plan.tasks
        if task.network
    ]


def describe(network: dict[str, Any]) -> list[str]:
    """Return two sentences about one of `network_figures`."""
    sizes = (format_bytes(network[f"{each}_bytes"]) for each in ("ddr", "weight", "workspace"))
    case = ", ".join(
        filter(None, (network["input"], network["precision"].upper(), f"batch {network['batch']}"))
    )
    times = "{:.2f} ms ({:.2f} to {:.2f})".format(network["time_ms"], *network["range_ms"])
    return [
        f"'{network['node']}' runs {network['network']} ({case}) on {network['engine']} in {times}: "
        f"{network['basis']}.",
        "It has {:.3g} GMACs in {} layers, moves {} of DDR, and keeps {} of weights and {} of workspace.".format(
            network["gmacs"], network["layers"], *sizes
        ),
    ]


def print_networks(networks: list[dict[str, Any]]) -> None:
    """Nodes that run the same network in the same way share one table."""
    shown = []
    for network in networks:
        if (layers := network["costliest"]) in shown:
            print(f"\n{describe(network)[0]}")
            continue
        shown.append(layers)
        print("", *describe(network), sep="\n")
        print_table(
            ["slowest layers", "operator", "channels x positions", "engine", "ms", "share"],
            ([*list(each.values())[:-1], f"{each['share']:.0%}"] for each in layers),
        )


def _figures(price: NetworkPrice) -> dict[str, Any]:
    time_ms = price.duration_ns / NS_PER_MS
    return {
        "network": price.network,
        "input": "{}x{}".format(*price.size) if price.size else None,
        "engine": price.engine,
        "precision": price.precision,
        "batch": price.batch,
        "time_ms": round(time_ms, 3),
        "range_ms": [round(time_ms * each, 3) for each in price.error],
        "origin": price.origin,
        "basis": price.basis,
        "gmacs": round(price.macs / 1e9, 4),
        "layers": len(price.layers),
        "ddr_bytes": sum(each.read_bytes + each.write_bytes for each in price.steps),
        "weight_bytes": price.weight_bytes,
        "workspace_bytes": price.workspace_bytes,
        "fallbacks": price.fallbacks,
        "fallback_note": price.fallback_note(),
        "costliest": [
            {
                "name": layer.name,
                "operator": layer.operator,
                "shape": layer.shape,
                "engine": layer.engine,
                "time_ms": round(layer.duration_ns / NS_PER_MS, 3),
                "share": round(layer.duration_ns / price.duration_ns, 3),
            }
            for layer in price.costliest()
        ],
    }
