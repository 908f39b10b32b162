"""Where a change may lie: its evidence at every place, and a fit that allows for the doubt."""

from collections import defaultdict
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np
from scipy.special import softmax

from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array, own_rng
from gpcore.kernels import Constant, Kernel, Kink, Step
from gpcore.model.budget import Budget
from gpcore.model.gp import GP
from gpcore.solvers import Problem
from gpcore.solvers.shifts import Shifts, can_filter, scan_shifts

MARGIN = 4  # values of x between a change and an end, or another change; fewer may be outliers
_MOST_DENSE_ROWS = 1200
_REACH = 0.2  # how far a change may lie from its likeliest place, as a share of all places
_PLACES = 8  # over which predictions average


def changes_in(kernel: Kernel) -> list[Step | Kink]:
    """The first factor of each term that is a change."""
    return [first for each in kernel.terms if isinstance(first := each.factors[0], Step | Kink)]


def moved(kernel: Kernel, change: Step | Kink, at: float) -> Kernel:
    return kernel.with_leaves(lambda leaf: replace(change, at=at) if leaf is change else leaf)


def without_term(problem: Problem, change: Step | Kink) -> Problem:
    others = [each for each in problem.kernel.terms if each.factors[0] != change]
    return replace(problem, kernel=reduce(add, others or [Constant(1e-12)]))


def shifts_in(problem: Problem, position: int, near: float | None = None) -> dict[type, Shifts]:
    """What a `Step` and a `Kink` would explain at every place along the input at `position`.

    A large problem that no filter can take is scanned on a sample, half of it `near` a place.
    """
    rows = problem.observations
    if rows.distinct_count > _MOST_DENSE_ROWS and not can_filter(problem, position):
        priority = own_rng().random(len(rows))
        if near is not None:
            nearest = np.argsort(np.abs(rows.x[:, position] - near) + 1e-9 * priority)
            priority[nearest[: _MOST_DENSE_ROWS // 2]] = 0
        problem = replace(problem, observations=rows.take(np.argsort(priority)[:_MOST_DENSE_ROWS]))
    return dict(zip((Step, Kink), scan_shifts(problem, position), strict=True))


def open_gains(shifts: Shifts, term: Step | Kink, beside: Kernel) -> Array:
    """What `term` would gain at each place; −∞ near the ends, or near its like in `beside`."""
    gains = shifts.gains(term.variance)
    taken = [each.at for each in changes_in(beside) if isinstance(each, type(term))]
    for gap in -1, len(gains), *shifts.edges.searchsorted(taken) - 1:
        gains[max(gap - MARGIN + 1, 0) : gap + MARGIN] = -np.inf
    return gains


def chances_of_place(problem: Problem, term: Step | Kink) -> tuple[Shifts, Array]:
    """The probability that `term` lies in each gap along its input, with all else held.

    A place far from the likeliest would be another change, and so has none.
    """
    rest, position = without_term(problem, term), term.first_input
    shifts = shifts_in(rest, position, term.at)[type(term)]
    gains = open_gains(shifts, term, rest.kernel)
    gains = gains if np.isfinite(gains).any() else shifts.gains(term.variance)
    is_near = np.abs(np.arange(len(gains)) - gains.argmax()) <= _REACH * len(gains)
    return shifts, softmax(np.where(is_near, gains, -np.inf))


def with_doubtful_places(fit: Fit) -> Fit:
    """`fit`, whose plausible models have each change that was sought at its plausible places."""
    sought = [each for each in fit.changes if not each.is_given]
    if not sought or Budget.of(fit.model, fit.encoding.data).mixing < len(fit.dataset):
        return fit
    models = list(fit.plausible or [(1 / _PLACES, fit.model)] * _PLACES)
    weights, rng = np.array([weight for weight, _ in models]), own_rng()
    kernels = [model.kernel for _, model in models]
    for change in sought:
        shifts, chances = chances_of_place(fit.posterior.solution.problem, change.located)
        order, term = rng.permutation(len(models)), fit.components.index(change)
        quantiles = weights[order].cumsum() - weights[order] / 2
        for at, gap in zip(order, chances.cumsum()[:-1].searchsorted(quantiles), strict=True):
            kernels[at] = moved(
                kernels[at], changes_in(kernels[at].terms[term])[0], shifts.places[gap]
            )
    merged: dict[GP, float] = defaultdict(float)
    for (weight, model), kernel in zip(models, kernels, strict=True):
        merged[model.with_kernel(kernel)] += weight
    if list(merged) == [fit.model]:
        return fit
    return replace(fit, plausible=tuple((weight, model) for model, weight in merged.items()))
