import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gpcore as gp
from gpcore.analysis.fitted.cadence import Cadence
from gpcore.analysis.fitted.horizon import horizon

SIX_DAY_WEEK = pd.offsets.CustomBusinessDay(weekmask="Mon Tue Wed Thu Fri Sat")
CALENDAR_STEPS = [
    *("MS", "ME", "2MS", "BME", "BMS", "QS", "QE", "QS-FEB", "YS", "YE", "YE-FEB", "YE-JUN"),
    *("W", "2W-WED", "4W", "D", "3D", "30D", "B", SIX_DAY_WEEK),
]
CLOCK_STEPS = ["h", "6h", "15min", "min", "10s", "250ms"]
ZONES = ["Europe/Berlin", "America/New_York", "Australia/Sydney", "Asia/Tokyo"]


def fitted(values, **others):
    frame = pd.DataFrame({**others, "t": values, "y": np.sin(np.arange(len(values)))})
    return gp.Fit.of(frame, [*others, "t"], "y", gp.GP(gp.RBF(), 0.1))


def following(values, steps):
    return horizon(fitted(values), steps)["t"].tolist()


def disordered(dates, rng):
    """With up to a third of the steps missing, but not the last; some repeated, and shuffled."""
    is_kept = rng.random(len(dates)) > rng.uniform(0, 1 / 3)
    kept = np.union1d(np.flatnonzero(is_kept), [len(dates) - 1])
    return dates[rng.permutation(np.append(kept, rng.choice(kept, 5)))]


def random_start(rng):
    return pd.Timestamp("2008-01-01") + pd.Timedelta(days=int(rng.integers(5000)))


@pytest.mark.parametrize("zone", [None, "Europe/Berlin", "America/New_York"])
@pytest.mark.parametrize("step", CALENDAR_STEPS + CLOCK_STEPS, ids=str)
def test_dates_go_on_as_pandas_would(step, zone):
    rng = np.random.default_rng(0)
    for _ in range(3):
        dates = pd.date_range(random_start(rng), periods=rng.integers(120, 160), freq=step, tz=zone)
        found = horizon(fitted(disordered(dates[:-40], rng)), 40)["t"]
        assert found.tolist() == dates[-40:].tolist()
        assert str(found.dt.tz) == str(zone)


@pytest.mark.parametrize("day", [2, 15, 28, 29, 30])
@pytest.mark.parametrize("months", [1, 3, 12])
def test_any_day_of_the_month(day, months):
    start = pd.Timestamp(2014, 1, day, 9, 30)
    dates = pd.DatetimeIndex([start + pd.DateOffset(months=months * i) for i in range(60)])
    assert following(disordered(dates[:30], np.random.default_rng(day)), 30) == dates[30:].tolist()


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("step", ["D", "B", "W", "MS", "ME", "QS"])
def test_local_midnights_that_were_turned_into_utc(step, zone):
    local = pd.date_range(end="2024-06-20", periods=300, freq=step, tz=zone)
    local = local.union(pd.date_range(local[-1], periods=200, freq=step))
    dates = local.tz_convert(None)
    seen = disordered(dates[:300], np.random.default_rng(0))
    assert following(seen, 199) == dates[300:].tolist()


@pytest.mark.parametrize("start", ["2024-03-29", "2024-03-30 12:00", "2024-10-25", "2024-10-26"])
def test_hours_across_a_clock_change(start):
    dates = pd.date_range(start, periods=90, freq="h", tz="Europe/Berlin")
    assert following(dates[:30].delete(25), 60) == dates[30:].tolist()
    assert following(dates[:30].tz_convert(None), 60) == dates[30:].tz_convert(None).tolist()


def test_a_daily_time_in_utc_that_is_shown_in_another_zone():
    dates = pd.date_range("2024-03-01 06:00", periods=300, tz="UTC").tz_convert("Europe/Berlin")
    assert following(dates[:60], 240) == dates[60:].tolist()


def test_shifts_keep_to_the_wall_clock():
    dates = pd.date_range("2024-03-01 06:00", "2024-11-30", freq="8h").tz_localize("Europe/Berlin")
    assert following(dates[:400], len(dates) - 400) == dates[400:].tolist()


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ("2024-01-31 2024-02-29", "2024-03-31 2024-04-30"),
        ("2024-07-01 2024-08-01 2024-09-01", "2024-10-01 2024-11-01"),
        ("2024-01-15 2024-02-15 2024-04-15", "2024-05-15 2024-06-15"),
        ("2024-05-01 2024-05-02 2024-05-03", "2024-05-04 2024-05-05"),
        ("2024-05-03 2024-05-06 2024-05-07 2024-05-09", "2024-05-10 2024-05-13"),
        ("2024-01-14 2024-02-16 2024-03-15 2024-04-17 2024-05-15", "2024-06-15 2024-07-15"),
    ],
)
def test_a_few_dates(seen, expected):
    assert following(pd.to_datetime(seen.split()), 2) == pd.to_datetime(expected.split()).tolist()


@pytest.mark.parametrize("in_utc", [False, True])
def test_a_stray_date_does_not_set_the_step(in_utc):
    weeks = pd.date_range("2024-01-01", periods=60, freq="W", tz="Europe/Berlin")
    weeks = weeks.tz_convert(None) if in_utc else weeks
    stray = pd.DatetimeIndex([weeks[29] + pd.Timedelta(hours=53)])
    assert following(weeks[:30].append(stray), 30) == weeks[30:].tolist()


def test_a_series_goes_on_in_its_latest_step():
    months = pd.date_range("2023-01-01", periods=17, freq="MS")
    assert following(pd.date_range("2022-01-01", "2022-12-31").append(months[:15]), 2) == list(
        months[15:]
    )


def test_irregular_times_go_on_by_their_median_gap():
    gaps = pd.to_timedelta(np.random.default_rng(0).integers(1, 10**6, 42), "s")
    dates = pd.Timestamp("2024-01-01") + pd.TimedeltaIndex(np.cumsum(gaps))
    assert following(dates, 2) == [dates[-1] + k * gaps[1:].median() for k in (1, 2)]


def test_dates_as_objects():
    assert following(pd.date_range("2024-01-01", periods=5).date, 1) == [pd.Timestamp("2024-01-06")]


def test_months_are_equal_steps_of_their_cadence():
    dates = pd.date_range("2024-01-31", periods=6, freq="ME", tz="UTC").delete(3)
    assert np.diff(Cadence.of(dates).steps(dates)).tolist() == [1, 1, 2, 1]


def test_numbers_step_evenly():
    years = following([2005, 2000, 2001, 2003, 2003], 2)
    assert years == [2006, 2007] and isinstance(years[0], int)
    assert_allclose(following(np.round(2020 + np.arange(25) / 12, 3), 12)[-1], 2023)
    assert_allclose(following([0, 1.0, 2.5, 4.2], 2), [5.7, 7.2])


def test_a_forecast_is_the_input_and_then_the_prediction():
    dates = pd.date_range("2020-01-01", periods=27, freq="MS")
    fit = fitted(dates[:24], price=np.arange(24.0) % 5, shop=["a", "b"] * 12)
    rows = pd.DataFrame({"t": dates[24:], "price": 3.0, "shop": "b"})
    found = gp.forecast(fit, 3, 0.8, at={"price": 3.0, "shop": "b"})
    assert_frame_equal(found, rows[["t"]].join(fit.predict(rows, 0.8)))
    assert gp.forecast(fit, 2, along="price")["price"].tolist() == [5, 6]
    with pytest.raises(gp.InputError, match="categories"):
        gp.forecast(fit, 2, along="shop")


@pytest.mark.parametrize("steps", [0, -1, 2.5, "3", 10**9, 10**6])
@pytest.mark.parametrize("step", ["YS", "W", "5B"])
def test_impossible_steps_are_refused(step, steps):
    with pytest.raises(gp.InputError, match="steps"):
        gp.forecast(fitted(pd.date_range("2020-01-01", periods=9, freq=step)), steps)
