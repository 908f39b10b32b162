"""Rows with so little noise that rounding limits the digits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.solvers import Auto, Compressed, Dense, Observations, Problem, StateSpace


def quiet(kernel, noise, rows):
    """Skewed, so that some rows stand alone."""
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 1.2, rows)
    return Problem(
        kernel, noise, Observations.of(x, np.sin(x / 9) + rng.normal(0, noise**0.5, rows))
    )


def assert_same_held_out(solution, exact):
    (mean, variance), (exact_mean, exact_variance) = solution.leave_one_out(), exact.leave_one_out()
    spread = exact_variance + exact.problem.noise_variance
    assert_allclose((mean - exact_mean) / np.sqrt(spread), 0, atol=1e-3)
    assert_allclose((variance - exact_variance) / spread, 0, atol=1e-3)


@pytest.mark.parametrize(
    ("kernel", "noise", "rows", "name", "accuracy"),
    [
        (gp.RBF(), 1e-5, 900, "Compression", "tolerance"),
        (gp.RBF(), 1e-7, 900, "Dense", "exact"),
        (gp.Matern(2.5, 30.0), 1e-9, 5000, "State space", "exact"),
        (gp.RBF(), 1e-9, 5000, "Compression", "tolerance"),
        (gp.RBF(), 1e-14, 5000, "Compression", "approximate"),
    ],
)
def test_the_automatic_route(kernel, noise, rows, name, accuracy):
    method = Auto().condition(quiet(kernel, noise, rows)).method
    assert method.name.startswith(name)
    assert method.accuracy == accuracy


@pytest.mark.parametrize("kernel", [gp.RBF(), gp.Matern(2.5, 30.0)], ids=repr)
@pytest.mark.parametrize(("noise", "rows"), [(1e-6, 900), (1e-9, 900), (1e-9, 2500)])
def test_compression_holds_out_lonely_rows_with_their_digits(kernel, noise, rows):
    problem = quiet(kernel, noise, rows)
    ours = Compressed().condition(problem)
    assert ours.method.name.startswith("Compression")
    assert_same_held_out(ours, Dense().condition(problem))


@pytest.mark.parametrize(
    ("solver", "noise"), [(Compressed(), 1e-8), (Compressed(), 1e-11), (StateSpace(), 1e-7)]
)
def test_the_reported_tolerance_bounds_the_error(solver, noise):
    problem = quiet(gp.RBF(), noise, 900)
    ours, exact = solver.condition(problem), Dense().condition(problem)
    assert abs(ours.score.total - exact.score.total) < 900 * ours.method.tolerance


def test_many_predictions_keep_the_digits_of_a_few():
    solution, points = (
        Dense().condition(quiet(gp.RBF(), 1e-10, 150)),
        np.linspace(0, 5, 1000)[:, None],
    )
    many, few = solution.predict(points)[1][::10], solution.predict(points[::10])[1]
    assert_allclose(many, few, rtol=0, atol=1e-14)
