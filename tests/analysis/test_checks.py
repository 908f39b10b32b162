import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.checks import check
from gpcore.analysis.search import held_out_scores, searched_again


def sample(rows, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(0, 10, rows), rng.normal(size=rows)


def fitted(x, y, kernel=None, **options):
    return gp.fit(pd.DataFrame({"x": x, "y": y}), "x", "y", kernel or gp.RBF(), **options)


def titles(fit):
    return [finding.title for finding in check(fit).findings]


def mended(fit, title):
    """The fit after the repair of its first finding, which must help and leave nothing to find."""
    finding = check(fit).findings[0]
    assert finding.title == title
    repaired = finding.repair(fit)
    assert held_out_scores(repaired).log_density > held_out_scores(fit).log_density + 0.05
    assert titles(repaired) == []
    return repaired


@pytest.mark.parametrize(("rows", "repeats"), [(40, 60), (200, 20), (30_000, 2)])
def test_sound_fits_get_no_alarms(rows, repeats):
    alarms = 0
    for seed in range(repeats):
        x, noise = sample(rows, seed)
        frame = pd.DataFrame({"x": x, "y": np.sin(x) + 0.3 * noise})
        model = gp.GP(gp.RBF(0.6, 2.0), 0.09 / frame["y"].var())
        alarms += len(titles(gp.Fit.of(frame, "x", "y", model)))
    assert alarms <= repeats // 50


def test_an_exact_fit_gets_no_alarms():
    x, _ = sample(50)
    assert titles(fitted(x, 3 * x - 4)) == []


def test_what_the_page_draws():
    x, noise = sample(3000)
    frame = pd.DataFrame({"x": x, "y": 50 + 10 * x + noise}, index=np.arange(3000)[::-1])
    checks = check(gp.Fit.of(frame, "x", "y", gp.GP(gp.Polynomial(1), 1 / frame["y"].var())))
    assert checks.rows.index.equals(frame.index) and checks.forecasts is None
    np.testing.assert_allclose(checks.rows["predicted"], 50 + 10 * x, atol=0.1)
    np.testing.assert_allclose(checks.rows["residual"], noise, atol=0.1)
    np.testing.assert_allclose(checks.coverage["achieved"], checks.coverage["stated"], atol=0.03)
    assert len(checks.quantiles) <= 400
    assert checks.quantiles["residual"].max() == checks.rows["residual"].max()
    middle = checks.quantiles.query("-2 < normal < 2")
    np.testing.assert_allclose(middle["residual"], middle["normal"], atol=0.1)


def test_forecasts_do_not_see_past_their_cutoff():
    days = pd.date_range("2024-01-01", periods=100)
    frame = pd.DataFrame({"day": days, "y": 10.0 * (np.arange(100) >= 80)})
    fit = gp.Fit.of(frame, "day", "y", gp.GP(gp.Matern(1.5, 0.3), 0.01))
    forecasts = check(fit).forecasts
    assert forecasts["cutoff"].unique().tolist() == list(days[[69, 79, 89]])
    assert forecasts["x"].tolist() == list(days[70:])
    np.testing.assert_allclose(forecasts["predicted"][:20], 0, atol=1e-9)
    assert forecasts["predicted"][20] > 8


def test_noise_that_varies():
    x, noise = sample(200)
    mended(fitted(x, np.sin(x) + (0.05 + 0.06 * x) * noise), "The noise varies with x")


def test_noise_that_grows_with_the_target():
    x, noise = sample(200)
    repaired = mended(fitted(x, np.exp(1.5 * np.sin(x) + 0.3 * noise)), "The noise varies with y")
    assert not repaired.encoding.target.warp.is_linear


def test_a_cycle_left_over():
    x, noise = sample(150)
    y = x + 0.5 * np.sin(2 * np.pi * x / 0.7) + 0.3 * noise
    repaired = mended(fitted(x, y, gp.Polynomial(1)), "A cycle is left in the residuals")
    period = next(each.value for each in repaired.model.parameters if each.field == "period")
    assert period * x.std(ddof=1) == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize(
    ("errors", "title"), [([2, -2.5, 3], "3 rows are outliers"), ([50], "1 row is an outlier")]
)
def test_outliers_are_left_out_and_counted(errors, title):
    x, noise = sample(200)
    y = np.sin(x) + 0.2 * noise
    y[1 : 1 + len(errors)] += errors
    y[0] = np.nan
    left_out = mended(fitted(x, y, likelihood=gp.Gaussian()), title).dataset.left_out
    assert {why: list(rows) for why, rows in left_out.items()} == {
        "no value for “y”": [0],
        "outliers": [1, 2, 3][: len(errors)],
    }


@pytest.mark.parametrize(
    ("changes", "title"),
    [
        ({"noise_variance": 0.03}, "The bands are too narrow"),
        ({"noise_variance": 1.0}, "The bands are too wide"),
        ({"length_scale": 4.0}, "The curve misses structure"),
    ],
)
def test_settings_that_are_off(changes, title):
    x, noise = sample(100)
    fit = fitted(x, 1.5 * np.exp(-((x - 5) ** 2) / 3) + x / 5 + 0.3 * noise)
    mended(fit.with_model(fit.model.with_parameters(changes)), title)


def test_no_signal_and_too_few_rows():
    assert titles(fitted(*sample(100))) == ["The fit explains next to nothing"]
    assert titles(fitted([1, 2, 4], [1, 3, 2])) == ["Too few rows"]


def test_a_repair_that_searches_again_keeps_what_was_settled(rng):
    sales = np.exp(5 + rng.normal(0.03, 0.05, 90).cumsum())
    frame = pd.DataFrame({"month": pd.date_range("2010", periods=90, freq="MS"), "sales": sales})
    fit = gp.fit(frame, "month", "sales", transforms={"sales": "sqrt"})
    assert searched_again(fit, fit.dataset.without_outliers([40])).encoding.target.warp.power == 0.5
    assert searched_again(fit.with_settled({}), fit.dataset).encoding.target.warp.power == 0
