import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

import gpcore as gp
from gpcore.model.bivariate import OneFromAnother, ellipse

rng = np.random.default_rng(0)
X, NEW = rng.normal(size=(60, 2)), rng.normal(size=(15, 2))
Y = np.sin(X).sum(axis=1) + rng.normal(0, 0.2, 60)
GRID = np.stack(np.meshgrid(*[np.arange(-5, 5.1, 0.5)] * 2), axis=-1).reshape(-1, 2)
FEATURES = [
    gp.features.line,
    gp.features.polynomial(10),
    gp.features.fourier(25, 0.7),
    gp.features.bumps(GRID[::17], 2.0, 2.0),
]


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("rank", [2, 40])
def test_weights_and_kernel_give_one_posterior(features, rank):
    root = np.random.default_rng(rank).normal(size=(features(X).shape[1], rank))
    model = gp.WeightSpace(features, 0.1, root @ root.T / rank)
    by_weights, by_kernel = model.condition(X, Y).predict(NEW), model.predict_by_kernel(X, Y, NEW)
    assert_allclose(by_weights.mean, by_kernel.mean, rtol=0, atol=1e-8)
    assert_allclose(by_weights.std, by_kernel.std, rtol=0, atol=1e-8)
    by_gp = gp.GP(gp.Linear(1 / rank), 0.1).condition(features(X) @ root, Y)
    assert_allclose(by_gp.predict(features(NEW) @ root).std, by_weights.std, rtol=0, atol=1e-8)
    assert_allclose(model.ridge(X, Y), model.condition(X, Y).mean, atol=1e-9)
    assert_allclose(
        model.covariance(X), features(X) @ root @ root.T @ features(X).T / rank, atol=1e-9
    )


@pytest.mark.parametrize("features", FEATURES)
def test_the_mean_is_ridge_regression(features):
    ridge = Ridge(alpha=0.3, fit_intercept=False).fit(features(X), Y)
    assert_allclose(gp.WeightSpace(features, 0.3).condition(X, Y).mean, ridge.coef_, atol=1e-10)


@pytest.mark.parametrize(
    ("features", "tolerance"),
    [
        (gp.features.polynomial(300, 1.5), 1e-6),
        (gp.features.bumps(GRID, 0.5, 1.5), 2e-3),
        (gp.features.fourier(20_000, 1.5), 0.03),
    ],
)
def test_many_features_imply_the_rbf_kernel(features, tolerance):
    assert_allclose(features(NEW) @ features(NEW).T, gp.RBF(1.5)(NEW), atol=tolerance)


def test_the_rank_stops_at_the_number_of_features():
    eigenvalues = gp.WeightSpace(gp.features.fourier(7), 0.1).eigenvalues(X)
    assert (eigenvalues > 1e-10).sum() == 7


@pytest.mark.parametrize("covariance", [[1.0, 2.0], [[1, 2, 0], [2, 1, 0], [0, 0, 1]]])
def test_a_bad_prior_is_named(covariance):
    with pytest.raises(gp.InputError, match="prior_covariance"):
        gp.WeightSpace(gp.features.line, 0.1, covariance).condition(X, Y)


def test_one_value_from_another():
    pair = OneFromAnother(c=0.6, tau=0.5)
    assert_allclose([pair.slope, pair.variance], [0.48, 0.712])
    points = ellipse([0, 0], pair.covariance, 2)
    assert_allclose((points * np.linalg.solve(pair.covariance, points)).sum(axis=0), 4)
