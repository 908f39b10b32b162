"""Where to start the optimiser: a cheap survey over the scales that the data could support."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gpcore import progress
from gpcore.arrays import Array
from gpcore.kernels import Constant, Parameter, Role, Sum
from gpcore.model.ascent import TRIAL
from gpcore.model.data import Data
from gpcore.model.inference import gaussian_problem
from gpcore.model.model import Model
from gpcore.model.periodogram import strongest_periods
from gpcore.model.space import Space
from gpcore.solvers import Problem, Solver

type Guess = dict[str, float]  # values of length scales and periods, by name

_NOISE_SHARES = np.geomspace(1e-6, 10, 8)  # τ², as a multiple of the data's variance
_USUAL_SHARE = np.array([0.1])


def guessed(space: Space, guess: Guess, signal: float = 0.9) -> Array:
    """The point at `guess` where that share of the data's variance is signal, not noise."""
    kernel = space.model.kernel.with_parameters(guess)
    share = space.variation / space.extent.power
    terms = tuple(
        term.scaled(
            space.extent.matching(term) * (1 if isinstance(term, Constant) else share) / 2**i
        )
        for i, term in enumerate(kernel.terms)
    )
    kernel = Sum(terms) if len(terms) > 1 else terms[0]
    kernel = kernel.scaled(signal * space.extent.matching(kernel))
    noise_variance = (1 - signal) * space.variation
    return space.point(Model(kernel, noise_variance))


def length_guesses(space: Space) -> list[Guess]:
    """Every free length scale together, from the data's resolution to its span."""
    lengths = space.of_role(Role.LENGTH)
    if not lengths:
        return [{}]
    gap, span = np.transpose([space.extent.gap_and_span(each) for each in lengths])
    rows, inputs = space.data.x.shape
    shortest = gap if inputs == 1 else 0.3 * span / rows ** (1 / inputs)
    steps = int(np.clip(1.2 * np.log(span / shortest).max(), 3, 12)) + 2
    # Equal terms of a sum would stay equal, so each later one starts shorter.
    spread = 5.0 ** _ranks(lengths)
    values = np.geomspace(shortest * spread.max() ** 0.5, 2 * span, steps) / spread
    return [{p.name: value for p, value in zip(lengths, row, strict=True)} for row in values]


def _ranks(parameters: list[Parameter]) -> Array:
    """For each, how many earlier ones act on the same inputs."""
    inputs = [each.inputs for each in parameters]
    return np.array([inputs[:i].count(own) for i, own in enumerate(inputs)])


@dataclass(frozen=True, eq=False)
class Survey:
    """Of a Gaussian model."""

    space: Space
    solver: Solver
    rows: Data

    def _problem(self, point: Array) -> Problem:
        return gaussian_problem(self.space.at(point), self.rows)

    def starts(self) -> list[Array]:
        """Points from which to climb, the most promising first."""
        lengths = length_guesses(self.space)
        periods = self._periods(lengths[-2:][0])
        peaks = [peak for each in periods for peak in self._peaks(lengths, each)]
        peaks.sort(key=lambda peak: -peak[0])
        points = [point for _, point in peaks[: 2 + len(periods)]]
        if len(self.space.of_role(Role.LENGTH)) > 1:
            points += self._lopsided(lengths[-1] | periods[0]) + self._scattered(points[0])
        return points

    def faint_start(self) -> Array:
        """The likeliest start for a slow signal that is nearly lost in the noise."""
        space, signal = self.space, min(200 / len(self.rows), 0.5)
        points = [guessed(space, each, signal) for each in length_guesses(space)[-6:-1] or [{}]]
        return max(points, key=lambda point: self.solver.score(self._problem(point)).total)

    def _rated(self, guess: Guess, shares: Array) -> tuple[float, Array]:
        """The best score of `guess` over those noise levels, and its point."""
        progress.report(TRIAL, 0.0)
        space = self.space
        problem = self._problem(guessed(space, guess))
        if space.of_role(Role.NOISE):
            noises = shares * space.variation
        else:
            noises = np.array([problem.noise_variance])
        scores, scales = self.solver.scan(problem, noises), np.ones(len(noises))
        if space.can_scale:
            scales = scores.best_scale
        totals = scores.scaled(scales).total
        best = totals.argmax()
        kernel = problem.kernel.scaled(scales[best])
        return totals[best], space.point(Model(kernel, noises[best] * scales[best]))

    def _best(self, guesses: Iterable[Guess], count: int) -> list[Guess]:
        return sorted(guesses, key=lambda each: -self._rated(each, _USUAL_SHARE)[0])[:count]

    def _peaks(self, lengths: list[Guess], periods: Guess) -> list[tuple[float, Array]]:
        """The score and point of each peak along the length scale."""
        line = [self._rated(each | periods, _NOISE_SHARES) for each in lengths]
        scores = np.pad([score for score, _ in line], 1, constant_values=-np.inf)
        is_peak = (scores[1:-1] > scores[:-2]) & (scores[1:-1] >= scores[2:])
        return [line[i] for i in np.flatnonzero(is_peak)]

    def _periods(self, lengths: Guess) -> list[Guess]:
        """The two likeliest settings of the periods, chosen one period at a time."""
        periods = self.space.of_role(Role.PERIOD)
        options = [self._period_options(each) for each in periods]
        ranked = zip(periods, options, _ranks(periods), strict=True)
        best = [{each.name: found[rank % len(found)] for each, found, rank in ranked}]
        for each, found in zip(periods, options, strict=True):
            best = self._best((lengths | best[0] | {each.name: value} for value in found), 2)
        return [{each.name: guess[each.name] for each in periods} for guess in best]

    def _period_options(self, period: Parameter) -> list[float]:
        x, y = self.space.data.x, self.space.data.observations.y
        column = period.first_input
        found = strongest_periods(x[:, column], y, 4)
        # The strongest peak may be a harmonic, and a product of cycles leaves no peak at all.
        found += [2 * each for each in found[:1]] + [3 * each for each in found[:1]]
        cycles = np.arange(1, 16, 0.25) if x.shape[1] > 1 or not found else np.array([1.0])
        return [*found, *(self.space.extent.span[column] / cycles)]

    def _lopsided(self, longest: Guess) -> list[Array]:
        """Starts at which one length scale is far shorter than the rest."""
        names = [each.name for each in self.space.of_role(Role.LENGTH)]
        guesses = (longest | {name: longest[name] / by} for name in names for by in (12, 60))
        return [self._rated(each, _NOISE_SHARES)[1] for each in self._best(guesses, 2)]

    def _scattered(self, centre: Array) -> list[Array]:
        """Starts around `centre`, for optima that lie on no surveyed line."""
        rng = np.random.default_rng(0)
        spread = np.array([1.2 * (each.role is not Role.PERIOD) for each in self.space.free])
        points = centre + spread * rng.normal(size=(4, len(centre)))
        return list(points.clip(*self.space.bounds.T))
