"""Checks an installed `gpcore` command: python -m tests.browser.installed PATH_OF_COMMAND."""

import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, QUIET, ROOT, Dashboard, served

NILE = ROOT / "data" / "nile.csv"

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
        app.go("Predict")
        app.page.get_by_role("tab", name="Take it away").click()
        (Path(folder) / "nile.gp").write_bytes(app.download("Saved analysis"))
    rows = "".join(f"{1900 + year},{900 + year + 40 * (year % 3)}\n" for year in range(30))
    (Path(folder) / "next.csv").write_text(NILE.read_text().partition("\n")[0] + "\n" + rows)
    subprocess.run(
        [sys.argv[1], "run", "nile.gp", "next.csv", "--out", "out"], cwd=folder, check=True
    )
    assert "30 rows" in (Path(folder) / "out" / "next.html").read_text("utf-8")
print("The installed command serves the dashboard, on localhost only, and runs a batch.")
