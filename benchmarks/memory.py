"""The server's resident memory after many uploads from Chromium: `python -m benchmarks.memory`."""

import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import report
from gpcore.tables import to_csv
from tests.browser.driver import CHROMIUM, QUIET, Dashboard, served, streamlit_run

_HOUSEKEEPING = 8  # seconds, in which the server returns what it has freed
_CLOSING = 15  # and in which it ends the session of a closed tab
rng = np.random.default_rng(0)


class Memory(NamedTuple):
    """In MB. The last table is still open in `after`."""

    before: float
    after: float
    closed: float

    def __str__(self) -> str:
        return "{:.0f} MB after warm-up, {:.0f} after the last, {:.0f} once closed".format(*self)


def upload(app: Dashboard, folder: Path, rows: int, columns: int) -> None:
    """A new table of about ten bytes a cell. It waits for the end of the search."""
    x = rng.uniform(0, 10, rows)
    others = {f"sensor {i}": rng.normal(size=rows) for i in range(columns - 2)}
    frame = pd.DataFrame({"x": x, **others, "y": np.sin(x) + rng.normal(0, 0.3, rows)})
    (file := folder / "table.csv").write_bytes(to_csv(frame.round(7)))
    app.upload(file.name, file)
    app.page.get_by_text(f"{rows:,} rows.", exact=True).wait_for()
    app.settle()


def resident(pid: int, after: float = _HOUSEKEEPING) -> float:
    time.sleep(after)
    return psutil.Process(pid).memory_info().rss / 1e6


def measure(browser: Browser, folder: Path, count: int, rows: int, columns: int) -> Memory:
    with served(streamlit_run()) as server:
        app = Dashboard(browser, server.address)
        app.page.set_default_timeout(600_000)
        upload(app, folder, 5000, 3)  # The first fit loads the solvers and their compiler.
        before = resident(server.pid)
        for number in range(count):
            upload(app, folder, rows + number, columns)
        after = resident(server.pid)
        app.context.close()
        closed = resident(server.pid, _CLOSING + _HOUSEKEEPING)
        assert len(list(server.home.rglob("analyses/*.json"))) == count + 1
    return Memory(before, after, closed)


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        large = measure(browser, Path(folder), count=12, rows=970_000, columns=5)
        is_returned = large.closed - large.before <= 200
        report("12 uploads of 50 MB", str(large), "at most 200 MB more once closed", is_returned)
        many = measure(browser, Path(folder), count=100, rows=10_000, columns=48)
        report(
            "100 uploads of 5 MB", str(many), "at most 200 MB more", many.after - many.before <= 200
        )


if __name__ == "__main__":
    main()
