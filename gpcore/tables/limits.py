"""The largest input that is read. Each limit is checked before the work that it bounds."""

from gpcore.errors import InputError

MAX_BYTES = 500_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 250_000_000
MAX_UNPACKED_BYTES = 250_000_000
MAX_SHEET_CELLS = 20_000_000


def check_limit(
    count: int, limit: int, what: str, remedy: str = "Save it with fewer rows or columns."
) -> None:
    if count > limit:
        raise InputError(f"The file has {count:,} {what}, and the limit is {limit:,}. {remedy}")
