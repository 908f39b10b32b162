"""Work outlasts a reload and a restart, and stays with its browser."""

import signal
import sys

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from tests.browser.driver import Dashboard, served


def trial(rows=120):
    rng = np.random.default_rng(0)
    day = np.arange(rows)
    level = np.sin(day * 12 / rows) + rng.normal(0, 0.1, rows)
    return pd.DataFrame({"day": day, "secret level": level}).to_csv(index=False).encode()


def restart(server, app):
    server.kill()
    app.page.wait_for_selector("[data-test-connection-state=CONNECTED]", state="detached")
    server.start()
    app.page.wait_for_selector("[data-test-connection-state=CONNECTED]")
    app.settle()


def test_reload_second_tab_another_visitor_and_a_killed_server(visit, server):
    app = visit()
    app.upload("trial.csv", trial())
    found = app.trace("posterior", "Mean")
    app.type_value("noise_variance", 2)
    own = app.trace("posterior", "Mean")
    assert np.abs(own - found).max() > 0.01

    app.reload()
    assert_allclose(app.trace("posterior", "Mean"), own)
    second = visit(context=app.context)
    assert_allclose(second.trace("posterior", "Mean"), own)
    assert "gpcore" not in app.page.evaluate("document.cookie")

    stranger = visit(app.page.url)
    assert "is not here" in stranger.text and "392 rows" in stranger.text
    assert "secret" not in stranger.text and not stranger.option("Data", "trial.csv").count()

    second.type_value("noise_variance", 3)
    app.press("Posterior draws")
    assert "changed in another tab" in app.text and app.slider_value("noise_variance") == 3

    restart(server, app)
    app.press("Undo")
    assert_allclose(app.trace("posterior", "Mean"), own)
    app.press("Undo")
    assert_allclose(app.trace("posterior", "Mean"), found)
    app.press("Redo")
    assert app.slider_value("noise_variance") == 2


def test_a_restart_returns_to_the_open_analysis_and_not_to_the_address_first_loaded(visit, server):
    app = visit(f"{server.address}/?data=auto")
    app.upload("trial.csv", trial())
    restart(server, app)
    assert "120 rows" in app.text
    app.go("Data")
    app.page.go_back()
    app.page.get_by_role("heading", name="Posterior", exact=True).wait_for()


def test_a_paste_from_the_clipboard_is_a_new_analysis(visit):
    app = visit()
    app.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.upload("trial.csv", trial())
    app.go("Data")
    app.press("Paste other data")
    cells = "dose\tresponse\r\n1\t2,5\r\n2\t3,5\r\n3\t3,0\r\n4\t6,5\r\n"
    app.page.evaluate("cells => navigator.clipboard.writeText(cells)", cells)
    app.page.get_by_label("Cells copied from a spreadsheet").press("ControlOrMeta+v")
    app.press("Use these")
    assert app.trace("scatter", "Data").tolist() == [2.5, 3.5, 3, 6.5]
    app.page.keyboard.press("Escape")
    app.choose("Data", "trial.csv")
    assert "120 rows" in app.text


def test_ctrl_c_during_a_search_exits_cleanly_with_the_upload_saved(browser, capfd):
    with served([sys.executable, "-m", "gpcore.ui.launch", "--no-browser", "--port"]) as server:
        app = Dashboard(browser, server.address)
        file = {"name": "long.csv", "mimeType": "text/csv", "buffer": trial(60_000)}
        app.page.locator("input[type=file]").first.set_input_files(file)
        app.page.get_by_text("60,000 rows").wait_for()
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        app.context.close()
        assert list(server.home.rglob("*.json")) and "Traceback" not in capfd.readouterr().err
