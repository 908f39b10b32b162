"""Progress of long work. A watcher abandons the work by raising an exception."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

type Watcher = Callable[[str, float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watch(watcher: Watcher) -> Iterator[None]:
    """Call `watcher(task, fraction_done)` as the work inside this block goes on."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(task: str, fraction: float) -> None:
    if watcher := _watcher.get():
        watcher(task, fraction)


@contextmanager
def stage(task: str, start: float, end: float) -> Iterator[None]:
    """Report the work inside this block as the part of `task` from `start` to `end`."""
    outer = _watcher.get()
    if outer is None:
        yield
        return
    outer(task, start)
    with watch(lambda _, fraction: outer(task, start + fraction * (end - start))):
        yield


def each[Item, Result](
    task: str, work: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """`work` on every item, each as an equal stage of `task`."""
    items = list(items)
    results = []
    for done, item in enumerate(items):
        with stage(task, done / len(items), (done + 1) / len(items)):
            results.append(work(item))
    return results
