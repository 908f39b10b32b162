"""From the command to the first chart, and the first upload after installing."""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import at_most, seconds
from gpcore.tables import to_csv
from tests.browser.driver import CHROMIUM, QUIET, Dashboard, served, streamlit_run

LOOK = 10  # seconds in which the user looks at Auto, and finds a file


def first_chart(browser: Browser, *server: object) -> float:
    """The tab opens as soon as the server answers, with nothing in its cache."""
    page, start = browser.new_page(), time.perf_counter()
    with served(*server) as running:
        page.goto(running.address, wait_until="commit")
        page.wait_for_function("document.querySelector('.js-line')", polling=20)
        elapsed = time.perf_counter() - start
    page.close()
    return elapsed


def starts(browser: Browser, folder: Path) -> None:
    with served(streamlit_run()) as server:
        chart = (app := Dashboard(browser, server.address)).chart("posterior")
        figure = chart.evaluate("plot => plot.parentElement.chart.data.figure")
        app.context.close()
    (folder / "figure.json").write_text(figure)
    os.environ["BARE_FIGURE"] = str(folder / "figure.json")
    *command, port = streamlit_run(shutil.copy(Path(__file__).with_name("bare_page.py"), folder))
    bare = [*command, "--server.address=localhost", "--browser.gatherUsageStats=false", port]
    times = [
        (first_chart(browser, streamlit_run()), first_chart(browser, bare, folder))
        for _ in range(7)
    ]
    ours, theirs = np.median(times, axis=0)
    at_most(f"Start to first chart ({seconds(ours)}), over a bare page's", ours / theirs, 1.2)


def uploads(browser: Browser, cache: Path) -> None:
    """To the end of the search."""
    os.environ["NUMBA_CACHE_DIR"], times = str(cache), []
    with served(streamlit_run()) as server:
        app = Dashboard(browser, server.address)
        time.sleep(LOOK)
        for seed in range(4):
            x = (rng := np.random.default_rng(seed)).gamma(4, 2, 5000)
            table = pd.DataFrame({f"x{seed}": x, "y": rng.normal(np.sin(x / 2), 0.5)})
            start = time.perf_counter()
            app.upload(f"{seed}.csv", to_csv(table))
            times.append(time.perf_counter() - start - 0.5)  # The driver waits so long at rest.
            time.sleep(3)
    ratio = times[0] / statistics.median(times[1:])
    at_most(f"First upload of 5,000 rows ({seconds(times[0])}), over later ones", ratio, 1.3)


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as temporary:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        starts(chromium, Path(temporary))
        uploads(chromium, Path(temporary))
