"""socsim new"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from socsim.data.files import bundled_folder, write_text
from socsim.errors import InputError


def command(
    file: Annotated[Path, typer.Argument(help="The workload file to write.")] = Path("workload.yaml"),
    like: Annotated[
        str | None, typer.Option("--from", metavar="WORKLOAD", help="Start from a bundled workload instead.")
    ] = None,
) -> None:
    """Write a commented starter workload."""
    from socsim.data import limits
    from socsim.data.documents import find_file
    from socsim.data.files import read_text

    if file.name in ("", ".."):
        raise InputError("this is a folder", "Name the workload file, as in: socsim new mine.yaml", str(file))
    file = file if file.suffix else Path(f"{file}.yaml")
    if file.exists():
        raise InputError("the file exists already", "Name another, or remove it first", str(file))
    source = (
        find_file(like, "workloads", "workload", Path()) if like else Path(__file__).with_name("starter.yaml")
    )
    schema = (bundled_folder("schemas") / "workload.json").as_uri()
    write_text(file, f"# yaml-language-server: $schema={schema}\n{read_text(source, limits.MAX_FILE_BYTES)}")
    print(f"Wrote {file}. Next: socsim run {file}")
