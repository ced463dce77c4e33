"""Network times that others measured. Each row of the CSV files credits its source."""

from __future__ import annotations

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast

from socsim.data.units import NS_PER_MS
from socsim.hardware.network_unit import Precision


class Row(NamedTuple):
    soc: str
    engine: str
    clock_hz: float  # the clock, units and DDR rate give the power mode of the measurement
    units: int
    ddr_mt_s: float
    network: str  # its name in the library
    size: tuple[int, int]
    precision: Precision
    batch: int
    time_ns: float  # of the whole batch
    with_host: bool  # the time includes the host's part of the call
    grade: str  # A: on a board, by a known method. B: the method is not stated
    sdk: str
    same_layers: bool  # false for another export of the network, or a part of it
    source: str


@cache
def published_rows(network: str | None = None) -> tuple[Row, ...]:
    """Return all rows, or the rows of one network."""
    rows: list[Row] = []
    for path in sorted(Path(__file__).parent.glob("*.csv")):
        header, *lines = path.read_text(encoding="utf-8").splitlines()
        # Parsing every line would take as long as a short run does.
        rows += map(_row, csv.DictReader([header, *(each for each in lines if (network or "") in each)]))
    return tuple(row for row in rows if network in (None, row.network))


def _row(text: dict[str, str]) -> Row:
    width, height = map(int, text["input"].split("x"))
    return Row(
        soc=text["soc"],
        engine=text["engine"],
        clock_hz=float(text["clock_mhz"]) * 1e6,
        units=int(text["units"]),
        ddr_mt_s=float(text["ddr_mt_s"]),
        network=text["network"],
        size=(width, height),
        precision=cast(Precision, text["precision"]),
        batch=int(text["batch"]),
        time_ns=float(text["ms"]) * NS_PER_MS,
        with_host=text["timed"] == "call",
        grade=text["grade"],
        sdk=text["sdk"],
        same_layers=text["same_layers"] == "yes",
        source=text["source"],
    )
