import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

import gpcore as gp


@pytest.fixture(scope="module")
def groups():
    rng = np.random.default_rng(0)
    x, group = rng.uniform(0, 6, 70), rng.choice(["a", "b"], 70)
    y = np.sin(x) * np.where(group == "a", 1, -1) + rng.normal(0, 0.1, 70)
    return pd.DataFrame({"group": group, "x": x, "y": y})


def test_a_given_kernel_reaches_scikit_learns_optimum(auto_frame, auto):
    fit = gp.fit(auto_frame, "horsepower", "mpg", kernel=gp.RBF())
    peer = GaussianProcessRegressor(1.0 * kernels.RBF() + kernels.WhiteKernel(), alpha=0)
    peer.fit(auto[0][:, None], auto[1])
    assert fit.posterior.log_marginal_likelihood == pytest.approx(
        peer.log_marginal_likelihood_value_, abs=1e-3
    )
    assert not fit.encoding.warps


@pytest.mark.parametrize("kernel", [gp.RBF(), gp.Matern(2.5) + gp.Linear()])
def test_text_enters_a_given_kernel_as_categories(groups, kernel):
    fit = gp.fit(groups, ["group", "x"], "y", kernel=kernel)
    at = fit.predict({"group": ["a", "b"], "x": [1.57, 1.57]})
    np.testing.assert_allclose(at["mean"], [1, -1], atol=0.15)


def test_fixed_parameters_keep_their_names_and_values(groups):
    fit = gp.fit(groups, ["group", "x"], "y", gp.RBF(0.7), mean="linear", fixed=["length_scale"])
    for model in [fit.model, *(model for _, model in fit.plausible)]:
        assert model.kernel.terms[0].factors[0].length_scale == 0.7


@pytest.mark.parametrize("kernel", [None, gp.RBF()])
def test_a_linear_mean_carries_the_trend_on(kernel):
    x = np.linspace(0, 20, 60)
    y = x + np.sin(x**1.3 / 2) + np.random.default_rng(0).normal(0, 0.1, 60)
    fit = gp.fit(pd.DataFrame({"x": x, "y": y}), "x", "y", kernel, mean="linear")
    assert fit.predict({"x": [100]})["mean"][0] == pytest.approx(100, rel=0.1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"mean": "cubic"}, "mean must be"),
        ({"fixed": ["variance"]}, "Give kernel="),
        ({"kernel": "RBF"}, "must be a kernel"),
        ({"kernel": gp.RBF(), "fixed": ["width"]}, "No parameter is named"),
        ({"x": "group", "mean": "linear"}, "linear mean needs"),
    ],
)
def test_bad_arguments_are_explained(groups, arguments, message):
    with pytest.raises(gp.InputError, match=message):
        gp.fit(groups, **{"x": "x", "y": "y"} | arguments)
