import pytest

from socsim.simulation.importing import import_files


@pytest.fixture
def imported(tmp_path):
    """Import paths, and texts or bytes, which are saved first."""

    def run(*given, soc=None):
        paths = []
        for number, each in enumerate(given):
            if isinstance(each, str | bytes):
                path = tmp_path / f"given{number}"
                path.write_bytes(each.encode() if isinstance(each, str) else each)
                each = path
            paths.append(each)
        return import_files(paths, soc, tmp_path / "imported.yaml")

    return run
