"""Each kind of upload is fitted rightly with no click, and every page follows."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

X = np.linspace(0, 10, 120)


def upload(app, y):
    app.upload("rows.csv", pd.DataFrame({"x": X, "y": y}).to_csv(index=False).encode())
    return app.trace("posterior", "Mean", "x"), app.trace("posterior", "Mean")


def test_counts_on_every_page_and_their_override(visit):
    app = visit()
    app.choose("Data", "Coal mine disasters")
    assert "taken as counts of independent events (Poisson)" in app.text
    mean = app.trace("posterior", "Mean")
    assert 112 * mean.mean() == pytest.approx(191, rel=0.05)

    name = app.page.locator(".gp-slider").first.get_attribute("data-name")
    app.drag(app.slider_pixel(name, 0.5), app.slider_pixel(name, 0.1))
    app.settle()
    assert np.abs(app.trace("posterior", "Mean") - mean).max() > 0.1  # Before the release.
    app.release()
    app.press("Reset")

    app.press("Why this prediction?")
    assert "latent scale, of log disasters" in app.text
    app.go("Prior")
    assert app.chart("prior").evaluate("plot => plot._fullData.every(t => t.y.every(y => y > 0))")
    app.go("Marginal likelihood")
    assert "σ²" in app.chart("map").locator(".ytitle").text_content()
    app.go("Data")
    app.press("Kind of reading, and transforms")
    app.choose("The readings are", "Measurements (Gaussian)")
    app.go("Marginal likelihood")
    assert "τ²" in app.chart("map").locator(".ytitle").text_content()


def test_yes_or_no_in_words(visit):
    app, rng = visit(), np.random.default_rng(0)
    x, mean = upload(app, np.where(rng.random(120) < expit(X - 5), "yes", "no"))
    assert "chance that y is yes" in app.text
    assert 0 < mean.min() < mean.max() < 1
    assert_allclose(mean, expit(x - 5), atol=0.2)
    app.go("Checks")
    assert "Are the chances honest?" in app.text


def test_limits_and_outliers_are_marked_and_do_not_bias_the_curve(visit):
    app, rng = visit(), np.random.default_rng(0)
    y = np.exp(-X / 2 + rng.normal(0, 0.3, 120)).round(3)
    x, mean = upload(app, np.where(y < 0.05, "<0.05", y.astype(str)))
    assert len(app.trace("posterior", "Below this limit")) == (y < 0.05).sum()
    assert_allclose(mean, np.exp(-x / 2 + 0.045), rtol=0.35)

    y = np.sin(X) + rng.normal(0, 0.1, 120)
    y[[20, 50, 90]] = 4, -7777.7, 6
    x, mean = upload(app, y)
    assert "average of the ordinary readings" in app.text
    assert_allclose(app.trace("posterior", "Outliers", "x"), X[[20, 90]])
    assert_allclose(app.trace("posterior", "Outliers far off the chart", "x"), X[[50]])
    assert_allclose(mean, np.sin(x), atol=0.25)
    assert app.chart("posterior").evaluate("plot => plot.layout.yaxis.range[0]") > -10


def test_trials_are_guessed_and_predictions_are_for_a_typical_row(visit):
    app, rng = visit(), np.random.default_rng(0)
    frame = pd.DataFrame({"dose": X, "total": 40, "dead": rng.binomial(40, expit(X - 5))})
    app.upload("rows.csv", frame.to_csv(index=False).encode())
    assert "dead as a share of total" in app.text
    app.go("Predict")
    assert app.page.get_by_label("total", exact=True).input_value() == "40"
    x, shares = (app.trace("predictions", "Predictions", axis) for axis in "xy")
    assert_allclose(shares, expit(x - 5), atol=0.05)
