"""What goes wrong in using saved contents that are not as documented."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from gpcore.errors import InputError

# From zipfile, json, Arrow and the constructors.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, pa.ArrowException),
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError),
)


@contextmanager
def damage_reported(message: str) -> Iterator[None]:
    """Such an error becomes an `InputError` with `message`, unless it names its own cause."""
    try:
        yield
    except InputError as error:
        raise InputError(f"This analysis cannot be opened. {error}") from None
    except DAMAGE as error:
        raise InputError(message) from error
