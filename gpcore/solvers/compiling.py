"""Compiled loops, whose cache can only save time. Importing this module loads numba.

With `njit(cache=True)`, a folder that cannot be written or a damaged file is an error.
"""

import pickle
import signal
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from numba import njit
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _Checksummed(CompileResultCacheImpl):
    """Damaged machine code would crash the process, so it must never be loaded."""

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        content = dumps(super().reduce(compiled))
        return zlib.crc32(content), content

    def rebuild(self, context: Any, stored: tuple[int, bytes]) -> Any:
        checksum, content = stored
        if zlib.crc32(content) != checksum:
            raise ValueError("The cached code is damaged.")
        return super().rebuild(context, pickle.loads(content))


class _ForgivingCache(FunctionCache):
    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()  # A new index lets the code be saved again.
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # A full disk, or a damaged index that could not be replaced.
            super().save_overload(signature, compiled)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Raise a Ctrl-C again at the end: Python discards one that lands in a callback from LLVM."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    was_pressed = False

    def interrupt(*_: Any) -> None:
        nonlocal was_pressed
        was_pressed = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception:
        if not was_pressed:  # Otherwise numba failed for want of what the callback had to do.
            raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if was_pressed:
        raise KeyboardInterrupt


def compiled(**options: Any) -> Callable[[Callable], Any]:
    """A decorator like `njit(cache=True, nogil=True, **options)`."""

    def decorate(function: Callable) -> Any:
        dispatcher = njit(nogil=True, **options)(function)
        if dispatcher is function:  # NUMBA_DISABLE_JIT is set.
            return function
        dispatcher.compile = _interruptible()(dispatcher.compile)
        with suppress(RuntimeError, OSError):  # numba found no folder that it can write to.
            dispatcher._cache = _ForgivingCache(function)
        return dispatcher

    return decorate
