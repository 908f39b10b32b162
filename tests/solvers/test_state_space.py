"""The state-space form of every kernel, on spacings that cross no cells, some, or very many."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.solvers import Dense, Observations, Problem, StateSpace

KERNELS = [
    gp.Matern(0.5, 0.7),
    gp.Matern(1.5, 0.01, 2.0),
    gp.Matern(2.5, 300.0),
    gp.RBF((0.5,)),
    gp.RationalQuadratic(0.5, 0.3, 2.0),
    gp.Periodic(3.0, 0.7),
    gp.Matern(1.5, 2.0) + gp.Matern(2.5, 5.0) * gp.Periodic(2.0, 0.6) + gp.Polynomial(2, 1e-5),
    (gp.RBF(2.0) + gp.Linear(0.01)) * (gp.Matern(0.5, 4.0) + gp.Constant(0.3)),
]


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    x = np.concatenate([rng.uniform(0, 20, 200), np.arange(150, 170, 0.1), rng.normal(5, 1e-6, 20)])
    return Observations.of(x, np.sin(x) + rng.normal(0, 0.3, len(x)))


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.title)
def test_matches_the_dense_solver(kernel, rows):
    problem, noises = Problem(kernel, 0.1, rows), np.geomspace(0.05, 1, 6)
    points = np.vstack([np.linspace(180, -5, 30)[:, None], rows.x[[0, 0, 7]]])

    def answers(solver):
        solution = solver.condition(problem)
        return [
            np.hstack(solver.gradient(problem)),
            solver.scan(problem, noises).total,
            solution.predict(points, len(kernel.terms) - 1),
            solution.leave_one_out(),
            solution.sample(points, 2, np.random.default_rng(0)),
        ]

    for ours, exact in zip(answers(StateSpace()), answers(Dense()), strict=True):
        assert_allclose(ours, exact, rtol=1e-6, atol=1e-4)


def test_only_series_are_called_exact_to_a_tolerance(rows):
    def accuracy(kernel, noise):
        return StateSpace().condition(Problem(kernel, noise, rows)).method.accuracy

    assert accuracy(gp.Matern() + gp.Linear(), 0.1) == "exact"
    assert accuracy(gp.Matern() * gp.Periodic(), 0.1) == "tolerance"
    assert accuracy(gp.RBF(), 0.0) == "approximate"


def test_noise_free_rows_get_a_jitter_and_are_followed():
    x = np.linspace(0, 1, 5000)
    posterior = gp.GP(gp.Matern(2.5, 3.0)).condition(x, np.sin(x), solver="state-space")
    assert "jitter" in posterior.method.detail
    assert_allclose(posterior.mean(x[1:] - 1e-4), np.sin(x[1:] - 1e-4), atol=1e-5)


@pytest.mark.parametrize("kernel", [gp.Category(), gp.Periodic(1.0, 1e-4)])
def test_a_kernel_without_a_form_is_refused(kernel, rows):
    problem = Problem(kernel, 0.1, rows)
    assert StateSpace().cost(problem) == np.inf
    with pytest.raises(gp.InputError, match="no state-space form"):
        StateSpace().condition(problem)
