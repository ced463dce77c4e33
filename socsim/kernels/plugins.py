"""Kernels from outside socsim: a file that the user names, and installed packages."""

from __future__ import annotations

import logging
import sys
import traceback
import types
from functools import cache
from pathlib import Path

from socsim.data import limits
from socsim.data.files import read_text
from socsim.errors import InputError

ENTRY_POINT_GROUP = "socsim.kernels"


def load_plugin(path: Path) -> None:
    """Run a user's Python file, which declares kernels. It may import the modules beside it."""
    source, file = read_text(path, limits.MAX_FILE_BYTES), path.resolve()
    # The module is named by its path, so two files with the same name do not clash.
    module = sys.modules[str(file)] = types.ModuleType(str(file))
    module.__file__ = str(file)
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(file)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        place = f"{path}:{line}" if line else str(path)
        if isinstance(error, InputError):
            raise InputError(error.cause, error.fix, error.place or place) from error
        raise InputError(
            f"the plugin raised {describe_error(error)}", "Correct the Python file", place
        ) from error
    finally:
        # A worker process cannot import it. Without this entry, its functions are pickled by value.
        sys.modules.pop(str(file), None)


@cache
def load_installed() -> tuple[str, ...]:
    """Import every package that offers kernels. Return a message for each one that fails, and go on."""
    from importlib.metadata import entry_points

    failures = []
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            entry.load()
        except Exception as error:
            failures.append(f"The installed kernels '{entry.value}' failed to load: {describe_error(error)}")
            logging.getLogger(__name__).warning(failures[-1])
    return tuple(failures)


def describe_error(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
