"""The networks of TI's demos, so that the layer model can predict their DDR traffic. No figure here is fitted."""

from __future__ import annotations

from functools import cache

from reports.calibration.runs import Run, Settings
from reports.network_library.sketch import Map, concat, detected
from socsim.data.units import parse_size
from socsim.hardware.loading import load_chip
from socsim.networks.layers import Network
from socsim.networks.opening import open_model
from socsim.plan.networks import NetworkPrice, price_network

# The demos' weights are not published. The numbers of classes are guesses from what they draw.
_DETECTED_CLASSES, _SEGMENTED_CLASSES = 4, 8


def peleenet_ssd(x: Map) -> list[Map]:
    """Wang, Li and Ling, "Pelee", 2018."""
    x = x.conv(32, 3, 2)
    x = concat(x.pool(2, 2), x.conv(16).conv(32, 3, 2)).conv(32)
    maps = []
    for blocks, narrow in ((3, 16), (4, 32), (8, 64), (6, 64)):
        for _ in range(blocks):
            x = concat(x, x.conv(narrow).conv(16, 3), x.conv(narrow).conv(16, 3).conv(16, 3))
        maps.append(x.conv(x.channels))
        x = maps[-1].pool(2, 2) if len(maps) < 4 else x
    maps = [*maps[2:], maps[3].conv(256).conv(256, 3, 2)]
    for _ in range(2):
        maps.append(maps[-1].conv(128).conv(256, 3))
    heads = [
        (each.conv(256, plain=True) + each.conv(128).conv(128, 3).conv(256, plain=True)).activated()
        for each in maps
    ]
    return _boxes([heads[0], *heads])


def jsegnet_v2(x: Map) -> list[Map]:
    """JSegNet21, of TI's caffe-jacinto-models."""
    maps = _jacintonet(x)
    fine = maps[2].conv(64, 3, groups=2)
    x = maps[4].conv(64, 3, groups=2).resized(fine) + fine
    x = x.conv(64, 3).conv(64, 3).conv(64, 3).conv(64, 3).conv(_SEGMENTED_CLASSES, 3)
    for size in (maps[1], maps[0], Map.picture(2 * maps[0].width, 2 * maps[0].height)):
        x = x.resized(size)
    return [x.then("ArgMax", 1)]


def jdetnet(x: Map) -> list[Map]:
    """JDetNet21, from the same place. It stands in for the parking demo's detector, whose layers are not published."""
    maps = _jacintonet(x)[4:]
    for _ in range(3):
        maps.append(maps[-1].pool(3, 2))
    return _boxes([each.conv(512) for each in maps])


def _jacintonet(x: Map) -> list[Map]:
    maps = [x.conv(32, 5, 2).conv(32, 3, groups=4)]
    for channels, stride in ((64, 2), (128, 2), (256, 2), (512, 1)):
        maps.append(maps[-1].pool(stride, stride).conv(channels, 3).conv(channels, 3, groups=4))
    return maps


def _boxes(maps: list[Map]) -> list[Map]:
    return detected([each.conv(6 * values, plain=True) for each in maps for values in (4, _DETECTED_CLASSES)])


_SKETCHES = {"peleenet_ssd": peleenet_ssd, "jsegnet_v2": jsegnet_v2, "tiad_ssd": jdetnet}


@cache
def priced(soc: str, network: str, size: str) -> NetworkPrice:
    """`network` is as the measurements name it, such as `jsegnet_v2 16-bit`."""
    name, _, bits = network.partition(" ")
    return price_network(load_chip(soc), "c7x_1", _network(name, size), "int16" if bits else "int8")


def _network(name: str, size: str) -> Network:
    if name not in _SKETCHES:
        return open_model(name).network_at(parse_size(size))
    picture = Map.picture(*parse_size(size))
    return picture.graph.network(name, (each.key for each in _SKETCHES[name](picture)))


def networks_of(run: Run) -> dict[str, NetworkPrice]:
    """Return each network's predicted cost, by its node."""
    nodes = run.entry.get("software_nodes", {}).items()
    return {
        name: priced(run.soc, each["network"], each["input"]) for name, each in nodes if "network" in each
    }


def predicted_traffic(run: Run) -> Settings:
    """Return settings with each network's predicted DDR traffic. Its time stays the measured one."""
    found = {}
    for name, network in networks_of(run).items():
        layers = network.layers * run.workload["nodes"][name].get("replicate", 1)
        found[f"nodes.{name}.ddr"] = {
            "read": sum(each.read_bytes for each in layers),
            "write": sum(each.write_bytes for each in layers),
        }
    return found
