"""How much input socsim takes. Each limit is far above real use; docs/limits.md lists them."""

from socsim.errors import InputError

MAX_FILE_BYTES = 1_000_000  # of a workload or SoC file
MAX_NESTING = 20
MAX_VALUES = 200_000  # in one file, with every YAML alias expanded
MAX_PYTHON_VALUES = 5_000_000  # in a workload or a setting that is given as Python objects
MAX_EXPANDED_CHARACTERS = 10_000_000  # that repeated uses of variables add to a workload
MAX_SETTING_PARTS = 40  # of a dotted path
MAX_COUNT = 10**15  # for counts that have no tighter limit of their own
MAX_ENGINES = 1_000  # of a SoC, and also its targets
MAX_NODES = 2_000
MAX_ITEMS = 1_024  # of an object array
MAX_FRAMES = 1_000_000
MAX_EXECUTIONS = 20_000_000  # frames times nodes
MAX_DETAILED_EXECUTIONS = 60_000  # a run of a sweep keeps details of this many executions
MAX_SETTLING_EXECUTIONS = 400_000  # of the longest run that is tried in order to settle, over all its phases
MAX_PICTURE_SIDE = 16_384
MAX_PICTURE_PIXELS = 70_000_000
MAX_PICTURE_FILES = 100_000  # of one input
MAX_TENSOR_AXES = 32
MAX_OBJECT_BYTES = 2**40
MAX_PIXEL_BYTES = 4 * 10**9  # all the arrays that one run keeps
MAX_TIME_NS = 3_600 * 10**9
MAX_RUN_NS = 2**62  # a trace holds 64-bit nanoseconds


def check(amount: float, limit: int, what: str, fix: str) -> None:
    """Raise an InputError if `amount` is over `limit`."""
    if amount > limit:
        shown = f"{amount:,.0f}," if amount < 1e21 else "far"
        raise InputError(f"{what} is {shown} over the limit of {limit:,}", fix)
