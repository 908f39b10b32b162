import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.kernel_ridge import KernelRidge

import gpcore as gp
from gpcore.analysis.views.explain import Explanation, uncertainty_split

X = np.linspace(-2, 3, 11)[:, None]


@pytest.fixture(scope="module")
def fit(auto_frame):
    return gp.Fit.of(auto_frame, "horsepower", "mpg", gp.GP(gp.RBF(0.5), 0.25))


def test_bumps_weights_and_kernel_ridge_all_give_the_mean(fit, auto):
    x, y = auto
    expected = KernelRidge(alpha=0.25, kernel="rbf", gamma=2.0).fit(x[:, None], y).predict(X)
    explanation = Explanation.of(fit)
    assert_allclose(fit.posterior.predict(X).mean, expected, atol=1e-9)
    assert_allclose(explanation.bumps(X, 0).sum(axis=0), expected, atol=1e-9)
    assert_allclose(explanation.kernel_ridge(X), expected, atol=1e-9)
    assert_allclose([explanation.weights(point) @ y for point in X], expected, atol=1e-9)


def test_the_nearest_rows_drive_a_prediction(fit):
    assert Explanation.of(fit).drivers(np.array([3.2]), 4)["horsepower"].min() >= 225


def test_uncertainty_splits_into_curve_and_noise(fit):
    _, curve, noise = uncertainty_split(fit, np.array([3.0]))
    assert_allclose([curve, noise], 7.805 * np.array([0.178, 0.5]), atol=0.005)
