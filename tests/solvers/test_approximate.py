"""The choice between the approximations, on more rows than the dense solver takes."""

import numpy as np
import pytest

import gpcore as gp
from gpcore.solvers import Observations
from gpcore.solvers.approximate import choose_approximation
from gpcore.solvers.inducing import Inducing
from gpcore.solvers.vecchia import Vecchia

X = np.random.default_rng(0).random((30_000, 2))


@pytest.mark.parametrize(
    ("kernel", "noise", "expected"),
    [
        (gp.RBF(0.2), 0.01, Inducing),
        (gp.Linear() + gp.Constant(), 0.01, Inducing),
        (gp.Matern(2.5, 1.0), 0.1, Inducing),
        (gp.RBF(0.01), 0.01, Vecchia),
        (gp.Matern(0.5, 0.2), 0.01, Vecchia),
        (gp.Matern(2.5, 1.0), 0.0, Vecchia),
    ],
)
def test_inducing_points_are_chosen_where_they_capture_the_function(kernel, noise, expected):
    problem = gp.GP(kernel, noise).problem(Observations.of(X, X[:, 0]))
    assert isinstance(choose_approximation(problem), expected)


@pytest.mark.parametrize(("waves", "name"), [(1, "Inducing"), (25, "Vecchia")])
def test_the_default_solver_recovers_smooth_and_rough_functions(waves, name):
    def truth(x):
        return np.sin(2 * np.pi * waves * x).prod(axis=1)

    y = truth(X) + np.random.default_rng(1).normal(0, 0.1, len(X))
    posterior = gp.GP(gp.RBF(0.3 / waves), 0.01).condition(X, y)
    x = np.random.default_rng(2).random((500, 2))
    prediction = posterior.predict(x)
    assert name in str(posterior.method)
    assert "approximate" in str(posterior.method)
    assert np.std(prediction.mean - truth(x)) < 0.08
    assert np.mean(np.abs(prediction.mean - truth(x)) < 2 * prediction.std) > 0.9


def test_more_rows_afford_fewer_points():
    x = np.random.default_rng(0).random((700_000, 2))
    model = gp.GP(gp.Matern(2.5, 1.0), 0.001)
    few, many = (model.problem(Observations.of(rows, rows[:, 0])) for rows in (X, x))
    assert choose_approximation(many).count < choose_approximation(few).count
