"""Where to start the optimiser: a cheap survey over the scales that the data could support."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from gpcore import progress
from gpcore.arrays import Array
from gpcore.kernels import Parameter, Role
from gpcore.model.periodogram import strongest_periods
from gpcore.model.space import Space
from gpcore.solvers import Observations, Problem, Solver

_NOISE_SHARES = (1e-4, 1e-2, 0.3)


def survey(space: Space, solver: Solver, data: Observations) -> list[Array]:
    """Starts at each peak of the score along the length scale, the most promising first."""
    peaks: list[tuple[float, Array]] = []
    for periods in _period_guesses(space):
        row = progress.each(
            "Surveying length scales",
            lambda guess: _with_best_noise(space, solver, data, guess),
            [lengths | periods for lengths in _length_guesses(space)],
        )
        scores = np.pad([score for score, _ in row], 1, constant_values=-np.inf)
        is_peak = (scores[1:-1] > scores[:-2]) & (scores[1:-1] >= scores[2:])
        peaks += [row[i] for i in np.flatnonzero(is_peak)]
    return [point for _, point in sorted(peaks, key=lambda peak: -peak[0])]


def scattered(space: Space, centre: Array, count: int) -> list[Array]:
    """Starts whose length scales differ from each other, for optima that the survey cannot see."""
    rng = np.random.default_rng(0)
    spread = np.array([each.role is not Role.PERIOD for each in space.free])
    points = centre + spread * rng.normal(0, 1.2, (count, len(centre)))
    return list(points.clip(*space.bounds.T))


def _length_guesses(space: Space) -> Iterator[dict[str, float]]:
    """Every free length scale together, from the data's resolution to its span."""
    lengths = [each for each in space.free if each.role is Role.LENGTH]
    if not lengths:
        yield {}
        return
    gap, span = np.transpose([space.extent.gap_and_span(each) for each in lengths])
    rows, inputs = space.problem.observations.x.shape
    shortest = gap if inputs == 1 else 0.3 * span / rows ** (1 / inputs)
    steps = int(np.clip(1.2 * np.log(span / shortest).max(), 3, 12)) + 2
    for values in np.geomspace(shortest, 2 * span, steps):
        yield {
            # Equal terms of a sum would stay equal, so each later one starts shorter.
            each.name: value / 5 ** _term(each)
            for each, value in zip(lengths, values, strict=True)
        }


def _term(parameter: Parameter) -> int:
    position, dot, _ = parameter.name.partition(".")
    return int(position) if dot else 0


def _period_guesses(space: Space) -> list[dict[str, float]]:
    """The periods as given, and as the periodogram suggests."""
    periods = [each for each in space.free if each.role is Role.PERIOD]
    if not periods:
        return [{}]
    rows = space.problem.observations
    peaks = [strongest_periods(rows.x[:, (each.inputs or [0])[0]], rows.y) for each in periods]
    # The strongest peak may be the second harmonic of the true period.
    choices = [[*found, 2 * found[0]] for found in peaks if found]
    ranked = sorted(product(range(4), repeat=min(len(choices), 4)), key=sum)[:8]
    guesses = [
        {
            each.name: found[rank % len(found)]
            for each, found, rank in zip(periods, choices, ranks, strict=False)
        }
        for ranks in ranked
    ]
    return [{}, *guesses]


def _with_best_noise(
    space: Space, solver: Solver, data: Observations, guess: dict[str, float]
) -> tuple[float, Array]:
    """The best score of `guess` over a few noise levels, and its point."""
    amplitudes = [each for each in space.parameters if each.role in (Role.VARIANCE, Role.NOISE)]
    can_scale = data.error is None and all(
        each in space.free or each.redundant or each.value == 0 for each in amplitudes
    )
    kernel = space.problem.kernel.with_parameters(guess)
    kernel = kernel.scaled(space.extent.matching(kernel))
    found = []
    for share in _NOISE_SHARES if space.is_free[-1] else (1.0,):
        point = space.point(Problem(kernel, share * space.extent.power, data))
        problem = space.at(point, data)
        score = solver.score(problem)
        if can_scale:
            scale = float(score.best_scale)
            score = score.scaled(scale)
            point = space.point(
                Problem(problem.kernel.scaled(scale), problem.noise_variance * scale, data)
            )
        found.append((float(score.total), point))
    return max(found, key=lambda each: each[0])
