"""Optional dependencies, imported when first needed."""

from collections.abc import Iterator
from contextlib import contextmanager

from socsim.errors import InputError


@contextmanager
def from_extra(extra: str) -> Iterator[None]:
    """Wrap an import. If it fails, the error names the extra that installs the package."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"this needs the package '{error.name}', which is not installed",
            f'In your socsim checkout, run: pip install ".[{extra}]"',
        ) from None
