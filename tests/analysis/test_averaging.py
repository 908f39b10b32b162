import numpy as np
import pandas as pd
import pytest
from scipy import stats

import gpcore as gp
from gpcore.analysis.fitted.averaging import averaged


def test_an_unknown_noise_level_is_integrated_over_its_prior():
    frame = pd.DataFrame({"x": range(8), "y": np.random.default_rng(0).normal(size=8)})
    fit = gp.fit(frame, "x", "y", gp.Constant(1e-9), fixed=["variance"])
    at = fit.predict({"x": [0]}, level=0.9)
    prior, sds = fit.space.priors["noise_variance"], np.geomspace(0.05, 20, 2000)
    weights = stats.norm.pdf(stats.zscore(frame.y, ddof=1), 0, sds[:, None]).prod(axis=1)
    weights *= stats.norm.pdf(np.log(sds**2), np.log(prior.median), prior.sd)
    half_width = (at.observed_upper - at["mean"])[0] / frame.y.std()
    below = np.average(stats.norm.cdf(half_width / sds), weights=weights)
    assert below == pytest.approx(0.95, abs=0.005)


def test_ten_rows_get_bands_that_cover():
    inside = {"averaged": [], "single": []}
    for seed in range(40):
        rng = np.random.default_rng(seed)
        x = rng.uniform(0, 5, 60)
        y = gp.GP(gp.RBF()).sample(x, 1, seed + 1000)[0] + rng.normal(0, 0.2, 60)
        frame = pd.DataFrame({"x": x, "y": y})
        fit = gp.fit(frame[:10], "x", "y", gp.RBF())
        assert 1 < len(fit.plausible) <= 24
        assert fit.weights.sum() == pytest.approx(1)
        for name, each in {"averaged": fit, "single": fit.with_model(fit.model)}.items():
            at = each.predict(frame[10:])
            inside[name] += list(frame.y[10:].between(at.observed_lower, at.observed_upper))
    assert np.mean(inside["single"]) < 0.88
    assert 0.9 < np.mean(inside["averaged"]) < 0.99


def test_ample_data_is_left_alone(auto_frame):
    fit = gp.fit(auto_frame, "horsepower", "mpg", gp.RBF())
    assert not fit.plausible
    assert averaged(fit) is fit
