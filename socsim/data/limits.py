"""How much input socsim takes. Each limit is far above real use; docs/limits.md lists them."""

from socsim.errors import InputError

MAX_FILE_BYTES = 1_000_000  # of a workload or SoC file
MAX_NESTING = 20
MAX_VALUES = 200_000  # in one file, with every YAML alias expanded
MAX_PYTHON_VALUES = 200_000_000  # in a workload or a setting that is given as Python objects
MAX_EXPANDED_CHARACTERS = 10**9  # that repeated uses of variables add to a workload
MAX_SETTING_PARTS = 40  # of a dotted path
MAX_NUMBER = 10**100  # for numbers with no tighter limit, so that a float holds their products
MAX_COPIED_FIGURES = 2_000_000  # that `like` adds to a SoC
MAX_NODES = 2_000
MAX_ITEMS = 1_024  # of an object array
MAX_FRAMES = 1_000_000
MAX_EXECUTIONS = 20_000_000  # frames times nodes
MAX_DETAILED_EXECUTIONS = 60_000  # a run of a sweep keeps details of this many executions
MAX_SETTLING_EXECUTIONS = 400_000  # of the longest run that is tried in order to settle, over all its phases
MAX_PICTURE_SIDE = 16_384
MAX_PICTURE_PIXELS = 70_000_000
MAX_TENSOR_AXES = 64  # numpy's limit, so only for a tensor that gets contents
MAX_OBJECT_BYTES = 2**40
MAX_PIXEL_BYTES = 4 * 10**9  # all the arrays that one run keeps
MAX_CALL_BYTES = 32 * 10**9  # the arrays that one call from a Python program makes
MAX_CALL_INPUT_BYTES = 8 * 10**9  # a kernel needs several times as much to work on them
MAX_TIME_NS = 3_600 * 10**9
MAX_RUN_NS = 2**62  # a trace holds 64-bit nanoseconds


def check(amount: float, limit: int, what: str, fix: str) -> None:
    """Raise an InputError if `amount` is over `limit`."""
    if amount > limit:
        shown = f"{amount:,.0f}," if amount < 1e21 else "far"
        shown_limit = f"{limit:,}" if limit < 1e21 else f"{limit:.0e}"
        raise InputError(f"{what} is {shown} over the limit of {shown_limit}", fix)
