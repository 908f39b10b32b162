"""Checks an installed `gpcore` command: python -m tests.browser.installed PATH_OF_COMMAND."""

import socket
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, QUIET, Dashboard, served

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    (Path(folder) / "mine.csv").write_text("x,y\n1,2\n2,3.5\n3,3\n4,6\n5,7\n")
    with served([sys.argv[1], "mine.csv", "--no-browser", "--port"], folder) as server:
        address = server.address
        app = Dashboard(playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET), address)
        assert app.trace("posterior", "Data").tolist() == [2, 3.5, 3, 6, 7]
        app.choose("Data", "Flow of the Nile")
        assert len(app.trace("posterior", "Data")) == 100
        assert all(url.startswith((address, "blob:", "data:")) for url in app.requests)
        # A server that listened on every interface would also answer at this loopback address.
        with socket.socket() as probe:
            assert probe.connect_ex(("127.0.0.2", int(address.rpartition(":")[2]))) != 0
print("The installed command serves the dashboard, on localhost only.")
