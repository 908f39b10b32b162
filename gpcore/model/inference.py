"""The posterior and the evidence of any model: directly if it is Gaussian, and else by sites."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gpcore.arrays import Array
from gpcore.likelihoods import Gaussian
from gpcore.model.data import Data
from gpcore.model.model import Model
from gpcore.model.posterior import Posterior
from gpcore.model.propagation import Sites, Sweep, propagate
from gpcore.solvers import Problem, Solver
from gpcore.threads import one_thread

ROUGH = 0.1  # a tolerance, in sds, that is enough for a score: its error is of second order
_STEP = 1e-6  # in the log of a likelihood's parameter


class Evidence(NamedTuple):
    value: float
    gradient: Array  # in the log of each of the model's parameters
    sites: Sites | None  # from which to start at a nearby model


def is_conjugate(model: Model, data: Data) -> bool:
    """Whether a solver can take the readings as they are."""
    return isinstance(model.likelihood, Gaussian) and not data.readings.is_censored


def gaussian_problem(model: Model, data: Data) -> Problem:
    """The problem itself if it is conjugate, and else the one from which sites start."""
    if is_conjugate(model, data):
        return model.problem(data.observations)
    return Sites.first(model, data).problem(model, data)


def pinned(model: Model, data: Data, solver: Solver) -> Solver:
    """`solver` with its discrete choices held, so that an optimiser sees a smooth score."""
    problem = gaussian_problem(model, data)
    return solver.pinned(problem) if is_conjugate(model, data) else solver.for_sites(problem)


@one_thread()
def condition(
    model: Model,
    data: Data,
    solver: Solver,
    sites: Sites | None = None,
    tolerance: float | None = None,
) -> Posterior:
    """`sites`, from a nearby model of the same data, save some sweeps."""
    if is_conjugate(model, data):
        return Posterior(model, data, solver.condition(gaussian_problem(model, data)))
    tolerance = tolerance or float(np.clip(1e-5 * len(data), 1e-5, ROUGH))
    sweep, has_settled = propagate(model, data, pinned(model, data, solver), tolerance, sites)
    return Posterior(model, data, sweep.solution, sweep, has_settled)


def evidence(
    model: Model, data: Data, solver: Solver, sites: Sites | None = None, tolerance: float = ROUGH
) -> Evidence:
    """The log marginal likelihood and its gradient, by a solver that is `pinned`.

    Settled sites do not move it to first order, so they are held (Rasmussen and Williams, 5.27).
    """
    if is_conjugate(model, data):
        return Evidence(*solver.gradient(gaussian_problem(model, data)), None)
    sweep, _ = propagate(model, data, solver, tolerance, sites)
    value, gradient = solver.gradient(sweep.solution.problem)
    by_kernel = gradient[: len(model.kernel.parameters)]
    return Evidence(
        value + sweep.correction, np.append(by_kernel, _by_likelihood(sweep)), sweep.matched()
    )


def _by_likelihood(sweep: Sweep) -> list[float]:
    """By differences, with the cavities held, which needs no solver."""
    model, gradient = sweep.model, []
    for each in model.likelihood.parameters:
        # Away from the nearer limit, which the parameter may have reached.
        step = -_STEP if each.limits and each.value**2 > np.prod(each.limits) else _STEP
        moved = replace(model.likelihood, **{each.name: each.value * np.exp(step)})
        logs = sweep.tilted_under(replace(model, likelihood=moved)).log_density
        gradient.append(float((logs - sweep.tilted.log_density).sum() / step))
    return gradient
