"""Kernels that wander, and the shortcut for evenly spaced rows, against their definitions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import dblquad
from scipy.stats import multivariate_normal

import gpcore as gp
from gpcore.solvers import Dense, Observations, Problem, StateSpace

KERNELS = [
    gp.RandomWalk(0.7),
    gp.DriftingTrend(0.6, 2.0),
    gp.DriftingTrend(40.0) + gp.RandomWalk(0.1) + gp.Linear() + gp.Constant(),
    gp.RandomWalk(0.3) * gp.Matern(0.5) + gp.Periodic(0.9) * gp.Matern(1.5, 4.0),
    gp.DriftingTrend(0.05) + gp.Periodic(0.9) * gp.Matern(1.5, 4.0) + gp.Matern(0.5),
]


def test_known_covariances():
    assert_allclose(gp.RandomWalk(2.0)([-1, 2, 3]), [[2, 0, 0], [0, 4, 4], [0, 4, 6]])
    for x, z in (0.5, 2.0), (-1.0, 1.5):
        integral = dblquad(lambda s, t: np.exp(-abs(s - t) / 0.7), 0, x, 0, z, epsabs=1e-6)[0]
        assert gp.DriftingTrend(0.7, 3.0)([x], [z]).item() == pytest.approx(3 * integral, rel=1e-4)


@pytest.mark.parametrize("solver", [Dense(), StateSpace()], ids=["dense", "state space"])
@pytest.mark.parametrize("is_even", [True, False])
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_scores_gradients_and_predictions(kernel, is_even, solver, rng):
    x = np.delete(np.linspace(-2, 3, 330), range(40, 70)) if is_even else rng.uniform(-2, 3, 300)
    y, new = np.sin(x) + rng.normal(0, 0.3, 300), np.array([[-2.5], [0.1], [4.0]])

    def textbook(each):
        return multivariate_normal(cov=each(x) + 0.1 * np.eye(300)).logpdf(y)

    def slope(parameter):
        ends = (
            kernel.with_parameters({parameter.name: parameter.value * np.exp(step)})
            for step in (-1e-4, 1e-4)
        )
        return np.diff([textbook(each) for each in ends]).item() / 2e-4

    problem = Problem(kernel, 0.1, Observations.of(x, y))
    score, gradient = solver.gradient(problem)
    assert score == pytest.approx(textbook(kernel), abs=1e-6)
    assert_allclose(
        gradient[:-1], [slope(each) for each in kernel.parameters], rtol=1e-3, atol=1e-3
    )
    weights = np.linalg.solve(kernel(x) + 0.1 * np.eye(300), kernel(x, new))
    expected = y @ weights, kernel.diagonal(new) - (kernel(x, new) * weights).sum(axis=0)
    assert_allclose(solver.condition(problem).predict(new), expected, atol=1e-6)


def test_a_form_that_would_lose_its_digits_is_not_chosen(rng):
    rows = Observations.of(rng.uniform(-2, 3, 800), rng.normal(size=800))
    assert StateSpace().usable_form(Problem(gp.DriftingTrend(10.0), 0.1, rows), 800)
    assert not StateSpace().usable_form(Problem(gp.DriftingTrend(1e5), 0.1, rows), 800)
