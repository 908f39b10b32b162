"""BLAS gets one thread, but for large matrices, and afterwards has the caller's number again.

On small matrices its threads mostly wait for one another. They do so by spinning, which on a busy
machine takes the processor from the very thread that they wait for.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  Its BLAS must be loaded before the libraries are listed.
from threadpoolctl import OpenBLASController, ThreadpoolController

_LARGE = 1.5e9  # floating-point operations

_lock = threading.Lock()
_work: dict[int, list[bool]] = {}  # for each thread at work, whether each nested piece is large
_callers: list[int] = []  # for each library, the number of threads before any work began


@cache
def _libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _wants_callers() -> bool:
    """The number is the whole process's, so two pieces of work at once get one thread each."""
    return len(_work) <= 1 and all(pieces[-1] for pieces in _work.values())


@contextmanager
def _changing() -> Iterator[None]:
    with _lock:
        before = _wants_callers()
        if not _work:
            _callers[:] = [each.num_threads for each in _libraries()]
        yield
        if (after := _wants_callers()) != before:
            for each, count in zip(_libraries(), _callers, strict=True):
                each.set_num_threads(count if after else 1)
            # threadpoolctl would ignore every other thread for as long as this one lives.
            OpenBLASController.clear_controlling_thread()


@contextmanager
def _piece(is_large: bool) -> Iterator[None]:
    thread = threading.get_ident()
    with _changing():
        _work.setdefault(thread, []).append(is_large)
    try:
        yield
    finally:
        with _changing():
            _work[thread].pop()
            if not _work[thread]:
                del _work[thread]


@contextmanager
def one_thread() -> Iterator[None]:
    """A context, or a decorator, for work on matrices of any size."""
    with _piece(is_large=False):
        yield


def threads_for(operations: float) -> AbstractContextManager[None]:
    """Within such work, a context for a few calls that make about so many `operations`."""
    return _piece(is_large=True) if operations > _LARGE else nullcontext()
