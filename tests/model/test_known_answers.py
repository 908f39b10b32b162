"""Published and independently computed answers on the Auto data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

import gpcore as gp

TEXTBOOK = gp.GP(gp.RBF(0.5), 0.25)


def test_kernel_matrix_of_the_first_cars(auto):
    x = auto[0][:5]
    assert_allclose(x, [0.66, 1.57, 1.18, 1.18, 0.92], atol=0.005)
    expected = [[1, 0.19, 0.58, 0.58, 0.87], [0.19, 1, 0.74, 0.74, 0.43]]
    assert_allclose(TEXTBOOK.kernel(x)[:2], expected, atol=0.005)


def test_posterior(auto):
    prediction = TEXTBOOK.condition(*auto).predict(np.arange(-2, 4))
    assert_allclose(prediction.mean, [0.355, 1.205, -0.353, -0.992, -1.249, -1.339], atol=5e-4)
    assert_allclose(prediction.std, [0.716, 0.062, 0.064, 0.085, 0.142, 0.178], atol=5e-4)
    assert_allclose(prediction.observed_std**2, prediction.std**2 + 0.25)


def test_grid(auto):
    lengths, noises = [0.1, 0.2, 0.3, 0.5, 0.8, 1.2, 2], [0.05, 0.1, 0.2, 0.4, 0.8]
    grid = gp.likelihood_grid(gp.RBF(), *auto, lengths, noises)
    assert np.unravel_index(grid.argmax(), grid.shape) == (4, 3)
    assert grid.max() == pytest.approx(-342.73, abs=0.005)
    assert grid[3].argmax() == 3
    assert grid[3, 3] == pytest.approx(-346.73, abs=0.005)


@pytest.mark.parametrize("start", [1e-3, 0.5, 100.0])
def test_continuous_optimum_from_any_start(auto, start):
    best = gp.GP(gp.RBF(start), 0.25).optimize(*auto, fixed=["variance"])
    assert best.kernel.variance == 1
    assert_allclose([best.kernel.length_scale, best.noise_variance], [0.852, 0.302], atol=6e-4)
    assert best.condition(*auto).log_marginal_likelihood == pytest.approx(-335.696, abs=5e-4)


def test_agrees_with_scikit_learn(auto):
    x, y = auto
    theirs = GaussianProcessRegressor(kernels.RBF(0.5), alpha=0.25, optimizer=None)
    mean, std = theirs.fit(x[:, None], y).predict(x[:, None] + 0.1, return_std=True)
    posterior = TEXTBOOK.condition(x, y)
    prediction = posterior.predict(x + 0.1)
    assert_allclose([prediction.mean, prediction.std], [mean, std], atol=1e-9)
    assert_allclose(posterior.log_marginal_likelihood, theirs.log_marginal_likelihood_value_)
