"""Every page in Chromium on small and large uploads, and ten visitors at once."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import report
from gpcore.tables import to_csv
from tests.browser.driver import CHROMIUM, QUIET, Dashboard, served, streamlit_run

PAGES = {
    "Prior": "prior",
    "Marginal likelihood": "map",
    "Data": "scatter",
    "Models": "",
    "Checks": "checks",
    "Predict": "predictions",
    "Conditioning": "joint",
    "Weights to functions": "regression",
    "Posterior": "posterior",
}
rng = np.random.default_rng(0)


def skewed(rows: int) -> pd.DataFrame:
    x = rng.lognormal(0, 0.7, rows)
    return pd.DataFrame({"x": x, "y": np.sin(2 * x) / (1 + x) + rng.normal(0, 0.1, rows)})


def series(rows: int) -> pd.DataFrame:
    """A daily cycle on a random walk, by the minute or the hour."""
    times = pd.date_range("2020", periods=rows, freq="min" if rows > 100_000 else "h")
    cycle = np.sin(2 * np.pi * (times.hour + times.minute / 60) / 24)
    walk = rng.normal(0, 3 / rows**0.5, rows).cumsum()
    return pd.DataFrame({"time": times, "y": cycle + walk + rng.normal(0, 0.3, rows)})


def surface(rows: int) -> pd.DataFrame:
    u, v, w = rng.uniform(-2, 2, (3, rows))
    y = 2 * u + np.sin(2 * u) * np.cos(v) + 0.3 * w**2 + rng.normal(0, 0.2, rows)
    return pd.DataFrame({"u": u, "v": v, "w": w, "y": y})


def until_drawn(app: Dashboard, chart: str, act: Callable[[], object]) -> float:
    """Seconds from `act` until the chart with that key, or any, is drawn anew."""
    app.page.evaluate(
        """key => {
            window.isDrawn = false;
            onDrawn = event => (window.isDrawn ||= event.detail.startsWith(key));
            addEventListener("gp-drawn", event => onDrawn(event));
        }""",
        chart,
    )
    start = time.perf_counter()
    act()
    app.page.wait_for_function("window.isDrawn", polling=20)
    return time.perf_counter() - start


def time_pages(app: Dashboard, file: Path, more_inputs: list[str]) -> list[float]:
    """The first fit, the whole search, and then the first picture of each page."""
    start = time.perf_counter()
    first = until_drawn(
        app, "posterior", lambda: app.page.locator("[type=file]").first.set_input_files(file)
    )
    for name in more_inputs:
        app.settle()
        app.open_roles()
        option, start = app.option("More inputs", name), time.perf_counter()
        first = until_drawn(app, "posterior", option.click)
        app.page.keyboard.press("Escape")
    app.settle()
    times = [first, time.perf_counter() - start]
    for title, chart in PAGES.items():
        link = app.page.get_by_test_id("stSidebarNavLink").filter(has_text=title)
        times.append(until_drawn(app, chart, link.click))
        time.sleep(1)
    return times


def every_page(browser: Browser, address: str, folder: Path) -> None:
    print("| data | rows | first fit | search |", " | ".join(PAGES), "|")
    for make in skewed, series, surface:
        for rows in 100, 10_000, 1_000_000:
            frame = make(rows)
            (file := folder / "table.csv").write_bytes(to_csv(frame))
            app = Dashboard(browser, address)
            app.page.set_default_timeout(600_000)
            times = time_pages(app, file, list(frame)[1:-1])
            app.context.close()
            print(
                f"| {make.__name__} | {rows:,} |",
                " | ".join(f"{each:.1f}" for each in times),
                "|",
                flush=True,
            )


def ten_visitors(browser: Browser, address: str, server: int) -> None:
    """Each uploads a curve of their own at the same time, and must be shown that curve."""
    apps = [Dashboard(browser, address) for _ in range(10)]
    for number, app in enumerate(apps):
        x = rng.uniform(0, 6, 200_000)
        frame = pd.DataFrame({"x": x, "y": np.sin(x + number) + rng.normal(0, 0.3, len(x))})
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": to_csv(frame)}
        app.page.set_default_timeout(600_000)
        app.page.locator("[type=file]").first.set_input_files(file)
    errors = []
    for number, app in enumerate(apps):
        app.page.get_by_text("200,000 rows.", exact=True).wait_for()
        app.settle()
        x, mean = app.trace("posterior", "Mean", "x"), app.trace("posterior", "Mean")
        errors.append(np.abs(mean - np.sin(x + number)).max())
    peak = int(Path(f"/proc/{server}/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**20
    figure = f"largest error {max(errors):.3f}; the server's peak memory {peak:.1f} GB"
    report(
        "Ten visitors at once, 200,000 rows each", figure, "right, and bounded", max(errors) < 0.05
    )


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with served(streamlit_run()) as server:
            every_page(browser, server.address, Path(folder))
        with served(streamlit_run()) as server:
            ten_visitors(browser, server.address, server.pid)


if __name__ == "__main__":
    main()
