"""Fits on a machine that has another busy process for each core, and on an idle one."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import numpy as np
import pandas as pd

import gpcore as gp
from benchmarks.harness import at_most, seconds, timed


def table(rows: int, seed: int) -> pd.DataFrame:
    x = (rng := np.random.default_rng(seed)).random((rows, 3))
    y = rng.normal(np.sin(6 * x[:, 0]) + 2 * x[:, 1] * x[:, 2], 0.2)
    return pd.DataFrame(x, columns=list("abc")).assign(y=y)


def search(rows: int, seed: int = 0) -> None:
    gp.fit(table(rows, seed), list("abc"), "y")


def two_visitors() -> None:
    """The dashboard's searches are threads of one process."""
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(search, 500), [1, 2]))


@contextmanager
def crowd() -> Iterator[None]:
    command = [sys.executable, "-c", "while True: pass"]
    others = [subprocess.Popen(command) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for each in others:
            each.kill()


def slowdown(name: str, work: Callable[[], None]) -> None:
    idle = timed(work)[0]
    with crowd():
        busy = np.mean([timed(work, 1)[0] for _ in range(3)])
    at_most(f"{name} ({seconds(idle)} when idle): busy over idle", busy / idle, 2.5)


if __name__ == "__main__":
    slowdown("500 rows", partial(search, 500))
    slowdown("Two visitors with 500 rows each", two_visitors)
    slowdown("2,500 rows", partial(search, 2500))
