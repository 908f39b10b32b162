"""The dense solver against the textbook formulas, on rows that it merges."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

import gpcore as gp
from gpcore.solvers import Dense, Observations


@pytest.fixture(params=range(8))
def case(request):
    """Repeated rows; by turns with several inputs, error bars and varying noise."""
    rng = np.random.default_rng(request.param)
    inputs, has_errors, has_scale = 1 + request.param % 2, request.param & 2, request.param & 4
    x = rng.integers(0, 7, (40, inputs)) / 2
    errors = rng.choice([0.0, 0.2, 0.5], 40) if has_errors else None
    scale = rng.choice([0.5, 1.0, 2.0], 40) if has_scale else None
    rows = Observations.of(x, np.sin(x.sum(axis=1)) + rng.normal(0, 0.3, 40), errors, scale)
    model = gp.GP(gp.Matern(2.5, 1.2, 0.8) + gp.Linear(0.1), 0.15)
    noise = 0.15 * (scale if has_scale else np.ones(40)) + (errors**2 if has_errors else 0)
    return model, rows, model.kernel(x) + np.diag(noise)


def test_likelihood_and_prediction(case):
    model, rows, covariance = case
    solution = Dense().condition(model.problem(rows))
    assert len(rows.distinct) < len(rows)
    assert_allclose(solution.score.total, multivariate_normal(cov=covariance).logpdf(rows.y))
    assert_allclose(solution.score.complexity, -0.5 * np.linalg.slogdet(covariance)[1])
    x = np.random.default_rng(0).uniform(-1, 4, (200, rows.x.shape[1]))
    for term, kernel in [(None, model.kernel), (0, model.kernel.terms[0])]:
        weights = np.linalg.solve(covariance, kernel(rows.x, x))
        mean, variance = solution.predict(x, term)
        assert_allclose(mean, rows.y @ weights, atol=1e-10)
        assert_allclose(variance, np.diag(kernel(x) - kernel(x, rows.x) @ weights), atol=1e-10)


def test_leave_one_out_equals_refitting(case):
    model, rows, _ = case
    refits = [
        Dense().condition(model.problem(rows.take(np.delete(np.arange(40), i)))).predict(x[None])
        for i, x in enumerate(rows.x)
    ]
    held_out = Dense().condition(model.problem(rows)).leave_one_out()
    assert_allclose(held_out, np.array(refits)[:, :, 0].T, atol=1e-9)


def test_gradient_matches_finite_differences(case):
    model, rows, _ = case

    def moved(parameter, step):
        changed = model.with_parameters({parameter.name: parameter.value * np.exp(step)})
        return Dense().score(changed.problem(rows)).total

    expected = [(moved(each, 1e-5) - moved(each, -1e-5)) / 2e-5 for each in model.parameters]
    assert_allclose(Dense().gradient(model.problem(rows))[1], expected, rtol=1e-6, atol=1e-7)


def test_scan_equals_one_score_at_a_time(case):
    model, rows, _ = case
    problem, noises = model.problem(rows), np.append(np.geomspace(1e-3, 5, 6), 1e-10)
    expected = [Dense().score(problem.with_noise(noise)).total for noise in noises]
    assert_allclose(Dense().scan(problem, noises).total, expected, rtol=1e-9)


def test_too_many_rows_are_refused_before_allocating():
    x = np.arange(100_000.0)
    with pytest.raises(gp.InputError, match="GB of memory"):
        gp.GP(gp.RBF(), 0.1).condition(x, x, solver="dense")
