import io
import re

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

import gpcore as gp

HOSTILE = "![x](http://localhost:9/y) <b>%{y}</b> :red[$a$]", "=1+1 <img src=//localhost:9/z>"


def series(names=("day", "level")):
    rng = np.random.default_rng(0)
    level = 10 + np.sin(np.arange(60) / 6) + rng.normal(0, 0.1, 60)
    level[7] = np.nan
    frame = pd.DataFrame({names[0]: pd.date_range("2024-01-01", periods=60), names[1]: level})
    return frame.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y").encode()


def test_from_upload_to_downloads_and_back(visit, browser, tmp_path):
    app = visit(timezone_id="Pacific/Auckland")
    app.upload("river.csv", series())
    assert "59 rows. 1 left out" in app.text
    assert re.fullmatch(r"data=[0-9a-f]{12}", app.page.url.partition("?")[2])
    assert app.trace("posterior", "Data", "x")[0].startswith("2024-01-01T00:00")
    mean = app.trace("posterior", "Mean")
    assert 10.8 < mean.max() < 11.2

    app.upload("empty.csv", b"\n")
    assert "The file is empty" in app.text
    assert_allclose(app.trace("posterior", "Mean"), mean)
    later = visit()
    assert "392 rows" in later.text  # Another visitor has data of their own.

    app.go("Predict")
    predictions = pd.read_csv(io.BytesIO(app.download("Download as CSV")), parse_dates=["day"])
    assert predictions["day"][0] == pd.Timestamp("2024-03-01")
    app.press("Ask")
    app.press("Keep for the report")
    app.press("Take it away")
    (tmp_path / "report.html").write_bytes(app.download("Report"))
    saved = app.download("Saved analysis")
    assert_allclose(gp.load(saved).predict(predictions)["mean"], predictions["predicted_level"])

    report = browser.new_context(offline=True).new_page()
    report.goto((tmp_path / "report.html").as_uri())
    assert "The highest point" in report.inner_text("body")
    assert report.locator(".js-plotly-plot").count() >= 3
    report.context.close()

    later.upload("analysis.gp", saved)
    assert "59 rows. 1 left out" in later.text
    assert_allclose(later.trace("posterior", "Mean"), mean, rtol=1e-9)


def test_column_names_stay_text_on_every_page(visit):
    app = visit()
    app.upload("<i>`odd`.csv", series(HOSTILE))
    assert app.chart("posterior").locator(".ytitle").text_content() == HOSTILE[1]
    for title in "Prior", "Marginal likelihood", "Data", "Models", "Checks", "Predict":
        app.go(title)
        assert HOSTILE[1] in app.text
        assert not app.page.locator("[data-testid=stMain] img, a[href*='localhost:9']").count()


def test_a_preview_offers_no_download_that_would_run_a_formula(visit):
    app = visit()
    app.go("Data")
    app.page.get_by_test_id("stDataFrame").first.hover()
    app.page.get_by_role("button", name="Search").first.wait_for()
    assert not app.page.get_by_role("button", name="Download as CSV").count()


def test_charts_save_as_png_and_svg(visit):
    app = visit()
    app.chart("posterior").hover()
    for kind, start in ("PNG", b"\x89PNG"), ("SVG", b"<svg"):
        with app.page.expect_download() as started:
            app.page.get_by_role("button", name=f"Download as {kind}").click()
        assert started.value.path().read_bytes().startswith(start)
