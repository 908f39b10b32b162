"""Drives the dashboard in Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


def streamlit_run(script=ROOT / "app.py"):
    return [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        script,
        "--server.headless=true",
        "--server.port",
    ]


class Server:
    """A dashboard whose `command` lacks only the port's number. It keeps analyses in `home`."""

    def __init__(self, command, folder, home):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.address, self.home = f"http://localhost:{port}", Path(home)
        self._start = partial(
            subprocess.Popen,
            [*command, str(port)],
            cwd=folder,
            env=os.environ | {"GPCORE_HOME": str(home)},
            stdout=subprocess.DEVNULL,
        )

    def start(self):
        self.process = self._start()
        self.pid = self.process.pid
        for _ in range(1200):
            with suppress(OSError):
                return urllib.request.urlopen(f"{self.address}/_stcore/health").close()
            time.sleep(0.05)
        raise TimeoutError("The server did not start.")

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def served(command, folder=ROOT):
    with tempfile.TemporaryDirectory() as home:
        (server := Server(command, folder, home)).start()
        try:
            yield server
        finally:
            server.kill()


# Holds back each of the server's messages by window.delay milliseconds.
SLOW_LINE = """
const listen = WebSocket.prototype.addEventListener;
WebSocket.prototype.addEventListener = function (type, listener, ...rest) {
    const late = (sent) => window.delay ? setTimeout(listener, window.delay, sent) : listener(sent);
    listen.call(this, type, type === "message" ? late : listener, ...rest);
};
"""
# To be polled, after setting window.restingSince to the present.
IS_AT_REST = """() => {
    const isBusy = !document.querySelector('[data-test-script-state=notRunning]')
        || document.querySelector('.st-key-searching, [data-testid=stSkeleton]');
    if (isBusy) window.restingSince = performance.now();
    return performance.now() - window.restingSince > 500 + (window.delay ?? 0);
}"""


class Dashboard:
    def __init__(self, browser, address, context=None, **look):
        """With another's `context`, it is a second tab of that browser."""
        look = {"viewport": {"width": 1366, "height": 768}} | look
        self.context = context or browser.new_context(**look)
        self.page = self.context.new_page()
        self.page.add_init_script(SLOW_LINE)
        self.page.set_default_timeout(90_000)
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.open(address)

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_function("window.Plotly")
        self.settle()

    def anew(self, address):
        """The same tab, for a visitor whom the dashboard has not seen."""
        self.page.evaluate("localStorage.clear()")
        self.context.clear_cookies()
        self.context.clear_permissions()
        self.errors, self.requests = [], []
        self.open(address)
        return self

    def reload(self):
        self.open(self.page.url)

    def delay_replies(self, milliseconds):
        self.page.evaluate(f"window.delay = {milliseconds}")

    def type_into(self, label, text):
        """Without leaving the field, and so without telling Python."""
        self.page.get_by_label(label, exact=True).first.fill(str(text))

    def settle(self):
        """Wait until the script, and any search, has been at rest for a moment."""
        self.page.evaluate("window.restingSince = performance.now()")
        self.page.wait_for_function(IS_AT_REST, polling=30)

    def go(self, title):
        self.page.get_by_test_id("stSidebarNavLink").filter(has_text=title).click()
        self.page.get_by_role("heading", name=title, exact=True).wait_for()
        self.settle()

    def press(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def open_roles(self):
        """The line at the top of the page, unless it is open already."""
        if not self.page.get_by_role("combobox", name="Target (y)").is_visible():
            self.page.locator(".st-key-roles-line button").first.click()

    def option(self, label, option):
        """Open a list, and give one of its options."""
        box = self.page.get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()
        self.page.wait_for_timeout(300)  # Scrolling closes a list.
        box.click()
        return self.page.get_by_role("option", name=option, exact=True)

    def choose(self, label, option):
        self.option(label, option).click()
        self.settle()

    def upload(self, name, content, within="stSidebar"):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        field = self.page.get_by_test_id(within).locator("input[type=file]")
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            field.set_input_files(file if isinstance(content, bytes) else content)
        self.settle()

    def download(self, text):
        with self.page.expect_download() as started:
            self.page.get_by_text(text, exact=True).click()
        return Path(started.value.path()).read_bytes()

    @property
    def text(self):
        return self.page.locator("body").inner_text().replace("\u2060", "")

    def chart(self, key):
        return self.page.locator(f".st-key-chart-{key} .gp-chart")

    def trace(self, key, name, axis="y"):
        """The values that a chart is showing."""
        read = "(plot, [name, axis]) => [...plot._fullData.find(t => t.name == name)[axis]]"
        return np.array(self.chart(key).evaluate(read, [name, axis]))

    def pixel(self, key, x, y):
        """Where a point of a chart's first panel is on the screen."""
        self.chart(key).scroll_into_view_if_needed()
        return self.chart(key).evaluate(
            """(plot, [x, y]) => {
                const { left, top } = plot.getBoundingClientRect();
                const { xaxis, yaxis } = plot._fullLayout;
                return [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)];
            }""",
            [x, y],
        )

    def click_at(self, key, x, y):
        self.page.mouse.click(*self.pixel(key, x, y))
        self.settle()

    def drag(self, start, end):
        """Press at one pixel and move to another, without releasing."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=8)

    def release(self):
        self.page.mouse.up()
        self.settle()

    def slider(self, name):
        return self.page.locator(f'.gp-slider[data-name="{name}"]')

    def slider_value(self, name):
        return float(self.slider(name).locator("[type=text]").input_value())

    def slider_pixel(self, name, share):
        box = self.slider(name).locator("[type=range]").bounding_box()
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    def type_value(self, name, value):
        box = self.slider(name).locator("[type=text]")
        box.fill(str(value))
        box.press("Enter")
        self.settle()
