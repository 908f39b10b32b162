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


@pytest.mark.parametrize("kind", ["number", "date"])
def test_numbers_and_dates_held_as_objects_are_not_categories(kind, tmp_path):
    days = np.arange(60)
    x = days.astype(object) if kind == "number" else pd.date_range("2024", periods=60).date
    frame = pd.DataFrame({"x": x, "y": np.sin(days / 8)})
    gp.fit(frame[::2], "x", "y", gp.RBF()).save(tmp_path / "model.gp")
    found = gp.load(tmp_path / "model.gp").predict(frame)
    np.testing.assert_allclose(found["mean"], frame["y"], atol=0.02)


@pytest.mark.parametrize("x", [pd.to_timedelta([1, 2, 3], "D"), pd.period_range("2024", periods=3)])
def test_durations_and_periods_are_not_taken_for_categories(x):
    with pytest.raises(gp.InputError, match="durations or periods"):
        gp.fit(pd.DataFrame({"x": x, "y": [1, 2, 4]}), "x", "y")


def test_a_missing_category_leaves_the_other_rows_alone():
    frame = pd.DataFrame({"g": pd.Categorical([1, 2] * 5), "y": [10, 20] * 5 + np.arange(10) / 99})
    found = gp.fit(frame, "g", "y").predict({"g": [1, 2, None]})
    np.testing.assert_allclose(found["mean"], [10, 20, np.nan], atol=0.2)


def test_a_list_of_targets_is_explained(groups):
    with pytest.raises(gp.InputError, match="one column"):
        gp.fit(groups, "x", ["y"])


def test_bands_hold_among_many_idle_inputs():
    rng = np.random.default_rng(112)
    x = rng.normal(size=(360, 20))
    y = np.sin(1.5 * x[:, 0]) + x[:, 1] + x[:, 2] / 2 + rng.normal(0, 0.5, 360)
    frame = pd.DataFrame(x).assign(y=y)
    fit = gp.fit(frame[:60], list(range(20)), "y")
    assert -fit.log_density(frame[60:]).mean() < 1.5
