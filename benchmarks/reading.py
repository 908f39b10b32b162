"""How fast tables are read and written: `python -m benchmarks.reading`."""

import io
import multiprocessing
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import csv as arrow_csv

from benchmarks.harness import compare, report, timed
from gpcore.tables import read_table, to_csv

ROWS = 1_000_000
DAY_FIRST = "%d/%m/%Y %H:%M"


def readings(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "when": pd.date_range("2001-01-01", periods=rows, freq="min", unit="us"),
            "temperature": rng.normal(15, 8, rows).round(2),
            "pressure": rng.normal(1013, 9, rows).round(4),
            "count": rng.integers(0, 500, rows).astype(float),
            "site": rng.choice(["north", "south", "east"], rows),
        }
    )


def phrases(rng: np.random.Generator) -> pd.Series:
    letters = list("abcdefghilmnoprstu")
    words = ["".join(rng.choice(letters, rng.integers(3, 9))) for _ in range(5000)]
    return pd.Series(rng.choice(words, ROWS)) + " " + pd.Series(rng.choice(words, ROWS))


def against_pandas(
    work: str, read: Callable[[], pd.DataFrame], data: bytes | Path, ratio: float, **options: Any
) -> None:
    def with_pandas() -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(data) if isinstance(data, bytes) else data, **options)

    # By turns, so that a busy moment slows both.
    turns = [(timed(read, 1)[0], timed(with_pandas, 1)[0]) for _ in range(15)]
    ours, theirs = np.median(turns, axis=0)
    compare(work, ours, "pandas", theirs, ratio)


def checked_reader(data: bytes | Path, frame: pd.DataFrame) -> Callable[[], pd.DataFrame]:
    expected = frame.astype(dict.fromkeys(frame.select_dtypes("integer"), float))
    pd.testing.assert_frame_equal(read_table(data).frame, expected)
    return lambda: read_table(data).frame


def clean_files(frame: pd.DataFrame) -> None:
    """As an upload, which is bytes; and from a path, where pandas too uses every core."""
    rng = np.random.default_rng(1)
    numbers = frame.select_dtypes("number")
    tables = {
        "rounded numbers": numbers,
        "numbers of 17 digits": pd.DataFrame(rng.normal(size=(ROWS, 4)), columns=list("wxyz")),
        "whole numbers": pd.DataFrame(rng.integers(0, 5000, (ROWS, 4)), columns=list("wxyz")),
        "numbers with blanks": numbers.assign(count=numbers["count"].mask(rng.random(ROWS) < 0.05)),
        "numbers, dates and text": frame,
        "a count and one reading": pd.DataFrame({"x": np.arange(ROWS), "y": frame["temperature"]}),
        "numbers and free text": numbers.assign(note=phrases(rng)),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clean.csv"
        for work, table in tables.items():
            table.to_csv(path, index=False)
            for source, data in ("uploaded", path.read_bytes()), ("from a path", path):
                against_pandas(f"Read {work}, {source}", checked_reader(data, table), data, 1)
            floor = "The same with Arrow alone, and no checks"
            against_pandas(floor, lambda: arrow_csv.read_csv(path).to_pandas(), path, 1)


def memory_to_read(path: Path) -> int:
    """The rise in peak memory, in kB. Run it in a fresh process, on Linux."""

    def peak() -> int:
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])

    read_table(b"x,y\n1,2")
    before = peak()
    read_table(path)
    return peak() - before


def growth(frame: pd.DataFrame) -> None:
    times, peaks = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "readings.csv"
        for rows in (len(frame) // 10, len(frame)):
            path.write_bytes(to_csv(frame[:rows]))
            times.append(timed(lambda: read_table(path))[0])
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                peaks.append(pool.apply(memory_to_read, [path]))
    for what, (small, large) in (("time", times), ("memory", peaks)):
        ratio = large / small
        report(f"Read ten times the rows: {what}", f"{ratio:.1f}×", "about 10×", ratio < 12)


def main() -> None:
    frame = readings(ROWS)
    clean_files(frame)
    dialect = {"sep": ";", "decimal": ",", "date_format": DAY_FIRST}
    messy = frame.to_csv(index=False, **dialect).encode()
    work = "Read semicolons, decimal commas and day-first dates"
    against_pandas(work, checked_reader(messy, frame), messy, 0.5, parse_dates=["when"], **dialect)
    growth(frame)
    ours, theirs = timed(lambda: to_csv(frame))[0], timed(lambda: frame.to_csv())[0]
    compare(f"Write a CSV, {ROWS:,} rows", ours, "pandas", theirs, 1)


if __name__ == "__main__":
    main()
