"""socsim streams"""

from __future__ import annotations

from socsim.cli import options
from socsim.views.terminal import print_json, print_notes, print_table


def command(
    workload: options.WorkloadName,
    soc: options.SocName = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Say how many streams of a DeepStream pipeline each Jetson can run, with a range."""
    from socsim.errors import InputError, VerifyError
    from socsim.explore.streams import socs_for, stream_capacity

    opened = options.open_workload(workload, soc, None, settings, plugins)
    if soc is None and "power_mode" in opened.spec.soc_settings:
        raise InputError(
            "a power mode belongs to one module", "Name the module with --soc", opened.document.name
        )
    rows, notes = [], []
    for own in [opened] if soc else [opened.with_settings({"soc": name}) for name in socs_for(opened)]:
        try:
            rows.append(stream_capacity(own, seed))
        except VerifyError as error:
            if soc:
                raise
            notes.append(f"{own.spec.soc} cannot run it: {error.cause}.")
    rows.sort(key=lambda row: (row.streams, row.most))
    if as_json:
        print_json({"workload": opened.name, "socs": [row._asdict() for row in rows], "notes": notes})
        return
    print(f"{opened.name}: the most streams that all keep their rate\n")
    print_table(
        ["SoC", "power mode", ">streams", ">range", "limited by"],
        ([row.soc, row.power_mode, row.streams, f"{row.least} to {row.most}", row.limit] for row in rows),
    )
    print(
        "\nThe range goes from all uncertain figures being slow to all being fast. A trtexec log narrows it."
    )
    print_notes(notes)
