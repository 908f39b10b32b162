"""Every solver against the dense one. The approximations run in the limit where they are exact."""

from dataclasses import asdict
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore import progress
from gpcore.solvers import (
    SOLVERS,
    Auto,
    Blocks,
    Compressed,
    Dense,
    Inducing,
    Observations,
    Problem,
    StateSpace,
    Vecchia,
)

# Each solver, with a number of rows at which it takes its own route.
CONTESTANTS = {
    "auto": (Auto(), 800),
    "compressed": (Compressed(), 800),
    "state-space": (StateSpace(), 200),
    "inducing": (Inducing(60), 60),
    "vecchia": (Vecchia(100), 60),
}
KERNELS = {
    "smooth": gp.RBF(1.5, 0.8),
    "trend": gp.Matern(2.5, 9.0) + gp.Polynomial(2, 1e-3, 0.5),
    "season": gp.Constant(0.3) + gp.RBF(6.0) * gp.Periodic(5.0, 1.5, 0.7),
}
POINTS = np.random.default_rng(1).uniform(-1, 11, (25, 1))


@cache
def reference(kernel, noise, size):
    """The dense solution, on unsorted rows of which a few are repeats."""
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, size)
    x[-10:] = x[:10]
    errors = rng.choice([0.0, 0.1, 0.4], size) if noise == "uneven" else None
    scale = rng.uniform(0.5, 2, size) if noise == "uneven" else None
    rows = Observations.of(x, np.sin(x) + rng.normal(0, 0.3, size), errors, scale)
    return Dense().condition(Problem(KERNELS[kernel], 0.1, rows))


@pytest.fixture(
    scope="module",
    params=[
        (name, *case)
        for name in CONTESTANTS
        for case in [("smooth", "even"), ("trend", "even"), ("season", "uneven")]
    ],
    ids="-".join,
)
def contest(request):
    name, kernel, noise = request.param
    solver, size = CONTESTANTS[name]
    dense = reference(kernel, noise, size)
    return solver, solver.condition(dense.problem), dense


def test_no_solver_is_missing():
    assert {name: type(solver) for name, (solver, _) in CONTESTANTS.items()} == {
        name: kind
        for name, kind in SOLVERS.items()
        if kind not in (Dense, Blocks)  # See test_groups.py.
    }


def test_takes_its_own_route_at_a_finite_cost(contest):
    solver, solution, dense = contest
    assert solution.method.name != dense.method.name
    assert solution.problem is dense.problem
    assert 0 < solver.cost(dense.problem) < np.inf
    assert type(solver)(**asdict(solver)) == solver


def test_score(contest):
    solver, solution, dense = contest
    problem = dense.problem
    for score in solution.score, solver.score(problem), solver.pinned(problem).score(problem):
        assert_allclose(list(asdict(score).values()), list(asdict(dense.score).values()), atol=1e-5)


def test_predictions_of_the_whole_and_of_each_term(contest):
    _, solution, dense = contest
    assert_allclose(solution.mean(POINTS), dense.mean(POINTS), atol=1e-6)
    for term in None, *range(len(dense.problem.kernel.terms)):
        assert_allclose(solution.predict(POINTS, term), dense.predict(POINTS, term), atol=1e-6)


def test_no_points_give_no_predictions(contest):
    assert np.shape(contest[1].predict(POINTS[:0])) == (2, 0)


def test_draws_have_the_posterior_covariance(contest):
    _, solution, dense = contest
    ours, exact = (s.sample(POINTS, 20_000, np.random.default_rng(0)) for s in (solution, dense))
    sd = exact.std(axis=0)
    assert_allclose(ours.mean(axis=0) / sd, exact.mean(axis=0) / sd, atol=0.05)
    assert_allclose(np.cov((ours / sd).T), np.cov((exact / sd).T), atol=0.06)


def test_leave_one_out(contest):
    _, solution, dense = contest
    assert_allclose(solution.leave_one_out(), dense.leave_one_out(), atol=1e-6)


def test_gradient(contest):
    solver, _, dense = contest
    ours, exact = (np.hstack(each.gradient(dense.problem)) for each in (solver, Dense()))
    assert_allclose(ours, exact, rtol=1e-5, atol=1e-4)


def test_scan(contest):
    solver, _, dense = contest
    noises = np.geomspace(0.02, 2, 5)
    ours, exact = (each.scan(dense.problem, noises).total for each in (solver, Dense()))
    assert_allclose(ours, exact, atol=1e-4)


def test_work_can_be_abandoned(contest):
    solver, _, dense = contest

    def stop(task, fraction):
        raise TimeoutError

    with progress.watch(stop), pytest.raises(TimeoutError):
        solver.condition(dense.problem).predict(POINTS)
