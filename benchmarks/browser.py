"""The dashboard in Chromium: slider release to drawn chart, and redraws during a drag."""

import os
import shutil
import statistics
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.harness import compare, report, seconds
from gpcore.tables import to_csv
from tests.browser.driver import CHROMIUM, QUIET, Dashboard, served, streamlit_run

# Both pages are timed alike: from the pointer's release to the frame after `isDrawn` holds.
_TIME_RELEASE = """isDrawn => {
    window.elapsed = new Promise(resolve => addEventListener("pointerup", () => {
        const start = performance.now();
        const poll = () => isDrawn()
            ? requestAnimationFrame(() => resolve((performance.now() - start) / 1000))
            : setTimeout(poll, 2);
        poll();
    }, { once: true, capture: true }));
}"""
_OURS = """() => {
    let drawn = false;
    addEventListener("gp-drawn", () => (drawn = true), { once: true });
    return () => drawn;
}"""
_BARE = """() => {
    const shown = () => document.querySelector(".js-plotly-plot")?._fullLayout?.meta;
    const before = shown();
    return () => shown() !== undefined && shown() !== before && document.querySelector(".js-line");
}"""
# One input event a frame, as a real drag gives; counts the redraws that were completed.
_DRAG = """async range => {
    let redraws = 0;
    addEventListener("gp-previewed", () => redraws++);
    const start = performance.now();
    while (performance.now() - start < 3000) {
        range.value = 200 + 150 * Math.sin((performance.now() - start) / 300);
        range.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
    }
    return redraws / ((performance.now() - start) / 1000);
}"""


@dataclass
class Racer:
    """A page with a slider, and the times of its releases."""

    page: Page
    thumb: tuple[float, float]
    is_drawn: str
    times: list[float] = field(default_factory=list)

    def drag(self, step: int) -> None:
        x, y = self.thumb
        self.thumb = x + step, y
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(*self.thumb, steps=3)
        time.sleep(0.3)
        self.page.evaluate(f"() => ({_TIME_RELEASE})(({self.is_drawn})())")
        self.page.mouse.up()
        self.times.append(self.page.evaluate("window.elapsed"))
        time.sleep(1.5)


def bare_page(browser: Browser, figure: str, folder: Path, servers: ExitStack) -> Racer:
    """Run from another folder, so that it has Streamlit's default settings."""
    script = Path(shutil.copy(Path(__file__).with_name("bare_page.py"), folder))
    (folder / "figure.json").write_text(figure)
    os.environ["BARE_FIGURE"] = str(folder / "figure.json")
    *command, port = streamlit_run(script)
    private = ["--server.address=localhost", "--browser.gatherUsageStats=false"]
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(servers.enter_context(served([*command, *private, port], folder)).address)
    page.locator(".js-line").first.wait_for(state="attached")
    box = page.get_by_test_id("stSliderThumbValue").bounding_box()
    return Racer(page, (box["x"] + box["width"] / 2, box["y"] + box["height"] + 6), _BARE)


def main() -> None:
    rng = np.random.default_rng(0)
    x = rng.gamma(4, 2, 1_000_000)
    large = pd.DataFrame({"x": x, "y": np.sin(x / 2) + rng.normal(0, 0.5, len(x))}).round(6)
    with sync_playwright() as playwright, ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        address = stack.enter_context(served(streamlit_run())).address
        apps = {name: Dashboard(browser, address) for name in ("Auto", "a million rows")}
        apps["a million rows"].upload("large.csv", to_csv(large))
        apps["a million rows"].choose("Kernel", "RBF")  # The same work as on Auto.
        apps["a million rows"].press("Fit")
        racers = [Racer(a.page, a.slider_pixel("length_scale", 0.5), _OURS) for a in apps.values()]
        figure = (
            apps["Auto"].chart("posterior").evaluate("plot => plot.parentElement.chart.data.figure")
        )
        racers.append(bare_page(browser, figure, folder, stack))
        for step in (12, 9, -14, -11, 13, 10, -15, 8, -9, 11, -12, 14, -10):
            for racer in racers:  # By turns, so that a slow spell of the machine hits all alike.
                racer.drag(step)
        for name, app in apps.items():
            app.settle()
            rate = app.slider("length_scale").locator("[type=range]").evaluate(_DRAG)
            report(f"Redraws during a drag, {name}", f"{rate:.0f} a second", "30", rate >= 30)
    small, many, bare = (statistics.median(racer.times) for racer in racers)
    compare("Slider release to drawn chart, Auto", small, "a bare Streamlit page", bare, 1)
    figure = f"{many / small:.2f}× the time on Auto ({seconds(many)})"
    report("The same on a million rows", figure, "1.5× at most", many <= 1.5 * small)


if __name__ == "__main__":
    main()
