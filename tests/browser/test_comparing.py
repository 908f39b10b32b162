import io

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose


def test_from_an_upload_of_groups_to_their_comparison(visit):
    rng = np.random.default_rng(0)
    patient, week = np.divmod(np.arange(72), 6)
    is_treated = patient % 2
    score = (
        20 + week * (1 + 2 * is_treated) + rng.normal(0, 1, 12)[patient] + rng.normal(0, 0.5, 72)
    )
    arm = np.array(["control", "treated"])[is_treated]
    frame = pd.DataFrame({"patient": patient, "week": week, "arm": arm, "score": score})
    app = visit()
    app.upload("trial.csv", frame.to_csv(index=False).encode())
    ends = [app.trace("posterior", name)[-1] for name in ("control", "treated")]
    assert_allclose(ends, [25, 35], atol=1.5)
    assert "score against week, by arm; each patient is a subject" in app.text

    before = app.trace("posterior", "treated")
    app.slider("noise_variance").scroll_into_view_if_needed()
    app.drag(app.slider_pixel("noise_variance", 0.3), app.slider_pixel("noise_variance", 0.99))
    app.page.wait_for_timeout(300)
    assert np.abs(app.trace("posterior", "treated") - before).max() > 0.1
    app.release()
    app.press("Reset")

    app.go("Predict")
    app.press("Ask")
    assert "Credibly higher" in app.chart("answer").text_content()
    app.choose("arm", "control")
    app.reload()
    band = pd.read_csv(io.BytesIO(app.download("Band as CSV")))
    assert ((band["lower"] < -2 * band["x"]) & (-2 * band["x"] < band["upper"])).all()
    app.press("Keep for the report")
    assert "arm = control, less arm = treated" in app.download("Report").decode()


def test_from_an_upload_to_its_change(visit):
    days = pd.date_range("2024-01-01", periods=60)
    level = 50 - 10 * (days >= "2024-02-05") + np.random.default_rng(0).normal(0, 1, 60)
    app = visit()
    app.upload(
        "gauge.csv", pd.DataFrame({"day": days, "level": level}).to_csv(index=False).encode()
    )
    assert "Step between 4 and 5 February 2024" in app.chart("posterior").text_content()

    app.go("Predict")
    app.press("Ask")
    assert app.trace("answer", "Chance that it lies here").max() > 0.95
    assert_allclose(app.trace("answer", "Without the change"), 50, atol=1.5)

    app.choose("Changes", "At known places")
    app.type_into("Known changes in day", "2024-02-05")
    app.page.keyboard.press("Enter")
    app.settle()
    app.reload()
    assert "since then" in app.text
    table = pd.read_csv(io.BytesIO(app.download("Table as CSV")), index_col="quantity")
    assert_allclose(table["estimate"], [-10, -20, -250], rtol=0.12)
