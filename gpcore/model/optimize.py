"""Maximise the marginal likelihood: race many starts on a sample, then take in more rows."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from contextvars import copy_context

import numpy as np

from gpcore import progress
from gpcore.arrays import own_rng
from gpcore.model.ascent import TRIAL, Ascent
from gpcore.model.space import Space
from gpcore.model.starts import Survey, guessed, length_guesses
from gpcore.solvers import Observations, Problem, Solver

_EXPLORING_ROWS = 300, 8000  # the fewest and the most
_FINAL_COST = 1.0  # seconds; if a score on all the rows costs more, the last climb is on a sample
_GROWTH = 6  # from one sample to the next
_RENEWALS = 4  # of an approximation's points or neighbours, in one climb
_TASK = "Fitting hyperparameters"


def optimize(problem: Problem, solver: Solver, fixed: Collection[str] = ()) -> Problem:
    """`problem` at the best optimum found."""
    space = Space(problem, fixed)
    if not space.free:
        return problem
    rows = _exploring_rows(space, solver)
    with _phase(0.0, 0.1, usual=10):
        starts = [*Survey(space, solver, rows).starts(), space.point(problem)]
    with _phase(0.1, 0.4, usual=30):
        best = _race([Ascent.start(space, solver, rows, start) for start in starts], 0.01)
    with _phase(0.4, 1.0, usual=15):
        for sample in _larger_samples(best, solver):
            best = _on_more_rows(best, solver, sample)
        if best.rows is not rows:
            best = _or_given(best, solver)
        # The last digits of the optimum change no answer, so they are sought only where cheap.
        nats = 1e-7 if best.solver.cost(best.problem) < 0.03 else 0.03
        return space.at(_climb(best, solver, nats).point)


def polish(
    problem: Problem, solver: Solver, fixed: Collection[str] = (), tolerance: float = 1e-9
) -> Problem:
    """`problem` at the nearest optimum: where a step gains less than `tolerance` nats a row."""
    space, rows = Space(problem, fixed), problem.observations
    if not space.free:
        return problem
    with _phase(0.0, 1.0, usual=8):
        ascent = Ascent.start(space, solver, rows, space.point(problem))
        return space.at(_climb(ascent, solver, tolerance * len(rows)).point)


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
        if is_near or ascent.solver is solver is solver.pinned(ascent.problem):
            break
        ascent = ascent.on(solver, ascent.rows)
    return ascent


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


def _on_more_rows(best: Ascent, solver: Solver, rows: Observations) -> Ascent:
    """`best` at its optimum on a larger sample, which may show what a smaller one could not."""
    space, ascent = best.space, best.on(solver, rows)
    if _finds_no_signal(best):
        faint = Survey(space, solver, rows).faint_start()
        ascent = _race([ascent, Ascent.start(space, solver, rows, faint)], 0.1)
    return _climb(ascent, solver, 0.1)


def _or_given(best: Ascent, solver: Solver) -> Ascent:
    """The caller's own values may lose on a small sample, and still be the best on a large one."""
    space, point = best.space, best.space.point(best.space.problem)
    given = space.at(point, best.rows)
    pinned = solver.pinned(given)
    if pinned.cost(given) > 2 * _FINAL_COST or pinned.score(given).total <= best.value + 0.1:
        return best
    return Ascent.start(space, solver, best.rows, point)


def _finds_no_signal(ascent: Ascent) -> bool:
    white_noise = -0.5 * len(ascent.rows) * np.log(2 * np.pi * np.e * np.mean(ascent.rows.y**2))
    return abs(ascent.value - white_noise) < 10


def _larger_samples(best: Ascent, solver: Solver) -> list[Observations]:
    """Samples of growing cost, up to all the rows if they can be afforded."""
    rows = best.space.problem.observations
    samples: list[Observations] = []
    size, budget = len(rows), _FINAL_COST
    while size > len(best.rows) * (2 if samples else 1):
        sample = rows if size == len(rows) else thinned(rows, size)
        problem = best.space.at(best.point, sample)
        cost = solver.pinned(problem).cost(problem)
        if cost <= budget:
            samples.append(sample)
            size, budget = size // _GROWTH, cost / 5
        else:
            size = int(size * np.clip(budget / cost, 0.1, 0.7))
    return samples[::-1]


def _exploring_rows(space: Space, solver: Solver) -> Observations:
    """As many of the rows as exploring can afford at the shortest length scale, the dearest."""
    rows, (fewest, most) = space.problem.observations, _EXPLORING_ROWS
    point = guessed(space, length_guesses(space)[0])
    # Seconds for one score. One input needs more rows: a short length scale shows only where they
    # are dense. But there, a gradient may cost a score for each parameter.
    budget = 0.015 / len(space.free) if rows.x.shape[1] == 1 else 0.001
    sample = rows if rows.distinct_count <= most else thinned(rows, most)
    while sample.distinct_count > 1.5 * fewest:
        if solver.cost(space.at(point, sample)) <= budget:
            break
        sample = thinned(sample, sample.distinct_count * 2 // 3)
    return sample


def thinned(rows: Observations, count: int) -> Observations:
    """`count` of the rows, at random. On a line or a map, half are one patch of neighbours."""
    priority = own_rng().random(len(rows))
    if rows.x.shape[1] <= 2:
        centre, sd = np.median(rows.sample.x, axis=0), rows.sample.x.std(axis=0)
        distance = np.abs((rows.x - centre) / np.where(sd > 0, sd, 1)).max(axis=1)
        # In single precision, rows on a grid tie whatever the units.
        priority[np.argpartition(distance.astype(np.float32), count // 2)[: count // 2]] = -1
    return rows.take(np.sort(np.argpartition(priority, count - 1)[:count]))
