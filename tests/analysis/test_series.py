"""Series: the calendar, models that wander, and forecasts from earlier cut-offs."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.checks.forecasts import forecast_verdict
from gpcore.analysis.fitted.describe import title
from gpcore.analysis.fitted.editing import with_kernel


def monthly(y, dates="MS"):
    return pd.DataFrame({"date": pd.date_range("1958-01-01", periods=len(y), freq=dates), "y": y})


def seasonal(rng, months):
    season = np.resize([0, 1, 0, 2, 1, 0, -1, -3, 0, 1, 2, 9], months)
    return 100 + season + rng.normal(0.1, 0.3, months).cumsum() + rng.normal(0, 0.3, months)


@pytest.mark.parametrize(
    ("dates", "days"), [("MS", 0), ("ME", 0), ("MS", 14), ("QE", 0), ("YS", 0)]
)
def test_months_are_equal_steps(rng, dates, days):
    frame = monthly(rng.normal(size=30).cumsum(), dates)
    frame["date"] += pd.Timedelta(days=days)
    encoding = gp.fit(frame, "date", "y").encoding
    steps = np.diff(encoding.x[:, 0])
    assert_allclose(steps, steps[0], rtol=1e-11)
    assert (encoding.decode(encoding.x).date.dt.round("s") == frame.date).all()


def test_a_sharp_season_has_a_period_of_one_year_and_no_outliers(rng):
    y = seasonal(rng, 72)
    fit = gp.fit(monthly(y[:60]), "date", "y")
    assert "cycle of 1 year" in title(fit)
    assert not len(fit.outliers)
    assert np.abs(gp.forecast(fit, 12)["mean"] - y[60:]).mean() < 1.5


def test_a_random_walk_is_forecast_from_its_end_with_a_band_that_grows():
    held, growths = [], []
    for seed in range(25):
        y = np.random.default_rng([7, seed]).normal(size=60).cumsum()
        found = gp.forecast(gp.fit(monthly(y[:50], "YS"), "date", "y"), 10)
        held += list((found.observed_lower < y[50:]) & (y[50:] < found.observed_upper))
        growths.append(found.observed_std.iloc[-1] / found.observed_std.iloc[0])
    assert 0.88 < np.mean(held) < 1
    assert np.median(growths) == pytest.approx(10**0.5, rel=0.3)


def test_the_day_and_the_week_with_gaps_uneven_steps_and_another_input(rng):
    hours, warmth = np.sort(rng.uniform(0, 24 * 42, 500)), rng.normal(size=500)
    truth = np.sin(2 * np.pi * hours / 24) + np.cos(2 * np.pi * hours / 168) + warmth
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(hours, unit="h").round("s")
    frame = pd.DataFrame({"date": dates, "warmth": warmth, "y": rng.normal(truth, 0.2)})
    fit = gp.fit(frame[:420].drop(range(100, 160)), ["date", "warmth"], "y")
    periods = sorted(each.period * fit.encoding.inputs[0].sd for each in fit.cycles)
    assert periods == pytest.approx([86_400, 604_800], rel=1e-12)
    assert np.abs(fit.predict(frame[420:])["mean"] - truth[420:]).mean() < 0.15


def test_dated_noise_has_no_signal(rng):
    assert title(gp.fit(monthly(rng.normal(size=96)), "date", "y")) == "No signal"


def test_a_backtest_is_refitted_and_set_against_the_same_month_a_year_before(rng):
    frame = monthly(seasonal(rng, 100))
    fit = gp.fit(frame, "date", "y")
    checks = gp.check(fit)
    first = checks.forecasts[checks.forecasts.cutoff == checks.forecasts.cutoff.iloc[0]]
    assert_allclose(first.naive, frame.y[58:68])
    errors = checks.forecasts[["predicted", "naive"]].sub(checks.forecasts.actual, axis=0).abs()
    assert checks.forecast_skill == pytest.approx(1 - errors.predicted.mean() / errors.naive.mean())
    assert "repeating the last year" in forecast_verdict(fit, checks.forecasts)

    too_noisy = fit.with_model(fit.model.with_parameters({"noise_variance": 5.0}))
    widths = [
        (each.upper - each.lower).mean()
        for each in (gp.check(too_noisy).forecasts, checks.forecasts)
    ]
    assert widths[0] == pytest.approx(widths[1], rel=0.3)


def test_a_chosen_random_walk_is_not_pinned_at_the_middle(rng):
    y = np.abs(np.arange(-30, 31)) + rng.normal(0, 0.5, 61)
    fit = gp.fit(frame := monthly(y), "date", "y", gp.RandomWalk())
    for each in fit, with_kernel(fit, gp.DriftingTrend()).optimized():
        assert each.predict(frame)["mean"][30] < 3


def test_a_steady_season_in_small_counts_is_found_and_a_walk_has_none(rng):
    counts = rng.poisson(np.exp(0.7 + 0.6 * np.sin(np.arange(60) * np.pi / 6)))
    assert title(gp.fit(monthly(counts), "date", "y")).startswith("Cycle of 1 year")
    assert not gp.fit(monthly(rng.normal(size=300).cumsum(), "W"), "date", "y").cycles


def test_growth_that_speeds_up_over_decades_is_followed(rng):
    years = np.arange(480) / 12
    truth = 300 + 0.7 * years + 0.015 * years**2 + 3 * np.sin(2 * np.pi * years)
    found = gp.forecast(gp.fit(monthly(rng.normal(truth, 0.3)[:420]), "date", "y"), 60)
    assert np.abs(found["mean"] - truth[420:]).max() < 1
