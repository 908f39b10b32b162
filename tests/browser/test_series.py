import io
import re

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose


def test_from_a_monthly_upload_to_its_forecast_and_backtest(visit):
    months, dates = np.arange(80), pd.date_range("2015-01-01", periods=80, freq="MS")
    wandering = np.random.default_rng(0).normal(0, 1.5, 80).cumsum()
    sales = 100 + months + wandering + 20 * np.sin(months * np.pi / 6)
    app = visit()
    frame = pd.DataFrame({"month": dates, "sales": sales})
    app.upload("sales.csv", frame[:72].to_csv(index=False).encode())
    assert "Random walk: size" in app.text and "Part 2" not in app.text
    mean = app.trace("posterior", "Mean")
    app.reload()
    app.press("How it was computed")
    assert "Averaged over" in app.text
    assert_allclose(app.trace("posterior", "Mean"), mean)

    app.go("Models")
    assert "A trend that rises" in app.text and "cycle of 1 year" in app.text

    app.go("Predict")
    forecast = pd.read_csv(io.BytesIO(app.download("Download as CSV")), parse_dates=["month"])
    assert forecast["month"].tolist() == dates[72:].tolist()
    assert_allclose(forecast["predicted_sales"], sales[72:], atol=10)

    app.go("Checks")
    assert re.search(r"error is \d+% less than that of repeating the last year", app.text)
    app.chart("forecasts").wait_for()
