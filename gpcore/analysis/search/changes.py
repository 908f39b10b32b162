"""The moves of the search that add, move and reshape steps and kinks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpcore.analysis.fitted.components import Cycle, Level, Line
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.places import (
    MARGIN,
    chances_of_place,
    changes_in,
    moved,
    open_gains,
    shifts_in,
)
from gpcore.analysis.search.forms import (
    as_change,
    by_group,
    levels,
    slope,
    with_only,
    with_terms,
)
from gpcore.arrays import Indices
from gpcore.kernels import Kernel, Kink
from gpcore.likelihoods import NOISE
from gpcore.solvers import Problem

MOST_CHANGES = 8
_GAIN_FROM_TUNING = 3.5  # the log evidence that tuning may yet add to a change's gain
_QUICK_ROWS = 300  # on which straight pieces are sketched


def _has_room(fit: Fit) -> bool:
    axis = fit.encoding.axis
    return axis is not None and len(np.unique(fit.encoding.x[:100_000, axis])) >= 4 * MARGIN


def _best_change(fit: Fit, problem: Problem) -> tuple[float, Kernel]:
    """The step or kink that would add most to the evidence, less the price of its place."""
    axis = fit.encoding.axis
    assert axis is not None
    priors, found = fit.components[0].priors, []
    for kind, shifts in shifts_in(problem, axis).items():
        variance = priors.variance(kind.__name__.lower(), per_time=2 * (kind is Kink)).median
        gains = open_gains(shifts, kind(variance=variance), problem.kernel)
        change = kind(shifts.places[gains.argmax()], variance, sought=True)
        found.append((gains.max() - np.log(len(gains)), as_change(fit.encoding, change, axis)))
    return max(found, key=lambda each: each[0])


def _at_best_places(problem: Problem) -> Problem:
    """With each change that was sought moved, in turn, to its likeliest place."""
    for change in (each for each in changes_in(problem.kernel) if each.sought):
        shifts, chances = chances_of_place(problem, change)
        kernel = moved(problem.kernel, change, shifts.places[chances.argmax()])
        problem = replace(problem, kernel=kernel)
    return problem


def _problem(fit: Fit, rows: Indices) -> Problem:
    return fit.on_rows(rows).posterior.solution.problem


def added_change(fit: Fit, rows: Indices) -> Iterator[Fit]:
    """One more step or kink, if on `rows` it comes near enough to paying for its place."""
    if _has_room(fit) and len(fit.changes) < MOST_CHANGES:
        gain, change = _best_change(fit, _problem(fit, rows))
        if gain > (
            -1.0 if fit.is_series else -_GAIN_FROM_TUNING
        ):  # A walk has not bent to hide it.
            yield with_terms(fit, *fit.model.kernel.terms, change)


def straight_pieces(fit: Fit, rows: Indices) -> Iterator[Fit]:
    """Level or sloping pieces in place of the curve, which may have hidden their joints."""
    if not _has_room(fit) or len(fit.encoding.numeric) > 1:
        return
    pace = fit.components[0].priors.pace
    if pace and (fit.cycles or 0 < fit.model.noise_variance < pace.change**2 / 8):
        return  # Its changes from step to step are not mostly noise.
    own = fit.on_rows(rows[:_QUICK_ROWS]).posterior.solution
    kept = [
        c.kernel
        for c in fit.components
        if isinstance(c, Cycle) or (c.stays and c not in fit.changes)
    ]
    for line in [], [by_group(fit.encoding, slope(fit.encoding))]:
        start = with_only(fit, *levels(fit.encoding), *line, *kept)
        problem = _with_paying_changes(start, replace(own.problem, kernel=start.model.kernel))
        count = len(problem.kernel.terms) - len(start.model.kernel.terms)
        deficit = own.score.total - fit.solver.score(problem).total
        if not count or deficit > _GAIN_FROM_TUNING * (2 + len(fit.changes) - count):
            continue
        if len(rows) > _QUICK_ROWS:
            problem = _at_best_places(
                replace(problem, observations=_problem(fit, rows).observations)
            )
        broken = with_only(fit, *problem.kernel.terms)
        noise = {} if fit.is_iterative else {NOISE: problem.noise_variance}
        yield broken.with_model(broken.model.with_parameters(noise))


def _with_paying_changes(fit: Fit, problem: Problem) -> Problem:
    """`problem` with each change that pays in turn, and the noise that they leave."""
    noises = (problem.noise_variance + 1e-6) * np.geomspace(0.5, 1000, 12)
    for added in range(MOST_CHANGES):
        problem = problem.with_noise(noises[fit.solver.scan(problem, noises).total.argmax()])
        gain, change = _best_change(fit, problem)
        if gain < 0:
            break
        problem = replace(problem, kernel=problem.kernel + change)
        problem = _at_best_places(problem) if added else problem
    return problem


def without_line(fit: Fit) -> Iterator[Fit]:
    """The same changes between level pieces, in place of sloping ones."""
    if fit.changes and all(isinstance(c, Line | Level | Cycle) or c.stays for c in fit.components):
        yield with_only(fit, *(c.kernel for c in fit.components if not isinstance(c, Line)))


def at_best_places(fit: Fit) -> Fit:
    """`fit` with its changes where all of its rows and its present settings put them."""
    if all(each.is_given for each in fit.changes):
        return fit
    kernel = _at_best_places(fit.with_model(fit.model).posterior.solution.problem).kernel
    return fit.with_model(fit.model.with_kernel(kernel))


def moved_changes(fit: Fit, rows: Indices) -> Iterator[Fit]:
    yield fit.with_model(at_best_places(fit.on_rows(rows)).model)


def known_kinks(fit: Fit, rank: int) -> Iterator[Fit]:
    """At a known step, a change of slope as well."""
    for step in [each for each in fit.changes if each.kind == "step"][rank : rank + 1]:
        variance = step.priors.variance("kink", per_time=2).median
        kink = Kink(step.at, variance, inputs=step.located.inputs)
        yield with_only(fit, *fit.model.kernel.terms, kink)
