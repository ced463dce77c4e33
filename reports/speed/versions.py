"""The release and the present code, side by side, each in processes of its own."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

RELEASE = "9b654af"
ROOT = Path(__file__).parents[2]

Row = tuple[str, ...]


class Timing(NamedTuple):
    cpu_s: float
    frames: int  # that were really simulated


class Version:
    """One tree of socsim's source."""

    def __init__(self, folder: Path) -> None:
        self.workloads = sorted(path.stem for path in (folder / "workloads").glob("*.yaml"))
        self._options: dict[str, Any] = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder)}}
        self.probe = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("probe.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            **self._options,
        )

    def timed(self, **request: Any) -> Timing:
        """See probe.py for the requests."""
        assert self.probe.stdin and self.probe.stdout
        print(json.dumps(request), file=self.probe.stdin, flush=True)
        return Timing(**json.loads(self.probe.stdout.readline()))

    def command_s(self, *arguments: str) -> float:
        """The CPU time of one command, with Python's start-up."""
        before_s = _children_s()
        subprocess.run(
            [sys.executable, "-m", "socsim", *arguments], check=True, capture_output=True, **self._options
        )
        return _children_s() - before_s


class Versions(NamedTuple):
    release: Version
    present: Version


@contextmanager
def both_versions() -> Iterator[Versions]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        for root in (Path(folder), ROOT):  # as an installation does
            subprocess.run([sys.executable, "-m", "compileall", "-q", root / "socsim"], check=True)
        versions = Versions(Version(Path(folder)), Version(ROOT))
        with versions.release.probe, versions.present.probe:
            yield versions


def _children_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
