"""Predictions that average over fits on different scales."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import trapezoid
from scipy.stats import norm

import gpcore as gp
from gpcore.analysis.search import held_out_scores
from gpcore.likelihoods.mixtures import mixture_quantile


@pytest.fixture
def frame(rng):
    x = rng.uniform(1, 9, 40)
    return pd.DataFrame({"x": x, "y": (5 + x) * rng.lognormal(0, 0.15, 40)})


@pytest.fixture
def members(frame):
    scales = {}, {"y": gp.Warp(0.0), "x": gp.Warp(0.0)}
    return [gp.Fit.of(frame, "x", "y", gp.GP(gp.RBF(2.0), 0.3), warps=each) for each in scales]


@pytest.fixture
def pooled(frame, members):
    return gp.Fit.of(frame, "x", "y", members[0].model, rivals=[(0.4, members[1])])


def test_the_curve_agrees_with_draws_from_each_member(pooled, members):
    rows = {"x": [1.0, 5.0, 12.0]}
    draws = np.vstack(
        [each.sample(rows, n) for each, n in zip(members, (60_000, 40_000), strict=True)]
    )
    found = pooled.predict(rows)
    assert_allclose(found["mean"], draws.mean(axis=0), rtol=0.005)
    for each in draws, pooled.sample(rows, 100_000, seed=1):
        assert_allclose(
            found[["lower", "upper"]].T, np.quantile(each, [0.025, 0.975], 0), rtol=0.01
        )


def test_a_readings_band_holds_its_share_of_the_density(pooled):
    at = pooled.predict({"x": [12.0]}, level=0.9).iloc[0]
    y = np.linspace(at.observed_lower, at.observed_upper, 2000)
    density = np.exp(pooled.log_density({"x": np.full(2000, 12.0), "y": y}))
    assert trapezoid(density, y) == pytest.approx(0.9, abs=1e-4)


def test_rivals_are_saved_and_a_changed_model_stands_alone(pooled, frame, tmp_path):
    pooled.save(tmp_path / "fit.gp")
    assert_allclose(gp.load(tmp_path / "fit.gp").predict(frame), pooled.predict(frame))
    assert (pooled.model_count, pooled.with_model(pooled.model).model_count) == (2, 1)


@pytest.mark.parametrize(("share", "rows"), [(1.5, 40), (-0.1, 40), (0.5, 30)])
def test_unsuitable_rivals_are_refused(frame, members, share, rows):
    with pytest.raises(gp.InputError, match=r"[Rr]ival"):
        gp.Fit.of(frame[:rows], "x", "y", members[0].model, rivals=[(share, members[1])])


def test_a_row_far_beyond_the_data_gets_no_wild_answer(rng):
    x = rng.lognormal(6.7, 0.4, 150)
    frame = pd.DataFrame({"x": x, "y": x**0.85 * rng.lognormal(0.6, 0.13, 150)})
    at = gp.fit(frame, "x", "y").predict({"x": [2 * x.max()]}).iloc[0]
    truth = (2 * x.max()) ** 0.85 * np.exp(0.6)
    assert at.observed_lower < truth < at.observed_upper < 4 * truth


def test_idle_inputs_neither_hide_the_noise_nor_flatter_the_scores(rng):
    frame = pd.DataFrame(rng.random((1060, 20))).add_prefix("v")
    frame["y"] = np.sin(5 * frame.v0) + 2 * frame.v1 + rng.normal(0, 0.2, 1060)
    fit = gp.fit(frame[:60], list(frame.columns[:-1]), "y")
    error = np.sqrt(np.mean((fit.predict(frame[60:])["mean"] - frame.y[60:]) ** 2))
    assert 0.13 < fit.model.noise_variance**0.5 * frame.y[:60].std() < 0.28
    assert held_out_scores(fit).rmse == pytest.approx(error, rel=0.25)


def test_effects_that_add_are_fitted_without_an_interaction(rng):
    frame = pd.DataFrame(rng.uniform(-2, 2, (250, 4)), columns=list("abcd"))
    truth = np.sin(3 * frame.a) + frame.b**2 / 2 + np.tanh(3 * frame.c) + frame.d / 2
    fit = gp.fit(frame.assign(y=rng.normal(truth, 0.2)), list("abcd"), "y")
    assert isinstance(fit.model.kernel, gp.Additive)
    assert np.sqrt(np.mean((fit.predict(frame)["mean"] - truth) ** 2)) < 0.1


def test_doubt_about_varying_noise_widens_the_tails(frame):
    def limits(doubt):
        profile = gp.NoiseProfile(gp.RBF(), ((0.0,),), (0.5,), doubt=doubt)
        fit = gp.Fit.of(frame, "x", "y", gp.GP(gp.RBF(2.0), 0.3), noise_profile=profile)
        return fit.predict({"x": [5.0]}, level=0.999).iloc[0]

    sure, unsure = limits(0.0), limits(0.8)
    assert unsure.upper == pytest.approx(sure.upper)
    assert unsure.observed_upper - unsure["mean"] > 1.3 * (sure.observed_upper - sure["mean"])


def test_many_rows_are_predicted_in_parts_with_the_same_results(pooled):
    rows = pd.DataFrame({"x": np.linspace(0, 20, 9000)}, index=np.arange(9000)[::-1])
    assert_allclose(pooled.predict(rows).iloc[::500], pooled.predict(rows.iloc[::500]), rtol=1e-7)


def test_quantiles_of_mixtures_with_far_or_narrow_members(rng):
    means, sds = rng.normal(size=(2, 5, 3000)) * 10.0 ** rng.integers(-2, 3, (2, 5, 3000))
    weights, sds = rng.dirichlet(np.ones(5)), np.abs(sds) + 1e-3
    for chance in 0.001, 0.025, 0.5, 0.9:
        found = mixture_quantile(weights, means, sds, chance)
        assert_allclose(weights @ norm.cdf(found, means, sds), chance, atol=1e-6)
