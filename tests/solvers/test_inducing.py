"""Inducing points against Titsias's formulas, written out with full matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

import gpcore as gp
from gpcore.solvers import Dense, Observations
from gpcore.solvers.inducing import Inducing

MODEL = gp.GP(gp.Matern(2.5, (0.8, 1.5)) + gp.Linear(0.2), 0.05)


def rows_of(count, has_errors=False):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(count, 2))
    errors = rng.uniform(0, 0.3, count) if has_errors else None
    y = np.sin(2 * x[:, 0]) + x[:, 1] + rng.normal(0, 0.2, count)
    return Observations.of(x, y, errors, rng.choice([0.5, 2.0], count))


@pytest.fixture(params=[False, True], ids=["plain", "error bars"])
def rows(request):
    return rows_of(80, request.param)


def test_bound_and_predictions_follow_the_formulas(rows):
    solution = Inducing(12).condition(MODEL.problem(rows))
    k, z, noise = MODEL.kernel, solution.points, rows.noise(0.05)
    assert z.shape == (12, 2)

    def q(a, b):
        return k(a, z) @ np.linalg.solve(k(z), k(z, b))

    covariance = q(rows.x, rows.x) + np.diag(noise)
    trace = (np.diag(k(rows.x) - q(rows.x, rows.x)) / noise).sum()
    expected = multivariate_normal(cov=covariance).logpdf(rows.y) - trace / 2
    assert_allclose(solution.score.total, expected)
    x = rows.x[:9] + 0.3
    weights = np.linalg.solve(covariance, q(rows.x, x))
    assert_allclose(solution.predict(x), [rows.y @ weights, np.diag(k(x) - q(x, rows.x) @ weights)])


def test_bounds_hold_the_exact_likelihood_and_close_in(rows):
    problem = MODEL.problem(rows)
    exact = Dense().score(problem).total
    lower, upper = np.transpose([Inducing(m).condition(problem).bounds for m in (1, 10, 40, 80)])
    assert (lower <= exact + 1e-8).all()
    assert (upper >= exact - 1e-8).all()
    assert (np.diff(lower) > 0).all()
    assert upper[-1] - lower[-1] < 1e-6


def test_gradient_matches_finite_differences(rows):
    solver = Inducing(15).pinned(MODEL.problem(rows))

    def moved(parameter, step):
        changed = MODEL.with_parameters({parameter.name: parameter.value * np.exp(step)})
        return solver.score(changed.problem(rows)).total

    expected = [(moved(each, 1e-5) - moved(each, -1e-5)) / 2e-5 for each in MODEL.parameters]
    assert_allclose(solver.gradient(MODEL.problem(rows))[1], expected, rtol=1e-6)


def test_scan_equals_one_score_at_a_time(rows):
    problem, noises = MODEL.problem(rows), np.geomspace(1e-3, 5, 6)
    expected = [Inducing(15).score(problem.with_noise(noise)).total for noise in noises]
    assert_allclose(Inducing(15).scan(problem, noises).total, expected)


def test_leave_one_out_equals_refitting_on_the_same_points(rows):
    solver = Inducing(8).pinned(MODEL.problem(rows))
    refits = [
        solver.condition(MODEL.problem(rows.take(np.delete(np.arange(80), i)))).predict(x[None])
        for i, x in enumerate(rows.x)
    ]
    held_out = solver.condition(MODEL.problem(rows)).leave_one_out()
    assert_allclose(held_out, np.array(refits)[:, :, 0].T, atol=1e-9)


def test_the_default_number_suits_the_length_scale():
    rows = rows_of(1500)
    counts = []
    for length in (3.0, 1.0):
        problem = gp.GP(gp.RBF(length), 0.05).problem(rows)
        solution, exact = Inducing().condition(problem), Dense().condition(problem)
        assert_allclose(solution.mean(rows.x), exact.mean(rows.x), atol=0.01)
        counts.append(len(solution.points))
    assert counts[0] < counts[1] < 300


def test_a_remote_row_gets_a_point_of_its_own():
    x = np.random.default_rng(0).normal(size=(30_000, 2))
    x[17] = 40
    posterior = gp.GP(gp.RBF(2.0), 0.01).condition(x, x[:, 0] / 20, solver=Inducing())
    assert posterior.mean(x[17:18]) == pytest.approx(2, abs=0.03)


def test_noise_free_rows_are_interpolated():
    x = np.linspace(0, 5, 12)
    posterior = gp.GP(gp.RBF(), 0).condition(x, np.cos(x), solver=Inducing())
    assert_allclose(posterior.mean(x), np.cos(x), atol=1e-5)


@pytest.mark.parametrize("count", [0, 2.5, "many"])
def test_a_bad_count_is_named(count):
    with pytest.raises(gp.InputError, match="whole number"):
        Inducing(count)


def test_too_many_points_are_refused_before_allocating():
    with pytest.raises(gp.InputError, match="fewer points"):
        Inducing(40_000).condition(MODEL.problem(rows_of(50_000)))
