import numpy as np
import pandas as pd
import pytest
from scipy import stats

import gpcore as gp
from gpcore import progress
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.warp import target_warps
from gpcore.analysis.search import (
    held_out_scores,
    search,
    winner,
    with_cycle,
    with_transformed_target,
    with_varying_noise,
)
from gpcore.model.periodogram import strongest_peaks


def table(x, y):
    return pd.DataFrame({"x": x, "y": y})


def wave(x, period):
    return np.sin(2 * np.pi * x / period)


def periods(fit):
    return sorted(each.period * fit.encoding.inputs[each.position].sd for each in fit.cycles)


def test_candidates_are_repeatable_light_and_include_the_line(rng):
    x = rng.uniform(0, 5, 50)
    frame = table(x, np.tanh(3 * x - 7) + rng.normal(0, 0.1, 50))
    first, second = (list(search(Dataset.of(frame, "x", "y"))) for _ in range(2))
    assert [(c.title, c.score) for c in first] == [(c.title, c.score) for c in second]
    assert len({c.title for c in first}) == len(first)
    assert not any("posterior" in vars(c.fit) for c in first)
    (line,) = (c for c in first if c.is_baseline)
    expected = np.polyval(np.polyfit(x, frame.y, 1), x)
    np.testing.assert_allclose(line.fit.predict(frame)["mean"], expected, atol=0.02)
    assert first[0].held_out.rmse < 0.15 < line.held_out.rmse


def test_held_out_scores_match_refitting_without_each_row(rng):
    x = np.linspace(-1, 1, 15)
    frame = table(x, 50 + 9 * x**2 + rng.normal(size=15))
    fit = gp.fit(frame, "x", "y", gp.RBF())
    fit = fit.with_model(fit.model)
    z, sd = (frame - frame.mean()) / frame.std(), frame.y.std()
    each = [fit.model.condition(z.x.drop(i), z.y.drop(i)).predict([z.x[i]]) for i in z.index]
    errors = sd * (z.y - [p.mean[0] for p in each])
    stds = sd * np.array([p.observed_std[0] for p in each])
    found = held_out_scores(fit)
    assert found.rmse == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert found.log_density == pytest.approx(stats.norm.logpdf(errors, scale=stds).mean())
    assert found.coverage == np.mean(np.abs(errors) < 1.96 * stds)


def test_a_watcher_can_stop_the_search(auto_frame):
    fractions = []

    def watcher(task, fraction):
        fractions.append(fraction)
        if fraction > 0.5:
            raise TimeoutError

    found = []
    with progress.watch(watcher), pytest.raises(TimeoutError):
        found.extend(search(Dataset.of(auto_frame, "horsepower", "mpg")))
    assert len(fractions) > 20
    assert held_out_scores(winner(found)).rmse < 0.6 * auto_frame.mpg.std()


@pytest.mark.parametrize("inputs", [1, 4])
def test_pure_noise_has_no_signal(rng, inputs):
    frame = pd.DataFrame(rng.normal(size=(80, inputs + 1))).add_prefix("c")
    fit = gp.fit(frame, list(frame.columns[1:]), "c0")
    assert isinstance(fit.model.kernel, gp.Constant)
    assert "no signal" in fit.notes[0]
    assert 0.9 < fit.predict(frame[:1])["std"][0] / (frame.c0.std() / 80**0.5) < 2.5


def test_a_growing_season_on_a_trend_is_forecast_from_dates(rng):
    months = np.arange(120)
    truth = np.exp(3 + months / 90 + 0.2 * wave(months, 12) + 0.1 * wave(months, 4))
    dates = pd.date_range("2001-01-01", periods=120, freq="MS")
    frame = table(dates, truth * rng.lognormal(0, 0.02, 120))
    fit = gp.fit(frame[:96], "x", "y")
    assert periods(fit) == [pytest.approx(365.2425 * 86400, rel=1e-12)]
    np.testing.assert_allclose(fit.predict(frame[96:])["mean"], truth[96:], rtol=0.08)


def test_two_cycles(rng):
    x = np.arange(130.0)
    fit = gp.fit(table(x, wave(x, 7) + wave(x, 23.6) + rng.normal(0, 0.2, 130)), "x", "y")
    assert periods(fit) == pytest.approx([7, 23.6], rel=0.02)


@pytest.mark.parametrize(
    "week",
    [
        lambda day, weekend: day + weekend,
        lambda day, weekend: day + 4 * weekend,
        lambda day, weekend: day * (1 - 0.9 * weekend),
    ],
)
def test_numbered_hours_with_a_daily_cycle_are_tried_for_a_week(rng, week):
    hours = np.arange(900.0)
    y = week(wave(hours, 24) + 0.5 * wave(hours, 12), hours % 168 >= 120)
    fit = gp.fit(table(hours, y + rng.normal(0, 0.3, 900)), "x", "y")
    assert pytest.approx(168, rel=0.005) in periods(fit)
    found = fit.predict({"x": hours[-168:] + 168})["mean"]
    assert np.sqrt(np.mean((found - y[-168:]) ** 2)) < 0.25 * y.std()


def test_an_alias_goes_with_its_cycle(rng):
    nights = np.repeat(rng.choice(400, 100, replace=False), 3) + rng.uniform(0, 0.25, 300)
    first, second = strongest_peaks(nights, wave(nights, 9.4) + rng.normal(0, 0.2, 300), 2)
    assert first.period == pytest.approx(9.4, rel=0.005)
    assert second.variance < first.variance / 20


def test_a_skewed_positive_target_gets_positive_bands(rng):
    x = rng.uniform(0, 6, 80)
    fit = gp.fit(table(x, np.exp(1.5 * np.sin(x) + rng.normal(0, 0.4, 80))), "x", "y")
    assert fit.predict({"x": np.linspace(-5, 12, 50)}).observed_lower.min() > 0


@pytest.mark.parametrize("least", [0.0, 1e-6])
def test_ties_at_the_least_value_make_no_spike(rng, least):
    values = np.r_[np.full(40, least), 1e-5, rng.lognormal(size=100)]
    warps = target_warps(values)
    assert len(warps) == 2
    for warp in warps:
        assert warp.slope(values).max() < 10 * warp.slope(np.median(values))


def test_a_skewed_input_is_transformed_wherever_its_zero_lies(rng):
    log_x = rng.normal(0, 2, 90)
    frame = table(np.exp(log_x), np.sin(log_x) + rng.normal(0, 0.15, 90))
    fit, moved = gp.fit(frame, "x", "y"), gp.fit(frame.assign(x=frame.x - 40), "x", "y")
    assert "x" in fit.encoding.warps
    x = np.array([-3, 0.1, 1, 10])
    np.testing.assert_allclose(fit.predict({"x": x}), moved.predict({"x": x - 40}), atol=1e-4)
    np.testing.assert_allclose(fit.predict({"x": x[1:]})["mean"], np.sin(np.log(x[1:])), atol=0.2)


def test_each_text_input_gets_its_own_relevance(rng):
    frame = pd.DataFrame({name: rng.choice(list("pqr"), 90) for name in ("matters", "idle")})
    frame["x"] = rng.uniform(0, 5, 90)
    frame["y"] = np.sin(frame.x + 2 * (frame.matters == "p")) + rng.normal(0, 0.1, 90)
    fit = gp.fit(frame, ["matters", "idle", "x"], "y")
    matters, idle = fit.model.kernel.terms[0].factors[1].length_scale
    assert idle > 5 * matters


def test_noise_that_grows_is_found_and_can_be_added(rng):
    x = rng.uniform(0, 1, 200)
    frame = table(x, np.sin(6 * x) + rng.normal(0, 0.05 + 0.5 * x))
    for fit in gp.fit(frame, "x", "y"), with_varying_noise(gp.fit(frame, "x", "y", gp.RBF())):
        found = fit.predict({"x": [0.1, 0.5, 0.9]}).observed_std
        np.testing.assert_allclose(found, [0.1, 0.3, 0.5], rtol=0.3)


def test_a_cycle_is_added_once(rng):
    x = np.arange(120.0)
    frame = table(x, x / 30 + wave(x, 8.5) + rng.normal(0, 0.2, 120))
    line = gp.fit(frame, "x", "y", gp.Linear())
    mended = with_cycle(line)
    assert periods(mended) == [pytest.approx(8.5, rel=0.01)]
    assert periods(with_cycle(line, 8.5 / frame.x.std())) == [pytest.approx(8.5, rel=0.01)]
    assert held_out_scores(mended).rmse < 0.25
    assert with_cycle(mended) is None


def test_only_a_skewed_target_is_transformed(rng):
    x = rng.uniform(0, 4, 60)
    log_y = x + rng.normal(0, 0.3, 60)
    plain = gp.fit(table(x, np.exp(log_y)), "x", "y", gp.RBF())
    mended = with_transformed_target(plain)
    assert mended.encoding.target.warp.title == "log"
    assert held_out_scores(mended).log_density > held_out_scores(plain).log_density + 0.3
    assert with_transformed_target(mended) is None
    assert with_transformed_target(gp.fit(table(x, log_y), "x", "y", gp.RBF())) is None
