"""Hurried input is all kept, however late the replies come."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.browser.test_keeping import trial


@pytest.mark.parametrize("delay", [0, 400])
def test_hurried_input_is_all_kept(visit, delay):
    app = visit()
    handle = app.slider("length_scale").locator("[type=range]")
    start, press = int(handle.input_value()), int(handle.get_attribute("max")) / 50
    app.delay_replies(delay)
    for name in ["length_scale"] * 10 + ["noise_variance"]:
        app.slider(name).locator("[type=range]").press("ArrowRight")
        app.page.wait_for_timeout(70)
    app.settle()
    app.reload()
    assert (int(handle.input_value()) - start) / press == pytest.approx(10, abs=0.4)
    assert app.slider_value("noise_variance") > 0.25

    app.go("Conditioning")
    app.press("Sketch pad")
    app.press("None")
    app.delay_replies(delay)
    places = np.linspace(-4.5, 4.5, 10)
    for pixel in [app.pixel("sketch", x, np.sin(x)) for x in places]:
        app.page.mouse.click(*pixel)
        app.page.wait_for_timeout(70)
    app.settle()
    app.reload()
    assert_allclose(app.trace("sketch", "Points", "x"), places, atol=0.05)


@pytest.mark.parametrize("delay", [0, 400])
def test_hurried_filters_and_downloads_match_what_was_typed(visit, delay):
    app = visit()
    app.upload("trial.csv", trial())
    app.go("Data")
    app.press("Filter the rows")
    app.choose("Filter by", "day")
    app.delay_replies(delay)
    app.type_into("From", 10)
    app.page.get_by_label("To", exact=True).click(click_count=3)
    app.page.keyboard.type("109", delay=350)  # The reply to From comes in the middle.
    app.page.keyboard.press("Enter")
    app.settle()
    assert "100 rows. 20 left out" in app.text

    app.go("Predict")
    app.choose("Predict for", "Forecast")
    app.type_into("Steps ahead", 24)
    rows = pd.read_csv(io.BytesIO(app.download("Download as CSV")))
    assert rows["day"].tolist() == list(range(110, 134))
