"""BLAS gets one thread, but for large matrices on an idle machine, and only while gpcore works.

On small matrices its threads mostly wait for one another. They do so by spinning, which on a busy
machine takes the processor from the very thread that they wait for.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  Its BLAS must be loaded before the libraries are listed.
from threadpoolctl import OpenBLASController, ThreadpoolController

_LARGE = 1.5e9  # floating-point operations


@dataclass
class _Work:
    """That of one thread."""

    pieces: list[bool] = field(default_factory=list)  # nested; whether each may use more threads
    wall_start: float = field(default_factory=time.perf_counter)
    cpu_start: float = field(default_factory=time.thread_time)

    @property
    def is_crowded(self) -> bool:
        """Whether it has had to wait for the processor, by more than the clocks' error."""
        wall, cpu = time.perf_counter() - self.wall_start, time.thread_time() - self.cpu_start
        return wall - cpu > 0.2 * wall + 0.03


_lock = threading.Lock()
_work: dict[int, _Work] = {}  # by thread
_callers: list[int] = []  # for each library, the number of threads before any work began


@cache
def _libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _wants_callers() -> bool:
    """The number is the whole process's, so two pieces of work at once get one thread each."""
    return len(_work) <= 1 and all(each.pieces[-1] for each in _work.values())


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
        work = _work.setdefault(thread, _Work())
        work.pieces.append(is_large and not work.is_crowded)
    try:
        yield
    finally:
        with _changing():
            work.pieces.pop()
            if not work.pieces:
                del _work[thread]


@contextmanager
def one_thread() -> Iterator[None]:
    """A context, or a decorator, for work on matrices of any size."""
    with _piece(is_large=False):
        yield


def threads_for(operations: float) -> AbstractContextManager[None]:
    """Within such work, a context for a few calls that make about so many `operations`."""
    return _piece(is_large=True) if operations > _LARGE else nullcontext()
