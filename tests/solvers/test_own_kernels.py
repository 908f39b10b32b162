"""A user's kernel is never taken for a simpler one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.kernels import BasicKernel, Sum
from gpcore.solvers import Auto, Compressed, Dense, Observations, Problem, StateSpace

X = np.random.default_rng(0).uniform(0, 10, 900)


def warp(x):
    """Steep only in a narrow stretch between two quartiles."""
    return x + np.tanh((x - 3.7) / 0.02)


def warped(pairs):
    return type(pairs)(warp(pairs.x), warp(pairs.z))


ROWS = Observations.of(X, np.sin(warp(X)) + np.random.default_rng(1).normal(0, 0.1, len(X)))


@pytest.fixture(autouse=True)
def forget_new_kinds(monkeypatch):
    monkeypatch.setattr(BasicKernel, "kinds", dict(BasicKernel.kinds))


def overriding(parent, method):
    def on_warped_pairs(self, pairs):
        return getattr(parent, method)(self, warped(pairs))

    return type("Warped", (parent,), {method: on_warped_pairs})


def by_mixin():
    class Warping:
        def evaluate(self, pairs):
            return super().evaluate(warped(pairs))

    return type("Warped", (Warping, gp.RBF), {})()


WARPED = {
    "rbf": lambda: overriding(gp.RBF, "covariance")(),
    "matern": lambda: overriding(gp.Matern, "evaluate")(2.5, 20.0),
    "linear": lambda: overriding(gp.Linear, "covariance")(),
    "polynomial": lambda: overriding(gp.Polynomial, "covariance")(1),
    "sum": lambda: overriding(Sum, "evaluate")((gp.RBF(), gp.Constant())),
    "part": lambda: gp.Linear() + gp.RBF(9.0) * overriding(gp.RBF, "covariance")(),
    "mixin": by_mixin,
}


@pytest.mark.parametrize("name", WARPED)
def test_a_warped_kernel_gets_the_dense_answer(name):
    problem, points = Problem(WARPED[name](), 0.01, ROWS), np.linspace(3, 4, 5000)[:, None]
    exact = Dense().condition(problem)
    expected = exact.predict(points)
    for solver in Auto(), Compressed():
        ours = solver.condition(problem)
        assert_allclose(ours.score.total, exact.score.total, atol=1e-6, rtol=0)
        assert_allclose(ours.predict(points), expected, atol=1e-8)
    with pytest.raises(gp.InputError, match="no state-space form"):
        StateSpace().condition(problem)


def test_stationarity_is_inherited_only_with_the_formula():
    def covariance(self, pairs):
        return gp.RBF.covariance(self, pairs)

    declared = type("Declared", (gp.RBF,), {"covariance": covariance, "is_stationary": True})
    for kind in declared, type("Renamed", (gp.RBF,), {}):
        assert Compressed().condition(Problem(kind(), 0.01, ROWS)).method.accuracy == "tolerance"
    assert not overriding(declared, "covariance").is_stationary
    assert not type("Own", (BasicKernel,), {"covariance": covariance}).is_stationary
