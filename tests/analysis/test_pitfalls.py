"""The ways in which GP tools commonly fail their users, each with default settings."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import gpcore as gp


def table(x, curve, noise, seed=0):
    return pd.DataFrame(
        {"x": x, "y": curve(x) + np.random.default_rng(seed).normal(0, noise, len(x))}
    )


def error(fit, x, curve):
    return np.sqrt(np.mean((fit.predict({"x": x})["mean"] - curve(x)) ** 2))


def noise_sd(fit):
    at = fit.predict(fit.dataset.frame.head(200))
    return np.sqrt(np.mean(at.observed_std**2 - at["std"] ** 2))


def test_a_gap_returns_to_the_level_of_the_data():
    x = np.r_[np.linspace(0, 9, 24), np.linspace(35, 44, 24)]
    fit = gp.fit(table(x, lambda x: 870 + 2 * np.cos(x), 0.1), "x", "y")
    assert np.abs(fit.predict({"x": [22, 90]})["mean"] - 870).max() < 3
    assert error(fit, x, lambda x: 870 + 2 * np.cos(x)) < 0.1


def test_widely_spaced_points_are_joined():
    x = np.arange(28) * 400.0
    fit = gp.fit(table(x, lambda x: np.sin(x / 1900), 0.04), "x", "y")
    assert error(fit, x[:-1] + 200, lambda x: np.sin(x / 1900)) < 0.06


def test_a_fast_wiggle_is_not_noise():
    x = np.linspace(0, 1, 140)
    fit = gp.fit(table(x, lambda x: np.sin(100 * x), 0.1), "x", "y")
    assert error(fit, x, lambda x: np.sin(100 * x)) < 0.1


def test_replicates_all_count():
    fit = gp.fit(table(np.repeat(np.arange(9.0), 6), np.sqrt, 0.3), "x", "y")
    assert len(fit.dataset) == 54
    assert 0.22 < noise_sd(fit) < 0.4


def test_an_exact_line():
    fit = gp.fit(table(np.linspace(-2, 5, 60), lambda x: 7 - 2 * x, 0), "x", "y")
    x = np.linspace(-2, 5, 33)
    at = fit.predict({"x": x})
    np.testing.assert_allclose(at["mean"], 7 - 2 * x, atol=1e-3)
    assert at["std"].between(0, 1e-2).all()


def test_a_constant_target_is_named():
    with pytest.raises(gp.InputError, match="does not vary"):
        gp.fit(pd.DataFrame({"x": range(9), "y": 0.3}), "x", "y")


@pytest.mark.parametrize(
    ("x_unit", "x_offset", "y_unit", "y_offset"),
    [(1, 1.6e12, 1, 0), (1e-7, 0, 1, 0), (1, 0, 1e6, 0), (1, 0, 1e-6, 0), (1, 0, 1.8, 5000)],
)
def test_units_and_offsets_change_nothing(x_unit, x_offset, y_unit, y_offset):
    frame = table(np.arange(40) * 100.0, lambda x: np.sin(x / 500), 0.15)
    moved = pd.DataFrame({"x": frame.x * x_unit + x_offset, "y": frame.y * y_unit + y_offset})
    expected, found = (gp.fit(each, "x", "y").predict(each) for each in (frame, moved))
    np.testing.assert_allclose((found["mean"] - y_offset) / y_unit, expected["mean"], atol=1e-6)
    np.testing.assert_allclose(found["std"] / y_unit, expected["std"], rtol=1e-4)


def test_the_band_for_readings_holds_the_readings():
    frame = table(np.linspace(0, 9, 180), np.cos, 0.6)
    at = gp.fit(frame, "x", "y").predict(frame)
    assert 0.91 <= frame.y.between(at.observed_lower, at.observed_upper).mean() <= 0.98
    assert frame.y.between(at.lower, at.upper).mean() < 0.5


@pytest.mark.parametrize("first_harmonic", [1.0, 0.4])
def test_a_period_is_neither_a_multiple_nor_a_harmonic(first_harmonic):
    def wave(x):
        return first_harmonic * np.sin(2 * np.pi * x / 5.9) + 0.7 * np.cos(4 * np.pi * x / 5.9)

    fit = gp.fit(table(np.random.default_rng(1).uniform(0, 50, 110), wave, 0.1), "x", "y")
    periods = [each.period * fit.encoding.inputs[each.position].sd for each in fit.cycles]
    assert periods == [pytest.approx(5.9, abs=0.1)]
    assert error(fit, np.linspace(50, 62, 50), wave) < 0.1


def test_many_rows_on_few_inputs_need_no_square_matrix():
    frame = table(np.tile(np.arange(50.0), 400), lambda x: 10 * np.tanh(x / 9 - 3), 3)
    tracemalloc.start()
    fit = gp.fit(frame, "x", "y")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(frame) ** 2 / 30
    assert noise_sd(fit) == pytest.approx(3, rel=0.03)


def test_error_bars_are_in_the_targets_units():
    x, bars = np.linspace(0, 9, 44), np.tile([200.0, 8.0], 22)
    frame = table(x, lambda x: 400 * np.sin(x), bars).assign(bar=bars)
    assert error(gp.fit(frame, "x", "y", y_error="bar"), x, lambda x: 400 * np.sin(x)) < 12


def test_a_periodic_kernel_on_two_inputs():
    x = np.random.default_rng(0).uniform(0, 6, (90, 2))
    frame = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": np.sin(np.pi * x).sum(axis=1)})
    assert np.linalg.eigvalsh(gp.Periodic(2.0)(x)).min() > -1e-9
    fit = gp.fit(frame[:70], ["a", "b"], "y", kernel=gp.Periodic(period=(1.0, 1.0)))
    np.testing.assert_allclose(fit.predict(frame[70:])["mean"], frame.y[70:], atol=0.05)


def test_three_rows_get_a_wide_band_and_a_note():
    fit = gp.fit(pd.DataFrame({"x": [0, 1, 3], "y": [2, 9, 4]}), "x", "y")
    at = fit.predict({"x": np.linspace(-1, 4, 101)})
    assert at["mean"].between(2, 9).all()
    assert at["mean"].diff().abs().max() < 0.5
    assert (at.observed_upper - at.observed_lower).min() > 7
    assert any("Three rows settle little" in note for note in fit.notes)
