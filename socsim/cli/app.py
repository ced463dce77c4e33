"""The `socsim` command."""

from __future__ import annotations

import errno
import gc
import io
import os
import sys
from collections.abc import Callable

import typer

from socsim.cli import (
    check,
    choose,
    compare,
    export,
    import_,
    list_,
    new,
    run,
    serve,
    streams,
    sweep,
    tune,
    validate,
)
from socsim.data.inputs import recording
from socsim.errors import InputError, SocsimError

_COMMANDS: dict[str, Callable[..., None]] = {
    "run": run.command,
    "serve": serve.command,
    "check": check.command,
    "sweep": sweep.command,
    "tune": tune.command,
    "streams": streams.command,
    "choose": choose.command,
    "compare": compare.command,
    "validate": validate.command,
    "import": import_.command,
    "export": export.command,
    "new": new.command,
    "list": list_.command,
}

app = typer.Typer(
    help="Simulate camera pipelines on embedded vision SoCs. Try: socsim run dof",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name, _command in _COMMANDS.items():
    # The whole first sentence: by default, the list of commands cuts it to one line.
    app.command(_name, short_help=(_command.__doc__ or "").partition(". ")[0].rstrip(".") + ".")(_command)


def script() -> None:
    """Run the installed command."""
    # Most of a short run is imports, and the garbage collector need not scan their objects.
    gc.set_threshold(50_000)
    # Starting BLAS threads takes longer than most runs, and they would compete with a sweep's workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a user's name may not fit the encoding of a pipe
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        main()
    finally:
        gc.freeze()


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 for success, 1 when the answer is no, and 2 for bad input."""
    try:
        try:
            with recording():  # so that no output replaces an input
                app(arguments, prog_name="socsim")
        finally:
            sys.stdout.flush()
    except SocsimError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:  # files have their own messages, so this is mostly standard output
        if error.errno != errno.EPIPE:
            print(
                f"error: {error.filename or 'cannot write the output'}: {error.strerror or error}.",
                file=sys.stderr,
            )
        sys.stdout = io.StringIO()  # otherwise Python would try to flush it again
        sys.exit(2)
