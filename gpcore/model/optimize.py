"""Maximise the marginal likelihood: explore from many starts where that is cheap, then polish."""

from collections.abc import Collection

import numpy as np
from scipy.optimize import minimize

from gpcore import progress
from gpcore.arrays import Array
from gpcore.kernels import Role
from gpcore.model.space import Space
from gpcore.model.starts import scattered, survey
from gpcore.solvers import Observations, Problem, Solver

# Seconds of `Solver.cost` for one score while exploring. One input can afford more rows, and
# needs them: a short length scale shows only where rows are dense.
_EXPLORING_COST = {True: 0.02, False: 0.001}
_TASK = "Fitting hyperparameters"


def optimize(problem: Problem, solver: Solver, fixed: Collection[str] = ()) -> Problem:
    """`problem` at the best optimum found."""
    space = Space(problem, fixed)
    if not space.free:
        return problem
    sample = _affordable_rows(problem, solver)
    with progress.stage(_TASK, 0.0, 0.2):
        peaks = survey(space, solver, sample)[:3]
    starts = [*peaks, space.point(problem)]
    if (lengths := sum(each.role is Role.LENGTH for each in space.free)) > 1:
        starts += scattered(space, peaks[0], min(lengths, 6))
    with progress.stage(_TASK, 0.2, 0.6):
        optima = progress.each(_TASK, lambda at: _climb(space, solver, sample, at, 1e-6), starts)
    with progress.stage(_TASK, 0.6, 1.0):
        best = max([*optima, starts[len(peaks)]], key=lambda at: solver.score(space.at(at)).total)
        return space.at(_climb(space, solver, problem.observations, best, 1e-9))


def polish(
    problem: Problem, solver: Solver, fixed: Collection[str] = (), tolerance: float = 1e-9
) -> Problem:
    """`problem` at the nearest optimum."""
    space = Space(problem, fixed)
    if not space.free:
        return problem
    return space.at(_climb(space, solver, problem.observations, space.point(problem), tolerance))


def _climb(
    space: Space, solver: Solver, data: Observations, start: Array, tolerance: float
) -> Array:
    solver = solver.pinned(space.at(start, data))
    steps = 0

    def objective(point: Array) -> tuple[float, Array]:
        nonlocal steps
        steps += 1
        progress.report(_TASK, steps / (steps + 15))
        value, gradient = solver.gradient(space.at(point, data))
        # Per row, so that the first step is of a sensible size.
        return -value / len(data), -gradient[space.is_free] / len(data)

    options = {"ftol": tolerance, "gtol": 1e-8, "maxfun": 300, "maxcor": 30}
    return minimize(
        objective, start, jac=True, method="L-BFGS-B", bounds=space.bounds, options=options
    ).x


def _affordable_rows(problem: Problem, solver: Solver) -> Observations:
    """As many of the rows as exploring can afford."""
    rows = sample = problem.observations
    budget = _EXPLORING_COST[rows.x.shape[1] == 1]
    count = len(rows)
    while count > 400:
        if solver.cost(Problem(problem.kernel, problem.noise_variance, sample)) <= budget:
            break
        count = min(count * 2 // 3, 100_000)
        sample = thinned(rows, count)
    return sample


def thinned(rows: Observations, count: int) -> Observations:
    """`count` of the rows, at random. With one input, half are a run of neighbours instead."""
    priority = np.random.default_rng(0).random(len(rows))
    if rows.x.shape[1] == 1:
        distance = np.abs(rows.x[:, 0] - np.median(rows.x))
        priority[np.argpartition(distance, count // 2)[: count // 2]] = -1
    return rows.take(np.sort(np.argpartition(priority, count - 1)[:count]))
