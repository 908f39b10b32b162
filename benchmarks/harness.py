"""Timing and reporting, shared by the benchmarks."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

REPEATS = 3  # for both sides of a comparison, unless both are given another number


def timed(work: Callable[[], Any], repeats: int = REPEATS) -> tuple[float, Any]:
    """The best wall time of `work` in seconds, and its result."""
    best = float("inf")
    for _ in range(repeats):
        time.sleep(0.15)  # Lets the other library's BLAS threads stop spinning.
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result


def report(work: str, figure: str, target: str, met: bool) -> None:
    """Print one row of a Markdown table."""
    print(f"| {work} | {figure} | {target} | {'met' if met else 'MISSED'} |", flush=True)


def at_most(work: str, value: float, limit: float) -> None:
    report(work, f"{value:.3g}", f"at most {limit:g}", value <= limit)


def within(work: str, value: float, low: float, high: float) -> None:
    report(work, f"{value:.4g}", f"{low:g} to {high:g}", low <= value <= high)


def compare(work: str, ours: float, peer: str, theirs: float, ratio: float) -> None:
    """Report a time as a speed-up over a peer's, which should be `ratio` or more."""
    figure = f"{theirs / ours:.3g}× {peer} ({seconds(ours)} against {seconds(theirs)})"
    report(work, figure, f"{ratio:.3g}×", theirs / ours >= ratio)


def seconds(value: float) -> str:
    return f"{value:.3g} s" if value >= 1 else f"{1000 * value:.3g} ms"


def data_folder() -> Path:
    """The folder of measuring data, from the command line."""
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, help="see docs/figures.md for what it holds")
    return parser.parse_args().data
