"""A value typed into a lesson's slider may be anything from 1e-12 to 1e12."""

from itertools import product

import numpy as np
import pytest

import gpcore as gp
from gpcore.analysis.views.lessons import FAMILIES, Lesson
from gpcore.figures import weights as figures
from gpcore.model.bivariate import covariance_of

SCALES = 1e-12, 1e-4, 1.0, 1e12


@pytest.fixture(scope="module")
def lesson(auto_frame):
    fit = gp.Fit.of(auto_frame[::4], "horsepower", "mpg", gp.GP(gp.RBF(), 0.1))
    return Lesson.of(fit.encoding)


def is_finite(prediction):
    return np.isfinite([prediction.mean, prediction.std]).all()


@pytest.mark.parametrize("seen", [0, 1, 24])
def test_two_weights(lesson, seen):
    for intercept, slope, noise, correlation in product(SCALES, SCALES, SCALES, [0, -0.95]):
        figures.regression_figure(lesson, covariance_of(intercept, slope, correlation), noise, seen)


@pytest.mark.parametrize("number", [1, 2, 80])
@pytest.mark.parametrize("family", FAMILIES)
def test_many_features_and_both_routes(lesson, family, number):
    for length, noise in product(SCALES, SCALES):
        model = lesson.model(family, number, length, noise)
        figures.features_figure(lesson, model, gp.RBF(length))
        routes, eigenvalues = lesson.both_routes(model), model.eigenvalues(lesson.x)
        figures.routes_figure(lesson, routes.by_weights, routes.by_kernel, eigenvalues, number)
        assert is_finite(routes.by_weights) and is_finite(routes.by_kernel)
        assert noise < 1e-4 or routes.largest_difference < 1e-4


def test_high_powers_do_not_overflow():
    x = np.array([[-12.0], [0.0], [12.5]])
    design = gp.features.polynomial(400)(x)
    np.testing.assert_allclose(design @ design.T, gp.RBF()(x), atol=1e-10)
