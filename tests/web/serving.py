"""A running `socsim serve`."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(*arguments, folder=None):
    """Yields the address that the command prints. It must end quietly when it is told to."""
    command = [sys.executable, "-m", "socsim", "serve", *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            line = server.stdout.readline()
            assert line, server.stderr.read()
            yield line.split()[1]
        finally:
            server.terminate()
            # The workers hold the same pipes, so this also waits until none of them is left.
            errors = server.communicate(timeout=60)[1]
    assert (server.returncode, errors) == (0, "")
