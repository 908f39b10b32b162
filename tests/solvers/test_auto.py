"""The rule that picks a solver."""

import subprocess
import sys

import numpy as np
import pytest

import gpcore as gp
from gpcore.solvers import (
    Auto,
    Compressed,
    Dense,
    Inducing,
    Observations,
    Problem,
    StateSpace,
    Vecchia,
)
from gpcore.solvers.auto import choose, exact_route, most_dense_rows

SEASONS = gp.Matern(1.5, 0.002) + gp.Matern(1.5, 0.1) * gp.Periodic(0.0014)


def uniform(rows, inputs=1):
    x = np.random.default_rng(0).uniform(size=(rows, inputs))
    return Observations.of(x, x[:, 0])


@pytest.mark.parametrize(
    ("kernel", "noise", "shape", "expected"),
    [
        (gp.RBF(0.1), 0.1, (500,), Dense),
        (gp.RBF(0.1), 0.1, (2000,), Compressed),
        (gp.RBF(0.1), 0.0, (2000,), Dense),
        (gp.Matern(1.5, 0.3), 0.1, (300_000,), Compressed),
        (gp.Matern(1.5, 1e-4), 0.1, (300_000,), StateSpace),
        (gp.RBF(2e-5), 0.1, (100_000,), StateSpace),
        (gp.RationalQuadratic(1.0, 1e-4), 0.1, (30_000,), StateSpace),
        (SEASONS, 0.1, (17_000,), StateSpace),
        (gp.Category() * gp.RBF(1e-3), 0.1, (20_000,), Inducing | Vecchia),
        (gp.RBF(0.5), 0.1, (4000, 3), Dense),
        (gp.RBF(0.5), 0.1, (20_000, 3), Inducing | Vecchia),
    ],
)
def test_choice(kernel, noise, shape, expected):
    assert isinstance(choose(Problem(kernel, noise, uniform(*shape))), expected)


@pytest.mark.parametrize("inputs", [1, 2, 5])
def test_the_dense_limit_ends_the_exact_routes(inputs):
    most = most_dense_rows(inputs)
    within, beyond = (Problem(gp.Category(), 0.1, uniform(n, inputs)) for n in (most, most + 1))
    assert exact_route(within) == Dense()
    assert exact_route(beyond) is None


@pytest.mark.parametrize(
    ("kernel", "noise", "shape"),
    [
        (gp.RBF(0.1), 0.1, (2000,)),
        (gp.RBF(0.01), 0.1, (8000,)),
        (gp.RBF(1e-4), 0.1, (20_000,)),
        (gp.RBF(0.02), 1e-7, (5000,)),
        (gp.Matern(0.5, 0.1), 0.1, (700,)),
        (gp.Matern(2.5, 0.3), 0.1, (30_000,)),
        (gp.RBF(0.5), 0.1, (700, 2)),
        (gp.RBF(0.5), 0.1, (5000, 2)),
    ],
)
def test_recalibrating_a_cost_changes_no_answer(kernel, noise, shape, monkeypatch):
    problem = Problem(kernel, noise, uniform(*shape))

    def answers():
        solution = Auto().condition(problem)
        accuracy = solution.method.accuracy, solution.method.tolerance, choose(problem, 50)
        return accuracy, solution.predict(problem.observations.x[:20])

    def scaled(estimate, factor):
        return lambda *arguments: factor * estimate(*arguments)

    accuracy, predictions = answers()
    estimates = [(Dense, "cost_at"), (StateSpace, "cost_at"), (Compressed, "scan_cost")]
    for kind, name in *estimates, (Inducing, "cost"), (Vecchia, "scan_cost"):
        for factor in 100, 0.01:
            with monkeypatch.context() as patch:
                patch.setattr(kind, name, scaled(getattr(kind, name), factor))
                found = answers()
            assert found[0] == accuracy
            np.testing.assert_allclose(found[1], predictions, rtol=0, atol=1e-7)


def test_a_scan_over_many_decades_takes_several_routes_to_one_answer():
    x = np.random.default_rng(0).uniform(size=150_000)
    rows = Observations.of(x, np.sin(9 * x) + np.random.default_rng(1).normal(0, 0.1, len(x)))
    problem, noises = Problem(gp.Matern(1.5, 0.05), 1.0, rows), np.geomspace(1e4, 1e-8, 40)
    ours, exact = (each.scan(problem, noises).total for each in (Auto(), StateSpace()))
    np.testing.assert_allclose(ours, exact, rtol=1e-6)


def test_many_distinct_rows_are_not_sorted(monkeypatch):
    rows = uniform(200_000)
    merge = Observations._merged.func
    sizes = []
    monkeypatch.setattr(
        Observations, "_merged", property(lambda self: sizes.append(len(self)) or merge(self))
    )
    problem = Problem(gp.RBF(0.1), 0.1, rows)
    choose(problem).condition(problem)
    assert max(sizes) < 20_000


def test_few_distinct_rows_load_no_compiled_code():
    script = """
import sys, numpy as np, gpcore as gp
x = np.arange(20_000.0) % 150
best = gp.GP(gp.Matern(), 0.1).optimize(x, np.sin(x / 9) + np.cos(np.arange(20_000.0)))
best.condition(x, x).leave_one_out()
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
