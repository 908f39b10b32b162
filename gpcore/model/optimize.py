"""Maximise the marginal likelihood: race many starts on a sample, then take in more rows."""

import math
from contextlib import AbstractContextManager
from contextvars import copy_context

import numpy as np

from gpcore import progress
from gpcore.arrays import Array
from gpcore.likelihoods import NOISE
from gpcore.model.ascent import TRIAL, Ascent
from gpcore.model.budget import Budget, sampler
from gpcore.model.data import Data
from gpcore.model.inference import ROUGH, condition, is_conjugate, pinned
from gpcore.model.model import Model
from gpcore.model.space import Space
from gpcore.model.starts import Survey
from gpcore.solvers import Solver
from gpcore.threads import one_thread

_GROWTH = 6  # from one sample to the next
_RENEWALS = 4  # of an approximation's points or neighbours, in one climb
_TASK = "Fitting hyperparameters"


@one_thread()
def optimize[AnyModel: Model](
    space: Space[AnyModel], solver: Solver, nats: float | None = None
) -> AnyModel:
    """The model at the best optimum found: to within `nats`, or as closely as is cheap."""
    if not space.free:
        return space.model
    data, budget = space.data, Budget.of(space.model, space.data)
    counts = _growing(budget.exploring, budget)
    sample = sampler(
        space.model, data, max([budget.exploring, *(n for n in counts if n < len(data))])
    )
    rows = sample(budget.exploring)
    with _phase(0.0, 0.1, usual=10):
        starts = _starts(space, solver, rows)
    with _phase(0.1, 0.4, usual=30):
        best = _race([Ascent.start(space, solver, rows, start) for start in starts], 0.01)
    with _phase(0.4, 1.0, usual=15):
        for count in counts:
            best = _on_more_rows(best, solver, sample(count))
        if best.rows is not rows:
            best = _better_with_given(best, solver)
        return space.at(
            _climb(best, solver, nats or (1e-7 if budget.wants_last_digits else 0.03)).point
        )


@one_thread()
def polish[AnyModel: Model](
    space: Space[AnyModel], solver: Solver, tolerance: float = 1e-9
) -> AnyModel:
    """The model at the nearest optimum: where a step gains less than `tolerance` nats a row."""
    if not space.free:
        return space.model
    with _phase(0.0, 1.0, usual=8):
        ascent = Ascent.start(space, solver, space.data, space.point(space.model))
        return space.at(_climb(ascent, solver, tolerance * len(space.data)).point)


def _starts(space: Space, solver: Solver, rows: Data) -> list[Array]:
    """Only Gaussian models are quick to survey, so any other starts from its stand-in's best."""
    if is_conjugate(space.model, space.data):
        return [*Survey(space, solver, rows).starts(), space.point(space.model)]
    return [_from_stand_in(space, optimize(_stand_in(space, rows), solver, nats=0.1))]


def _faint_start(space: Space, solver: Solver, rows: Data) -> Array:
    if is_conjugate(space.model, space.data):
        return Survey(space, solver, rows).faint_start()
    stand_in = _stand_in(space, rows)
    return _from_stand_in(space, stand_in.at(_faint_start(stand_in, solver, stand_in.data)))


def _stand_in(space: Space, rows: Data) -> Space:
    """The same kernel on Gaussian working readings. Its τ² is a factor on their variances."""
    kernel = space.model.kernel
    fixed = {each.name for each in kernel.parameters} - {each.name for each in space.free}
    return Space(Model(kernel, 1.0), rows.working(space.model.likelihood), fixed, space.priors)


def _from_stand_in(space: Space, stand_in: Model) -> Array:
    model = space.model.with_kernel(stand_in.kernel)
    if model.noise_variance:
        model = model.with_parameters({NOISE: model.noise_variance * stand_in.noise_variance})
    return space.point(model)


def _phase(start: float, end: float, usual: int) -> AbstractContextManager[None]:
    """Progress by trials, whose number nobody knows: half way after the `usual` number."""
    outside, trials = copy_context(), 0

    def relay(task: str, _: float) -> None:
        nonlocal trials
        trials += task == TRIAL
        outside.run(progress.report, _TASK, start + (end - start) * trials / (trials + usual))

    return progress.watch(relay)


def _climb(ascent: Ascent, solver: Solver, nats: float) -> Ascent:
    """To the top. There, an approximation makes its choices afresh if the climb was long."""
    for _ in range(_RENEWALS):
        pinned_at = ascent.point
        while not ascent.is_done(nats):
            ascent = ascent.stepped()
        is_near = np.abs(ascent.point - pinned_at).max() < 0.5
        if is_near or not _has_choices(ascent, solver):
            break
        ascent = ascent.on(solver, ascent.rows)
    return ascent


def _has_choices(ascent: Ascent, solver: Solver) -> bool:
    """Whether `solver` holds points or neighbours, in this climb or where it has ended."""
    if ascent.solver is not solver:
        return True
    return pinned(ascent.space.at(ascent.point), ascent.rows, solver) is not solver


def _race(ascents: list[Ascent], nats: float) -> Ascent:
    """The best of the optima to which `ascents` lead."""
    while not all(each.is_done(nats) for each in ascents):
        ascents = _contenders([each if each.is_done(nats) else each.stepped() for each in ascents])
    return max(ascents, key=lambda each: each.value)


def _contenders(ascents: list[Ascent]) -> list[Ascent]:
    """Without those that follow a better one, or that cannot catch the leader at their pace."""
    kept: list[Ascent] = []
    for each in sorted(ascents, key=lambda each: -each.value):
        pace = each.value - each.history[-3] if len(each.history) >= 3 else np.inf
        has_hope = not kept or each.value + 5 * pace + 1 >= kept[0].value
        distances = (np.abs((each.point - other.point) / other.strides).max() for other in kept)
        if has_hope and min(distances, default=np.inf) > 0.7:
            kept.append(each)
    return kept


def _on_more_rows(best: Ascent, solver: Solver, rows: Data) -> Ascent:
    """`best` at its optimum on a larger sample, which may show what a smaller one could not."""
    space, ascent = best.space, best.on(solver, rows)
    if _finds_no_signal(best):
        faint = _faint_start(space, solver, rows)
        ascent = _race([ascent, Ascent.start(space, solver, rows, faint)], 0.1)
    return _climb(ascent, solver, 0.1)


def _better_with_given(best: Ascent, solver: Solver) -> Ascent:
    """The caller's own values may lose on a small sample, and still be the best on a large one."""
    space, rows = best.space, best.rows
    given = space.at(point := space.point(space.model))
    score = condition(given, rows, pinned(given, rows, solver), best.sites, ROUGH)
    if score.log_marginal_likelihood + space.log_prior(point)[0] <= best.value + 0.1:
        return best
    return Ascent.start(space, solver, rows, point)


def _finds_no_signal(ascent: Ascent) -> bool:
    model, rows = ascent.space.at(ascent.point), ascent.rows
    if is_conjugate(model, rows):
        power = np.mean(rows.observations.y**2)
        without = -0.5 * len(rows) * np.log(2 * np.pi * math.e * power)
    else:
        flat = np.full(len(rows), rows.offset), np.zeros(len(rows))
        without = model.likelihood.tilted(rows.readings, *flat).log_density.sum()
    return abs(ascent.value - without) < 10


def _growing(first: int, budget: Budget) -> list[int]:
    """Sizes of sample above `first`, up to all that the budget allows."""
    counts: list[int] = []
    count = budget.optimizing
    while count > first * (2 if counts else 1):
        counts.append(count)
        count //= _GROWTH
    return counts[::-1]
